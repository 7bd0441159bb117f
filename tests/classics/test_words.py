"""The shipped games' text for players reads as words. The sentences in the examples are worked out by hand."""

import random
import re
from itertools import accumulate

import pytest

from gamedef.dsl.reading.library import shipped
from gamedef.play.narration import story
from gamedef.play.questions import questions
from gamedef.play.results import explanation, outcome, winning_cells
from gamedef.play.rulebook import rulebook
from gamedef.runtime.game import load_game

# A `?` that ends a question follows a word.
BLEMISH = re.compile(r"[{}_]|  |\.\.|,,| [.,](?!\w)|(?<![\w)])\?")
SEEDS = 2
MAX_OFFERS = 250  # legal moves offered to the players in one game, which is what takes the time
SMALL = {  # so that more games reach a result
    "breakthrough": {"columns": 3, "rows": 5},
    "crazy_eights": {"draws": 1},
    "go": {"size": 3},
    "goofspiel": {"ranks": 3},
    "hex": {"size": 3, "swap_rule": True},
    "liars_dice": {"dice": 2},
    "nine_mens_morris": {"men": 3},
    "pig": {"target": 10},
    "reversi": {"size": 4},
    "rings": {"turn_limit": 10},
    "totem": {"turn_limit": 4},
    "totem_app": {"turn_limit": 4},
}


def game_of(name, players=None, **options):
    return load_game(name, players, options, engine="interpreter")


def random_game(game, seed):
    rng, states, offers = random.Random(seed), [game.start()], 0
    while not (state := states[-1]).result and offers < MAX_OFFERS:
        offers += len(state.legal) if state.to_move in game.players else 0
        states.append(state.play_legal(rng.choice(list(state.legal))))
    return states


def played(game, moves):
    return list(accumulate(moves.split(", "), lambda state, move: state.play(move), initial=game.start()))


def log(states, player=None, reveal=False):
    return [str(event) for event in story([None, *states], player, reveal)]


def rulebook_lines(game):
    for section in rulebook(game):
        yield from (section.title, *section.paragraphs, *(text for item in section.items for text in item))


def game_lines(states):
    game = states[0].game
    readers = [(None, False), *([(game.players[0], False), (None, True)] if game.visibility.has_secrets else [])]
    for player, reveal in readers:
        yield from log(states, player, reveal)
        if states[-1].result:
            yield outcome(states[-1], player, reveal)
    for state in states:
        if state.to_move in game.players:
            yield from questions(state)


@pytest.mark.parametrize("line", ["{me} wins", "north_store", "a  b", "Won..", "held .", "rolls ?.", "?'s card", "(?)"])
def test_what_counts_as_a_blemish(line):
    assert BLEMISH.search(line) and not BLEMISH.search("Where to? White has 4.5 points (a1).")


@pytest.mark.parametrize("name", sorted(shipped()))
def test_every_line_reads_as_words(name):
    options = SMALL.get(name, {})
    usual = game_of(name, **options)
    counts, lines = usual.program.seating.counts, set()
    for players in {counts[0], counts[-1]}:
        game = usual if players == len(usual.players) else game_of(name, players, **options)
        lines.update(rulebook_lines(game), *(game_lines(random_game(game, seed)) for seed in range(SEEDS)))
    assert sorted(filter(BLEMISH.search, lines)) == []


ENDINGS = [
    (
        ("tic_tac_toe", {}, "place a1, place b1, place a2, place b2, place a3"),
        ["cross marks a3."],
        "cross has 3 marks down a column.",
        "a1 a2 a3",
    ),
    (
        ("hex", {"size": 2, "swap_rule": True}, "place b1, swap b1, place a1, place b2"),
        [
            "white swaps: black's stone on b1 becomes white's stone on a2.",
            "black puts a stone on a1.",
            "white puts a stone on b2.",
        ],
        "white has a chain of stones from the left side to the right.",
        "a2 b2",
    ),
    (
        ("breakthrough", {"columns": 2, "rows": 5}, "move a2 a3, move a4 b3, move a3 b4, move b3 a2, move b4 a5"),
        ["black moves from b3 to a2.", "white moves from b4 to a5, and captures a pawn."],
        "white's pawn has reached the far row, on a5.",
        "a5",
    ),
    (
        ("nine_mens_morris", {"men": 3}, "place a1, place b2, place d1, place d2, place g1, remove b2"),
        [
            "white puts their last man on g1.",
            "white has made a mill.",
            "white takes the man on b2, which leaves black with 2.",
        ],
        "black is down to two men, which is too few for a mill. white still has 3.",
        "a1 d1 g1",
    ),
    (
        ("pig", {"target": 5}, "throw, roll 4, throw, roll 1, throw, roll 6, hold"),
        [
            "It shows 1, so red loses the pot of 4, and the turn ends.",
            "blue throws the die.",
            "It shows 6, so the pot is now 6.",
            "blue holds, and banks 6 points, for a score of 6.",
        ],
        "blue is the first to reach 5 points. Scores: red 0, blue 6.",
        "",
    ),
    (
        ("goofspiel", {"ranks": 2}, "reveal 1, bid 2, bid 1, reveal 2, bid 1, bid 2"),
        ["red bids 1.", "blue bids 2.", "blue wins the prize, and now has 2 points."],
        "The prizes are gone, and blue has the most points. Scores: red 1, blue 2.",
        "",
    ),
    (
        ("liars_dice", {}, "roll 3, roll 6, bid 2 3, challenge"),
        [
            "blue challenges red's bid of 2 dice showing 3.",
            "The cups are lifted: red shows 3 and blue shows 6.",
            "That makes 2 dice showing 3 or a wild 6. The bid of 2 was true, so blue loses a die, and is out.",
        ],
        "Only red is still in, with 1 die left.",
        "",
    ),
]


