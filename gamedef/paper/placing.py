"""Finds where the rules bring pieces onto the board, as against moving those that are there."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.checking.secrecy import Known
from gamedef.dsl.load import Definition
from gamedef.dsl.program import Decide, Finish, Jump, Program, Run
from gamedef.dsl.types import BagOf, Scalar
from gamedef.dsl.warnings.possible import NONE, Possibilities, Values

Effect = ir.Action | Run


class Placing(NamedTuple):
    pieces: Values  # any of which it may bring
    replaces: Values | None  # it takes the place of one of these. None if the cell may be empty
    reserve: tuple[ir.Variable, int] | None  # the variable, and its entry, that loses one each time


def effects(program: Program, in_turns: bool) -> list[Effect]:
    """The actions and statements that may run in the turns, or else in the set-up."""
    found: dict[Effect, None] = {}
    seen, pending = set(), [program.first_turn if in_turns else 0]
    while pending:
        at = pending.pop()
        # A routine's last jumps lead back to all its callers, in the set-up and in the turns alike.
        if (
            at in seen
            or at >= len(program.steps)
            or (at < program.first_turn if in_turns else at == program.first_turn)
        ):
            continue
        seen.add(at)
        step = program.steps[at]
        if isinstance(step, Run | Decide):
            found |= dict.fromkeys(step.actions if isinstance(step, Decide) else [step])
        if isinstance(step, Jump):
            pending.append(step.target)
        if not (isinstance(step, Finish) or isinstance(step, Jump) and not step.unless):
            pending.append(at + 1)
    return list(found)


def placings(definition: Definition, among: list[Effect]) -> Iterator[Placing]:
    program, possible = definition.program, Possibilities(definition.checker.symbols)
    reserves = _reserves(program, among)
    for effect in (each for each in among if any(map(_brought, _nodes(_body(each))))):
        for seat in range(len(program.players)):
            known: Known = {program.active: frozenset([seat])}
            if isinstance(effect, ir.Action):
                known = possible.inside(effect.fields, {effect.me: frozenset([seat])})
            spent = _spent(effect, reserves)
            reserve = (spent, seat if spent.per else 0) if spent else None
            for pieces, replaced in _put_by(program, possible, _body(effect), known):
                yield Placing(pieces - {None}, None if None in replaced else replaced, reserve)


def _put_by(
    program: Program, possible: Possibilities, block: ir.Block, known: Known
) -> Iterator[tuple[Values, Values]]:
    """For each placing, the pieces that it may bring, and what may have been on their cell."""
    cells = [key for key in known if getattr(getattr(key, "type", None), "words", None) is program.cell_type.words]
    lasting = {key: fact for key, fact in known.items() if key not in cells}
    for statement in block:
        nodes = list(_nodes([statement]))
        for node in nodes:
            if piece := _brought(node):
                facts = known if node is statement else lasting
                where = node.where if isinstance(node, ir.Put) and not program.board.shared else None
                yield possible.may(piece, facts), possible.may(where, facts) if where else NONE
        if any(
            _brought(node) or isinstance(node, ir.Take | ir.Clear) or _calls(node, "move", "rotate") for node in nodes
        ):
            known = lasting | {to: known[start] for start, to in _moved([statement])[-1:] if start in known}


def _moved(block: Iterable[ir.Node]) -> list[tuple[ir.Local, ir.Local]]:
    """The cells that the block is sure to move a piece from and to, where parameters name them."""
    found = []
    for call in (statement.call for statement in block if isinstance(statement, ir.Do)):
        parameters = call.function.parameters
        given = {
            name: value.local
            for name, value in zip(parameters, map(_bare, call.arguments), strict=True)
            if isinstance(value, ir.Get)
        }
        inner = [(parameters[0], parameters[1])] if _calls(call, "move") else _moved_inside(call.function)
        found += [(given[start], given[to]) for start, to in inner if start in given and to in given]
    return found


def _moved_inside(function: ir.Function) -> list[tuple[ir.Local, ir.Local]]:
    """It looks only one `define` deep, so that the work stays small."""
    return _moved(each for each in function.body if isinstance(each, ir.Do) and _calls(each.call, "move"))


def _reserves(program: Program, among: list[Effect]) -> set[ir.Variable]:
    """The counts and bags that only ever lose one, or gain one as a piece leaves the board."""
    found = {
        each
        for each in program.variables
        if each.role == "state" and not each.lasts_turn and each.per in ((), (program.player_type,))
        if isinstance(each.type, BagOf) or isinstance(each.type, Scalar) and not each.type.words
    }
    for effect in among:
        nodes = list(_nodes(_body(effect)))
        removes = any(isinstance(node, ir.Take | ir.Clear) or _calls(node, "push") for node in nodes)
        found -= {
            n.variable for n in nodes if isinstance(n, ir.Store) and _change(n) not in ("-", "+" if removes else "-")
        }
    return found


def _spent(effect: Effect, reserves: set[ir.Variable]) -> ir.Variable | None:
    """The reserve that an action takes one from, if it brings just one piece."""
    nodes = list(_nodes(_body(effect)))
    bringing = [node for node in nodes if _brought(node)]
    is_single = len(bringing) == 1 and not any(isinstance(node, ir.For | ir.While) for node in nodes)
    if not is_single or isinstance(bringing[0], ir.Put) and not isinstance(bringing[0].where.type, Scalar):
        return None
    stores = (each for each in _body(effect) if isinstance(each, ir.Store))
    spent = (each.variable for each in stores if each.variable in reserves and _change(each) == "-")
    return next((variable for variable in spent if _runs_out(variable, effect)), None)


def _runs_out(variable: ir.Variable, effect: Effect) -> bool:
    """A number that may fall below 0, and that the action never looks at, is a score and no reserve."""
    tests = ir.walk(*effect.fields, *effect.when, into_calls=True) if isinstance(effect, ir.Action) else iter(())
    has_floor = not isinstance(variable.type, Scalar) or variable.type.low >= 0
    return has_floor or any(isinstance(node, ir.Read) and node.variable is variable for node in tests)


def _change(store: ir.Store) -> str:
    """`+` or `-` if it adds or takes one, or one item. Otherwise ""."""
    value = _bare(store.value)
    if not isinstance(value, ir.Arithmetic | ir.Combine):
        return ""
    old, amount = _bare(value.left), value.right
    is_one = isinstance(amount, ir.Const) and amount.value == 1
    is_item = isinstance(value, ir.Combine) and isinstance(amount.type, Scalar) and value.operator == "-"
    by_one = is_item if isinstance(value, ir.Combine) else is_one
    return value.operator if by_one and isinstance(old, ir.Read) and old.variable is store.variable else ""


def _body(effect: Effect) -> ir.Block:
    return effect.effect if isinstance(effect, ir.Action) else effect.body


def _nodes(block: Iterable[ir.Node]) -> Iterator[ir.Node]:
    """With those of the author's `define`s, but not of the prelude's."""
    pending, entered = [block], set()
    while pending:
        for node in ir.walk(*pending.pop()):
            yield node
            if (
                isinstance(node, ir.Call)
                and ir.writes(node)
                and not node.function.prelude
                and node.function not in entered
            ):
                entered.add(node.function)
                pending.append(node.function.body)


def _brought(node: ir.Node) -> ir.Expression | None:
    if isinstance(node, ir.Call) and _calls(node, "push"):
        return node.arguments[0]
    return node.piece if isinstance(node, ir.Put) else None


def _calls(node: ir.Node, *names: str) -> bool:
    return isinstance(node, ir.Call) and node.function.prelude and node.function.name in names


def _bare(value: ir.Expression) -> ir.Expression:
    return _bare(value.value) if isinstance(value, ir.Convert) else value
