"""How a game's players, pieces, words, dice and cards look: as its `display` says, or else as their names suggest."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property

from gamedef.dsl.display import Look
from gamedef.dsl.looks import COLORS, FIGURES, ICONS, color_named
from gamedef.dsl.program import Program
from gamedef.dsl.types import TRUTH, Scalar, spell
from gamedef.render.colors import contrast, luminance
from gamedef.render.model import Card, Die, Piece, Word

SHAPES = ("disc", "triangle", "square", "diamond", "star", "plus", "hexagon", "cross")
# For players whose names suggest no colour: enough for the most that a game may have.
PALETTE = ("red", "blue", "yellow", "green", "purple", "orange", "teal", "pink")
SPARE_PALETTE = ("brown", "black", "white", "grey", "gold", "water", "grass", "silver")
ICON_COLORS = {"heart": "red", "diamond": "red", "sun": "gold", "leaf": "green", "wave": "blue", "flame": "red"}
SYNONYMS = {"nought": "ring", "circle": "ring"}


def initials(words: Iterable[str]) -> dict[str, str]:
    """One or two characters for each word, each different as far as its letters allow."""
    short: dict[str, str] = {}
    taken: set[str] = set()
    for word in dict.fromkeys(words):
        first = word[0].upper()[0]
        choices = [word] if word.isdigit() else [first, *(first + letter for letter in word[1:]), word[:2]]
        short[word] = next((choice for choice in choices if choice not in taken), choices[-1])
        taken.add(short[word])
    return short


def _icon_named(name: str) -> str:
    forms = (name, name.removesuffix("s"), name.removesuffix("es"))
    return next((icon for form in forms if (icon := SYNONYMS.get(form, form)) in ICONS), "")


class Wardrobe:
    def __init__(self, program: Program, looks: dict[str, Look]) -> None:
        self.program = program
        self.looks = looks
        self._player_colors = self._colors_of_players()
        self.players = self._dress_players()
        self.pieces = self._dress_pieces()
        self._initials: dict[object, dict[str, str]] = {}

    def color(self, written: str) -> str:
        """A colour of a `Look`, which may be a player's name."""
        return self._player_colors.get(written, written)

    def word(self, type: Scalar, value: int) -> Word | Piece:
        if type.words is None:
            return Word(str(value))
        if type.words is TRUTH:
            return Word("yes" if value else "no")
        if type.words is self.program.piece_type.words:
            return self.pieces[value]
        if type.words is self.program.player_type.words and value < len(self.players):
            return self.players[value]
        text = spell(type, value)
        return Word(text) if type.words is self.program.cell_type.words else self.named(text)

    def named(self, text: str) -> Word:
        look, icon = self._look(text), _icon_named(text)
        glyph = look.glyph or ("" if icon in FIGURES else icon)
        color = self.color(look.color) or color_named(text) or color_named(ICON_COLORS.get(glyph, ""))
        return Word(text, glyph, color or "")

    def abridged(self, word: Word, fellows: tuple[str, ...]) -> Word:
        """With a glyph of initials, if it has no glyph and is too long to stand for itself."""
        if word.glyph or len(word.text) <= 2 or word.text.lstrip("-").isdigit():
            return word
        if fellows not in self._initials:
            self._initials[fellows] = initials(fellows)
        return replace(word, glyph=self._initials[fellows].get(word.text, ""))

    def thing(self, type: Scalar, value: int, form: str) -> Word | Piece | Die | Card:
        if form == "dice":
            return Die(self.named(spell(type, value)))
        if form == "cards":
            return self.card(type, value)
        word = Word(spell(type, value)) if form == "text" else self.word(type, value)
        if isinstance(word, Piece) and type.words is self.program.player_type.words:
            return Word(word.name, "ring" if word.tone == "light" else word.owner, word.color)
        return word

    def card(self, type: Scalar, value: int) -> Card:
        parts = _attributes(spell(type, value))
        if len(parts) == 1 or not type.words:
            return Card((self.named(spell(type, value)),))
        columns = self._attribute_values.get(type.words.name) or [(part,) for part in parts]
        return Card(tuple(self.abridged(self.named(part), column) for part, column in zip(parts, columns, strict=True)))

    @cached_property
    def _attribute_values(self) -> dict[str, list[tuple[str, ...]]]:
        """By pack, the values of each of its attributes."""
        elements = (getattr(pack.type, "element", None) for _, pack in self.program.components.values())
        packs = [element.words for element in elements if isinstance(element, Scalar) and element.words]
        return {
            words.name: [tuple(dict.fromkeys(column)) for column in zip(*map(_attributes, words.labels), strict=False)]
            for words in packs
        }

    def _look(self, name: str) -> Look:
        return self.looks.get(name, Look())

    def _colors_of_players(self) -> dict[str, str]:
        names = self.program.seating.names
        chosen = {name: color_named(self._look(name).color) or color_named(name) for name in names}
        spare = (COLORS[name] for name in PALETTE + SPARE_PALETTE if COLORS[name] not in chosen.values())
        return {name: color or next(spare, COLORS["grey"]) for name, color in chosen.items()}

    def _dress_players(self) -> tuple[Piece, ...]:
        names = self.program.players
        colors = [self._player_colors[name] for name in names]
        glyphs = [self._look(name).glyph or _icon_named(name) for name in names]
        if len(names) == 2 and not any(glyphs) and contrast(*colors) >= 4:
            lightest = max(colors, key=luminance)
            return tuple(
                Piece(name, color, owner="disc", tone="light" if color == lightest else "dark", only_kind=True)
                for name, color in zip(names, colors, strict=True)
            )
        taken = {*glyphs, *(look.glyph for look in self.looks.values())}
        shapes = [shape for shape in SHAPES if shape not in taken]
        if len(shapes) < glyphs.count(""):
            shapes = [letter for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ" if letter not in glyphs]
        spare = iter(shapes)
        return tuple(
            Piece(name, color, owner=glyph or next(spare), bare=bool(glyph), only_kind=True)
            for name, color, glyph in zip(names, colors, glyphs, strict=True)
        )

    def _kind_glyphs(self, kinds: Sequence[str]) -> dict[str, str]:
        """Figures go by their names only in a whole set of them: elsewhere a pawn is a disc, a king a crown."""
        icons = {kind: _icon_named(kind) for kind in kinds}
        if sum(icon in FIGURES for icon in icons.values()) < 3:
            icons = {
                kind: "crown" if icon == "king" else "" if icon in FIGURES else icon for kind, icon in icons.items()
            }
        glyphs = {kind: self._look(kind).glyph or icon for kind, icon in icons.items()}
        plain = [kind for kind in kinds if not glyphs[kind]]
        glyphs |= initials(plain) if len(plain) > 1 else {}
        return {
            kind: "" if glyph == "disc" else glyph for kind, glyph in glyphs.items()
        }  # a disc needs no stamp of one

    def _dress_pieces(self) -> tuple[Piece, ...]:
        pieces = self.program.pieces
        kinds = list(dict.fromkeys(piece.kind for piece in pieces if piece.owner is not None))
        glyphs = self._kind_glyphs(kinds)
        taken = {*glyphs.values(), *(player.owner for player in self.players)}
        heaped = ("dot",) if len(pieces) == 1 and self.program.board.shared else ()  # counted, like seeds
        spare = (shape for shape in (*heaped, "square", *reversed(SHAPES[3:])) if shape not in taken)
        neutral = initials(piece.kind for piece in pieces if piece.owner is None)
        dressed = []
        for piece in pieces:
            own = self._look(piece.label)
            if piece.owner is None:
                glyph = own.glyph or _icon_named(piece.kind) or next(spare, neutral[piece.kind])
                color = self.color(own.color) or color_named(piece.kind) or COLORS["white" if heaped else "brown"]
                dressed.append(Piece(piece.label, color, glyph))
                continue
            player = self.players[piece.owner]
            glyph, color = own.glyph or glyphs[piece.kind], self.color(own.color or self._look(piece.kind).color)
            dressed.append(
                Piece(piece.label, color or player.color, own.glyph)  # a glyph of its own tells its owner too
                if own.glyph
                else replace(
                    player, name=piece.label, color=color or player.color, glyph=glyph, only_kind=len(kinds) == 1
                )
            )
        return tuple(dressed)


def _attributes(label: str) -> list[str]:
    """`7-hearts` as its parts, of which a number may be negative."""
    return re.findall(r"(?:^|-)(-?[^-]+)", label)
