"""Builds a Document from a name or a path: finds the file and its bases, merges them and checks the shape."""

import os
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import MAX_READING_ERRORS, Diagnostic, Mistake, listing, mistake, nearest, shortened
from gamedef.dsl.reading import nodes
from gamedef.dsl.reading.composer import SizeBudget, too_deeply_nested
from gamedef.dsl.reading.files import read_file, too_long, whole_file
from gamedef.dsl.reading.library import shipped
from gamedef.dsl.reading.nodes import Document, ErrorNode, Mapping, Text, is_null, walk
from gamedef.dsl.reading.schema import merged_schema
from gamedef.dsl.reading.shape import ShapeChecker
from gamedef.dsl.reading.short_forms import expand_short_forms, list_links
from gamedef.dsl.reading.variants import Merger
from gamedef.dsl.reading.yaml_text import parse_yaml
from gamedef.dsl.source import SourceFile, Span

_SUFFIXES = (".yaml", ".yml", ".json")
_SHORT_FORM_LEVELS = 1  # expanding a short form adds a level of nesting
_COMMON_KEYS = {"name", "about", "format", "options", "types", "display"}  # other programs' files have these too
_SAVED_GAME = re.compile(r'[{,]\s*("gamedef"\s*:\s*"saved game")')
_TOP_LEVEL_KEY = re.compile(r"""^["']?(\w+)["']?:""", re.MULTILINE)

_ReadBase = Callable[[Text], SourceFile]  # from the value of an `extends` to the file that it names


@dataclass(frozen=True)
class _Location:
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

    return _assemble(read_file(chain[0].path, chain[0].name), read_base, report)


def document_from_files(files: Sequence[tuple[str, str]], report: list[Diagnostic]) -> Document:
    """Rebuilds a document from its `files`, each of which extends the next, without touching the disk."""
    remaining = (SourceFile(name, text) for name, text in files)

    def read_base(extends: Text) -> SourceFile:
        if base := next(remaining, None):
            return base
        message = f"the base `{shortened(extends.text)}` was not kept with this definition"
        raise mistake("E001", message, extends.span, "load the definition from its file")

    return _assemble(next(remaining, SourceFile("<definition>", "")), read_base, report)


def _locate(source: str, origin: _Location, span: Span, is_path: bool = False) -> _Location:
    """Looks for a shipped game of that name, and then for a path relative to the folder of `origin`."""
    games = shipped()
    if source in games and not (is_path and os.path.lexists(source)):
        return _Location(str(games[source]), games[source].name)
    path = os.path.join(os.path.dirname(origin.path), source)
    name = os.path.normpath(os.path.join(os.path.dirname(origin.name), source)) if origin.name else source
    suffixed = source.lower().endswith(_SUFFIXES)
    for suffix in ("",) if suffixed or os.path.isfile(path) else (*_SUFFIXES[:2], ""):
        if source and os.path.lexists(path + suffix):
            return _Location(path + suffix, name + suffix)
    looks_like_path = is_path or suffixed or "/" in source or os.sep in source
    folder, leaf = os.path.split(source)
    stem = os.path.splitext(leaf)[0] if suffixed else leaf
    neighbours = {os.path.splitext(file)[0]: os.path.join(folder, file) for file in _definitions_beside(path)}
    built_in = {game: game for game in games}
    choices = built_in | neighbours if looks_like_path else neighbours | built_in
    close = nearest(stem, choices)
    known = f"the shipped games are {listing(games, 60)}"
    message = f"there is no {'file' if looks_like_path else 'game or file called'} `{shortened(source, 200)}`"
    if close:
        raise mistake("E001", message, span, f"did you mean `{choices[close]}`?", [known])
    raise mistake("E001", message, span, f"give the path of a definition, or a name: {known}")


def _definitions_beside(path: str) -> list[str]:
    try:
        files = os.listdir(os.path.dirname(path) or ".")
    except (OSError, ValueError):
        return []
    return sorted(file for file in files if file.endswith(_SUFFIXES[:2]) and not file.endswith(".test.yaml"))


def _assemble(file: SourceFile, read_base: _ReadBase, report: list[Diagnostic]) -> Document:
    found: list[Diagnostic] = []
    try:
        layers = _read_layers(file, read_base, found)
        files = tuple((layer.span.file.name, layer.span.file.text) for layer in layers)
        document = Document(Mapping({}, layers[0].span), files)
        for depth, layer in enumerate(reversed(layers)):
            expand_short_forms(layer)
            document.root = Merger(depth > 0, found, document.dropped).mapping(document.root, layer, ())
            if depth:
                _check_depth(document.root)
        list_links(document.root)
        ShapeChecker(document, found).check()
    finally:
        distinct = {(each.code, each.span): each for each in found}  # an alias repeats its anchor's errors
        report += list(distinct.values())[:MAX_READING_ERRORS]
    return document


def _check_depth(root: Mapping) -> None:
    for path, node in walk(root):
        if len(path) > limits.NESTING + _SHORT_FORM_LEVELS:
            raise too_deeply_nested(node.span)


def _read_layers(file: SourceFile, read_base: _ReadBase, report: list[Diagnostic]) -> list[Mapping]:
    """The root of the file and of each of its bases, without their `extends`."""
    layers: list[Mapping] = []
    budget, size = SizeBudget(), 0
    extends: Text | None = None
    while True:
        size += len(file.text.encode("utf-8", "replace"))
        if size > limits.SOURCE_BYTES:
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
