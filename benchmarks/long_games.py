"""Checks that ten times the moves cost at most twelve times the CPU time and the bytes written. For Linux.

Each case plays one game for each length. It counts every process of gamedef, and all that they write to files and
pipes. The server is this script's own, on 127.0.0.1.
"""

import argparse
import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from itertools import pairwise
from pathlib import Path

import httpx
import psutil

GAME = Path(__file__).parents[1] / "tests" / "fixtures" / "long_game.yaml"  # a roll and a choice in each turn
GAMEDEF = [sys.executable, "-m", "gamedef"]
MAX_RATIO = 12


def cost(processes):
    seconds = sum(sum(process.cpu_times()[:2]) for process in processes)
    return seconds, sum(process.io_counters().write_chars for process in processes)


def terminal(seats, moves, folder):
    (folder / "typed").write_text("go 1\n" * moves)
    line = [*GAMEDEF, "play", GAME, "--set", f"n={moves // 2}", "--seed", "1", "--save", folder / "game.json"]
    with open(folder / "typed") as typed, open(folder / "screen", "w") as screen:
        child = subprocess.Popen([*line, f"--seat=all={seats}"], stdin=typed, stdout=screen, stderr=screen)
        os.waitid(os.P_PID, child.pid, os.WEXITED | os.WNOWAIT)  # leaves its counters in place
        spent = cost([psutil.Process(child.pid)])
    assert child.wait() == 0 and "Game over" in (folder / "screen").read_text()
    return spent, ""


def browser(moves, folder):
    """Makes the requests of a page at which two people play, and which looks back at move 5 now and then."""
    home = os.environ | {"HOME": str(folder), "XDG_DATA_HOME": str(folder)}
    with subprocess.Popen([*GAMEDEF, "serve", GAME, "--port", "0"], env=home, stdout=subprocess.PIPE) as server:
        try:
            address = server.stdout.readline().split()[1].decode()
            with httpx.Client(base_url=address, timeout=60, trust_env=False) as client:
                table = {"game": GAME.stem, "seats": ["human"] * 2, "options": {"n": moves // 2}}
                path = "/api/tables/" + client.post("/api/tables", json=table).json()["token"]
                for revision in range(moves // 2):
                    client.post(f"{path}/move", json={"revision": revision, "move": "go 1"}).raise_for_status()
                    if revision % 50 == 49:
                        start = time.perf_counter()
                        client.get(path, params={"step": 5}).raise_for_status()
                        looking = time.perf_counter() - start
                assert client.get(path).json()["outcome"]
            process = psutil.Process(server.pid)
            return cost([process, *process.children(recursive=True)]), f"move 5 in {looking * 1000:.0f} ms"
        finally:
            server.terminate()


CASES = {
    "random": partial(terminal, "random"),
    "mcts": partial(terminal, "mcts:1"),
    "typed": partial(terminal, "human"),
    "browser": browser,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cases", nargs="*", default=list(CASES), help=", ".join(CASES))
    parser.add_argument("--lengths", type=int, nargs="+", default=[1_000, 10_000, 100_000])
    arguments, worst = parser.parse_args(), 0
    for name in arguments.cases:
        costs = []
        for moves in arguments.lengths:
            with tempfile.TemporaryDirectory() as folder:
                (seconds, written), note = CASES[name](moves, Path(folder))
            print(f"{name:8} {moves:7,} moves {seconds:8.2f} s {written / 1e6:9.2f} MB  {note}", flush=True)
            costs.append((seconds, written))
        for short, long in pairwise(costs):
            ratios = [after / before for before, after in zip(short, long, strict=True)]
            print(f"{name:8} ratios: {ratios[0]:.1f} for time, {ratios[1]:.1f} for bytes")
            worst = max(worst, *ratios)
    sys.exit(worst > MAX_RATIO)


if __name__ == "__main__":
    main()
