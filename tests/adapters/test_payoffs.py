import pytest

from gamedef.adapters.payoffs import Payoffs, payoffs_of
from gamedef.runtime.game import load_game
from tests.adapters.support import written

# With many rounds it cannot be searched, so the answer has to come from reading the rules.
RACE = """
name: Race
players: {names: [ann, bob, cy, di], count: 2..4}
options: {rounds: 30}
state:
  score: {type: 0..300, per: player}
  loot: {type: set of 1..3, per: player}
  leader: player
define:
  gain: score[other] if me in winners else -score[me]
  haul(p): sum(loot[p])
actions:
  run:
    with: n in 1..3
    do: |
      score[me] += n
      loot[me] += n
      leader = me
turn: [choose: run]
end: [{when: turns == rounds, winner: "WINNER"}]
"""
BEST = "best(score[p] for p in players)"


def payoffs(folder, winner, payoff, players, rounds):
    text = RACE.replace("WINNER", winner) + (f"payoff: {payoff}" if payoff else "")
    return payoffs_of(load_game(written(folder, text), players, {"rounds": rounds}).program)


@pytest.mark.parametrize(
    ("players", "winner", "payoff", "expected"),
    [
        (2, "me", None, (-1, 1, True, False)),
        (2, BEST, None, (-1, 1, True, False)),
        (2, "draw if score[me] > 50 else other", None, (-1, 1, True, False)),
        (2, "nobody if score[me] > 50 else other", None, (-1, 1, False, False)),
        (2, "best(score[p] for p in players if score[p] > 50)", None, (-1, 1, False, False)),
        (2, "leader", None, (-1, 1, False, False)),
        (2, "everyone if score[me] > 50 else nobody", None, (-1, 1, False, True)),
        (3, "me", None, (-1, 1, False, False)),
        (4, "{ann, cy} if score[me] > 50 else {bob, di}", None, (-1, 1, True, False)),
        (3, "me", "2 if me in winners else -1", (-1, 2, True, False)),
        (2, "me", "gain", (-300, 300, True, False)),
        (2, BEST, "gain", (-300, 300, False, False)),
        (2, BEST, "2 * (score[me] - score[other])", (-600, 600, True, False)),
        (3, BEST, "score[me] - score[after(me)]", (-300, 300, True, False)),
        (2, BEST, "score[me] - 2 * score[other]", (-600, 300, False, False)),
        (2, BEST, "(score[me] - score[other]) // 2", (-150, 150, False, False)),
        (2, BEST, "score[me] - score[other] if leader else 0", (-300, 300, True, False)),
        (2, BEST, "score[me] - score[other] if loot[me] else 0", (-300, 300, False, False)),
        (2, BEST, "haul(me) - haul(other)", (-9, 9, True, False)),
        (2, BEST, "score[ann] + 1", (0, 301, False, True)),
        (2, BEST, "turns", (0, 2**31 - 1, False, True)),
    ],
)
def test_what_the_rules_prove(tmp_path, players, winner, payoff, expected):
    assert payoffs(tmp_path, winner, payoff, players, 30) == Payoffs(*expected)


@pytest.mark.parametrize(
    ("winner", "payoff", "expected"),
    [
        ("leader", None, (-1, 1, True, False)),
        (BEST, "gain", (-2, 3, False, False)),
        (BEST, "turns", (0, 2, False, True)),
    ],
)
def test_a_small_game_is_searched(tmp_path, winner, payoff, expected):
    assert payoffs(tmp_path, winner, payoff, 2, 2) == Payoffs(*expected)
