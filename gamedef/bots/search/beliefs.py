"""Works out, from what a player has seen, the worlds that a search starts from: the states that the game may be in."""

from itertools import takewhile
from random import Random

from gamedef.bots.search.evidence import EvidenceWriter
from gamedef.bots.search.kernel.rules import AT_MOVER, AT_STEP, SearchRules
from gamedef.bots.search.kernel.sampler import Sampler
from gamedef.bots.search.samples import Samples, Stage
from gamedef.bots.search.simulator import Simulator
from gamedef.dsl.program import RawMove
from gamedef.runtime.moves import MaskedMove
from gamedef.runtime.visibility import RedactedState, SeenMove

Observed = dict[int, RedactedState]  # earlier states, by the number of moves played

MIN_SAMPLES = 4
MAX_WORLDS = 4_096
MAX_INT64S = 1 << 21  # for the worlds
MIN_STAGE_WORK, MAX_STAGE_WORK = 500_000, 12_000_000  # a bot that joins in mid-game spends this on each earlier choice


class ExactBelief:
    """For games that hide no moves but pending picks. There is one world, which follows the game move by move."""

    kernel_methods = (SearchRules.follow,)  # to compile before the clock starts

    def __init__(self, simulator: Simulator) -> None:
        self.simulator = simulator
        self._history: list[SeenMove] | None = None
        self._followed = 0  # how many of its moves led to the world

    def make_worlds(self, state: RedactedState, history: list[SeenMove], observed: Observed, seed: int) -> bool:
        """Sets the simulator's worlds. Returns False if none fits."""
        simulator, rules, model = self.simulator, self.simulator.rules, self.simulator.model
        known, self._history = self._history, None
        if history is not known:
            self._followed = 0
            rules.worlds[: len(model.start)] = model.start
        new = list(takewhile(lambda move: not isinstance(move, MaskedMove), history[self._followed :]))
        moves = simulator.int64s([number for move in new for number in model.encode_seen(move)])
        if not simulator.attempt(lambda: simulator.call(SearchRules.follow, rules, moves, len(new))):
            return False
        self._history, self._followed = history, self._followed + len(new)
        pending = self._followed < len(history)
        return bool(rules.steps[rules.worlds[AT_STEP]].together) if pending else rules.worlds[AT_MOVER] >= 0


class SampledBelief:
    """For games with hidden moves. It keeps samples of those moves from one choice to the next.

    The samples advance in stages, one for each state in which the player had a choice, and each stage has its own seed.
    So a bot that joins in mid-game, and observes the same states, arrives at the same samples.
    """

    kernel_methods = (SearchRules.view_hash, Sampler.advance)
    _stage: Stage

    def __init__(self, simulator: Simulator, seat: int, effort: int, seed: int) -> None:
        self.simulator, self._seat, self._effort, self._seed = simulator, seat, effort, seed
        self._count = max(MIN_SAMPLES, min(simulator.host.max_samples, int((effort / 10_000) ** 0.5)))
        self._pick_steps = {apparent for apparent, _, together in simulator.model.steps() if together}
        self._state: RedactedState | None = None  # of the latest call
        self._restart()

    def make_worlds(self, state: RedactedState, history: list[SeenMove], observed: Observed, seed: int) -> bool:
        """Sets the simulator's worlds. Returns False if it finds none that fits."""
        rules, stage = self.simulator.rules, self.follow(state, history, observed)
        if not stage.fits:
            return False
        worlds = min(MAX_WORLDS, max(self._count, self._effort // 20_000)) if stage.window.slots else self._count
        world_size = rules.size + stage.window.size - stage.window.log_at
        worlds = max(len(stage.pasts), min(worlds, MAX_INT64S // world_size))
        self.simulator.allocate_worlds(worlds, worlds * world_size)
        return self._samples.make_worlds(stage, worlds, self._effort // 6, seed)

    def draw_guesses(self, stage: Stage, effort: int, seed: int) -> list[RawMove] | None:
        """One world, as a move for each hidden one, or None if none fits. `stage` is what `follow` last gave."""
        return self._samples.draw_guesses(stage, effort, seed) if stage.fits else None

    def follow(self, state: RedactedState | None, history: list[SeenMove], observed: Observed) -> Stage:
        """The samples after those moves. `state` is None once the game is over."""
        length, latest = len(history), self._writer.evidence.latest
        continues = length > latest or length == latest and state == self._state
        if latest >= 0 and (0 in observed or not continues or not self._writer.leads_to(history)):
            self._restart()
        self._state = state
        self._writer.add_moves(history, self._unsettled(state) if state else 0)
        for played, seen in sorted((observed | {length: state} if state else observed).items()):
            if played <= length:
                self._writer.add_state(seen, played)
                if len(seen.legal) > 1 and (settled := played - self._unsettled(seen)) > self._stage.window.length:
                    self._stage = self._advance(settled)
        return self._stage if self._stage.window.length == length > 0 else self._advance(length)

    def _restart(self) -> None:
        self._writer = EvidenceWriter(self.simulator, self._seat)
        self._samples = Samples(self.simulator, self._writer, self._count)
        self._stage = self._samples.start()

    def _unsettled(self, state: RedactedState) -> int:
        """How many of the moves that led here may be pending picks, which will look different once they are shown."""
        return self.simulator.rules.players - 1 if state.position.step in self._pick_steps else 0

    def _advance(self, length: int) -> Stage:
        effort = max(MIN_STAGE_WORK, min(self._effort // 2, MAX_STAGE_WORK))
        return self._samples.advance(self._stage, length, effort, Random(self._seed + length).getrandbits(62))
