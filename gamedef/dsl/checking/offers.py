"""What a decision offers, and how its move is recorded: in `last` and `played`, or as a pick of a `together` phase.

A pick is kept in hidden variables, and the effects run once all the picks are in.
"""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.checking.actions import as_procedure_call
from gamedef.dsl.checking.builders import int_const, loop_over, read, reference, store
from gamedef.dsl.checking.coercion import convert, look_up
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.last_parameters import LastParameters
from gamedef.dsl.checking.operators import arithmetic
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.selections import selected
from gamedef.dsl.checking.steps import StepList
from gamedef.dsl.checking.type_rules import innermost
from gamedef.dsl.program import Decide, Offer, Phase
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, ListOf, Type, number


class _Picks(NamedTuple):
    """The variables that keep each player's pick."""

    action: ir.Variable
    fields: dict[ir.Action, list[ir.Variable]]


def in_seat_order(context: Context, span: Span) -> tuple[ir.Binding, ir.Get]:
    """A loop over all players, beginning with the active one."""
    type = context.symbols.player_type
    orders = {(seat,): (*range(seat, type.size), *range(seat)) for seat in type.values}
    make = partial(ir.LookupTable, "seat order", (type,), ListOf(type, type.size), orders, ())
    table = context.cached_table("seat order", make)
    return loop_over(look_up(context, table, read(context.state.active), span=span), "player")


def _arguments(action: ir.Action, fields: Sequence[ir.Expression]) -> list[ir.Expression]:
    """Each parameter's value, from each field's."""
    if not action.selection:
        return list(fields)
    at = len(action.parameters) - 1
    return [*fields[:at], selected(action.selection.local.type, fields[at], fields[at + 1 :])]


class Offers:
    def __init__(self, scope: Scope, last: LastParameters, steps: StepList) -> None:
        self.scope, self.context, self.last_parameters, self.steps = scope, scope.context, last, steps
        self._picks: dict[Phase, _Picks] = {}
        self._deferred: list[Callable[[], None]] = []

    def add(self, step: Decide, actions: list[ir.Action]) -> None:
        self.steps.append(step)
        for action in actions:
            if step.chance and action.selection:
                action.weight = action.selection.ways
        if step.together:
            self._offer_picks(step, actions)
        else:
            self._deferred.append(partial(self._offer_moves, step, actions))

    def finish(self) -> None:
        """Completes what records a move, which needs every `last` variable to exist."""
        for complete in self._deferred:
            complete()

    def _record(self, action: ir.Action, me: ir.Expression, values: list[ir.Expression], chosen: bool) -> ir.Block:
        """The statements that update `last`, and also `played` for a move that a player chose."""
        state, record = self.context.state, []
        for binding, value in zip(action.parameters, values, strict=True):
            if last := self.last_parameters.variables.get(binding.local.name):
                record.append(store(last, convert(self.context, value, last.type)))
        if chosen:
            record += [store(state.played, int_const(action.index)), store(state.played_by, me)]
        return tuple(record)

    def _offer_moves(self, step: Decide, actions: list[ir.Action]) -> None:
        def offer(action: ir.Action) -> Offer:
            values = _arguments(action, [reference(field.local) for field in action.fields])
            return Offer(action, self._record(action, ir.Get(action.me.type, action.me), values, not step.chance))

        step.offers = tuple(map(offer, actions))

    def _offer_picks(self, step: Decide, actions: list[ir.Action]) -> None:
        context, symbols, count = self.context, self.context.symbols, self.context.state.picks

        def hidden(name: str, type: Type) -> ir.Variable:
            kept = innermost(type).or_none()
            return context.state.add(f"picked.{name}", kept, None, symbols.player_type, seen_by="nobody")

        picks, offers = _Picks(hidden("action", number(0, len(symbols.actions))), {}), []
        for action in actions:
            me, fields = ir.Get(action.me.type, action.me), [field.local for field in action.fields]
            kept = picks.fields[action] = [hidden(local.name, local.type) for local in fields]
            record = [store(variable, reference(local), me) for variable, local in zip(kept, fields, strict=True)]
            more = convert(context, arithmetic(context, "+", read(count), int_const(1), action.span), count.type)
            record += [store(picks.action, int_const(action.index), me), store(count, more)]
            offers.append(Offer(action, tuple(record)))
        step.offers, self._picks[step.phase] = tuple(offers), picks

    def apply_picks(self, phase: Phase) -> None:
        """Adds the step that runs the effect of each pick in seat order, and then clears the picks."""
        if phase not in self._picks:  # it had an error
            return
        context, (which, kept), step = self.context, self._picks[phase], self.steps.run()
        binding, me = in_seat_order(context, phase.span)
        applied = []
        for action, variables in kept.items():
            pairs = zip(action.fields, variables, strict=True)
            values = _arguments(action, [convert(context, read(each, me), field.local.type) for field, each in pairs])
            given = {parameter.local.name: value for parameter, value in zip(action.parameters, values, strict=True)}
            trees = self.last_parameters.actions.statements(action.name)
            applied.append((action, as_procedure_call(self.scope.with_me(me), trees, given, action.span), values))

        def complete() -> None:
            branches = []
            for action, effect, values in applied:
                picked = ir.Compare(BOOL, "==", read(which, me), int_const(action.index))
                branches.append((picked, (effect, *self._record(action, me, values, chosen=True))))
            cleared = [context.state.picks, which, *(variable for variables in kept.values() for variable in variables)]
            loop = ir.For(binding.local, binding.source, (ir.If(tuple(branches)),), span=phase.span)
            step.body = (loop, *map(ir.Reset, cleared))

        self._deferred.append(complete)
