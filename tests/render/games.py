"""Small definitions for the tests of displays and drawings."""

import io
import random
from functools import cache
from pathlib import Path

import yaml
from rich.console import Console

from gamedef.dsl.reading.library import shipped
from gamedef.render.terminal import draw
from gamedef.runtime.game import load_game, rebuild

EXAMPLES = Path(__file__).parents[1] / "examples"
SHIPPED = sorted(shipped())
PLACING = {
    "name": "Placing",
    "players": ["black", "white"],
    "board": {"grid": "square", "size": [6, 5]},
    "components": {"pieces": ["stone"]},
    "actions": {"place": {"with": "to in cells", "do": "put(stone(me), to)"}},
    "turn": [{"choose": "place"}],
    "end": [{"when": "turns >= 99", "winner": "me"}],
}
DEALING = {
    "board": None,
    "components": {"cards": {"card": {"rank": ["ace", "2..10", "king"], "suit": ["hearts", "spades"]}}},
    "state": {
        "deck": {"type": "bag of card", "start": "card", "seen_by": "nobody"},
        "hand": {"type": "set of card", "per": "player", "seen_by": "owner"},
        "discards": "list of card",
    },
    "actions": {
        "deal": {"with": "c in deck", "seen_by": "me", "do": ["deck -= c", "hand[me] |= c"]},
        "lay": {"with": "c in hand[me]", "do": ["hand[me] -= c", "discards += c"]},
    },
    "setup": [{"chance": "deal", "by": "players", "times": 2}],
    "turn": [{"choose": "lay"}],
    "end": [{"when": "turns >= 4", "winner": "draw"}],
}
MARKET_CARDS = {
    "copper": {"copies": 10, "cost": 0, "sort": "money"},
    "royal_decree": {"copies": 10, "cost": 4, "sort": "deed", "about": "Play another deed twice."},
    **{
        f"ware_{letter}": {"copies": 10, "cost": 5, "sort": "ware", "about": f"Worth {n} at the end."}
        for n, letter in enumerate("abcdefghijklmn", 1)
    },
}
MARKET = {
    "board": None,
    "components": {"cards": {"card": MARKET_CARDS}},
    "state": {
        "market": {"type": "bag of card", "start": "card"},
        "hand": {"type": "list of card", "per": "player", "seen_by": "owner", "start": list(MARKET_CARDS)[:13]},
    },
    "actions": {
        "buy": {"with": "c in market if c.cost <= 4", "do": "market -= c"},
        "burn": {"with": "cards in some(hand[me], 0..2)", "seen_by": "me"},
    },
    "turn": [{"choose": "buy"}, {"choose": "burn"}],
}


def text_of(**changes):
    """`PLACING`, with other values for some keys. None removes one."""
    merged = {key: value for key, value in {**PLACING, **changes}.items() if value is not None}
    return yaml.safe_dump(merged, allow_unicode=True, sort_keys=False, width=10_000)


def played(*moves, settings=None, **changes):
    return after(rebuild((("game.yaml", text_of(**changes)),), None, settings, "interpreter"), *moves)


@cache
def loaded(source, players=None):
    return load_game(source, players, engine="interpreter")


def after(game, *moves):
    state = game.start()
    for move in moves:
        state = state.play(move)
    return state


def wander(state, moves, seed=1):
    """The states along a seeded random game."""
    rng, states = random.Random(seed), [state]
    while len(states) <= moves and not states[-1].result:
        states.append(states[-1].play(rng.choice(states[-1].moves())))
    return states


def screen(picture, width=80, encoding="utf-8", colors=None):
    stream = io.TextIOWrapper(io.BytesIO(), encoding=encoding, newline="\n")
    console = Console(file=stream, width=width, color_system=colors, force_terminal=bool(colors), no_color=False)
    console.print(draw(picture, width))
    stream.seek(0)
    return stream.read()


def _map(*rows):
    return "\n".join(rows) + "\n"


_PATHS = {"paths": {"up": "a1..a2", "along": "a1..b1"}}
_DECORATED = {"gates": "paths", "arrows": "paths", "goals": {"top": "black", "left": "white", "right": "black"}}
_NAMED = {"A": {"name": "northern_marches"}, "B": {"name": "港"}, "C": {"name": "keep"}}
# Shapes that no shipped game has.
ODD = {
    "one cell": {"board": {"grid": "square", "size": [1, 1]}},
    "one long row": {"board": {"grid": "square", "size": [90, 1]}},
    "largest square": {
        "board": {"grid": "square", "size": [32, 32]},
        "players": [f"p_{c}" for c in "abcdefghijklmnop"],
    },
    "large hex": {"board": {"grid": "hex", "size": [24, 24]}},
    "hexagon": {"board": {"grid": "hex", "map": _map("  . . .", " . . . .", ". . - . .", " . . . .", "  . . .")}},
    "three spokes": {"board": {"grid": "polar", "size": [3, 1], "hub": "middle", "shared": "cells"}},
    "many spokes": {"board": {"grid": "polar", "size": [60, 6], "hub": "middle"}},
    "named graph": {
        "board": {
            "grid": "graph",
            "map": _map("A - - B", "- - - -", "- C - ."),
            "legend": _NAMED,
            "links": ["northern_marches-港-keep-northern_marches", "keep-d1"],
            "shared": "cells",
        }
    },
    "scattered cell": {
        "board": {"grid": "square", "map": _map("A . B", ". A .", "C C A"), "legend": _NAMED, "shared": "cells"}
    },
    "wide glyphs": {
        "display": {"looks": {"black": "王", "white": "🐴🐴"}, "cells": {"row": {"where": "row(2)", "glyph": "é"}}}
    },
    **{
        f"{style} on {grid}": {
            "board": {"grid": grid, "size": [5, 3], "shared": "cells" if style == "stacks" else "b2"},
            "tables": _PATHS,
            "display": {"style": style, **_DECORATED},
        }
        for style, grid in [
            ("stacks", "square"),
            ("lines", "hex"),
            ("lines", "polar"),
            ("checkered", "hex"),
            ("pits", "square"),
        ]
    },
}
