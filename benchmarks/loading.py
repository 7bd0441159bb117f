"""How long definitions take to load, and to be refused.

    python benchmarks/loading.py [--runs 15]

Times are CPU time. It needs a Unix, and exits with 1 if a goal is missed.
"""

import argparse
import copy
import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, NamedTuple

import yaml

from gamedef.dsl import limits
from gamedef.dsl.reading.library import shipped
from gamedef.play.records import Record
from gamedef.runtime.game import load_game

PEER = "import yaml, lark, jsonschema, click"
RINGS = "import gamedef; gamedef.load('rings', engine='interpreter').start().moves()"
PACK = "import gamedef; gamedef.load('pack.yaml').start().moves()"
# A child starts out with its parent's peak memory, so a bare Python starts it and measures it.
MEASURER = """
import os, subprocess, sys
child = subprocess.Popen(sys.argv[1:], stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
_, status, usage = os.wait4(child.pid, 0)
print(os.waitstatus_to_exitcode(status), usage.ru_utime + usage.ru_stime, usage.ru_maxrss)
"""


class Cost(NamedTuple):
    status: int
    seconds: float
    megabytes: float
    errors: str


def cost_of(folder: Path, *arguments: str) -> Cost:
    """Of a fresh Python, with its bytecode cached as an installed package has it."""
    environment = {**os.environ, "PYTHONPYCACHEPREFIX": str(folder / "bytecode"), "PYTHONDONTWRITEBYTECODE": ""}
    command = [sys.executable, "-S", "-c", MEASURER, sys.executable, *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=True)
    status, seconds, peak = done.stdout.split()
    return Cost(int(status), float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10), done.stderr)


def show(label: str, figures: str, met: bool) -> bool:
    print(f"{label:38}{figures}{'' if met else '   MISSED'}", flush=True)
    return met


def start_up(folder: Path, runs: int) -> bool:
    pairs = [(cost_of(folder, "-c", PEER), cost_of(folder, "-c", RINGS)) for _ in range(runs + 1)][1:]
    assert not any(cost.status for pair in pairs for cost in pair), pairs[0]
    peer, ours = (statistics.median(cost.seconds for cost in costs) for costs in zip(*pairs, strict=True))
    peak = max(cost.megabytes for _, cost in pairs)
    figures = f"{ours:.3f} s, {ours / peer:.2f}x the imports' {peer:.3f} s; {peak:.0f} MB"
    return show("start, load Rings, list its moves", figures, ours <= 2.5 * peer and peak < 100)


def enlarged(game: dict[str, Any], copies: int) -> dict[str, Any]:
    """The same board and players, with that many renamed copies of all the rules."""
    named = [section for section in ("state", "define", "actions") if section in game]
    names = "|".join(key.partition("(")[0] for section in ("state", "define") for key in game.get(section, ()))
    anywhere = re.compile(rf"(?<=can\()\w+|(?<=played\()\w+|(?<![\w.])(?:{names})\b")
    first_word = re.compile(r"^\w+")

    def renamed(node: Any, suffix: str, pattern: re.Pattern[str] = anywhere) -> Any:
        if isinstance(node, dict):
            return {
                key: renamed(value, suffix, first_word if key in ("choose", "chance") else anywhere)
                for key, value in node.items()
            }
        if isinstance(node, list):
            return [renamed(item, suffix, pattern) for item in node]
        return pattern.sub(rf"\g<0>{suffix}", node)

    large = copy.deepcopy(game)
    for at in range(1, copies):
        for section in named:
            large[section] |= {
                renamed(key, f"_{at}", first_word): renamed(value, f"_{at}") for key, value in game[section].items()
            }
        for section in {"setup", "turn", "end"} & game.keys():
            large[section] += renamed(game[section], f"_{at}")
    return large


def growth(folder: Path, runs: int) -> bool:
    largest = max(shipped().values(), key=lambda path: path.stat().st_size)
    game = yaml.load(largest.read_text(encoding="utf-8"), yaml.BaseLoader)

    def written(copies: int) -> Path:
        path = folder / f"times_{copies}.yaml"
        path.write_text(yaml.safe_dump(enlarged(game, copies), sort_keys=False, width=200), encoding="utf-8")
        return path

    def seconds(path: Path) -> float:
        began = time.process_time()
        load_game(path, engine="interpreter")
        return time.process_time() - began

    small = written(1)
    large = next(path for path in map(written, range(10, 100)) if path.stat().st_size >= 10 * small.stat().st_size)
    pairs = [(seconds(small), seconds(large)) for _ in range(runs + 1)][1:]
    once, tenfold = map(statistics.median, zip(*pairs, strict=True))
    size = large.stat().st_size / small.stat().st_size
    figures = f"{tenfold:.3f} s, {tenfold / once:.1f}x its {once:.3f} s, at {size:.1f}x its size"
    return show(f"{largest.stem}, enlarged", figures, tenfold <= 15 * once)


