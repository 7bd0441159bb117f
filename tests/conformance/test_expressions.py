"""Each line of a case is a condition that holds in its game, after the set-up."""

import pytest

from tests.support import after, game_of

VALUES = """
players: {names: [red, blue, green, grey], count: 2..4, default: 3}
options: {size: 4, mode: {default: off, values: [off, on]}}
types: {suit: [clubs, hearts], pip: 1..3}
components:
  pieces: [pawn, king]
  neutral: [rock, tree]
  dice: {die: 1..6, odd: [1, 3 x2, 7], face: [blank x2, star]}
  cards:
    card: {rank: [ace, 2..4, queen], suit: suit}
    chip: {worth: 1..2, colour: [pink, teal], copies: 2}
tables:
  score: {ace: 11, 2..4: 1, queen: 10}
  band: {1..3: low, 4..6: high, 100: high}
  level: {low: 0, high: 1}
  partner: {red: blue, blue: red, green: none, grey: red}
  deep: {2: {red: 1, grey: 9}, 3: {blue: [1, 2], red: 5}}
  absent: {grey: 3}
  idle: {red: none, blue: none, green: none, grey: 2}
  backwards: {3: 0, 1: 0, 2: 0}
  wins: {true: 1, false: -1}
state:
  n: {type: int, start: 7}
  m: {type: -3..3, start: -2}
  above: 2..5
  zero: int
  yes: {type: bool, start: true}
  no: bool
  who: {type: player, start: red}
  nobody_yet: player
  rolled: die
  one: {type: card, start: "card(3, hearts)"}
  s: {type: set of 1..6, start: "{1, 2, 5}"}
  t: {type: set of 4..9, start: 4..6}
  b: {type: bag of die, start: "[2, 2, 5]"}
  l: {type: list of 0..9, max: 5, start: [3, 1, 3]}
  gaps: {type: list of player, max: 3, start: [red, none, blue]}
  deck: {type: list of card, start: card}
  grid: {type: 0..9, per: [player, pip], start: 4}
  thing: {type: piece, start: rock}
define:
  twice(x): x + x
  plus(a, b = a + 1): a * 10 + b
  has(r): one.rank == r
  is_kind(k): thing.kind == k
  look(table, key): table[key]
  sign(x): |
    if x < 0:
      return -1
    elif x > 0:
      return 1
    return 0
  evens: |
    let found = {}
    for x in s:
      if x % 2 == 0:
        found |= x
    return found
  reversed(items): |
    let result = []
    for x in items:
      result = [x] + result
    return result
  previous: |
    let before = none
    for x in l:
      if x == 1:
        break
      before = x
    return before
  set_or_one(x): |
    if x:
      return 2
    return s
  halvings: |
    let left = n
    let steps = 0
    while true:
      if left == 0:
        return steps
      left = left // 2
      steps += 1
---
n + 2 * 3 == 13 and -n == -7 and n - m == 9
n // 2 == 3 and -n // 2 == -4 and n // m == -4 and -n % 3 == 2 and n % m == -1
abs(m) == 2 and min(n, m, 0) == -2 and max(n, 9) == 9 and 010 == 10
above == 2 and zero == 0 and no == false and rolled == none and nobody_yet == none
(n and who) == true and (zero or none) == false and not zero and not nobody_yet and not {} and who
not (n == 8) and n != 8 and not (s == t) and not (l == [3, 1]) and not (b == bag([2, 5]))
(1 if no else 2 if yes else 3) == 2
s | t == {1, 2, 4, 5, 6} and s + t == s | t and s & t == {5} and s - t == {1, 2}
s - n == s and s - (n - 5) == {1, 5} and s & none == {} and s | m == {-2, 1, 2, 5}
s & b == {2, 5} and s & l == {1} and who | blue == {red, blue} and who - red == {}
(who if no else players) == players and (who if yes else players) == {red} and (none if yes else s) == {}
n - 2 in s and n not in s and m not in s and none not in s and nobody_yet not in gaps and blue in gaps
who in red and nobody_yet not in none and 5 in b and 3 not in b and 1 in l
n in 1..n and zero not in 1..n and rolled not in 1..n
count(b) == 3 and count(b, 2) == 2 and count(b, n) == 0 and count(b, none) == 0 and count(l, 3) == 2
b + 2 == bag([2, 2, 2, 5]) and b - [2, 5] == bag(2) and b + s == bag([1, 2, 2, 2, 5, 5]) and b + none == b
count(bag(rock) + tree + pawn(me)) == 3 and count(bag(who) + grey) == 2
b - b == {} and sum(b) == 9 and set(b) == {2, 5} and first(b) == 2 and max(b) == 5
l[0] == 3 and l[zero + 1] == 1 and l[3] == none and l[m] == none and top(l) == 3 and top([]) == none
l + 4 == [3, 1, 3, 4] and l - 3 == [1, 3] and l - 7 == l and l + l == [3, 1, 3, 3, 1, 3] and l - [3, 3] == [1]
[0, l, 1..2] == [0, 3, 1, 3, 1, 2] and count(gaps) == 3 and gaps[1] == none and set(gaps) == {red, blue}
index(l, 3) == 0 and index(l, 1) == 1 and index(l, n) == none
sum([2147483647, n, -10]) == 2147483644
count(1..m) == 0 and m..0 == [-2, -1, 0] and sum(1..n) == 28 and count(x for x in 1..n if x % 2) == 4
min(x for x in s if x > n) == none and first(x for x in s if x > n) == none and max(l) == 3
any(x > 4 for x in s) and not all(x > 1 for x in s) and all(x > n for x in {}) and any(l) and not all(gaps)
count(x for x in b for y in s if x == y) == 3 and bag(x - 1 for x in b) == bag([1, 1, 4])
union({x, x + 1} for x in s) == {1, 2, 3, 5, 6} and union([s, t]) == s | t and set(none) == {}
best(x % 3 for x in s) == {2, 5} and best(x for x in s if x > n) == {} and best(y for x in s for y in 0..x) == {5}
set(count(b, x) for x in die) == {0, 1, 2}
count(die) == 6 and count(odd, 3) == 2 and count(face, blank) == 2 and suit == {clubs, hearts} and sum(pip) == 6
count(card) == 10 and count(chip) == 8 and count(chip, chip(2, teal)) == 2 and count(rank) == 5
one.rank == 3 and one.suit == hearts and one.rank in {3, queen} and one.rank in 2..4 and one.rank < queen
one.rank > ace and has(3) and not has(queen) and one.rank != (2 if no else 4) and one.rank in ace..3
deck[0] == card(ace, clubs) and deck[1] == card(ace, hearts) and top(deck) == card(queen, hearts)
card(one.rank, clubs) < one and chip(n, pink) == none and chip(above, pink).worth == 2 and deck[99].suit == none
score[one.rank] == 1 and score[ace] == 11 and band[above] == low and level[band[n - 1]] == 1 and wins[no] == -1
not any(x.owner == me or x.row + x.column > x - 1 for x in {})
sum(absent[p] for p in absent) == 0 and (not idle[me] or idle[me] > 1)
count(band) == 7 and 100 in band and n not in band
first(backwards) == 3 and first(k for k in backwards if k < n - 4) == 1
partner[who] == blue and partner[green] == none and set(partner) == players and look(partner, who) == blue
deep[above][who] == [1] and deep[above + 1, blue] == [1, 2] and set(deep[above]) == {red} and first(deep[3]) == blue
players == {red, blue, green} and grey not in players and who != grey and nobody_yet != grey
after(who) == blue and before(who) == green and other == blue and after(nobody_yet) == none and red < blue
me == red and active == red and next == blue and turns == 1
grid[who, above] == 4 and grid[blue][1] == 4
pawn(who).owner == red and pawn(who).kind == pawn and piece(king, who) == king(red) and pawn(nobody_yet) == none
thing == rock and thing.kind == rock and thing.owner == none and thing.kind in {rock, tree} and is_kind(rock)
piece(thing.kind, thing.owner) == rock and pawn(green) < king(who) and king(green) < thing
size == 4 and mode == off and mode < on
twice(n) == 14 and twice(l) == l + l and plus(n) == 78 and plus(n, 1) == 71 and sign(m) == -1 and sign(zero) == 0
evens == {2} and reversed(l + 4) == [4, 3, 1, 3] and previous == 3 and halvings == 3
set_or_one(yes) == {2} and set_or_one(no) == s
n + n + n + n + n + n + n + n - n + n + n + n + n + n + n + n == 98
"""

