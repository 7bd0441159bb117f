"""Opponents that play as a sensible beginner would. Seat one as `benchmarks.strength.rules_of_thumb:Keep`."""

import csv
from collections import Counter
from functools import cache
from pathlib import Path

from gamedef.bots import Bot

FACES = dict(zip(["ones", "twos", "threes", "fours", "fives", "sixes"], range(1, 7), strict=True))
RANKS = {word: at for at, word in enumerate([*map(str, range(2, 11)), "jack", "queen", "king", "ace"], 2)}
SEATS = ["north", "east", "south", "west"]
GEMS = ["white", "blue", "green", "red", "black"]


def worth(box, dice):
    most = max(Counter(dice).values())
    if box in FACES:
        return FACES[box] * dice.count(FACES[box])
    return {
        "choice": sum(dice),
        "four_of_a_kind": sum(dice) * (most >= 4),
        "full_house": sum(dice) * (sorted(Counter(dice).values()) in ([2, 3], [5])),
        "little_straight": 30 * (sorted(dice) == [1, 2, 3, 4, 5]),
        "big_straight": 30 * (sorted(dice) == [2, 3, 4, 5, 6]),
        "yacht": 50 * (most == 5),
    }[box]


class Keep(Bot):
    """At yacht: keeps the commonest face, throws the rest, and fills the box worth most."""

    def choose(self, view, history, moves):
        dice, words = view["state"]["dice"], [str(move) for move in moves]
        boxes = [word for word in words if word.startswith("score")]
        best = max(boxes, key=lambda word: worth(word.split()[1], dice), default=None)
        if best and worth(best.split()[1], dice) >= 30:
            return best
        keep = max(dice, key=lambda face: (dice.count(face), face), default=None)
        picks = (word for word in words if word.startswith("pick") and int(word[-1]) != keep)
        return next(picks, "throw" if "throw" in words else best)


class Money(Bot):
    """At Little Kingdom: buys a shire, or else gold, or else silver, and lesser land once the shires run low."""

    def choose(self, view, history, moves):
        if moves[0].action == "drop":
            coins = {"copper": 1, "silver": 2, "gold": 3}
            return min(moves, key=lambda move: sum(coins.get(card, 0) for card in move.args[0]))
        shires, words = view["state"]["supply"].count("shire"), list(map(str, moves))
        wanted = ["shire", "gold", *["manor"] * (shires <= 4), *["farm"] * (shires <= 2), "silver"]
        return next((f"buy {card}" for card in wanted if f"buy {card}" in words), moves[-1])


def rank(card):
    return RANKS[card.split("-")[0]]


def suit(card):
    return card.split("-")[1]


def trick_so_far(view):
    """The cards on the table, from the one that was led."""
    seat = SEATS.index(view["player"])
    return [card for step in (1, 2, 3) if (card := view["state"]["table"][SEATS[(seat + step) % 4]])]


class Duck(Bot):
    """At hearts: passes its most dangerous cards, leads low, stays under the trick, and sheds danger when it can."""

    def choose(self, view, history, moves):
        def danger(card):
            return (
                rank(card)
                + {"queen-spades": 30, "king-spades": 10, "ace-spades": 10}.get(card, 0)
                + (3 * (suit(card) == "hearts"))
            )

        if moves[0].action == "pass":
            return max(moves, key=lambda move: sum(map(danger, move.args[0])))
        cards, trick = [move.args[0] for move in moves], trick_so_far(view)
        if not trick:
            return f"play {min(cards, key=danger)}"
        if suit(cards[0]) != suit(trick[0]):
            return f"play {max(cards, key=danger)}"
        top = max(rank(card) for card in trick if suit(card) == suit(trick[0]))
        if under := [card for card in cards if rank(card) < top]:
            return f"play {max(under, key=danger)}"
        safe = [card for card in cards if card != "queen-spades"] or cards
        return f"play {(max if len(trick) == 3 else min)(safe, key=rank)}"


class Count(Bot):
    """At spades: bids its aces, kings and long trumps, wins a trick cheaply unless its partner has it, or plays low."""

    def choose(self, view, history, moves):
        if moves[0].action == "bid":
            hand = view["state"]["hand"][self.player]
            lengths = Counter(map(suit, hand))
            tricks = sum(rank(card) == 14 or rank(card) == 13 and lengths[suit(card)] > 1 for card in hand)
            tricks += max(0, lengths["spades"] - 3) + ("queen-spades" in hand and lengths["spades"] > 2)
            return min(moves, key=lambda move: abs(move.args[0] - max(1, tricks)))
        cards, trick = [move.args[0] for move in moves], trick_so_far(view)
        lowest = min(cards, key=lambda card: (suit(card) == "spades", rank(card)))
        if not trick:
            highest = max(cards, key=rank)
            return f"play {highest if rank(highest) >= 13 else lowest}"

        def power(card):
            return rank(card) + 20 if suit(card) == "spades" else rank(card) * (suit(card) == suit(trick[0]))

        top = max(trick, key=power)
        winners = [card for card in cards if power(card) > power(top)]
        if not winners or len(trick) > 1 and top == trick[-2] and (len(trick) == 3 or power(top) >= 12):
            return f"play {lowest}"
        follows_early = len(trick) < 3 and suit(winners[0]) == suit(trick[0])
        return f"play {(max if follows_early else min)(winners, key=power)}"


@cache
def gem_cards():
    with (Path(__file__).parents[2] / "definitions" / "gem_traders.csv").open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    return {row["name"]: row | {key: int(row[key] or 0) for key in ("points", *GEMS)} for row in rows}


class Collect(Bot):
    """At Gem Traders: buys the card with the most points that it can, or else takes gems for the nearest card."""

    def choose(self, view, history, moves):
        state, cards = view["state"], gem_cards()
        means = Counter(state["purse"][self.player]) + Counter(cards[c]["bonus"] for c in state["owned"][self.player])

        def distance(means):
            """How far the best card is, counting a point as half a gem nearer; then how far they all are."""
            offered = [cards[name] for name in state["market"] + state["reserved"][self.player]]
            gaps = [(sum(max(0, card[gem] - means[gem]) for gem in GEMS), card["points"]) for card in offered]
            return min((gap - points / 2 for gap, points in gaps), default=0), sum(gap for gap, _ in gaps)

        def gems(move):
            return Counter(move.args[0] if move.action != "pair" else move.args * 2)

        if buys := [move for move in moves if move.action == "buy"]:
            return max(buys, key=lambda move: cards[move.args[0]]["points"])
        if takes := [move for move in moves if move.action in ("take", "pair")]:
            return min(takes, key=lambda move: (*distance(means + gems(move)), -gems(move).total()))
        if moves[0].action == "give_back":
            return min(moves, key=lambda move: distance(means - gems(move)))
        return moves[0]
