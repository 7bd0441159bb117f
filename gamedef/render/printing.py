"""What is printed on the cards of a pack with data, with the looks of its words."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from gamedef.dsl import program
from gamedef.dsl.diagnostics import printable
from gamedef.dsl.looks import COLORS
from gamedef.dsl.reading.cells import word_of_key
from gamedef.render.model import Attribute, Label, Printed

SORT_COLORS = ("orange", "green", "blue", "purple", "red", "teal", "pink", "brown")


def printed_pack(words: Sequence[str], cards: Sequence[program.Card], label: Callable[[str], Label]) -> list[Printed]:
    """`label` gives a word its look. A card's colour is its own, or an attribute's, or else tells its sort."""

    def styled(text: str) -> Label:
        return replace(label(word_of_key(text)), text=_one_line(text))

    sort_colors, pack = _sort_colors(cards), []
    for word, card in zip(words, cards, strict=True):
        attributes = tuple(
            Attribute(styled(_spaced(heading)), styled(_spaced(value))) for heading, value in card.attributes
        )
        colors = (label(word).color, *(each.value.color for each in attributes), *map(sort_colors.get, card.attributes))
        title = _one_line(_spaced(card.title)) or word
        pack.append(Printed(word, title, attributes, _one_line(card.about), next(filter(None, colors), "")))
    return pack


def _sort_colors(cards: Sequence[program.Card]) -> dict[tuple[str, str], str]:
    """A colour for each value of the first attribute that sorts the pack into a few groups by a word."""
    columns: dict[str, dict[str, None]] = {}
    for heading, value in (pair for card in cards for pair in card.attributes):
        columns.setdefault(heading, {})[value] = None
    for heading, values in columns.items():
        are_words = all(value[:1].isalpha() and value.lower() not in ("true", "false") for value in values)
        if are_words and 2 <= len(values) <= min(len(SORT_COLORS), len(cards) - 1):
            return {(heading, value): COLORS[color] for value, color in zip(values, SORT_COLORS, strict=False)}
    return {}


def _spaced(name: str) -> str:
    return name.replace("_", " ")


def _one_line(text: str) -> str:
    return printable(" ".join(text.split()))
