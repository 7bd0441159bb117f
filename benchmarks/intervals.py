"""How often the lab's 95 % intervals hold the true value, in games whose figures are worked out on paper.

    python benchmarks/intervals.py [STUDIES]

Each cell is of that many studies, 1,000 by default, less those that gave no such interval. It exits with 1 if any
coverage is below 90 % with ten games or more.
"""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gamedef

SIZES = (5, 10, 30, 200)
FLOOR = 0.9

# Ann picks a number, which changes nothing but the odds. One roll of 200 then makes ann or bob the winner, or neither.
# Each turn is the last with a chance of 1 in `patience`.
RAFFLE = """
name: Raffle
players: [ann, bob]
options: {anns: 1, bobs: 1, bonus: 0, patience: 1}
state: {face: 0..200, picked: 0..2, over: bool}
actions:
  pick: {with: n in 1..2, do: picked = n}
  wait: {with: n in 1..1 + turns % 2 * 4}
  roll: {with: n in 1..200, do: face = n}
  tire: {with: n in 1..patience, do: over = n == 1}
setup: [{choose: pick}, {chance: roll}]
turn: [{choose: wait}, {chance: tire}]
end:
  - when: over
    winner: ann if face <= anns + (bonus if picked == 2 else 0) else bob if face > 200 - bobs else draw
payoff: 0 if count(winners) == 2 else 10 if me in winners else -10
measures:
  jackpot: 50 if face == 100 else 0
  low: face <= 4
  face: face
  own: face if me == ann else 0
"""
TOGETHER = """
name: Together
players: [ann, bob]
actions: {call: {with: n in 1..4}}
turn: [{choose: call}]
end: [{when: last.n == 1, winner: everyone}, {when: turns == 2, winner: nobody}]
"""
RARE, COMMON = {}, {"anns": 80, "bobs": 60, "bonus": 40, "patience": 5}
Case = tuple[str, dict[str, int], tuple[str, str], float]  # a title, the options, the estimate, and its true value
CASES: list[Case] = [
    ("wins, 1 in 200", RARE, ("wins", "ann"), 1 / 200),
    ("wins, 1 in 2", COMMON, ("wins", "ann"), 1 / 2),
    ("win gap: fair, with few winners", RARE, ("win_gap", ""), 0),
    ("win gap: unfair", COMMON, ("win_gap", ""), 40 / 160),
    ("payoff: ±10, 1 in 100", RARE, ("payoff", "ann"), 0),
    ("payoff: ±10, often", COMMON, ("payoff", "ann"), 2),
    ("payoff gap: fair, with few winners", RARE, ("payoff_gap", ""), 0),
    ("payoff gap: unfair", COMMON, ("payoff_gap", ""), 4),
    ("turns: geometric", COMMON, ("turns", ""), 5),
    ("choices a decision", COMMON, ("choices", ""), (5 + 0.8) / (1 + 0.8)),
    ("a measure: 50, 1 in 200", RARE, ("measure", "jackpot"), 1 / 4),
    ("a measure: true, 1 in 50", RARE, ("measure", "low"), 1 / 50),
    ("a measure: uniform", RARE, ("measure", "face"), 100.5),
    ("a measure for each player", RARE, ("measure", "own"), 50.25),
    ("that of the winners", COMMON, ("measure_of_winners", "own"), (80 * 40.5 + 120 * 60.5) / 2 / 160),
    ("points of a move made", COMMON, ("made", "pick 2"), (120 + 20 / 2) / 200),
    ("worth of a move", COMMON, ("worth", "pick 2"), (0.6 - 0.55) / 2),
    ("skill edge: none", COMMON, ("skill", ""), 0),
]
COOPERATIVE: list[Case] = [
    ("co-operative: worth of a move", {}, ("worth", "call 1"), 7 / 16 - 1 / 4),
    ("co-operative: skill edge, none", {}, ("skill", ""), 0),
]


def intervals(found: dict[str, Any]) -> dict[tuple[str, str], dict[str, Any]]:
    made = {("made", words): each for words, each in found["moves_made"].items()}
    return {(row["measure"], row["name"]): row for row in found["estimates"]} | made


def coverage(text: str, cases: list[Case], games: int, studies: int) -> Iterator[tuple[str, float]]:
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "game.yaml")).write_text(text, encoding="utf-8")
        for options in {str(options): options for _, options, _, _ in cases}.values():
            own, game = [case for case in cases if case[1] == options], gamedef.load(path, options=options)
            settings: dict[str, Any] = {"without": [name for _, _, (kind, name), _ in own if kind == "worth"]}
            settings |= {"skill_games": games * any(key[0] == "skill" for _, _, key, _ in own), "jobs": 1}
            found = [
                intervals(gamedef.simulate(game, games=games, strong="random", weak="random", seed=seed, **settings))
                for seed in range(studies)
            ]
            for title, _, key, truth in own:
                given = [study[key] for study in found if key in study and study[key]["low"] is not None]
                yield title, sum(each["low"] <= truth <= each["high"] for each in given) / len(given)


def main() -> None:
    studies = int(sys.argv[1]) if sys.argv[1:] else 1_000
    rows: dict[str, list[float]] = {case[0]: [] for case in CASES + COOPERATIVE}
    for games in SIZES:
        for title, share in (
            *coverage(RAFFLE, CASES, games, studies),
            *coverage(TOGETHER, COOPERATIVE, games, studies),
        ):
            rows[title].append(share)
    print(
        f"| % of intervals that hold | {' | '.join(f'{games} games' for games in SIZES)} |\n|---|{'--:|' * len(SIZES)}"
    )
    for title, shares in rows.items():
        print(f"| {title} | {' | '.join(f'{100 * share:.0f}' for share in shares)} |")
    sys.exit(min(min(shares[1:]) for shares in rows.values()) < FLOOR)


if __name__ == "__main__":
    main()
