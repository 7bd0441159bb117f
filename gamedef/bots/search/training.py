"""Sets up a search's playouts, and trains their policy once for each game whose uniform playouts often tie.

Training plays from the game's start with a fixed seed, so every bot in every process learns the same.
"""

from typing import NamedTuple

from gamedef.bots.budget import SLICE_WORK
from gamedef.bots.search.kernel.playouts import RAVE_BUCKETS, Playouts, SeatStats
from gamedef.bots.search.kernel.policy import Policy, PolicyFeature
from gamedef.bots.search.kernel.value import Value
from gamedef.bots.search.simulator import Simulator

MAX_TRAINING_GAMES = 20_000


class Cut(NamedTuple):
    """How one bot's playouts are cut short."""

    reach: int
    value: Value
    policy: Policy | None = None  # what has been learnt of it, if playouts are guided


def train(simulator: Simulator) -> None:
    """Keeps in the model the policy's features (None if playouts stay uniform), and the limit of a playout's moves."""
    host, rules, model = simulator.host, simulator.rules, simulator.model

    def run() -> tuple[list[PolicyFeature] | None, int]:
        playouts, start = new_playouts(simulator), simulator.int64s(model.start)
        playouts.policy.features = host.array(PolicyFeature, rules.players * model.features_per_seat)
        while rules.work < host.training_work and playouts.count < MAX_TRAINING_GAMES:
            if not simulator.call(Playouts.train, playouts, start, rules.work + SLICE_WORK // 8):
                break
        return playouts.policy.features if playouts.guided else None, playouts.limit

    if type(host) not in model.training:
        model.training[type(host)] = simulator.attempt(run)


def trained_playouts(simulator: Simulator) -> Playouts:
    """New playouts, with a copy of what `train` learnt."""
    playouts, host, model = new_playouts(simulator), simulator.host, simulator.model
    features, playouts.limit = model.training[type(host)]
    if features is not None:
        host.copy_structs(playouts.policy.features, features, simulator.rules.players * model.features_per_seat)
        playouts.guided = 1
    return playouts


def new_playouts(simulator: Simulator, cut: Cut | None = None) -> Playouts:
    host, rules, model = simulator.host, simulator.rules, simulator.model
    learnt, policy = cut and cut.policy, host.new(Policy)
    policy.rules, policy.per_seat = rules, learnt.per_seat if learnt else model.features_per_seat
    policy.features = host.scratch("features", PolicyFeature, rules.players * policy.per_seat)
    policy.touched = host.scratch("touched", int, rules.players * policy.per_seat)
    policy.weights = host.scratch("weights", float, 2 * rules.list_capacity)
    policy.first_comparison = host.scratch("first_comparison", int, len(model.actions) + 1)
    playouts = host.new(Playouts)
    playouts.rules, playouts.policy = rules, policy
    playouts.seats, playouts.advantages = host.array(SeatStats, rules.players), host.array(float, rules.players)
    playouts.last_played = host.scratch("last_played", int, RAVE_BUCKETS)
    playouts.has_payoff, playouts.limit = model.program.has_payoff, host.max_playout_moves
    if cut:
        playouts.reach, playouts.value = cut.reach, cut.value
        cut.value.by_move = host.scratch("by_move", float, rules.list_capacity)
    if learnt:
        policy.comparisons, policy.first_comparison = learnt.comparisons, learnt.first_comparison
        policy.relations, playouts.guided = learnt.relations, 1
        host.copy_structs(policy.features, learnt.features, rules.players * policy.per_seat)
    return playouts
