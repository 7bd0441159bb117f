"""Parameters that are `some` of a collection. itertools says which selections there are."""

import pickle
from collections import Counter
from fractions import Fraction
from itertools import combinations

import pytest

from gamedef.runtime.numbering import MoveNumbering
from tests.support import after, game_of, loaded_game_of, words

BOX = """
components: {cards: {card: [a x3, b x2, c, d]}}
state: {box: {type: bag of card, start: card}, kept: {type: bag of card, per: player}, n: {type: int, start: 2}}
"""


def taking(parameters, engine, turn="{choose: take}", more=""):
    action = f'take: {{with: "{parameters}", do: [box -= picked, "kept[me] += picked"]{more}}}'
    return game_of(f"{BOX}actions:\n  {action}\n  wait:\nturn: [{turn}]", engine=engine)


def selections(items, sizes):
    return Counter(" ".join(["take", *chosen]) for size in sizes for chosen in combinations(items, size))


@pytest.mark.parametrize(
    ("source", "items", "sizes"),
    [
        ("box, 3", "aaabbcd", [3]),
        ("box, 0..8", "aaabbcd", range(9)),
        ("set(box), 1..3", "abcd", [1, 2, 3]),
        ("set(box), min(n, 5)", "abcd", [2]),
        ("box, n - 9..min(n, 4)", "aaabbcd", [0, 1, 2]),
        ("[d, a, d], 2", "add", [2]),
        ("box, 0", "", [0]),
    ],
)
def test_moves_and_odds(engine, source, items, sizes):
    expected = selections(items, sizes)
    assert words(taking(f"picked in some({source})", engine).start()) == list(expected)
    chances = taking(f"picked in some({source})", engine, "{chance: take}").start().chances()
    assert {str(move): odds for move, odds in chances} == {
        move: Fraction(ways, expected.total()) for move, ways in expected.items()
    }


@pytest.mark.parametrize("source", ["set(box), 5", "box, min(n - 3, 2)", "box, 8", "box, -1"])
def test_a_size_that_cannot_be_gives_no_move(engine, source):
    assert words(taking(f"picked in some({source})", engine, "{choose: [take, wait]}").start()) == ["wait"]


def test_earlier_parameters_and_filters(engine):
    state = taking("x in {a, b}, picked in some(box - x, 1..2) if x in picked and d not in picked", engine).start()
    assert words(state) == [
        "take a a",
        "take a a a",
        "take a a b",
        "take a a c",
        "take b b",
        "take b a b",
        "take b b c",
    ]


def test_any_order_is_one_move(engine):
    turn = '{choose: take}, {do: "n = count(last.picked, a)"}'
    start = taking("picked in some(box, 1..3)", engine, turn).start()
    state = start.play("take c a a")
    assert state.history() == ["take a a c"] and state == start.play("take a c a")
    assert state.view(None)["state"] == {"box": list("abbd"), "kept": {"red": list("aac"), "blue": []}, "n": 2}
    assert [move.args for move in start.moves()[3:5]] == [(("d",),), (("a", "a"),)]
    assert pickle.loads(pickle.dumps(state)).history() == ["take a a c"]


def test_hidden_items_show_their_number_once_all_have_picked(engine):
    game = taking("picked in some(box, 1..3)", engine, "{choose: take, by: players, together: true}", ", seen_by: me")
    assert after(game, "take b a").history("blue") == ["take ?"]
    state = after(game, "take b a", "take d")
    assert (state.history("red"), state.history("blue")) == (["take a b", "take ?"], ["take ? ?", "take d"])
    assert state.view(None)["state"]["kept"] == {"red": ["a", "b"], "blue": ["d"]}


@pytest.mark.parametrize(("source", "items"), [("box", "aaabbbcccddd"), ("set(box)", "abcd")])
def test_numbers_go_by_size_and_then_in_order(source, items):
    game = loaded_game_of(f'{BOX}actions: {{take: {{with: "picked in some({source}, 0..3)"}}}}\nturn: [choose: take]')
    numbering = MoveNumbering(game.program, chance=False)
    moves = [numbering.move(number) for number in range(numbering.size)]
    assert [move.words for move in moves] == list(selections(items, range(4)))
    assert numbering.numbers(move.raw for move in moves) == list(range(numbering.size))


def test_a_define_called_some_keeps_its_meaning(engine):
    game = game_of("define:\n  some(a, b): a..b\nactions:\n  go:\n    with: n in some(2, 3)", engine=engine)
    assert words(game.start()) == ["go 2", "go 3"]
