"""Lowers `setup`, `turn` and the end rules to the steps of a resumable machine."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from gamedef.dsl import ir, limits
from gamedef.dsl.checking.actions import effect_of, run_with
from gamedef.dsl.checking.builtins import neighbour
from gamedef.dsl.checking.coercion import convert, look_up, loop_over
from gamedef.dsl.checking.context import Context, each, items, part, text_of
from gamedef.dsl.checking.endings import Ending, players_in
from gamedef.dsl.checking.operators import arithmetic
from gamedef.dsl.checking.scope import Scope, reference
from gamedef.dsl.diagnostics import Mistake, mistake, suggest
from gamedef.dsl.parsing.parser import parse_block, parse_expression
from gamedef.dsl.program import Begin, Decide, Finish, Jump, NewTurn, Offer, Phase, Run, Step
from gamedef.dsl.reading.nodes import Mapping, Node, Text
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, INT, ListOf, Scalar, SetOf, number

KINDS = ("do", "choose", "chance", "phases", "check")
ONE = ir.Const(number(1, 1), 1)


def read(variable: ir.Variable, *indexes: ir.Expression) -> ir.Read:
    return ir.Read(variable.type, variable, indexes)


def store(variable: ir.Variable, value: ir.Expression, *indexes: ir.Expression) -> ir.Store:
    return ir.Store(variable, indexes, value)


class Machine:
    def __init__(self, context: Context, actions: dict[str, ir.Action], endings: list[Ending]) -> None:
        self.context, self.actions, self.endings = context, actions, endings
        self.steps: list[Step] = []
        self.first_turn = 0
        self._exits: dict[int, list[Jump]] = {}  # by end rule
        self._new_turn = Run(())
        self._offers: list[Callable[[], None]] = []

    def lower(self) -> None:
        context, active = self.context, read(self.context.state.active)
        self._phases(context.section("setup"), active, "")
        self.first_turn = len(self.steps)
        self.steps += [self._new_turn, NewTurn((context.section("turn") or context.document.root).span)]
        self._phases(context.section("turn"), active, "")
        self._try_endings(range(len(self.endings)))
        self.steps.append(Jump(self.first_turn))

    def finish(self, payoff: ir.Block) -> None:
        """What needs every `last` to be known."""
        context, state = self.context, self.context.state
        for complete in self._offers:
            complete()
        self._new_turn.body = (
            store(state.active, read(state.next)),
            store(state.next, neighbour(context, read(state.active), 1, state.next.span)),
            store(state.turns, arithmetic(context, "+", read(state.turns), ONE, state.turns.span)),
            *(ir.Reset(variable) for variable in context.variables if variable.lasts_turn),
        )
        for index, jumps in sorted(self._exits.items()):
            for jump in jumps:
                jump.target = len(self.steps)
            self.steps += [Run(self.endings[index].settle + payoff), Finish(self.endings[index].rule.name, index)]

    def _run(self, *statements: ir.Statement) -> None:
        self.steps.append(Run(statements))

    def _unless(self, condition: ir.Expression, skips: Begin | None = None) -> Jump:
        jump = Jump(-1, condition, skips)
        self.steps.append(jump)
        return jump

    def _land(self, jump: Jump) -> None:
        jump.target = len(self.steps)

    def _expression(self, check: Callable[..., ir.Expression], node: Node, otherwise: ir.Expression) -> ir.Expression:
        with self.context.reporting():
            return check(parse_expression(node))
        return otherwise

    def _phases(self, node: Node | None, me: ir.Read, around: str) -> None:
        with self.context.deeper():
            for phase in items(node):
                assert isinstance(phase, Mapping)
                self._phase(phase, me, around)

    def _phase(self, node: Mapping, me: ir.Read, around: str) -> None:
        context = self.context
        kind = next(kind for kind in KINDS if kind in node.entries)
        name = text_of(node.get("name"))
        offered = ", ".join(map(text_of, items(node.get(kind)))) if kind in ("choose", "chance") else kind
        place = node.entries[kind].key.span.to(node.entries[kind].value.span)
        phase = Phase(name, name or around or offered, place)
        together = isinstance(flag := node.get("together"), Text) and flag.value is True
        with context.reporting():
            _check_keys(node, kind, together)
        inside = partial(self._guarded, node, kind, phase, name or around, together)
        if not (by := node.get("by")):
            inside(me)
            return
        nobody = ir.Const(SetOf(context.player_type), 0)
        who = self._expression(Scope(context, me).value, by, nobody)
        with context.reporting():
            who = who if who.type == context.player_type else players_in(context, who)
        player = context.add_variable("by", context.player_type, 0)
        if who.type == context.player_type and not together:
            self._run(store(player, who))
            inside(read(player))
        else:
            self._for_each(who if who.type in (nobody.type, context.player_type) else nobody, player, inside)
        if together and kind == "choose":
            self._apply_picks(node, place)
        self._run(ir.Reset(player))

    def _in_seat_order(self, span: Span) -> tuple[ir.Binding, ir.Get]:
        context, type = self.context, self.context.player_type
        orders = {(seat,): (*range(seat, type.size), *range(seat)) for seat in type.values}
        table = context.once("seat order", lambda: ir.Table("seat order", (type,), ListOf(type, type.size), orders, ()))
        return loop_over(look_up(context, table, read(context.state.active), span=span), "player")

    def _for_each(self, who: ir.Expression, player: ir.Variable, inside: Callable[[ir.Read], None]) -> None:
        context, type = self.context, SetOf(self.context.player_type)
        waiting = context.add_variable("waiting", type, 0)
        self._run(store(waiting, convert(context, who, type)))
        start = len(self.steps)
        done = self._unless(ir.Truth(BOOL, read(waiting)))
        binding, seat = self._in_seat_order(who.span)
        binding = replace(binding, filters=(ir.Contains(BOOL, read(waiting), seat),))
        first = ir.Reduce(context.player_type.or_none(), "first", (binding,), seat, span=who.span)
        rest = ir.Combine(type, "-", read(waiting), convert(context, read(player), type))
        self._run(store(player, convert(context, first, context.player_type)), store(waiting, rest))
        inside(read(player))
        self.steps.append(Jump(start))
        self._land(done)

    def _guarded(self, node: Mapping, kind: str, phase: Phase, around: str, together: bool, me: ir.Read) -> None:
        context, scope, begin = self.context, Scope(self.context, me), Begin(phase, me)
        never, exits = ir.Const(BOOL, False), []
        if when := node.get("when"):
            exits.append(self._unless(self._expression(scope.condition, when, never), begin))
        times, condition = node.get("times"), node.get("while")
        start = len(self.steps)
        if times:
            left, zero = context.add_variable("times", INT, 0), ir.Const(number(0, 0), 0)
            count = self._expression(partial(scope.value, want=INT), times, zero)
            self._run(store(left, ir.Arithmetic(INT, "max", count, zero)))
            start = len(self.steps)
            exits.append(self._unless(ir.Truth(BOOL, read(left))))
            self._run(store(left, arithmetic(context, "-", read(left), ONE, times.span)))
        elif condition:
            exits.append(self._unless(self._expression(scope.condition, condition, never)))
        self.steps.append(begin)
        with context.reporting():
            self._body(node, kind, phase, around, together, scope, me)
        if times or condition:
            self.steps.append(Jump(start))
        for jump in exits:
            self._land(jump)

    def _body(
        self, node: Mapping, kind: str, phase: Phase, around: str, together: bool, scope: Scope, me: ir.Read
    ) -> None:
        written = node.entries[kind].value
        if kind == "do":
            self._run(*effect_of(scope, parse_block(written) if items(written) else ()))
        elif kind == "phases":
            self._phases(written, me, around)
        elif kind == "check":
            named = each(partial(self._endings_named, name) for name in items(written))
            self._try_endings(sorted({index for indexes in named for index in indexes}))
        else:
            actions = self._offered(written, kind, together)
            step = Decide(phase, me, (), kind == "chance", together)
            self.steps.append(step)
            if together:
                self._pick_offers(node, step, actions)
            else:
                self._offers.append(partial(self._plain_offers, step, actions))

    def _offered(self, node: Node, kind: str, together: bool) -> list[ir.Action]:
        if not items(node):
            raise mistake("E430", f"this `{kind}` offers no action", node.span, "name at least one")
        each(partial(self.context.actions.index_named, text_of(name), name.span) for name in items(node))
        if any(text_of(name) not in self.actions for name in items(node)):
            raise Mistake
        for name in items(node):
            action = self.actions[text_of(name)]
            if action.seen_by == "nobody" and kind == "choose":
                message = f"`{action.name}` is seen by nobody, so a player cannot choose it"
                raise mistake("E430", message, name.span, "write `seen_by: me`, or draw it with `chance`")
            if together and action.ensure:
                message = f"`{action.name}` has an `ensure`, so it cannot be picked `together`"
                raise mistake("E430", message, name.span, "write its condition as a `when`")
        return sorted({self.actions[text_of(name)] for name in items(node)}, key=lambda action: action.index)

    def _record(self, action: ir.Action, me: ir.Expression, values: list[ir.Expression], chosen: bool) -> ir.Block:
        lasts, state = self.context.actions.lasts.variables, self.context.state
        kept = [
            (lasts.get(binding.local.name), value) for binding, value in zip(action.parameters, values, strict=True)
        ]
        record = [store(last, convert(self.context, value, last.type)) for last, value in kept if last]
        if chosen:
            index = ir.Const(number(action.index, action.index), action.index)
            record += [store(state.played, index), store(state.played_by, me)]
        return tuple(record)

    def _plain_offers(self, step: Decide, actions: list[ir.Action]) -> None:
        def offer(action: ir.Action) -> Offer:
            values = [reference(binding.local) for binding in action.parameters]
            return Offer(action, self._record(action, ir.Get(action.me.type, action.me), values, not step.chance))

        step.offers = tuple(map(offer, actions))

    # `together`: each pick is kept in hidden variables, and the effects run once all are in.

    def _pick_offers(self, node: Mapping, step: Decide, actions: list[ir.Action]) -> None:
        context, picks = self.context, self.context.state.picks

        def hidden(name: str, type: Scalar) -> ir.Variable:
            return context.add_variable(f"picked.{name}", type.or_none(), None, context.player_type, seen_by="nobody")

        which, kept, offers = hidden("action", number(0, len(context.actions.names))), {}, []
        for action in actions:
            me = ir.Get(action.me.type, action.me)
            kept[action] = [
                hidden(b.local.name, b.local.type) for b in action.parameters if isinstance(b.local.type, Scalar)
            ]
            record = [store(v, reference(b.local), me) for v, b in zip(kept[action], action.parameters, strict=True)]
            index = ir.Const(number(action.index, action.index), action.index)
            more = convert(context, arithmetic(context, "+", read(picks), ONE, action.span), picks.type)
            offers.append(Offer(action, (*record, store(which, index, me), store(picks, more))))
        step.offers = tuple(offers)
        context.memo["picks", node] = which, kept

    def _apply_picks(self, node: Mapping, span: Span) -> None:
        context = self.context
        if ("picks", node) not in context.memo:
            return
        which, kept = context.memo["picks", node]
        binding, me = self._in_seat_order(span)
        step = Run(())
        self.steps.append(step)
        applied = []
        for action, variables in kept.items():
            given = {
                parameter.local.name: convert(context, read(variable, me), parameter.local.type)
                for parameter, variable in zip(action.parameters, variables, strict=True)
            }
            effect = run_with(context, context.actions.statements(action.name), me, given, action.span)
            applied.append((action, effect, list(given.values())))

        def complete() -> None:
            branches = []
            for action, effect, values in applied:
                picked = ir.Compare(
                    BOOL, "==", read(which, me), ir.Const(number(action.index, action.index), action.index)
                )
                branches.append((picked, (effect, *self._record(action, me, values, chosen=True))))
            spent = [context.state.picks, which, *(variable for variables in kept.values() for variable in variables)]
            step.body = (
                ir.For(binding.local, binding.source, (ir.If(tuple(branches)),), span=span),
                *map(ir.Reset, spent),
            )

        self._offers.append(complete)

    # End rules

    def _endings_named(self, node: Node) -> list[int]:
        name, names = text_of(node), [ending.rule.name for ending in self.endings]
        if name in names or name == "end":
            return [index for index, known in enumerate(names) if name in (known, "end")]
        written = [text_of(part(rule, "name")) for rule in items(self.context.section("end"))]
        if name in written or self.context.was_dropped("end"):
            raise Mistake
        raise mistake(
            "E208", f"there is no end rule `{name}`", node.span, suggest(name, [*filter(None, written), "end"])
        )

    def _try_endings(self, indexes: range | list[int]) -> None:
        if len(self.steps) > limits.YAML_NODES * 10:
            span = self.endings[0].rule.span
            raise mistake("E503", "the phases try too many end rules", span, "name the rules that each `check` needs")
        for index in indexes:
            later = self._unless(self.endings[index].rule.when)
            self.steps.append(leave := Jump(-1))
            self._exits.setdefault(index, []).append(leave)
            self._land(later)


def _check_keys(node: Mapping, kind: str, together: bool) -> None:
    if "times" in node.entries and "while" in node.entries:
        help = "keep one, or put one phase inside another with `phases`"
        raise mistake("E430", "a phase has `times` or `while`, not both", node.entries["while"].key.span, help)
    if together and (kind != "choose" or "by" not in node.entries or {"times", "while"} & node.entries.keys()):
        help = "it goes with `choose` and `by`; put `times` or `while` on a phase around this one"
        raise mistake("E430", "this phase cannot be played `together`", node.entries["together"].key.span, help)
