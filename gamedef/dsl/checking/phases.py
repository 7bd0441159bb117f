"""Lowers `setup`, `turn` and the end rules to the steps of the resumable machine that `program.py` describes."""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum, auto
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.actions import as_procedure_call, check_effect
from gamedef.dsl.checking.builders import int_const, loop_over, read, reference, store
from gamedef.dsl.checking.builtins.turns import neighbour
from gamedef.dsl.checking.coercion import convert, look_up
from gamedef.dsl.checking.end_rules import as_players
from gamedef.dsl.checking.last_parameters import LastParameters
from gamedef.dsl.checking.operators import arithmetic
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.diagnostics import Mistake, each, mistake, suggest
from gamedef.dsl.parsing.parser import parse_block, parse_expression
from gamedef.dsl.program import Begin, Decide, EndRule, Finish, Jump, NewTurn, Offer, Phase, Run, Step
from gamedef.dsl.reading.nodes import Entry, Mapping, Node, Sequence, Text, items, part, text_of
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, ListOf, Scalar, SetOf, number

ONE = int_const(1)


class PhaseKind(StrEnum):
    """The key that says what a phase does."""

    DO = auto()
    CHOOSE = auto()
    CHANCE = auto()
    PHASES = auto()
    CHECK = auto()


class WrittenPhase:
    """A phase as the author wrote it, while it is being lowered."""

    def __init__(self, node: Mapping, outer: "WrittenPhase | None") -> None:
        kind, name = next((kind for kind in PhaseKind if kind in node.entries), PhaseKind.DO), text_of(node.get("name"))
        entry = node.entries.get(kind) or Entry(node.entries["says"].key, Sequence([], node.entries["says"].value.span))
        is_decision = kind in (PhaseKind.CHOOSE, PhaseKind.CHANCE)
        default_label = ", ".join(map(text_of, items(entry.value))) if is_decision else kind.value
        self.node, self.kind, self.body = node, kind, entry.value
        self.inherited_name: str = name or (outer.inherited_name if outer else "")  # it labels unnamed phases inside
        self.conditions: list[ir.Expression] = [*outer.conditions] if outer else []  # all that decides if it runs
        self.phase = Phase(
            name, self.inherited_name or default_label, entry.key.span.to(entry.value.span), kind not in node.entries
        )
        self.together = isinstance(flag := node.get("together"), Text) and flag.value is True
        # For `together`, the hidden variables that keep each player's pick: its action, and that action's parameters.
        self.picked_action: ir.Variable | None = None
        self.picked_values: dict[ir.Action, list[ir.Variable]] = {}

    def check_keys(self) -> None:
        keys = self.node.entries
        if "times" in keys and "while" in keys:
            help = "keep one, or put one phase inside another with `phases`"
            raise mistake("E430", "a phase has `times` or `while`, not both", keys["while"].key.span, help)
        if self.together and (self.kind != PhaseKind.CHOOSE or "by" not in keys or {"times", "while"} & set(keys)):
            help = "it goes with `choose` and `by`; put `times` or `while` on a phase around this one"
            raise mistake("E430", "this phase cannot be played `together`", keys["together"].key.span, help)


