"""Draws a game that one player cannot tell from the real one. It is made from what they have seen, and nothing else."""

from collections.abc import Callable, Iterator
from functools import cache
from random import Random
from threading import Lock
from typing import TYPE_CHECKING

from gamedef.adapters.recall import Moment
from gamedef.bots.search.beliefs import SampledBelief
from gamedef.bots.search.simulator import Simulator
from gamedef.dsl.program import RawMove
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.game import LoadedGame
from gamedef.runtime.moves import MaskedMove, oldest_first

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

BELIEF_EFFORT = 200_000_000  # enough for as many samples as a bot ever keeps
NATIVE_DRAW_WORK, PYTHON_DRAW_WORK = 2_000_000, 30_000_000  # the most that varying a sample may cost
PATIENCE = 1, 3, 9  # of each belief that is tried in turn, in multiples of a bot's work on repairs
DRAWS = 100  # from each. A draw fits what is seen in play, but only by luck what the end of the game shows


class Resampler:
    """Its draws depend only on the information state and the seed. What it keeps from call to call only saves time."""

    def __init__(self, game: LoadedGame) -> None:
        self._game, self._lock = game, Lock()
        self._follower: Callable[[NativeEngine | None, int, int], _Follower] = cache(
            lambda native, seat, patience: _Follower(Simulator(game, native), seat, patience)
        )

    def histories(self, moment: Moment, seat: int, seed: int) -> Iterator[list[RawMove]]:
        """Legal histories that may give the same information state. The caller takes the first that does."""
        rng = Random(seed)
        if not self._game.visibility.hides_arguments:
            yield _with_other_picks(moment, seat, rng)
            return
        for patience in PATIENCE:
            for _ in range(DRAWS):
                task = moment, seat, patience, rng.getrandbits(62)
                with self._lock:
                    moves, *_ = self._game.engine.try_native(self._draw, *task) or self._draw(None, *task)
                if moves is None:
                    break
                yield moves

    def _draw(
        self, native: "NativeEngine | None", moment: Moment, seat: int, patience: int, seed: int
    ) -> tuple[list[RawMove] | None]:
        """The answer is in a tuple, since to `try_native`, None means that native code cannot run."""
        follower = self._follower(native, seat, patience)
        return (follower.draw(moment, NATIVE_DRAW_WORK if native else PYTHON_DRAW_WORK, seed),)


class _Follower:
    """Keeps one seat's belief up to date. While a game goes forward, that costs only the new moves."""

    def __init__(self, simulator: Simulator, seat: int, patience: int) -> None:
        simulator.host.rescue_work *= patience
        self._belief, self._seat = SampledBelief(simulator, seat, BELIEF_EFFORT, patience << 32), seat
        self._lines: list[str] = []  # of the information state that the belief is at

    def draw(self, moment: Moment, work: int, seed: int) -> list[RawMove] | None:
        if (lines := moment.lines(self._seat)) != self._lines:
            known = len(self._lines) if lines[: len(self._lines)] == self._lines else 0
            self._lines = []  # so that after an interruption, the next call starts afresh
            states = (each.state for each in moment.path()[known:])
            observed = {
                played: state.viewpoint(self._seat).redact(state.legal)
                for played, state in enumerate(states, known)
                if state.decision
            }
            history = moment.state.viewpoint(self._seat).history(oldest_first(moment.state.latest))
            self._stage = self._belief.follow(observed.get(len(history)), history, observed)
            self._history, self._lines = history, lines
        if (guesses := self._belief.draw_guesses(self._stage, work, seed)) is None:
            return None
        hidden = iter(guesses)
        return [next(hidden) if isinstance(move, MaskedMove) else move.raw for move in self._history]


def _with_other_picks(moment: Moment, seat: int, rng: Random) -> list[RawMove]:
    """For a game that hides no moves but pending picks. All are made from one state, so any legal pick fits."""
    history = oldest_first(moment.state.latest)
    moves, pending = (
        [each.move.raw for each in history],
        moment.state.game.visibility.pending_picks(moment.state.position),
    )
    for at in range(len(moves) - pending, len(moves)):
        if history[at].seat != seat:
            moves[at] = draw_move(moment.path()[at].state.legal, from_generator(rng), weighted=False)
    return moves
