"""Changes a definition as a careless author might: in its characters, its YAML or its words."""

import re

import yaml

from gamedef.dsl.checking.builtins.table import BUILTINS
from gamedef.dsl.diagnostics import Mistake
from gamedef.dsl.reading.document import document_from_files
from gamedef.dsl.reading.nodes import Entry, Mapping, Text, is_prose, walk
from gamedef.dsl.reading.printer import to_yaml
from tests.dsl.reading.test_mutations import mutated as in_text

OPERATORS = [*"+-*|&%<>", "//", "..", "==", "!=", "<=", ">=", "in", "not in", "and", "or"]
UPDATES = ["=", "+=", "-=", "|=", "&="]
VALUES = [
    "0", "1", "-1", "2", "65", "4096", "2147483647", "-2147483648", "none", "true", "false", "{}", "[]", "{none}",
    "[none]", "me", "players", "cells", "a1", "north", "turns", "1..3", "3..1", "[{}]", "{1, 2}", "mine", "full",
    "winners", "repeats", "owner", "everyone", "team", "me.team", "viewer",
]  # fmt: skip
TYPES = [
    "bool", "int", "player", "cell", "piece", "kind", "direction", "0..3", "-2..2", "0..0", "set of cell",
    "bag of piece", "set of player", "list of cell", "bag of 1..3", "set of bool", "list of int", "[a, b]", "[1, 3]",
    "team",
]  # fmt: skip
FUNCTIONS = [*sorted(BUILTINS), "row", "edge", "line", "slide", "flood", "push", "rotate", "move", "hop", "without"]
FORMS = [
    "{a}[{b}]", "{a}[{b}, {c}]", "{a}.{attribute}", "({a} {operator} {b})", "({a} if {b} else {c})", "[{a}, {b}]",
    "{{{a}, {b}}}", "(not {a})", "(-{a})", "{f}({a})", "{f}({a}, {b})", "{f}({a}, {b}, {c})", "{f}(x for x in {a})",
    "{f}({a} for x in {b} if {c})", "some({a}, {b})", "some({a}, 0..2)", "{a} x2", "last.{a}", "{b}", "{b}", "{b}",
    # These keep the type, so that play is reached too.
    "({a} if turns % 2 else none)", "({a} if {b} else {a})", "first([{a}, {a}])", "first({{{a}}})", "[{a}][turns % 2]",
    "first({a} for x in players if x != me)", "({a} {operator} {a})",
]  # fmt: skip
AUDIENCES = ["nobody", "players - {a}", "{a}", "{{{a}, {b}}}", "everyone if {a} else {b}", "{a}.team"]
PLACEHOLDERS = [
    "{{{a}}}", "{{{a}}} and {{{b}}}", "{{{a} for x in {b}}}", "{{x for x in {a} if {b}}}",
    "{{'{{{a}}}' if {b} else ''}}", "{{{a}", "{a}}}", "{{}}", "{{{{{a}}}}}", "{{{a}: {b}}}", "{{'{a}}}",
]  # fmt: skip
PHASE = {"by": None, "times": None, "while": None, "when": None, "together": ["true"], "run": ["{a}", "{a}({b})"]}
# The keys that may be added to each section's entries, with the forms of their values. `None` is any expression.
EXTRAS = {
    "actions": {"seen_by": ["me", *AUDIENCES], "ensure": None, "when": None},
    "state": {
        "seen_by": ["owner", *AUDIENCES],
        "lasts": ["turn"],
        "per": TYPES,
        "type": TYPES,
        "max": None,
        "start": None,
    },
    "turn": PHASE,
    "routines": PHASE,
    "end": {"winner": None, "when": None},
}
NAME = re.compile(r"(?<![\w.])[^\W\d]\w*(?:\[\w+\])?|\d+")
PLACEHOLDER = re.compile(r"(?<={)[^{}]+(?=})")
KEYWORDS = {"and", "or", "not", "in", "if", "elif", "else", "for", "while", "let", "return", "of"}


