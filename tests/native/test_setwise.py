"""Whatever the optimiser works out for whole sets at once equals the interpreter's loops, on every kind of board."""

import random

import pytest

from gamedef.interpreter.engine import Interpreter
from gamedef.native.engine import NativeEngine
from gamedef.native.jit import Cpu
from tests.native.support import program_from

BOARDS = {
    "square": "{grid: square, size: [7, 5]}",
    "hex of two words": "{grid: hex, size: [9, 8]}",
    "polar": "{grid: polar, size: [4, 5], hub: eye}",
    "holes": r'{grid: square, links: directions, map: ". - . .\n. . . .\n- N N .\n. . - .", legend: {N: {name: n}}}',
}
AT_ONCE = [
    "set(step(c, east) for c in S if (step(c, west) in T) != (c in T))",
    "set(c for c in cells if count(around(c) & T) in {1, 3})",
    "set(c for c in S if count(d for d in ahead if step(c, d) in T) >= 2)",
    "set(c for c in placed if cell(c.column + across, c.row - up) in T)",
    "set(c for c in placed if not cell(c.column - up, c.row + 1))",
    "set(c for c in placed if all(cell(c.column + i, c.row + up) in T for i in 0..across % 3))",
]
SETS = [
    "slide(S, directions, T)",
    "slide(at, directions, T)",
    "slide(at, way, T) | hop(S, way, T)",
    "union(slide(at, d, T) for d in directions if hop(at, d, T) & S)",
    "flood(S, T) | flood(at, S)",
    "set(c for c in cells if hop(c, directions, T) & S)",
    "set(c for c in cells if flood(around(c), T) & S and c not in T)",
    "set(c for c in S if any(step(step(c, d), d) in T for d in directions))",
    "set(c for c in cells if c.row == count(S) % 7 or step(c, way) in T)",
    "set(c for c in cells if mark[c] < turns % 3 + 1 or mark[c] == 2 and c in S)",
    "union(around(c) - T if c in T else step(c, way) for c in S)",
    "union(walked(at, d) for d in directions if d in ahead)",
    "set(c for c in cells if any(count(walked(c, d)) > 1 for d in ahead))",
    "searched",
    *AT_ONCE,
]
WIDE_SETS = [
    *SETS[1:3],
    "flood(S, T) | slide(S, {east, southwest}, T)",
    "set(c for c in {at, first(S), max(T)} if c in T or c in row(2) or c in column(3))",
    *AT_ONCE,
]
NUMBERS = [
    *(f"1 if line(T, {length}) else 0" for length in (0, 1, 2, 3, 5)),
    "1 if line(S, 2, way) else 0",
    "count(c for c in S if around(c) & T)",
    "max(c.row for c in S | a1 if c.row) - min(c.column for c in T | a1 if c.column)",
]
GAME = """
name: Sets
players: [one, two]
board: {board}
state:
  S: set of cell
  T: set of cell
  at: cell
  way: direction
  across: -9..9
  up: -4..4
  mark: {{type: 0..2, per: cell}}
  sets: {{type: set of cell, per: 0..{last_set}}}
  numbers: {{type: int, per: 0..{last_number}}}
define:
  ahead: "{ahead}"
  placed: set(c for c in cells if c.row)
  walked(from, d): |
    let passed = {{}}
    let c = step(from, d)
    while c in T:
      passed |= c
      c = step(c, d)
    return passed | c if c in S else {{}}
  searched: |
    let seen = set(at)
    let waiting = set(at)
    while waiting:
      let c = first(waiting)
      waiting -= c
      for other_cell in around(c):
        if other_cell in T and other_cell not in seen:
          seen |= other_cell
          waiting |= other_cell
    return seen
actions:
  work:
    do: |
      {statements}
turn: [{{choose: work}}]
end: [{{when: turns < 0, winner: me}}]
"""


@pytest.mark.parametrize("board", BOARDS)
def test_on_random_sets(board, tmp_path):
    polar = [text.replace("east", "clockwise").replace("(c, west)", "(c, inward)") for text in SETS]
    compare(BOARDS[board], polar if board == "polar" else SETS, 12, tmp_path)


@pytest.mark.parametrize(("size", "cpu"), [("16, 16", None), ("23, 19", Cpu()), ("25, 25", None)])
def test_on_sets_that_fill_vectors(size, cpu, tmp_path):
    compare(f"{{grid: hex, size: [{size}]}}", WIDE_SETS, 5, tmp_path, cpu)


def compare(board, sets, rounds, folder, cpu=None):
    statements = [f"sets[{at}] = {text}" for at, text in enumerate(sets)]
    statements += [f"numbers[{at}] = {text}" for at, text in enumerate(NUMBERS)]
    text = GAME.format(
        board=board,
        ahead="{inward, outward}" if "polar" in board else "{east, southwest, northwest}",
        last_set=len(sets) - 1,
        last_number=len(NUMBERS) - 1,
        statements="\n      ".join(statements),
    )
    program, rng = program_from(text, folder), random.Random(0)
    interpreter, native = Interpreter(program), NativeEngine(program, cpu)
    start, cells = interpreter.start(), len(program.board.names)
    places = {variable.name: variable.offset for variable in program.variables}
    for _ in range(rounds):
        values = list(start.values)
        values[places["S"]] = rng.getrandbits(cells) & rng.getrandbits(cells)
        values[places["T"]] = rng.getrandbits(cells) | rng.choice([0, rng.getrandbits(cells)])
        values[places["at"]] = rng.choice([None, *range(cells)])
        values[places["way"]] = rng.choice([None, *range(len(program.board.directions))])
        values[places["across"]], values[places["up"]] = rng.randint(-9, 9), rng.randint(-4, 4)
        values[places["turns"]] = rng.randrange(3)
        values[places["mark"] : places["mark"] + cells] = rng.choices(range(3), k=cells)
        position = start._replace(values=tuple(values))
        assert native.position(native.play(native.adopt(position), (0,))) == interpreter.play(position, (0,))
