"""Uniformly random playouts on one core: native code beside OpenSpiel's C++, hand-tuned C and our interpreter.

    python benchmarks/playouts.py [--seconds 1] [GAME ...]

Needs the `openspiel` extra, and for limit.c a C compiler and an x86 CPU with BMI2. All times are CPU time. It exits
with 1 if a goal is missed. A game's other styles, in styles/, are timed right after it, against the same peer figures.
swarm.yaml and the definitions in large/ have boards of hundreds of cells. They are compared by moves a second.
"""

import argparse
import math
import multiprocessing
import random
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from pathlib import Path

import pyspiel

from gamedef.dsl.load import load_definition
from gamedef.dsl.program import Position, Program
from gamedef.interpreter.engine import Interpreter
from gamedef.native.engine import NativeEngine

HERE = Path(__file__).parent
MAX_MOVES = 100_000
SMALL = {
    "tic_tac_toe": "tic_tac_toe",
    "connect_four": "connect_four",
    "hex": "hex",
    "reversi": "othello",
    "breakthrough": "breakthrough",
}
OTHERS = {
    "mancala": "mancala",
    "nine_mens_morris": "nine_mens_morris",
    "checkers": "checkers",
    "chess": "chess",
    "go": "go(board_size=9)",
    "backgammon": "backgammon",
    "pig": "pig",
    "kuhn_poker": "kuhn_poker",
    "leduc_poker": "leduc_poker",
    "liars_dice": "liars_dice",
    "goofspiel": "turn_based_simultaneous_game(game=goofspiel())",
    "crazy_eights": "crazy_eights",
    "yacht": "yacht",
    "hearts": "hearts",
    "spades": "spades",
}
# These are timed against the interpreter. OpenSpiel's search refuses its `hanabi`, which pays before the game ends.
OWN = ("rings", "totem", "mont_saint_michel", "fireworks", "court_letter", "little_kingdom", "gem_traders", "fog_fleet")
# The definitions with large boards, and their peers. None stands for the interpreter.
LARGE = {
    "swarm": "hive(uses_ladybug=False,uses_mosquito=False,uses_pillbug=False)",
    "tiles": None,
    "towers": None,
}
OPTIONS = {"hearts": {"deals": 1}, "spades": {"deals": 1}}  # OpenSpiel's games are one deal
# The least speed, as a multiple of the peer's.
GOALS = dict.fromkeys(SMALL, 6) | dict.fromkeys(OTHERS, 1) | dict.fromkeys(OWN, 200) | {"hearts": 4, "spades": 4}
GOALS |= {"mancala": 8, "liars_dice": 8, "nine_mens_morris": 8, "swarm": 5, "tiles": 200, "towers": 200}
STYLE_GOALS = {"mancala_by_array": 3}  # where a style's differs from its game's


@dataclass
class Speed:
    playouts: float  # a second
    length: float  # moves a playout, chance's too

    @property
    def moves(self) -> float:
        return self.playouts * self.length

    def times(self, other: "Speed") -> float:
        """By playouts. Where the two split a turn differently, by playouts or by moves, whichever is less."""
        alike = abs(self.length / other.length - 1) < 0.1
        return min(self.playouts / other.playouts, math.inf if alike else self.moves / other.moves)


def rate(run: Callable[[int], object], seconds: float) -> float:
    """Playouts a second in the best of three batches, as others may be using the machine."""

    def timed(count: int) -> float:
        began = time.process_time()
        run(count)
        return time.process_time() - began

    count = 1
    while (spent := timed(count)) < seconds / 20:
        count *= 3
    count = max(1, round(count * seconds / 3 / spent))
    return count / min(timed(count) for _ in range(3))


def first_choice(program: Program) -> Position:
    """OpenSpiel's search cannot begin at a chance node, so neither side is timed on the first deal."""
    interpreter, rng = Interpreter(program), random.Random(0)
    position = interpreter.start()
    while getattr(program.steps[position.step], "chance", False):
        position = interpreter.play(position, rng.choice(list(interpreter.moves(position))))
    return position


def native_speed(source: str | Path, seconds: float) -> tuple[Speed, float, float, float]:
    """Also the seconds that compiling takes, the process's megabytes then, and what playing adds to them."""
    program = load_definition(source, options=OPTIONS.get(str(source))).program
    native = NativeEngine(program)
    handle, began = native.adopt(first_choice(program)), time.process_time()
    native.playouts(handle, 0, 1, MAX_MOVES)
    compiling, compiled = time.process_time() - began, megabytes()
    playouts = rate(lambda count: native.playouts(handle, count, count, MAX_MOVES), seconds)
    sample = native.playouts(handle, 0, max(200, round(playouts / 20)), MAX_MOVES)
    return Speed(playouts, sample.moves / sample.playouts), compiling, compiled, megabytes() - compiled


def megabytes() -> float:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (1 << 20 if sys.platform == "darwin" else 1 << 10)


def interpreter_speed(source: str | Path, seconds: float, whole_games: bool) -> Speed:
    program = load_definition(source).program
    interpreter, rng, start = Interpreter(program), random.Random(0), first_choice(program)
    playouts, played, began = 0, 0, time.process_time()
    while (spent := time.process_time() - began) < seconds:
        position, playouts = start, playouts + 1
        while (whole_games or time.process_time() - began < seconds) and (moves := interpreter.moves(position)):
            position, played = interpreter.play(position, rng.choices(list(moves), list(moves.values()))[0]), played + 1
    return Speed(playouts / spent, played / playouts)


