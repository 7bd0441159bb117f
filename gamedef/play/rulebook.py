"""A game's rules in words, for its players and options. The terminal and web share it."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field

from gamedef.dsl import ir
from gamedef.dsl.program import Card, Option, Program
from gamedef.dsl.reading.nodes import Node, entries, items, part, text_of
from gamedef.dsl.types import BagOf, Scalar, members
from gamedef.play.words import Reader, item_name, joined, plain, spaced, teams_in_words
from gamedef.runtime.game import LoadedGame
from gamedef.runtime.moves import offered_actions

MAX_ROUTINES_NAMED = 4  # that one `run` may lead to
Item = tuple[str, str]  # a term, which may be empty, and its text
VERDICTS = {
    "draw": "The game is a draw.",
    "nobody": "Nobody wins.",
    "everyone": "Everyone wins.",
    "me": "Whoever has the turn wins.",
    "other": "The next player wins.",
}
BY_ITSELF = "This happens by itself."
HOW_OFTEN = {"together": "all at once", "times": "several times", "while": "as long as it goes on", "when": "at times"}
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
    outline = _Outline(game)
    sections = [
        Section("", [*_paragraphs(program.about), f"{_players(game)} {teams_in_words(program)}".strip()]),
        *(Section(heading, _paragraphs(text)) for heading, text in texts.items()),
        Section("Before the first turn", items=outline.phases(root.get("setup"))),
        Section("Each turn", items=outline.phases(root.get("turn"))),
        Section("Routines", items=list(outline.routines())),
        Section("Moves", items=moves),
        *card_sections(program),
        Section("How the game ends", items=list(_ends(root.get("end")))),
        Section("Options", items=list(map(_option, program.options.values()))),
    ]
    return [section for section in sections if section.paragraphs or section.items]


def card_sections(program: Program) -> list[Section]:
    """One for each pack with data."""
    sections = []
    for name, (_, pack) in program.components.items():
        if isinstance(pack.type, BagOf) and (cards := program.cards.get(pack.type.element.words)):
            copies, type = Counter(members(pack.type, pack.value)), pack.type.element
            titles = (item_name(program, type, at) + f" ×{copies[at]}" * (copies[at] != 1) for at in range(len(cards)))
            heading = "Cards" if len(program.cards) == 1 else f"Cards: {spaced(name)}"
            sections.append(Section(heading, items=list(zip(titles, map(_card_text, cards), strict=True))))
    return sections


def _card_text(card: Card) -> str:
    """It leaves out 0 and false, which are what a card has that lacks an attribute."""
    attributes = (f"{heading} {value}" for heading, value in card.attributes if value.lower() not in ("0", "false"))
    printed = spaced(", ".join(attributes))
    return _one_line(f"{printed}{'.' * bool(printed)} {card.about}")


def _paragraphs(text: str) -> list[str]:
    return [line for paragraph in _PARAGRAPH_END.split(text) if (line := _one_line(paragraph))]


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _players(game: LoadedGame) -> str:
    counts, names = game.program.seating.counts, joined(map(spaced, game.players))
    others = f" The game is for {counts[0]} to {counts[-1]}." if len(counts) > 1 else ""
    return f"The players are {names}.{others}" if len(game.players) > 1 else f"The player is {names}.{others}"


class _Outline:
    """Each phase's `about`. A definition with no `rules` also gets a line for each choice, and each routine run."""

    def __init__(self, game: LoadedGame) -> None:
        self.program, self.root, prose = game.program, game.definition.document.root, game.definition.prose
        self.has_rules = bool(prose.rules)
        self.calls = {call.written: call for call in prose.runs.values()}

    def phases(self, phases: Node | None, only_about: bool = False) -> list[Item]:
        found = []
        for phase in items(phases):
            name, about = spaced(text_of(part(phase, "name"))), _one_line(text_of(part(phase, "about")))
            if about or not (self.has_rules or only_about) and (about := self._phase(phase)):
                found.append((name, about))
            found += self.phases(part(phase, "phases"), only_about)
        return found

    def routines(self) -> Iterator[Item]:
        """A card's own text tells its routine better than an outline would."""
        packs = ((pack.labels, cards) for pack, cards in self.program.cards.items() if pack)
        told = {word for words, cards in packs for word, card in zip(words, cards, strict=True) if card.about}
        used = {name for call in self.calls.values() for name in call.routines.values()}
        for routine in entries(self.root.get("routines")):
            name = routine.key.text.partition("(")[0].strip()
            lines = [f"{term}: {text}" if term else text for term, text in self.phases(routine.value, name in told)]
            if name in used and (lines or not (self.has_rules or name in told)):
                yield spaced(name), " ".join(lines) or BY_ITSELF

    def _phase(self, phase: Node) -> str:
        if run := part(phase, "run"):
            what = self._routine(run)
        elif kind := next((kind for kind in ("choose", "chance") if part(phase, kind)), None):
            actions = joined((spaced(text_of(name)) for name in items(part(phase, kind))), "or")
            what = f"{'Choose' if kind == 'choose' else 'By chance'}: {actions}"
        else:
            return BY_ITSELF if part(phase, "name") and part(phase, "do") else ""
        notes = ["for each player"] if text_of(part(phase, "by")) == "players" else []
        notes += [words for key, words in HOW_OFTEN.items() if part(phase, key)]
        return what and f"{what}{f' ({joined(notes)})' if notes else ''}."

    def _routine(self, run: Node) -> str:
        if not (call := self.calls.get(run.span)) or not call.routines:
            return ""
        if not call.by_word:
            numbers = (value for value in call.values if isinstance(value, ir.Const))
            given = [plain(self.program, value.type, value.value) for value in numbers]
            return " ".join(["Routine:", spaced(call.routines[0]), *(given if len(given) == len(call.values) else [])])
        type = call.values[0].type
        assert isinstance(type, Scalar) and type.words
        if type.words in self.program.cards or len(call.routines) > MAX_ROUTINES_NAMED:
            return f"The {spaced(type.words.name)} takes effect"
        return f"Routine: {joined(map(spaced, call.routines.values()), 'or')}"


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
