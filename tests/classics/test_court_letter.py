"""Court Letter against a model of its rules."""

import gamedef
from gamedef import CHANCE
from tests.classics.models import Ask, Model, face_down, greatest, play_beside
from tests.classics.odds import random_generators

VALUE = {"guard": 1, "priest": 2, "baron": 3, "maid": 4, "prince": 5, "king": 6, "countess": 7, "princess": 8}
PACK = ["guard"] * 5 + ["priest", "baron", "maid", "prince"] * 2 + ["king", "countess", "princess"]


class CourtLetter(Model):
    def play(self):
        self.tokens, me = dict.fromkeys(self.players, 0), self.players[0]
        self.gather()
        while max(self.tokens.values()) < self.options["goal"]:
            self.fallen = None
            _, self.aside = yield Ask(CHANCE, [("burn", card) for card in PACK], secret=(1,))
            self.gather()
            self.deck.remove(self.aside)
            for player in self.starting_with(me):
                yield from self.draw(player)
            while len(self.alive) > 1 and self.deck:
                yield from self.turn(me)
                me = next(p for p in self.starting_with(me)[1:] + [me] if p in self.alive)
            me = self.showdown()
        return "enough tokens", greatest(self.players, self.tokens.get)

    def gather(self):
        self.deck, self.alive, self.safe, self.won = list(PACK), list(self.players), set(), []
        self.hand, self.discards = {p: [] for p in self.players}, {p: [] for p in self.players}

    def draw(self, player):
        _, card = yield Ask(CHANCE, [("draw", card) for card in self.deck], (1,), (player,))
        self.deck.remove(card)
        self.hand[player].append(card)

    def discard(self, player, card):
        self.hand[player].remove(card)
        self.discards[player].append(card)

    def knock_out(self, player, why):
        self.discard(player, self.hand[player][0])
        self.alive.remove(player)
        self.fallen = player
        self.reached.add(why)

    def turn(self, me):
        self.fallen = None
        self.safe.discard(me)
        yield from self.draw(me)
        playable = self.hand[me]
        if "countess" in playable and {"king", "prince"} & set(playable):
            playable = ["countess"]
            self.reached.add("the countess must go")
        _, card = yield Ask(me, [("play", card) for card in playable])
        self.discard(me, card)
        if card == "maid":
            self.safe.add(me)
        elif card == "princess":
            self.knock_out(me, "the princess is played")
        elif card != "countess":
            targets = [p for p in self.alive if p not in self.safe and (p != me or card == "prince")]
            if targets:
                _, target = yield Ask(me, [("aim", p) for p in targets])
                yield from getattr(self, card)(me, target)
            else:
                self.reached.add("no target")

    def guard(self, me, target):
        _, named = yield Ask(me, [("guess", card) for card in VALUE if card != "guard"])
        if self.hand[target] == [named]:
            self.knock_out(target, "a right guess")

    def show(self, me, target, *move):
        # What both of two players know is no secret from an onlooker.
        yield Ask(CHANCE, [move], (1, 2) if len(self.players) > 2 else (), (me, target))

    def priest(self, me, target):
        yield from self.show(me, target, "look", *self.hand[target])
        self.reached.add("a look")

    def baron(self, me, target):
        yield from self.show(me, target, "compare", *self.hand[me], *self.hand[target])
        lead = VALUE[self.hand[me][0]] - VALUE[self.hand[target][0]]
        if lead:
            self.knock_out(*((target, "a baron wins") if lead > 0 else (me, "a baron loses")))
        else:
            self.reached.add("a baron ties")

    def prince(self, me, target):
        if self.hand[target] == ["princess"]:
            return self.knock_out(target, "the princess is discarded")
        self.discard(target, self.hand[target][0])
        if self.deck:
            yield from self.draw(target)
            self.reached.add("a prince at home" if target == me else "a prince abroad")
        else:
            self.hand[target].append(self.aside)
            self.reached.add("the card aside is taken")

    def king(self, me, target):
        self.hand[me], self.hand[target] = self.hand[target], self.hand[me]
        self.reached.add("a trade")
        yield from ()

    def showdown(self):
        highest = greatest(self.alive, lambda p: VALUE[self.hand[p][0]])
        self.won = greatest(highest, lambda p: sum(map(VALUE.get, self.discards[p])))
        ways = {"last one in": self.alive, "highest card": highest, "most discards": self.won}
        self.reached.add(next((way for way, left in ways.items() if len(left) == 1), "a shared round"))
        for player in self.won:
            self.tokens[player] += 1
        return self.won[0]

    def pick(self, rng, moves):
        """Gentle players keep their lower card and guess wrong, so that rounds run to the end and are close."""
        if not self.options["gentle"] or moves[0][0] == "aim":
            return rng.choice(moves)
        if moves[0][0] == "guess":
            return next(move for move in moves if [move[1]] not in self.hand.values())
        return max(moves, key=lambda move: move[1] not in ("baron", "princess") and VALUE[move[1]])

    def view(self, viewer):
        return {
            "deck": face_down(self.deck),
            "burnt": "?",
            "hand": {p: face_down(hand, p == viewer or self.won) for p, hand in self.hand.items()},
            "discards": self.discards,
            "safe": self.safe,
            "out": set(self.players) - set(self.alive),
            "fallen": self.fallen,
            "won": self.won,
            "tokens": self.tokens,
        }


def test_against_the_model():
    reached = set()
    for players, goal, gentle in ((2, 7, False), (3, 4, False), (4, 1, False), (4, 3, True)):
        game = gamedef.load("court_letter", players, {"goal": goal}, "interpreter")
        for rng in random_generators(3):
            reached |= play_beside(game, CourtLetter(game.players, goal=goal, gentle=gentle), rng)
    assert reached == {
        *("a right guess", "a look", "a baron wins", "a baron loses", "a baron ties", "no target", "a trade"),
        *("a prince at home", "a prince abroad", "the card aside is taken", "the countess must go"),
        *("the princess is played", "the princess is discarded"),
        *("last one in", "highest card", "most discards", "a shared round", "enough tokens"),
    }