def openspiel_speed(name: str, seconds: float) -> Speed:
    game, rng = pyspiel.load_game(name), random.Random(0)

    def move(state: "pyspiel.State") -> None:
        if state.is_chance_node():
            state.apply_action(rng.choices(*zip(*state.chance_outcomes(), strict=True))[0])
        else:
            state.apply_action(rng.choice(state.legal_actions()))

    start = game.new_initial_state()
    while start.is_chance_node():
        move(start)
    playouts, played, began = 0, 0, time.process_time()
    while playouts < 30 or time.process_time() - began < seconds / 2:
        state, playouts = start.clone(), playouts + 1
        while not state.is_terminal():
            move(state)
            played += 1

    def search(count: int) -> None:
        evaluator = pyspiel.RandomRolloutEvaluator(count, 1)
        pyspiel.MCTSBot(game, evaluator, 2.0, 1, 1_000, False, 1, False).mcts_search(start)

    return Speed(rate(search, seconds), played / playouts)


def build_limit(folder: str) -> Path | None:
    program = Path(folder) / "limit"
    try:
        subprocess.run(["cc", "-O3", "-march=native", HERE / "limit.c", "-o", program], check=True, capture_output=True)
    except (OSError, subprocess.CalledProcessError):
        print("limit.c does not build here, so its goal is not checked")
        return None
    return program


def limit_speed(program: Path, name: str, seconds: float) -> float:
    """It times itself by the wall clock, which is put right by the CPU time that it got."""

    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        output = subprocess.run([program, name, str(seconds / 3)], check=True, capture_output=True, text=True).stdout
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        spent = after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime
        return float(output.split()[0]) * max(1, seconds / 3 / spent)

    return max(once() for _ in range(3))


class Report:
    def __init__(self, seconds: float, limit: Path | None) -> None:
        self.seconds, self.limit = seconds, limit
        self.missed: list[str] = []
        self._peers: dict[str, tuple[Speed, float | None]] = {}
        print(
            "| definition | playouts/s | moves each | peer's playouts/s | peer's moves each | × peer | % of limit.c",
            end="",
        )
        print(" | compile s | MB |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|")

    def row(self, label: str, source: str | Path, game: str) -> tuple[float, float | None]:
        # A new process for each, so that its peak memory is this game's.
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            speed, compiling, memory, growth = pool.submit(native_speed, source, self.seconds).result()
        if game not in self._peers:
            name = (SMALL | OTHERS | LARGE).get(game)
            peer = (
                openspiel_speed(name, self.seconds)
                if name
                else interpreter_speed(source, 2 * self.seconds, game not in LARGE)
            )
            self._peers[game] = (
                peer,
                limit_speed(self.limit, game, self.seconds) if self.limit and game in SMALL else None,
            )
        peer, limit = self._peers[game]
        ratio = speed.moves / peer.moves if game in LARGE else speed.times(peer)
        share = limit and 100 * speed.playouts / limit
        cells = [label]
        for side in (speed, peer):
            cells += [f"{side.playouts:,.{int(side.playouts < 100)}f}", f"{side.length:.1f}"]
        cells += [f"{ratio:,.1f}", f"{share:.0f}" if share else "", f"{compiling:.2f}", f"{memory:.0f}"]
        print(f"| {' | '.join(cells)} |", flush=True)
        self.want(ratio >= STYLE_GOALS.get(label, GOALS[game]), f"{label}: speed")
        self.want(compiling < (0.5 if label in SMALL else 3), f"{label}: time to compile")
        self.want(memory < 300 and growth < 5, f"{label}: memory")
        return ratio, share

    def want(self, holds: bool, goal: str) -> None:
        self.missed += [] if holds else [goal]

    def mean(self, figures: list[float], least: float, goal: str) -> None:
        if figures:
            mean = statistics.geometric_mean(figures)
            print(f"\ngeometric mean, {goal}: {mean:.1f} (goal: {least})", end="")
            self.want(mean >= least, goal)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME")
    parser.add_argument("--seconds", type=float, default=1, help="for each measurement")
    arguments = parser.parse_args()
    theirs = set(pyspiel.registered_names())
    known = [*SMALL, *(game for game, name in OTHERS.items() if name.split("(")[0] in theirs), *OWN]
    known += [game for game, name in LARGE.items() if not name or name.split("(")[0] in theirs]
    if unknown := set(arguments.games) - set(known):
        parser.error(f"no peer for {', '.join(sorted(unknown))}; choose from {', '.join(known)}")
    games = arguments.games or known
    with tempfile.TemporaryDirectory() as folder:
        report = Report(arguments.seconds, build_limit(folder))
        rows: list[tuple[str, str | Path, str]] = []
        for game in games:
            rows += [
                (game, next(HERE.glob(f"**/{game}.yaml")) if game in LARGE else game, game),
                *((path.stem, path, game) for path in sorted(HERE.glob(f"styles/{game}_*.yaml"))),
            ]
        results = [(label, *report.row(label, source, game)) for label, source, game in rows]
    report.mean([share for label, _, share in results if share and label in SMALL], 30, "% of limit.c")
    report.mean(
        [share for label, _, share in results if share and label not in SMALL], 30, "% of limit.c, other styles"
    )
    report.mean([ratio for label, ratio, _ in results if label in OTHERS], 4, "× OpenSpiel on the other games")
    print("\nmissed: " + "; ".join(report.missed) if report.missed else "\nevery goal is met")
    return bool(report.missed)


if __name__ == "__main__":
    sys.exit(main())
