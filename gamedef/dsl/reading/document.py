"""Builds a Document from a name or a path: finds its files, merges them and checks the shape."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import MAX_READING_ERRORS, Diagnostic, Mistake, listing, mistake, nearest, shortened
from gamedef.dsl.reading import nodes
from gamedef.dsl.reading.composer import SizeBudget, too_deeply_nested
from gamedef.dsl.reading.files import read_file, too_long, whole_file
from gamedef.dsl.reading.library import shipped
from gamedef.dsl.reading.nodes import Document, ErrorNode, Mapping, Text, entries, is_null, part, walk
from gamedef.dsl.reading.schema import merged_schema
from gamedef.dsl.reading.shape import ShapeChecker
from gamedef.dsl.reading.sheets import SheetReader, headings, in_its_cell, no_header
from gamedef.dsl.reading.short_forms import expand_short_forms, list_links
from gamedef.dsl.reading.variants import Merger
from gamedef.dsl.reading.yaml_text import parse_yaml
from gamedef.dsl.source import SourceFile, Span

_SUFFIXES = (".yaml", ".yml", ".json")
_SHORT_FORM_LEVELS = 1  # expanding a short form adds a level of nesting
_COMMON_KEYS = {"name", "about", "format", "options", "types", "display"}  # other programs' files have these too
_SAVED_GAME = re.compile(r'[{,]\s*("gamedef"\s*:\s*"saved game")')
_TOP_LEVEL_KEY = re.compile(r"""^["']?(\w+)["']?:""", re.MULTILINE)
_SHEET = re.compile(r"(?!.*\s#).*\.(csv|tsv|txt|xlsx?|ods|numbers)", re.IGNORECASE)

_ReadBase = Callable[[Text], SourceFile]  # from the value of an `extends` to the file that it names
_ReadSheet = Callable[[Text, int], SourceFile]  # from a pack's path, and how deep the base that gives it is


class _Location(NamedTuple):
    """A file on disk, and what messages call it."""

    path: str
    name: str


def read_document(source: str | os.PathLike[str], report: list[Diagnostic]) -> Document:
    """Reads a shipped definition or a file. Recoverable errors are added to `report`; others raise Mistake."""
    text = os.fspath(source)
    chain = [_locate(text, _Location("", ""), whole_file(text), is_path=not isinstance(source, str))]

    def read_base(extends: Text) -> SourceFile:
        place = _locate(extends.text, chain[-1], extends.span)
        real = [os.path.realpath(link.path) for link in (*chain, place)]
        if real[-1] in real[:-1]:
            circle = " → ".join(link.name for link in (*chain[real.index(real[-1]) :], place))
            remedy = "extend a definition that does not lead back here"
            raise mistake("E131", f"`extends` goes round in a circle: {circle}", extends.span, remedy)
        chain.append(place)
        try:
            return read_file(place.path, place.name)
        except Mistake as error:  # reported at `extends`, so that nothing of an unknown file is shown
            cause = error.diagnostics[0]
            message = f"{cause.message}, on line {cause.line} of `{place.name}`" if cause.span.text else cause.message
            raise mistake(cause.code, message, extends.span, cause.help) from None

    first = read_file(chain[0].path, chain[0].name)
    return _assemble(first, read_base, lambda path, depth: _read_sheet(path, chain[depth]), report)


def _read_sheet(path: Text, origin: _Location) -> SourceFile:
    """Shows nothing of a file unless it looks like a pack: an untrusted definition may name a private one."""
    place, damage = _beside(origin, path.text), None
    if not os.path.lexists(place.path):
        files = [os.path.join(os.path.dirname(path.text), file) for file in _files_beside(place.path, ".csv")]
        close = nearest(path.text, files)
        remedy = f"did you mean `{close}`?" if close else f"give its path from the folder of `{origin.name}`"
        raise mistake("E001", f"there is no file `{shortened(path.text, 200)}`", path.span, remedy)
    try:
        file = read_file(place.path, place.name)
    except Mistake as error:
        damage = error.diagnostics[0]
        if not (file := damage.span.file).text:
            remedy = "save the spreadsheet as CSV" if damage.code == "E003" else damage.help
            raise Mistake(replace(damage, help=remedy, notes=(f"it is named at {path.span}",))) from None
    if not (found := headings(file)):
        raise no_header(place.name, path)
    # Lists of contacts and passwords have a column `name` too.
    folder = os.path.realpath(os.path.dirname(origin.path))
    if "copies" not in found and not Path(os.path.realpath(place.path)).is_relative_to(folder):
        message = f"`{place.name}` is outside the definition's folder, and has no column `copies`"
        raise mistake("E460", message, path.span, "to show that it is a pack, add that column, or move the file")
    if damage:
        raise Mistake(replace(damage, span=in_its_cell(damage.span)))
    return file


def document_from_files(files: Sequence[tuple[str, str]], report: list[Diagnostic]) -> Document:
    """Rebuilds a document from its `files`, which are in the order of reading, without touching the disk."""
    remaining = (SourceFile(name, text) for name, text in files)

    def read_next(noun: str, path: Text) -> SourceFile:
        if file := next(remaining, None):
            return file
        message = f"the {noun} `{shortened(path.text)}` was not kept with this definition"
        raise mistake("E001", message, path.span, "load the definition from its file")

    first = next(remaining, SourceFile("<definition>", ""))
    return _assemble(first, partial(read_next, "base"), lambda path, _: read_next("file", path), report)


def _beside(origin: _Location, source: str) -> _Location:
    name = os.path.normpath(os.path.join(os.path.dirname(origin.name), source)) if origin.name else source
    return _Location(os.path.join(os.path.dirname(origin.path), source), name)


def _locate(source: str, origin: _Location, span: Span, is_path: bool = False) -> _Location:
    """Looks for a shipped game of that name, and then for a path relative to the folder of `origin`."""
    games = shipped()
    if source in games and not (is_path and os.path.lexists(source)):
        return _Location(str(games[source]), games[source].name)
    path, name = _beside(origin, source)
    suffixed = source.lower().endswith(_SUFFIXES)
    for suffix in ("",) if suffixed or os.path.isfile(path) else (*_SUFFIXES[:2], ""):
        if source and os.path.lexists(path + suffix):
            return _Location(path + suffix, name + suffix)
    looks_like_path = is_path or suffixed or "/" in source or os.sep in source
    folder, leaf = os.path.split(source)
    stem = os.path.splitext(leaf)[0] if suffixed else leaf
    definitions = (file for file in _files_beside(path, *_SUFFIXES[:2]) if not file.endswith(".test.yaml"))
    neighbours = {os.path.splitext(file)[0]: os.path.join(folder, file) for file in definitions}
    built_in = {game: game for game in games}
    choices = built_in | neighbours if looks_like_path else neighbours | built_in
    close = nearest(stem, choices)
    known = f"the shipped games are {listing(games, 60)}"
    message = f"there is no {'file' if looks_like_path else 'game or file called'} `{shortened(source, 200)}`"
    if close:
        raise mistake("E001", message, span, f"did you mean `{choices[close]}`?", [known])
    raise mistake("E001", message, span, f"give the path of a definition, or a name: {known}")


def _files_beside(path: str, *suffixes: str) -> list[str]:
    try:
        files = os.listdir(os.path.dirname(path) or ".")
    except (OSError, ValueError):
        return []
    return sorted(file for file in files if file.endswith(suffixes))


def _assemble(file: SourceFile, read_base: _ReadBase, read_sheet: _ReadSheet, report: list[Diagnostic]) -> Document:
    found: list[Diagnostic] = []
    budget = SizeBudget()

    def read_pack(depth: int, text: Text) -> nodes.Node:
        if not (named := _SHEET.fullmatch(text.text)) or named[1] in attributes:
            return text
        if named[1].lower() != "csv":
            remedy = "save the spreadsheet as CSV, under a name that ends in `.csv`"
            raise mistake("E460", f"`{shortened(text.text, 200)}` is not a CSV file", text.span, remedy)
        sheet = read_sheet(text, depth)
        document.files += ((sheet.name, sheet.text),)
        budget.bytes -= _size(sheet)
        if budget.bytes < 0:
            raise too_long(sheet.name, subject="the definition with its bases and CSV files")
        return SheetReader(sheet, budget, found, document.warnings).read(text)

    try:
        layers = _read_layers(file, read_base, found, budget)
        attributes = {name for layer in layers for name in _attribute_names(layer)}
        files = tuple((layer.span.file.name, layer.span.file.text) for layer in layers)
        document = Document(Mapping({}, layers[0].span), files)
        for depth, layer in reversed(list(enumerate(layers))):
            expand_short_forms(layer)
            has_base = layer is not layers[-1]
            merger = Merger(has_base, found, document, partial(read_pack, depth))
            document.root = merger.mapping(document.root, layer, ())
            if has_base:
                _check_depth(document.root)
        list_links(document.root)
        ShapeChecker(document, found).check()
    finally:
        distinct = {(each.code, each.span): each for each in found}  # an alias repeats its anchor's errors
        report += list(distinct.values())[:MAX_READING_ERRORS]
    return document


def _attribute_names(root: Mapping) -> list[str]:
    """Those of cells and of combined cards. With one called `csv`, `a1.csv` is an expression and not a path."""
    holders = [part(root, "board", "legend"), part(root, "components", "cards")]
    given = (entry for holder in holders for owner in entries(holder) for entry in entries(owner.value))
    return [entry.key.text for entry in given if not isinstance(entry.value, Mapping)]


def _size(file: SourceFile) -> int:
    return len(file.text.encode("utf-8", "replace"))


def _check_depth(root: Mapping) -> None:
    for path, node in walk(root):
        if len(path) > limits.NESTING + _SHORT_FORM_LEVELS:
            raise too_deeply_nested(node.span)


def _read_layers(file: SourceFile, read_base: _ReadBase, report: list[Diagnostic], budget: SizeBudget) -> list[Mapping]:
    """The root of the file and of each of its bases, without their `extends`."""
    layers: list[Mapping] = []
    extends: Text | None = None
    while True:
        budget.bytes -= _size(file)
        if budget.bytes < 0:
            raise too_long(file.name, subject="the definition with its bases" if layers else "")
        if not extends and (saved := _SAVED_GAME.search(file.text)):
            remedy = "open it with `gamedef resume` or `gamedef replay`"
            raise mistake("E008", "this is a saved game, not a definition", Span(file, *saved.span(1)), remedy)
        parsed = _parse_base(file, extends, report, budget) if extends else parse_yaml(file, report, budget)
        root = _checked_root(file, parsed)
        layers.append(root)
        if (extends := _take_extends(root)) is None:
            return layers
        if len(layers) > limits.BASES:
            message = f"there are more than {limits.BASES} bases, one under another, which is the limit"
            raise mistake("E132", message, extends.span, "merge some of them, with `gamedef expand`")
        file = read_base(extends)


def _parse_base(file: SourceFile, extends: Text, report: list[Diagnostic], budget: SizeBudget) -> nodes.Node | None:
    """Parses a base, quoting it only if it looks like a definition: an untrusted `extends` may name a private file."""
    found: list[Diagnostic] = []
    failure, root = None, None
    try:
        root = parse_yaml(file, found, budget)
    except Mistake as error:
        failure = error
    keys = set(root.entries if isinstance(root, Mapping) else _TOP_LEVEL_KEY.findall(file.text))
    ours = keys & merged_schema()["properties"].keys()
    if 2 * len(ours) <= len(keys) or ours <= _COMMON_KEYS:
        remedy = "name a shipped game, or the YAML file of a definition"
        raise mistake("E130", f"`{file.name}` is not a definition", extends.span, remedy)
    report += found
    if failure:
        raise failure
    return root


def _checked_root(file: SourceFile, root: nodes.Node | None) -> Mapping:
    """Refuses a file that is no definition, or is in a newer format."""
    expected = "a definition is a mapping with the keys `name`, `players`, `actions`, `turn` and `end`"
    if root is None:
        raise mistake("E005", f"`{file.name}` is empty", Span(file, 0, 0), f"{expected}; `gamedef new` writes one")
    if isinstance(root, ErrorNode):
        raise Mistake()
    if not isinstance(root, Mapping):
        kind = "a list" if isinstance(root, nodes.Sequence) else "plain text"
        raise mistake("E007", f"this file holds {kind}, not a definition", root.span, expected)
    if root.entries.keys() == {"game", "examples"}:
        remedy = "run it with `gamedef test`"
        raise mistake("E007", "this file holds rule examples, not a definition", root.entries["game"].key.span, remedy)
    version = root.get("format")
    if isinstance(version, Text) and type(version.value) is int and version.value > limits.FORMAT:
        message = f"this definition is in format {version.value}, and this gamedef reads up to format {limits.FORMAT}"
        raise mistake("E009", message, version.span, "upgrade gamedef: `pip install --upgrade gamedef`")
    return root


def _take_extends(root: Mapping) -> Text | None:
    entry = root.entries.pop("extends", None)
    if entry is None:
        # Stop at a mistyped `extends`, or everything that the variant inherits would be reported as missing.
        for key in (other.key for other in root.entries.values()):
            if "players" not in root.entries and key.text != "end" and nearest(key.text, ["extends"]):
                message = f"a definition has no key `{shortened(key.text)}`"
                raise mistake("E101", message, key.span, "did you mean `extends`?")
        return None
    if isinstance(entry.value, ErrorNode):
        raise Mistake()
    if not isinstance(entry.value, Text) or not entry.value.text.strip():
        remedy = "write the name of a shipped game, or a path from this file"
        raise mistake("E130", "`extends` takes one base", entry.value.span, remedy)
    return None if is_null(entry.value) else entry.value
