"""Warns of `xs -= top(xs)`, which takes out the first equal item, and not the last."""

from collections.abc import Iterator

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import Diagnostic, shortened
from gamedef.dsl.load import Definition
from gamedef.dsl.program import rule_roots
from gamedef.dsl.types import ListOf


def _text(node: ir.Node) -> str:
    return "".join(node.span.text.split())


def top_removals(definition: Definition) -> Iterator[Diagnostic]:
    if "top" in definition.checker.symbols.names:
        return
    nodes = list(ir.walk(*rule_roots(definition.program), into_calls=True))
    lets = {node.local: node.value for node in nodes if isinstance(node, ir.Assign) and not node.local.reassigned}
    updates = {node.span for node in nodes if isinstance(node, ir.Store | ir.Assign)}
    for node in nodes:
        if not (isinstance(node, ir.Combine) and node.operator == "-" and isinstance(node.type, ListOf)):
            continue
        item = lets.get(node.right.local, node.right) if isinstance(node.right, ir.Get) else node.right
        if _text(item) == f"top({_text(node.left)})":
            items = " ".join(node.left.span.text.split())
            rest = f"{items} = " * (node.span in updates) + f"without({items}, count({items}) - 1)"
            message = f"this takes out the first item that equals the top of `{shortened(items)}`, which may be another"
            yield Diagnostic("W106", message, node.span, f"write `{rest}`")
