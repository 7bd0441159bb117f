"""How many cards and pieces a kit has. The numbers are worked by hand from each game's rules."""

from collections import Counter
from random import Random

import pytest

from gamedef.paper.contents import Contents
from gamedef.runtime.game import load_game
from tests.support import loaded_game_of

BOARD = "board: {grid: square, size: [3, 3]}\ncomponents: {pieces: [pawn], neutral: [wall]}\n"


def shipped(name, players=None):
    return Contents(load_game(name, players, engine="interpreter"))


def copies(contents):
    return {"-".join(label.text for label in card.face): n for pack in contents.packs() for card, n in pack.cards}


def pieces(contents):
    return {supply.piece.name: supply.count for supply in contents.pieces()}


@pytest.mark.parametrize(
    "name, players, expected, total",
    [
        ("little_kingdom", 3, {"copper": 30 + 3 * 7, "farm": 8 + 3 * 3, "gold": 15}, 189 + 3 * 10),
        ("goofspiel", 2, {"1": 3, "13": 3}, 39),  # a suit for each player, and the prizes
        ("fireworks", 2, {"red-1": 3, "red-5": 1}, 50),  # what a card may be is no more cards
        ("hearts", 4, {"queen-spades": 1}, 52),
        ("totem", 2, {"sun": 1}, 4),  # no variable holds the pack
    ],
)
def test_copies_of_cards(name, players, expected, total):
    found = copies(shipped(name, players))
    assert ({word: found[word] for word in expected}, sum(found.values())) == (expected, total)


def test_cards_that_only_the_set_up_hands_out():
    game = loaded_game_of("""
        components: {cards: {card: {coin: {copies: 0}, gem: {copies: 2}, curse: {copies: 0}}}}
        state: {hand: {type: bag of card, per: player}}
        actions: {go: {with: "c in hand[me]"}}
        setup: [{by: players, times: 3, do: "hand[me] += coin"}]
    """)
    assert copies(Contents(game)) == {"coin": 6, "gem": 2, "curse": 0}


@pytest.mark.parametrize(
    "name, expected",
    [
        ("rings", {"pawn-white": 17, "pawn-red": 17, "barricade": 1}),
        ("chess", {"king-white": 1, "queen-white": 9, "rook-black": 10, "pawn-black": 8}),
        ("checkers", {"man-white": 12, "king-white": 12}),
        ("nine_mens_morris", {"man-white": 9}),
        ("backgammon", {"checker-black": 15}),
        ("mancala", {"seed": 48}),
        ("reversi", {"disc-white": 64}),
        ("fog_fleet", {"ship-white": 6}),  # which the players put out
    ],
)
def test_numbers_of_pieces(name, expected):
    assert pieces(shipped(name)).items() >= expected.items()


@pytest.mark.parametrize(
    "state, effect, count",
    [
        ("{type: 0..2, per: player, start: 2}", "['n[me] -= 1', 'put(pawn(me), c)']", 2),
        ("{type: int, per: player}", "['n[me] -= 1', 'put(pawn(me), c)']", 9),  # a score
        ("{type: 0..2, per: player, start: 2, lasts: turn}", "['n[me] -= 1', 'put(pawn(me), c)']", 9),
        ("{type: 0..2, per: player, start: 2}", "['n[me] -= 1', 'put(pawn(me), c)', 'n[other] = 2']", 9),
        ("{type: 0..2, per: player, start: 2}", "['n[me] -= 1', 'put(pawn(me), around(c))']", 9),
    ],
)
def test_what_is_a_reserve(state, effect, count):
    game = loaded_game_of(f"{BOARD}state: {{n: {state}}}\nactions: {{go: {{with: c in empty, do: {effect}}}}}")
    assert pieces(Contents(game)) == {"pawn-red": count, "pawn-blue": count}


def test_a_piece_that_is_left_behind_replaces_nothing():
    game = loaded_game_of(
        BOARD + "setup: [{do: ['put(pawn(red), a1)', 'put(pawn(blue), c3)']}]\n"
        "actions: {go: {with: 'from in mine, to in empty', do: ['move(from, to)', 'put(wall, from)']}}"
    )
    assert pieces(Contents(game)) == {"pawn-red": 1, "pawn-blue": 1, "wall": 9}


@pytest.mark.parametrize("name", ["rings", "checkers", "nine_mens_morris", "mont_saint_michel"])
def test_random_games_never_need_more_pieces(name):
    game, rng = load_game(name, engine="interpreter"), Random(1)
    kit, state = Counter(pieces(Contents(game))), game.start()
    for _ in range(150):
        held = [each if isinstance(each, list) else [each] for each in state.view(None)["board"].values() if each]
        assert Counter(piece for pile in held for piece in pile) <= kit
        state = game.start() if state.result else state.play(rng.choice(state.moves()))


def test_counters_dice_and_notes():
    contents = shipped("mont_saint_michel", 2)
    counters = list(contents.counters())
    assert {supply.piece.name: supply.count for _, supply in counters} == {"cubes": 14, "biscuit": 2}
    assert list(contents.dice()) == [
        "die (1 to 6)",
        "omen (on an ordinary die, 1–2 is quicksand, 3–4 is archangel and 5–6 is calm)",
    ]
    counted = {variable for variables, _ in counters for variable in variables}
    assert contents.to_note(counted) == ["tide", "reached mont", "reached tombelaine"]
