"""Each rewrite for one shape of code is applied to a definition of that shape, and agrees with the interpreter."""

from collections import Counter

import pytest

from gamedef.native.codegen.dispatch import DISPATCH
from gamedef.native.engine import NativeEngine
from gamedef.native.optimiser.operators import Op
from tests.native.generator.comparison import Comparison
from tests.native.generator.motifs import Motif
from tests.native.generator.trees import as_yaml
from tests.native.support import ROOT, check_playout, fault_after, program_from, program_of, trap_of


@pytest.fixture
def emitted(monkeypatch):
    """How often each operator has been compiled."""
    counts = Counter()

    def counting(emit):
        return lambda e, term: counts.update([term.op]) or emit(e, term)

    for op, emit in list(DISPATCH.items()):
        monkeypatch.setitem(DISPATCH, op, counting(emit))
    return counts


@pytest.mark.parametrize(
    ("kind", "seed", "op"),
    [("piles", 4, Op.TALLY), ("piles", 7, Op.TALLY), ("array", 7, Op.TALLY), ("shapes", 3, Op.MOVE)],
)
def test_a_motif(kind, seed, op, emitted):
    assert Comparison(as_yaml(Motif(seed, kind).document), "quick").run(["playouts"])["moves played out"]
    assert emitted[op]


@pytest.mark.parametrize(
    ("source", "options"),
    [("mancala", None), ("mancala", {"seeds": 12}), (ROOT / "benchmarks/styles/mancala_by_array.yaml", None)],
    ids=["piles", "more seeds than the table has", "array"],
)
def test_sowing_by_table(source, options, emitted):
    native = NativeEngine(program_of(source, options=options))
    assert all(check_playout(native, seed) for seed in range(10))
    assert emitted[Op.TALLY]


@pytest.mark.parametrize("drop", ["pit[at] += 1", "pit[at] -= 1"])
def test_a_tabulated_loop_still_faults(drop, emitted, tmp_path):
    """Each move goes once round the pits, so the third takes them from 2 to 5, or to -1."""
    text = f"""
name: Round
players: [a]
state: {{pit: {{type: 0..4, per: 0..3, start: 2}}, length: {{type: 0..9, start: 4}}}}
actions:
  go:
    do: |
      let at = 0
      for i in 1..length + turns // 99:
        at = (at + 1) % 4
        {drop}
turn: [{{choose: go}}]
end: [{{when: "pit[0] + turns > 50", winner: me}}]
"""
    native = NativeEngine(program_from(text, tmp_path))
    moves = trap_of(native.playouts, native.start(), 0, 1, 10).moves
    assert len(moves) == 3 and fault_after(native.program, moves) and emitted[Op.TALLY]


def test_a_fixed_point_of_steps_has_no_loop_over_cells(emitted):
    native = NativeEngine(program_of(ROOT / "benchmarks/swarm.yaml", options={"side": 16}))
    assert len(check_playout(native, 1, max_moves=50, stride=4)) == 50
    assert emitted[Op.WHILE] and emitted[Op.UNION_ALL] <= 2 * emitted[Op.WHILE]  # the spider's two are left
