"""Builds nodes from PyYAML's events, since `safe_load` loses spans, repeated keys and scalars as written."""

import re
from dataclasses import dataclass, field
from typing import Any

import yaml

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import (
    MAX_READING_ERRORS,
    MAX_SUGGESTIONS,
    Diagnostic,
    Mistake,
    in_quotes,
    mistake,
    shortened,
    suggest,
)
from gamedef.dsl.reading.nodes import Entry, ErrorNode, Mapping, Node, Sequence, Text, is_empty
from gamedef.dsl.reading.scalars import scalar_node
from gamedef.dsl.source import SourceFile, Span

_LOADER = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
_PROPERTIES = re.compile(r"(?:[&!]\S*\s+(?:#.*\s+)*)*")  # the anchor and tag before a scalar
_UNQUOTED_COLOUR = re.compile(r"[ \t]*(#(?:[0-9a-fA-F]{6}|[0-9a-fA-F]{3}))[ \t]*(?:\n|$)")


@dataclass
class SizeBudget:
    """How many more nodes and characters a definition's files may hold, with aliases expanded, and how many bytes."""

    nodes: int = limits.YAML_NODES
    characters: int = limits.SOURCE_BYTES
    bytes: int = limits.SOURCE_BYTES


@dataclass
class _OpenCollection:
    """A list or mapping that is still being read. In a mapping's `children`, keys and values alternate."""

    start: Any
    children: list[Node] = field(default_factory=list)


