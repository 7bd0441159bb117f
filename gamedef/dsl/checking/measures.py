"""The `measures` section."""

from itertools import product
from math import prod

from gamedef.dsl import ir
from gamedef.dsl.checking.builders import function_of
from gamedef.dsl.checking.presentation import PresentationChecker
from gamedef.dsl.checking.type_errors import mismatch
from gamedef.dsl.diagnostics import mistake
from gamedef.dsl.measures import MAX_VALUES, Measure
from gamedef.dsl.parsing.parser import parse_bindings, parse_expression
from gamedef.dsl.reading.nodes import Entry, part
from gamedef.dsl.types import TRUTH, Scalar, format_value, members


class MeasureChecker(PresentationChecker):
    def check(self) -> dict[str, Measure]:
        return self._optional_entries(self.document.root.get("measures"), self._measure)

    def _measure(self, entry: Entry) -> Measure:
        (me, scope), written = self.checker.scope.for_function(), part(entry.value, "with")
        bindings = [scope.binding(tree, skip_none=True) for tree in (parse_bindings(written) if written else ())]
        value = scope.value(parse_expression(part(entry.value, "value") or entry.value))
        if not isinstance(value.type, Scalar) or value.type.words not in (None, TRUTH):
            raise mismatch(value, "a number or a truth value", "count it, or compare it with something")
        sources = [scope.context.fold.require(binding.source) for binding in bindings]
        values = [list(dict.fromkeys(members(source.type, source.value))) for source in sources]
        if prod(map(len, values)) > MAX_VALUES:
            raise mistake("E500", f"measures may have {MAX_VALUES:,} values", entry.key.span, "use fewer")
        types = [binding.local.type for binding in bindings]
        cases = {" ".join(map(format_value, types, case)): case for case in product(*values)}
        parameters = [me, *(binding.local for binding in bindings)]
        function = function_of(entry.key.text, parameters, (ir.Return(value),), value.type, value.span)
        per_player = any(isinstance(node, ir.Get) and node.local is me for node in ir.walk(value))
        return Measure(entry.key.text, function, per_player, cases)
