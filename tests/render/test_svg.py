import re
from xml.etree import ElementTree

import pytest

from gamedef.dsl.looks import ICONS
from gamedef.render import picture_of
from gamedef.render.colors import contrast, legible, luminance
from gamedef.render.model import Card, Die, Heap, Label
from gamedef.render.svg import board_svg, drawable_svg, picture_svg, swatch_svg
from gamedef.render.svg.icons import PATHS
from tests.render.games import DEALING, ODD, SHIPPED, after, loaded, played, wander

SVG = "{http://www.w3.org/2000/svg}"


def parsed(markup):
    """It must be well formed, and hold nothing that a strict page forbids."""
    root = ElementTree.fromstring(markup)
    for element in root.iter():
        assert element.tag.removeprefix(SVG) in {"svg", "g", "path", "rect", "circle", "ellipse", "text", "title"}
        assert not any(re.match("style|id$|on|.*href", key) for key in element.attrib)
        assert not any(re.search(r"url\(|\bnan\b|\binf\b", value) for value in element.attrib.values())
    assert float(root.get("width")) > 0 and float(root.get("height")) > 0
    return root


def groups(root, attribute="data-cell"):
    found = [(element.get(attribute), element) for element in root.iter() if element.get(attribute)]
    assert len(dict(found)) == len(found)
    return dict(found)


def words(root):
    return [element.text for element in root.iter(f"{SVG}text")]


def check(picture):
    root = parsed(picture_svg(picture))
    cells = groups(root)
    assert set(cells) == {cell.name for cell in (picture.board.cells if picture.board else ())}
    assert all(group[-1].get("class") == "hit" and group[-1].get("d") for group in cells.values())
    assert {picture.title, *(player.name for player in picture.players)} <= set(words(root))
    for item in picture.legend:
        parsed(swatch_svg(item))


@pytest.mark.parametrize("name", SHIPPED)
def test_every_shipped_game_is_drawn(name):
    game = loaded(name)
    check(picture_of(wander(game.start(), 16)[-1], game.players[0]))


@pytest.mark.parametrize("name", ODD)
def test_odd_boards_are_drawn(name):
    check(picture_of(wander(played(**ODD[name]), 9)[-1], None, marked=["a1"]))


def middle(group):
    numbers = [float(each) for each in re.findall(r"-?[\d.]+", group[-1].get("d"))]
    return sum(numbers[::2]) / len(numbers[::2]), sum(numbers[1::2]) / len(numbers[1::2])


def test_rows_go_up_and_hex_rows_shift_by_half_a_cell():
    cells = groups(parsed(board_svg(picture_of(played(board={"grid": "hex", "size": [2, 2]}), None))))
    a1, b1, a2 = (middle(cells[name]) for name in ("a1", "b1", "a2"))
    assert a1[0] < b1[0] and a1[1] == b1[1]
    assert a2[0] == pytest.approx((a1[0] + b1[0]) / 2) and a2[1] < a1[1]


def test_a_cell_tells_what_is_on_it():
    cells = groups(parsed(board_svg(picture_of(played("place b2"), None))))
    assert (cells["b2"][0].text, cells["b2"].get("class")) == ("b2, stone-black, last move", "cell last")
    assert (cells["a1"][0].text, cells["a1"].get("class")) == ("a1", "cell")


def test_gates_and_arrows_bear_the_words_of_their_moves():
    state = after(loaded("rings"), "insert north")
    found = groups(parsed(board_svg(picture_of(state, None))), "data-word")
    assert set(found) == {"north", "east", "south", "west", "outer", "second", "third", "inner"}
    assert found["north"].get("class") == "gate last"


def test_text_from_a_definition_stays_text():
    hostile = '"><script>&amp;</script>'
    display = {"looks": {"black": "<&"}, "cells": {hostile: {"glyph": '"'}}, "show": {hostile: 1}}
    root = parsed(picture_svg(picture_of(played("place a1", name=hostile, display=display), None)))
    assert words(root).count(hostile) == 3
    assert "<&" in words(root)
    assert words(parsed(drawable_svg(Label("a\x00\x1b\uffffb")))) == ["a   b"]


def test_heat_is_darker_where_it_is_greater():
    heat = {"a1": 0.0, "b1": 0.25, "c1": 0.5, "d1": 1.0, "e1": float("nan"), "elsewhere": 0.5}
    cells = groups(parsed(board_svg(picture_of(played(), None), heat)))
    shades = [luminance(cells[name][1].get("fill")) for name in ("a1", "b1", "c1", "d1")]
    assert shades == sorted(set(shades), reverse=True)
    assert words(cells["b1"]) == ["0.25"]
    assert cells["e1"][1].get("fill") == cells["f1"][1].get("fill")


def test_a_game_without_a_board_has_no_board_to_draw():
    assert board_svg(picture_of(played(**DEALING), None)) == ""


@pytest.mark.parametrize("number", range(1, 7))
def test_a_die_has_as_many_spots_as_its_number(number):
    spots = parsed(drawable_svg(Die(Label(str(number))))).findall(f"{SVG}circle")
    assert len({(spot.get("cx"), spot.get("cy")) for spot in spots}) == number


def test_a_thing_is_labelled_in_words():
    seven = Card((Label("7"), Label("hearts", "heart")))
    labels = [parsed(drawable_svg(thing)).get("aria-label") for thing in (seven, Heap(Card(()), 9), Die(None))]
    assert labels == ["7 hearts", "face-down card × 9", "hidden die"]


def test_every_icon_has_a_drawing():
    assert set(PATHS) == set(ICONS)


def test_contrast_is_that_of_wcag():
    assert contrast("#000000", "#ffffff") == pytest.approx(21)
    assert contrast("#767676", "#ffffff") == pytest.approx(4.54, abs=0.01)
    assert contrast(legible("#ffff00", "#ffffff"), "#ffffff") >= 3


def test_a_mark_is_drawn_above_every_cell():
    board = parsed(board_svg(picture_of(played("place a1"), None, marked=["a1"])))[0][0]
    classes = [part.get("class") or "" for part in board]
    assert classes.index("marks") > max(at for at, name in enumerate(classes) if name.startswith("cell"))
    assert "marks" not in board_svg(picture_of(played("place a1"), None))


def test_a_mark_leaves_a_wide_cell_its_name():
    board = parsed(board_svg(picture_of(loaded("mont_saint_michel").start(), None, marked=["bec", "c2"])))[0][0]
    [marks] = [part for part in board if part.get("class") == "marks"]
    assert list(marks[-1].itertext()) == ["bec"]


def test_pieces_leave_a_named_cell_its_name():
    state = after(loaded("mont_saint_michel", 2), "first green")
    shore = groups(parsed(board_svg(picture_of(state, None))))["bec"]
    name = next(text for text in shore.iter(f"{SVG}text") if text.text == "bec")
    pieces = [group[0].get("transform") for group in shore.iter() if group.get("data-piece")]
    assert len(pieces) == 4
    for transform in pieces:
        _, y, scale = map(float, re.findall(r"-?[\d.]+", transform))
        assert y + 50 * scale < float(name.get("y")) - 0.8 * float(name.get("font-size"))


@pytest.mark.parametrize(
    "name, far",
    [("chess", ["black"]), ("backgammon", ["black"]), ("totem", ["yellow"]), ("mancala", ["north"]), ("hex", [])],
)
def test_who_sits_at_the_far_side(name, far):
    game = loaded(name)
    assert [viewer for viewer in (*game.players, None) if picture_of(game.start(), viewer).board.from_far_side] == far
