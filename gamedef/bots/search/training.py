"""Sets up a search's playouts, and trains their policy once for each game whose uniform playouts often tie.

Training plays from the game's start with a fixed seed, so every bot in every process learns the same.
"""

from gamedef.bots.budget import SLICE_WORK
from gamedef.bots.search.kernel.playouts import RAVE_BUCKETS, Playouts, SeatStats
from gamedef.bots.search.kernel.policy import Policy, PolicyFeature
from gamedef.bots.search.simulator import Simulator

MAX_TRAINING_GAMES = 20_000


def train(simulator: Simulator) -> None:
    """Keeps in the model the policy's features (None if playouts stay uniform), and the limit of a playout's moves."""
    host, rules, model = simulator.host, simulator.rules, simulator.model

    def run() -> tuple[list[PolicyFeature] | None, int]:
        playouts, start = _new_playouts(simulator), simulator.int64s(model.start)
        playouts.policy.features = host.array(PolicyFeature, rules.players * model.features_per_seat)
        while rules.work < host.training_work and playouts.count < MAX_TRAINING_GAMES:
            if not simulator.call(Playouts.train, playouts, start, rules.work + SLICE_WORK // 8):
                break
        return playouts.policy.features if playouts.guided else None, playouts.limit

    if type(host) not in model.training:
        model.training[type(host)] = simulator.attempt(run)


def trained_playouts(simulator: Simulator) -> Playouts:
    """New playouts, with a copy of what `train` learnt."""
    playouts, host, model = _new_playouts(simulator), simulator.host, simulator.model
    features, playouts.limit = model.training[type(host)]
    if features is not None:
        host.copy_structs(playouts.policy.features, features, simulator.rules.players * model.features_per_seat)
        playouts.guided = 1
    if learnt := model.training.get("value"):
        playouts.value, playouts.reach = learnt.value(simulator), learnt.reach
    return playouts


def _new_playouts(simulator: Simulator) -> Playouts:
    host, rules = simulator.host, simulator.rules
    policy = host.new(Policy)
    policy.rules, policy.per_seat = rules, simulator.model.features_per_seat
    policy.features = host.scratch("features", PolicyFeature, rules.players * policy.per_seat)
    policy.touched = host.scratch("touched", int, rules.players * policy.per_seat)
    policy.weights = host.scratch("weights", float, 2 * rules.list_capacity)
    playouts = host.new(Playouts)
    playouts.rules, playouts.policy = rules, policy
    playouts.seats, playouts.advantages = host.array(SeatStats, rules.players), host.array(float, rules.players)
    playouts.last_played = host.scratch("last_played", int, RAVE_BUCKETS)
    playouts.has_payoff, playouts.limit = simulator.model.program.has_payoff, host.max_playout_moves
    return playouts
