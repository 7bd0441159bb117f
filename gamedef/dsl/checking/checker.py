"""Checks a document section by section, and assembles its program.

First every name is declared in the symbol table, with a meaning that is evaluated at its first use. Then all the
declarations are evaluated, and last the rules are checked: actions, end rules, phases and the payoff.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from typing import Any

from gamedef.dsl import ir
from gamedef.dsl.board import NO_BOARD
from gamedef.dsl.checking.actions import ActionChecker
from gamedef.dsl.checking.audiences import check_audiences
from gamedef.dsl.checking.builders import function_of, read
from gamedef.dsl.checking.cards import PackDeclaration
from gamedef.dsl.checking.components import declare_component, declare_pieces, declare_type
from gamedef.dsl.checking.context import Context
from gamedef.dsl.checking.defines import DefineChecker
from gamedef.dsl.checking.end_rules import check_end_rule, check_payoff
from gamedef.dsl.checking.error_log import ErrorLog
from gamedef.dsl.checking.expressions import check_expression
from gamedef.dsl.checking.last_parameters import LastParameters
from gamedef.dsl.checking.legend import Legend
from gamedef.dsl.checking.names import resolve
from gamedef.dsl.checking.options import OptionChecker
from gamedef.dsl.checking.phases import PhaseLowering
from gamedef.dsl.checking.players import seat_players
from gamedef.dsl.checking.prelude import Define
from gamedef.dsl.checking.scope import Recursion, Scope
from gamedef.dsl.checking.state import StateVariables
from gamedef.dsl.checking.statements import BodyChecker
from gamedef.dsl.checking.symbols import Kind, Symbol, SymbolTable
from gamedef.dsl.checking.tables import TableDeclaration
from gamedef.dsl.checking.teams import declare_teams
from gamedef.dsl.checking.variables import VariableDeclaration, check_state_size
from gamedef.dsl.diagnostics import Diagnostic, Mistake, mistake
from gamedef.dsl.parsing.parser import parse_block, parse_expression, parse_signature
from gamedef.dsl.program import Jump, Position, Program, Run
from gamedef.dsl.reading.nodes import Document, Entry, Node, entries, has_card_data, items, text_of
from gamedef.dsl.types import Type, bits


class Checker:
    """Raises `Mistake` only if it cannot go on. Other errors go to `report`, and `program` then raises."""

    def __init__(self, document: Document, report: list[Diagnostic], players: int | None, options: Mapping[str, Any]):
        root, errors = document.root, ErrorLog(document, report)
        symbols = self.symbols = SymbolTable(errors)
        self.seating = seat_players(symbols, root.get("players"), players)
        state = StateVariables(symbols.player_type, len(entries(root.get("actions"))), bool(root.get("payoff")))
        context = self.context = Context(document, errors, symbols, state)
        self._defines = DefineChecker(context)
        self._actions = ActionChecker(context, self._defines)
        last = self._last_parameters = LastParameters(self._actions)
        recursion = Recursion(check_expression, resolve, self._defines.call, self._actions.legality, last.read)
        self.scope = Scope(context, recursion, me=read(state.active))
        self._options, self._legend = OptionChecker(self.scope, options), Legend(self.scope)
        self.board = NO_BOARD
        self._packs: list[PackDeclaration] = []
        errors.try_each(lambda evaluate: evaluate(), self._declare_names())
        self._check_rules()
        state.frozen = True  # so no engine keeps a variable up to date for the sake of a `seen_by`
        check_audiences(self.scope, self.phases.actions.values())

    @property
    def has_default_settings(self) -> bool:
        """Whether the count of players and every option are at their defaults."""
        options = [*self._options.checked.values(), *self._options.settings.changed.values()]
        return len(self.symbols.players) == self.seating.default and all(o.value == o.default for o in options)

    @contextmanager
    def isolated(self) -> Iterator[None]:
        """For checking text from outside the definition, which must leave the checker as it was."""
        used, self.symbols.used = self.symbols.used, set()
        try:
            with self._defines.isolated(), self.context.fold.isolated():
                yield
        finally:
            self.symbols.used = used

    def expression(self, node: Node, parameters: Mapping[str, Type], want: Type | None = None) -> ir.Function:
        """Checks an expression, as a function of `me` and the parameters."""
        me, scope = self.scope.for_function()
        given = [scope.bind(name, type) for name, type in parameters.items()]
        value = scope.value(parse_expression(node), want)
        return function_of("expression", [me, *given], (ir.Return(value),), value.type, node.span)

    def procedure(self, node: Node) -> ir.Function:
        """Checks statements, as a procedure of `me`."""
        me, scope = self.scope.for_function()
        return function_of("statements", [me], BodyChecker(scope, parse_block(node)).check(), None, node.span)

    def _declare_names(self) -> list[Callable[[], object]]:
        """Declares every name, and returns the jobs that evaluate the declarations, in the order to run them."""
        context, scope, try_each = self.context, self.scope, self.context.errors.try_each
        declare_pieces(context)
        with context.errors.catching():
            declare_teams(context)
        self._actions.declare()
        types = try_each(partial(declare_type, scope), entries(context.section("types")))
        options = try_each(self._options.declare, entries(context.section("options")))
        components: list[Callable[[], object]] = []
        for group in entries(context.section("components")):
            if group.key.text in ("dice", "cards"):
                components += try_each(partial(self._declare_component, group.key.text), entries(group.value))
        variables = try_each(partial(VariableDeclaration, scope), entries(context.section("state")))
        tables = try_each(partial(TableDeclaration, scope, self._options.settings), entries(context.section("tables")))
        self._legend.declare()
        self._own_defines = try_each(self._declare_define, entries(context.section("define")))
        for path in context.document.dropped:
            if len(path) == 2 and path[0] in ("state", "define"):
                self._declare_invalid(str(path[1]))
        return [
            # These may make types and declare their words.
            *types,
            *options,
            *components,
            *(declared.variable for declared in variables),
            *(table.keys for table in tables),
            *self.symbols.cell_attributes.values(),
            self._finish_board,
            # These may use any word.
            *(declared.set_start for declared in variables),
            *(table.finish for table in tables),
            *(pack.finish for pack in self._packs),
            self._options.settings.finish,
        ]

    def _declare_component(self, group: str, entry: Entry) -> Callable[[], object]:
        if group == "dice" or not has_card_data(entry.value):
            return declare_component(self.scope, group, entry)
        self._packs.append(PackDeclaration(self.scope, self._options.settings, entry))
        return self._packs[-1].declare_words

    def _declare_define(self, entry: Entry) -> Define:
        try:
            define = Define(parse_signature(entry.key), entry.value)
        except Mistake:
            self._declare_invalid(entry.key.text)
            raise
        self.symbols.declare(define.name, define.signature.name.span, Kind.DEFINE, lambda: define)
        return define

    def _declare_invalid(self, key: str) -> None:
        """Keeps the uses of a broken declaration from being reported as unknown names."""
        name = key.split("(")[0].strip()
        self.symbols.names.setdefault(name, Symbol(Kind.INVALID_NAME, self.context.document.root.span))

    def _finish_board(self) -> None:
        self.board = self.symbols.board()
        for cell, name in enumerate(self.board.names):
            if name in self.symbols.names and not self.board.named >> cell & 1:
                self.context.errors.add(self.symbols.clash_with_cell(name))
        self.board = self._legend.complete_board()

    def _check_rules(self) -> None:
        scope, errors = self.scope, self.context.errors
        with errors.catching():
            check_state_size(self.context)
        self._starting_pieces = self._legend.starting_pieces()
        actions = self._actions.check_all(scope)
        end_rules = errors.try_each(partial(check_end_rule, scope), items(self.context.section("end")))
        phases = self.phases = PhaseLowering(scope, self._last_parameters, actions, end_rules)
        payoff: ir.Block = ()
        with errors.catching():
            phases.lower()
        with errors.catching():
            payoff = check_payoff(scope)
        errors.try_each(partial(self._defines.check_if_unused, scope), self._own_defines)
        if not errors.failed:
            self._check_restricted_names()
            self._last_parameters.add_unread(actions)
            phases.finish(payoff)

    def _check_restricted_names(self) -> None:
        """`repeats` may only be used in end rules and in `ensure`, and `winners` only in `payoff`."""
        errors, phases = self.context.errors, self.phases
        end_tests = [end.when for end in phases.end_rules]
        actions = phases.actions.values()
        ensures = [action.ensure for action in actions if action.ensure]
        rules = [node for action in actions for node in (*action.fields, *action.when, *action.effect)]
        for step in phases.steps:
            if isinstance(step, Run):
                rules += step.body
            elif isinstance(step, Jump) and step.unless and step.unless not in end_tests:
                rules.append(step.unless)
        for roots in (rules, [*ensures, *end_tests]):
            for node in _walk_with_defines(roots):
                if isinstance(node, ir.Repeats) and roots is rules:
                    message = "`repeats` can only be used in an end rule or an `ensure`"
                    help = "move the test to `end`, or to the action's `ensure` to make the move illegal"
                    errors.add(mistake("E332", message, node.span, help))
                elif isinstance(node, ir.Read) and node.variable is self.context.state.winners:
                    help = "test what decides the winner instead"
                    errors.add(mistake("E332", "`winners` can only be used in `payoff`", node.span, help))

    def program(self) -> Program:
        context, symbols, state = self.context, self.symbols, self.context.state
        if context.errors.failed:
            raise Mistake
        order = {entry.key.text: at for at, entry in enumerate(entries(context.section("state")))}
        variables = sorted(state.variables, key=lambda v: order[v.name] if v.role == "state" else len(order))
        values: list[Any] = []
        for variable in variables:
            variable.offset = len(values)
            values += [variable.start] * variable.entries
        piles = tuple(tuple(held >> cell & 1 for held in self._starting_pieces) for cell in bits(self.board.shared))
        options = (entry.key.text for entry in entries(context.section("options")))
        settings = self._options.settings.changed
        groups = {Kind.DIE: "dice", Kind.PACK: "cards"}
        return Program(
            name=text_of(context.section("name")),
            about=text_of(context.section("about")),
            seating=self.seating,
            players=symbols.players,
            options={name: self._options.checked[name] for name in options} | dict(sorted(settings.items())),
            board=self.board,
            pieces=symbols.pieces,
            components={name: (groups[s.kind], s.meaning()) for name, s in symbols.names.items() if s.kind in groups},
            cards=symbols.cards,
            teams=symbols.teams,
            player_type=symbols.player_type,
            cell_type=symbols.cell_type,
            piece_type=symbols.piece_type,
            direction_type=symbols.direction_type,
            variables=tuple(variables),
            actions=tuple(self.phases.actions.values()),
            ends=tuple(self.phases.end_rules),
            has_payoff=context.section("payoff") is not None,
            steps=tuple(self.phases.steps),
            first_turn=self.phases.first_turn,
            start=Position(0, tuple(values), tuple(self._starting_pieces), piles, ((),) * len(state.logs)),
            logs=tuple(state.logs),
            active=state.active,
            next=state.next,
            turns=state.turns,
            picks=state.picks,
            winners=state.winners,
            drawn=state.drawn,
            returns=state.returns,
        )


def _walk_with_defines(roots: Iterable[ir.Node]) -> Iterator[ir.Node]:
    """Enters calls but not `can`, which may ask from anywhere about an action whose `ensure` has `repeats`."""
    pending, entered = list(roots), set()
    while pending:
        for node in ir.walk(pending.pop()):
            yield node
            if isinstance(node, ir.Call) and node.function not in entered:
                entered.add(node.function)
                pending += node.function.body
