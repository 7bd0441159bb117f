"""The text of a new definition, or of a new variant."""

import os
import re
from pathlib import Path

from gamedef.dsl.diagnostics import printable
from gamedef.dsl.load import Definition
from gamedef.dsl.reading.library import shipped
from gamedef.dsl.reading.nodes import Text, entries, part, phases_root, text_of, walk
from gamedef.dsl.reading.printer import scalar
from gamedef.dsl.source import NOWHERE

MAX_NAMES_SHOWN = 12


def new_game(path: Path) -> str:
    starter = Path(__file__).with_name("starter.yaml").read_text(encoding="utf-8")
    return starter.replace("NAME", _title(path), 1)


def new_variant(path: Path, source: str, base: Definition) -> str:
    """A variant that changes only the name. Its comments show what else could be changed."""
    program, root = base.program, base.document.root
    if source not in shipped():
        source = Path(os.path.relpath(os.path.realpath(base.document.files[0][0]), path.parent.resolve())).as_posix()
        source = f"./{source}" if source in shipped() else source
    options = [f"  {name}: {_quoted(text_of(part(root, 'options', name, 'default')))}" for name in program.options]
    packs = {words.name: words.labels for words in program.cards if words}
    phases = (text_of(part(node, "name")) for path, node in walk(root) if phases_root(path))
    names = {
        **{f"cards of `{name}`": list(cards) for name, cards in packs.items()},
        "actions": [action.name for action in program.actions],
        "define": [entry.key.text for entry in entries(root.get("define"))],
        "named phases": list(filter(None, phases)),
        "end rules": [rule.name for rule in program.ends if rule.name],
    }
    comments = [
        "Write only what differs: mappings merge key by key, `null` removes a key, and `inherit` in a list",
        "stands for the base's items. `gamedef expand` prints the merged rules. The base has:",
        *(f"  {kind}: {_abridged(found)}" for kind, found in names.items() if found),
        *(["", "options:", *options] if options else []),
        *(["", "components:", "  cards:"] if packs else []),
        *(f"    {name}: {{{cards[0]}: {{copies: 2}}}}" for name, cards in packs.items()),
        "",
        "end:",
        "  - inherit",
        "  - {name: out of time, when: turns >= 20, winner: draw}",
    ]
    lines = [f"extends: {_quoted(source)}", f"name: {_title(path)}", ""]
    return "\n".join([*lines, *(f"# {printable(line)}".rstrip() if line else "" for line in comments)]) + "\n"


def _abridged(names: list[str]) -> str:
    return " ".join(", ".join(names[:MAX_NAMES_SHOWN]).split()) + ", …" * (len(names) > MAX_NAMES_SHOWN)


def _title(path: Path) -> str:
    words = " ".join(re.sub(r"[_-]", " ", printable(path.stem)).split()) or "My game"
    return _quoted(words[0].upper() + words[1:])


def _quoted(text: str) -> str:
    return scalar(Text(text, text, NOWHERE))
