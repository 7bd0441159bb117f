"""Playouts, bots, stepping and start-up, side by side with another checkout, such as the last release.

    git worktree add ../release COMMIT
    python benchmarks/release.py ../release [--rounds 9]

The two take turns, each in a fresh process, and use only what the manual names. A figure is the least CPU time of its
rounds, since a busy machine can only add time. It needs a Unix, and exits with 1 if anything is over 5 % slower.
"""

import argparse
import json
import os
import resource
import subprocess
import sys
import tempfile
from collections.abc import Callable
from contextlib import chdir
from functools import partial
from pathlib import Path

TOLERANCE = 1.05
STEPPING = """
import random, sys, time, gamedef
game, rng = gamedef.load(sys.argv[1], engine="native"), random.Random(1)
state, began = game.start(), time.process_time()
for _ in range(30_000):
    moves = state.moves()
    state = state.play(rng.choice(moves)) if moves else game.start()
print(time.process_time() - began)
"""


def run(checkout: Path, *arguments: str) -> tuple[str, float]:
    """A fresh Python's output and CPU seconds, with bytecode cached as an installed package has it."""
    environment = os.environ | {"PYTHONPATH": str(checkout), "PYTHONDONTWRITEBYTECODE": ""}
    before = resource.getrusage(resource.RUSAGE_CHILDREN)
    done = subprocess.run([sys.executable, *arguments], env=environment, capture_output=True, text=True, check=True)
    after = resource.getrusage(resource.RUSAGE_CHILDREN)
    return done.stdout, after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime


def command(line: str, checkout: Path) -> float:
    return run(checkout, "-m", "gamedef", *line.split())[1]


def script(source: str, checkout: Path) -> float:
    return run(checkout, "-c", source)[1]


def playouts(game: str, checkout: Path) -> float:
    """Seconds for 100,000, after compiling."""
    found = json.loads(run(checkout, "-m", "gamedef", "bench", game, "--seconds", "0.5", "--seed", "1", "--json")[0])
    return 100_000 * found["seconds"] / found["playouts"]


def stepping(game: str, checkout: Path) -> float:
    return float(run(checkout, "-c", STEPPING, game)[0])


def bots(game: str, simulations: int, games: int) -> Callable[[Path], float]:
    flags = f"--seat all=mcts:{simulations} --games {games} --skill-games 0 --jobs 1 --seed 1 --json"
    return partial(command, f"simulate {game} {flags}")


def first_moves(game: str, engine: str) -> Callable[[Path], float]:
    return partial(script, f"import gamedef; gamedef.load({game!r}, engine={engine!r}).start().moves()")


CASES: dict[str, Callable[[Path], float]] = {
    "start-up: --help": partial(command, "--help"),
    "start-up: rules rings": partial(command, "rules rings"),
    "start-up: load rings": first_moves("rings", "interpreter"),
    "start-up: load and compile rings": first_moves("rings", "native"),
    "start-up: load and compile chess": first_moves("chess", "native"),
    **{f"playouts: {game}": partial(playouts, game) for game in ("connect_four", "chess", "rings", "crazy_eights")},
    "bots: connect_four, mcts:2000": bots("connect_four", 2_000, 10),
    "bots: rings, mcts:100": bots("rings", 100, 30),
    "bots: kuhn_poker, mcts:1000": bots("kuhn_poker", 1_000, 300),
    "bots: crazy_eights, mcts:50": bots("crazy_eights", 50, 4),
    **{f"stepping from Python: {game}": partial(stepping, game) for game in ("connect_four", "chess")},
}


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("other", type=Path, help="the checkout to compare with")
    parser.add_argument("--rounds", type=int, default=9)
    parser.add_argument("--only", default="", help="the cases whose names hold this text")
    arguments = parser.parse_args()
    checkouts = arguments.other.resolve(), Path(__file__).resolve().parents[1]
    if not (checkouts[0] / "gamedef" / "__init__.py").is_file():
        parser.error(f"{arguments.other} is not a checkout of gamedef")
    print("| case | the other, s | this, s | ratio |\n|---|--:|--:|--:|")
    slower = []
    with tempfile.TemporaryDirectory() as folder, chdir(folder):  # so that only PYTHONPATH finds a gamedef
        for name, measure in CASES.items():
            if arguments.only in name:
                rounds = [[measure(checkout) for checkout in checkouts] for _ in range(arguments.rounds)]
                other, this = map(min, zip(*rounds, strict=True))
                print(f"| {name} | {other:.3f} | {this:.3f} | {this / other:.2f} |", flush=True)
                slower += [name] if this > TOLERANCE * other else []
    print(f"\nslower: {'; '.join(slower)}" if slower else "\nnothing is over 5 % slower")
    return bool(slower)


if __name__ == "__main__":
    sys.exit(main())
