"""Definitions at the limits of size compile in bounded time, stay in bounds, and mean the same."""

import pytest

from gamedef.native import Unavailable
from gamedef.native.compiler import ATTEMPTS
from gamedef.native.engine import NativeEngine
from tests.native.support import check_playout, lock_step, program_from

WIDE_BOARD = """
name: Wide board
players: [a, b]
board: {grid: square, size: [32, 32]}
components: {pieces: [pawn]}
actions:
  drop: {with: to in empty & row(1 + turns % 2 * 31), do: "put(pawn(me), to)"}
  glide:
    with: from in mine, to in slide(from, {north, southwest}, empty)
    do: move(from, to)
    ensure: count(flood(to, occupied)) < 3
turn: [{choose: [drop, glide]}]
end: [{when: "line(mine, 2) or turns == 12", winner: me}]
"""
WIDE_VALUES = """
name: Wide values
players: [a, b]
state:
  many: {type: set of 1..4096, start: 4000..4096}
  sack: {type: bag of 1..4096, start: 1..70}
  row: {type: list of 1..4096, max: 4096, start: 10..4000}
  table: {type: int, per: [1..200, 1..500]}
actions:
  pick:
    with: n in many if n % 7 == turns
    do: |
      many -= n
      sack += [n, n]
      row = row - 10 * turns + n
      table[200, 500 - turns] += count(many | set(sack)) + sum(v for v in sack)
    ensure: top(row) == n and table[200, 499] != 1
  draw: {with: n in sack, do: sack -= n}
turn: [{choose: pick}, {chance: draw}]
end: [{when: "turns == 4 or repeats(table, row, sack)", winner: best(count(many) for p in players)}]
"""
MANY_PIECES = f"""
name: Many pieces
players: [{", ".join(f"p{seat}x" for seat in range(16))}]
board: {{grid: hex, size: [9, 9], shared: a1}}
components: {{pieces: [{", ".join(f"k{kind}x" for kind in range(20))}]}}
actions:
  drop: {{with: "k in {{k0x, k7x, k19x}}, to in a1..c2", do: "put(piece(k, me), to)"}}
  walk: {{with: "from in occupied - a1, to in around(from) if from.owner != me", do: "move(from, to)"}}
turn: [{{choose: [drop, walk]}}]
end: [{{when: count(a1.pile) > 3 or turns == 40, winner: best(count(holding(p)) for p in players)}}]
"""
COUNTER = """
name: Counter
players: [a, b]
state: {{n: 0..99, m: int}}
define:
{defines}
actions:
  add: {{with: x in 1..3, do: "n = ({value}) % 100"}}
turn: [{{choose: add}}]
end: [{{when: turns == 3, winner: me}}]
"""
DOUBLING = "\n".join(f"  f{at}(v): f{at + 1}((v + n) % 7) + f{at + 1}(v * 3 % 5) if v else {at}" for at in range(13))
LARGE = {
    "1,024 cells": WIDE_BOARD,
    "4,096 values and most of a megabyte": WIDE_VALUES,
    "320 pieces": MANY_PIECES,
    "defines that each call the next twice": COUNTER.format(defines=DOUBLING + "\n  f13(v): v + m", value="f0(x)"),
    "a sum of 1,000 terms": COUNTER.format(defines="  one: 1", value=" + ".join(["n", "x * turns"] * 500)),
}


@pytest.mark.parametrize("name", LARGE)
def test_engines_agree(name, tmp_path):
    native = NativeEngine(program_from(LARGE[name], tmp_path))
    assert lock_step(native, seed=0)
    assert check_playout(native, 0)


def test_too_much_code_is_left_to_the_interpreter(tmp_path):
    cramped = tuple(attempt._replace(instructions=200) for attempt in ATTEMPTS)
    native = NativeEngine(program_from(WIDE_BOARD, tmp_path), attempts=cramped)
    with pytest.raises(Unavailable, match="too large"):
        native.start()
