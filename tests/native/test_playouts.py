"""Playouts are uniform, bounded, repeatable and can be interrupted."""

import _thread
import math
import random
import statistics
import threading
from collections import Counter

import pytest

from gamedef.interpreter.engine import Interpreter
from gamedef.native.engine import NativeEngine
from tests.native.support import program_from, program_of, trap_of


def test_tic_tac_toe_has_its_exact_odds():
    native, count = NativeEngine(program_of("tic_tac_toe")), 2_000_000
    totals = native.playouts(native.start(), 1, count, 100)
    assert (totals.playouts, totals.nobody, totals.unfinished) == (count, 0, 0)
    shares = [100 * games / count for games in (*totals.wins, totals.draws)]
    assert shares == pytest.approx([58.49, 28.81, 12.70], abs=0.15)
    assert native.perft(native.start(), 9) == [9, 72, 504, 3024, 15120, 54720, 148176, 200448, 127872]


@pytest.mark.parametrize(("name", "games"), [("connect_four", 150), ("liars_dice", 500), ("leduc_poker", 600)])
def test_wins_and_lengths_match_the_interpreter(name, games):
    program, rng = program_of(name), random.Random(0)
    interpreter, lengths, first_wins = Interpreter(program), [], []
    for _ in range(games):
        position, length = interpreter.start(), 0
        while moves := interpreter.moves(position):
            weights = list(moves.values()) if program.steps[position.step].chance else None
            position, length = interpreter.play(position, rng.choices(list(moves), weights)[0]), length + 1
        lengths.append(length)
        first_wins.append(int(position.values[program.winners.offset] == 1))
    native = NativeEngine(program)
    totals = native.playouts(native.start(), 0, 100_000, 1_000)
    for sample, total in ((lengths, totals.moves), (first_wins, totals.wins[0])):
        error = statistics.stdev(sample) / math.sqrt(games)
        assert total / totals.playouts == pytest.approx(statistics.mean(sample), abs=4 * error)


DRAWS = """
name: Draws
players: [a, b]
board:
  grid: square
  map: |
    . B . .
    A . A B
    . A . .
  legend: {{A: {{piece: pawn(a)}}, B: {{piece: pawn(b)}}}}
components: {{pieces: [pawn], dice: {{die: [1, 1, 1, 2, 3, 3]}}}}
state:
  sack: {{type: bag of die, start: die}}
  row: {{type: list of die, max: 4, start: [3, 1, 3]}}
  zero: int
actions:
  shifted: {{with: "from in mine, to in step(from, {{north, east, southwest}}) - mine"}}
  fixed: {{with: "from in mine, d in orthogonal if step(from, d) in empty"}}
  both: {{with: "from in theirs, n in 1..3"}}
  rows: {{with: "from in mine, to in flood(around(from), empty) - a1 if (zero + to.row) % 3"}}
  tested: {{with: "to in empty if (zero + to.column) % 2", do: "put(pawn(me), to)", ensure: "not line(mine, 3)"}}
  tried: {{with: "from in mine, to in around(from)", do: "move(from, to)", ensure: "count(mine) == 3 and not b2.piece"}}
  paired: {{with: "x in 1..4, y in 1..3", when: "cell(x, y) in empty"}}
  never: {{with: to in cells, when: zero + 1 < 0}}
  plain: {{}}
  rolled: {{with: x in die}}
  drawn: {{with: "x in sack, y in row if x != y"}}
  twice: {{with: "x in sack, y in die"}}
turn:
  - {kind}: [shifted, fixed, both, rows, tested, tried, paired, never, plain, rolled, drawn, twice]
end:
  - {{when: turns == 1, winner: me}}
"""

SEVERAL = """
name: Several
players: [a, b]
state:
  few: {{type: set of 3..9, start: [3, 5, 6, 8, 9]}}
  wide: {{type: set of 1..200, start: [2, 64, 65, 130, 200]}}
  heap: {{type: bag of 1..70, start: [1, 16, 16, 17, 33, 48, 48, 48, 64, 65, 70]}}
  sack: {{type: bag of 1..3, start: [1, 1, 3, 3, 3]}}
  two: {{type: 0..8, start: 2}}
actions:
  any_size: {{with: "xs in some(few, 0..8)"}}
  far_apart: {{with: "xs in some(wide, two..3)"}}
  gaps: {{with: "xs in some(few - 5, [1, 3])"}}
  too_many: {{with: "xs in some(few, 6)"}}
  never: {{with: "xs in some(few, 2)", when: two == 0}}
  filtered: {{with: "xs in some(few, 2) if sum(xs) > 11"}}
  second: {{with: "x in 1..2, xs in some(few, x)"}}
  copies: {{with: "xs in some(sack, 1..3)"}}
  one: {{with: x in heap}}
turn:
  - {kind}: [any_size, far_apart, gaps, too_many, never, filtered, second, copies, one]
end:
  - {{when: turns == 1, winner: me}}
"""


LARGE = """
name: Large
players: [a, b]
board: {{grid: square, size: [19, 17]}}
state:
  few: {{type: set of cell, start: [a1, g4, s10, s17]}}
  many: {{type: set of cell, start: a9..s9}}
  zero: int
  face: {{type: 1..3, start: 2}}
  unset: cell
actions:
  one_row: {{with: "x in few, y in few - x, z in flood(y, many) & column(2) | around(x) & column(y.column)"}}
  many_rows: {{with: "x in many, y in slide(x, east, many) if (zero + x.column + y.column) % 5 == 0"}}
  widest_first: {{with: "c in few, dx in -4..4, dy in -4..4 if dx * dy > 8 and cell(c.column + dx, c.row + dy)"}}
  checked: {{with: "n in 1..4, d in 1..3", when: "not unset and d * n > 6 // face or unset and unset.row > d"}}
turn:
  - {kind}: [one_row, many_rows, widest_first, checked]
end:
  - {{when: turns == 1, winner: me}}
"""


