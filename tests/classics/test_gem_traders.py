"""Gem Traders against a model of its rules, which reads the spreadsheet for itself."""

import csv
from collections import Counter
from itertools import combinations

import gamedef
from gamedef import CHANCE
from tests.classics.models import Ask, Model, greatest, play_beside
from tests.classics.odds import random_generators
from tests.pages import ROOT

GEMS = ["white", "blue", "green", "red", "black"]
SHEET = (ROOT / "definitions" / "gem_traders.csv").read_text(encoding="utf-8")
CARDS = {row["name"]: row for row in csv.DictReader(SHEET.splitlines())}
COST = {name: Counter({gem: int(row[gem] or 0) for gem in GEMS}) for name, row in CARDS.items()}
NOBLES = {"duke": ("white", "blue"), "queen": ("green", "red"), "abbot": ("white", "black")}


def selections(gems, size):
    return combinations(sorted(gems, key=GEMS.index), size)


class GemTraders(Model):
    def play(self):
        self.deck, self.market, self.nobles = list(CARDS), [], list(NOBLES)
        self.bank = Counter(dict.fromkeys(GEMS, {2: 4, 3: 5, 4: 7}[len(self.players)]), gold=5)
        self.purse = {p: Counter() for p in self.players}
        self.owned, self.reserved, self.guests = ({p: [] for p in self.players} for _ in range(3))
        yield from self.refill()
        for turn, me in enumerate(self.players * self.options["rounds"], 1):
            yield from self.turn(me)
            endings = {
                "goal": me == self.players[-1] and max(map(self.score, self.players)) >= self.options["goal"],
                "stalled": not any(map(self.moves, self.players)),
                "last round": turn == self.options["rounds"] * len(self.players),
            }
            if ending := next((name for name, holds in endings.items() if holds), None):
                best = greatest(self.players, self.score)
                winners = greatest(best, lambda p: -len(self.owned[p]))
                self.reached.add("most points" if winners == best else "fewest cards")
                return ending, winners

    def score(self, player):
        return sum(int(CARDS[card]["points"] or 0) for card in self.owned[player]) + 3 * len(self.guests[player])

    def bonuses(self, player):
        return Counter(CARDS[card]["bonus"] for card in self.owned[player])

    def bill(self, player, card):
        due, purse = COST[card] - self.bonuses(player), self.purse[player]
        return (due & purse) + Counter(gold=(due - purse).total())

    def moves(self, me):
        stocked, for_sale = [gem for gem in GEMS if self.bank[gem]], self.market + self.reserved[me]
        return [
            *(("take", *gems) for size in (1, 2, 3) for gems in selections(stocked, size)),
            *(("pair", gem) for gem in GEMS if self.bank[gem] >= 4),
            *(("reserve", card) for card in self.market if len(self.reserved[me]) < 3),
            *(("buy", card) for card in for_sale if self.bill(me, card) <= self.purse[me]),
        ]

    def turn(self, me):
        purse = self.purse[me]
        action, *words = yield Ask(me, self.moves(me) or [("pass",)])
        self.reached.add(action)
        if action in ("take", "pair"):
            pay(words * (2 if action == "pair" else 1), self.bank, purse)
        elif action == "reserve":
            self.reached.add("reserve with gold" if self.bank["gold"] else "reserve without gold")
            pay(["gold"] if self.bank["gold"] else [], self.bank, purse)
            self.market.remove(*words)
            self.reserved[me] += words
        elif action == "buy":
            bill, place = self.bill(me, *words), self.market if words[0] in self.market else self.reserved[me]
            self.reached |= {*words, "paid in gold" if bill["gold"] else "paid in gems" if bill else "free"}
            pay(bill, purse, self.bank)
            place.remove(*words)
            self.owned[me] += words
        if (excess := purse.total() - self.options["limit"]) > 0:
            gems = [gem for gem in purse.elements() if gem != "gold"]
            _, *gems = yield Ask(me, [("give_back", *each) for each in selections(gems, excess)])
            pay(gems, purse, self.bank)
            self.reached.add(f"give back {excess}")
        if willing := [noble for noble in self.nobles if all(self.bonuses(me)[gem] >= 3 for gem in NOBLES[noble])]:
            _, noble = yield Ask(me, [("visit", noble) for noble in willing])
            self.nobles.remove(noble)
            self.guests[me].append(noble)
            self.reached.add(noble)
        yield from self.refill()

    def refill(self):
        while True:
            shown = Counter(CARDS[card]["tier"] for card in self.market)
            if not (wanted := [("refill", card) for card in self.deck if shown[CARDS[card]["tier"]] < 3]):
                return
            _, card = yield Ask(CHANCE, wanted)
            self.deck.remove(card)
            self.market.append(card)

    def pick(self, rng, moves):
        """Nearly always takes the first of this game's favourite actions that it can."""
        liked = ([move for move in moves if move[0] == action] for action in self.options["favourites"])
        return rng.choice(next(filter(None, liked), moves) if rng.random() < 0.95 else moves)

    def view(self, viewer):
        def gems(counts):
            return [gem for gem in counts.elements() if gem != "gold"]

        return {
            "bank": gems(self.bank),
            "purse": {p: gems(purse) for p, purse in self.purse.items()},
            "gold": {p: purse["gold"] for p, purse in self.purse.items()},
            **{name: getattr(self, name) for name in ("deck", "market", "nobles", "owned", "reserved", "guests")},
        }


def pay(gems, source, target):
    source.subtract(gems)
    target.update(gems)


def test_against_the_model():
    reached = set()
    for players, options, favourites, games in (
        (3, {"goal": 20, "limit": 10, "rounds": 60}, ["buy"], 2),
        (2, {"goal": 5, "limit": 6, "rounds": 8}, [], 2),
        (2, {"goal": 12, "limit": 12, "rounds": 30}, ["reserve", "take"], 1),
        (4, {"goal": 20, "limit": 12, "rounds": 60}, ["buy"], 4),
    ):
        game = gamedef.load("gem_traders", players, options, "interpreter")
        for rng in random_generators(games):
            reached |= play_beside(game, GemTraders(game.players, **options, favourites=favourites), rng)
    assert reached == {
        *CARDS,
        *NOBLES,
        *("take", "pair", "reserve", "buy", "pass", "give back 1", "give back 2", "give back 3"),
        *("reserve with gold", "reserve without gold", "paid in gems", "paid in gold", "free"),
        *("goal", "stalled", "last round", "most points", "fewest cards"),
    }
