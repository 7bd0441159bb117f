"""Checks text with placeholders."""

from collections import Counter
from dataclasses import replace
from functools import partial

from gamedef.dsl import ir
from gamedef.dsl.checking.builders import function_of
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.diagnostics import Mistake, each, gather, mistake
from gamedef.dsl.parsing import syntax, templates
from gamedef.dsl.prose import Loop, Placeholder, Template
from gamedef.dsl.reading.nodes import Node, Text
from gamedef.dsl.types import BOOL, Scalar, Type, Words, word_type

ONLY_CHOOSE = 'a placeholder may only choose among texts, as in `{"one" if n == 1 else "{n}"}`'

Item = tuple[str, Type]  # a loop's variable


class TemplateChecker:
    """Placeholders may read the action's parameters. With `constant`, they may read nothing that play changes."""

    def __init__(self, scope: Scope, action: ir.Action | None, constant: bool) -> None:
        self.scope, self.constant = scope, constant
        self.parameters = [binding.local for binding in action.parameters] if action else []

    def check(self, node: Node) -> Template:
        return self._pieces(templates.parse_template(node), None) if isinstance(node, Text) else ()

    def _pieces(self, pieces: templates.Pieces, item: Item | None) -> Template:
        def check(piece: str | templates.Placeholder) -> str | Placeholder:
            return piece if isinstance(piece, str) else self._placeholder(piece, item)

        return tuple(each(partial(check, piece) for piece in pieces))

    def _placeholder(self, written: templates.Placeholder, item: Item | None) -> Placeholder:
        me, scope = self.scope.for_function()
        scope.locals.update(self.scope.locals)  # a routine's parameters
        viewer = scope.bind("viewer", scope.symbols.player_type.or_none())
        given = [scope.bind(local.name, local.type) for local in self.parameters]
        arguments, loop = [me, viewer, *given, *([scope.bind(*item)] if item else [])], None
        if written.loop:
            if item:
                raise mistake("E710", "this `for` is inside another", written.loop.span, "loop over one collection")
            binding = scope.binding(written.loop, skip_none=True)
            items = self._function(arguments, binding.source)
            arguments, item = [*arguments, binding.local], (binding.local.name, binding.local.type)
            keeps = ir.Logic(BOOL, "and", binding.filters, span=binding.span) if binding.filters else ir.Const(BOOL, 1)
            loop = Loop(items, self._function(arguments, keeps))
        texts = word_type(Words("quoted text", tuple(written.quoted)))  # so that the expression only chooses a word
        scope.locals.update({name: ir.Const(texts, at) for at, name in enumerate(written.quoted)})
        value, *quoted = gather(
            partial(_value, scope, written.expression),
            *(partial(self._pieces, pieces, item) for pieces in written.quoted.values()),
        )
        if quoted and not (isinstance(value.type, Scalar) and value.type.words is texts.words):
            raise mistake("E710", "quoted text cannot be used in this way", written.expression.span, ONLY_CHOOSE)
        roots = (value, *((*loop.items.body, *loop.keeps.body) if loop else ()))
        read, looked_at = _locals_read(*roots), _locals_looked_at(*roots)
        indexes = tuple(at for at, local in enumerate(given) if local in read)
        counted = tuple(at for at in indexes if given[at] not in looked_at)
        return Placeholder(self._function(arguments, value), tuple(quoted), written.if_secret, indexes, loop, counted)

    def _function(self, arguments: list[ir.Local], value: ir.Expression) -> ir.Function:
        function = function_of("placeholder", arguments, (ir.Return(value),), value.type, value.span)
        if self.constant and (function.reads_state or not _locals_read(value).intersection(arguments[2:])):
            value = self.scope.context.fold.require(value)
            return function_of("placeholder", arguments, (ir.Return(value),), value.type, function.span)
        return function


def _locals_read(*roots: ir.Node) -> set[ir.Local]:
    return {node.local for node in ir.walk(*roots) if isinstance(node, ir.Get)}


def _locals_looked_at(*roots: ir.Node) -> set[ir.Local]:
    """Those of which more is read than the size."""
    nodes = list(ir.walk(*roots))
    uses = Counter(node.local for node in nodes if isinstance(node, ir.Get))
    sized = (ir.children(node)[0] for node in nodes if isinstance(node, ir.Size | ir.Truth))
    return set(uses - Counter(n.local for n in sized if isinstance(n, ir.Get) and not isinstance(n.type, Scalar)))


def _value(scope: Scope, tree: syntax.Expression) -> ir.Expression:
    try:
        return scope.value(tree)
    except Mistake as error:  # advice about words would show the names that stand for quoted texts
        mended = (replace(d, help=ONLY_CHOOSE) if templates.TEXT_PREFIX in d.help else d for d in error.diagnostics)
        raise Mistake(*mended) from None
