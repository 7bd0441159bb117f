"""Reads a CSV file of cards into the mapping that it stands for."""

import csv
import re
from collections.abc import Iterator
from contextlib import suppress
from io import StringIO
from itertools import takewhile
from typing import NamedTuple

from gamedef.dsl.diagnostics import MAX_READING_ERRORS, Diagnostic, Mistake, mistake, shortened
from gamedef.dsl.reading.cells import as_word, is_capitalised, is_text, tidied, truth_value, whole_number, word_of_key
from gamedef.dsl.reading.composer import SizeBudget, too_many_nodes
from gamedef.dsl.reading.nodes import Cell, Entry, Mapping, Node, Text
from gamedef.dsl.source import Sheet, SourceFile, Span

_SEPARATORS = ",;\t"
_SEPARATOR_LINE = re.compile(r'"?sep=([^\w\s"]|\t)"?[,;\t]*\n', re.IGNORECASE)  # which Excel obeys, and does not show
_SPACES = re.compile(" *")
_FORBIDDEN = re.compile("[\x00-\x08\x0e-\x1b\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
# What other alphabets look like when they are read as Windows-1252, and what is left of a letter that was lost.
_GARBLED = re.compile("[À-ÿ]{4}|[a-zA-Z][³¹¿¯£¥][a-z]|[a-zA-Z]\\?[a-z]|\\?{3}|[ÃÂ][\xa1-\xbf]|â€|\ufffd")
_COPIES = ("count", "qty", "quantity")


class _Field(NamedTuple):
    typed: str
    span: Span


_Row = dict[int, _Field]  # by column, without the empty cells


class _Header(NamedTuple):
    separator: str
    start: int
    row: int
    cells: list[str]


def _find_header(file: SourceFile) -> _Header | None:
    """The first row that has a cell `name`, with the separator that gives it the most cells."""
    hint, found = _SEPARATOR_LINE.match(file.text), list[_Header]()
    for separator in dict.fromkeys((hint[1] if hint else "") + _SEPARATORS):
        stream = StringIO(file.text, newline="\n")
        start, last = (
            stream.seek(hint.end() if hint else 0),
            min((each.start for each in found), default=len(file.text)),
        )
        with suppress(csv.Error):
            for row, cells in enumerate(csv.reader(stream, delimiter=separator, skipinitialspace=True), 1):
                if start > last:
                    break
                if "name" in "".join(cells).lower() and any(tidied(cell).lower() == "name" for cell in cells):
                    found.append(_Header(separator, start, row, cells))
                    break
                start = stream.tell()
    return min(found, key=lambda header: (header.start, -len(header.cells)), default=None)


def headings(file: SourceFile) -> set[str]:
    """As words. There are none if the file has no header."""
    header = _find_header(file)
    return set(map(as_word, header.cells)) if header else set()


def _rows(sheet: Sheet, header: _Header) -> Iterator[_Row]:
    """The header and the rows below it, unless empty. `csv` does not say where a cell is, so this works that out."""
    text = sheet.text.removesuffix("\x1a")  # how DOS tools end a file
    stream = StringIO(text, newline="\n")
    at, row = stream.seek(header.start), header.row
    try:
        for cells in csv.reader(stream, delimiter=header.separator, skipinitialspace=True, strict=True):
            fields = {}
            for column, cell in enumerate(cells if any(cells) else ()):
                at = spaces.end() if (spaces := _SPACES.match(text, at)) else at
                end = at + len(cell) + (cell.count('"') + 2) * text.startswith('"', at)
                if cell.strip() and (typed := tidied(cell)):
                    fields[column] = _Field(typed, Span(sheet, at, end))
                    sheet.cells.append((at, row, column))
                at = end + 1
            if fields:
                yield fields
            at, row = stream.tell(), row + 1
    except csv.Error as error:
        raise _bad_quotes(sheet, header.separator, at, row, str(error)) from None


def _bad_quotes(sheet: Sheet, separator: str, at: int, row: int, cause: str) -> Mistake:
    """The error for the first cell of a row that `csv` cannot read."""
    mark, most = re.escape(separator), csv.field_size_limit()
    sound, column = re.compile(rf' *+(?:"(?:[^"]|""){{0,{most}}}+"|(?!")[^{mark}\n]{{0,{most}}}+){mark}'), 0
    while found := sound.match(sheet.text, at):
        at, column = found.end(), column + 1
    sheet.cells.append((at, row, column))
    message = "this cell's quotes do not close at its end"
    if "limit" in cause:
        message = f"this cell has over {most:,} characters, or its quotes are never closed"
    return mistake(
        "E461", message, Span(sheet, at, at + 1), 'put the whole cell in quotes, and write `""` for one inside'
    )


def in_its_cell(span: Span) -> Span:
    """The same place, in a file that knows its rows and columns."""
    sheet = Sheet(span.file.name, span.file.text)
    if header := _find_header(sheet):
        with suppress(Mistake):
            list(takewhile(lambda _: sheet.cells[-1][0] <= span.start, _rows(sheet, header)))
    return Span(sheet, span.start, span.end)


def no_header(name: str, path: Text) -> Mistake:
    """It shows nothing of the file, which may be a private one that a stranger's definition names."""
    remedy = "head the column of the cards' names with `name`, and separate cells by commas, semicolons or tabs"
    notes = [f"it is named at {path.span}"]
    return mistake("E460", f"no row of `{name}` has a cell `name`", Span(SourceFile(name, ""), 0, 0), remedy, notes)


class SheetReader:
    """Reports the errors of all the rows together, in `report`, before it raises Mistake."""

    def __init__(self, file: SourceFile, budget: SizeBudget, report: list[Diagnostic], warnings: list[Diagnostic]):
        self.sheet, self.budget, self.report, self.warnings = Sheet(file.name, file.text), budget, report, warnings

    def read(self, path: Text) -> Mapping:
        """`path` is where the definition names the file."""
        errors = len(self.report)
        if not (found := _find_header(self.sheet)):
            raise no_header(self.sheet.name, path)
        header, *rows = self._table(found)
        names = self._check_header(header)
        rows = [row for row in rows if self._is_card(row, header, names)]
        self._check_repeats([row[names] for row in rows], "name")
        if not rows and len(self.report) == errors:
            self._error("E462", "there are no cards below this header", header[names], "give each card a row")
        if len(self.report) > errors:
            raise Mistake()
        self._warn(header, rows, names)
        return self._mapping(header, rows, names, path.span)

    def _table(self, header: _Header) -> list[_Row]:
        rows = []
        for row in _rows(self.sheet, header):
            self.budget.nodes -= 2 * len(row)  # a key and a value for each cell
            if self.budget.nodes < 0:
                raise too_many_nodes(next(iter(row.values())).span, "shorten it; each cell counts as two")
            for field in row.values():
                if hidden := _FORBIDDEN.search(field.typed):
                    self._error("E030", f"this cell holds the hidden character `{hidden[0]}`", field, "remove it")
            rows.append(row)
        return rows

    def _check_header(self, header: _Row) -> int:
        """Returns the column of the names."""
        self._check_repeats(list(header.values()), "heading")
        return next(column for column, field in header.items() if field.typed.lower() == "name")

    def _check_repeats(self, fields: list[_Field], noun: str) -> None:
        firsts: dict[str, _Field] = {}
        for field in fields:
            word = word_of_key(field.typed)
            if (first := firsts.setdefault(word, field)) is not field:
                message, note = f"the {noun} `{shortened(word)}` is repeated", f"the first is at {first.span}"
                remedy = "rename one, or keep one and give it `copies`" if noun == "name" else "rename one"
                self._error("E463", message, field, remedy, note)

    def _is_card(self, row: _Row, header: _Row, names: int) -> bool:
        if stray := next((field for column, field in row.items() if column not in header), None):
            remedy = "give its column a heading; if it is the rest of the cell before, put that cell in quotes"
            self._error("E462", f"`{shortened(stray.typed)}` is in a column with no heading", stray, remedy)
        elif names not in row:
            remedy = f"name the card under `{header[names].typed}`, or remove the row"
            self._error("E462", "this row has no name", next(iter(row.values())), remedy)
        else:  # a header may be repeated, for each printed page
            return any(field.typed != header[column].typed for column, field in row.items())
        return False

    def _warn(self, header: _Row, rows: list[_Row], names: int) -> None:
        by_word = {as_word(field.typed): field for field in header.values()}
        if "copies" not in by_word and (meant := next((by_word[word] for word in _COPIES if word in by_word), None)):
            message = f"`{meant.typed}` is an attribute like any other, so the pack has one of each card"
            self.warnings.append(Diagnostic("W110", message, meant.span, "if it says how many, head it `copies`"))
        fields = (field for row in (header, *rows) for field in row.values())
        if garbled := next((f for f in fields if "://" not in f.typed and _GARBLED.search(f.typed)), None):
            message = f"`{shortened(garbled.typed)}` looks like text that was saved in another encoding"
            self.warnings.append(Diagnostic("W111", message, garbled.span, "save the spreadsheet as CSV in UTF-8"))
        last = rows[-1][names]
        if as_word(last.typed) in ("total", "totals", "sum", "grand_total"):
            message = f"the last row makes a card called `{last.typed}`"
            remedy = "if it adds up the others, remove it or move it above the header"
            self.warnings.append(Diagnostic("W112", message, last.span, remedy))

    def _mapping(self, header: _Row, rows: list[_Row], names: int, span: Span) -> Mapping:
        columns: dict[int, list[_Field]] = {column: [] for column in header}
        for row in rows:
            for column, field in row.items():
                columns[column].append(field)
        keys = {column: _key(field) for column, field in header.items() if column != names}
        values = {column: iter(_column(key, columns[column])) for column, key in keys.items()}
        cards = {}
        for row in rows:
            name = _key(row[names])
            given = (Entry(keys[column], next(values[column])) for column in row if column != names)
            cards[name.text] = Entry(name, Mapping({entry.key.text: entry for entry in given}, name.span, flow=True))
        return Mapping(cards, span)

    def _error(self, code: str, message: str, field: _Field, remedy: str, *notes: str) -> None:
        self.report.append(Diagnostic(code, message, field.span, remedy, notes))
        if len(self.report) >= MAX_READING_ERRORS:
            raise Mistake()


def _key(field: _Field) -> Cell:
    text = " ".join(field.typed.split())
    return Cell(text, text, field.span, typed=text)


def _column(heading: Text, fields: list[_Field]) -> list[Node]:
    """The values of a column's cells. What one means depends on the others."""
    if as_word(heading.text) == "about":
        return list(map(_prose, fields))
    if any(is_text(field.typed) for field in fields):
        return [Mapping({"text": Entry(Text("text", "text", f.span), _prose(f))}, f.span, flow=True) for f in fields]
    are_truths = all(truth_value(field.typed) is not None for field in fields)
    return [_value(field, are_truths) for field in fields]


def _prose(field: _Field) -> Cell:
    return Cell(field.typed, field.typed, field.span, '"', typed=field.typed)


def _value(field: _Field, are_truths: bool) -> Cell:
    typed, word = field.typed, as_word(field.typed)
    value = truth_value(typed) if are_truths or word in ("true", "false") else whole_number(typed)
    if value is None:
        text = typed if is_capitalised(typed) else word
        return Cell(text, text, field.span, typed=typed)
    return Cell(str(value).lower(), value, field.span, typed=str(value).lower())
