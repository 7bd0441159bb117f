"""What a newcomer is likely to type gets one message, whose help is the way to say it here."""

import pytest

import gamedef
from tests.support import game_of

BOARD = "board: {grid: square, size: [3, 3]}\ncomponents: {pieces: [pawn]}\n"
GAME = """
types: {rank: [ace, 2..4]}
board:
  grid: square
  map: |
    P . G
    . . .
  legend: {P: pool, G: {name: goal}}
components: {pieces: [pawn], cards: {card: {rank: rank, suit: [clubs, hearts]}}}
state: {n: int, s: set of cell, c: cell}
actions:
  go:
    do: |
      let x = %s
"""


def only_diagnostic(text):
    with pytest.raises(gamedef.DefinitionError) as raised:
        game_of(text)
    (found,) = raised.value.diagnostics
    return found


@pytest.mark.parametrize(
    ("expression", "said"),
    [
        ("c2", "the legend calls that cell `goal`"),
        ("card(7, hearts)", "choose from `ace`, `2`, `3`, `4`"),
        ("s < cells", "`not a - b`"),
        ("sum(cells)", "`cells` holds cells"),
        ("none + 1", "write a number"),
        ("pawn-red", "`pawn(red)`"),
        ("pawn(c)", "`c.owner`"),
        ("s.length", "`count(s)`"),
        ("s.add(a1)", "`+=`"),
        ("cell(column = 1, row = 2)", "arguments have no names"),
        ("c + north", "`step(c, north)`"),
        ("c.north", "`step(c, north)`"),
        ("c.empty", "`c in empty`"),
        ("c.pool", "`c in pool`"),
        ("c.region", "`c in NAME`"),
        ("c.neighbours", "`around(c)`"),
        ("me.n", "one variable for the whole game"),
        ("step(c, up)", "`north`"),
        ("any(p for p in player)", "`players`"),
        ("any(p for p in cell)", "`cells`"),
        ("1_000", "plain decimal digits"),
    ],
)
def test_an_expression(expression, said):
    found = only_diagnostic(GAME % expression)
    assert said in f"{found.message} {found.help}"


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("players: [Player 1, other_one]", "`Player_1`"),
        ("players: {names: [a, b, c], count: 2..3, seats: {2: [a]}}", "name 1 player "),
        (BOARD + "players: [north, south]\ndefine: {top_row: edge(north)}", "hides the direction"),
        ("types: {a: [x, y], b: [y, z]}", "a word belongs to one type"),
        ("components: {dice: {die: 6}}", "`1..6`"),
        ("options: {n: 52}\ncomponents: {cards: {card: n}}", "`1..n`"),
        ("types: {suit: [a, b]}\ncomponents: {cards: {card: {rank: 1..3, colour: suits}}}", "did you mean `suit`?"),
        ("components: {dice: {die: piece}}", "has none in this game"),
        ("state: {x: false}", "{type: bool, start: false}"),
        ("state: {x: string}", "list its words"),
        ("state: {x: 'list[int]'}", "`list of T`"),
        ("state: {x: {type: int, per: [wood, ore]}}", "`[[wood, ore]]`"),
        ("state: {x: {type: int, per: player, start: {red: 1, blue: 2}}}", "`setup`"),
        ("board: {grid: graph, links: [paris-rome]}", "`legend`"),
        ("board: {grid: square, size: [2, 2], shared: true}", "`cells`"),
        ("board: {grid: square, size: [2, 2], shared: all}", "`cells`"),
        ("board: {grid: square, map: A, legend: {A: pawn(red)}}\ncomponents: {pieces: [pawn]}", "{piece: pawn(red)}"),
        ("board: {grid: square, map: A, legend: {A: {piece: pawn}}}\ncomponents: {pieces: [pawn]}", "`pawn(red)`"),
        ("define:\n  f(a, a): a", "two parameters called `a`"),
        ("define:\n  f(a = 1, b): a", "defaults last"),
        (BOARD + "define: {row: 3, bottom: row(1)}", "hides the built-in `row`"),
        ("state: {lit: {type: bool, start: yes}}", "`true`"),
        ("types: {bonus: [none, some]}", "reserved"),
        ("types: {suit: [♠]}", "in letters"),
        ("components: {cards: {card: {rank: 1..3, suit: [a, b]}}}\nstate: {r: rank}", "`1..3`"),
        ("components: {cards: {card: {rank: 1..3, suit: [a, b]}, deck: [card, joker]}}", "is a pack"),
        ("actions: {go: {with: 'x in 1..3, if x > 1'}}", "with no comma"),
        ("players: [a, b]\ndefine: {corner: a1}", "add a board"),
        ("end: [{when: inherit or turns > 9, winner: me}]", "a variant's list"),
        ("turn: [go]", "`- choose: go`"),
        ("turn: [{choose: go, by: all}]", "`players`"),
        ("turn: [{choose: go, until: true}]", "`while: not"),
        (BOARD + "setup: put(pawn(red), a1)", "`- do: put(pawn(red), a1)`"),
        ("end: [{when: true, loser: me}]", "`winner: other`"),
        ("end: [{when: true, winner: tie}]", "`draw`"),
    ],
)
def test_a_declaration(text, said):
    found = only_diagnostic(text)
    assert said in f"{found.message} {found.help}"


@pytest.mark.parametrize("name", ["town", "settlement", "listener", "bagel"])
def test_advice_does_not_depend_on_how_a_type_is_spelled(name):
    found = only_diagnostic(
        f"types: {{{name}: [rome, york]}}\nstate: {{one: {name}, many: set of {name}}}\n"
        "actions: {go: {do: one = many}}"
    )
    assert "`first(…)`" in found.help