class Composer:
    """Reads `text`: the file's text, with any invalid values blanked out. Does not catch yaml.YAMLError."""

    def __init__(self, file: SourceFile, text: str, budget: SizeBudget, skipped: set[int]) -> None:
        self.file, self.text, self.budget = file, text, budget
        self.skipped = skipped  # the offsets of the blanked values, whose errors have been reported
        self.report: list[Diagnostic] = []
        self.anchors: dict[str, Node] = {}
        self.open: list[_OpenCollection] = []
        self.reached = 0  # the offset up to which the text has been read

    def compose(self) -> Node | None:
        root: Node | None = None
        for event in yaml.parse(self.text, Loader=_LOADER):
            node = self._on_event(event)
            if node is None:
                continue
            if self.open:
                self.open[-1].children.append(node)
            elif root is None or is_empty(root):
                root = node
            elif not is_empty(node):
                remedy = "remove the `---` above this, or move what follows it to a file of its own"
                raise mistake("E006", "a second YAML document starts here, and a file holds one", node.span, remedy)
        return None if root is None or is_empty(root) else root

    def _span(self, event: Any) -> Span:
        size = len(self.text)
        return Span(self.file, min(event.start_mark.index, size), min(event.end_mark.index, size))

    def _on_event(self, event: Any) -> Node | None:
        """The node that this event finishes, if any."""
        if isinstance(event, yaml.ScalarEvent):
            return self._finish(event, self._scalar(event))
        if isinstance(event, yaml.AliasEvent):
            return self._alias(event)
        if isinstance(event, yaml.CollectionStartEvent):
            self._spend(self._span(event), 0, len(self.open) + 1)
            self.open.append(_OpenCollection(event))
        elif isinstance(event, yaml.CollectionEndEvent):
            opened = self.open.pop()
            return self._finish(opened.start, self._collection(opened, self._span(event)))
        return None

    def _spend(self, span: Span, characters: int, depth: int = 0) -> None:
        """Counts one node against the limits."""
        self.reached = span.end
        self.budget.nodes -= 1
        self.budget.characters -= characters
        if depth > limits.NESTING:
            raise too_deeply_nested(span)
        if self.budget.nodes < 0:
            raise too_many_nodes(span, "shorten it; an alias counts as all that it stands for")
        if self.budget.characters < 0:
            message = "with its aliases written out, the text is larger than the limit of 1 MB"
            raise mistake("E020", message, span, "name the repeated part under `define`")

    def _scalar(self, event: Any) -> Node:
        span = self._span(event)
        self._spend(span, len(event.value))
        if span.start in self.skipped:
            return _error_node(span)
        if not event.value and not event.style:
            return self._empty_value(span)
        if event.anchor or event.tag:
            properties = _PROPERTIES.match(self.text, span.start, span.end)
            span = Span(self.file, properties.end() if properties else span.start, span.end)
        return scalar_node(event.value, event.style or "", span, self.text[span.start : span.end])

    def _empty_value(self, span: Span) -> Node:
        """The node for a missing value. It has no text of its own, so it gets its key's span."""
        if colour := _UNQUOTED_COLOUR.match(self.text, span.end):
            span = Span(self.file, *colour.span(1))
            return self._error("E014", f"YAML takes `{colour[1]}` for a comment", span, f'quote it: `"{colour[1]}"`')
        siblings = self.open[-1].children if self.open else []
        if len(siblings) % 2 and isinstance(self.open[-1].start, yaml.MappingStartEvent):
            return Mapping({}, siblings[-1].span)
        return Mapping({}, Span(self.file, max(0, span.start - 1), span.end))

    def _finish(self, event: Any, node: Node) -> Node:
        if event.tag is not None:
            node = self._tagged(event, node)
        if event.anchor:
            self.anchors[event.anchor] = node
        return node

    def _tagged(self, event: Any, node: Node) -> Node:
        start = self.text.find("!", event.start_mark.index)
        tag = re.compile(r"[^\s,}]*").match(self.text, start)
        span = Span(self.file, start, tag.end() if tag else start + 1)
        if span.text.startswith(("!!", "!<")) or not isinstance(event, yaml.ScalarEvent):
            message = f"`{shortened(span.text)}` is a YAML tag, and only plain text, lists and mappings are allowed"
            return self._error("E012", message, span, "remove the tag")
        rest = shortened(self.text[start + 1 : self._span(event).end])
        remedy = f"to negate, write `not {rest}`; if `!` is meant as text, put it in quotes"
        return self._error("E012", "YAML takes `!` for the start of a tag", span, remedy)

    def _alias(self, event: Any) -> Node:
        span = self._span(event)
        if event.anchor in self.anchors:
            return self._copy(self.anchors[event.anchor], span, len(self.open))
        self._spend(span, 0)
        if any(opened.start.anchor == event.anchor for opened in self.open):
            message = f"`{shortened(span.text)}` stands inside what it refers to"
            return self._error("E013", message, span, "write the value out")
        remedy = "put it in quotes if it is text, or mark the earlier value with `&`"
        if len(self.report) < MAX_SUGGESTIONS:
            remedy = suggest(event.anchor, self.anchors, remedy)
        message = f"YAML takes `{shortened(span.text)}` for an alias, and no anchor has that name"
        return self._error("E013", message, span, remedy)

    def _copy(self, node: Node, alias: Span, depth: int) -> Node:
        if isinstance(node, Text):
            self._spend(alias, len(node.text))
            return node
        self._spend(alias, 0, depth + (not is_empty(node)))
        if isinstance(node, Sequence):
            return Sequence([self._copy(item, alias, depth + 1) for item in node.items], node.span, node.flow)
        entries = {}
        for name, entry in node.entries.items():
            self._spend(alias, len(name))
            entries[name] = Entry(entry.key, self._copy(entry.value, alias, depth + 1))
        return Mapping(entries, node.span, node.flow)

    def _collection(self, opened: _OpenCollection, end: Span) -> Node:
        start, children, flow = self._span(opened.start), opened.children, bool(opened.start.flow_style)
        span = start.to(end if flow or not children else children[-1].span)
        is_list = isinstance(opened.start, yaml.SequenceStartEvent)
        if flow and self._cut_at_a_comma(children, is_list):
            return _error_node(span)
        return Sequence(children, span, flow) if is_list else self._mapping(children, span, flow)

    def _cut_at_a_comma(self, children: list[Node], is_list: bool) -> bool:
        """Reports a call such as `[put(a, b)]`, which YAML reads as `put(a` and `b)`."""
        first: Text | None = None
        depth = 0
        for child in children:
            if isinstance(child, Text) and not child.style and not isinstance(child, ErrorNode):
                first = first if depth else child
                depth = max(0, depth + child.text.count("(") - child.text.count(")"))
                if first and first is not child and not depth:
                    span = first.span.to(child.span)
                    remedy = f"quote it, `{in_quotes(span.text)}`, or use the block form, without the "
                    message = f"YAML cuts this at the comma, because it is inside `{'[ ]' if is_list else '{ }'}`"
                    self._error("E015", message, span, remedy + ("brackets" if is_list else "braces"))
                    return True
        return False

    def _mapping(self, children: list[Node], span: Span, flow: bool) -> Node:
        entries: dict[str, Entry] = {}
        written: dict[str, Text] = {}
        for key, value in zip(children[::2], children[1::2], strict=True):
            if not isinstance(key, Text):
                remedy = "write one name before the `:`, in quotes if it starts with a bracket"
                message = "a key must be a name or a number, not a list, a mapping or nothing"
                self._error("E016", message, key.span, remedy)
                return _error_node(span)
            if isinstance(key, ErrorNode):
                return _error_node(span)
            if key.text in written:
                self._repeated(written[key.text], key)
                _merge_repeated(entries.get(key.text), value)
            elif key.text == "<<" and not key.style:
                if not self._merge(entries, value):
                    return _error_node(span)
            else:
                entries[key.text] = Entry(key, value)
            written.setdefault(key.text, key)
        return Mapping(entries, span, flow)

    def _repeated(self, first: Text, again: Text) -> None:
        message = f"`{shortened(again.text)}` is written twice, on lines {first.span.line} and {again.span.line}"
        if first.span.line == again.span.line:
            message = f"`{shortened(again.text)}` is written twice on line {first.span.line}"
        remedy = "keep one, join the two, or rename one"
        if again.text in ("do", "choose", "chance", "winner") and first.span.line != again.span.line:
            remedy += "; in a list, start each item with `- `"
        self._error("E011", message, again.span, remedy, f"the first is at {first.span}")

    def _merge(self, entries: dict[str, Entry], value: Node) -> bool:
        """Applies the value of a `<<` key. False if it is invalid."""
        for source in value.items if isinstance(value, Sequence) else [value]:
            if not isinstance(source, Mapping):
                if not isinstance(source, ErrorNode):
                    self._error("E013", "`<<` merges mappings, and this is not one", source.span, "write `<<: *anchor`")
                return False
            for name, entry in source.entries.items():
                entries.setdefault(name, entry)
        return True

    def _error(self, code: str, message: str, span: Span, remedy: str, *notes: str) -> ErrorNode:
        self.report.append(Diagnostic(code, message, span, remedy, notes))
        if len(self.report) >= MAX_READING_ERRORS:
            raise Mistake()
        return _error_node(span)


def _merge_repeated(first: Entry | None, again: Node) -> None:
    """Keeps what a repeated section declares, so that uses of those names are not reported as well."""
    if first and isinstance(first.value, Mapping) and isinstance(again, Mapping):
        for name, entry in again.entries.items():
            first.value.entries.setdefault(name, entry)


def too_many_nodes(span: Span, remedy: str) -> Mistake:
    message = f"there are more than {limits.YAML_NODES:,} keys and values, which is the limit"
    return mistake("E021", message, span, remedy)


def too_deeply_nested(span: Span) -> Mistake:
    message = f"lists and mappings are nested more than {limits.NESTING} deep, which is the limit"
    return mistake("E022", message, span, "flatten it, or check for brackets that are never closed")


def _error_node(span: Span) -> ErrorNode:
    return ErrorNode("", "", span)
