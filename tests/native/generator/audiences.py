"""Generates each `seen_by` that is an expression. It comes last, since none may read a secret."""

import re

from tests.native.generator.expressions import Local, kind_of
from tests.native.generator.trees import Phrase

# The usual ones, by the name that they read. A hole is as in `forms.py`.
USUAL = {
    "player": ["players - NAME", "{NAME, after(NAME)}", "players if `test` else NAME", "everyone if winners else NAME"],
    "team": ["NAME", "team - NAME", "players if `test` else NAME.members"],
    "cell": ["set(p for p in players if NAME in holding(p))", "players if NAME in `set cell` else `player?`"],
}


def add_audiences(phrases, parameters, chosen):
    """`parameters` has each action's locals, and `chosen` the actions that a player is offered."""
    rng, state, actions = phrases.rng, phrases.world.section("state"), phrases.world.section("actions")
    variables = {name: each for name, each in state.items() if isinstance(each, dict) and "seen_by" in each}
    hidden = {
        action: [local.name for local in (phrases.world.some(given, 3) if rng.random() < 0.5 else given)]
        for action, given in parameters.items()
        if given and rng.random() < 0.35
    }
    secrets = [*variables, *(rf"last\.{name}" for names in hidden.values() for name in names), "can", r"rule_\d+"]
    for declared in variables.values():
        if rng.random() < 0.6:
            indexes = [kind_of(index) for index in declared.get("per", []) if index in USUAL]
            named = {"c" if kind.sort == "cell" else "owner": kind for kind in reversed(indexes)}
            given = [Local(name, kind) for name, kind in named.items()]
            declared["seen_by"] = _audience(phrases, given, [*secrets, "me", "mine", "theirs", "other"])
    for action, names in hidden.items():
        given = [Local("me", kind_of("player")), *(local for local in parameters[action] if local.name not in names)]
        words = ["me", "me", *["nobody"] * 2 * (action not in chosen)]
        each = {name: rng.choice(words) if rng.random() < 0.4 else _audience(phrases, given, secrets) for name in names}
        is_whole = len(names) == len(parameters[action]) and rng.random() < 0.7
        actions[action]["seen_by"] = each[names[0]] if is_whole else each


def _audience(phrases, given, unreadable):
    forms = [text.replace("NAME", each.name) for each in given for text in USUAL.get(str(each.kind), [])]
    forms += ["`some player`", "`set player` if `test` else `player?`"]
    if "team" in phrases.world.sorts:
        forms += ["`some team`", *(f"{each.name}.team" for each in given if str(each.kind) == "player")]
    with phrases.scope(locals=given, defines=[], _nesting=2):
        for _ in range(8):
            found = Phrase("set player", *phrases.fill(phrases.rng.choice(forms), 1), plainest="active")
            if not re.search(rf"\b({'|'.join(unreadable)})\b", str(found)):
                return found
    return "players if turns % 2 else active"
