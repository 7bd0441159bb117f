"""Steps a second through our PettingZoo adapter, beside PettingZoo's own environments.

    python benchmarks/adapters.py [--seconds 3]

All run the loop from PettingZoo's manual: `last()`, a masked `sample()`, `step()`. That is also timed with the same
sampler for all, since our action space samples faster than Gymnasium's. "256" is that many environments, stepped in
turn. It needs the `benchmarks` extra. All times are CPU time. It exits with 1 if a goal is missed.
"""

import argparse
import random
import sys
import time
from collections.abc import Callable
from typing import Any

from pettingzoo.classic.chess import chess
from pettingzoo.classic.connect_four import connect_four

from gamedef.adapters.pettingzoo import env
from gamedef.runtime.engine import SECONDS_BEFORE_COMPILING

PEERS = {"connect_four": connect_four, "chess": chess}
ROUNDS, MANY = 5, 256
GOAL, MANY_GOAL = 3, 0.9  # beside `raw_env()`, and beside one environment: the same, but for noise
Sampler = Callable[[Any, Any], Any]


def by_space(environment: Any, mask: Any) -> Any:
    return environment.action_space(environment.agent_selection).sample(mask)


def by_python(environment: Any, mask: Any) -> Any:
    legal = mask.view(bool).nonzero()[0]
    return legal[int(random.random() * len(legal))]


def play(environments: list[Any], sample: Sampler, seconds: float) -> tuple[int, float]:
    """Steps each in turn. Returns the number of moves, and the time taken."""
    moves, began, turns = 0, time.process_time(), environments * (MANY // len(environments))
    while (taken := time.process_time() - began) < seconds:
        for environment in turns:
            observation, _, terminated, truncated, _ = environment.last()
            if terminated or truncated:
                environment.step(None)
                if not environment.agents:
                    environment.reset()
            else:
                environment.step(sample(environment, observation["action_mask"]))
                moves += 1
    return moves, taken


def speeds(groups: list[list[Any]], sample: Sampler, seconds: float) -> list[float]:
    """Steps a second. The groups take turns, so that a change in the machine's load affects them all alike."""
    rounds = [[play(group, sample, seconds / ROUNDS) for group in groups] for _ in range(ROUNDS)]
    return [sum(moves for moves, _ in own) / sum(taken for _, taken in own) for own in zip(*rounds, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=2, help="for each figure")
    seconds, missed = parser.parse_args().seconds, False
    print(f"| game | sampler | ours | `raw_env()` | ratio | `env()` | ratio | ours, {MANY} | ratio |")
    print(f"|---|---|{'--:|' * 7}")
    for name, peer in PEERS.items():
        groups = [[env(name)], [peer.raw_env()], [peer.env()], [env(name) for _ in range(MANY)]]
        for environment in (each for group in groups for each in group):
            environment.reset()
        play(groups[-1], by_space, 12 * SECONDS_BEFORE_COMPILING)  # only time inside the engine counts towards that
        for title, sample in {"the space's": by_space, "the same": by_python}.items():
            ours, raw, wrapped, many = speeds(groups, sample, seconds)
            figures = f"{ours:,.0f} | {raw:,.0f} | {ours / raw:.1f} | {wrapped:,.0f} | {ours / wrapped:.1f}"
            print(f"| `{name}` | {title} | {figures} | {many:,.0f} | {many / ours:.2f} |", flush=True)
            missed |= sample is by_space and (ours < GOAL * raw or many < MANY_GOAL * ours)
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