SQUARE = """
board:
  grid: square
  map: |
    7 . . H H
    . R R - .
    B R . 2 .
    B S N . .
  legend:
    H: {name: home}
    R: {piece: pawn(red), region: camp, height: 3}
    B: {piece: pawn(blue), region: camp, soil: sand}
    N: {piece: rock, soil: clay}
    S: swamp
  shared: home
components: {pieces: [pawn], neutral: [rock]}
state:
  c: {type: cell, start: b2}
  nowhere: cell
  d: {type: direction, start: north}
  no_way: direction
  two: {type: int, start: 2}
setup:
  - do: |
      put(pawn(red), home)
      put(pawn(red), home)
      put(rock, home)
---
count(cells) == 18 and first(cells) == a1 and max(cells) == home and e1 < a2 and swamp == {b1}
mine == {b2, b3, c3, home} and theirs == {a1, a2} and holding(rock) == {c1, home} and holding(nowhere.owner) == {}
holding(pawn) == camp | home and holding(pawn(blue)) == theirs and empty == cells - occupied and not full
c.piece == pawn(red) and c.kind == pawn and c.owner == red and c.pile == bag(pawn(red)) and b1.piece == none
home.pile == bag([pawn(red), pawn(red), rock]) and nowhere.pile == {} and nowhere.owner == none
c.row == 2 and c.column == 2 and c.number == none and a4.number == 7 and home.row == 4 and home.column == 4
c.height == 3 and c.soil == none and a1.soil == sand and soil == {sand, clay} and nowhere.row == none
cell(two, two) == b2 and cell(4, two + 1) == none and cell(two - 2, 1) == none and cell(9, two) == none
step(c, d) == b3 and step(c, southwest) == a1 and step(a1, opposite(d)) == none and step(nowhere, d) == none
step(c, no_way) == none and step(c, orthogonal) == {b1, a2, c2, b3} and step(nowhere, directions) == {}
step(theirs, d) == {a2, a3} and step(theirs, diagonal) == {b1, b2, b3} and step(mine, east) == {c2, c3}
step(e3, d) == none and step(home, directions) == {} and around(home) == {c4, e3} and home in around(c4)
around(c) == {b1, a2, c2, b3} and around(theirs) == {a1, a2, a3, b1, b2} and around(nowhere) == {}
a1..b2 == [a1, b1, a2, b2] and e3..c2 == [e3, c3, e2, d2, c2] and opposite(diagonal) == diagonal
row(two) == set(a2..e2) and column(two - 1) == set(a1..a4) and edge(opposite(d)) == row(1) | home
slide(c, orthogonal, empty) == {b1, c2, d2, e2} and slide(theirs, d, empty) == {a3, a4}
slide(nowhere, d, cells) == {}
line(mine, two) and not line(mine, two + 1) and line(theirs, 2, d) and not line(theirs, 2, east) and line(c, 1)
flood(c, mine) == {b2, b3, c3} and flood(c, empty) == {} and flood(c, occupied) == camp
"""

