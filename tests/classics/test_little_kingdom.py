"""Little Kingdom against a model of its rules, which has its own copy of the cards' figures."""

from itertools import combinations

import gamedef
from gamedef import CHANCE
from tests.classics.models import Ask, Model, face_down, greatest, play_beside
from tests.classics.odds import random_generators

DEEDS = {
    "hamlet": 3,
    "forge": 4,
    "fair": 5,
    "raid": 4,
    "wall": 2,
    "bonfire": 2,
    "hex": 5,
    "barter": 4,
    "royal_decree": 4,
}
COST = {"copper": 0, "silver": 3, "gold": 6, "farm": 2, "manor": 5, "shire": 8, "blight": 0, **DEEDS}
COPIES = dict.fromkeys(COST, 10) | {"copper": 30, "silver": 20, "gold": 15, "farm": 8, "manor": 8, "shire": 8}
WORTH = {"copper": 1, "silver": 2, "gold": 3}
POINTS = {"farm": 1, "manor": 3, "shire": 6, "blight": -1}
DRAWS = {"hamlet": 1, "forge": 3, "fair": 1, "wall": 2, "hex": 2}


def selections(cards, size):
    return combinations(sorted(cards, key=list(COST).index), size)


class LittleKingdom(Model):
    def play(self):
        self.supply, self.in_play, self.active = dict(COPIES), [], self.players[0]
        self.deck = {p: ["copper"] * 7 + ["farm"] * 3 for p in self.players}
        self.hand, self.discards = {p: [] for p in self.players}, {p: [] for p in self.players}
        self.begin_turn(self.active)
        for player in self.players:
            yield from self.draw(player, 5)
        ending = "last round"
        for me in self.players * self.options["rounds"]:
            yield from self.turn(me)
            if not self.supply["shire"] or list(self.supply.values()).count(0) >= 3:
                self.reached.add("three piles" if self.supply["shire"] else "no shires")
                ending = "the shires or three piles are gone"
                break
        return ending, greatest(self.players, lambda p: sum(POINTS.get(card, 0) for card in self.pack(p)))

    def pack(self, player):
        return self.deck[player] + self.hand[player] + self.discards[player] + self.in_play * (player == self.active)

    def begin_turn(self, me):
        self.active, self.deeds, self.purchases, self.coins, self.victims = me, 1, 1, 0, []

    def turn(self, me):
        self.begin_turn(me)
        hand = self.hand[me]
        while self.deeds and set(hand) & set(DEEDS):
            move = yield Ask(me, [("no_deed",), *(("play", card) for card in hand if card in DEEDS)])
            self.deeds = self.deeds - 1 if move[0] == "play" else 0
            if move[0] == "play":
                shift(move[1:], hand, self.in_play)
                yield from self.deed(me, move[1])
        self.deeds = 0
        self.coins += sum(WORTH.get(card, 0) for card in hand)
        shift(hand, hand, self.in_play)
        while self.purchases:
            move = yield Ask(me, [("no_purchase",), *(("buy", card) for card in self.for_sale(self.coins))])
            self.purchases = self.purchases - 1 if move[0] == "buy" else 0
            if move[0] == "buy":
                self.coins -= COST[move[1]]
                self.gain(me, move[1])
        shift(self.in_play, self.in_play, self.discards[me])
        yield from self.draw(me, 5)

    def for_sale(self, coins):
        return [card for card, left in self.supply.items() if left and COST[card] <= coins]

    def gain(self, player, card):
        self.supply[card] -= 1
        self.discards[player].append(card)

    def draw(self, player, number):
        deck, discards = self.deck[player], self.discards[player]
        for _ in range(number):
            if not deck:
                self.reached.add("a shuffle" if discards else "nothing to draw")
                shift(discards, discards, deck)
            if deck:
                _, card = yield Ask(CHANCE, [("deal", card) for card in deck], (1,), (player,))
                shift([card], deck, self.hand[player])

    def deed(self, me, card):
        hand = self.hand[me]
        self.reached.add(card)
        yield from self.draw(me, DRAWS.get(card, 0))
        self.deeds += {"hamlet": 2, "fair": 1}.get(card, 0)
        self.coins += {"raid": 2, "fair": 1}.get(card, 0)
        self.purchases += card == "fair"
        if card in ("raid", "hex"):
            yield from self.attack(me, card)
        elif card == "bonfire":
            _, *cards = yield Ask(me, [("burn", *cards) for size in range(5) for cards in selections(hand, size)])
            shift(cards, hand, [])
        elif card == "barter" and (trades := [("trade", a, b) for a in hand for b in self.for_sale(COST[a] + 2)]):
            _, old, new = yield Ask(me, trades)
            hand.remove(old)
            self.gain(me, new)
        elif card == "royal_decree" and (others := set(hand) & set(DEEDS) - {card}):
            _, twice = yield Ask(me, [("double", other) for other in others])
            shift([twice], hand, self.in_play)
            yield from self.deed(me, twice)
            yield from self.deed(me, twice)
            self.reached.add("a deed twice")

    def attack(self, me, card):
        self.victims = [p for p in self.players if p != me and "wall" not in self.hand[p]]
        for player in self.starting_with(me)[1:]:
            hand = self.hand[player]
            if player not in self.victims:
                self.reached.add(f"a wall stops a {card}")
            elif card == "hex" and self.supply["blight"]:
                self.gain(player, "blight")
                self.reached.add("blighted")
            elif card == "hex":
                self.reached.add("no blights")
            elif len(hand) > 3:
                _, *cards = yield Ask(player, [("drop", *cards) for cards in selections(hand, len(hand) - 3)])
                shift(cards, hand, self.discards[player])
                self.reached.add("raided")

    def pick(self, rng, moves):
        """Mostly plays a deed, and buys the dearest of the cards that this game favours."""
        wanted = [move for move in moves if move[0] == "buy" and move[1] in self.options["favourites"]]
        if wanted and rng.random() < 0.9:
            return max(wanted, key=lambda move: COST[move[1]] + self.options["whim"] * rng.random())
        return rng.choice([move for move in moves if move[0] == "play" and rng.random() < 0.9] or moves)

    def view(self, viewer):
        return {
            "supply": [card for card, left in self.supply.items() for _ in range(left)],
            "pack": {p: self.pack(p) for p in self.players},
            "deck": {p: face_down(deck) for p, deck in self.deck.items()},
            "hand": {p: face_down(hand, p == viewer) for p, hand in self.hand.items()},
            **{name: getattr(self, name) for name in ("discards", "in_play", "victims", "deeds", "purchases", "coins")},
        }


def shift(cards, source, target):
    for card in list(cards):
        source.remove(card)
        target.append(card)


def test_against_the_model():
    reached = set()
    for players, rounds, favourites, whim in (
        (2, 60, ("silver", "gold", "shire", "forge"), 0),
        (2, 25, ("bonfire", "barter", "hamlet"), 9),
        (3, 60, ("silver", *DEEDS), 4),
        (4, 60, ("silver", *DEEDS), 4),
    ):
        game = gamedef.load("little_kingdom", players, {"rounds": rounds}, "interpreter")
        for rng in random_generators(1):
            model = LittleKingdom(game.players, rounds=rounds, favourites=favourites, whim=whim)
            reached |= play_beside(game, model, rng)
    assert reached == {
        *DEEDS,
        *("a shuffle", "nothing to draw", "a deed twice", "raided", "blighted", "no blights"),
        *("a wall stops a raid", "a wall stops a hex"),
        *("no shires", "three piles", "the shires or three piles are gone", "last round"),
    }
