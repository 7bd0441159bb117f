"""The machine of phases in terms: once for any player, or once for each value of `active`."""

from dataclasses import dataclass, replace

from gamedef.dsl import limits
from gamedef.dsl.program import Begin, Decide, Finish, Jump, NewTurn, Program, Run
from gamedef.native.optimiser import forms
from gamedef.native.optimiser.actions import Action
from gamedef.native.optimiser.terms import Term, scalar, spend, substitute
from gamedef.native.optimiser.translate import Translator


@dataclass(frozen=True)
class Offer:
    action: Action
    effect: Term  # nothing, where it is put off until all have picked
    record: Term


@dataclass(frozen=True)
class Stage:
    """The terms of a step, of which each kind of step has only some."""

    code: Term  # a `Run`'s statements, or the condition on which a `Jump` is not taken
    handover: Term  # of a `Run`, the statements after the last that writes `active`
    me: Term
    offers: tuple[Offer, ...] = ()

    @property
    def terms(self) -> list[Term]:
        found = [self.code, self.handover]
        for offer in self.offers:
            action = offer.action
            found += [term for parameter in action.parameters for term in (parameter.source, *parameter.filters)]
            found += [*action.when, *action.trial, offer.effect, offer.record]
        return found


class Stages:
    def __init__(self, program: Program, everything: bool) -> None:
        """Unless `everything` is wanted, variables that the rules never read are not kept up."""
        self.program = program
        self.translator = Translator(program, everything)
        self.active = self.translator.read(program.active)
        self.general = [self._stage(step) for step in program.steps]
        self.budgeted = _without_rest(program)

    def when_active(self, seat: int | None) -> list[Stage]:
        return [self._given(stage, {} if seat is None else {self.active: scalar(seat)}) for stage in self.general]

    def _stage(self, step: object) -> Stage:
        translator, nothing = self.translator, forms.nothing()
        if isinstance(step, Run):
            code = translator.block(step.body)
            parts = code.args if code.op == "seq" else (code,)
            cut = max(
                (at for at, part in enumerate(parts, 1) if self.program.active in part.writes), default=len(parts)
            )
            return Stage(forms.seq(*parts[:cut]), forms.seq(*parts[cut:]), self.active)
        if isinstance(step, Jump):
            return Stage(translator.term(step.unless) if step.unless else scalar(0), nothing, self.active)
        if not isinstance(step, Decide):
            return Stage(nothing, nothing, self.active)
        offers = []
        for offer in step.offers:
            action = translator.action(offer.action)
            offers.append(Offer(action, nothing if step.together else action.effect, translator.block(offer.record)))
        return Stage(nothing, nothing, translator.term(step.me), tuple(offers))

    def _given(self, stage: Stage, known: dict[Term, Term]) -> Stage:
        me = substitute(stage.me, known)
        offers = []
        for offer in stage.offers:
            values = {**known, offer.action.me: me} if me.constant else known
            offers.append(
                Offer(offer.action.given(values), substitute(offer.effect, values), substitute(offer.record, values))
            )
        code = stage.code if self.program.active in stage.code.writes else substitute(stage.code, known)
        return replace(stage, code=code, handover=substitute(stage.handover, known), me=me, offers=tuple(offers))


def _without_rest(program: Program) -> set[int]:
    """The `Begin` and `NewTurn` steps that may run often enough between two rests to be worth counting."""
    steps = program.steps
    counted = {at for at, step in enumerate(steps) if isinstance(step, Begin | NewTurn)}
    if len(counted) > limits.PHASES // 10:
        return counted
    looping: set[int] = set()
    for end, jump in enumerate(steps):
        if isinstance(jump, Jump) and jump.target <= end:
            reached, pending = set(), [jump.target]
            while pending:
                at = pending.pop()
                spend(1)
                if at not in reached and not isinstance(step := steps[at], Decide | Finish):
                    reached.add(at)
                    pending += [step.target, *([at + 1] if step.unless else [])] if isinstance(step, Jump) else [at + 1]
            looping |= reached if end in reached else set()
    return counted & looping
