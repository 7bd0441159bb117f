"""Wins, fairness and skill where players win together."""

import pytest

from tests.lab.support import estimate, figures
from tests.support import loaded_game_of

CALLING = """
players: {names: [north, east, south, west], TEAMS}
state: {said: int}
actions: {call: {with: n in 1..100, do: said = n}}
turn: [{choose: call}]
end: [{when: said == 100, winner: "{me, after(after(me))}"}]
"""
TOGETHER = """
players: {names: [ann, bob], TEAMS}
actions: {call: {with: n in 1..20}}
turn: [{choose: call}]
end: [{when: last.n == 20, winner: everyone}, {when: turns == 2, winner: nobody}]
"""


def game(text, teams=""):
    return loaded_game_of(text.replace(", TEAMS", teams and f", teams: {teams}"), engine="native")


@pytest.mark.parametrize(
    ("text", "teams"),
    [
        (CALLING, ""),
        (CALLING, "{us: [north, south], them: [east, west]}"),
        (TOGETHER, ""),
        (TOGETHER, "{us: [ann, bob]}"),
    ],
)
@pytest.mark.parametrize("games", [1, 100])
def test_a_game_of_pure_skill_has_an_edge_near_all(text, teams, games):
    found = figures(game(text, teams), games=games, skill_games=20, weak="random")
    assert found["skill"]["edge"] > 0.85 and found["skill"]["games"] == 20
    assert estimate(found, "skill")["low"] < found["skill"]["edge"] <= estimate(found, "skill")["high"] <= 1


@pytest.mark.parametrize("text", [CALLING, TOGETHER])
def test_a_weak_bot_that_plays_perfectly_gives_way_to_random(text):
    skill = figures(game(text), games=100, skill_games=20)["skill"]
    assert skill["weak"] == "random" and skill["edge"] > 0.85


def test_a_result_that_no_bot_can_change_keeps_the_weak_bot():
    skill = figures(loaded_game_of("end: [{when: true, winner: red}]"), games=1, skill_games=10)["skill"]
    assert (skill["weak"], skill["edge"]) == ("mcts:10", 0)


def test_allies_that_chance_picks_do_not_lower_the_edge():
    text = """
    players: [ann, bob, cy, di]
    state: {finder: player, ally: player}
    actions:
      call: {with: n in 1..100, do: finder = me if n == 100 else none}
      draw_ally: {with: p in players - me, do: ally = p}
    turn: [{choose: call}, {chance: draw_ally, when: finder}]
    end: [{when: finder, winner: finder | ally}]
    """
    found = figures(loaded_game_of(text, engine="native"), games=100, skill_games=20, weak="random")
    assert found["teams"] == {} and found["skill"]["edge"] > 0.85


@pytest.mark.parametrize(("teams", "names"), [("", ["a & c", "b"]), ("{pair: [a, c], lone: [b]}", ["pair", "lone"])])
def test_wins_and_fairness_go_by_team(teams, names):
    text = """
    players: {names: [a, b, c], TEAMS}
    actions: {roll: {with: face in 1..4}}
    turn: [{choose: roll}]
    end: [{when: true, winner: "{b} if last.face == 1 else {a, c}"}]
    """
    found = figures(game(text, teams), games=2_000)
    pair, lone = found["wins"]["a"], found["wins"]["b"]
    assert found["teams"] == {
        names[0]: {"players": ["a", "c"], "wins": pair},
        names[1]: {"players": ["b"], "wins": lone},
    }
    gap = estimate(found, "win_gap")
    assert gap["value"] == (pair - lone) / 2_000 and gap["low"] < 0.5 < gap["high"]
    assert found["moves_made"]["roll 2"]["points"] == 1


def test_two_wins_in_a_fair_game_show_no_gap():
    text = """
    actions: {roll: {with: face in 1..200}}
    turn: [{chance: roll}]
    end: [{when: true, winner: red if last.face == 1 else blue if last.face == 2 else draw}]
    payoff: 0 if count(winners) == 2 else 5 if me in winners else -5
    """
    fair = loaded_game_of(text, engine="native")
    studies = [figures(fair, games=200, seed=seed) for seed in range(100)]
    assert any(sorted(study["wins"].values()) == [0, 2] for study in studies)
    for kind, name in (("win_gap", ""), ("payoff_gap", ""), ("payoff", "red")):
        rows = [row for study in studies for row in study["estimates"] if (row["measure"], row["name"]) == (kind, name)]
        assert len(rows) > 75 and sum(not row["low"] <= 0 <= row["high"] for row in rows) <= 5
