"""Whole games in styles unlike the shipped ones. The counts are OpenSpiel's, of the game named beside each."""

import json
from pathlib import Path

import pytest

from tests.cli.driving import run

GAMES = Path(__file__).parent / "games"


@pytest.mark.parametrize(
    ("game", "settings", "leaves", "interpreted"),
    [
        ("lines_of_action", [], [36, 1244, 44952], 2),  # lines_of_action
        ("oware", [], [6, 36, 190, 1014, 5219, 27332, 139157, 711414], 5),  # oware
        ("quoridor", ["--set", "n=3"], [11, 77, 380, 1528, 5416, 16576], 4),  # quoridor(board_size=3,wall_count=3)
        ("ultimate_tic_tac_toe", [], [9, 81, 720, 6336, 55080, 473256], 4),  # ultimate_tic_tac_toe
    ],
)
def test_move_sequences_are_as_many_as_openspiel_has(game, settings, leaves, interpreted, engine):
    expected = leaves[:interpreted] if engine == "interpreter" else leaves
    result = run("perft", str(GAMES / f"{game}.yaml"), str(len(expected)), "--engine", engine, "--json", *settings)
    assert json.loads(result.stdout) == {"leaves": expected}