HEX = """
board:
  grid: hex
  map: |
    - . .
     . . .
    - . .
state: {c: {type: cell, start: b2}}
---
around(c) == {b3, c3, a2, c2, b1, c1} and count(directions) == 6
step(c, northeast) == c3 and step(c, northwest) == b3 and step(c, southeast) == c1 and step(c, west) == a2
step(set(c) | a2, northeast) == {b3, c3} and opposite(northeast) == southwest and opposite(west) == east
"""

RHOMBUS = """
board: {grid: hex, size: [3, 1 + count(players)]}
state: {c: {type: cell, start: b2}}
---
around(c) == {a2, c2, b3, a3, b1, c1} and step(c, northeast) == b3 and step(c, southeast) == c1
"""

POLAR = """
board: {grid: polar, size: [4, 2], hub: middle}
state: {c: {type: cell, start: d2}, four: {type: int, start: 4}}
---
step(c, clockwise) == a2 and step(c, inward) == middle and step(c, outward) == d1 and step(d1, outward) == none
step(middle, directions) == {} and around(middle) == row(2) and around(c) == {a2, c2, d1, middle}
middle.row == none and opposite(inward) == outward and opposite(clockwise) == counterclockwise
slide(c, clockwise, cells) == row(2) and slide(c, counterclockwise, cells - b2) == {c2}
line(c | a2 | b2, 3, clockwise) and line(row(2) | c, four) and not line(row(2) | c, four + 1)
"""

