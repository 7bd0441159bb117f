"""The prelude's `hop`."""

import pytest

import gamedef
from tests.support import game_of, words

BOARD = """
board:
  grid: square
  map: |
    . . . . B
    . . . B .
    . . B . .
    B B . . .
    R B B . R
  legend: {R: {piece: disc(red)}, B: {piece: disc(blue)}}
components: {pieces: [disc]}
"""


@pytest.mark.parametrize(
    ("call", "cells"),
    [
        ("hop(a1, east, theirs)", "c1 d1"),
        ("hop(a1, northeast, theirs)", "c3 d4 e5"),
        ("hop(mine, directions, theirs) & empty", "d1 a3"),
        ("hop(e1, {north, west}, empty)", "c1 e3 e4 e5"),
        ("hop(e1, west, theirs) | hop({}, directions, cells) | hop(step(a1, west), east, cells)", ""),
    ],
)
def test_hop(engine, call, cells):
    game = game_of(
        f"{BOARD}actions:\n  go:\n    with: to in {call}\n  stay:\nturn: [{{choose: [go, stay]}}]", engine=engine
    )
    assert words(game.start()) == [*(f"go {cell}" for cell in cells.split()), "stay"]


def test_a_wrong_argument_is_blamed_on_the_call():
    with pytest.raises(gamedef.DefinitionError) as caught:
        game_of(f"{BOARD}actions:\n  go:\n    with: to in hop(mine, theirs, 3)")
    assert {diagnostic.span.text for diagnostic in caught.value.diagnostics} == {"theirs", "3"}
