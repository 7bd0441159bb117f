"""Lowers the phases and the end rules to the steps of the resumable machine that `program.py` describes."""

from collections.abc import Callable
from dataclasses import replace
from enum import StrEnum, auto
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.actions import check_effect
from gamedef.dsl.checking.builders import int_const, read, store
from gamedef.dsl.checking.builtins.turns import action_named, neighbour
from gamedef.dsl.checking.coercion import convert
from gamedef.dsl.checking.end_rules import as_players
from gamedef.dsl.checking.last_parameters import LastParameters
from gamedef.dsl.checking.offers import Offers, in_seat_order
from gamedef.dsl.checking.operators import arithmetic
from gamedef.dsl.checking.routine_errors import refuse_routine
from gamedef.dsl.checking.routines import Caller, Routine, Routines
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.steps import StepList
from gamedef.dsl.diagnostics import Mistake, each, mistake, suggest
from gamedef.dsl.parsing.parser import parse_block, parse_expression
from gamedef.dsl.program import Begin, Decide, EndRule, Finish, Jump, NewTurn, Phase, Run
from gamedef.dsl.reading.nodes import Entry, Mapping, Node, Sequence, Text, entries, items, part, text_of
from gamedef.dsl.types import BOOL, INT, SetOf

ONE = int_const(1)


class PhaseKind(StrEnum):
    """The key that says what a phase does."""

    DO = auto()
    CHOOSE = auto()
    CHANCE = auto()
    PHASES = auto()
    CHECK = auto()
    RUN = auto()


