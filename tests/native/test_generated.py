"""Both engines agree on random well-typed definitions. For a longer run, see `generator/batch.py`."""

import random
from collections import Counter
from pathlib import Path

import pytest

from gamedef.dsl import ir
from gamedef.dsl.load import load_files
from gamedef.dsl.program import Decide, Jump, Run
from gamedef.native.engine import NativeEngine
from tests.native.generator import comparison
from tests.native.generator.comparison import UNLIKELY, Comparison, Disagreement, build_for, deviations
from tests.native.generator.games import Generated
from tests.native.generator.shrinking import shrink
from tests.native.generator.trees import as_yaml
from tests.support import completed

SEEDS = range(12)
FOUND = sorted((Path(__file__).parent / "generator" / "found").glob("*.yaml"))
DICE = """
components: {dice: {die: [1, 2 x3]}}
state: {total: int}
actions: {go: {with: n in die, do: total += n}}
turn: [{chance: go}]
end: [{when: turns >= 3, winner: me}]
payoff: total
"""
DIVIDING = "state: {n: int}\nactions: {go: {do: n = 6 // (2 - turns)}}"


@pytest.mark.parametrize("seed", SEEDS)
def test_generated_definition(seed):
    game = Generated(seed)
    assert Comparison(as_yaml(game.document), build_for(seed), game.careful).run()["definitions"]


@pytest.mark.parametrize("path", FOUND, ids=lambda path: path.stem)
def test_definition_that_once_failed(path):
    text = path.read_text(encoding="utf-8")
    _, build, stage = text.split(":")[0].replace(",", "").split()  # its first line is `# BUILD, STAGE: the cause`
    assert Comparison(completed(text), build).run([stage])["definitions"]


def test_every_kind_of_node_is_generated():
    met = set()
    for seed in range(100, 125):
        program = load_files([("generated.yaml", as_yaml(Generated(seed).document))]).program
        roots = [statement for step in program.steps if isinstance(step, Run) for statement in step.body]
        roots += [step.unless for step in program.steps if isinstance(step, Jump) and step.unless]
        for offer in (offer for step in program.steps if isinstance(step, Decide) for offer in step.offers):
            roots += [*ir.legality(offer.action), *offer.action.effect]
        met |= {type(node) for node in ir.walk(*roots, into_calls=True)}
    kinds = {*ir.Expression.__subclasses__(), *ir.StateRead.__subclasses__(), *ir.Statement.__subclasses__()}
    assert kinds - met == {ir.StateRead}


def test_a_seed_gives_one_definition():
    assert as_yaml(Generated(1).document) == as_yaml(Generated(1).document) != as_yaml(Generated(2).document)


@pytest.mark.parametrize(
    ("text", "wrong", "stage", "finding"),
    [
        (DICE, DICE.replace("2 x3", "2 x4"), "stepping", "moves differ"),
        (DICE, DICE.replace("+= n", "-= n"), "stepping", "positions differ"),
        (DICE, DICE.replace("+= n", "-= n"), "playouts", "a playout's totals differ"),
        (DICE, DICE.replace("2 x3", "2 x2"), "odds", "the odds differ"),
        (DICE, DICE.replace("2 x3", "2, 3"), "playouts", "a playout made an illegal move"),
        (DIVIDING.replace("2 - ", ""), DIVIDING.replace("2 - turns", "0"), "stepping", "a fault was invented"),
        (DIVIDING, DIVIDING.replace("2 - turns", "1"), "stepping", "a fault was missed"),
    ],
)
def test_a_wrong_engine_is_caught(text, wrong, stage, finding, monkeypatch):
    program = load_files([("wrong.yaml", completed(wrong))]).program
    monkeypatch.setattr(comparison, "NativeEngine", lambda _, **build: NativeEngine(program, **build))
    with pytest.raises(Disagreement, match=finding):
        Comparison(completed(text)).run([stage])


def test_fair_draws_are_not_called_unfair():
    rng, odds = random.Random(1), {"a": 0.5, "b": 0.3, "c": 0.199, "d": 0.001}
    found = [deviations(Counter(rng.choices(list(odds), list(odds.values()), k=300)), odds) for _ in range(300)]
    assert max(found) < UNLIKELY / 2 and abs(sum(found) / len(found)) < 0.2


def test_shrinking_keeps_only_what_the_failure_needs():
    document = next(game.document for game in map(Generated, range(50)) if "flood(" in as_yaml(game.document))
    shrink(document, lambda text: "flood(" in text)
    assert "flood(" in as_yaml(document) and len(as_yaml(document)) < 300
