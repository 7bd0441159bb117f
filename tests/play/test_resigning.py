"""Resigning, in a match and in its saved game."""

import json

import pytest

from gamedef.bots.seats import BEST, bot_factory
from gamedef.errors import GamedefError, IllegalMove, RecordError
from gamedef.play.match import Match
from gamedef.play.records import Record, parse_record, read_record
from gamedef.play.storage import SaveFile
from gamedef.runtime.game import rebuild
from tests.web.serving import COUNTING


def counting(players="ann, bob", winner="me", file=None):
    text = COUNTING.replace("ann, bob", players).replace("winner: me", f"winner: {winner}")
    game = rebuild((("counting.yaml", text),), None, {})
    return Match(Record(game, dict.fromkeys(game.players, "human"), 1, ["add 1", "add 2"]), bot_factory, file)


def test_of_two_players_the_other_wins_and_the_file_keeps_it(tmp_path):
    match = counting(file=SaveFile(path := tmp_path / "s.json"))
    before = match.record.to_bytes()
    match.resign("bob")  # out of turn
    fields = json.loads(path.read_text())
    assert (fields["format"], fields["resignations"]) == (2, [{"player": "bob", "after": 2}])
    resumed = Match(read_record(path), bot_factory, SaveFile(path))
    assert (resumed.is_over, resumed.winners, resumed.waits_for_human) == (True, ("ann",), False)
    assert resumed.ending()[0] == "Game over: ann wins (bob resigned)."
    assert (resumed.notes(2, 2), resumed.notes(0, 1)) == ([(2, "bob resigns")], [])
    with pytest.raises(IllegalMove, match="bob resigned"):
        resumed.play("add 1")
    with pytest.raises(GamedefError, match="nothing to resign"):
        resumed.resign("ann")
    assert (resumed.undo(), resumed.is_over, path.read_bytes()) == (0, False, before)
    assert json.loads(before)["format"] == 1 and b"resign" not in before


def test_a_lone_player_loses():
    match = counting("ann", "everyone")
    match.resign("ann")
    assert (match.winners, match.ending()[0]) == ((), "Game over: nobody wins (ann resigned).")


@pytest.mark.parametrize(
    ("players", "winner", "goes_on"),
    [
        ("ann, bob, cy", "me", True),
        ("ann, bob", "everyone if total == goal else nobody", True),
        ("ann, bob", "everyone if total == goal else me", False),
        ("ann, bob", "draw", False),
    ],
)
def test_a_bot_takes_the_seat_unless_there_is_just_one_rival(players, winner, goes_on):
    match = counting(players, winner)
    match.resign("ann")
    assert (match.is_over, match.seats["ann"]) == ((False, BEST) if goes_on else (True, "human"))


def test_the_bot_keeps_the_seat_through_undo_and_resuming(tmp_path):
    match = counting("ann, bob, cy", file=SaveFile(path := tmp_path / "s.json"))
    match.resign("ann")
    match.play("add 3")
    assert Match(read_record(path), bot_factory).notes() == [(2, "ann resigns, and a bot takes the seat")]
    match.undo(["bob"])
    resumed = Match(read_record(path), bot_factory)
    assert (resumed.humans, resumed.played, resumed.resignations) == (["bob", "cy"], 1, (("ann", 1),))
    with pytest.raises(GamedefError, match="only a person"):
        resumed.resign("ann")


@pytest.mark.parametrize(
    ("resignations", "cause"),
    [
        ({}, "`resignations`: it must be a list"),
        (["ann"], "item 1 of `resignations`: it must be an object"),
        ([{"player": "ann"}], "`after` in item 1 of `resignations`: it is missing"),
        ([{"player": "zed", "after": 2}], "no player `zed`"),
        ([{"player": "ann", "after": 3}], "from 0 to 2"),
        ([{"player": "ann", "after": 1}], "more moves follow"),
        ([{"player": "ann", "after": 2}, {"player": "bob", "after": 2}], "item 2 .* after the end"),
    ],
)
def test_damaged_resignations(resignations, cause):
    fields = json.loads(counting().record.to_bytes()) | {"format": 2, "resignations": resignations}
    with pytest.raises(RecordError, match=cause):
        Match(parse_record(json.dumps(fields).encode()), bot_factory)