@pytest.mark.parametrize("kind", ["choose", "chance"])
@pytest.mark.parametrize(
    "text", [DRAWS, SEVERAL, LARGE], ids=["single values", "selections and a large bag", "large board"]
)
def test_every_way_of_drawing_has_the_interpreters_odds(text, kind, tmp_path):
    program = program_from(text.format(kind=kind), tmp_path)
    interpreter, native, rng = Interpreter(program), NativeEngine(program), random.Random(0)
    moves = interpreter.moves(interpreter.start())
    weights = moves if kind == "chance" else dict.fromkeys(moves, 1)
    start, count = native.start(), 12_000
    seen = Counter(native.playout_moves(start, rng.getrandbits(64), 1)[0] for _ in range(count))
    assert seen.keys() == moves.keys()
    expected = {move: count * weight / sum(weights.values()) for move, weight in weights.items()}
    chi_squared, freedom = sum((seen[move] - mean) ** 2 / mean for move, mean in expected.items()), len(moves) - 1
    assert chi_squared < freedom + 4 * math.sqrt(2 * freedom)


def test_a_selection_with_too_many_moves_traps(tmp_path):
    """There are 1,081,575 ways to take 8 of 25, and 735,471 to take 8 of 24."""
    text = """
name: Eight
players: [a, b]
state: {pool: {type: set of 1..25, start: 1..24}}
actions: {take: {with: "xs in some(pool, 8)", do: pool += 25}}
turn: [{choose: take}]
end: [{when: turns == 2, winner: me}]
"""
    native = NativeEngine(program_from(text, tmp_path))
    assert native.playouts(native.start(), 0, 10, 1).moves == 10
    trap_of(native.playouts, native.start(), 0, 1, 2)


def test_rows_count_the_values_tried(tmp_path):
    """100 values for each of three parameters make a million, which is the limit."""
    text = """
name: Cube
players: [a, b]
state: {pool: {type: set of 1..200, start: 1..100}}
actions: {take: {with: "x in pool, y in pool, z in pool", do: pool += 101}}
turn: [{choose: take}]
end: [{when: turns == 2, winner: me}]
"""
    native = NativeEngine(program_from(text, tmp_path))
    assert native.playouts(native.start(), 0, 10, 1).moves == 10
    trap_of(native.playouts, native.start(), 0, 1, 2)


ENDLESS = """
name: Endless
players: [a, b]
state: {{n: int, row: {{type: list of 0..9, max: 4096}}}}
actions:
  wait:
    do: |
      {effect}
turn: [{{choose: wait}}]
end: [{{when: "{ending}", winner: nobody}}]
"""


def endless(folder, effect="n = 0", ending="n < 0"):
    return NativeEngine(program_from(ENDLESS.format(effect=effect, ending=ending), folder))


def test_a_game_that_never_ends_is_cut_off(tmp_path):
    native = endless(tmp_path)
    assert native.playouts(native.start(), 0, 3, 1_000) == (3, 3_000, (0, 0), 0, 0, 3)


def test_a_finished_game_is_counted_as_it_stands(tmp_path):
    native = endless(tmp_path, "n = -1")
    over = native.play(native.start(), (0,))
    assert native.playouts(over, 0, 5, 0) == (5, 0, (0, 0), 0, 5, 0)
    assert native.playouts(native.start(), 0, 5, 1) == (5, 5, (0, 0), 0, 5, 0)
    assert native.perft(over, 2) == [0, 0]


def test_the_log_grows_with_the_game(tmp_path):
    native = endless(tmp_path, ending="repeats == 1500")
    assert native.playouts(native.start(), 0, 2, 10_000) == (2, 6_000, (0, 0), 0, 2, 0)
    assert native.perft(native.start(), 3_005) == [1] * 3_000 + [0] * 5


def test_a_seed_gives_the_same_games_on_any_thread():
    native, results = NativeEngine(program_of("pig")), []
    threads = [
        threading.Thread(target=lambda: results.append(native.playouts(native.start(), 7, 2_000, 10_000)))
        for _ in range(3)
    ]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert results == [native.playouts(native.start(), 7, 2_000, 10_000)] * 3
    assert results[0] != native.playouts(native.start(), 8, 2_000, 10_000)


SLOW_MOVE = "while count(row) < 4096:\n        row += 1\n      for i in 1..9000000:\n        n = count(row - row)"


@pytest.mark.parametrize("effect", ["n = 0", SLOW_MOVE], ids=["many moves", "one slow move"])
def test_ctrl_c_stops_a_batch(effect, tmp_path, signals_heard):
    """The timer's thread could not run at all if the batch held the GIL."""
    native = endless(tmp_path, effect)
    start = native.start()
    native.playouts(start, 0, 0, 0)
    timer = threading.Timer(0.05, _thread.interrupt_main)
    with pytest.raises(KeyboardInterrupt):
        timer.start()
        native.playouts(start, 0, 1 << 60, 1 << 60)
    timer.join()
    assert native.playouts(start, 0, 1, 0).unfinished == 1
