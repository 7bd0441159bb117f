"""Random games stepped from Python: `state.moves()` and `state.play()` beside OpenSpiel's `legal_actions` and `child`.

    python benchmarks/stepping.py [--seconds 1] [GAME ...]

Needs the `openspiel` extra. All times are CPU time, and include starting each game and choosing each move. Outcomes of
chance are chosen uniformly, as moves are. It exits with 1 if a goal is missed with any engine or loop.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable
from functools import partial
from typing import Any

import pyspiel

import gamedef
from gamedef.runtime.engine import SECONDS_BEFORE_COMPILING

PEERS = {
    "connect_four": "connect_four",
    "chess": "chess",
    "tic_tac_toe": "tic_tac_toe",
    "reversi": "othello",
    "go": "go(board_size=9)",
    "backgammon": "backgammon",
    "leduc_poker": "leduc_poker",
    "crazy_eights": "crazy_eights",
}
GOALS = {"connect_four": 0.5, "chess": 0.5}  # the least speed, as a multiple of the peer's
ROUNDS = 20
GAMES_BETWEEN_CLOCKS = 10  # reading the clock takes as long as a move


def peer_loop(game: Any, rng: random.Random) -> int:
    """Plays one game and returns its number of moves, as each of these loops does."""
    state, count = game.new_initial_state(), 0
    while not state.is_terminal():
        state = state.child(rng.choice(state.legal_actions()))
        count += 1
    return count


def result_loop(game: gamedef.Game, rng: random.Random) -> int:
    state, count = game.start(), 0
    while state.result is None:
        state = state.play(rng.choice(state.moves()))
        count += 1
    return count


def to_move_loop(game: gamedef.Game, rng: random.Random) -> int:
    state, count = game.start(), 0
    while state.to_move:
        state = state.play(rng.choice(state.moves()))
        count += 1
    return count


def moves_loop(game: gamedef.Game, rng: random.Random) -> int:
    state, count = game.start(), 0
    while moves := state.moves():
        state = state.play(rng.choice(moves))
        count += 1
    return count


LOOPS = {"result": result_loop, "to_move": to_move_loop, "moves()": moves_loop}


def speeds(players: list[Callable[[], int]], seconds: float) -> list[float]:
    """Moves a second. The loops take turns, so that a change in the machine's load affects them all alike."""
    moves, spent = [0] * len(players), [0.0] * len(players)
    for _ in range(ROUNDS):
        for at, play in enumerate(players):
            began = time.process_time()
            while time.process_time() - began < seconds / ROUNDS:
                moves[at] += sum(play() for _ in range(GAMES_BETWEEN_CLOCKS))
            spent[at] += time.process_time() - began
    return [count / taken for count, taken in zip(moves, spent, strict=True)]


def warmed_up(name: str, engine: str) -> gamedef.Game:
    """A game that has been played for long enough to be compiled."""
    game, rng, began = gamedef.load(name, engine=engine), random.Random(0), time.process_time()
    while time.process_time() - began < 6 * SECONDS_BEFORE_COMPILING:  # only time inside the engine counts
        result_loop(game, rng)
    return game


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("games", nargs="*", metavar="GAME", help=f"any of {', '.join(PEERS)}")
    parser.add_argument("--seconds", type=float, default=1, help="for each loop")
    arguments, missed = parser.parse_args(), False
    if unknown := [name for name in arguments.games if name not in PEERS]:
        parser.error(f"there is no peer for {unknown[0]}: choose from {', '.join(PEERS)}")
    print("Moves a second, and their ratio to OpenSpiel's, by what the loop tests")
    print(f"{'':14}{'engine':8}{'OpenSpiel':>10}{''.join(f'{label:>17}' for label in LOOPS)}{'goal':>6}")
    for name in arguments.games or PEERS:
        for engine in ("auto", "native") if name in GOALS else ("auto",):
            game, peer = warmed_up(name, engine), partial(peer_loop, pyspiel.load_game(PEERS[name]), random.Random(1))
            loops = [partial(loop, game, random.Random(seed)) for seed, loop in enumerate(LOOPS.values(), 1)]
            theirs, *ours = speeds([peer, *loops], arguments.seconds)
            figures = "".join(f"{speed:11,.0f}{speed / theirs:6.2f}" for speed in ours)
            is_missed = min(ours) < GOALS.get(name, 0) * theirs
            goal = f"{GOALS[name]:6}{' MISSED' * is_missed}" if name in GOALS else ""
            print(f"{name:14}{engine:8}{theirs:10,.0f}{figures}{goal}", flush=True)
            missed |= is_missed
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
