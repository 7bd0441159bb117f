"""Checks a merged document against the schema, and removes each invalid part so that checking can go on."""

import re
from itertools import islice, pairwise
from typing import Any

from jsonschema import Draft7Validator, ValidationError

from gamedef.dsl.diagnostics import MAX_READING_ERRORS, Diagnostic, Mistake, in_quotes, listing, shortened, suggest
from gamedef.dsl.reading.key_errors import missing_key, subject, unknown_key
from gamedef.dsl.reading.nodes import (
    Document,
    ErrorNode,
    Mapping,
    Node,
    Path,
    Sequence,
    Text,
    entries,
    has_card_data,
    in_pack,
    is_empty,
    is_prose,
    part,
    phases_root,
    walk,
)
from gamedef.dsl.reading.schema import Schema, merged_schema
from gamedef.dsl.reading.short_forms import PHASE_KINDS
from gamedef.dsl.source import Span

_MAX_SCHEMA_ERRORS = 3 * MAX_READING_ERRORS  # one mistake can break the schema in several ways
_CURLY_QUOTES = "“”„‘’"
_CONDITIONS = ("when", "while", "ensure")
_NEED_A_VALUE = (*_CONDITIONS, "by", "times", "winner", "seen_by")
_TYPE_LABELS = {"string": "text", "integer": "a whole number", "boolean": "`true` or `false`"}
_TYPE_LABELS |= {"array": "a list", "object": "a mapping"}
_COMMENTED_MARK = re.compile(r"^ +(#):[ ]", re.MULTILINE)


def _as_json(node: Node) -> Any:
    if isinstance(node, Text):
        return node.value
    if isinstance(node, Sequence):
        return [_as_json(item) for item in node.items]
    return {key: _as_json(entry.value) for key, entry in node.entries.items()}


def _removable_part(path: Path) -> Path:
    """The smallest part around this path that can be removed as a whole, such as an action, a variable or a phase."""
    if holder := phases_root(path):
        size = len(holder) + 1
        while path[size : size + 1] == ("phases",) and len(path) > size + 1:
            size += 2
        return path[:size]
    if path[:2] in (("board", "legend"), ("components", "dice"), ("components", "cards")) and len(path) > 2:
        return path[:3]
    return path[:1] if path[0] in ("players", "board", "name", "about", "format", "payoff") else path[:2]


def _holds_steps(path: Path) -> bool:
    """Whether the path is in a list of phases or of end rules."""
    return bool(phases_root(path)) or path[0] == "end"


def _described(node: Node) -> str:
    if isinstance(node, Text):
        return f"`{shortened(node.text)}`" if node.text.strip() else "empty text"
    if isinstance(node, Sequence):
        return f"a list of {len(node.items)}"
    return "empty" if is_empty(node) else "a mapping"


