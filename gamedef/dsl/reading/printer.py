"""Writes a Document out as one YAML file that loads to the same game."""

import re
from collections.abc import Iterator

from gamedef.dsl.diagnostics import printable
from gamedef.dsl.reading.nodes import (
    Document,
    Entry,
    Mapping,
    Node,
    Path,
    Sequence,
    Text,
    is_empty,
    is_set,
    phases_root,
)
from gamedef.dsl.reading.scalars import scalar_value
from gamedef.dsl.reading.schema import merged_schema

_WIDTH = 110
_NEEDS_QUOTES = re.compile(r"""^$|^[\s,\[\]{}#&*!|>'"%@`?:]|^-(?:\s|$|--)|^\.\.\.|^<<$|:(?:\s|$)|\s#|\s$|[\n\t]""")
_NEEDS_QUOTES_IN_BRACKETS = re.compile(r"[,\[\]{}?:]")
_ESCAPES = {"\n": "\\n", "\t": "\\t", '"': '\\"', "\\": "\\\\"}
_SHORT_FORMS: dict[Path, str] = {("options",): "default", ("state",): "type", ("board", "legend"): "region"}
_SHORT_FORMS |= {("measures",): "value"}
_ONE_OR_MANY = ("per", "with", "when", "do", "choose", "chance", "check")


def to_yaml(document: Document) -> str:
    """Short forms are used where they fit. Comments and anchors are not kept."""
    order = list(merged_schema()["properties"])
    text = ""
    for key in sorted(document.root.entries, key=order.index):
        lines = list(_entry(document.root.entries[key], (key,), ""))
        stands_apart = len(lines) > 1 and key not in ("about", "players")
        if stands_apart and text and not text.endswith("\n\n"):
            text += "\n"
        text += "\n".join(lines) + ("\n\n" if stands_apart else "\n")
    return text.rstrip("\n") + "\n"


def _short_form(node: Node, path: Path) -> Node:
    if isinstance(node, Mapping) and len(node.entries) == 1:
        only = node.get("names" if path == ("players",) else _SHORT_FORMS.get(path[:-1], ""))
        return node if only is None or isinstance(only, Mapping) else only
    if isinstance(node, Sequence) and len(node.items) == 1 and isinstance(node.items[0], Text) and len(path) > 2:
        in_rules = path[0] in ("state", "actions", "measures") or phases_root(path)
        return node.items[0] if path[-1] in _ONE_OR_MANY and in_rules and path[2] != "seen_by" else node
    return node


def _entry(entry: Entry, path: Path, indent: str) -> Iterator[str]:
    return _value(f"{indent}{scalar(entry.key)}:", _short_form(entry.value, path), path, indent + "  ")


def _value(head: str, node: Node, path: Path, indent: str) -> Iterator[str]:
    """The lines of `head`, which is a key or a dash, and its value. `indent` is that of the lines below."""
    if is_empty(node):
        yield head
    elif isinstance(node, Text):
        yield from _text(head, node, indent)
    elif isinstance(node, Sequence) and not node.items:
        yield f"{head} []"
    elif node.flow and (line := _on_one_line(head, node, path)):
        yield line
    else:
        if isinstance(node, Sequence):
            parts = [_value(f"{indent}-", item, (*path, at), indent + "  ") for at, item in enumerate(node.items)]
        else:
            parts = [_entry(entry, (*path, key), indent) for key, entry in node.entries.items()]
        lines = [line for part in parts for line in part]
        yield from [f"{head} {lines[0].lstrip()}", *lines[1:]] if head.endswith("-") else [head, *lines]


def _on_one_line(head: str, node: Node, path: Path) -> str | None:
    line = f"{head} {_flow(node, path)}"
    fits = len(line) <= _WIDTH and "\\n" not in line
    return line if fits or is_set(node) or path[0] == "define" else None


def _flow(node: Node, path: Path) -> str:
    if isinstance(node, Text):
        return scalar(node, in_brackets=True)
    if isinstance(node, Sequence):
        return "[" + ", ".join(_flow(item, (*path, at)) for at, item in enumerate(node.items)) + "]"
    entries = (
        scalar(entry.key, in_brackets=True)
        + ("" if is_empty(entry.value) else ": " + _flow(_short_form(entry.value, (*path, key)), (*path, key)))
        for key, entry in node.entries.items()
    )
    return "{" + ", ".join(entries) + "}"


def _text(head: str, node: Text, indent: str) -> Iterator[str]:
    text = node.text
    if "\n" not in text or not text.strip() or text.endswith("\n\n") or printable(text) != text:
        yield f"{head} {scalar(node)}"
        return
    yield f"{head} |" + "2" * text.lstrip("\n").startswith(" ") + "-" * (not text.endswith("\n"))
    yield from (indent + line if line else "" for line in text.removesuffix("\n").split("\n"))


def scalar(node: Text, in_brackets: bool = False) -> str:
    text = node.text
    special = _NEEDS_QUOTES.search(text) or in_brackets and _NEEDS_QUOTES_IN_BRACKETS.search(text)
    if not special and text.isprintable() and scalar_value(text, "") is not None:
        return text
    return '"' + "".join(_ESCAPES.get(c) or (c if c.isprintable() else f"\\U{ord(c):08x}") for c in text) + '"'
