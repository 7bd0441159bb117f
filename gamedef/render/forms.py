"""Infers which values are dice and which are cards. A numbered die has a number's type, so types alone cannot tell."""

from functools import cache

from gamedef.dsl import ir
from gamedef.dsl.program import Program
from gamedef.dsl.reading.nodes import Document, Mapping, Text
from gamedef.dsl.types import Scalar, Type


def element_of(type: Type) -> Scalar:
    return type if isinstance(type, Scalar) else element_of(type.element)


class Forms:
    """A form is how a value is drawn, as a display's `as` names it. The `of_` methods give `dice`, `cards` or ""."""

    def __init__(self, program: Program, document: Document) -> None:
        self.program = program
        self._by_variable: dict[str, str] = {}  # the die or pack that its written type names
        self.of_function = cache(self._of_function)
        state = document.root.get("state")
        for name, entry in state.entries.items() if isinstance(state, Mapping) else ():
            written = entry.value.get("type") if isinstance(entry.value, Mapping) else entry.value
            if isinstance(written, Text) and (component := written.text.split()[-1]) in program.components:
                self._by_variable[name] = component

    def component_of(self, variable: ir.Variable) -> str:
        """The name of the die or pack whose faces or cards one of the author's variables holds, or ""."""
        words = element_of(variable.type).words
        name = self._by_variable.get(variable.name) or (words.name if words else "")
        return name if name in self.program.components else ""

    def of_variable(self, variable: ir.Variable, followed: set[ir.Variable] | None = None) -> str:
        """`followed` has the `last` variables that were tried already, since their parameters may read each other."""
        if variable.role != "last":
            component = self.component_of(variable)
            return component and self.program.components[component][0]
        name, followed = variable.name.removeprefix("last."), set() if followed is None else followed
        if variable in followed:
            return ""
        followed.add(variable)
        bindings = (each for action in self.program.actions for each in action.parameters if each.local.name == name)
        return next(filter(None, (self._of_nodes(each.local.type, followed, each.source) for each in bindings)), "")

    def of_parameter(self, binding: ir.Binding) -> str:
        return self._of_nodes(binding.local.type, set(), binding.source)

    def _of_function(self, function: ir.Function) -> str:
        return self._of_nodes(function.type, set(), *function.body) if function.type else ""

    def _of_words(self, type: Type) -> str:
        words = element_of(type).words
        return self.program.components[words.name][0] if words and words.name in self.program.components else ""

    def _of_nodes(self, type: Type, followed: set[ir.Variable], *roots: ir.Node) -> str:
        """An expression takes the form of a variable, die or pack that it reads, if their bounds are the same."""
        if form := self._of_words(type):
            return form
        element = element_of(type).required()
        for node in ir.walk(*roots, into_calls=True):
            if not isinstance(node, ir.Read | ir.Const) or element_of(node.type).required() != element:
                continue
            if isinstance(node, ir.Read):
                form = self.of_variable(node.variable, followed)
            else:
                components = self.program.components.values()
                form = next((form for form, bag in components if (bag.type, bag.value) == (node.type, node.value)), "")
            if form:
                return form
        return ""
