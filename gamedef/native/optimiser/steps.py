"""The steps of the phase machine as terms: for any active player, or specialised for one."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from gamedef.dsl import limits
from gamedef.dsl.program import Begin, Decide, Finish, Jump, NewTurn, Program, Run, Step
from gamedef.native.optimiser import build, tallies
from gamedef.native.optimiser.actions import ActionTerms
from gamedef.native.optimiser.effort import spend
from gamedef.native.optimiser.terms import Term, scalar, substitute
from gamedef.native.optimiser.translate import TermTranslator


@dataclass(frozen=True)
class OfferTerms:
    action: ActionTerms
    effect: Term  # does nothing in a `together` phase, where a later step applies the effect
    record: Term


@dataclass(frozen=True)
class StepTerms:
    """The terms of one step. Those that its kind of step does not have do nothing."""

    code: Term  # a `Jump`'s `unless`, or a `Run`'s statements up to the last that changes `active`
    tail: Term  # the rest of a `Run`'s statements, which can be specialised for the new active player
    me: Term
    offers: tuple[OfferTerms, ...] = ()

    @property
    def terms(self) -> list[Term]:
        found = [self.code, self.tail]
        for offer in self.offers:
            action = offer.action
            found += [term for parameter in action.parameters for term in (parameter.source, *parameter.filters)]
            found += [*action.when, *action.trial, *filter(None, [action.weight]), offer.effect, offer.record]
        return found


class ProgramTerms:
    def __init__(self, program: Program, all_variables: bool) -> None:
        """Unless `all_variables`, stores to variables that the rules never read are dropped."""
        self.program = program
        self._translator = TermTranslator(program, all_variables)
        self.active = build.read(program.active)
        self._steps = [self._translate(step) for step in program.steps]
        self.counted_steps = _counted_steps(program)

    def steps(self, active: int | None) -> list[StepTerms]:
        """Specialised for that seat being active, or with None for any seat."""
        known = {} if active is None else {self.active: scalar(active)}
        return [self._substituted(step, known) for step in self._steps]

    def with_tallies(self, step: StepTerms) -> StepTerms:
        """Its tables take time to make, and pay only in a function that runs for many moves."""
        board = self._translator.board
        offers = tuple(replace(offer, effect=tallies.with_tallies(offer.effect, board)) for offer in step.offers)
        code, tail = (tallies.with_tallies(term, board) for term in (step.code, step.tail))
        return StepTerms(code, tail, step.me, offers)

    def _translate(self, step: Step) -> StepTerms:
        translator, nothing = self._translator, build.nothing()
        if isinstance(step, Run):
            parts, active = build.statements(translator.block(step.body)), self.program.active
            cut = max((at for at, part in enumerate(parts, 1) if active in part.writes), default=len(parts))
            return StepTerms(build.seq(*parts[:cut]), build.seq(*parts[cut:]), self.active)
        if isinstance(step, Jump):
            return StepTerms(translator.term(step.unless) if step.unless else scalar(0), nothing, self.active)
        if not isinstance(step, Decide):
            return StepTerms(nothing, nothing, self.active)
        offers = []
        for offer in step.offers:
            action = translator.action(offer.action)
            effect = nothing if step.together else action.effect
            offers.append(OfferTerms(action, effect, translator.block(offer.record)))
        return StepTerms(nothing, nothing, translator.term(step.me), tuple(offers))

    def _substituted(self, step: StepTerms, known: dict[Term, Term]) -> StepTerms:
        me = substitute(step.me, known)
        offers = []
        for offer in step.offers:
            values = {**known, offer.action.me: me} if me.constant else known
            action = offer.action.substituted(values)
            offers.append(OfferTerms(action, substitute(offer.effect, values), substitute(offer.record, values)))
        code = step.code if self.program.active in step.code.writes else substitute(step.code, known)
        return StepTerms(code, substitute(step.tail, known), me, tuple(offers))


def _counted_steps(program: Program) -> set[int]:
    """The `Begin` and `NewTurn` steps to count against `limits.PHASES`: those on a cycle that waits for no move."""
    steps = program.steps
    counted = {at for at, step in enumerate(steps) if isinstance(step, Begin | NewTurn)}
    if len(counted) > limits.PHASES // 10:  # so many could near the limit without any cycle
        return counted
    looping: set[int] = set()
    for end, jump in enumerate(steps):
        if isinstance(jump, Jump) and jump.target <= end and end in (reached := _reachable_steps(steps, jump.target)):
            looping |= reached
    return counted & looping


def _reachable_steps(steps: Sequence[Step], start: int) -> set[int]:
    """The steps that may run from `start` on, before the game waits for a move or ends."""
    reached, pending = set(), [start]
    while pending:
        at = pending.pop()
        spend(1)
        if at not in reached and not isinstance(step := steps[at], Decide | Finish):
            reached.add(at)
            if isinstance(step, Jump):
                pending.append(step.target)
            if not isinstance(step, Jump) or step.unless:
                pending.append(at + 1)
    return reached
