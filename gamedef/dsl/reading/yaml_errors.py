"""Writes the message for a YAML syntax error from the text around it, and finds the value to skip in order to go on."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import yaml

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import Diagnostic, in_quotes, shortened
from gamedef.dsl.reading.composer import too_deeply_nested
from gamedef.dsl.source import SourceFile, Span

_LINE = re.compile(
    r"""(?P<indent>[ \t]*)(?P<dashes>(?:-[ ]+)*)
        (?:(?P<key>"[^"]{0,200}"|'[^']{0,200}'|[^\s"'\[{\#][^:\#]{0,200}):(?:[ ]+|$))?""",
    re.VERBOSE,
)
_BLOCK_HEADER = re.compile(r"[|>][-+]?(?: +#.*| *)")
_FLOW_PIECE = re.compile(r"""(?<![\w)\]\\])(?:"(?:[^"\\]|\\.)*+"|'[^']*+')|(?<=[\s,\[{])#.*|[\[\]{}]""")
_STATEMENT = re.compile(r"(?:if|elif|else|for|while|let|return)\b|.*(?:[^=!<>]=[^=]|\))")
_CLOSERS = {"[": "]", "{": "}"}


@dataclass
class Diagnosis:
    diagnostic: Diagnostic
    skip: tuple[int, int] | None = None  # the invalid value's offsets, if the rest can be read without it


class _Line:
    """A line taken apart as `- key: value`. Its `number` counts from 0."""

    def __init__(self, number: int, start: int, text: str) -> None:
        self.number, self.start, self.text = number, start, text
        parts = _LINE.match(text)
        assert parts
        self.indent, self.is_item = parts.end("indent"), bool(parts["dashes"])
        self.key: str = (parts["key"] or "").strip()
        self.key_column = parts.end("dashes")
        self.value_start = self.start + parts.end()
        self.value = "" if self.text.startswith("#", parts.end()) else self.text[parts.end() :].rstrip()
        self.content = re.split(r"\s#(?:\s|$)", self.value)[0].rstrip()  # the value without its comment
        self.depth = self.key_column if self.key else self.indent  # its value's lines are indented further than this


