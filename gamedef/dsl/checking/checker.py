"""Checks a document part by part, in the order that types are made, and assembles its program."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, suppress
from typing import Any

from gamedef.dsl import ir, limits
from gamedef.dsl.board import NO_BOARD
from gamedef.dsl.checking import reductions  # noqa: F401  (adds its built-in names)
from gamedef.dsl.checking.actions import Actions
from gamedef.dsl.checking.components import bag_of, declare_component, declare_pieces, declare_type
from gamedef.dsl.checking.context import Builtins, Context, Declared, Name, entries, poisoned, text_of
from gamedef.dsl.checking.defines import Defines, function_of
from gamedef.dsl.checking.endings import check_endings, check_payoff
from gamedef.dsl.checking.expressions import examine
from gamedef.dsl.checking.legend import Legend
from gamedef.dsl.checking.names import Define
from gamedef.dsl.checking.phases import Machine
from gamedef.dsl.checking.scope import Scope, constant
from gamedef.dsl.checking.settings import Options, seat_players
from gamedef.dsl.checking.statements import Body
from gamedef.dsl.checking.tables import AuthorsTable
from gamedef.dsl.checking.variables import AuthorsVariable, check_size
from gamedef.dsl.diagnostics import Diagnostic, Mistake, mistake
from gamedef.dsl.parsing.parser import parse_block, parse_expression, parse_signature
from gamedef.dsl.program import Jump, Position, Program, Run
from gamedef.dsl.reading.nodes import Document, Node, Text
from gamedef.dsl.types import BOOL, INT, Scalar, SetOf, Type, bits, number


class Checker:
    """Raises `Mistake` only if it cannot go on. Other mistakes go to `report`, and `program` then refuses."""

    def __init__(self, document: Document, report: list[Diagnostic], players: int | None, options: Mapping[str, Any]):
        context = self.context = Context(document, report, examine)
        context.failed = bool(report)
        context.defines, context.actions = Defines(context), Actions(context)
        self.seating = seat_players(context, players)
        self.players = context.players
        self._options, self._legend = Options(context, options), Legend(context)
        self._components: dict[str, tuple[str, Callable[[], Declared]]] = {}
        self._defines: list[Define] = []
        self._add_engine_state()
        declare_pieces(context)
        self.pieces = context.pieces
        self.board = NO_BOARD
        for settle in self._declare_names():
            with context.reporting():
                settle()
        self._check_rules()
        context.sealed = True

    @property
    def cell_type(self) -> Scalar:
        return self.context.cell_type

    @property
    def variables(self) -> dict[str, ir.Variable]:
        return {variable.name: variable for variable in self.context.variables if variable.role == "state"}

    @property
    def types(self) -> dict[str, Scalar]:
        found = {}
        for name, declared in self.context.types.items():
            with suppress(Mistake):
                found[name] = declared().type
        return found

    def reporting(self) -> AbstractContextManager[None]:
        return self.context.reporting()

    @contextmanager
    def apart(self) -> Iterator[None]:
        """For text from outside the definition, which leaves the checker as it was."""
        used, self.context.used = self.context.used, set()
        try:
            with self.context.defines.aside(), self.context.folder.afresh():
                yield
        finally:
            self.context.used = used

    def constant(self, node: Node, want: Type | None = None) -> ir.Const:
        return constant(self.context, node, want)

    def formula(
        self, node: Node, parameters: Mapping[str, Type] | None = None, want: Type | None = None
    ) -> ir.Function:
        """An expression, as a function of `me` and the parameters."""
        me, scope = Scope.with_own_me(self.context)
        given = [scope.bind(name, type) for name, type in (parameters or {}).items()]
        value = scope.value(parse_expression(node), want)
        return function_of("expression", [me, *given], (ir.Return(value),), value.type, node.span)

    def script(self, node: Node) -> ir.Function:
        """Statements, as a procedure of `me`."""
        me, scope = Scope.with_own_me(self.context)
        return function_of("statements", [me], Body(scope, parse_block(node)).check(), None, node.span)

    def _add_engine_state(self) -> None:
        context, player = self.context, self.context.player_type
        add, unread = context.add_variable, {"needed": False}
        context.state = Builtins(
            active=add("active", player, 0),
            next=add("next", player, 0),
            turns=add("turns", number(0, limits.INT_MAX), 0, **unread),
            played=add("played", number(0, len(context.actions.names)).or_none(), None, lasts_turn=True, **unread),
            played_by=add("played by", player.or_none(), None, lasts_turn=True, **unread),
            picks=add("picks", number(0, player.size), 0),
            winners=add("winners", SetOf(player), 0),
            drawn=add("drawn", BOOL, False),
            returns=add("returns", INT if context.section("payoff") else number(-1, 1), 0, player),
        )

    def _declare_names(self) -> list[Callable[[], object]]:
        """Gives every name its meaning, still to be worked out, and returns that work in order."""
        context = self.context
        making: list[Callable[[], object]] = []  # what makes types
        later: list[Callable[[], object]] = []
        for entry in entries(context.section("types")):
            with context.reporting():
                making.append(declare_type(context, entry))
        for entry in entries(context.section("options")):
            with context.reporting():
                context.declare(entry.key.text, entry.key.span, "an option", option := self._options.lazy(entry))
                making.append(option)
        for group in entries(context.section("components")):
            for entry in entries(group.value) if group.key.text in ("dice", "cards") else ():
                with context.reporting():
                    making.append(faces := declare_component(context, entry, cards=group.key.text == "cards"))
                    self._components[entry.key.text] = group.key.text, faces
        for entry in entries(context.section("state")):
            with context.reporting():
                variable = AuthorsVariable(context, entry)
                context.declare(entry.key.text, entry.key.span, "a variable", variable.variable)
                making.append(variable.variable)
                later.append(variable.set_start)
        for entry in entries(context.section("tables")):
            with context.reporting():
                table = AuthorsTable(context, entry)
                context.declare(entry.key.text, entry.key.span, "a table", table.value)
                context.types.setdefault(entry.key.text, table.key_type)
                making.append(table.keys)
                later.append(table.value)
        self._legend.declare()
        for entry in entries(context.section("define")):
            with context.reporting():
                self._declare_define(entry.key, entry.value)
        for path in context.document.dropped:
            if len(path) == 2 and path[0] in ("state", "define"):
                self._poison(str(path[1]))
        return [*making, *context.cell_attributes.values(), self._finish_board, *later]

    def _declare_define(self, key: Text, body: Node) -> None:
        try:
            define = Define(parse_signature(key), body)
        except Mistake:
            self._poison(key.text)
            raise
        self.context.declare(define.name, define.signature.name.span, "a define", lambda: define)
        self._defines.append(define)

    def _poison(self, key: str) -> None:
        self.context.names.setdefault(
            key.split("(")[0].strip(), Name("a name", self.context.document.root.span, poisoned)
        )

    def _finish_board(self) -> None:
        context = self.context
        self.board = context.shape()
        for cell, name in enumerate(self.board.names):
            if name in context.names and not self.board.named >> cell & 1:
                with context.reporting():
                    raise mistake(
                        "E201", f"the name `{name}` is taken", context.names[name].span, "it is a cell: rename this one"
                    )
        self.board = self._legend.board()

    def _check_rules(self) -> None:
        context = self.context
        with context.reporting():
            check_size(context)
        self._holding = self._legend.pieces()
        self._actions = context.actions.check_all()
        self._endings = check_endings(context)
        self._machine = Machine(context, self._actions, self._endings)
        payoff: ir.Block = ()
        with context.reporting():
            self._machine.lower()
        with context.reporting():
            payoff = check_payoff(context)
        for define in self._defines:
            with context.reporting():
                context.defines.check_unused(define)
        if not context.failed:
            self._check_places()
            context.actions.lasts.keep_unread(self._actions)
            self._machine.finish(payoff)

    def _check_places(self) -> None:
        """`repeats` belongs in end rules, and `winners` in `payoff`."""
        context, tests = self.context, [ending.rule.when for ending in self._endings]
        rules: list[ir.Node] = [
            node for action in self._actions.values() for node in (*ir.legality(action), *action.effect)
        ]
        for step in self._machine.steps:
            if isinstance(step, Run):
                rules += step.body
            elif isinstance(step, Jump) and step.unless and step.unless not in tests:
                rules.append(step.unless)
        for roots in (rules, tests):
            for node in ir.walk(*roots, into_calls=True):
                with context.reporting():
                    if isinstance(node, ir.Repeats) and roots is rules:
                        raise mistake(
                            "E332", "`repeats` can only be used in an end rule", node.span, "move the test to `end`"
                        )
                    if isinstance(node, ir.Read) and node.variable is context.state.winners:
                        raise mistake(
                            "E332",
                            "`winners` can only be used in `payoff`",
                            node.span,
                            "test what decides the winner instead",
                        )

    def program(self) -> Program:
        context, state = self.context, self.context.state
        if context.failed:
            raise Mistake
        order = {entry.key.text: at for at, entry in enumerate(entries(context.section("state")))}
        variables = sorted(context.variables, key=lambda v: order[v.name] if v.role == "state" else len(order))
        values: list[Any] = []
        for variable in variables:
            variable.offset = len(values)
            values += [variable.start] * variable.entries
        piles = tuple(tuple(held >> cell & 1 for held in self._holding) for cell in bits(self.board.shared))
        options = (entry.key.text for entry in entries(context.section("options")))
        return Program(
            name=text_of(context.section("name")),
            about=text_of(context.section("about")),
            seating=self.seating,
            players=self.players,
            options={name: self._options.settled[name] for name in options},
            board=self.board,
            pieces=self.pieces,
            components={name: (kind, bag_of(faces())) for name, (kind, faces) in self._components.items()},
            player_type=context.player_type,
            cell_type=context.cell_type,
            piece_type=context.piece_type,
            direction_type=context.direction_type,
            variables=tuple(variables),
            actions=tuple(self._actions.values()),
            ends=tuple(ending.rule for ending in self._endings),
            has_payoff=context.section("payoff") is not None,
            steps=tuple(self._machine.steps),
            first_turn=self._machine.first_turn,
            start=Position(0, tuple(values), tuple(self._holding), piles, ((),) * len(context.logs)),
            logs=tuple(context.logs),
            active=state.active,
            next=state.next,
            turns=state.turns,
            picks=state.picks,
            winners=state.winners,
            drawn=state.drawn,
            returns=state.returns,
        )
