"""A game's rules in words, for its players and options. The terminal and web share it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field

from gamedef.dsl.program import Option
from gamedef.dsl.reading.nodes import Node, items, part, text_of
from gamedef.play.words import Reader, joined, spaced
from gamedef.runtime.game import LoadedGame
from gamedef.runtime.moves import offered_actions

Item = tuple[str, str]  # a term, which may be empty, and its text
VERDICTS = {
    "draw": "The game is a draw.",
    "nobody": "Nobody wins.",
    "everyone": "Everyone wins.",
    "me": "Whoever has the turn wins.",
    "other": "The next player wins.",
}
# YAML's `>` gives one line break between paragraphs, and its `|` one wherever the author wrapped a line.
_PARAGRAPH_END = re.compile(r"\n\s*\n|(?<=[.!?:。])[ \t]*\n|\n(?=\s*[-*•] )")


@dataclass(frozen=True)
class Section:
    title: str
    paragraphs: list[str] = field(default_factory=list)
    items: list[Item] = field(default_factory=list)


def rulebook(game: LoadedGame) -> list[Section]:
    program, root, written = game.program, game.definition.document.root, game.definition.prose.rules
    reader = Reader(game, program.start, 0, None)
    texts = {heading: "".join(phrase.text for phrase in reader.fill(text)) for heading, text in written.items()}
    moves = [(spaced(action.name), _one_line(action.about)) for action in offered_actions(program, chance=False)]
    sections = [
        Section("", [*_paragraphs(program.about), _players(game)]),
        *(Section(heading, _paragraphs(text)) for heading, text in texts.items()),
        Section("Before the first turn", items=_phases(root.get("setup"), bool(written))),
        Section("Each turn", items=_phases(root.get("turn"), bool(written))),
        Section("Moves", items=moves),
        Section("How the game ends", items=list(_ends(root.get("end")))),
        Section("Options", items=list(map(_option, program.options.values()))),
    ]
    return [section for section in sections if section.paragraphs or section.items]


def _paragraphs(text: str) -> list[str]:
    return [line for paragraph in _PARAGRAPH_END.split(text) if (line := _one_line(paragraph))]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _players(game: LoadedGame) -> str:
    counts, names = game.program.seating.counts, joined(map(spaced, game.players))
    others = f" The game is for {counts[0]} to {counts[-1]}." if len(counts) > 1 else ""
    return f"The players are {names}.{others}" if len(game.players) > 1 else f"The player is {names}.{others}"


def _phases(phases: Node | None, has_rules: bool) -> list[Item]:
    """Each `about`. A definition with no `rules` also gets a line for each other phase in which something is chosen."""
    found = []
    for phase in items(phases):
        name, about = spaced(text_of(part(phase, "name"))), _one_line(text_of(part(phase, "about")))
        if about or not has_rules and (about := _phase_outline(phase)):
            found.append((name, about))
        found += _phases(part(phase, "phases"), has_rules)
    return found


def _phase_outline(phase: Node) -> str:
    kind = next((kind for kind in ("choose", "chance") if part(phase, kind)), None)
    if not kind:
        return "This happens by itself." if part(phase, "name") and part(phase, "do") else ""
    actions = joined((spaced(text_of(name)) for name in items(part(phase, kind))), "or")
    how = {"together": "all at once", "times": "several times", "while": "as long as it goes on", "when": "at times"}
    notes = ["for each player"] if text_of(part(phase, "by")) == "players" else []
    notes += [words for key, words in how.items() if part(phase, key)]
    return f"{'Choose' if kind == 'choose' else 'By chance'}: {actions}{f' ({joined(notes)})' if notes else ''}."


def _ends(rules: Node | None) -> Iterator[Item]:
    for rule in items(rules):
        name, about, winner = (text_of(part(rule, key)) for key in ("name", "about", "winner"))
        if about:
            yield spaced(name), _one_line(about)
        elif name:
            is_best = re.match(r"best\((?!\s*-)", winner)
            yield spaced(name), "The highest score wins." if is_best else VERDICTS.get(winner, "")


def _option(option: Option) -> Item:
    value = ("yes" if option.value else "no") if isinstance(option.value, bool) else spaced(str(option.value))
    choices = " to ".join(map(str, option.range)) if option.range else joined(map(spaced, option.values or ()), "or")
    return f"{spaced(option.name)}: {value}", _one_line(f"{option.about} {f'({choices})' if choices else ''}")