@pytest.mark.parametrize(("play", "last_lines", "why", "cells"), ENDINGS, ids=[play[0] for play, *_ in ENDINGS])
def test_how_a_game_ends(play, last_lines, why, cells):
    name, options, moves = play
    states = played(game_of(name, **options), moves)
    assert log(states)[-len(last_lines) :] == last_lines
    assert explanation(states[-1], None) == why
    assert set(winning_cells(states[-1], None)) == set(cells.split())


def test_reversi_names_the_discs_that_turn():
    assert log(played(game_of("reversi"), "place d3")) == ["black puts a disc on d3, and turns over d4."]


def test_a_challenge_is_told_once_though_its_loser_is_skipped():
    states = played(game_of("liars_dice", 3), "roll 2, roll 4, roll 5, bid 1 6, challenge, roll 1, roll 1")
    assert log(states, "blue")[5:] == [
        "The cups are lifted: red shows 2, blue shows 4 and green shows 5.",
        "That makes 0 dice showing 6. The bid of 1 was false, so red loses a die, and is out.",
        "blue rolls 1.",
        "green rolls a die.",
        "red has no dice, and sits out.",
    ]


@pytest.mark.parametrize("player", [None, "opener"])
def test_a_showdown_at_kuhn_poker_names_both_cards(player):
    end = played(game_of("kuhn_poker"), "deal jack, deal king, bet, call")[-1]
    assert explanation(end, player) == (
        "dealer's king is higher than opener's jack, and takes the pot of 4 chips. Payoff: opener -2, dealer +2."
    )


def test_a_pair_at_leduc_poker_is_told_to_all():
    moves = "deal jack-hearts, deal king-hearts, raise, call, reveal jack-spades, check, check"
    end, payoff = played(game_of("leduc_poker"), moves)[-1], "Payoff: opener +3, dealer -3."
    assert explanation(end, None) == (
        "opener's jack beats dealer's king, and takes the pot of 6 chips. "
        f"The winning card pairs the shared jack. {payoff}"
    )


def test_crazy_eights_names_a_card_only_to_its_holder():
    deal = ", ".join(f"deal {rank}-{suit}" for rank in (2, 3, 4, 5, 6, 7, 9) for suit in ("hearts", "clubs"))
    states = played(game_of("crazy_eights", 2), f"{deal}, turn_up 10-hearts, draw, deal ace-spades")
    public = ["Each player is dealt 7 cards, and the 10 of hearts starts the pile.", "red draws a card."]
    assert log(states, "blue") == public
    assert log(states, "red") == [*public, "It is the ace of spades."]


def test_crazy_eights_ends_with_the_cards_that_are_left():
    ranks = (2, 3, 4, 5, 6, 7, 9)
    deal = ", ".join(f"deal {rank}-hearts, deal {rank}-clubs" for rank in ranks)
    turns = ", ".join(
        f"play {rank}-hearts, draw, deal {card}-hearts, play {card}-hearts"
        for rank, card in zip(ranks[:3], ("jack", "queen", "king"), strict=True)
    )
    rest = "play 5-hearts, draw, deal 2-spades, pass, play 6-hearts, draw, deal 3-spades, pass, play 7-hearts"
    moves = f"{deal}, turn_up 10-hearts, {turns}, {rest}, draw, deal ace-hearts, play ace-hearts, play 9-hearts"
    end = played(game_of("crazy_eights", 2, draws=1), moves)[-1]
    start, cost = "red is the first to play every card. Cards left: blue 9", "Payoff: red +0, blue -41."
    cards = "2-clubs, 2-spades, 3-clubs, 3-spades, 4-clubs, 5-clubs, 6-clubs, 7-clubs and 9-clubs"
    assert explanation(end, "red") == f"{start}. Each of them costs its owner points. {cost}"
    assert explanation(end, "blue") == f"{start} ({cards}). Each of them costs its owner points. {cost}"


@pytest.mark.parametrize("name", shipped())
def test_no_text_is_left_out_at_other_settings(name):
    """Away from the defaults, text with a mistake is dropped without a message."""

    def texts(game):
        prose = game.definition.prose
        named = prose.rules, prose.actions, prose.ends, prose.questions, game.definition.measures
        return *map(list, named), len(prose.phases)

    usual = load_game(name, engine="interpreter")
    options = {each.name: (each.range or each.values or [not each.value])[0] for each in usual.program.options.values()}
    options = {key: value for key, value in options.items() if type(value) is type(usual.program.options[key].value)}
    counts = usual.program.seating.counts
    assert usual.definition.prose.rules
    for players, chosen in {counts[-1]: {}, counts[0]: options}.items():
        assert texts(load_game(name, players, chosen, "interpreter")) == texts(usual)
