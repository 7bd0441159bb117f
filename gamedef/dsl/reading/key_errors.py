"""Writes the messages for unknown and missing keys: which key was probably meant, and where it belongs."""

import re
from collections.abc import Collection
from itertools import takewhile

from gamedef.dsl.diagnostics import Diagnostic, in_quotes, listing, nearest, shortened
from gamedef.dsl.reading.nodes import Entry, Mapping, Node, Path, Sequence, Text, is_empty, phases_root
from gamedef.dsl.reading.schema import merged_schema

_ENTRY_NOUNS = {"options": "option", "state": "variable", "actions": "action", "types": "type", "tables": "table"}
_ENTRY_NOUNS |= {"routines": "routine", "measures": "measure"}
_SYNONYMS = {
    "about": "description desc doc help comment text",
    "actions": "moves",
    "asks": "ask prompt prompts question questions",
    "by": "player players who for",
    "choose": "action actions move moves choice pick",
    "chance": "random roll draw",
    "color": "colour",
    "default": "value start initial",
    "define": "definitions functions macros let",
    "do": "effect effects then run",
    "grid": "type shape kind",
    "measures": "metrics statistics stats",
    "name": "title game reason",
    "options": "settings parameters constants",
    "per": "for each by index",
    "range": "min max",
    "routines": "procedures subroutines",
    "run": "call routine",
    "says": "say log message narration tells",
    "seen_by": "visible visibility hidden secret private",
    "start": "initial init default value",
    "state": "variables vars",
    "teams": "team sides partners partnerships",
    "times": "repeat count",
    "turn": "phases play round",
    "values": "choices enum",
    "when": "if condition conditions requires precondition",
    "winner": "result win wins outcome",
    "with": "params parameters args arguments for",
}
_OPPOSITES = {
    "loser": ("winner", "name the others instead: `winner: other`, or `winner: players - me`"),
    "until": ("while", "write `while: not (…)`"),
    "unless": ("when", "write `when: not (…)`"),
}
_EXAMPLES = {
    "name": "name: My game",
    "players": "players: [white, black]",
    "actions": "actions: {pass: {}}",
    "turn": "turn: [{choose: ACTION}]",
    "end": "end: [{when: CONDITION, winner: me}]",
    "names": "names: [white, black]",
    "grid": "grid: square",
    "type": "type: int",
    "default": "default: VALUE",
    "when": "when: CONDITION",
    "winner": "winner: me",
}


def subject(path: Path) -> str:
    """How a message names the part at this path, such as "the action `place`"."""
    if not path:
        return "a definition"
    last = path[-1]
    if isinstance(last, int):
        if phases_root(path) and (path[:-1] == phases_root(path) or path[-2] == "phases"):
            return "a phase"
        return "an end rule" if path[:-1] == ("end",) else f"an item of {subject(path[:-1])}"
    noun = _ENTRY_NOUNS.get(str(path[0])) if len(path) == 2 else None
    return f"the {noun} `{shortened(last)}`" if noun else f"`{shortened(last)}`"


def missing_key(path: Path, mapping: Mapping, key: str, parent: Node | None) -> Diagnostic:
    owner = re.sub("^an? ", "this ", subject(path))
    span = next((entry.key.span for entry in mapping.entries.values()), mapping.span)
    remedy = f"add it, as in `{_EXAMPLES.get(key, key + ': …')}`"
    if isinstance(parent, Mapping):
        span = parent.entries[str(path[-1])].key.span
        # In a variant, an incomplete entry is usually meant to change an entry of the base, but has a mistyped name.
        inherited = (name for name, entry in parent.entries.items() if entry.key.span.file is not span.file)
        if len(path) > 1 and (close := nearest(str(path[-1]), inherited)):
            remedy = f"did you mean the base's `{close}`? If not, {remedy}"
    return Diagnostic("E102", f"{owner} has no `{key}`", span, remedy)


