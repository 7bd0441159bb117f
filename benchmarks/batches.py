"""Steps a second of `gamedef.Batch`, beside Pgx's hand-written games under `jit` and `vmap`.

    python benchmarks/batches.py [--seconds 2] [GAME ...]

Both step 1,024 games at random, begin again those that end, and give observations and masks. The actions are drawn
beforehand, so only the steps are timed, by the clock. Pgx and our one thread are held to one core. Two threads are
compared with the mean of one on each core, since a virtual machine's cores can differ by half. It needs Linux and two
idle cores, and exits with 1 if a goal is missed.
"""

import argparse
import os
import sys
import time
from collections.abc import Callable
from statistics import geometric_mean
from typing import Any

import numpy as np

import gamedef

PEERS = {
    "tic_tac_toe": "tic_tac_toe",
    "connect_four": "connect_four",
    "reversi": "othello",
    "hex": "hex",
    "go": "go_9x9",
    "chess": "chess",
}
SIZE, MAX_STEPS, ROUNDS = 1_024, 1_000, 9
EACH, MEAN, TWO_THREADS = 1.5, 5, 1.7
CORES = sorted(os.sched_getaffinity(0))[:2]
Run = Callable[[], float]  # plays the recorded steps again, and gives their rate


def random_actions(masks: Any, rng: np.random.Generator) -> Any:
    counts = masks.sum(axis=1)
    return np.nonzero(masks)[1][counts.cumsum() - counts + rng.integers(counts)].astype(np.int32)


def ours(name: str) -> list[Run]:
    """On the first core, on the second, and on both."""
    game, rng = gamedef.load(name), np.random.default_rng(0)
    batch, recorded = gamedef.Batch(game, SIZE), []
    for _ in range(MAX_STEPS):
        recorded.append(random_actions(batch.masks, rng))
        batch.step(recorded[-1])

    def run(*cores: int) -> float:
        os.sched_setaffinity(0, cores)
        batch = gamedef.Batch(game, SIZE, threads=len(cores))
        began = time.perf_counter()
        for actions in recorded:
            batch.step(actions)
        return SIZE * len(recorded) / (time.perf_counter() - began)

    return [lambda: run(CORES[0]), lambda: run(CORES[1]), lambda: run(*CORES)]


def theirs(name: str, seconds: float) -> Run:
    os.sched_setaffinity(0, CORES[:1])  # its threads inherit this
    import jax
    import pgx
    from pgx.experimental import auto_reset

    game, rng = pgx.make(name), np.random.default_rng(0)
    step, keys = jax.jit(jax.vmap(auto_reset(game.step, game.init))), jax.random.split(jax.random.PRNGKey(0), SIZE)
    state = start = jax.jit(jax.vmap(game.init))(keys)
    jax.block_until_ready(step(state, random_actions(np.asarray(state.legal_action_mask), rng), keys))
    recorded, deadline = list[Any](), time.perf_counter() + seconds / ROUNDS
    while len(recorded) < 4 or len(recorded) < MAX_STEPS and time.perf_counter() < deadline:
        recorded.append(jax.numpy.asarray(random_actions(np.asarray(state.legal_action_mask), rng)))
        state = step(state, recorded[-1], keys)

    def run() -> float:
        os.sched_setaffinity(0, CORES[:1])
        state, began = start, time.perf_counter()
        for actions in recorded:
            state = step(state, actions, keys)
        jax.block_until_ready(state)
        return SIZE * len(recorded) / (time.perf_counter() - began)

    return run


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=2, help="roughly, for each of Pgx's games")
    parser.add_argument("games", nargs="*", default=PEERS)
    arguments, ratios, gains = parser.parse_args(), [], []
    print("| game | steps/s | Pgx | × Pgx | on two threads | × one |\n|---|--:|--:|--:|--:|--:|")
    for name in arguments.games:
        runs = [theirs(PEERS[name], arguments.seconds), *ours(name)]
        rates = np.array([[run() for run in runs] for _ in range(ROUNDS)])
        peer, one, _, two = np.median(rates, axis=0)
        ratios.append(one / peer)
        gains.append(gain := np.median(rates[:, 3] / rates[:, 1:3].mean(axis=1)))
        print(f"| `{name}` | {one:,.0f} | {peer:,.0f} | {one / peer:.1f} | {two:,.0f} | {gain:.2f} |", flush=True)
    print(f"\nGeometric means: {geometric_mean(ratios):.1f} times Pgx, and {geometric_mean(gains):.2f} on two threads")
    return int(min(ratios) < EACH or geometric_mean(ratios) < MEAN or geometric_mean(gains) < TWO_THREADS)


if __name__ == "__main__":
    sys.exit(main())
