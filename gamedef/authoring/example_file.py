"""Reads a file of rule examples, `NAME.test.yaml`, and checks its shape. `examples.py` checks it against its game."""

import os
from collections.abc import Collection
from dataclasses import dataclass

from gamedef.dsl.diagnostics import Diagnostic, Mistake, listing, mistake, shortened, suggest
from gamedef.dsl.reading.files import whole_file
from gamedef.dsl.reading.library import shipped
from gamedef.dsl.reading.nodes import Entry, Mapping, Node, Sequence, Text, is_empty, is_null, is_set
from gamedef.dsl.reading.yaml_text import read_yaml
from gamedef.dsl.source import Span

FILE_KEYS = ("game", "examples")
CHECKS = ("expect", "legal", "illegal", "winner")
EXAMPLE_KEYS = ("name", "players", "options", "given", "play", *CHECKS)
_FILE_HELP = "it needs `game:` and a list of `examples:`"


@dataclass(frozen=True)
class RuleExample:
    name: str
    span: Span
    players: Text | None
    options: tuple[tuple[Text, Text], ...]
    given: Node | None
    play: tuple[Text, ...]
    expect: tuple[Node, ...]
    legal: tuple[Text, ...]
    illegal: tuple[Text, ...]
    winner: tuple[Text, ...]


@dataclass(frozen=True)
class ExampleFile:
    game: str  # a shipped name, or a path from the working folder
    game_span: Span
    examples: tuple[RuleExample, ...]


def read_examples(path: str | os.PathLike[str]) -> ExampleFile:
    """Raises `Mistake` with every mistake in the file's shape."""
    name, root = os.fspath(path), read_yaml(path)
    if not isinstance(root, Mapping) or not root.entries.keys() & FILE_KEYS:
        raise _not_examples(name, root)
    reader = _ExampleReader()
    reader.check_keys(root, FILE_KEYS, "a file of rule examples")
    game, listed = root.entries.get("game"), root.entries.get("examples")
    if not reader.diagnostics and not (game and listed):  # a mistyped key explains a missing one
        reader.error(f"this file has no `{'examples' if game else 'game'}`", root.span, _FILE_HELP)
    source = game and reader.scalar(game, "a shipped name, or a path from this file")
    examples = reader.examples(listed) if listed else ()
    if reader.diagnostics or not source:
        raise Mistake(*reader.diagnostics)
    relative = os.path.normpath(os.path.join(os.path.dirname(name), source.text))
    if relative in shipped():
        relative = os.path.join(os.curdir, relative)
    return ExampleFile(source.text if source.text in shipped() else relative, source.span, examples)


def _not_examples(name: str, root: Node | None) -> Mistake:
    span = root.span if root else whole_file(name)
    if isinstance(root, Mapping) and root.entries.keys() & {"players", "extends"}:
        help = f"check it with `gamedef validate`, and put its examples in `{os.path.splitext(name)[0]}.test.yaml`"
        return mistake("E800", "this file holds a definition, not rule examples", span, help)
    return mistake("E800", "this file holds no rule examples", span, _FILE_HELP)


def _items(entry: Entry | None) -> list[Node]:
    if entry is None or is_empty(entry.value) or is_null(entry.value):
        return []
    return entry.value.items if isinstance(entry.value, Sequence) else [entry.value]


class _ExampleReader:
    """Collects its errors and reads on, so that one run reports them all."""

    def __init__(self) -> None:
        self.diagnostics: list[Diagnostic] = []

    def error(self, message: str, span: Span, help: str, code: str = "E800") -> None:
        self.diagnostics.append(Diagnostic(code, message, span, help))

    def check_keys(self, node: Mapping, known: Collection[str], subject: str) -> None:
        for key, entry in node.entries.items():
            if key not in known:
                self.error(f"{subject} has no key `{shortened(key)}`", entry.key.span, suggest(key, known))

    def scalar(self, entry: Entry, wanted: str) -> Text | None:
        if isinstance(entry.value, Text) and entry.value.text.strip():
            return entry.value
        self.error(f"`{shortened(entry.key.text)}` takes one value", entry.key.span, f"write {wanted}")
        return None

    def scalars(self, entry: Entry | None, wanted: str) -> tuple[Text, ...]:
        if entry and isinstance(entry.value, Mapping) and is_set(entry.value):
            return tuple(item.key for item in entry.value.entries.values())
        texts = []
        for item in _items(entry):
            assert entry
            if not isinstance(item, Text) or not item.text.strip():
                self.error(f"`{entry.key.text}` takes {wanted}", item.span, "write one, or a list: `[a, b]`")
            elif "," in item.text or "\n" in item.text.strip():
                self.error("these are run together as one", item.span, "list them in square brackets: `[a, b]`")
            else:
                texts.append(item)
        return tuple(texts)

    def examples(self, entry: Entry) -> tuple[RuleExample, ...]:
        nodes = _items(entry)
        if not nodes or not isinstance(entry.value, Sequence):
            self.error("`examples` takes a list of one or more", entry.key.span, "start each with `- name:`")
            return ()
        for node in nodes:
            if not isinstance(node, Mapping):
                self.error("an example is a mapping", node.span, f"its keys are {listing(EXAMPLE_KEYS)}")
        return tuple(self.example(node, at) for at, node in enumerate(nodes, 1) if isinstance(node, Mapping))

    def example(self, node: Mapping, number: int) -> RuleExample:
        found, errors_before = node.entries, len(self.diagnostics)
        self.check_keys(node, EXAMPLE_KEYS, "an example")
        name = self.scalar(found["name"], "the rule, in words") if "name" in found else None
        span = name.span if name else node.span
        if len(self.diagnostics) == errors_before and not any(_items(found.get(key)) for key in CHECKS):
            self.error("this example checks nothing", span, f"add any of {listing(CHECKS)}", "E801")
        return RuleExample(
            name=" ".join(name.text.split()) if name else f"example {number}",
            span=span,
            players=self.players(found["players"]) if "players" in found else None,
            options=self.options(found["options"]) if "options" in found else (),
            given=Sequence(_items(found["given"]), found["given"].value.span) if "given" in found else None,
            play=self.scalars(found.get("play"), "moves"),
            expect=tuple(_items(found.get("expect"))),
            legal=self.scalars(found.get("legal"), "moves"),
            illegal=self.scalars(found.get("illegal"), "moves"),
            winner=self.winner(found["winner"]) if "winner" in found else (),
        )

    def players(self, entry: Entry) -> Text | None:
        if isinstance(entry.value, Text) and type(entry.value.value) is int:
            return entry.value
        self.error("`players` is how many play", entry.key.span, "write a number: `players: 3`")
        return None

    def options(self, entry: Entry) -> tuple[tuple[Text, Text], ...]:
        if not isinstance(entry.value, Mapping):
            self.error("`options` takes names with values", entry.key.span, "write `options: {NAME: VALUE}`")
            return ()
        values = ((option.key, self.scalar(option, "`NAME: VALUE`")) for option in entry.value.entries.values())
        return tuple((name, value) for name, value in values if value)

    def winner(self, entry: Entry) -> tuple[Text, ...]:
        errors_before, names = len(self.diagnostics), self.scalars(entry, "players")
        if not names and len(self.diagnostics) == errors_before:
            self.error("`winner` names no one", entry.key.span, "write a player, `draw`, `nobody` or `everyone`")
        return names