class ShapeChecker:
    def __init__(self, document: Document, report: list[Diagnostic]) -> None:
        self.root, self.dropped, self.report = document.root, document.dropped, report
        self.nodes = dict(walk(self.root))
        self.to_remove: set[Path] = set()  # the parts to take out of the tree
        self.reported: set[Path] = set()  # parts with a reported error: nothing in them is reported again

    def check(self) -> None:
        self._check_texts()
        self._check_indentation()
        self._check_split_rules()
        self._check_schema()
        self._check_phases_and_conditions()
        self._check_board()
        self.dropped |= self.to_remove
        if self.to_remove:
            self._prune(self.root, ())

    def _is_reported(self, path: Path) -> bool:
        return bool(self.reported) and any(path[:size] in self.reported for size in range(1, len(path) + 1))

    def _error(self, diagnostic: Diagnostic) -> None:
        self.report.append(diagnostic)
        if len(self.report) >= MAX_READING_ERRORS:
            raise Mistake()

    def _reject(self, path: Path, code: str, message: str, span: Span, remedy: str) -> None:
        if not self._is_reported(path):
            self._error(Diagnostic(code, message, span, remedy))
        self._discard(path)

    def _discard(self, path: Path) -> None:
        """Marks the part around this path for removal, with no message."""
        self.reported.add(path)
        self.to_remove.add(_removable_part(path))

    def _key(self, path: Path) -> Text | None:
        parent = self.nodes[path[:-1]] if path else None
        return parent.entries[str(path[-1])].key if isinstance(parent, Mapping) else None

    def _check_texts(self) -> None:
        with_data = {
            pack.key.text for pack in entries(part(self.root, "components", "cards")) if has_card_data(pack.value)
        }
        for path, node in self.nodes.items():
            if isinstance(node, ErrorNode):
                self._discard(path)
            elif path and path[0] != "display":
                is_free = is_prose(path) or path[-1] in ("name", "about", "map") or "check" in path
                is_title = path[0] == "rules" or in_pack(path) > 1 and path[2] in with_data
                for text in (None if is_title else self._key(path), None if is_free else node):
                    if isinstance(text, Text) and len(text.text) > 1 and text.text[0] in _CURLY_QUOTES:
                        remedy = 'type straight quotes, `"`, or none at all'
                        self._reject(path, "E017", f"`{text.text[0]}` is a curly quote", text.span_of(0, 1), remedy)
                        self.dropped.add((*path[:-1], text.text.strip(_CURLY_QUOTES)))

    def _check_indentation(self) -> None:
        """Reports a section that is indented into the one above, and an action's keys that are not indented enough."""
        sections = merged_schema()["properties"]
        for section in ("options", "state", "actions", "define", "tables", "types", "routines", "measures"):
            holder = self.root.get(section)
            if not isinstance(holder, Mapping):
                continue
            inner_keys = sections[section]["additionalProperties"].get("properties", ())
            owner = None
            for name, entry in holder.entries.items():
                if name in ("players", "actions", "turn", "end") and name not in self.root.entries:
                    message = f"`{name}` is indented, which makes it part of `{section}`"
                    self._reject((section, name), "E107", message, entry.key.span, "remove its indentation")
                    self.dropped.add((name,))
                elif section == "actions" and name in inner_keys and not isinstance(entry.value, Mapping):
                    if not owner or (section, owner) not in self.reported:
                        message = f"`{name}` stands where an action's name should"
                        remedy = f"indent it further than `{shortened(owner)}`" if owner else "write a name above it"
                        self._reject((section, name), "E107", message, entry.key.span, remedy)
                    self._discard((section, name))
                    self._discard((section, owner) if owner else (section,))
                else:
                    owner = name

    def _check_split_rules(self) -> None:
        """Reports one end rule that is written as two items of the list."""
        rules = self.root.get("end")
        for at, (first, second) in enumerate(pairwise(rules.items if isinstance(rules, Sequence) else ())):
            if not isinstance(first, Mapping) or not isinstance(second, Mapping) or not second.entries:
                continue
            keys = [*first.entries, *second.entries]
            if (
                first.entries
                and len(set(keys)) == len(keys)
                and set(keys) <= {"name", "about", "says", "when", "winner"}
            ):
                key = next(iter(second.entries.values())).key
                message = f"the `-` before `{shortened(key.text)}` starts a new end rule"
                self._reject(("end", at + 1), "E107", message, key.span, "remove it: a rule has one `-`, at its start")
                self._discard(("end", at))

    def _check_schema(self) -> None:
        validator = Draft7Validator(merged_schema())
        errors = list(islice(validator.iter_errors(_as_json(self.root)), _MAX_SCHEMA_ERRORS + 1))
        errors.sort(key=lambda error: self.nodes[tuple(error.absolute_path)].span.start)
        # Unknown keys first: a mistyped key explains a missing one.
        for error in sorted(errors, key=lambda error: error.validator != "additionalProperties"):
            self._schema_error(error)
        if len(errors) > _MAX_SCHEMA_ERRORS:
            raise Mistake()

    def _schema_error(self, error: ValidationError) -> None:
        path: Path = tuple(error.absolute_path)
        node = self.nodes[path]
        schema: Schema = error.schema if isinstance(error.schema, dict) else {}
        if self._is_reported(path):
            return
        if error.validator == "additionalProperties" and isinstance(node, Mapping):
            self._unknown_keys(path, node, schema)
        elif error.validator == "required" and isinstance(node, Mapping):
            for key in schema["required"]:
                if key not in node.entries:
                    self._missing(path, node, key)
        elif error.validator == "enum":
            choices = [str(choice) for choice in schema["enum"]]
            remedy = suggest(node.text if isinstance(node, Text) else "", choices)
            self._reject(path, "E104", f"{subject(path)} cannot be {_described(node)}", node.span, remedy)
        else:
            self._wrong_type(path, node, schema)

    def _unknown_keys(self, path: Path, node: Mapping, schema: Schema) -> None:
        known = schema.get("properties", {})
        missing = [key for key in schema.get("required", ()) if key not in node.entries]
        cut: set[Path | None] = set()  # the values that are reported already as cut at a comma
        for key, entry in node.entries.items():
            if key in known:
                continue
            diagnostic, meant = unknown_key(path, node, entry, known, missing)
            if not self._is_reported((*path, key)) and not (diagnostic.code == "E015" and meant in cut):
                self._error(diagnostic)
            self.reported.add((*path, key))
            self.to_remove.add((*path, key))
            if meant and diagnostic.code == "E015":
                cut.add(meant)
                self._discard(meant)
            elif meant and meant not in self.nodes:
                self.dropped.add(meant)

    def _missing(self, path: Path, node: Mapping, key: str) -> None:
        if (*path, key) not in self.dropped:
            self._error(missing_key(path, node, key, self.nodes[path[:-1]] if path else None))
        self.dropped.add((*path, key))
        if path:
            self.to_remove.add(_removable_part(path))

    def _wrong_type(self, path: Path, node: Node, schema: Schema) -> None:
        types = schema.get("type", [])
        wanted = schema.get("title") or " or ".join(_TYPE_LABELS[t] for t in ([types] if type(types) is str else types))
        span, remedy = node.span, f"write {wanted}"
        first = next(iter(node.entries.values()), None) if isinstance(node, Mapping) else None
        if is_prose(path) and isinstance(node, Mapping) and node.flow:
            remedy = f"YAML takes a `{{` at the start for a mapping: write `{in_quotes(node.span.text)}`"
        elif isinstance(node, Text) and (run_on := re.match(r"-?\w+:(?=\S)|-(?=[^\W\d])", node.text)):
            remedy = f"put a space after `{shortened(run_on.group())}`"
        elif isinstance(node, Text) and phases_root(path) and _removable_part(path) == path:
            remedy = f"write `- {self._phase_for(node.text)}`" if node.text.strip() else remedy
        elif isinstance(node, Sequence) and phases_root(path) and path[-1] == "run":
            remedy = "a `run` runs one routine: give each a phase of its own"
        elif first and re.match(r"-\w", first.key.text):
            remedy = "put a space after the `-`"
        elif first and types == "array" and _holds_steps(path) and first.key.text not in _item_keys():
            remedy += "; only a file with `extends` can change its base's by name"
        elif first and isinstance(node, Mapping) and not node.flow and "string" in types:
            remedy = f"YAML takes `{shortened(first.key.text)}:` for a key; put the text in quotes, or {remedy}"
        elif isinstance(node, Sequence) and not node.flow and types == "object":
            remedy = f"remove the `- ` before each entry, and {remedy}"
        elif isinstance(node, Text) and types == "array" and "," in node.text:
            remedy = f"put it in square brackets: `[{shortened(node.text)}]`"
        if not isinstance(node, Text) and not node.flow and (key := self._key(path)) and key.span.file is span.file:
            span = key.span
        self._reject(path, "E103", f"{subject(path)} cannot be {_described(node)}", span, remedy)

    def _phase_for(self, text: str) -> str:
        """The phase that an author who wrote only its value probably meant."""
        if text.partition("(")[0] in (entry.key.text.partition("(")[0] for entry in entries(self.root.get("routines"))):
            return f"run: {shortened(text)}"
        if re.fullmatch(r"\w+(, *\w+)*", text):
            return f"choose: [{shortened(text)}]" if "," in text else f"choose: {shortened(text)}"
        return "do: |" if "\n" in text else f"do: {shortened(text)}"

    def _check_phases_and_conditions(self) -> None:
        for path, node in self.nodes.items():
            if path == ("payoff",) and is_empty(node):
                self._reject(path, "E105", "`payoff` has no value", node.span, "write an expression, or remove the key")
            elif path[0::2] == ("measures", "value") and len(path) == 3 and is_empty(node):
                self._reject(path, "E105", "`value` is empty", node.span, "write an expression after the `:`")
            is_part = len(path) > 1 and (_holds_steps(path) or path[0] in ("actions", "state"))
            if not is_part or _removable_part(path) != path or not isinstance(node, Mapping) or self._is_reported(path):
                continue
            if phases_root(path):
                self._check_phase_kind(path, node)
            for key in _NEED_A_VALUE:
                value = node.get(key)
                if value is not None and is_empty(value):
                    remedy = "write an expression after the `:`; note that YAML takes ` #` for the start of a comment"
                    self._reject((*path, key), "E105", f"`{key}` has no value", value.span, remedy)
                elif isinstance(value, Sequence) and key in _CONDITIONS and (path[0], key) != ("actions", "when"):
                    message = f"this `{key}` takes one condition, not a list"
                    self._reject((*path, key), "E103", message, value.span, "join the conditions with `and`")

    def _check_phase_kind(self, path: Path, phase: Mapping) -> None:
        kinds = [key for key in phase.entries if key in PHASE_KINDS]
        if len(kinds) > 1:
            message = f"this phase has both `{kinds[0]}` and `{kinds[1]}`, and a phase does one thing"
            remedy = f"start a new phase with `- {kinds[1]}:`, or list both under `phases`"
            self._reject(path, "E106", message, phase.entries[kinds[1]].key.span, remedy)
        elif not kinds and ("says" not in phase.entries or any((*path, key) in self.reported for key in phase.entries)):
            if any((*path, key) in self.reported for key in phase.entries):  # a mistyped kind, reported already
                self._discard(path)
            remedy = f"give it one of {listing(PHASE_KINDS)}; a key of the phase above has no `-` of its own"
            self._reject(path, "E106", "this phase does nothing", phase.span, remedy)

    def _check_board(self) -> None:
        board = self.root.get("board")
        if not isinstance(board, Mapping):
            return
        drawing, grid, links = board.get("map"), board.get("grid"), board.get("links")
        if isinstance(drawing, Text) and drawing.style in ("", ">"):
            written = drawing.span.text.partition("\n")[2] if drawing.style else drawing.span.text
            if _count_rows(written) > _count_rows(drawing.text):
                remedy = "write `map: |`, with the rows on the lines below"
                self._reject(("board", "map"), "E018", "YAML joins the rows of this map into one", drawing.span, remedy)
        if isinstance(links, Sequence) and isinstance(grid, Text) and grid.text in ("square", "hex", "polar"):
            remedy = "write `grid: graph`; a square board takes `links: orthogonal` or `links: directions`"
            self._reject(("board", "links"), "E103", "only a graph has a list of links", links.span, remedy)
        if (legend := board.entries.get("legend")) and isinstance(drawing, Text) and "#" in drawing.text.split():
            file = legend.key.span.file
            mark = _COMMENTED_MARK.search(file.text, legend.key.span.end)
            if mark and ("board", "legend", "#") not in self.nodes:
                span = Span(file, *mark.span(1))
                self._reject(("board", "legend", "#"), "E014", "YAML takes `#` for a comment", span, 'quote it: `"#"`')

    def _prune(self, node: Node, path: Path) -> None:
        if isinstance(node, Sequence):
            for at, item in enumerate(node.items):
                self._prune(item, (*path, at))
            node.items = [item for at, item in enumerate(node.items) if (*path, at) not in self.to_remove]
        elif isinstance(node, Mapping):
            node.entries = {key: entry for key, entry in node.entries.items() if (*path, key) not in self.to_remove}
            for key, entry in node.entries.items():
                self._prune(entry.value, (*path, key))


def _count_rows(text: str) -> int:
    return sum(bool(line.strip()) for line in text.split("\n"))


def _item_keys() -> set[str]:
    """The keys that a phase or an end rule may have."""
    definitions = merged_schema()["definitions"]
    return {*definitions["phase"]["properties"], *definitions["rule"]["properties"]}
