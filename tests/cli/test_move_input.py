import unicodedata

import pytest

from gamedef.cli import move_input
from gamedef.runtime.game import load_game
from tests.cli.driving import EXAMPLES, FIXTURES


@pytest.fixture(scope="module")
def state():
    return load_game(FIXTURES / "words.yaml").start().play("place a1")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("place b2", ["place b2"]),
        ("  PLACE,B2 ", ["place b2"]),
        ("place-b2", ["place b2"]),
        ("b2", ["place b2"]),
        ("plac b1", ["place b1"]),
        ("b1", ["place b1"]),
        ("a1", []),  # taken, and no abbreviation of a10 or a11
        ("place a1", []),
        ("7-hearts", ["play 7-hearts"]),
        ("play 7 hearts", ["play 7-hearts"]),
        ("7h", ["play 7-hearts"]),
        ("pl q-c", ["play queen-clubs"]),
        ("queen", ["play queen-hearts", "play queen-clubs"]),
        ("drop pawn-bob a12", ["drop pawn-bob a12"]),
        ("d,p-b,a12", ["drop pawn-bob a12"]),
        ("drop pawn a12", ["drop pawn-ann a12", "drop pawn-bob a12"]),
        ("add -3", ["add -3"]),
        ("add −3", ["add -3"]),
        ("add--3", ["add -3"]),
        ("add,-3", ["add -3"]),
        ("-3", ["add -3"]),
        ("add-3", ["add 3"]),
        ("add -4", []),
        ("add 1", []),  # and never 10, 11 or 12
        ("go north", []),
        ("go northe", ["go northeast"]),
        ("go Up", ["go Up"]),
        ("up", ["go up"]),
        ("go UP", ["go Up", "go up"]),
        (unicodedata.normalize("NFD", "go PÈL"), ["go pèlerin"]),
        ("先", ["go 先手"]),
        ("und", ["undo"]),
        ("place b2 b3", []),
        (", -", []),
    ],
)
def test_what_a_line_means(state, typed, meant):
    assert [str(move) for move in move_input.matching_moves(state, typed)] == meant


def test_two_cells_may_be_joined_by_a_dash_or_by_nothing():
    state = load_game(EXAMPLES / "totem.yaml").start().play("flip leaf")
    for typed in ("d1 d2", "D1-D2", "d1d2", "m d1, d2"):
        assert [str(move) for move in move_input.matching_moves(state, typed)] == ["move d1 d2"]


def test_every_legal_move_can_be_typed_as_it_is_written(state):
    assert all(move_input.matching_moves(state, str(move)) == [move] for move in state.moves())


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [("place z9", "`z9` is not a cell"), ("add x", "`x` is not a number"), ("add 2 2", "it is written `add N`")],
)
def test_a_word_that_can_never_be_right_is_named(state, typed, complaint):
    assert move_input.parse_attempt(state, typed).startswith(complaint)


def test_near_moves_put_the_likeliest_first(state):
    assert str(move_input.similar_moves(state, "go nortehast")[0]) == "go northeast"
    assert str(move_input.similar_moves(state, "plase b7")[0]) == "place b7"
