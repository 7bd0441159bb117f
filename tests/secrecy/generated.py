"""Endless supplies of random definitions that have secrets, each with its seed."""

from contextlib import suppress
from functools import cache
from itertools import count
from random import Random

from gamedef.errors import RuleFault
from tests.native.generator.games import Generated
from tests.native.generator.trees import as_yaml
from tests.support import loaded_game_of

VARIABLE_AUDIENCES = ["nobody", "nobody", "active", "players - active", "players if turns % 4 == 3 else next"]
ACTION_AUDIENCES = ["me", "me", "{me, after(me)}", "players if turns % 4 == 3 else me"]


@cache
def _started(text):
    with suppress(RuleFault):
        (game := loaded_game_of(text)).start()
        return game


def games_with_audiences():
    """As the generator writes them, with an expression in some action's `seen_by`."""
    for seed in count():
        document = Generated(seed).document
        audiences = [action.get("seen_by", "me") for action in document["actions"].values()]
        audiences = [word for each in audiences for word in (each.values() if isinstance(each, dict) else [each])]
        if any(each not in ("me", "nobody") for each in audiences) and (game := _started(as_yaml(document))):
            yield seed, game


def secretive_games():
    """With all that can be hidden made a secret. Otherwise most hidden moves show at once in some variable."""
    for seed in count():
        document, rng = Generated(seed).document, Random(seed)
        for name, variable in document["state"].items():
            declared = variable if isinstance(variable, dict) and "type" in variable else {"type": variable}
            document["state"][name] = declared | {"seen_by": rng.choice(VARIABLE_AUDIENCES)}
        for action in document["actions"].values():
            if "with" in action:
                action["seen_by"] = rng.choice(ACTION_AUDIENCES)
        if game := _started(as_yaml(document)):
            yield seed, game
