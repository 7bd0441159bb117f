"""A proved bound on the number of moves in a game, chance's included.

The rules prove one if every move uses up something that nothing gives back. If not, a small game is searched.
"""

from gamedef.adapters.payoffs import term_of
from gamedef.adapters.survey import survey
from gamedef.dsl import ir
from gamedef.dsl.program import Decide, Program, rule_roots
from gamedef.dsl.types import Scalar, size_of

Supply = ir.Variable | None  # a variable that holds collections, or None for the board's empty cells


def longest_game(program: Program) -> int | None:
    """None if no bound can be proved."""
    if (bound := _from_supplies(program)) is not None:
        return bound
    found = survey(program)
    return found.longest if found else None


def _from_supplies(program: Program) -> int | None:
    refilled = _refilled(program)
    takers: dict[Supply, int] = {}  # how many moves may use up one and the same item
    for step in program.steps:
        for action in step.actions if isinstance(step, Decide) else ():
            used = [(supply, is_own) for supply, is_own in _used_up(program, action) if supply not in refilled]
            if not used:
                return None
            supply, is_own = used[0]
            is_shared = isinstance(step, Decide) and step.together and not is_own
            takers[supply] = max(takers.get(supply, 1), len(program.players) if is_shared else 1)
    return sum(count * _size_at_start(program, supply) for supply, count in takers.items())


def _size_at_start(program: Program, supply: Supply) -> int:
    if supply is None:
        return len(program.board.names)
    assert not isinstance(supply.type, Scalar)
    return sum(size_of(supply.type, program.start.values[supply.offset + entry]) for entry in range(supply.entries))


def _refilled(program: Program) -> set[Supply]:
    """The supplies that some statement might add to."""
    found: set[Supply] = {variable for variable in program.variables if variable.role != "state"}
    for node in ir.walk(*rule_roots(program), into_calls=True):
        if isinstance(node, ir.Reset) or isinstance(node, ir.Store) and not _removed(node):
            found.add(node.variable)
        elif isinstance(node, ir.Take | ir.Clear) or isinstance(node, ir.Put) and _may_be_none(node.piece):
            found.add(None)
    return found


def _used_up(program: Program, action: ir.Action) -> list[tuple[Supply, bool]]:
    """The supplies from which each move of the action takes an item, and whether that comes from the mover's own."""
    found: list[tuple[Supply, bool]] = []
    for parameter in action.parameters:
        source, local = parameter.source, parameter.local
        for statement in () if isinstance(parameter, ir.Selection) else action.effect:
            if isinstance(statement, ir.Put) and _is_local(statement.where, local) and _is_empty(program, source):
                found.append((None, False))
            elif isinstance(statement, ir.Store) and (item := _removed(statement)) and _is_entry(source, statement):
                indexes = statement.indexes
                items = item.items if isinstance(item, ir.Make) else (item,)
                if any(_is_local(each, local) for each in items) and all(map(_is_fixed, indexes)):
                    found.append((statement.variable, len(indexes) == 1 and _is_local(indexes[0], action.me)))
    return found


def _removed(store: ir.Store) -> ir.Expression | None:
    """What is taken away, if the statement is a `-=` on a collection."""
    value = store.value
    if isinstance(value, ir.Combine) and value.operator == "-" and _is_entry(value.left, store):
        return value.right
    return None


def _is_entry(node: ir.Expression, store: ir.Store) -> bool:
    """Whether the node reads the entry that the statement writes."""
    is_variable = isinstance(node, ir.Read) and node.variable is store.variable
    return is_variable and isinstance(node, ir.Read) and term_of(node.indexes) == term_of(store.indexes)


def _is_empty(program: Program, cells: ir.Expression) -> bool:
    """Whether a collection is sure to hold only empty cells."""
    match cells:
        case ir.Combine(operator="-", right=ir.Holding(pieces=ir.Const(value=pieces))):
            return bool(pieces == (1 << len(program.pieces)) - 1)
        case ir.Combine(operator="-"):
            return _is_empty(program, cells.left)
        case ir.Combine(operator="&"):
            return _is_empty(program, cells.left) or _is_empty(program, cells.right)
        case ir.Call(function=ir.Function(body=[ir.Return(value=ir.Expression() as returned)])):
            # Only one side of `&` may be a call, or a chain of defines could take exponential time.
            return sum(isinstance(node, ir.Call) for node in ir.walk(returned)) <= 1 and _is_empty(program, returned)
    return False


def _is_fixed(node: ir.Expression) -> bool:
    """Whether it has one value from the choice of a move to the end of its effect."""
    return isinstance(node, ir.Const) or isinstance(node, ir.Get) and not node.local.reassigned


def _is_local(node: ir.Expression, local: ir.Local) -> bool:
    return isinstance(node, ir.Get) and node.local is local and not local.reassigned


def _may_be_none(node: ir.Expression) -> bool:
    return isinstance(node.type, Scalar) and node.type.optional
