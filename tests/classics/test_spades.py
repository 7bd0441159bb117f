"""OpenSpiel's game is one deal, so each deal of ours is played beside a new game of theirs."""

from collections import Counter

import pyspiel
import pytest

import gamedef
from tests.classics.odds import random_generators

RANKS = [*map(str, range(2, 11)), "jack", "queen", "king", "ace"]
SUITS = ["clubs", "diamonds", "hearts", "spades"]
NUMBERS = {f"{rank}-{suit}": 13 * s + r for r, rank in enumerate(RANKS) for s, suit in enumerate(SUITS)}
TWO_OF_SPADES, BIDS = 39, 52
TEAMS = ["north_south", "east_west"]
PEER = pyspiel.load_game("spades", {"win_or_loss_bonus": 0})


def number(move):
    return BIDS + move.args[0] if move.action == "bid" else NUMBERS[move.args[0]]


def same_choice(ours, theirs, seats, seen):
    moves, legal = {number(move): move for move in ours.moves()}, theirs.legal_actions()
    if theirs.is_chance_node():
        odds = {number(move): float(chance) for move, chance in ours.chances()}
        assert odds == pytest.approx(dict(theirs.chance_outcomes()))
        return moves
    seat, history = theirs.current_player(), theirs.history()
    dealt, played = history[:52], history[56:]
    assert ours.to_move == seats[seat], ours.history()
    if len(played) % 4 == 0 and max(played, default=0) >= TWO_OF_SPADES:
        # OpenSpiel forgets that spades are broken, though it accepts one that is led.
        hand = sorted(set(dealt[seat::4]) - set(played))
        seen["a spade that OpenSpiel does not list"] += legal != hand
        assert legal == ([card for card in hand if card < TWO_OF_SPADES] or hand)
        legal = hand
    assert sorted(moves) == legal, ours.history()
    return moves


def play_deal(game, ours, deal, bags, rng, careful, seen):
    """Our state after the deal, and each team's points and bags. Careful players bid their cards, and duck for nil."""
    seats, theirs, bids, leaders = game.players[deal % 4 :] + game.players[: deal % 4], PEER.new_initial_state(), {}, []
    teams = TEAMS[deal % 2 :] + TEAMS[: deal % 2]
    theirs.set_current_scores([bags[team] for team in teams])  # it takes the bags from a score's last digit
    while not theirs.is_terminal():
        moves, seat = same_choice(ours, theirs, seats, seen), theirs.current_player()
        action = rng.choice(list(moves))
        if action >= BIDS:
            strength = sum(card % 13 >= (6 if card >= TWO_OF_SPADES else 12) for card in theirs.history()[seat:52:4])
            action = BIDS + (strength if strength > 1 else 0) if careful else action
            bids[seat] = action - BIDS
        elif careful and seat >= 0:
            action = (max if bids[seat] else min)(moves, key=lambda card: (card % 13, card))
        ours = ours.play(moves[action])
        theirs.apply_action(action)
        leaders += [theirs.current_player()] * (len(theirs.history()) in range(60, 108, 4))
    tricks = Counter([*leaders, last_taker(theirs)])
    points, kept = {}, {}
    for side, team in enumerate(teams):
        members, points[team] = (side, side + 2), int(theirs.returns()[side])
        contract, nils = sum(bids[seat] for seat in members), [tricks[seat] for seat in members if not bids[seat]]
        taken = sum(tricks[seat] for seat in members)
        extra = taken - contract
        if taken - sum(nils) < contract:
            extra = sum(nils)
        if taken - sum(nils) < contract and any(nils):
            # In OpenSpiel a failed nil's tricks count towards the contract.
            points[team] = -10 * contract - 100 + extra - 100 * ((bags[team] + extra) // 10)
            seen["a failed nil and a failed contract"] += 1
        else:
            seen.update("failed nil" if count else "nil" for count in nils)
            seen["failed contract" if taken < contract else "ten bags" if bags[team] + extra >= 10 else "contract"] += 1
        kept[team] = (bags[team] + extra) % 10
    return ours, points, kept


def last_taker(theirs):
    trick = theirs.full_history()[-4:]
    led = trick[0].action // 13
    return max(trick, key=lambda each: (each.action >= TWO_OF_SPADES, each.action // 13 == led, each.action)).player


def assert_result(end, scores):
    lead = scores["north_south"] - scores["east_west"]
    assert list(end.result.returns) == [lead, -lead, lead, -lead]
    assert list(end.result.winners) == (["north", "south"] if lead > 0 else ["east", "west"] if lead else [])


def test_whole_games_in_lock_step():
    game, seen = gamedef.load("spades", options={"target": 250}, engine="native"), Counter()
    for at, rng in enumerate(random_generators(8)):
        ours, scores, bags, deal = game.start(), Counter(), Counter(), 0
        while all(-200 < score < 250 for score in scores.values()):
            ours, points, bags = play_deal(game, ours, deal, bags, rng, at % 2, seen)
            scores.update(points)
            deal += 1
            assert [ours.view(None)["state"][name] for name in ("score", "bags")] == [scores, bags]
        assert_result(ours, scores)
        seen["target" if max(scores.values()) >= 250 else "floor"] += 1
    assert set(+seen) == {
        *("contract", "failed contract", "nil", "failed nil", "ten bags", "target", "floor"),
        *("a failed nil and a failed contract", "a spade that OpenSpiel does not list"),
    }


def test_one_deal_in_lock_step():
    game = gamedef.load("spades", options={"deals": 1}, engine="interpreter")
    for at, rng in enumerate(random_generators(4)):
        end, points, _ = play_deal(game, game.start(), 0, Counter(), rng, at % 2, Counter())
        assert_result(end, points)
