import re
from dataclasses import replace

import pytest
from rich.cells import cell_len
from rich.text import Text

from gamedef.dsl.looks import COLORS, ICONS
from gamedef.render import picture_of
from gamedef.render.colors import MARKED, contrast
from gamedef.render.model import Row
from gamedef.render.terminal.styles import Fragment, Styler, on_any_background
from tests.render.games import DEALING, ODD, SHIPPED, after, loaded, played, screen, wander


def shown(state, viewer=None, **settings):
    return screen(picture_of(state, viewer), **settings)


def player_text(picture, name):
    piece, styler = next(player.piece for player in picture.players if player.name == name), Styler()
    return styler.text(Fragment(f"{styler.sign(piece)} {name}", piece.color, bold=True))


def begins(text, *lines):
    """Each line of the screen starts so, whatever lies beside the board."""
    assert [line[: len(wanted)] for line, wanted in zip(text.splitlines(), lines, strict=False)] == list(lines)


def check(picture, width=80):
    for settings in ({}, {"encoding": "ascii"}, {"colors": "truecolor"}):
        text = Text.from_ansi(screen(picture, width, **settings)).plain
        assert max(map(cell_len, text.splitlines())) <= width
        assert all(player.name in text for player in picture.players)


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_game_fits_80_columns(name):
    game = loaded(name, loaded(name).program.seating.counts[-1] if name == "mont_saint_michel" else None)
    check(picture_of(wander(game.start(), 16)[-1], game.players[0]))


@pytest.mark.parametrize("name", ODD)
def test_odd_boards_fit(name):
    picture = picture_of(wander(played(**ODD[name]), 9)[-1], None, marked=["a1"])
    check(picture)
    assert max(map(cell_len, screen(picture, 30).splitlines())) <= 30


def test_a_square_board_has_coordinates_and_the_last_move():
    text = screen(picture_of(played("place b2", "place c4"), None, marked=["a1"]))
    begins(
        text,
        "5  ·  ·  ·  ·  ·  ·",
        "4  ·  · [○] ·  ·  ·",
        "3  ·  ·  ·  ·  ·  ·",
        "2  ·  ●  ·  ·  ·  ·",
        "1 <·> ·  ·  ·  ·  ·",
        "   a  b  c  d  e  f",
    )
    assert all(part in text for part in ("▸ ● black", "○ white", "[ ] last move", "< > changed by the rules"))


def test_hex_rows_shift_by_half_a_cell():
    begins(
        shown(played("place a1", "place b2", board={"grid": "hex", "size": [3, 2]})),
        "     a   b   c",
        "  2  ·  [○ ] ·",
        "1  ●   ·   ·",
        "   a   b   c",
    )


def test_a_graph_has_its_links_and_no_others():
    board = {"grid": "graph", "map": ". .\n. .\n", "links": ["a1-b1-b2"]}
    begins(shown(played("place a1", "place a2", board=board)), "2 [○]    +", "         │", "1  ●─────+", "   a     b")


def test_pieces_pile_up_from_the_edges():
    board = {"grid": "square", "size": [2, 2], "shared": "cells"}
    text = shown(
        played(
            *["place a1", "place b2"] * 2,
            *["place a1"] * 5,
            players=["black"],
            board=board,
            display={"style": "stacks"},
        )
    )
    lines = text.splitlines()
    assert [line[5] for line in lines[1:6]] == list("●●···")
    assert [line[1:3].strip() for line in lines[7:12]] == ["●7", "●", "●", "●", "●"]


def test_rings_has_its_cells_gates_and_arrows():
    text = shown(after(loaded("rings"), "insert west"))
    assert len(re.findall(r"\([ ○■]\)", text)) == 33
    assert re.search(r"g → \(○\)( +\( \)){3} +\(■\)( +\( \)){4} ← c", text)
    assert all(part in text for part in ("[west]", "↓ a north", "1↻ outer", "2↺ second", "■ barricade", "○ ×16"))


