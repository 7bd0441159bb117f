"""The shape of a game's `Value`, and what is learnt of it."""

import struct
from array import array
from math import exp
from typing import Any, NamedTuple, cast
from weakref import WeakKeyDictionary

from gamedef.bots.search.features import FeatureTable
from gamedef.bots.search.hosts.native import NativeHost
from gamedef.bots.search.kernel.playouts import TO_THE_DEAL
from gamedef.bots.search.kernel.policy import Comparison, Policy, PolicyFeature
from gamedef.bots.search.kernel.subset import Vector
from gamedef.bots.search.kernel.value import PAYOFF, SCORE, Value
from gamedef.bots.search.model import SearchModel
from gamedef.bots.search.scores import find_score, teams_by_seat
from gamedef.bots.search.simulator import Simulator
from gamedef.bots.search.training import Cut
from gamedef.bots.search.valuing.relations import Relations
from gamedef.dsl.program import Decide

SETTLED_GRADIENTS = 10_000.0  # keeps a search from changing a learnt policy much
_HEADER = struct.Struct("<qdq")
_networks: WeakKeyDictionary[SearchModel, "Network"] = WeakKeyDictionary()


class ValueLesson(NamedTuple):
    reach: int  # of `Playouts`
    scale: float = 1.0
    weights: bytes = b""  # of the value, or if playouts go to the deal, of their policy. Any that are missing are 0
    carried: tuple[float, ...] = ()  # for each number that outlasts a deal: its place, then its worth to each seat

    def to_bytes(self) -> bytes:
        carried = array("d", self.carried)
        return _HEADER.pack(self.reach, self.scale, len(carried)) + carried.tobytes() + self.weights

    @staticmethod
    def from_bytes(data: bytes) -> "ValueLesson":
        reach, scale, count = _HEADER.unpack_from(data)
        end = _HEADER.size + 8 * count
        return ValueLesson(reach, scale, data[end:], tuple(array("d", data[_HEADER.size : end])))


def network_of(model: SearchModel) -> "Network":
    if model not in _networks:
        _networks[model] = Network(model)
    return _networks[model]


class Network:
    def __init__(self, model: SearchModel) -> None:
        program = model.program
        self.table = FeatureTable(model.layout, thorough=True)
        self.lead_input = len(self.table.keys)
        # Only the steps that wait are numbered, since the lab adds others. The rest share the last input.
        waits = [at for at, step in enumerate(program.steps) if isinstance(step, Decide)]
        self.inputs = self.lead_input + 2 + len(waits)
        numbers = {at: number for number, at in enumerate(waits, self.lead_input + 1)}
        self.step_inputs = [numbers.get(at, self.inputs - 1) for at in range(len(program.steps))]
        self.rows = self.inputs + 2 + len(program.players)
        unturned = range(self.lead_input, self.inputs)
        self.turned = [row for seat in range(len(program.players)) for row in (*self.table.turned(seat), *unturned)]
        self.relations = Relations(model)
        score = find_score(program)
        from gamedef.bots.search.hosts.scores import compile_score  # it needs llvmlite

        self.score_code = compile_score(model.layout, score) if score else None

    def cut(self, simulator: Simulator, learnt: ValueLesson) -> Cut:
        if learnt.reach != TO_THE_DEAL:
            return Cut(learnt.reach, self.value(simulator, learnt))
        host, relations = simulator.host, self.relations
        policy = host.new(Policy)
        policy.per_seat, policy.relations = relations.features_per_seat, simulator.int64s(relations.table)
        policy.first_comparison = simulator.int64s(relations.first_comparison)
        policy.comparisons = simulator.structs(Comparison, relations.comparisons)
        policy.features = host.array(PolicyFeature, simulator.rules.players * policy.per_seat)
        for at, (log_weight,) in enumerate(struct.iter_unpack("<f", learnt.weights * simulator.rules.players)):
            feature = policy.features[at]
            feature.log_weight, feature.weight_less_1 = log_weight, exp(log_weight) - 1
            feature.squared_gradients = SETTLED_GRADIENTS
        return Cut(learnt.reach, self.value(simulator, learnt._replace(weights=b"")), policy)

    def value(self, simulator: Simulator, learnt: ValueLesson) -> Value:
        """The caller must still set `by_move`, whose size follows the simulator's list of moves."""
        host, rules, program = simulator.host, simulator.rules, simulator.model.program
        value = host.new(Value)
        value.rules, value.features, value.has_payoff = rules, self.table.on(host), program.has_payoff
        value.inputs, value.lead_input, value.scale = self.inputs, self.lead_input, learnt.scale
        value.step_inputs, value.turned = simulator.int64s(self.step_inputs), simulator.int64s(self.turned)
        value.weights, value.hidden = host.array(Vector, self.rows), host.array(Vector, 2)
        bytes_of(value.weights)[: len(learnt.weights)] = learnt.weights
        value.sides, value.scores = simulator.int64s(teams_by_seat(program)), host.array(int, rules.players)
        value.leads, value.values = host.array(float, rules.players), host.array(float, rules.players)
        value.saved, value.remembered = host.array(int, rules.size), host.array(int, rules.size)
        worths = [number for at, number in enumerate(learnt.carried) if at % (1 + rules.players)]
        places = list(map(int, learnt.carried[:: 1 + rules.players]))
        value.carried, value.carried_count = simulator.int64s(places), len(places)
        value.worths = host.array(float, len(worths))
        value.worths[: len(worths)] = worths
        if self.score_code:
            value.read_score = cast(NativeHost, host).link(*self.score_code, "scores")
            value.scoring = PAYOFF if program.has_payoff else SCORE
        return value


def bytes_of(vectors: list[Vector]) -> memoryview:
    return memoryview(cast(Any, vectors)).cast("B")
