import hashlib
import json
import os
from collections import Counter
from dataclasses import replace
from random import Random

import pytest

import gamedef
from gamedef.bots.bot import Bot
from gamedef.bots.seats import bot_factory
from gamedef.play import match as matches
from gamedef.play.match import Match
from gamedef.play.records import Record, parse_record, read_record
from gamedef.play.storage import SaveFile
from gamedef.runtime.game import load_game
from tests.cli.driving import EXAMPLES, FIXTURES


@pytest.fixture(scope="module")
def pig():
    return load_game(EXAMPLES / "pig.yaml", options={"target": 30})


def start(game, who="random", seed=1, hire=bot_factory, file=None):
    return Match(Record(game, dict.fromkeys(game.players, who), seed), hire, file)


def run_on(match):
    while match.state.to_move and not match.waits_for_human:
        match.play(match.automatic_move()[0])
    return match.state.history()


def rolls(match):
    return [move for move in match.state.history() if move.startswith("roll")]


def test_a_game_broken_off_anywhere_goes_on_as_the_unbroken_one(pig):
    whole = start(pig)
    moves = run_on(whole)
    assert len(moves) > 20 and moves != run_on(start(pig, seed=2))
    for cut in range(0, len(moves), 7):
        saved = replace(whole.record, moves=moves[:cut]).to_bytes()
        assert run_on(Match(parse_record(saved), bot_factory)) == moves


def test_rolls_are_a_fixed_function_of_the_seed_and_their_number(pig):
    match = start(pig, seed=7)
    run_on(match)
    digests = [hashlib.sha256(f"7 chance {number}".encode()).hexdigest() for number in range(len(rolls(match)))]
    assert rolls(match) == [f"roll {int(digest, 16) * 6 // 2**256 + 1}" for digest in digests]


def test_undo_is_no_way_to_roll_again(pig):
    match = start(pig, "human")
    match.play("throw")
    first = run_on(match)[-1]
    assert match.undo() == 2 and match.played == 0
    for move in ("hold", "hold", "hold", "throw"):
        match.play(move)
    assert run_on(match)[-1] == first


def test_undo_reaches_past_the_states_that_are_kept(pig, monkeypatch):
    monkeypatch.setattr(matches, "MAX_STATES_KEPT", 2)
    match = start(pig, "human")
    assert match.undo() == 0
    for move in ("hold", "throw", "roll 3", "hold", "hold"):
        match.play(move)
    assert [len(state.history()) for state in match.states_from(1)] == [1, 2, 3, 4, 5]
    assert match.undo(["blue"]) == 2
    assert match.state.history() == ["hold", "throw", "roll 3"]


def test_chance_follows_the_odds():
    game = load_game(FIXTURES / "skipping.yaml")
    seats = dict.fromkeys(game.players, "human")
    drawn = Counter(
        str(Match(Record(game, seats, seed, ["wait"]), bot_factory).automatic_move()[0]) for seed in range(2000)
    )
    assert drawn["roll 1"] / 2000 == pytest.approx(1 / 4, abs=0.03)


def test_a_bot_gets_only_its_own_view_and_may_remark():
    heard = []

    class Listener(Bot):
        def choose(self, view, history, moves):
            heard.append((view["state"]["hand"], history))
            self.remark = "" if heard[1:] else "hm"
            return "check"

    game = load_game(EXAMPLES / "kuhn_poker.yaml")
    match = Match(Record(game, dict.fromkeys(game.players, "x"), 1, ["deal king", "deal jack"]), lambda who: Listener)
    move, remark = match.automatic_move()
    assert (str(move), remark) == ("check", "hm")
    assert heard == [({"opener": "king", "dealer": "?"}, ["deal king", "deal ?"])]


@pytest.mark.parametrize(
    ("answer", "message"), [(lambda: "fly", "not one of its legal moves"), (lambda: 1 / 0, "test_match.py")]
)
def test_a_bot_that_goes_wrong_is_an_error(pig, answer, message):
    class Broken(Bot):
        def choose(self, view, history, moves):
            return answer()

    with pytest.raises(gamedef.GamedefError, match=message):
        start(pig, "x", hire=lambda who: Broken).automatic_move()


def test_a_fault_is_saved_and_masked(tmp_path):
    match = start(load_game(FIXTURES / "faulty.yaml"), "human", file=SaveFile(tmp_path / "s.json"))
    match.play("pick 71")
    match.play("pick 72")
    with pytest.raises(gamedef.RuleFault, match="216"):
        match.play("pick 73")
    assert match.fault_for("bob").moves == ("pick ?", "pick 72", "pick ?")
    assert "216" not in str(match.fault_for("bob")) and "faulty.yaml:10" in str(match.fault_for("bob"))
    assert Match(read_record(tmp_path / "s.json"), bot_factory).fault.moves == ("pick 71", "pick 72", "pick 73")


def test_no_move_is_played_that_could_not_be_saved(pig, monkeypatch):
    monkeypatch.setattr(matches.limits, "SAVED_MOVES", 3)
    match = start(pig)
    with pytest.raises(gamedef.GamedefError, match="3 moves"):
        run_on(match)
    assert match.played == 3


def test_a_long_game_is_rewritten_only_a_few_times_and_always_holds_every_move(tmp_path, monkeypatch):
    file, sizes = SaveFile(tmp_path / "s.json"), []
    write = file.write
    monkeypatch.setattr(file, "write", lambda data, room: sizes.append(len(data)) or write(data, room))
    monkeypatch.setattr(os, "fsync", lambda descriptor: None)
    match = start(load_game(FIXTURES / "long_game.yaml"), file=file)
    while match.state.to_move:
        match.play(match.automatic_move()[0])
        if match.played % 37 == 0:
            assert json.loads(file.path.read_bytes())["moves"] == match.state.history()
    assert match.played == 2000 and sum(sizes) < 3 * sizes[-1]
    assert file.path.read_bytes() == match.record.to_bytes()  # with no room left in it


def test_any_stretch_of_states_is_found_again_after_undoing(monkeypatch):
    monkeypatch.setattr(matches, "MAX_STATES_KEPT", 3)
    monkeypatch.setattr(matches, "CHECKPOINT_MOVES", 4)
    match, rng, sums = start(load_game(FIXTURES / "long_game.yaml")), Random(1), [0]
    for _ in range(300):
        if rng.random() < 0.1:
            match.rewind(max(0, match.played - rng.randrange(10)))
            del sums[match.played + 1 :]
        match.play(move := rng.choice(match.state.moves()))
        sums.append(sums[-1] + move.words.startswith("roll") * int(move.words[-1]))
        first, last = sorted(rng.choices(range(len(sums)), k=2))
        assert [state.eval("s") for state in match.states_from(first, last)] == sums[first : last + 1]
