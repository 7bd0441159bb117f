"""`list`, `without` and `reset`."""

import pytest

import gamedef
from tests.support import after, game_of

STATE = """
state:
  xs: {type: list of 0..9, max: 6, start: [3, 1, 3, 2]}
  out: {type: list of 0..9, max: 6}
  n: {type: int, start: 2, per: player}
"""


def doing(statements, engine):
    return after(game_of(f"{STATE}actions:\n  go:\n    do: {statements}", engine=engine), "go")


@pytest.mark.parametrize(
    ("expression", "items"),
    [
        ("list(xs)", [3, 1, 3, 2]),
        ("list(bag(xs))", [1, 2, 3, 3]),
        ("list(set(xs))", [1, 2, 3]),
        ("list(x + y for x in xs if x > 1 for y in 0..1)", [3, 4, 3, 4, 2, 3]),
        ("list(x for x in xs if x > 5)", []),
        ("without(xs, n[me])", [3, 1, 2]),
        ("without(xs, 0)", [1, 3, 2]),
        ("without(xs, 4)", [3, 1, 3, 2]),
        ("without(out, 0)", []),
    ],
)
def test_lists(engine, expression, items):
    assert doing(f"out = {expression}", engine).eval("out") == items


def test_a_list_has_a_longest_length(engine):
    with pytest.raises(gamedef.RuleFault, match="4,096"):
        doing("n[me] = count(list(i for i in 1..n[me] * 2049))", engine)


def test_reset(engine):
    state = doing('["n[red] = 5", "n[blue] = 6", xs += 4, out += 1, "reset(n, xs)"]', engine)
    assert state.view(None)["state"] == {"xs": [3, 1, 3, 2], "out": [1], "n": {"red": 2, "blue": 2}}