class YamlFailure:
    """Where the parser failed in `text`, which is the file's text with the values skipped so far blanked out."""

    def __init__(self, file: SourceFile, text: str, error: yaml.MarkedYAMLError) -> None:
        self.file, self.text, self.rows = file, text, text.split("\n")
        self.problem, self.context = error.problem or "", error.context or ""
        self.at = min(error.problem_mark.index if error.problem_mark else 0, len(text))
        self.began = min(error.context_mark.index, len(text)) if error.context_mark else self.at
        # A scanner error is noticed late: its cause is at the start of the token.
        if "scanning" in self.context and not self.text.startswith("\t", self.at):
            self.at = self.began
        self.line = self._line_at(self.began if "flow" in self.context and "node" not in self.context else self.at)
        self.parents = list(islice(self._parents(self.line), 64))
        self.chain = [*reversed(self.parents), self.line]  # from the outermost line to the failing one

    def diagnose(self) -> Diagnosis:
        """Looks for each cause in turn. The first diagnosis yielded wins."""
        causes = (
            self.tab,
            self.block_indent,
            self.statements,
            self.brackets,
            self.quotes,
            self.symbol,
            self.colon,
        )
        return next((diagnosis for cause in causes for diagnosis in cause()), None) or self.indentation()

    def _line(self, number: int) -> _Line:
        return _Line(number, self.file.line_starts[number], self.rows[number])

    def _line_at(self, at: int) -> _Line:
        return self._line(Span(self.file, at, at).line - 1)

    def _non_blank(self, numbers: range) -> Iterator[_Line]:
        return (self._line(number) for number in numbers if self.rows[number].strip()[:1] not in ("", "#"))

    def _above(self, line: _Line) -> Iterator[_Line]:
        return islice(self._non_blank(range(line.number - 1, -1, -1)), 5_000)

    def _below(self, line: _Line) -> Iterator[_Line]:
        return islice(self._non_blank(range(line.number + 1, len(self.rows))), 5_000)

    def _parents(self, line: _Line) -> Iterator[_Line]:
        """The lines whose values hold this line, from the inside out."""
        indent = line.indent
        for above in self._above(line):
            if above.indent < indent:
                if above.depth < indent:
                    yield above
                indent = above.indent

    def _value_extent(self, line: _Line) -> tuple[int, int] | None:
        """From the start of a line's value to the end of the last line that continues it."""
        if not line.key and not line.is_item:
            return None
        start, last = line.value_start if line.value else None, line
        for below in self._below(line):
            if below.indent <= line.depth and below.text.strip() not in ("]", "}"):
                break
            start, last = start or below.start + below.indent, below
        return None if start is None else (start, last.start + len(last.text))

    def _error(self, code: str, message: str, at: int, size: int, help: str, skip: _Line | None = None) -> Diagnosis:
        diagnostic = Diagnostic(code, message, Span(self.file, at, min(at + size, len(self.text))), help)
        return Diagnosis(diagnostic, self._value_extent(skip) if skip else None)

    def tab(self) -> Iterator[Diagnosis]:
        for line in (self._line_at(self.at), self.line):
            if tab := re.match(r"[ -]*\t", line.text):
                lines = len(re.findall(r"(?m)^ *\t", self.text))
                remedy = "type spaces instead, two for each level" + f", on all {lines} such lines" * (lines > 1)
                yield self._error("E019", "a tab cannot indent a line in YAML", line.start + tab.end() - 1, 1, remedy)
        if self.text.startswith("\t", self.at):
            yield self._error("E019", "a tab cannot stand here in YAML", self.at, 1, "type a space instead")

    def block_indent(self) -> Iterator[Diagnosis]:
        for parent in self.parents:
            if not _BLOCK_HEADER.fullmatch(parent.value) or not (extent := self._value_extent(parent)):
                continue
            rows = [row for row in self.text[extent[0] : extent[1]].split("\n")[1:] if row.strip()]
            indents = [len(row) - len(row.lstrip(" ")) for row in rows]
            if indents and min(indents) < indents[0]:
                header = f"|{min(min(indents) - parent.depth, 9)}"
                message = "the first line of this block is indented further than a later one"
                remedy = "indent no line less than the first"
                if parent.key == "map":
                    message = "the first row of this map is indented further than a later one"
                    remedy = f"write `map: {header}`, which tells YAML where the rows begin"
                at = parent.value_start if parent.key == "map" else self.line.start + self.line.indent
                yield self._error("E023", message, at, 1, remedy, parent)

    def statements(self) -> Iterator[Diagnosis]:
        for outer, line in zip([None, *self.chain], self.chain, strict=False):
            if line.key == "map" and line is not self.line and line.value[:1] not in ("|", ">", '"', "'"):
                remedy = "write `map: |`, with the rows on the lines below"
                at = line.start + line.indent
                yield self._error("E018", "YAML cannot read these rows as a map", at, 3, remedy, line)
            if line.key != "do" and not (outer and outer.key == "define" and outer.indent == 0 and line.key):
                continue
            inside = self.chain[self.chain.index(line) + 1 :]
            if line.value[:1] in (*"|>[{\"'*&",) or inside and (inside[0].is_item or _is_entry(self.line)):
                return
            if inside or "mapping values" in self.problem and self.at >= line.value_start:
                at, remedy = self.at, f"write `{shortened(line.key)}: |`, and the statements on indented lines below it"
                if self.text.startswith(":", at):
                    yield self._error("E024", "YAML takes this `:` for the end of a key", at, 1, remedy, line)
                yield self._error("E024", "YAML cannot read these lines as statements without `|`", at, 1, remedy, line)

    def brackets(self) -> Iterator[Diagnosis]:
        bracketed = [line for line in self.chain if line.value[:1] in _CLOSERS]
        for line in self.chain:
            if _BLOCK_HEADER.fullmatch(line.value):
                return
            if line in bracketed:
                yield from self._flow(line)
        if "flow" not in self.context:
            return
        outermost = next(iter(bracketed), None)
        if key := re.search(r" (\w+):$", self.text[max(0, self.at - 40) : self.at + 1]):
            at, remedy = self.at - len(key[1]), "add `,`; or, if the `:` is part of a text, put that in quotes"
            yield self._error("E026", f"a comma is missing before `{key[1]}`", at, len(key[1]), remedy, outermost)
        remedy = "put commas between items, quote any that holds a bracket, and close every bracket"
        yield self._error("E026", "YAML cannot read this, inside its own brackets", self.at, 1, remedy, outermost)

    def _flow(self, line: _Line) -> Iterator[Diagnosis]:
        """Pairs the brackets of a value that starts with one, looking for what YAML misreads."""
        start, end = self._value_extent(line) or (line.value_start, len(self.text))
        opened: list[int] = []
        for piece in _FLOW_PIECE.finditer(self.text, start, end):
            at, symbol = piece.start(), piece.group()
            if symbol in _CLOSERS:
                if opened and re.search(r"[^\s,:\[{] *$", self.text[max(start, at - 20) : at].rpartition("\n")[2]):
                    remedy = "put the whole expression in quotes, or use the block form, without the outer brackets"
                    message = f"YAML takes this `{symbol}` for one of its own brackets"
                    yield self._error("E025", message, at, 1, remedy, line)
                opened.append(at)
                if len(opened) > limits.NESTING:
                    raise too_deeply_nested(Span(self.file, at, at + 1))
            elif symbol[0] == "#" and re.match(r"#(?:\w|:)", symbol) and re.search(r"[\]}]", symbol):
                value = re.split(r"[\s,:\]}]", symbol)[0]
                message = f"YAML takes `{value}` for a comment"
                yield self._error("E014", message, at, len(value), f"quote it: `{in_quotes(value)}`", line)
            elif symbol in "]}" and opened:
                opener = self.text[opened[-1]]
                if symbol != _CLOSERS[opener]:
                    break
                first = opened.pop()
                rest = self.text[at + 1 : min(end, at + 200)].partition("\n")[0].strip()
                if rest[:1] not in ("", "#") and (not opened or rest[0] not in ",]}:"):
                    if rest.strip("]} ") == "":
                        yield self._error("E026", f"this `{rest[0]}` closes nothing", self.at, 1, "remove it", line)
                    whole = in_quotes(line.content if not opened else f"{opener}…{symbol} …")
                    remedy = f"an expression that starts with `{opener}` needs quotes: `{whole}`"
                    if opened and re.match(r"\w+: ", rest):
                        yield self._error("E026", "a comma is missing here", at + 1, 1, "add `,`", line)
                    message = f"YAML takes this `{opener}` for its own, and cannot read what follows the `{symbol}`"
                    yield self._error("E025", message, first, at + 1 - first, remedy, line)
                if not opened:
                    return
        if opened:
            opener = self.text[opened[-1]]
            remedy = f"add the missing `{_CLOSERS[opener]}`"
            yield self._error("E026", f"this `{opener}` is never closed", opened[-1], 1, remedy, line)

    def quotes(self) -> Iterator[Diagnosis]:
        if "escape" in self.problem or "hexdecimal" in self.problem:
            at = self.text.find("\\", self.began)
            remedy = "write `\\\\` for a backslash, or use single quotes"
            yield self._error("E027", "inside double quotes, `\\` starts an escape", at, 2, remedy, self.line)
        # A quote left open runs on to the next one, so the parser may stop many lines later.
        for line in (self.line, *islice(self._above(self.line), 40)):
            quote = line.value[:1]
            if quote not in ("'", '"') or any(_BLOCK_HEADER.fullmatch(o.value) for o in islice(self._parents(line), 1)):
                continue
            start, end = self._value_extent(line) or (line.value_start, line.start + len(line.text))
            closed = re.compile(r"""'(?:[^']|'')*+'|"(?:[^"\\]|\\[\s\S])*+\"""").match(self.text, start, end)
            if not closed:
                yield self._error("E027", f"this `{quote}` is never closed", start, 1, f"end it with `{quote}`", line)
            elif line is self.line and self.text[closed.end() : end].strip()[:1] not in ("", "#"):
                remedy = "quote the whole value, with the other kind of quote, or none of it; words need no quotes"
                message = "the value goes on after its closing quote"
                yield self._error("E027", message, closed.end() - 1, 1, remedy, line)

    def symbol(self) -> Iterator[Diagnosis]:
        """A key or a value that starts with a character that YAML reserves."""
        line = self.line
        if line.value[:1] in ("*", "&") and self.at > line.value_start and "mapping values" not in self.problem:
            self.at = line.value_start
        if line.text.startswith("```"):
            remedy = "remove this line, and its fellow at the other end"
            yield self._error("E028", "this is a Markdown fence, which is no part of YAML", line.start, 3, remedy)
        symbol = self.text[self.at : self.at + 1]
        if not symbol or symbol not in "*&!%@`|>?,]}-":
            return
        if self.at == line.start + line.key_column and line.key:
            message = f"YAML keeps `{symbol}` for itself at the start of a key"
            diagnosis = self._error("E028", message, self.at, 1, f"quote it: `{in_quotes(line.key)}:`")
            yield Diagnosis(diagnosis.diagnostic, (self.at, self.at + len(line.key)))
        if self.at == line.value_start and (line.key or line.is_item or symbol != "-") or "scanning" in self.context:
            remedy = f"quote it, as in `{in_quotes(line.content if self.at == line.value_start else symbol)}`"
            if symbol in "|>" and len(line.value) > 1:
                remedy = f"start the text on the line below `{symbol}`, indented, or {remedy}"
            elif symbol == "-":
                remedy = f"start a list on the line below, or {remedy}"
            elif symbol == "!":
                remedy = f"to negate, write `not`; otherwise {remedy}"
            message = f"YAML keeps `{symbol}` for itself at the start of a value"
            yield self._error("E028", message, self.at, 1, remedy, line)

    def colon(self) -> Iterator[Diagnosis]:
        line = self.line
        if "simple key" in self.context:
            yield self._no_colon(line)
        if "mapping values" not in self.problem:
            return
        if line.key and self.at >= line.value_start and line.value:
            if line.value[0] in "“”„‘’":
                remedy = 'type straight quotes, `"`'
                yield self._error("E017", f"`{line.value[0]}` is a curly quote", line.value_start, 1, remedy, line)
            remedy = f"put the text in quotes, `{in_quotes(line.content)}`, or write `|` and put it on the next line"
            if re.match(r"(?:if|for|while) ", line.value) and line.key not in ("about", "name"):
                remedy = "statements go in a block, after `|`; a condition is written alone, without `if` and `:`"
            yield self._error("E024", "YAML takes this `:` for the end of a key", self.at, 1, remedy, line)
        above = next(self._above(line), None)
        if above and not above.key and not (self.parents and self.parents[0].key and self.parents[0].value):
            yield self._no_colon(above)
        if self.parents and self.parents[0].key in ("about", "name") and not _is_entry(line):
            remedy = f"write `{self.parents[0].key}: >`, and the text on indented lines below it"
            yield self._error("E024", "YAML takes this `:` for the end of a key", self.at, 1, remedy, self.parents[0])

    def _no_colon(self, line: _Line) -> Diagnosis:
        content = line.text[line.key_column :].rstrip()
        remedy = "write `KEY: VALUE`, or indent the line further if it continues the one above"
        if run_on := re.match(r"\w+:(?=\S)|-(?=\w)", content):
            remedy = f"put a space after `{shortened(run_on.group())}`"
        elif "：" in content:
            remedy = "type `: ` in place of the full-width `：`"
        elif re.fullmatch(r"\w+", content):
            remedy = f"write `{shortened(content)}:`"
        elif content.startswith(("//", ";", "/*")):
            remedy = "a comment starts with `#`"
        message = "this line should start with a key, a `:` and a space"
        return self._error("E029", message, line.start + line.key_column, len(content), remedy)

    def indentation(self) -> Diagnosis:
        line = self._line_at(self.at)
        at, above = line.start + line.indent, next(self._above(line), None)
        if "mapping values" in self.problem and above:
            remedy = f"line it up with the key on line {above.number + 1}, which has a value already"
            return self._error("E010", "this line is indented too far", at, len(line.key), remedy)
        if "block" in self.context and "scalar" not in self.context and self.at <= line.start + line.key_column:
            peer = next((other for other in self._above(line) if other.indent <= line.indent), None)
            if peer and peer.indent == line.indent and peer.is_item != line.is_item:
                remedy = "start every item of a list with `- `, and line an item's other keys up with its first"
                return self._error("E010", "list items and keys are mixed here", at, 1, remedy)
            remedy = "indent it exactly as far as the other keys or items that it belongs with"
            return self._error("E010", "this line lines up with no line above it", at, len(line.key), remedy)
        remedy = "write `KEY: VALUE`, and put quotes round a value that holds `: `, ` #` or brackets"
        return self._error("E010", "YAML cannot read this", self.at, 1, remedy)


def _is_entry(line: _Line) -> bool:
    """Whether a line looks like `key: value` rather than a statement or a sentence."""
    return line.key.isidentifier() and line.key.islower() and not _STATEMENT.match(line.key)
