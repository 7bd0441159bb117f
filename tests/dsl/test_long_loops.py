"""Skipping the rounds of a long loop changes nothing but the time. The expected values are those of plain Python."""

import textwrap
from random import Random

import pytest

import gamedef
from gamedef.dsl import evaluator, long_loops
from gamedef.interpreter import engine
from tests.support import as_yaml, game_of

STATE = {"n": "int", "m": "int", "k": "int"}


def game_with(do="n = 0", **sections):
    return game_of(as_yaml(**{"state": STATE, "actions": {"go": {"do": do}}} | sections))


@pytest.fixture
def few_rounds(monkeypatch):
    """Fails once long loops have really run a hundredth of the rounds that the limit allows."""
    left = [100_000]

    def counting(frame, one_round, *rest):
        def counted(frame):
            left[0] -= 1
            if left[0] < 0:
                pytest.fail("the rounds are not skipped")
            return one_round(frame)

        return long_loops.finish_loop(frame, counted, *rest)

    for module in (evaluator, engine):
        monkeypatch.setattr(module, "finish_loop", counting)


@pytest.mark.parametrize(
    ("sections", "said"),
    [
        ({"setup": [{"do": "while n >= 0: n += 1"}]}, "E610"),
        ({"do": "while n <= m:\n  n += 1\n  m += 2\n  k = 1 - k"}, "E610"),
        ({"do": "while n % 10 != 7: n += 2"}, "E610"),
        ({"do": "while m >= 0:\n  n += 1\n  if n == 97:\n    n = 0\n    m += 1"}, "E610"),
        ({"do": "while m >= 0:\n  n += 1\n  if n == 200000:\n    n = 0\n    m += 1"}, "E610"),
        ({"do": "while more: bump", "define": {"more": "n >= 0", "bump": "n += 1"}}, "E610"),
        ({"do": "n = far(n)", "define": {"far(x)": "let i = 0\nwhile i >= x: i += 1\nreturn i"}}, "E610"),
        ({"do": "for i in 1..2000000000: n += 1"}, "E610"),
        ({"setup": [{"while": True, "do": "for i in 1..1500: n += 1"}]}, "E610"),
        ({"setup": [{"while": True, "do": "for i in 1..900: n += 1"}]}, "E611"),
        ({"do": "while n >= 0: n += 1000"}, "the result, 2,147,484,000, does not fit"),
        ({"do": "while n >= 0: n += 1", "state": {"n": "0..5000000"}}, "`5000001` cannot be stored"),
        ({"do": "while n < 10000001: n += 1"}, "E610"),
    ],
)
def test_a_loop_that_counts_faults_without_running_every_round(sections, said, few_rounds):
    with pytest.raises(gamedef.RuleFault, match=said):
        game_with(**sections).start().play("go")


def test_a_loop_may_use_all_the_work_that_is_allowed(few_rounds):
    assert game_with("while n < 10000000: n += 1").start().play("go").eval("n") == 10_000_000


def test_phases_that_end_leave_what_they_counted(few_rounds):
    state = game_with(setup=[{"times": 4000, "do": "m += 3\nfor i in 1..2000: n += 2"}]).start()
    assert (state.eval("n"), state.eval("m")) == (4000 * 2000 * 2, 4000 * 3)


def random_loop(rng):
    """A loop that means the same in Python."""

    def value():
        a, b = rng.choices("nmki", k=2)
        c = rng.choice([1, 2, 3, 7, -4, 60, 1000, -2500, 4096])
        forms = [a, f"{a} % {c}", f"{a} // {c}", f"{c} - {a}", f"{a} * 2 - {b}", f"min({a}, {c})", f"abs({a} - {c})"]
        return rng.choice([*forms, str(c), str(c), str(c), f"({a} % 9) * ({b} % 5)"])

    def statement():
        simple = rng.choice([f"{rng.choice('nmk')} {sign} {value()}" for sign in ("+=", "-=", "=")])
        test = rng.choice([value(), f"{value()} {rng.choice(['<', '<=', '==', '!=', '>', '>='])} {value()}"])
        return rng.choice([simple, f"if {test}: {simple}", f"if {test}: {simple}", f"if i > 900 and {test}: break"])

    body = "\n".join(["i += 1", *(statement() for _ in range(rng.randint(1, 4)))])
    return f"while i < {rng.randint(2000, 5000)}:\n{textwrap.indent(body, '  ')}"


def test_random_loops_agree_with_python(monkeypatch):
    monkeypatch.setattr(evaluator, "UNWATCHED_WORK", 10)
    monkeypatch.setattr(long_loops, "GOOD_GAIN", 1)
    compared = 0
    for seed in range(40):
        loop, expected = random_loop(Random(seed)), dict.fromkeys("nmki", 0)
        exec(loop.replace("i += 1", "i += 1\n  if max(abs(n), abs(m), abs(k)) > 10**7: break", 1), expected)
        if max(abs(expected[name]) for name in "nmk") <= 10**7:  # or else it may overflow
            state = game_with(loop, state=STATE | {"i": "int"}).start().play("go")
            assert [state.eval(name) for name in "nmki"] == [expected[name] for name in "nmki"], loop
            compared += 1
    assert compared > 30
