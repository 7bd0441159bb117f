"""Sets up a search's playouts. Where uniform ones tell little, their policy has first had some practice at the game.

Practice starts from the game's start, with fixed lots, so every bot in every process learns the same.
"""

from typing import NamedTuple

from gamedef.bots.budget import SLICE
from gamedef.bots.search.playouts import TRACE_ROOM, Playouts, Seat
from gamedef.bots.search.policy import Habit, Policy
from gamedef.bots.simulator import Simulator

PLAYED_SLOTS = 1 << 13
MOST_GAMES = 20_000  # of practice


class Training(NamedTuple):
    habits: list[Habit] | None
    limit: int  # of a playout's moves


def practise(simulator: Simulator) -> None:
    """Once for each game."""
    host, rules, known = simulator.host, simulator.rules, simulator.blueprint.training

    def train() -> Training:
        playouts, start = _playouts(simulator), simulator.numbers(simulator.blueprint.start)
        playouts.policy.habits = host.array(Habit, _habits(simulator))
        while rules.work < host.practice and playouts.count < MOST_GAMES:
            if not simulator.call(Playouts.practise, playouts, start, rules.work + SLICE // 8):
                break
        return Training(playouts.policy.habits if playouts.guided else None, playouts.limit)

    if type(host) not in known:
        known[type(host)] = simulator.attempt(train)


def trained_playouts(simulator: Simulator) -> Playouts:
    playouts = _playouts(simulator)
    habits, playouts.limit = simulator.blueprint.training[type(simulator.host)]
    if habits is not None:
        simulator.host.fill(playouts.policy.habits, habits, _habits(simulator))
        playouts.guided = 1
    return playouts


def _habits(simulator: Simulator) -> int:
    return simulator.rules.players * simulator.blueprint.habits_per_seat


def _playouts(simulator: Simulator) -> Playouts:
    host, rules = simulator.host, simulator.rules
    policy = host.new(Policy)
    policy.rules, policy.per_seat = rules, simulator.blueprint.habits_per_seat
    policy.habits = host.scratch("habits", Habit, _habits(simulator))
    policy.touched = host.scratch("touched", int, _habits(simulator))
    policy.weights = host.scratch("weights", float, 2 * rules.list_room)
    playouts = host.new(Playouts)
    playouts.rules, playouts.policy = rules, policy
    playouts.seats, playouts.gains = host.array(Seat, rules.players), host.array(float, rules.players)
    playouts.played, playouts.played_mask = host.scratch("played", int, PLAYED_SLOTS), PLAYED_SLOTS - 1
    playouts.trace = host.scratch("trace", int, TRACE_ROOM * rules.width)
    playouts.has_payoff, playouts.limit = simulator.blueprint.program.has_payoff, host.longest_playout
    host.trace_into(playouts.trace, TRACE_ROOM)
    return playouts
