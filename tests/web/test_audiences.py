"""Undoing, editing and sharing a screen, where who sees what changes in play."""

import json
import re

import pytest

from gamedef.web.edits import replay_edited
from gamedef.web.jobs import advance
from gamedef.web.snapshot import GameSnapshot
from tests.bots.support import GAMES
from tests.web.serving import saved
from tests.web.test_people import notes

LIDS = """\
name: Lids
players: [ann, bob]
state:
  code: {type: 1..9, start: 7, seen_by: players if open else holder}
  open: bool
  holder: player
  note: {type: 1..9, per: player, seen_by: owner}
  tally: 0..99
actions:
  wait: {}
  lift: {do: open = true}
  flash: {do: open = true}
  take: {do: holder = me}
  lend: {do: holder = other}
  replace: {with: n in 6..7, seen_by: me, do: [code = n, holder = me]}
  write: {with: "n in 1..9, marks in some(1..3, 2)", seen_by: {n: me}, do: "note[me] = n"}
  ask: {with: who in players}
  tell: {with: n in 1..9, seen_by: players if last.who == me else me}
routines:
  count_up(by): {do: tally += by}
turn:
  - choose: [wait, lift, flash, take, lend, replace, write, ask]
  - {when: played(write), phases: [{do: "note[me] = last.n"}, {run: count_up(count(last.marks))}]}
  - {when: played(flash), says: "It is {code}.", do: open = false}
  - {when: played(ask), chance: tell}
end:
  - {when: turns >= 9, winner: draw}
"""


@pytest.mark.parametrize(
    ("move", "seen"),
    [
        ("lift", "a secret"),
        ("flash", "a secret"),
        ("take", "a secret"),
        ("lend", ""),
        ("replace 6", ""),
        ("replace 7", ""),  # or else the note would tell that it was 7
        ("write 5 3 1", ""),
        ("ask ann", "a secret"),
        ("ask bob", "a roll or a draw"),
    ],
)
def test_an_undo_owns_up_to_what_came_into_view(site, tmp_path, move, seen):
    (tmp_path / "lids.yaml").write_text(LIDS)
    table = site.upload(saved(tmp_path / "lids.yaml", ["wait"]))
    table.play(move)
    scene = table.post("undo").raise_for_status().json()
    assert notes(scene) == [(1, f"bob's move was taken back after {seen} was seen")] * bool(seen)


def test_at_one_screen_a_rank_is_shown_to_its_owner_until_a_fight_shows_it_to_all(site):
    south = [
        f"deploy {rank} {column}1" for rank, column in zip(["flag", "guard", "scout", "chief"], "abcd", strict=True)
    ]
    north = [move.replace("1", "5") for move in south]
    table = site.upload(
        saved(GAMES / "ranks.yaml", [*south, *north, "go d1 d2", "go c5 c4", "go d2 c2", "go b5 b4", "go c2 c3"])
    )

    def shown(link, **claim):
        scene = link.look(**claim)
        return [rank for rank in ("flag", "scout", "chief") if rank in json.dumps(scene | {"rules": 0})]

    onlooker = table.links()[""]
    assert table.look()["handover"] == "north_side"
    assert shown(table) == shown(table, **{"as": "south_side"}) == shown(onlooker) == []
    assert shown(table, **{"as": "north_side"}) == ["flag", "scout", "chief"]
    table.play("go c4 c3")
    assert shown(table, **{"as": "north_side"}) == shown(onlooker) == ["scout", "chief"]


@pytest.mark.parametrize(
    ("move", "old", "new", "notice"),
    [
        (
            "write 5 1 3",
            "n in 1..9, marks",
            "n in 1..4, marks",
            "(ann) can no longer be played: the reason depends on a",
        ),
        ("write 5 1 3", "some(1..3, 2)", "some(1..3, 1)", "(ann) can no longer be played: the reason depends on a"),
        (
            "write 5 1 3",
            '1..3, 2)", seen_by: {n: me}',
            '1..2, 2)"',
            "(ann) can no longer be played: the reason depends",
        ),
        ("take", "take: {", "take: {when: code == 1, ", "(ann: `take`) can no longer be played: "),
    ],
)
def test_an_edit_that_forbids_a_move_shows_no_secret(move, old, new, notice):
    snapshot = advance(GameSnapshot(f"lids {new}", (("lids.yaml", LIDS),), {}, ("human", "human"), 1), move)
    _, told = replay_edited(snapshot, (("lids.yaml", LIDS.replace(old, new)),), [move], ())
    assert told.startswith(f"Move 1 {notice}") and not {"5", "7"} & set(re.findall(r"[0-9]+", told))
