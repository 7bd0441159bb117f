"""Whatever the optimiser works out for whole sets at once equals the interpreter's loops, on every kind of board."""

import random

import pytest

from gamedef.interpreter.engine import Interpreter
from gamedef.native.engine import NativeEngine
from tests.native.support import program_from

BOARDS = {
    "square": "{grid: square, size: [7, 5]}",
    "hex of two words": "{grid: hex, size: [9, 8]}",
    "polar": "{grid: polar, size: [4, 5], hub: eye}",
    "holes": r'{grid: square, links: directions, map: ". - . .\n. . . .\n- N N .\n. . - .", legend: {N: {name: n}}}',
}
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
  mark: {{type: 0..2, per: cell}}
  sets: {{type: set of cell, per: 0..{last_set}}}
  numbers: {{type: int, per: 0..{last_number}}}
define:
  ahead: "{ahead}"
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
    statements = [f"sets[{at}] = {text}" for at, text in enumerate(SETS)]
    statements += [f"numbers[{at}] = {text}" for at, text in enumerate(NUMBERS)]
    text = GAME.format(
        board=BOARDS[board],
        ahead="{inward, outward}" if board == "polar" else "{east, southwest, northwest}",
        last_set=len(SETS) - 1,
        last_number=len(NUMBERS) - 1,
        statements="\n      ".join(statements),
    )
    program, rng = program_from(text, tmp_path), random.Random(0)
    interpreter, native = Interpreter(program), NativeEngine(program)
    start, cells = interpreter.start(), len(program.board.names)
    places = {variable.name: variable.offset for variable in program.variables}
    for _ in range(12):
        values = list(start.values)
        values[places["S"]] = rng.getrandbits(cells) & rng.getrandbits(cells)
        values[places["T"]] = rng.getrandbits(cells) | rng.choice([0, rng.getrandbits(cells)])
        values[places["at"]] = rng.choice([None, *range(cells)])
        values[places["way"]] = rng.choice([None, *range(len(program.board.directions))])
        values[places["turns"]] = rng.randrange(3)
        values[places["mark"] : places["mark"] + cells] = rng.choices(range(3), k=cells)
        position = start._replace(values=tuple(values))
        assert native.position(native.play(native.adopt(position), (0,))) == interpreter.play(position, (0,))
