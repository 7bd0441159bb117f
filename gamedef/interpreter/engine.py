"""Runs the phase machine from one decision to the next."""

from collections.abc import Callable
from functools import cache
from operator import itemgetter

from gamedef.dsl import ir, limits
from gamedef.dsl.evaluator import RUN, Code, Frame
from gamedef.dsl.long_loops import UNWATCHED_WORK, finish_loop
from gamedef.dsl.program import Begin, Decide, Fault, Finish, Jump, Offer, Position, Program, RawMove, Run
from gamedef.dsl.source import Span
from gamedef.interpreter.evaluator import MutablePosition, StateEvaluator

# Called for each step that runs, the move's own `Decide` first, with the positions before and after it.
Observer = Callable[[Position, Position], None]
# Keys of the frame: the next step, and how many phases and turns have begun since the last move.
STEP, PHASES, TURNS = "step", "phases", "turns"


class Interpreter:
    """An engine whose handles are positions. Each part of the program becomes a closure when it first runs."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.evaluator = StateEvaluator(program)
        self._codes: dict[object, Code] = {}
        self._weight_code = cache(self.evaluator.code)

    def start(self, observer: Observer | None = None, given: ir.Function | None = None) -> Position:
        """`given` is a rule example's procedure of `me`, which runs in place of `setup`."""
        state = MutablePosition(self.program.start)
        if given:
            self.evaluator.block(given.body)({RUN: state, given.parameters[0]: 0})
        return self.run_to_decision(state, self.program.first_turn if given else 0, observer)

    def moves(self, position: Position) -> dict[RawMove, int]:
        step = self.program.steps[position.step]
        if not isinstance(step, Decide):
            return {}
        state, me = MutablePosition(position), self.step_and_seat(position)[1]
        moves = {}
        for offer in step.offers:
            action = offer.action
            frame: Frame = {RUN: state, action.me: me, action: action.index}
            move = itemgetter(action, *(binding.local for binding in action.fields))
            ways = self._weight_code(action.weight) if action.weight else None
            for weight in self.evaluator.move_generator(action)(frame):
                moves[move(frame) if action.fields else (action.index,)] = weight * ways(frame) if ways else weight
        if not moves:
            raise self._no_legal_move(step, me)
        return moves

    def play(self, position: Position, move: RawMove, observer: Observer | None = None) -> Position:
        state = MutablePosition(position)
        self.run_effect(state, position, move)
        if observer:
            observer(position, state.position(position.step + 1))
        return self.run_to_decision(state, position.step + 1, observer)

    def run_effect(self, state: MutablePosition, position: Position, move: RawMove) -> None:
        """Does to `state`, a copy of `position`, what the move itself does."""
        step = self.program.steps[position.step]
        assert isinstance(step, Decide)
        offer = next(offer for offer in step.offers if offer.action.index == move[0])
        frame: Frame = {RUN: state, offer.action.me: self.step_and_seat(position)[1]}
        frame.update(zip((binding.local for binding in offer.action.fields), move[1:], strict=True))
        self.code_for(offer, step.together)(frame)

    def step_and_seat(self, position: Position) -> tuple[int, int]:
        step = self.program.steps[position.step]
        me = step.me.variable if isinstance(step, Decide) else self.program.active
        return position.step, position.values[me.offset]

    def position(self, position: Position) -> Position:
        return position

    def adopt(self, position: Position) -> Position:
        return position

    def code_for(self, part: Run | Jump | Offer, together: bool = False) -> Code:
        if part not in self._codes:
            if isinstance(part, Offer):
                code = self.evaluator.block(part.record if together else part.action.effect + part.record)
            elif isinstance(part, Run):
                code = self.evaluator.block(part.body)
            else:
                code = self.evaluator.code(part.unless) if part.unless else lambda frame: False
            self._codes[part] = code
        return self._codes[part]

    def run_to_decision(self, state: MutablePosition, at: int, observer: Observer | None) -> Position:
        """Runs from step `at` until a move is needed or the game is over."""
        frame: Frame = {RUN: state, STEP: at, PHASES: 0, TURNS: 0}
        long_at = state.work - UNWATCHED_WORK
        while not self._run_round(frame, observer):
            if state.work < long_at and not observer:
                finish_loop(frame, self._run_round)
                break
        return state.position(frame[STEP])

    def _run_round(self, frame: Frame, observer: Observer | None = None) -> bool:
        """Runs steps until one jumps back. True if it stopped at a decision, or at the end, instead."""
        steps, state, at = self.program.steps, frame[RUN], frame[STEP]
        while not isinstance(step := steps[at], (Decide, Finish)):
            before = state.position(at) if observer else None
            at = following = at + 1
            if isinstance(step, Run):
                self.code_for(step)(frame)
            elif isinstance(step, Jump):
                at = at if self.code_for(step)(frame) else step.target
            elif isinstance(step, Begin):
                frame[PHASES] += 1
                if frame[PHASES] > limits.PHASES:
                    raise _endless("phases", step.phase.span)
            else:
                frame[TURNS] += 1
                if frame[TURNS] > limits.PHASES:
                    raise _endless("turns", step.span)
                self._log_turn(state)
            if observer and before:
                observer(before, state.position(at))
            if at < following:
                frame[STEP] = at
                return False
        frame[STEP] = at
        return True

    def _log_turn(self, state: MutablePosition) -> None:
        hash_for_log, active = self.evaluator.hash_for_log, self.program.active
        state.logs = tuple((*log, hash_for_log(state, index, active)) for index, log in enumerate(state.logs))

    def _no_legal_move(self, step: Decide, me: int) -> Fault:
        actions = " or ".join(f"`{action.name}`" for action in step.actions)
        who = "chance" if step.chance else self.program.players[me]
        first = step.offers[0].action.name
        help = f"skip the phase with `when: can({first})`, offer an action `pass`, or add an end rule"
        return Fault("E600", f"{who} has no legal move of {actions}", step.phase.span, help)


def _endless(what: str, span: Span) -> Fault:
    message = f"more than {limits.PHASES:,} {what} began without a move"
    help = "make sure that every `while` ends, and that the game does once nobody can move"
    return Fault("E611", message, span, help)
