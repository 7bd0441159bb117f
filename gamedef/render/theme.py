"""How a game's players, pieces, words, dice and cards look: as its `display` says, or else as their names suggest."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, lru_cache

from gamedef.dsl.display import Look
from gamedef.dsl.looks import COLORS, FIGURES, ICONS, color_named
from gamedef.dsl.program import Program
from gamedef.dsl.types import TRUTH, Scalar, Words, format_value
from gamedef.render.colors import contrast, luminance
from gamedef.render.model import Card, Die, Label, Piece, Printed
from gamedef.render.printing import printed_pack

SHAPES = ("disc", "triangle", "square", "diamond", "star", "plus", "hexagon", "cross")
# For players whose names suggest no colour. Together they cover the largest number of players.
PALETTE = ("red", "blue", "yellow", "green", "purple", "orange", "teal", "pink")
SPARE_PALETTE = ("brown", "black", "white", "grey", "gold", "water", "grass", "silver")
ICON_COLORS = {"heart": "red", "diamond": "red", "sun": "gold", "leaf": "green", "wave": "blue", "flame": "red"}
SYNONYMS = {"nought": "ring", "circle": "ring"}


@lru_cache(maxsize=256)
def _initials(words: tuple[str, ...]) -> dict[str, str]:
    """Abbreviates each word to one or two characters, all different if their letters allow."""
    short: dict[str, str] = {}
    taken: set[str] = set()
    for word in dict.fromkeys(words):
        first = word[0].upper()[0]
        choices = [word] if word.isdigit() else [first, *(first + letter for letter in word[1:]), word[:2]]
        short[word] = next((choice for choice in choices if choice not in taken), choices[-1])
        taken.add(short[word])
    return short


def _icon_named(name: str) -> str:
    stems = (name, name.removesuffix("s"), name.removesuffix("es"))
    return next((icon for stem in stems if (icon := SYNONYMS.get(stem, stem)) in ICONS), "")


class Theme:
    def __init__(self, program: Program, looks: dict[str, Look]) -> None:
        self.program = program
        self.looks = looks
        self._printed: dict[Words, list[Printed]] = {}
        self._player_colors = self._colors_of_players()
        self.players = self._player_pieces()  # by seat, the piece that stands for the player
        self.pieces = self._board_pieces()  # in the order of `program.pieces`

    def color(self, written: str) -> str:
        """Resolves the colour of a `Look`, which may be written as a player's name."""
        return self._player_colors.get(written, written)

    def label_or_piece(self, type: Scalar, value: int) -> Label | Piece:
        if type.words is None:
            return Label(str(value))
        if type.words is TRUTH:
            return Label("yes" if value else "no")
        if type.words is self.program.piece_type.words:
            return self.pieces[value]
        if type.words is self.program.player_type.words and value < len(self.players):
            return self.players[value]
        text = format_value(type, value)
        return Label(text) if type.words is self.program.cell_type.words else self.label(text)

    def label(self, text: str) -> Label:
        look, icon = self._look(text), _icon_named(text)
        glyph = look.glyph or ("" if icon in FIGURES else icon)
        color = self.color(look.color) or color_named(text) or color_named(ICON_COLORS.get(glyph, ""))
        return Label(text, glyph, color or "")

    def abbreviated(self, label: Label, all_words: tuple[str, ...]) -> Label:
        """Gives a long label that has no glyph its initials as one, chosen to differ within `all_words`."""
        if label.glyph or len(label.text) <= 2 or label.text.lstrip("-").isdigit():
            return label
        return replace(label, glyph=_initials(all_words).get(label.text, ""))

    def drawable(self, type: Scalar, value: int, form: str) -> Label | Piece | Die | Card:
        if form == "dice":
            return Die(self.label(format_value(type, value)))
        if form == "cards":
            return self.card(type, value)
        shown = Label(format_value(type, value)) if form == "text" else self.label_or_piece(type, value)
        if isinstance(shown, Piece) and type.words is self.program.player_type.words:
            return Label(shown.name, "ring" if shown.tone == "light" else shown.owner_shape, shown.color)
        return shown

    def token(self, name: str, look: Look, seat: int | None) -> Piece:
        """A counter beside the board. Without a glyph, a player's looks like the player."""
        owner = None if seat is None else self.players[seat]
        color = self.color(look.color) or (owner.color if owner else COLORS["gold"])
        if owner and not look.glyph:
            return replace(owner, name=name, color=color)
        return Piece(name, color, look.glyph or "disc", bare=True)

    def card(self, type: Scalar, value: int) -> Card:
        if (words := type.words) and (cards := self.program.cards.get(words)):
            if words not in self._printed:
                self._printed[words] = printed_pack(words.labels, cards, self.label)
            return Card((self.label(words.labels[value]),), self._printed[words][value])
        parts = _attributes(format_value(type, value))
        if len(parts) == 1 or not type.words:
            return Card((self.label(format_value(type, value)),))
        columns = self._attribute_values.get(type.words.name) or [(part,) for part in parts]
        pairs = zip(parts, columns, strict=True)
        return Card(tuple(self.abbreviated(self.label(part), column) for part, column in pairs))

    @cached_property
    def _attribute_values(self) -> dict[str, list[tuple[str, ...]]]:
        """For each pack of cards, the values that each of its attributes takes."""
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

    def _player_pieces(self) -> tuple[Piece, ...]:
        names = self.program.players
        colors = [self._player_colors[name] for name in names]
        glyphs = [self._look(name).glyph or _icon_named(name) for name in names]
        if len(names) == 2 and not any(glyphs) and contrast(*colors) >= 4:
            lightest = max(colors, key=luminance)
            return tuple(
                Piece(name, color, owner_shape="disc", tone="light" if color == lightest else "dark", only_kind=True)
                for name, color in zip(names, colors, strict=True)
            )
        taken = {*glyphs, *(look.glyph for look in self.looks.values())}
        shapes = [shape for shape in SHAPES if shape not in taken]
        if len(shapes) < glyphs.count(""):
            shapes = [letter for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ" if letter not in glyphs]
        spare = iter(shapes)
        return tuple(
            Piece(name, color, owner_shape=glyph or next(spare), bare=bool(glyph), only_kind=True)
            for name, color, glyph in zip(names, colors, glyphs, strict=True)
        )

    def _kind_glyphs(self, kinds: Sequence[str]) -> dict[str, str]:
        """Figures are used only if three kinds are named after them. Otherwise a pawn is a disc, a king a crown."""
        icons = {kind: _icon_named(kind) for kind in kinds}
        figures = [kind for kind in kinds if icons[kind] in FIGURES]
        if len(figures) < 3:
            icons |= {kind: "crown" if icons[kind] == "king" else "" for kind in figures}
        glyphs = {kind: self._look(kind).glyph or icon for kind, icon in icons.items()}
        plain = tuple(kind for kind in kinds if not glyphs[kind])
        glyphs |= _initials(plain) if len(plain) > 1 else {}
        return {kind: "" if glyph == "disc" else glyph for kind, glyph in glyphs.items()}  # a piece is a disc already

    def _board_pieces(self) -> tuple[Piece, ...]:
        pieces = self.program.pieces
        kinds = list(dict.fromkeys(piece.kind for piece in pieces if piece.owner is not None))
        glyphs = self._kind_glyphs(kinds)
        taken = {*glyphs.values(), *(player.owner_shape for player in self.players)}
        seeds = ("dot",) if len(pieces) == 1 and self.program.board.shared else ()  # a lone piece that piles up
        spare = (shape for shape in (*seeds, "square", *reversed(SHAPES[3:])) if shape not in taken)
        neutral = _initials(tuple(piece.kind for piece in pieces if piece.owner is None))
        result = []
        for piece in pieces:
            own = self._look(piece.label)
            if piece.owner is None:
                glyph = own.glyph or _icon_named(piece.kind) or next(spare, neutral[piece.kind])
                color = self.color(own.color) or color_named(piece.kind) or COLORS["white" if seeds else "brown"]
                result.append(Piece(piece.label, color, glyph))
                continue
            player = self.players[piece.owner]
            color = self.color(own.color or self._look(piece.kind).color) or player.color
            if own.glyph:  # this player's piece has a glyph of its own, so it needs no owner's shape
                result.append(Piece(piece.label, color, own.glyph))
            else:
                glyph = glyphs[piece.kind]
                result.append(replace(player, name=piece.label, color=color, glyph=glyph, only_kind=len(kinds) == 1))
        return tuple(result)


def _attributes(label: str) -> list[str]:
    """Splits a card's word, such as `7-clubs`, into its attributes. A number among them may be negative."""
    return re.findall(r"(?:^|-)(-?[^-]+)", label)
