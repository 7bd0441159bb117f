"""Which variables the players choose from, so that a card in a row can stand for a move's argument."""

from functools import cache

from gamedef.dsl import ir
from gamedef.dsl.display import ShownItem
from gamedef.dsl.program import Program
from gamedef.dsl.types import ListOf, Type
from gamedef.render.forms import element_of
from gamedef.runtime.moves import item_type, offered_actions


def sources_of(parameter: ir.Binding) -> frozenset[str]:
    """The variables that its collection reads, and that hold values like its own."""
    return _holding(parameter.local.type, parameter.source)


def _holding(type: Type, *roots: ir.Node) -> frozenset[str]:
    words = element_of(type).words
    return frozenset(each.name for each in _variables(*roots) if element_of(each.type).words is words)


def _variables(*roots: ir.Node) -> set[ir.Variable]:
    reads = (node for node in ir.walk(*roots, into_calls=True) if isinstance(node, ir.Read))
    return {read.variable for read in reads if read.variable.role == "state"}


class Sources:
    def __init__(self, program: Program) -> None:
        parameters = [each for action in offered_actions(program, chance=False) for each in action.parameters]
        self._all = frozenset[str]().union(*map(sources_of, parameters))
        numbers = [each for each in parameters if not item_type(each).words]
        self._from_zero = {v for each in numbers if item_type(each).low == 0 for v in _variables(each.source)}
        self.of_item = cache(self._of_item)

    def of_variable(self, variable: ir.Variable) -> frozenset[str]:
        return self._all & {variable.name}

    def _of_item(self, item: ShownItem) -> frozenset[str]:
        return self._all & _holding(item.value.type, *item.value.body) if item.value.type else frozenset()

    def first_place(self, variable: ir.Variable) -> int | None:
        """The number of a list's first item: 1, unless moves count its places from 0. None if it is no list."""
        return int(variable not in self._from_zero) if isinstance(variable.type, ListOf) else None