def unknown_key(
    path: Path, mapping: Mapping, entry: Entry, known: Collection[str], missing: list[str]
) -> tuple[Diagnostic, Path | None]:
    """The message for a key that is not among `known`, and the path of what it was probably meant to be."""
    key, shown = entry.key, shortened(entry.key.text)

    def no_such_key(remedy: str) -> Diagnostic:
        return Diagnostic("E101", f"{subject(path)} has no key `{shown}`", key.span, remedy)

    if (run_on := re.match(r"(\w+)( ?[:=] ?| )\S", key.text)) and run_on[1] in known and is_empty(entry.value):
        return no_such_key(f"write `{run_on[1]}: `, with a colon and then a space"), (*path, run_on[1])
    opposite, remedy = _OPPOSITES.get(key.text, ("", ""))
    if opposite in known:
        return no_such_key(remedy), (*path, opposite)
    if mapping.flow and is_empty(entry.value) and (cut := _cut_from(mapping, entry, known)):
        return _cut_at_comma(mapping, cut, key, known), (*path, cut.key.text)
    synonym = next((name for name in known if key.text.lower() in _SYNONYMS.get(name, "").split()), None)
    if not synonym and (home := _proper_parent(path, key.text)) is not None:
        where = f"under `{home[-1]}`, indented" if home else "at the top level, with no indentation"
        return no_such_key(f"`{shown}` belongs {where}"), (*home, key.text)
    if meant := synonym or nearest(key.text, [name for name in known if name not in mapping.entries]):
        return no_such_key(f"did you mean `{meant}`?"), (*path, meant)
    if not path and (section := _section_above(mapping, entry)):
        remedy = f"indent it if it belongs to `{section}`; the keys of a definition are {listing(known, 20)}"
        return no_such_key(remedy), (section, key.text)
    if close := nearest(key.text, known):
        return no_such_key(f"did you mean `{close}`? It is here already: join the two"), None
    if len(missing) == 1:
        return no_such_key(f"did you mean `{missing[0]}`?"), (*path, missing[0])
    return no_such_key(f"its keys are {listing(known, 20)}"), None


def _cut_at_comma(mapping: Mapping, cut: Entry, key: Text, known: Collection[str]) -> Diagnostic:
    """The message for a `key` that is really the rest of the text of `cut`."""
    keys = [entry.key for entry in mapping.entries.values()]
    *_, last_piece = takewhile(lambda piece: piece.text not in known, keys[keys.index(key) :])
    whole = in_quotes(cut.value.span.to(last_piece.span).text)
    remedy = f"quote it, `{cut.key.text}: {whole}`, or use the block form, without the braces"
    message = f"YAML cuts `{cut.key.text}` at the comma, because it is inside `{{ }}`"
    return Diagnostic("E015", message, key.span, remedy)


def _entry_before(mapping: Mapping, stray: Entry, known: Collection[str]) -> Entry | None:
    """The last entry with a known key that is written before `stray`, in the same file."""
    place = stray.key.span
    entries = [mapping.entries[key] for key in known if key in mapping.entries]
    earlier = [entry for entry in entries if entry.key.span.file is place.file and entry.key.span.start < place.start]
    return max(earlier, key=lambda entry: entry.key.span.start, default=None)


def _cut_from(mapping: Mapping, piece: Entry, known: Collection[str]) -> Entry | None:
    """The entry before this key whose text YAML ended at a comma."""
    last = _entry_before(mapping, piece, known)
    value = last.value if last else None
    if isinstance(value, Sequence) and not value.flow and value.items:  # a short form, expanded to a list of one
        value = value.items[0]
    return last if isinstance(value, Text) and not value.style else None


def _proper_parent(path: Path, key: str) -> Path | None:
    """The path under which a misplaced key belongs, if it is known."""
    sections = merged_schema()["properties"]
    if path and key in sections and key not in ("name", "about", "rules", "format", "extends"):
        return ()
    homes = ("components", "board", *["players"] * (key == "teams")) if len(path) < 2 else ()
    return next(((home,) for home in homes if key in sections[home]["properties"]), None)


def _section_above(root: Mapping, stray: Entry) -> str | None:
    last = _entry_before(root, stray, merged_schema()["properties"])
    return last.key.text if last and last.key.text in (*_ENTRY_NOUNS, "define") else None
