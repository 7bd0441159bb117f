"""`seen_by` as an expression."""

import pickle

import pytest

from tests.support import after, game_of

PLAYERS = "players: {names: [a, b, c], teams: {us: [a, b], them: c}}\n"
VIEWERS = ("a", "b", "c", None)


def viewers_who(see):
    return "".join(viewer or "-" for viewer in VIEWERS if see(viewer))


@pytest.mark.parametrize(
    ("per", "seen_by", "before", "later"),
    [
        ("player", "players - owner", "bc", "bc"),
        ("player", "owner.team", "ab", "ab"),
        ("team", "owner", "ab", "ab"),
        ("player", "players if moved else owner", "a", "abc-"),
        ("player", "everyone if count(pile) else nobody", "", "abc-"),  # a secret's size is no secret
        ("player", "active", "a", "b"),
        ("player", "owner if 1 // (2 - turns) else c", "a", ""),  # it faults in the second turn
    ],
)
def test_who_sees_an_entry(engine, per, seen_by, before, later):
    state = f"""
state:
  x: {{type: 0..9, start: 7, per: {per}, seen_by: {seen_by}}}
  moved: bool
  pile: {{type: bag of player, seen_by: nobody}}
actions: {{go: {{do: [moved = true, pile += me]}}}}"""
    start, first = game_of(PLAYERS + state, engine=engine).start(), "a" if per == "player" else "us"
    for position, expected in ((start, before), (start.play("go"), later)):
        assert viewers_who(lambda viewer, at=position: at.view(viewer)["state"]["x"][first] == 7) == expected


def test_each_cell_has_its_own_audience(engine):
    rules = """
board: {grid: square, size: [2, 1]}
components: {pieces: [man]}
state: {rank: {type: 0..9, per: cell, seen_by: c.owner}}
actions:
  go: {with: "n in 1..9, at in empty", seen_by: {n: me}, do: ["put(man(me), at)", "rank[at] = n"]}
"""
    state = after(game_of(rules, engine=engine), "go 5 b1")
    assert [state.view(viewer)["state"]["rank"]["b1"] for viewer in ("red", "blue")] == [5, "?"]
    assert [state.history(viewer) for viewer in ("red", "blue", None)] == [["go 5 b1"], ["go ? b1"], ["go ? b1"]]


@pytest.mark.parametrize(
    ("kind", "seen_by", "seen"),
    [
        ("choose", "{n: who}", "ac"),  # whoever chooses a move sees it
        ("chance", "{n: who}", "c"),
        ("chance", "{n: '{me, spy}'}", "ab"),  # before the effect, which changes `spy`
        ("chance", "{n: players}", "abc-"),
        ("chance", "{n: me.team, who: everyone}", "ab"),
        ("chance", "{n: {}}", ""),
    ],
)
def test_who_sees_a_parameter_is_settled_once(engine, kind, seen_by, seen):
    rules = f"""
state: {{spy: {{type: player, start: b}}}}
actions: {{go: {{with: "who in players, n in 1..2", seen_by: {seen_by}, do: spy = who}}}}
turn: [{kind}: go]"""
    played = after(game_of(PLAYERS + rules, engine=engine), "go c 2", "go a 1")
    for state in (played, pickle.loads(pickle.dumps(played))):
        assert {state.history(viewer)[0] for viewer in VIEWERS} <= {"go c 2", "go c ?"}
        assert viewers_who(lambda viewer, at=state: at.history(viewer)[0] == "go c 2") == seen
