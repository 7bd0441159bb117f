"""Each kind of fault is met by every entry point, at the move where the interpreter meets it."""

import pytest

from gamedef.native.engine import NativeEngine
from tests.native.support import fault_after, program_from, trap_of

GAME = """
name: Faults
players: [a, b]
board: {{grid: square, size: [3, 1], shared: c1}}
components: {{pieces: [pawn]}}
tables: {{price: {{0: 5, 1: 6, 2: 7}}}}
state:
  n: 0..3
  big: {{type: int, start: 2147483647}}
  small: 0..2
  where: cell
  cups: {{type: bool, per: 0..2}}
  sack: bag of 0..3
  few: set of 0..2
  row: {{type: list of 0..3, max: 2}}
define:
  spin(x): |
    let k = x
    while k > 2:
      k = 3
    return k
actions:
  wait: {{}}
  go:
    when: {when}
    do: |
      n += 1
      {effect}
turn:
  - choose: [{offered}]
  - {{while: "{stay}", do: small = 0}}
end:
  - {{when: n == 3 and big < 0, winner: me}}
"""

FAULTS = [
    ("E601", {"effect": "small = n"}),
    ("E601", {"effect": "cups[n] = true"}),
    ("E601", {"effect": "few |= n"}),
    ("E602", {"effect": "big += n // 3"}),
    ("E602", {"effect": "small = sum(big for i in 3..n + n // 3) % 2"}),
    ("E603", {"effect": "small = 2 // (3 - n)"}),
    ("E604", {"effect": "big = price[n]"}),
    ("E605", {"effect": "big = cell(n + 1, 1).column + 1"}),
    ("E606", {"effect": "row += n"}),
    ("E606", {"effect": "for i in 1..22000:\n        sack += 1"}),
    ("E607", {"effect": "sack += 1\n      sack -= 1 + n // 3"}),
    ("E607", {"effect": "put(pawn(me), a1)\n      take(pawn(me), a1 if n < 3 else b1)"}),
    ("E608", {"effect": "put(pawn(a if n < 3 else b), c1)\n      where = c1 if c1.owner == me else a1"}),
    ("E604", {"when": "price[n] > 0"}),
    ("E600", {"when": "n < 3", "offered": "go"}),
    ("E611", {"stay": "n == 3"}),
]


def game(folder, effect="", when="true", offered="wait, go", stay="false"):
    return program_from(GAME.format(effect=effect, when=when, offered=offered, stay=stay), folder)


@pytest.mark.parametrize(("code", "parts"), FAULTS, ids=[f"{code}-{at}" for at, (code, _) in enumerate(FAULTS)])
def test_the_third_go_traps(code, parts, tmp_path):
    program = game(tmp_path, **parts)
    native, go = NativeEngine(program), (1,)
    start = native.start()
    before = native.play(native.play(start, go), go)
    assert go in native.moves(before)
    trap_of(lambda: native.moves(native.play(before, go)))
    assert fault_after(program, [go] * 3).code == code
    for trap in (trap_of(native.playouts, start, 1, 10, 500), trap_of(native.perft, start, 4)):
        assert trap.moves.count(go) == 3
        assert fault_after(program, trap.moves).code == code


@pytest.mark.parametrize(
    "effect",
    [
        "small = spin(n)",
        "for i in 1..n // 3 * big:\n        small = i % 2",
        "for i in 1..n // 3 * 4000:\n        for j in 1..4000:\n          small = j % 2",
    ],
)
def test_a_runaway_loop_traps(effect, tmp_path):
    native = NativeEngine(game(tmp_path, effect, offered="go"))
    assert trap_of(native.playouts, native.start(), 0, 1, 10).moves == [(1,)] * 3
    assert trap_of(native.perft, native.start(), 4).moves == [(1,)] * 3


def test_the_budget_is_for_each_move(tmp_path):
    effect = "n = 0\n      for i in 1..9999990:\n        small = i % 2"
    native = NativeEngine(game(tmp_path, effect, offered="go"))
    assert native.playouts(native.start(), 0, 1, 3).moves == 3
    assert native.perft(native.start(), 4) == [1, 1, 1, 1]


def test_a_guarded_fault_is_not_invented(tmp_path):
    effect = "small = price[n] - 5 if n < 3 else 2 // n\n      n = n % 3"
    native = NativeEngine(game(tmp_path, effect, when="n == 0 or 6 // n > 0"))
    assert native.playouts(native.start(), 0, 20, 50).unfinished == 20


def test_too_many_ways_to_bind_trap(tmp_path):
    text = GAME.replace("wait: {{}}", 'wait: {{with: "x in 1..n * 700, y in 1..n * 700 if x * y == 7"}}')
    program = program_from(text.format(effect="", when="true", offered="wait, go", stay="false"), tmp_path)
    native = NativeEngine(program)
    once = native.play(native.start(), (1,))
    assert list(native.moves(once)) == [(0, 1, 7), (0, 7, 1), (1,)]
    trap_of(native.moves, native.play(once, (1,)))
    assert trap_of(native.playouts, once, 0, 1, 100).moves.count((1,)) == 1
