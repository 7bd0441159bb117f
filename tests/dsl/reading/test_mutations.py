"""Whatever is done to a file, the reader and the parser give messages with places, or a document in normal form."""

import random
import re
from contextlib import suppress

import pytest

from gamedef.dsl.diagnostics import Mistake
from gamedef.dsl.parsing.parser import parse_bindings, parse_block, parse_body, parse_expression, parse_signature
from gamedef.dsl.reading.nodes import ErrorNode, Text, walk
from gamedef.dsl.reading.printer import to_yaml
from gamedef.dsl.reading.short_forms import PHASE_KINDS
from tests.dsl.reading.support import EXAMPLES, attempt, data, plain

PIECES = [
    *"[]{}():,-#&*!|>'\"%@`?\t\n\\.=“é\x07", ": ", "- ", "  ", "\n  ", "null", "inherit", "{}", "[]", "&a ", "*a",
    "<<: ", "if ", "else", " for ", " in ", "not ", "phases: ", "do: ", "name: ", "---\n", "? ", "!!", "|2",
]  # fmt: skip


def mutated(text, rng):
    parts = re.findall(r"\w+|\s+|.", text) if rng.random() < 0.7 else text.splitlines(keepends=True)
    for _ in range(rng.randint(1, 3)):
        at = rng.randrange(len(parts))
        parts[at] = rng.choice(
            ["", rng.choice(PIECES), rng.choice(parts), rng.choice(PIECES) + parts[at], parts[at][2:]]
        )
    return "".join(parts)


def check_phases(phases):
    for phase in phases:
        (kind,) = set(phase) & set(PHASE_KINDS)
        assert isinstance(phase[kind], list)
        check_phases(phase.get("phases", []))


def check_normal_form(document):
    assert not any(isinstance(n, ErrorNode) or isinstance(n, Text) and n.value is None for _, n in walk(document.root))
    root = plain(document.root)
    assert all(key in root or (key,) in document.dropped for key in ("name", "players", "actions", "turn", "end"))
    assert "players" not in root or isinstance(root["players"]["names"], list)
    assert "board" not in root or root["board"]["grid"] in ("square", "hex", "polar", "graph")
    assert all("default" in option for option in root.get("options", {}).values())
    assert all("type" in entry and isinstance(entry.get("per", []), list) for entry in root.get("state", {}).values())
    assert all({"when", "winner"} <= rule.keys() for rule in root.get("end", []))
    assert all(
        isinstance(a.get(key, []), list) for a in root.get("actions", {}).values() for key in ("with", "when", "do")
    )
    check_phases(root.get("setup", []) + root.get("turn", []))


def parse_everything(document):
    for path, node in walk(document.root):
        if len(path) > 1 and (
            parse := {"do": parse_block, "with": parse_bindings, "when": parse_expression}.get(path[-1])
        ):
            with suppress(Mistake):
                parse(node)
    for entry in getattr(document.root.get("define"), "entries", {}).values():
        with suppress(Mistake):
            parse_signature(entry.key), parse_body(entry.value)


def try_mutation(files, seed):
    rng = random.Random(seed)
    texts = [text for _, text in files]
    at = rng.choice([0, 0, len(texts) - 1])
    texts[at] = mutated(texts[at], rng)
    document, report = attempt(*texts)
    assert document or report
    for diagnostic in report:
        assert diagnostic.help and f":{diagnostic.line}:" in str(diagnostic)
    if document:
        check_normal_form(document)
        parse_everything(document)
        assert report or not document.dropped
        assert report or data(to_yaml(document)) == plain(document.root)


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_mutated_files(path):
    files = attempt(path)[0].files
    for seed in range(25):
        try_mutation(files, seed)
