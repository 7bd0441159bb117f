"""Endless supplies of random definitions that have secrets, each with its seed."""

from contextlib import suppress
from itertools import count
from random import Random

from gamedef.errors import RuleFault
from tests import support
from tests.native.generator.games import Generated
from tests.native.generator.trees import as_yaml

MAX_TEXT = 6_000  # a longer definition takes too long to load
NAMES = ["ann", "bob", "cat", "dan"]
SOURCES = {"card": "card", "1..4": "1..4", "die": "die", "cell": "cells", "player": "players"}  # by type
VARIABLE_AUDIENCES = {  # by the index that they need
    None: ["nobody", "active", "players - active", "players if lamp else ann", "everyone if winners else none"],
    "player": ["owner", "players - owner", "{owner, after(owner)}", "players if lamp else owner", "owner.team"],
    "team": ["owner", "team - owner", "team if turns == 2 else owner"],
    "cell": ["c.owner", "players if c in lit else c.owner", "players if 1 // count(lit & c) else ann"],
}
ACTION_AUDIENCES = ["me", "me", "me.team", "{me, after(me)}", "players - me", "players if lamp else me", "last.who"]


def engine_games(hides_all=False):
    """The engines' own random games that have an expression in some action's `seen_by`.

    Most of their hidden moves show at once in some variable, unless `hides_all` makes each of those a secret too.
    """
    for seed in count():
        document, rng = Generated(seed).document, Random(seed)
        for name, variable in document["state"].items() if hides_all else ():
            declared = variable if isinstance(variable, dict) else {"type": variable}
            document["state"][name] = declared | {"seen_by": rng.choice(["nobody", "nobody", "active"])}
        for action in document["actions"].values() if hides_all else ():
            action["seen_by"] = rng.choice(["{me}", "players if turns % 4 == 3 else me"])
        audiences = [action.get("seen_by", "me") for action in document["actions"].values()]
        audiences = [word for each in audiences for word in (each.values() if isinstance(each, dict) else [each])]
        if any(each not in ("me", "nobody") for each in audiences) and len(text := as_yaml(document)) < MAX_TEXT:
            with suppress(RuleFault):
                (game := support.loaded_game_of(text)).start()
                yield seed, game


def secretive_games():
    """Games that are all secrets, whose words and pictures try to show them. The engines' games keep few for long."""
    for seed in count():
        yield seed, support.loaded_game_of(support.as_yaml(**_secretive(Random(seed))))


def _secretive(rng):
    names = NAMES[: rng.choice([2, 2, 3, 4])]
    game = {
        "players": {"names": names, "teams": {"us": names[::2], "them": names[1::2]}},
        "board": {"grid": "square", "size": [3, 2]},
        "components": {
            "pieces": ["pawn"],
            "dice": {"die": "1..3"},
            "cards": {"card": rng.choice([["sun", "moon x2", "star"], {"sun": {"cost": 1}, "moon": {"cost": 2}}])},
        },
        "state": {"lamp": "bool", "lit": "set of cell"},
        "actions": {
            "light": {"with": "who in players, spot in cells", "do": ["lamp = not lamp", "lit = {spot}"]},
            "rest": {},
        },
        "routines": {},
        "turn": [{"choose": ["light", "rest"]}],
        "end": [{"name": "time", "when": f"turns == {rng.randint(2, 5)}", "winner": "me.team", "says": "Over."}],
        "display": {"show": {}, "show_each": {}, "cells": {}},
    }
    for number in range(rng.randint(1, 3)):
        _add_secret(game, rng, f"secret{number}", f"hide{number}", f"given{number}")
    game["display"] = {key: items for key, items in game["display"].items() if items and rng.random() < 0.6}
    return {key: part for key, part in game.items() if part}


def _add_secret(game, rng, name, action_name, given):
    """Adds a variable, a move that writes it, and text and pictures that read both."""
    sort, shape = rng.choice([*SOURCES]), rng.choice(["", "", "set of ", "bag of ", "list of "])
    per = rng.choice([[], ["player"], ["player"], ["team"], ["cell"], ["player", "cell"]])
    audience = rng.choice(VARIABLE_AUDIENCES[rng.choice(per or [None])])
    game["state"][name] = {"type": shape + sort, "seen_by": audience}
    game["state"][name] |= ({"per": per} if per else {}) | ({"max": 60} if "list" in shape else {})

    def entry(cell):
        indexes = [{"player": "me", "team": "me.team", "cell": cell}[index] for index in per]
        return f"{name}[{', '.join(indexes)}]" if per else name

    is_selection = shape in ("set of ", "bag of ") and rng.random() < 0.7
    source = f"some({SOURCES[sort]}, {rng.choice(['2', '0..2'])})" if is_selection else SOURCES[sort]
    kind, is_partly_seen = rng.choice(["choose", "chance", "together"]), rng.random() < 0.6
    audience = rng.choice(ACTION_AUDIENCES + ["nobody"] * 2 * (kind == "chance"))
    action = game["actions"][action_name] = {
        "with": f"at in cells, {given} in {source}",
        "seen_by": {given: audience} if is_partly_seen else audience,
        "do": [f"{entry('at')} {'+=' if shape else '='} {given}", *["clear(at)", "put(pawn(me), at)"] * is_partly_seen],
    }
    phase = {"chance" if kind == "chance" else "choose": action_name, "name": f"hiding {name}"}
    phase |= {"by": "players", "together": True} if kind == "together" else {}
    if rng.random() < 0.5:
        action["says"] = f"{{me}} hides {{{given}}} at {{at ? some cell}}, on top of {{{entry('at')}}}."
    if rng.random() < 0.5:
        game["routines"][action_name], phase = phase, {"run": action_name}
    game["turn"].insert(rng.randrange(len(game["turn"]) + 1), phase)
    if rng.random() < 0.5:
        game["turn"].append({"says": f"{{me}} has {{{entry('a1')} ? a secret}}, and last hid {{last.{given}}}."})
    game["end"][0]["says"] += f" It was {{{entry('b1')}}}."
    game["display"]["show_each" if "player" in per else "show"][f"the {name}"] = entry("a1")
    if "cell" in per:
        game["display"]["cells"][f"on {name}"] = {"where": f"set(c for c in cells if {entry('c')})", "color": "green"}
