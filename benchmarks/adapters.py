"""Steps a second through our PettingZoo adapter, beside PettingZoo's own environments.

    python benchmarks/adapters.py [--seconds 3]

Both run the loop from PettingZoo's manual: `last()`, a masked `sample()`, `step()`. It needs the `pettingzoo` extra,
and `chess` and `pygame-ce` for the peers. All times are CPU time. It exits with 1 if ours is the slower.
"""

import argparse
import sys
import time
from typing import Any

from pettingzoo.classic.chess import chess
from pettingzoo.classic.connect_four import connect_four

from gamedef.adapters.pettingzoo import env
from gamedef.runtime.engine import SECONDS_BEFORE_COMPILING

PEERS = {"connect_four": connect_four, "chess": chess}
ROUNDS = 5


def play(environment: Any) -> int:
    """Plays one random game, and returns its number of moves."""
    moves = 0
    environment.reset()
    for agent in environment.agent_iter():
        observation, _, terminated, truncated, _ = environment.last()
        if terminated or truncated:
            environment.step(None)
        else:
            environment.step(environment.action_space(agent).sample(observation["action_mask"]))
            moves += 1
    return moves


def warm_up(environment: Any) -> None:
    """Plays until our engine has had time to compile the game."""
    for seed, agent in enumerate(environment.possible_agents):
        environment.action_space(agent).seed(seed)
    began = time.process_time()
    while time.process_time() - began < 8 * SECONDS_BEFORE_COMPILING:  # only time inside the engine counts
        play(environment)


def speeds(environments: list[Any], seconds: float) -> list[float]:
    """Steps a second. The environments take turns, so that a change in the machine's load affects them all alike."""
    moves, spent = [0] * len(environments), [0.0] * len(environments)
    for _ in range(ROUNDS):
        for at, environment in enumerate(environments):
            began = time.process_time()
            while time.process_time() - began < seconds / ROUNDS:
                moves[at] += play(environment)
            spent[at] += time.process_time() - began
    return [count / taken for count, taken in zip(moves, spent, strict=True)]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=3, help="for each environment")
    seconds, missed = parser.parse_args().seconds, False
    print(f"{'':14}{'ours':>9}{'env()':>9}{'ratio':>7}{'raw_env()':>11}{'ratio':>7}")
    for name, peer in PEERS.items():
        environments = [env(name), peer.env(), peer.raw_env()]
        for environment in environments:
            warm_up(environment)
        ours, wrapped, raw = speeds(environments, seconds)
        print(f"{name:14}{ours:9,.0f}{wrapped:9,.0f}{ours / wrapped:7.2f}{raw:11,.0f}{ours / raw:7.2f}")
        missed |= ours < wrapped
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