def in_yaml(text, rng):
    """Drops, repeats, swaps or replaces a node."""
    data = yaml.safe_load(text)
    slots, pending = [], [data]
    while pending:
        holder = pending.pop()
        for key in list(holder) if isinstance(holder, dict) else range(len(holder)):
            slots.append((holder, key))
            pending += [holder[key]] if isinstance(holder[key], dict | list) else []
    (holder, key), (other, other_key) = rng.choice(slots), rng.choice(slots)
    copy = yaml.safe_load(yaml.safe_dump(other[other_key]))
    change = rng.randrange(5)
    if change == 0:
        del holder[key]
    elif change == 1:
        holder[key] = rng.choice([copy, [holder[key]], [holder[key], copy], {"a": holder[key]}])
    elif change == 2:
        holder[key] = rng.choice([None, [], {}, "", 0, -1, True, *VALUES, *TYPES])
    elif isinstance(holder, dict):
        holder[other_key] = holder.pop(key) if change == 3 else copy
    else:
        holder.insert(key, copy)
    return yaml.safe_dump(data, sort_keys=False, allow_unicode=True, width=1000)


def _editing(change):
    """Makes a level from a function that changes a document's nodes. It is also given the names that they use."""

    def mutate(text, rng):
        try:
            document = document_from_files([("game.yaml", text)], [])
        except Mistake:
            return text
        nodes = [
            (path, node) for path, node in walk(document.root) if path and path[-1] not in ("about", "name", "map")
        ]
        code = [node.text for path, node in nodes if isinstance(node, Text) and not is_prose(path)]
        change(nodes, sorted({name for text in code for name in NAME.findall(text)} - KEYWORDS), rng)
        return to_yaml(document)

    return mutate


def _entries_of(section, nodes):
    depth = 3 if section == "routines" else 2
    return [node for path, node in nodes if path[0] == section and len(path) == depth and isinstance(node, Mapping)]


def _filled(form, names, rng):
    a, b = (name if rng.random() < 0.7 else expression(name, names, rng) for name in rng.choices(names, k=2))
    return form.format(a=a, b=b)


@_editing
def in_words(nodes, names, rng):
    """Keeps the YAML and the syntax sound, so that the checker is reached."""
    if rng.random() < 0.3:
        section = rng.choice(list(EXTRAS))
        if parts := _entries_of(section, nodes):
            key, forms = rng.choice(list(EXTRAS[section].items()))
            value = _filled(rng.choice(forms), names, rng) if forms else expression(rng.choice(names), names, rng)
            add(rng.choice(parts), key, value)
    else:
        texts = [node for path, node in nodes if isinstance(node, Text) and not is_prose(path)]
        (node,) = rng.choices(texts, [len(node.text) + 3 for node in texts])
        node.text = node.value = reworded(node.text, names, rng)


@_editing
def in_placeholders(nodes, names, rng):
    """Changes a placeholder of the text for players, or adds a `says`."""
    texts = [
        node for path, node in nodes if isinstance(node, Text) and is_prose(path) and PLACEHOLDER.search(node.text)
    ]
    if texts and rng.random() < 0.5:
        node = rng.choice(texts)
        place = rng.choice(list(PLACEHOLDER.finditer(node.text)))
        node.text = node.value = node.text[: place.start()] + reworded(place[0], names, rng) + node.text[place.end() :]
    else:
        parts = [part for section in ("actions", "turn", "routines", "end") for part in _entries_of(section, nodes)]
        add(rng.choice(parts), "says", _filled(rng.choice(PLACEHOLDERS), names, rng))


def add(mapping, key, text):
    value = Text(text, text, mapping.span)
    mapping.entries[key] = Entry(Text(key, key, mapping.span), value)


def expression(old, names, rng):
    b, c = (rng.choice(names if rng.random() < 0.6 else VALUES) for _ in "bc")
    attribute = rng.choice(["owner", "kind", "piece", "pile", "row", "number", "rank", "team", "members", "worth"])
    form = rng.choice(FORMS)
    return form.format(a=old, b=b, c=c, f=rng.choice(FUNCTIONS), operator=rng.choice(OPERATORS), attribute=attribute)


def reworded(text, names, rng):
    signs = re.finditer(r"(?<= )(?:[-+*|&%<>=!/]+|in|and|or)(?= )|\.\.", text)
    places = [*signs, *(name for name in NAME.finditer(text) if name[0] not in KEYWORDS)]
    if not places:
        return rng.choice(VALUES)
    place = rng.choice(places)
    if place[0] in UPDATES or place[0] in OPERATORS:
        new = rng.choice(UPDATES if place[0] in UPDATES else OPERATORS)
    elif text[place.end() :].startswith("("):
        new = rng.choice(FUNCTIONS)
    else:
        new = expression(place[0], names, rng)
    return text[: place.start()] + new + text[place.end() :]


LEVELS = {"text": in_text, "yaml": in_yaml, "words": in_words, "placeholders": in_placeholders}
