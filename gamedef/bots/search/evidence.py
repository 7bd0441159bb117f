"""Writes down what one player sees, as the kernel's `Evidence`."""

from gamedef.bots.search.kernel.evidence import Evidence, Moment
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.simulator import Simulator
from gamedef.runtime.moves import MaskedMove
from gamedef.runtime.visibility import RedactedState, SeenMove, is_public

MAX_REDACTED_INT64S = 1 << 20


class EvidenceWriter:
    """Each call costs only what is new."""

    def __init__(self, simulator: Simulator, seat: int) -> None:
        self._simulator, self._capacity = simulator, 0  # in moves
        self._settled: list[SeenMove] = []  # the start of the history, which can no longer change
        self._history: list[SeenMove] | None = None
        self.evidence = evidence = simulator.host.new(Evidence)
        evidence.viewer, evidence.latest = seat, -1
        evidence.ring = max(1, MAX_REDACTED_INT64S // simulator.rules.size)
        evidence.history = evidence.sights = evidence.slot_moves = evidence.redacted = simulator.host.array(int, 0)
        evidence.moments = simulator.host.array(Moment, 0)
        hidden = [action.index for action in simulator.model.program.actions if not is_public(action)]
        evidence.hidden_actions, evidence.hidden_action_count = simulator.int64s(hidden), len(hidden)
        self._grow(32)

    def slots_before(self, number: int) -> int:
        return self.evidence.moments[number].slots

    def leads_to(self, history: list[SeenMove]) -> bool:
        """Whether that history goes on from the moves so far."""
        return history is self._history or history[: len(self._settled)] == self._settled

    def add_moves(self, history: list[SeenMove], unsettled: int) -> None:
        """That many of the last moves may look different at the next call."""
        evidence, width, first = self.evidence, self._simulator.rules.width, len(self._settled)
        if len(history) >= self._capacity:
            self._grow(2 * len(history))
        slot = self.slots_before(first)
        for number, move in enumerate(history[first:], first):
            evidence.history[number * width : (number + 1) * width] = self._simulator.model.encode_seen(move)
            evidence.slot_moves[slot] = number
            slot += isinstance(move, MaskedMove)
            evidence.moments[number + 1].slots = slot
        self._settled += history[first : max(0, len(history) - unsettled)]
        self._history = history

    def add_state(self, state: RedactedState, played: int) -> None:
        """Adds the state that the player saw after that many moves."""
        simulator, rules, evidence = self._simulator, self._simulator.rules, self.evidence
        if played <= evidence.latest:
            return
        moment, at = evidence.moments[played], played % evidence.ring * rules.size
        sight = simulator.model.encode_sight(state)
        rules.state[: rules.size] = evidence.redacted[at : at + rules.size] = simulator.model.encode_state(
            state.position
        )
        rules.sight[: len(sight)] = evidence.sights[played * len(sight) : (played + 1) * len(sight)] = sight
        moment.view_hash = simulator.host.call(SearchRules.view_hash, rules, evidence.viewer)
        if listed := [number for move in state.legal for number in simulator.model.encode_move(move)]:
            simulator.reserve_moves(len(state.legal))
            rules.listed[: len(listed)] = listed
            moment.moves_hash = simulator.host.call(SearchRules.moves_hash, rules, len(state.legal))
        evidence.latest = played

    def _grow(self, capacity: int) -> None:
        simulator, rules, evidence, old = self._simulator, self._simulator.rules, self.evidence, self._capacity
        moments = simulator.host.array(Moment, capacity)
        simulator.host.copy_structs(moments, evidence.moments, old)
        evidence.history = simulator.int64s(evidence.history[: old * rules.width], capacity * rules.width)
        evidence.slot_moves = simulator.int64s(evidence.slot_moves[:old], capacity)
        evidence.sights = simulator.int64s(evidence.sights[: old * rules.sight_size], capacity * rules.sight_size)
        if old < evidence.ring:
            size = min(capacity, evidence.ring) * rules.size
            evidence.redacted = simulator.int64s(evidence.redacted[: old * rules.size], size)
        evidence.moments, self._capacity = moments, capacity
