"""The lab's memory and speed, through the real command.

    python benchmarks/lab.py [GAME ...]

Memory is the peak resident size of the largest process. Times are CPU time, over all processes. It needs Linux or
macOS, and exits with 1 if a million games take more than 3 % more memory than ten thousand.
"""

import json
import os
import subprocess
import sys
from typing import Any, NamedTuple

GAMES = ("tic_tac_toe", "connect_four", "rings", "leduc_poker")
FEW, MANY = 10_000, 1_000_000
MAX_GROWTH = 1.03


class Run(NamedTuple):
    output: Any
    seconds: float
    megabytes: float


def run(*arguments: object) -> Run:
    command = [sys.executable, "-m", "gamedef", *map(str, arguments), "--seed", "1", "--json"]
    process = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
    assert process.stdout
    output = process.stdout.read()
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"this failed: {' '.join(command)}")
    unit = 1 if sys.platform == "darwin" else 1024
    return Run(json.loads(output), usage.ru_utime + usage.ru_stime, usage.ru_maxrss * unit / 2**20)


def playouts_a_second(game: str, engine: str) -> float:
    """`bench` times by the clock, so the difference of two runs gives its rate in CPU time."""
    short, long = (run("bench", game, "--engine", engine, "--seconds", seconds) for seconds in (0.1, 4))
    return float((long.output["playouts"] - short.output["playouts"]) / (long.seconds - short.seconds))


def main() -> None:
    print("| game | MB, 10,000 games | MB, 1,000,000 games | ratio | CPU seconds, 1,000,000 games ", end="")
    print("| speed beside `bench` | beside the interpreter |\n|---|---|---|---|---|---|---|")
    missed = False
    for game in sys.argv[1:] or GAMES:
        few, many = (run("simulate", game, "--games", games, "--skill-games", 0) for games in (FEW, MANY))
        assert many.output["games"] == MANY
        growth, rate = many.megabytes / few.megabytes, (MANY - FEW) / (many.seconds - few.seconds)
        missed |= growth > MAX_GROWTH
        native, interpreted = (rate / playouts_a_second(game, engine) for engine in ("native", "interpreter"))
        print(
            f"| `{game}` | {few.megabytes:.0f} | {many.megabytes:.0f} | {growth:.2f} | {many.seconds:.1f} "
            f"| {native:.2f}× | {interpreted:,.0f}× |",
            flush=True,
        )
    sweep = run("sweep", "rings", "--vary", "in_a_row=2,3")
    print(f"\nTwo variants of `rings` side by side, with the default games and match: {sweep.seconds:.1f} CPU seconds")
    sys.exit(missed)


if __name__ == "__main__":
    main()
