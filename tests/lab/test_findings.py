"""What is called a difference, and what is called noise."""

import pytest

from gamedef.lab.exports import as_json
from gamedef.lab.sentences import format_figure, summary
from tests.lab.support import HEAP, RAFFLE, estimate, figures, studied
from tests.support import loaded_game_of


def raffle(**options):
    return loaded_game_of(RAFFLE, options=options, engine="native")


def answers(*games, **settings):
    return [(row["fairer"], row["shorter"], row["more_skilful"]) for row in figures(*games, **settings)["comparisons"]]


def test_fairer_and_shorter_and_their_opposites():
    variants = raffle(odds=7), raffle(odds=5, length=2), raffle(odds=9, length=4), raffle(odds=3)
    # The last favours the other player by as much, which is no fairer.
    assert answers(*variants) == [(True, True, None), (False, False, None), (None, None, None)]


def test_a_game_of_skill_is_more_skilful_than_a_coin():
    luck, skill = (loaded_game_of(HEAP, options={"luck": luck}, engine="native") for luck in (True, False))
    found = figures(luck, skill, games=100, skill_games=119, strong="mcts:200", weak="random")
    coin, heap = (variant["skill"] for variant in found["variants"])
    assert found["comparisons"][0]["more_skilful"] is True
    assert coin["games"] == heap["games"] == 120
    assert abs(coin["points"] - 0.5) < 0.19 and heap["points"] > 0.85


def test_seats_rotate_so_that_a_seat_s_advantage_is_not_skill():
    text = "players: [ann, bob, cy]\nend: [{when: true, winner: ann | bob}]"
    skill = figures(loaded_game_of(text), games=1, skill_games=7, strong="random", weak="random")["skill"]
    assert (skill["games"], skill["wins"], skill["points"], skill["edge"]) == (9, 6, pytest.approx(1 / 3), 0)


@pytest.mark.parametrize(
    ("text", "settings", "reason"),
    [
        ("players: [solo]", {}, "two players"),
        ("", {"max_turns": 3}, "no game finished"),
        ("end: [{when: turns == 3000, winner: me}]", {}, "games are long"),
        ("", {"engine": "interpreter"}, "slow in the interpreter"),
    ],
)
def test_a_match_that_is_left_out_says_why(text, settings, reason):
    settings = dict(settings)
    found = studied(
        loaded_game_of(text, engine=settings.pop("engine", "native")), games=2, skill_games=None, **settings
    )
    assert as_json(found)["skill"] is None
    assert reason in dict(summary(found.baseline))["Skill"]


def test_fairness_goes_by_payoff_where_there_is_one():
    text = RAFFLE + "payoff: (stake if me in winners else -1) if me == red else (1 if me in winners else -stake)"
    text = text.replace("length: 3", "length: 3, stake: 1")
    even_wins, even_payoffs = ({"odds": 5, "stake": 4}, {"odds": 2, "stake": 4})
    assert answers(*(loaded_game_of(text, options=o, engine="native") for o in (even_wins, even_payoffs)))[0][0] is True


@pytest.mark.parametrize("players", [2, 4])
def test_a_game_beside_itself_seldom_differs_and_its_intervals_hold(players):
    text = """
    players: {names: [a, b, c, d], count: 2..4}
    actions:
      go: {with: n in 1..2 + turns % 3}
      first: {with: who in players, do: next = who}
      prize: {with: to in players}
    setup: [{chance: first}]
    turn: [{choose: go}, {chance: prize}]
    end: [{when: last.n == 1, winner: last.to}]
    """
    game = loaded_game_of(text, players, engine="native")
    studies = [figures(game, game, games=400, seed=seed) for seed in range(100)]
    assert all(study["variants"][0]["wins"] != study["variants"][1]["wins"] for study in studies[:3])
    alarms = sum(any(row["beyond_noise"] for row in study["comparisons"][0]["differences"]) for study in studies)
    assert alarms <= 3  # at a true rate of 1 in 100, four or more come in 2 % of such trials
    variants = [variant for study in studies for variant in study["variants"]]
    # Turns offer 3, 4 and 2 moves in a cycle, and a game outlives one cycle with a chance of 1/4.
    turns, choices = (1 + 2 / 3 + 1 / 2) * 4 / 3, (3 + 4 * 2 / 3 + 2 / 2) * 4 / 3
    truths = {("wins", "a"): 1 / players, ("turns", ""): turns, ("choices", ""): choices / turns, ("win_gap", ""): 0}
    for key, truth in truths.items():
        covered = sum(estimate(v, *key)["low"] <= truth <= estimate(v, *key)["high"] for v in variants)
        assert 180 <= covered <= (200 if key[0] == "win_gap" else 198), key


@pytest.mark.parametrize(("value", "text"), [(0, "0.0%"), (1e-6, "<0.1%"), (0.5, "50.0%"), (0.99999, ">99.9%")])
def test_a_rare_event_is_not_rounded_away(value, text):
    assert format_figure(value, percent=True) == text