class PhaseLowering:
    def __init__(
        self, scope: Scope, last: LastParameters, actions: dict[str, ir.Action], end_rules: list[EndRule]
    ) -> None:
        self.scope, self.context, self.symbols = scope, scope.context, scope.symbols
        self.last_parameters, self.actions, self.end_rules = last, actions, end_rules
        self.steps: list[Step] = []
        self.written: list[WrittenPhase] = []
        self.first_turn = 0
        self._exits: dict[int, list[Jump]] = {}  # by end rule: the jumps to its `Finish`
        self._new_turn = Run(())
        self._deferred: list[Callable[[], None]] = []  # what `finish` has to complete

    def lower(self) -> None:
        context, active = self.context, read(self.context.state.active)
        self._phases(context.section("setup"), active, None)
        self.first_turn = len(self.steps)
        self.steps += [self._new_turn, NewTurn((context.section("turn") or context.document.root).span)]
        self._phases(context.section("turn"), active, None)
        self._test_end_rules(range(len(self.end_rules)))
        self.steps.append(Jump(self.first_turn))

    def finish(self, payoff: ir.Block) -> None:
        """Completes the steps that record a move or reset the turn. They need every `last` variable to exist."""
        context, state = self.context, self.context.state
        for complete in self._deferred:
            complete()
        self._new_turn.body = (
            store(state.active, read(state.next)),
            store(state.next, neighbour(context, read(state.active), 1, state.next.span)),
            store(state.turns, arithmetic(context, "+", read(state.turns), ONE, state.turns.span)),
            *(ir.Reset(variable) for variable in context.state.variables if variable.lasts_turn),
        )
        for index, jumps in sorted(self._exits.items()):
            self._jump_here(*jumps)
            end = self.end_rules[index]
            self.steps += [Run(end.set_result + payoff), Finish(end.name, index)]

    def _emit(self, *statements: ir.Statement) -> None:
        self.steps.append(Run(statements))

    def _jump_unless(self, condition: ir.Expression, skips: Begin | None = None) -> Jump:
        jump = Jump(-1, condition, skips)
        self.steps.append(jump)
        return jump

    def _jump_here(self, *jumps: Jump) -> None:
        """Points earlier jumps at the step that is added next."""
        for jump in jumps:
            jump.target = len(self.steps)

    def _expression(self, check: Callable[..., ir.Expression], node: Node, otherwise: ir.Expression) -> ir.Expression:
        """Checks the latest phase's `by`, `when`, `times` or `while`. After an error it gives `otherwise`."""
        with self.context.errors.catching():
            self.written[-1].conditions.append(checked := check(parse_expression(node)))
            return checked
        return otherwise

    def _phases(self, node: Node | None, me: ir.Read, outer: WrittenPhase | None) -> None:
        with self.context.nesting.deeper():
            for phase in items(node):
                assert isinstance(phase, Mapping)
                self.written.append(WrittenPhase(phase, outer))
                self._phase(self.written[-1], me)

    def _phase(self, written: WrittenPhase, me: ir.Read) -> None:
        context, one_player = self.context, self.symbols.player_type
        with context.errors.catching():
            written.check_keys()
        if not (by := written.node.get("by")):
            self._for_one_player(written, me)
            return
        nobody = ir.Const(SetOf(one_player), 0)
        who = self._expression(self.scope.with_me(me).value, by, nobody)
        with context.errors.catching():
            who = who if who.type == one_player else as_players(context, who, "a piece or a cell has an `.owner`")
        player = context.state.add("by", one_player, 0)
        if who.type == one_player and not written.together:
            self._emit(store(player, who))
            self._for_one_player(written, read(player))
        else:
            self._for_each_player(written, who if who.type in (nobody.type, one_player) else nobody, player)
        if written.picked_action and written.kind is PhaseKind.CHOOSE:
            self._apply_picks(written.picked_action, written.picked_values, written.phase.span)
        self._emit(ir.Reset(player))

    def _in_seat_order(self, span: Span) -> tuple[ir.Binding, ir.Get]:
        """A loop over all players, beginning with the active one."""
        context, type = self.context, self.symbols.player_type
        orders = {(seat,): (*range(seat, type.size), *range(seat)) for seat in type.values}
        make = partial(ir.LookupTable, "seat order", (type,), ListOf(type, type.size), orders, ())
        table = context.cached_table("seat order", make)
        return loop_over(look_up(context, table, read(context.state.active), span=span), "player")

    def _for_each_player(self, written: WrittenPhase, who: ir.Expression, player: ir.Variable) -> None:
        """Emits a loop that runs the phase for each of `who`. A move can pause it, so its progress is in the state."""
        context, type = self.context, SetOf(self.symbols.player_type)
        waiting = context.state.add("waiting", type, 0)
        self._emit(store(waiting, convert(context, who, type)))
        start = len(self.steps)
        done = self._jump_unless(ir.Truth(BOOL, read(waiting)))
        binding, seat = self._in_seat_order(who.span)
        binding = replace(binding, filters=(ir.Contains(BOOL, read(waiting), seat),))
        first = ir.Reduce(self.symbols.player_type.or_none(), "first", (binding,), seat, span=who.span)
        rest = ir.Combine(type, "-", read(waiting), convert(context, read(player), type))
        self._emit(store(player, convert(context, first, self.symbols.player_type)), store(waiting, rest))
        self._for_one_player(written, read(player))
        self.steps.append(Jump(start))
        self._jump_here(done)

    def _for_one_player(self, written: WrittenPhase, me: ir.Read) -> None:
        """Emits the phase for one player, under its `when`, `times` or `while`."""
        context, node, scope, begin = self.context, written.node, self.scope.with_me(me), Begin(written.phase, me)
        never, exits = ir.Const(BOOL, False), []
        if when := node.get("when"):
            exits.append(self._jump_unless(self._expression(scope.condition, when, never), begin))
        times, condition = node.get("times"), node.get("while")
        start = len(self.steps)
        if times:
            left, zero = context.state.add("times", INT, 0), int_const(0)
            count = self._expression(partial(scope.value, want=INT), times, zero)
            self._emit(store(left, ir.Arithmetic(INT, "max", count, zero)))
            start = len(self.steps)
            exits.append(self._jump_unless(ir.Truth(BOOL, read(left))))
            self._emit(store(left, arithmetic(context, "-", read(left), ONE, times.span)))
        elif condition:
            exits.append(self._jump_unless(self._expression(scope.condition, condition, never)))
        self.steps.append(begin)
        with context.errors.catching():
            self._body(written, me)
        if times or condition:
            self.steps.append(Jump(start))
        self._jump_here(*exits)

    def _body(self, written: WrittenPhase, me: ir.Read) -> None:
        kind, node = written.kind, written.body
        if kind is PhaseKind.DO:
            self._emit(*check_effect(self.scope.with_me(me), parse_block(node)))
        elif kind is PhaseKind.PHASES:
            self._phases(node, me, written)
        elif kind is PhaseKind.CHECK:
            named = each(partial(self._end_rules_named, name) for name in items(node))
            self._test_end_rules(sorted({index for indexes in named for index in indexes}))
        else:
            actions = self._offered(node, kind, written.together)
            step = Decide(written.phase, me, (), kind is PhaseKind.CHANCE, written.together)
            self.steps.append(step)
            if written.together:
                self._pick_offers(written, step, actions)
            else:
                self._deferred.append(partial(self._plain_offers, step, actions))

    def _offered(self, node: Node, kind: PhaseKind, together: bool) -> list[ir.Action]:
        if not items(node):
            raise mistake("E430", f"this `{kind}` offers no action", node.span, "name at least one")
        each(partial(self.symbols.action_index, text_of(name), name.span) for name in items(node))
        if any(text_of(name) not in self.actions for name in items(node)):
            raise Mistake
        for name in items(node):
            action = self.actions[text_of(name)]
            if action.seen_by == "nobody" and kind is PhaseKind.CHOOSE:
                message = f"`{action.name}` is seen by nobody, so a player cannot choose it"
                raise mistake("E430", message, name.span, "write `seen_by: me`, or draw it with `chance`")
            if together and action.ensure:
                message = f"`{action.name}` has an `ensure`, so it cannot be picked `together`"
                raise mistake("E430", message, name.span, "write its condition as a `when`")
        return sorted({self.actions[text_of(name)] for name in items(node)}, key=lambda action: action.index)

    def _record_move(self, action: ir.Action, me: ir.Expression, values: list[ir.Expression], chosen: bool) -> ir.Block:
        """The statements that update `last`, and also `played` for a move that a player chose."""
        state, record = self.context.state, []
        for binding, value in zip(action.parameters, values, strict=True):
            if last := self.last_parameters.variables.get(binding.local.name):
                record.append(store(last, convert(self.context, value, last.type)))
        if chosen:
            record += [store(state.played, int_const(action.index)), store(state.played_by, me)]
        return tuple(record)

    def _plain_offers(self, step: Decide, actions: list[ir.Action]) -> None:
        def offer(action: ir.Action) -> Offer:
            values = [reference(binding.local) for binding in action.parameters]
            return Offer(action, self._record_move(action, ir.Get(action.me.type, action.me), values, not step.chance))

        step.offers = tuple(map(offer, actions))

    # `together`: each pick is kept in hidden variables, and the effects run once all are in.

    def _pick_offers(self, written: WrittenPhase, step: Decide, actions: list[ir.Action]) -> None:
        context, picks = self.context, self.context.state.picks

        def hidden(name: str, type: Scalar) -> ir.Variable:
            return context.state.add(f"picked.{name}", type.or_none(), None, self.symbols.player_type, seen_by="nobody")

        which = written.picked_action = hidden("action", number(0, len(self.symbols.actions)))
        offers = []
        for action in actions:
            me, parameters = ir.Get(action.me.type, action.me), [binding.local for binding in action.parameters]
            kept = [hidden(local.name, local.type) for local in parameters if isinstance(local.type, Scalar)]
            written.picked_values[action] = kept
            record = [store(variable, reference(local), me) for variable, local in zip(kept, parameters, strict=True)]
            more = convert(context, arithmetic(context, "+", read(picks), ONE, action.span), picks.type)
            offers.append(Offer(action, (*record, store(which, int_const(action.index), me), store(picks, more))))
        step.offers = tuple(offers)

    def _apply_picks(self, which: ir.Variable, kept: dict[ir.Action, list[ir.Variable]], span: Span) -> None:
        """Emits the step that runs the effect of each pick in seat order, and then clears the picks."""
        context = self.context
        binding, me = self._in_seat_order(span)
        step = Run(())
        self.steps.append(step)
        applied = []
        for action, variables in kept.items():
            given = {
                parameter.local.name: convert(context, read(variable, me), parameter.local.type)
                for parameter, variable in zip(action.parameters, variables, strict=True)
            }
            trees = self.last_parameters.actions.statements(action.name)
            effect = as_procedure_call(self.scope.with_me(me), trees, given, action.span)
            applied.append((action, effect, list(given.values())))

        def complete() -> None:
            branches = []
            for action, effect, values in applied:
                picked = ir.Compare(BOOL, "==", read(which, me), int_const(action.index))
                branches.append((picked, (effect, *self._record_move(action, me, values, chosen=True))))
            cleared = [context.state.picks, which, *(variable for variables in kept.values() for variable in variables)]
            loop = ir.For(binding.local, binding.source, (ir.If(tuple(branches)),), span=span)
            step.body = (loop, *map(ir.Reset, cleared))

        self._deferred.append(complete)

    # End rules

    def _end_rules_named(self, node: Node) -> list[int]:
        name, names = text_of(node), [end.name for end in self.end_rules]
        if name in names or name == "end":
            return [index for index, known in enumerate(names) if name in (known, "end")]
        written = [text_of(part(rule, "name")) for rule in items(self.context.section("end"))]
        if name in written or self.context.errors.was_dropped("end"):
            raise Mistake
        help = suggest(name, [*filter(None, written), "end"])
        raise mistake("E208", f"there is no end rule `{name}`", node.span, help)

    def _test_end_rules(self, indexes: range | list[int]) -> None:
        if len(self.steps) > limits.YAML_NODES * 10:
            span = self.end_rules[0].span
            raise mistake("E503", "the phases try too many end rules", span, "name the rules that each `check` needs")
        for index in indexes:
            later = self._jump_unless(self.end_rules[index].when)
            self.steps.append(leave := Jump(-1))
            self._exits.setdefault(index, []).append(leave)
            self._jump_here(later)
