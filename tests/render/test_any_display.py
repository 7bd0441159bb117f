"""Whatever a display says about whatever board, the game is refused with a message or else is drawn."""

import random

import pytest

import gamedef
from gamedef.render import drawable_of, picture_of
from gamedef.render.svg import board_svg, drawable_svg, picture_svg
from tests.render.games import ODD, played, screen, wander

RULES = {
    "components": {
        "pieces": ["stone", "king"],
        "neutral": ["rock"],
        "dice": {"die": "-1..8", "sky": ["sun", "rain x2"]},
        "cards": {"card": {"rank": "1..3", "suit": ["red", "moons"], "size": ["small", "smaller"]}},
    },
    "state": {
        "cup": {"type": "bag of die", "start": "die"},
        "pack": {"type": "list of card", "seen_by": "nobody"},
        "held": {"type": "set of card", "per": "player", "start": "card", "seen_by": "owner"},
        "seen": {"type": "bool", "per": ["player", "cell"], "seen_by": "owner"},
        "weather": {"type": "sky", "per": "die"},
        "heaps": {"type": "bag of piece", "per": "cell"},
    },
    "actions": {"place": {"with": "to in cells, what in [stone(me), king(me), rock]", "do": "put(what, to)"}},
}
VALUES = """
    0; -7; 2000000000; true; none; {}; []; me; viewer; players; cells; occupied; last.to; last.what; rock; king
    cup; pack
    die; sky; card; held[me]; held[viewer]; top(pack); weather[1]; [none, 1]; [cells, empty]; directions; 1..4000
    a1; [a1]; [a1, a1]; [last.to, none]; 1 // count(occupied); first(card); first(card).suit; count(cells); bag(cells)
"""
OF_A_CELL = [
    "c",
    "c.row",
    "c.piece",
    "c.owner",
    "c.kind",
    "c.number",
    "seen[viewer, c]",
    "c in mine",
    "c.row * 99999999",
]
GLYPHS = ["wave", "dot", "王", "ab", "♞", "king", "disc", 7]


def any_display(rng, player):
    values = [value.strip() for line in VALUES.strip().splitlines() for value in line.split(";")]

    def some(**choices):
        return {key: rng.choice(among) for key, among in choices.items() if rng.random() < 0.4}

    def look():
        return some(color=["black", "#fff", player], glyph=GLYPHS)

    def item():
        forms = {"as": ["dice", "cards", "pile", "tokens", "text"], "with": [f"x in {rng.choice(values)}"]}
        return {"value": rng.choice([*values, "x"]), **some(**forms, when=values)}

    return {
        **some(style=["tiles", "checkered", "lines", "pits", "stacks"], color=["black", "white"], frame=[player]),
        "goals": some(top=[player], bottom=[player], left=[player], right=[player]),
        "arrows": {f"arrow {at}": rng.choice(values) for at in range(4)},
        "gates": {f"gate {at}": rng.choice(values) for at in range(4)},
        "looks": {name: look() for name in (player, "stone", "rock", "sun", "small", 2)},
        "cells": {f"layer {at}": {**look(), **some(where=values, label=OF_A_CELL)} for at in range(4)},
        **(
            {key: {f"item {at}": item() for at in range(8)} for key in ("show", "show_each")}
            if rng.random() < 0.8
            else {}
        ),
    }


def draw_one(seed):
    rng = random.Random(seed)
    board = rng.choice([rules for name, rules in ODD.items() if "large" not in name and "many" not in name])
    # With other options than its own, a game drops each item that is a mistake, and so the rest gets drawn.
    rules = {**board, **RULES, "options": {"lenient": False}, "display": any_display(rng, "black")}
    state = wander(played(**rules, settings={"lenient": True}), rng.randrange(12), seed)[-1]
    picture = picture_of(state, rng.choice(["black", None]), reveal=rng.random() < 0.2, marked=["a1"])
    width = rng.choice([24, 80, 200])
    drawings = [
        picture_svg(picture),
        board_svg(picture, {"a1": 1}),
        drawable_svg(drawable_of(state, state.moves()[-1], 1)),
    ]
    drawings += [screen(picture, width, "ascii"), screen(picture, width, colors="256")]
    return rules, drawings


@pytest.mark.parametrize("seed", range(12))
def test_any_display_is_drawn_or_refused(seed):
    rules, drawings = draw_one(seed)
    assert all(drawings)
    with pytest.raises(gamedef.DefinitionError) as refusal:
        played(**rules)
    assert all(diagnostic.line > 0 and diagnostic.message for diagnostic in refusal.value.diagnostics)