class WrittenPhase:
    """A phase as the author wrote it, while it is being lowered."""

    def __init__(self, node: Mapping, outer: "WrittenPhase | None", scope: Scope) -> None:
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
        self.scope = scope  # with the parameters of the routine that it is in
        self.routine: Routine | None = None  # the one that it is in
        self.caller: Caller | None = None  # its `run`
        self.by: ir.Expression | None = outer.by if outer else None  # its own, or the nearest around it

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
        self.actions, self.end_rules = actions, end_rules
        self.steps = StepList()
        self.routines, self._offers = Routines(scope, self.steps), Offers(scope, last, self.steps)
        self.written: list[WrittenPhase] = []
        self.first_turn = 0
        self._exits: dict[int, list[Jump]] = {}  # by end rule: the jumps to its `Finish`
        self._new_turn = Run(())

    def lower(self) -> None:
        context, scope = self.context, self.scope.with_me(read(self.context.state.active))
        self._phases(context.section("setup"), scope)
        self.first_turn = len(self.steps)
        self.steps += [self._new_turn, NewTurn((context.section("turn") or context.document.root).span)]
        self._phases(context.section("turn"), scope)
        self._test_end_rules(range(len(self.end_rules)))
        self.steps.jump(self.first_turn)
        self.routines.lower(self._phases)

    def finish(self, payoff: ir.Block) -> None:
        """Completes the steps that record a move or reset the turn. They need every `last` variable to exist."""
        context, state = self.context, self.context.state
        self._offers.finish()
        self._new_turn.body = (
            store(state.active, read(state.next)),
            store(state.next, neighbour(context, read(state.active), 1, state.next.span)),
            store(state.turns, arithmetic(context, "+", read(state.turns), ONE, state.turns.span)),
            *(ir.Reset(variable) for variable in context.state.variables if variable.lasts_turn),
        )
        for index, jumps in sorted(self._exits.items()):
            self.steps.jump_here(*jumps)
            end = self.end_rules[index]
            self.steps += [Run(end.set_result + payoff), Finish(end.name, index)]

    def _expression(self, check: Callable[..., ir.Expression], node: Node, otherwise: ir.Expression) -> ir.Expression:
        """Checks the latest phase's `by`, `when`, `times` or `while`. After an error it gives `otherwise`."""
        with self.context.errors.catching():
            self.written[-1].conditions.append(checked := check(parse_expression(node)))
            return checked
        return otherwise

    def _phases(self, node: Node | None, scope: Scope, outer: WrittenPhase | None = None) -> None:
        with self.context.nesting.deeper():
            for phase in items(node):
                assert isinstance(phase, Mapping)
                self.written.append(written := WrittenPhase(phase, outer, scope))
                written.routine = self.routines.current
                self._phase(written)

    def _phase(self, written: WrittenPhase) -> None:
        context, one_player = self.context, self.symbols.player_type
        with context.errors.catching():
            written.check_keys()
        if not (by := written.node.get("by")):
            assert isinstance(written.scope.me, ir.Read)
            self._for_one_player(written, written.scope.me)
            return
        nobody = ir.Const(SetOf(one_player), 0)
        who = self._expression(written.scope.value, by, nobody)
        with context.errors.catching():
            who = who if who.type == one_player else as_players(context, who, "a piece or a cell has an `.owner`")
        written.by, player = who, context.state.add("by", one_player, 0)
        if who.type == one_player and not written.together:
            self.steps.run(store(player, who))
            self._for_one_player(written, read(player))
        else:
            self._for_each_player(written, who if who.type in (nobody.type, one_player) else nobody, player)
        if written.together:
            self._offers.apply_picks(written.phase)
        self.steps.run(ir.Reset(player))

    def _for_each_player(self, written: WrittenPhase, who: ir.Expression, player: ir.Variable) -> None:
        """Emits a loop that runs the phase for each of `who`. A move can pause it, so its progress is in the state."""
        context, type = self.context, SetOf(self.symbols.player_type)
        waiting = context.state.add("waiting", type, 0)
        self.steps.run(store(waiting, convert(context, who, type)))
        start = len(self.steps)
        done = self.steps.jump_unless(ir.Truth(BOOL, read(waiting)))
        binding, seat = in_seat_order(context, who.span)
        binding = replace(binding, filters=(ir.Contains(BOOL, read(waiting), seat),))
        first = ir.Reduce(self.symbols.player_type.or_none(), "first", (binding,), seat, span=who.span)
        rest = ir.Combine(type, "-", read(waiting), convert(context, read(player), type))
        self.steps.run(store(player, convert(context, first, self.symbols.player_type)), store(waiting, rest))
        self._for_one_player(written, read(player))
        self.steps.jump(start)
        self.steps.jump_here(done)

    def _for_one_player(self, written: WrittenPhase, me: ir.Read) -> None:
        """Emits the phase for one player, under its `when`, `times` or `while`."""
        context, node, scope, begin = self.context, written.node, written.scope.nested(), Begin(written.phase, me)
        scope.me = me
        never, exits = ir.Const(BOOL, False), []
        if when := node.get("when"):
            exits.append(self.steps.jump_unless(self._expression(scope.condition, when, never), begin))
        if written.kind is PhaseKind.RUN:
            with context.errors.catching():
                written.caller = self.routines.check(scope, written.body)
        times, condition = node.get("times"), node.get("while")
        start = len(self.steps)
        if times:
            left, zero = context.state.add("times", INT, 0), int_const(0)
            count = self._expression(partial(scope.value, want=INT), times, zero)
            self.steps.run(store(left, ir.Arithmetic(INT, "max", count, zero)))
            start = len(self.steps)
            exits.append(self.steps.jump_unless(ir.Truth(BOOL, read(left))))
            self.steps.run(store(left, arithmetic(context, "-", read(left), ONE, times.span)))
        elif condition:
            exits.append(self.steps.jump_unless(self._expression(scope.condition, condition, never)))
        self.steps.append(begin)
        with context.errors.catching():
            self._body(written, scope, me)
        if times or condition:
            self.steps.jump(start)
        self.steps.jump_here(*exits)
        if written.caller:
            self.routines.forget(written.caller)

    def _body(self, written: WrittenPhase, scope: Scope, me: ir.Read) -> None:
        kind, node = written.kind, written.body
        if kind is PhaseKind.DO:
            self.steps.run(*check_effect(scope, parse_block(node)))
        elif kind is PhaseKind.PHASES:
            self._phases(node, scope, written)
        elif kind is PhaseKind.RUN:
            if written.caller:
                self.routines.call(written.caller)
        elif kind is PhaseKind.CHECK:
            named = each(partial(self._end_rules_named, name) for name in items(node))
            self._test_end_rules(sorted({index for indexes in named for index in indexes}))
        else:
            actions = self._offered(node, kind, written.together)
            self._offers.add(Decide(written.phase, me, (), kind is PhaseKind.CHANCE, written.together), actions)

    def _offered(self, node: Node, kind: PhaseKind, together: bool) -> list[ir.Action]:
        if not items(node):
            raise mistake("E430", f"this `{kind}` offers no action", node.span, "name at least one")
        each(partial(action_named, self.context, text_of(name), name.span) for name in items(node))
        if any(text_of(name) not in self.actions for name in items(node)):
            raise Mistake
        for name in items(node):
            action = self.actions[text_of(name)]
            seen_by = self.context.section("actions", action.name, "seen_by")
            words = map(text_of, [seen_by, *(entry.value for entry in entries(seen_by))])
            if "nobody" in words and kind is PhaseKind.CHOOSE:
                message = f"`{action.name}` is seen by nobody, so a player cannot choose it"
                raise mistake("E430", message, name.span, "write `seen_by: me`, or draw it with `chance`")
            if together and action.ensure:
                message = f"`{action.name}` has an `ensure`, so it cannot be picked `together`"
                raise mistake("E430", message, name.span, "write its condition as a `when`")
        return sorted({self.actions[text_of(name)] for name in items(node)}, key=lambda action: action.index)

    # End rules

    def _end_rules_named(self, node: Node) -> list[int]:
        name, names = text_of(node), [end.name for end in self.end_rules]
        if name in names or name == "end":
            return [index for index, known in enumerate(names) if name in (known, "end")]
        written = [text_of(part(rule, "name")) for rule in items(self.context.section("end"))]
        if name in written or self.context.errors.was_dropped("end"):
            raise Mistake
        refuse_routine(self.context, name, node.span, "an end rule")
        help = suggest(name, [*filter(None, written), "end"])
        raise mistake("E208", f"there is no end rule `{name}`", node.span, help)

    def _test_end_rules(self, indexes: range | list[int]) -> None:
        if indexes and len(self.steps) > limits.STEPS:
            span = self.end_rules[0].span
            raise mistake("E503", "the phases try too many end rules", span, "name the rules that each `check` needs")
        for index in indexes:
            later = self.steps.jump_unless(self.end_rules[index].when)
            self._exits.setdefault(index, []).append(self.steps.jump())
            self.steps.jump_here(later)