def game_with(**sections: str) -> str:
    plain = {
        "name": "Limit",
        "players": "[red, blue]",
        "state": "{n: int}",
        "actions": "{go: {}}",
        "turn": "[{choose: go}]",
        "end": "[{when: n, winner: me}]",
    }
    return "".join(f"{key}: {value}\n" for key, value in (plain | sections).items())


def joined(items: Iterable[str], brackets: str = "[]") -> str:
    return brackets[0] + ", ".join(items) + brackets[1]


def large_pack(cards: int, routines: int) -> dict[str, str]:
    """A deck-building game whose cards are in a CSV file, with an effect for each of the first few."""
    rows = ["Name,Copies,Cost,Worth,Points,Sort,Attack,Ruby,Pearl,Jade,About"]
    for at in range(cards):
        numbers = f"{1 + at % 10},{at % 9},{at % 4},{at % 7 - 1}"
        sort = "Deed" if at < routines else ("Money", "Land")[at % 2]
        rows.append(f'Card {at},{numbers},{sort},{at % 5 == 0},{at % 3},{at % 4},{at % 2},"Draw {at}, then rest."')
    effects = [
        "[{{run: draw({n})}}, {{do: coins += card_{at}.worth}}]",
        "[{{by: players - me, when: 'card_{at} not in hand[me]', run: draw({n})}}, {{do: deeds += {n}}}]",
        "{{when: can(burn), choose: burn, times: {n}}}",
        "{{do: 'coins += count(c for c in hand[me] if c.cost > {n} and c != card_{at})'}}",
    ]
    written = (f"card_{at}: " + effects[at % 4].format(at=at, n=1 + at % 3) for at in range(routines))
    game = game_with(
        types="{gem: [ruby, pearl, jade]}",
        components="{cards: {card: cards.csv}}",
        state="""
  supply: {type: bag of card, start: card}
  deck: {type: bag of card, per: player, start: [card_0 x7, card_1 x3], seen_by: nobody}
  hand: {type: bag of card, per: player, seen_by: owner}
  coins: {type: int, lasts: turn}
  deeds: {type: int, start: 1, lasts: turn}""",
        actions="""
  deal: {with: "d in deck[me]", seen_by: me, do: ["deck[me] -= d", "hand[me] += d"]}
  play: {with: "c in hand[me] if c.sort == deed", do: ["hand[me] -= c", "deck[me] += c", deeds -= 1]}
  burn: {with: "cards in some(hand[me], 0..2)", do: "hand[me] -= cards"}
  buy: {with: "c in supply if c.cost + sum(c[g] for g in gem) <= coins", do: [supply -= c, "deck[me] += c"]}
  pass: {}""",
        routines=joined(["draw(n): {times: n, phases: [{when: 'deck[me]', chance: deal}]}", *written], "{}"),
        turn="""
  - run: draw(2)
  - {while: deeds > 0 and can(play), phases: [{choose: play}, {run: last.c}]}
  - choose: [buy, pass]""",
        end="[{when: turns >= 40, winner: 'best(sum(c.points for c in deck[p]) for p in players)'}]",
    )
    return {"pack.yaml": game, "cards.csv": "\n".join(rows) + "\n"}


def cards(folder: Path, runs: int) -> bool:
    for name, text in large_pack(500, 100).items():
        (folder / name).write_text(text, encoding="utf-8")
    costs = [cost_of(folder, "-c", PACK) for _ in range(runs + 1)][1:]
    assert not any(cost.status for cost in costs), costs[0].errors
    seconds, peak = statistics.median(cost.seconds for cost in costs), max(cost.megabytes for cost in costs)
    return show("start, load 500 cards, 100 routines", f"{seconds:.2f} s; {peak:.0f} MB", seconds < 3 and peak < 300)


def long_save() -> str:
    game = load_game("tic_tac_toe")
    saved = json.loads(Record(game, dict.fromkeys(game.players, "human"), 1, []).to_bytes())
    return json.dumps(saved | {"moves": ["place a1"] * (limits.SAVED_MOVES + 1)})


def chain(length: int, calls: Callable[[str], str]) -> str:
    return joined([*(f"f{at}(x): '{calls(f'f{at + 1}')}'" for at in range(length)), f"f{length}(x): x + n"], "{}")


