"""OpenSpiel's game is one deal, so each deal of ours is played beside a new game of theirs."""

from collections import Counter
from itertools import combinations

import pyspiel
import pytest

import gamedef
from tests.classics.odds import assert_same_partition, knowledge, random_generators

RANKS = [*map(str, range(2, 11)), "jack", "queen", "king", "ace"]
SUITS = ["clubs", "diamonds", "hearts", "spades"]
NUMBERS = {f"{rank}-{suit}": 4 * r + s for r, rank in enumerate(RANKS) for s, suit in enumerate(SUITS)}
DIRECTIONS = [1, 3, 2, 0]  # OpenSpiel's left, right, across and none
PEER = pyspiel.load_game("hearts")


def actions(move):
    cards = move.args[0] if move.action == "pass" else move.args
    return tuple(sorted(NUMBERS[card] for card in cards))


def same_choice(ours, theirs, seats):
    """Our moves, each with OpenSpiel's actions for it. It passes one card at a time."""
    moves = {actions(move): move for move in ours.moves()}
    assert len(moves) == len(ours.moves())
    assert sorted(moves) == list(combinations(theirs.legal_actions(), len(min(moves)))), ours.history()
    if theirs.is_chance_node():
        odds = {actions(move)[0]: float(chance) for move, chance in ours.chances()}
        assert odds == pytest.approx(dict(theirs.chance_outcomes()))
    else:
        assert ours.to_move == seats[theirs.current_player()], ours.history()
    return moves


def play_deal(game, ours, direction, rng, shooter=None):
    """Our state after the deal, and each player's points by OpenSpiel. A shooter gets, keeps and plays high cards."""
    theirs, first = PEER.new_initial_state().child(direction), game.players.index(ours.eval("me"))
    seats = game.players[first:] + game.players[:first]
    while not theirs.is_terminal():
        moves = same_choice(ours, theirs, seats)
        picked = rng.choice(list(moves))
        if shooter:
            wants_high = (ours.eval("me") == shooter) != (len(picked) == 3)
            picked = (max if wants_high else min)(rng.choices(list(moves), k=12), key=sum)
        ours = ours.play(moves[picked])
        for action in picked:
            theirs.apply_action(action)
    return ours, {player: 26 - int(reward) for player, reward in zip(seats, theirs.returns(), strict=True)}


def assert_result(game, end, scores):
    lowest = min(scores.values())
    assert list(end.result.winners or game.players) == [player for player in game.players if scores[player] == lowest]
    others = {player: min(scores[other] for other in game.players if other != player) for player in game.players}
    assert list(end.result.returns) == [others[player] - scores[player] for player in game.players]


def test_whole_games_in_lock_step():
    game = gamedef.load("hearts", engine="native")
    for rng in random_generators(3):
        ours, scores, deal = game.start(), Counter(), 0
        while max(scores.values(), default=0) < 100:
            ours, points = play_deal(game, ours, DIRECTIONS[deal % 4], rng)
            scores.update(points)
            deal += 1
            assert ours.view(None)["state"]["score"] == scores
        assert_result(game, ours, scores)


def test_shooting_the_moon():
    game, totals = gamedef.load("hearts", options={"deals": 1}, engine="interpreter"), set()
    for rng in random_generators(6):
        end, points = play_deal(game, game.start(), DIRECTIONS[0], rng, shooter=rng.choice(game.players))
        assert_result(game, end, points)
        totals.add(sum(points.values()))
    assert totals == {26, 78}


def test_who_sees_the_cards_that_are_passed():
    game, rng = gamedef.load("hearts", engine="interpreter"), next(random_generators(1))
    ours, theirs = game.start(), PEER.new_initial_state().child(DIRECTIONS[0])
    while theirs.is_chance_node():
        move = rng.choice(ours.moves())
        ours, theirs = ours.play(move), theirs.child(*actions(move))
    pairs = [(ours, theirs)]
    for _ in game.players:
        parents, pairs = pairs, []
        for ours, theirs in parents:
            for move in (ours.moves()[-1], ours.moves()[-2]):
                pairs.append((ours.play(move), theirs.clone()))
                for action in actions(move):
                    pairs[-1][1].apply_action(action)
        for seat, player in enumerate(game.players):
            known = [(knowledge(ours, player), theirs.information_state_string(seat)) for ours, theirs in pairs]
            assert_same_partition(known)
    assert len(set(known)) == 4  # their own pass, and the one that they were given
