"""What keeps a move's cost from growing with the game. `benchmarks/long_games.py` measures it."""

import json
import pickle
from dataclasses import replace
from random import Random

import pytest

from gamedef.web import jobs, matches
from gamedef.web.move_list import MoveList
from gamedef.web.snapshot import GameSnapshot
from tests.cli.driving import FIXTURES
from tests.web.serving import Link, saved, serving

LONG = FIXTURES / "long_game.yaml"


def test_a_cut_list_is_small_and_can_be_joined_again():
    words = [f"go {number}" for number in range(20_000)]
    whole = MoveList().plus(words)
    assert len(pickle.dumps(whole.cut(16))) < 500
    assert pickle.loads(pickle.dumps(whole)).after() == words
    assert pickle.loads(pickle.dumps(whole.cut(16))).plus(["stop"]).joined(whole).after() == [*words, "stop"]


def test_a_worker_follows_any_change_of_the_moves_or_asks_for_more(counting):
    files, rng, words, refused = (("c.yaml", counting.read_text()),), Random(2), [], 0
    snapshot = GameSnapshot("follows", files, {"goal": 10_000}, ("human", "human"), 1)
    for _ in range(200):
        words = words[: len(words) - rng.choice([0, 0, 1, 3])] + rng.choices(["add 1", "add 2"], k=rng.randrange(6))
        try:
            match = matches.match_of(replace(snapshot, moves=MoveList().plus(words).cut(4)))
        except matches.TooFewMoves:
            match, refused = matches.match_of(replace(snapshot, moves=MoveList().plus(words))), refused + 1
        assert match.state.history() == words and match.latest_step == len(words)
    assert 0 < refused < 100


def test_a_game_of_chance_alone_is_split_into_steps():
    text = LONG.read_text().replace(", {choose: go}", "")
    snapshot, counts = GameSnapshot("chance", (("c.yaml", text),), {"n": 1200}, ("human", "human"), 1), []
    while not snapshot.over:
        snapshot = jobs.advance(snapshot)
        counts.append((snapshot.step, snapshot.moves.count))
    assert counts == [(0, 500), (1, 1001), (2, 1200)]


@pytest.mark.parametrize("undo", [False, True])
def test_moves_are_appended_and_a_restart_keeps_them_and_the_revision(tmp_path, undo):
    with serving(tmp_path) as site:
        table = site.upload(saved(LONG, ["roll 1", "go 1"] * 700))
        [path] = (tmp_path / "tables").iterdir()
        if undo:
            table.post("undo").raise_for_status()
        first = path.stat()
        table.play(*["go 2"] * 5)
        assert (path.stat().st_ino, path.stat().st_size) == (first.st_ino, first.st_size)
        moves, early = table.moves(), table.look(step=5)
        assert json.loads(path.read_bytes())["sheet"]["moves"] == moves and len(moves) == 1411 - 2 * undo
    with serving(tmp_path) as site:
        table = Link(site, table.token)
        assert (table.moves(), table.look()["revision"]) == (moves, 5 + undo)
        assert table.look(step=5)["log"] == early["log"] and early["log"][-1]["step"] == 80