# What must be refused: words of the message, and the text of `game.yaml`, or of several files.
PAST_LIMITS: dict[str, tuple[str, Callable[[], str | dict[str, str]]]] = {
    "1 MB of text": ("E020", lambda: game_with(about="a" * 50 * limits.SOURCE_BYTES)),
    "100,000 nodes": ("E021", lambda: game_with(tables="{t: {1: " + joined(["1"] * 100_001) + "}}")),
    "100,000 nodes, by aliases": (
        "E021",
        lambda: game_with(
            tables=joined(["0: &t0 1", *(f"{n + 1}: &t{n + 1} [*t{n}, *t{n}]" for n in range(50))], "{}")
        ),
    ),
    "100,000 nodes, in a CSV file": (
        "E021",
        lambda: {"game.yaml": game_with(components="{cards: {c: c.csv}}"), "c.csv": "name,a\n" + "x,1\n" * 250_000},
    ),
    "16 bases": (
        "E132",
        lambda: {"game.yaml": "extends: 0.yaml"} | {f"{at}.yaml": f"extends: {at + 1}.yaml" for at in range(100)},
    ),
    "64 levels of YAML": ("E022", lambda: game_with(about="[" * 400_000 + "]" * 400_000)),
    "64 levels of an expression": ("E161", lambda: game_with(payoff="(" * 400_000 + "1" + ")" * 400_000)),
    "8 parameters": (
        "E504",
        lambda: game_with(actions="{go: {with: " + joined(f"p{n} in 1..2" for n in range(9)) + "}}"),
    ),
    "32 calls deep": ("E502", lambda: game_with(define=chain(100, lambda f: f"{f}(x)"), payoff="f0(1)")),
    "2,000 typed copies": (
        "E503",
        lambda: game_with(define=chain(25, lambda f: f"{f}(2 * x) + {f}(2 * x + 1)"), payoff="f0(1)"),
    ),
    "1,024 cells": ("E500", lambda: game_with(board="{grid: square, size: [1000000, 1000000]}")),
    "1,024 cells, on a map": (
        "E500",
        lambda: game_with(board="\n  grid: square\n  map: |\n" + f"    {'. ' * 600}\n" * 600),
    ),
    "16 players": ("E500", lambda: game_with(players=joined(f"p{at}" for at in range(10_000)))),
    "4,096 values": ("E500", lambda: game_with(components="{cards: {c: {a: 1..4000, b: 1..4000, c: 1..4000}}}")),
    "4,096 items": ("E500", lambda: game_with(tables="{t: {1: [1..2000000000]}}")),
    "1 MB of state": ("E501", lambda: game_with(state="{n: int, big: {type: int, per: [1..4096, 1..4096, 1..4096]}}")),
    "1 million bindings": ("E504", lambda: game_with(actions="{go: {with: [a in 1..4000, b in 1..4000]}}")),
    "1 million bindings, in play": (
        "E612",
        lambda: game_with(state="{n: {type: 0..4000, start: 4000}}", actions="{go: {with: [a in 1..n, b in 1..n]}}"),
    ),
    "10,000 phases, in play": ("E611", lambda: game_with(setup="[{while: true, do: n += 1}]")),
    "10 million rounds, in a circle": ("E610", lambda: game_with(setup='[{do: "while n >= 0: n = 1 - n"}]')),
    "10 million rounds, counting": ("E610", lambda: game_with(setup='[{do: "while n >= 0: n += 1"}]')),
    "10 million rounds, in an action": (
        "E610",
        lambda: game_with(state="{n: int, m: int}", actions='{go: {do: "while n <= m:\\n  n += 1\\n  m += 2"}}'),
    ),
    "10 million rounds, in a define": (
        "E610",
        lambda: game_with(define='{far: "let i = n\\nwhile i >= 0: i += 1\\nreturn i"}', setup="[{do: n = far}]"),
    ),
    "10 million rounds, in phases": (
        "E610",
        lambda: game_with(setup='[{while: true, do: "for i in 1..2000: n += 1"}]'),
    ),
    "1 million moves in a saved game": ("1,000,000", lambda: {"game.json": long_save()}),
}


def refusals(folder: Path) -> bool:
    met = []
    cost_of(folder, "-m", "gamedef", "validate", "rings")  # so that its bytecode is cached
    for label, (words, make) in PAST_LIMITS.items():
        files = made if isinstance(made := make(), dict) else {"game.yaml": made}
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")
        command = ("replay", "game.json") if "game.json" in files else ("validate", "game.yaml")
        cost = cost_of(folder, "-m", "gamedef", *command)
        assert cost.status == 1 and words in cost.errors, f"{label}: {cost.errors[:2000]}"
        figures = f"{cost.seconds:.2f} s; {cost.megabytes:.0f} MB"
        met.append(show(f"past {label}", figures, cost.seconds <= 2 and cost.megabytes <= 500))
    return all(met)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--runs", type=int, default=15, help="of each timing of a load; the median counts")
    runs = parser.parse_args().runs
    with tempfile.TemporaryDirectory() as name:
        met = [start_up(Path(name), runs), growth(Path(name), runs), cards(Path(name), runs), refusals(Path(name))]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
