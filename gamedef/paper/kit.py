"""Puts a game's kit together, as HTML that needs no scripts and no other files."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined, Template
from markupsafe import Markup

from gamedef.dsl.diagnostics import counted, listing, printable
from gamedef.errors import GamedefError
from gamedef.paper import cards
from gamedef.paper.board import pale, tiling
from gamedef.paper.contents import Contents, Pack, Supply
from gamedef.paper.cutting import Sheet, fill_with_blanks, lay_out, take_strip
from gamedef.paper.setup import set_up
from gamedef.paper.sizes import MARGIN, Paper
from gamedef.play.rulebook import Section, rulebook
from gamedef.play.words import spaced
from gamedef.render import bare_board_of, picture_of
from gamedef.render.colors import INK
from gamedef.render.model import Piece
from gamedef.render.svg.drawables import piece
from gamedef.render.svg.layout import table_drawing
from gamedef.render.svg.markup import FONT, Drawing, document, number, tag
from gamedef.runtime.game import GameState, LoadedGame

MAX_CARDS = 2_000
MAX_PIECES = 3_000
PIECE_SHARE = 0.8  # of a cell's width
SEED_SIZE, COUNTER_SIZE = 12, 20
PICTURE_WIDTH = 940  # in its own units: six cards with data side by side
LONG_CARDS = "Cards in full"


class Kit(NamedTuple):
    html: str
    warnings: list[str]


@dataclass(frozen=True)
class PrintedCard:
    face: cards.Face
    footer: str


def kit_of(game: LoadedGame, paper: Paper) -> Kit:
    contents, warnings = Contents(game), list[str]()
    packs = list(contents.packs())
    printed, long_cards = _cards(packs, warnings)
    bare = bare_board_of(contents.opening)
    board = tiling(pale(bare), paper) if bare else None
    counters = list(contents.counters())
    supplies = _limited([*contents.pieces(), *(supply for _, supply in counters)], warnings)

    sheets: list[Sheet] = []
    lay_out(sheets, paper, "cards", printed, cards.WIDTH, cards.HEIGHT)
    size = round(PIECE_SHARE * board.cell) if board else COUNTER_SIZE
    for are_seeds, side in ((False, size), (True, SEED_SIZE)):
        chosen = [at for at, each in enumerate(supplies) if each.piece.is_seed == are_seeds for _ in range(each.count)]
        lay_out(sheets, paper, "pieces", chosen, side, side)
    strip = take_strip(sheets)
    fill_with_blanks(sheets, paper)

    start = set_up(contents.opening)
    html = _template().render(
        name=game.name,
        paper=paper,
        margin=MARGIN,
        font=FONT,
        sections=[*rulebook(game), *([long_cards] if long_cards.items else [])],
        set_up=_picture(start),
        by_chance=bool(start.latest),
        is_unfinished=not start.result,
        board=board,
        packs=packs,
        supplies=supplies,
        dice=list(contents.dice()),
        to_note=contents.to_note({variable for variables, _ in counters for variable in variables}),
        sheets=sheets,
        strip=strip,
    )
    return Kit(html + "\n", warnings)


def _cards(packs: list[Pack], warnings: list[str]) -> tuple[list[PrintedCard], Section]:
    """Every copy, and a section of the rules for the cards whose text does not fit."""
    if (total := sum(pack.total for pack in packs)) > MAX_CARDS:
        sizes = ", ".join(f"`{pack.name}` has {pack.total:,}" for pack in packs)
        raise GamedefError(f"cannot print {total:,} cards, since the limit is {MAX_CARDS:,}: {sizes}")
    printed, long_cards = [], Section(LONG_CARDS)
    for pack in packs:
        for card, copies in (pair for pair in pack.cards if pair[1]):
            face, footer = cards.face_of(card), spaced(pack.name)[:30] if len(packs) > 1 else ""
            if not face.is_whole:
                title, text = cards.full_text(card)
                long_cards.items.append((f"{len(long_cards.items) + 1}. {title}", text))
                footer = f"See “{LONG_CARDS}”, no. {len(long_cards.items)}"
                warnings.append(
                    f"the card `{title[:60]}` of `{pack.name}` has too much text, even at {cards.TEXT_SIZES[-1]:g} pt. "
                    f'It shows the start, and the rules have all of it under "{LONG_CARDS}"'
                )
            printed += [PrintedCard(face, footer)] * copies
    return printed, long_cards


def _limited(supplies: list[Supply], warnings: list[str]) -> list[Supply]:
    """If there are too many pieces, the largest supplies are cut down to the same size."""
    most = min(MAX_PIECES, max((each.count for each in supplies), default=0))
    while most > 1 and sum(min(each.count, most) for each in supplies) > MAX_PIECES:
        most -= 1
    if cut := [each.piece.name for each in supplies if each.count > most]:
        warnings.append(f"a kit holds at most {MAX_PIECES:,} pieces, so it has only {most:,} each of {listing(cut)}")
    if guessed := [each.piece.name for each in supplies if each.is_guess]:
        warnings.append(
            f"no limit was found for the number of {listing(guessed)}, so play may need more than the kit has"
        )
    return [replace(each, count=most, is_guess=True) if each.count > most else each for each in supplies]


def _picture(state: GameState) -> Markup:
    picture = picture_of(state, None)
    drawing = table_drawing(replace(picture, board=picture.board and pale(picture.board)), PICTURE_WIDTH)
    inked = tag("g", drawing.markup, color=INK, transform="translate(2 2)")
    return Markup(document(Drawing(inked, drawing.width + 4, drawing.height + 4), "The set-up"))


def _piece(drawn: Piece) -> Markup:
    """In a square of 100 around the origin. A seed would be only a speck, so it becomes a disc."""
    return Markup(piece((0, 0), replace(drawn, glyph="disc") if drawn.is_seed else drawn, 88))


def _template() -> Template:
    environment = Environment(
        loader=PackageLoader("gamedef.paper", ""),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_as_text,
    )
    environment.filters |= {"counted": counted, "spaced": spaced, "mark": cards.mark}
    environment.globals |= {"piece": _piece, "full_text": cards.full_text}
    return environment.get_template("kit.html")


def _as_text(value: Any) -> Any:
    return printable(value) if type(value) is str else number(value) if type(value) is float else value
