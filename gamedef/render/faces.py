"""What both drawings agree on about dice, cards and tokens."""

from gamedef.render.model import Card, Die

MOST_TOKENS = 5  # drawn one by one; more are counted


def pips(die: Die) -> list[tuple[int, int]]:
    """Where a face's spots are, across and down from its middle. None unless it is a plain number from 1 to 6."""
    if not die.face or die.face.glyph or die.face.text not in ("1", "2", "3", "4", "5", "6"):
        return []
    count = int(die.face.text)
    pairs = [(1, -1), (1, 1), (1, 0)][: count // 2]
    return [(0, 0)] * (count % 2) + [(x * side, y * side) for x, y in pairs for side in (1, -1)]


def card_color(card: Card) -> str:
    return next((word.color for word in card.face if word.color), "")