GRAPH = """
board:
  grid: graph
  map: |
    . - .
    - X -
    . - .
  legend: {X: {name: crossing}}
  links: [a1-c1-c3, a3 - crossing - c1]
state: {c: {type: cell, start: c1}}
---
around(c) == {a1, c3, crossing} and around(a3) == {crossing} and flood(c, cells - crossing) == {a1, c1, c3}
"""

HIDING = """
players: [north, 先手]
board: {grid: square, size: [2, 2]}
components: {pieces: [pèlerin]}
state: {empty: {type: int, start: 5}, cells: {type: int, start: 1}}
define:
  holding(x): x + 1
  shadow(empty): empty * 2
---
empty == 5 and holding(cells) == 2 and shadow(cells) == 2 and me == north and other == 先手
not full and mine == {} and row(cells) == {a1, b1} and pèlerin(me).owner == north
"""

CASES = {name: text.split("---\n") for name, text in list(globals().items()) if name.isupper()}


@pytest.mark.parametrize("case", CASES)
def test_conditions_hold_in_play(case, engine):
    definition, conditions = CASES[case][0], CASES[case][1].splitlines()
    tests = "".join(f"      if not ({line}):\n        wrong |= {at}\n" for at, line in enumerate(conditions))
    state = "state:\n  wrong: set of 0..99\n"
    definition = definition.replace("state:\n", state).replace("state: {", "state: {wrong: set of 0..99, ")
    game = game_of(f"{definition}actions:\n  go:\n    do: |\n      wrong |= 99\n{tests}", engine=engine)
    *wrong, ran = after(game, "go").eval("wrong")
    assert [conditions[at] for at in wrong] == []
    assert ran == 99


def test_eval_gives_plain_data():
    state = game_of(CASES["VALUES"][0]).start()
    expected = {
        "n": 7,
        "yes": True,
        "who": "red",
        "rolled": None,
        "s": [1, 2, 5],
        "b": [2, 2, 5],
        "gaps": ["red", None, "blue"],
        "one": "3-hearts",
        "king(me)": "king-red",
        "one.rank": "3",
    }
    assert {expression: state.eval(expression) for expression in expected} == expected
    assert state.eval("no") is False


def test_a_long_sum_is_not_nesting(engine):
    total = " + ".join(["n"] * 1000)
    branches = "".join(f"      elif n == {n}:\n        n = -n\n" for n in range(1, 1001))
    text = f"state: {{n: {{type: int, start: 1}}}}\nactions:\n  go:\n    do: |\n      n = {total}\n      if n == 0:\n"
    assert after(game_of(f"{text}        n = 0\n{branches}", engine=engine), "go").eval("n") == -1000


def test_the_deepest_nesting_runs(engine):
    nested = lambda inner: "-(1 + " * 28 + inner + ")" * 28  # noqa: E731
    defines = "".join(f"  f{at}: {nested(f'f{at + 1}' if at < 31 else 'n')}\n" for at in range(32))
    text = f"state: {{n: {{type: int, start: 3}}, m: int}}\ndefine:\n{defines}actions: {{go: {{do: m = f0}}}}"
    assert after(game_of(text, engine=engine), "go").eval("m") == 3