def test_who_is_on_a_shared_cell_is_told_even_if_it_does_not_fit():
    assert re.search(r"bec ●2 ▲2", shown(loaded("mont_saint_michel", 2).start()))
    assert re.search(r"bec \(c1\):( .×2){7}", shown(loaded("mont_saint_michel", 7).start()))


def test_rings_that_do_not_fit_are_unrolled_with_their_hub():
    text = shown(
        played("place c2", "place middle", board={"grid": "polar", "size": [24, 8], "hub": "middle"}), width=60
    )
    assert "2  · · ● ·" in text
    assert "[middle]: ○" in text


def test_a_board_that_is_nearly_all_holes_is_listed():
    board = {"grid": "square", "map": "- " * 600 + ".\n" + "-\n" * 600 + ".\n"}
    assert shown(played("place a1", board=board)).startswith("a1: ●\n")


def test_a_shade_has_a_sign_where_there_is_no_colour():
    picture = picture_of(played(display={"cells": {"swamp": {"where": "a1", "color": "green"}}}), None)
    assert "1  ░  ·" in screen(picture) and "░ swamp" in screen(picture)
    assert "░" not in screen(picture, colors="truecolor")


def test_wide_glyphs_keep_the_columns_straight():
    lines = shown(
        played("place a1", "place f1", "place f2", display={"looks": {"black": "王", "white": "x"}})
    ).splitlines()
    assert cell_len(lines[4].split("x")[0]) == cell_len(lines[3].split("王")[0]) == lines[5].index("f")


def test_cards_are_boxes_and_another_hand_is_face_down():
    state = played("deal ace-hearts", "deal 10-spades", "deal king-spades", "deal 2-hearts", **DEALING)
    text = shown(state, "black")
    assert "│A  │ │10 │" in text and "│ ♥ │ │ ♠ │" in text and "│▒▒▒│ │▒▒▒│" in text
    assert "K" not in text
    assert "|A  | |10 |" in shown(state, "black", encoding="ascii")


def test_text_from_a_definition_is_neither_markup_nor_an_escape_code():
    picture = picture_of(played(display={"show": {"[red]x[/red] :smile:": 1}}), None)
    assert "[red]x[/red] :smile:" in screen(picture)
    hostile = replace(picture, rows=(Row("a\x1b[2J\nb", ()),))
    assert "\x1b" not in screen(hostile)


@pytest.mark.parametrize("styler", [Styler(), Styler(ascii=True)])
@pytest.mark.parametrize("players", [["black", "white"], ["red", "blue", "green"]])
@pytest.mark.parametrize("kinds", [["stone", "king"], ["stone", "spy", "scout"], ["stone", "pawn", "rook", "king"]])
def test_all_pieces_differ_without_colour(styler, players, kinds):
    placing = {"place": {"with": "to in empty, k in [" + ", ".join(kinds) + "]", "do": "put(piece(k, me), to)"}}
    moves = [f"place {'abcd'[at]}{seat + 1} {kind}" for at, kind in enumerate(kinds) for seat in range(len(players))]
    board = picture_of(played(*moves, players=players, components={"pieces": kinds}, actions=placing), None).board
    assert len({styler.sign(piece) for cell in board.cells for piece, _ in cell.pieces}) == len(moves)


def test_colours_off_the_board_can_be_read_on_dark_and_on_light():
    for color in filter(None, map(on_any_background, COLORS.values())):
        assert min(contrast(color, "#000000"), contrast(color, "#ffffff")) >= 2.5


def test_icons_take_one_column():
    assert {cell_len(sign) for icon in ICONS.values() for sign in icon if sign} == {1}


def test_a_players_text_is_their_sign_and_name():
    assert player_text(picture_of(played(), None), "white").plain == "○ white"


def test_a_mark_keeps_its_colour_beside_a_piece_that_fills_the_cell():
    picture = picture_of(after(loaded("rings"), "insert north"), None, marked=["a1"])
    red, green, blue = bytes.fromhex(MARKED[1:])
    assert re.search(f"48;2;{red};{green};{blue}m<", screen(picture, colors="truecolor"))
