"""Fog Fleet against a model of its rules."""

from dataclasses import dataclass

import gamedef
from tests.classics.models import Ask, Model, face_down, greatest, play_beside
from tests.classics.odds import random_generators

FLEET = ["galleon", "sloop", "sloop", "frigate", "frigate", "fireship"]
BEATS = {"frigate": {"frigate", "sloop", "galleon"}, "sloop": {"sloop", "galleon"}, "galleon": {"galleon"}}
CELLS = {f"{letter}{row}": (column, row) for column, letter in enumerate("abcde") for row in range(1, 7)}
HOME, SHORE, FORWARD = {"white": (1, 2), "black": (5, 6)}, {"white": 6, "black": 1}, {"white": 1, "black": -1}


@dataclass
class Ship:
    owner: str
    rank: str
    shown: bool = False


class FogFleet(Model):
    def play(self):
        self.ships, self.over = {}, False
        self.dock, self.sunk, self.landed = ({p: list(start) for p in self.players} for start in (FLEET, (), ()))
        for me in self.players * len(FLEET):
            free = [cell for cell, (_, row) in CELLS.items() if row in HOME[me] and cell not in self.ships]
            _, rank, cell = yield Ask(me, [("deploy", r, at) for r in self.dock[me] for at in free], (1,), (me,))
            self.dock[me].remove(rank)
            self.ships[cell] = Ship(me, rank)
        me, other = self.players
        while True:
            action, start, end = yield Ask(me, list(self.moves(me)))
            if action == "sail":
                self.ships[end] = self.ships.pop(start)
            else:
                self.battle(start, end)
            if end in self.ships and self.ships[end].owner == me and CELLS[end][1] == SHORE[me]:
                self.landed[me].append(self.ships.pop(end).rank)
                self.reached.add(f"{action} ashore")
            if result := self.result(me, other):
                self.over = True
                return result
            me, other = other, me

    def moves(self, me):
        for start in (cell for cell, ship in self.ships.items() if ship.owner == me):
            for end, (column, row) in CELLS.items():
                across, up = column - CELLS[start][0], row - CELLS[start][1]
                if abs(across) <= 1 and up == FORWARD[me] and end not in self.ships:
                    yield "sail", start, end
                if abs(across) <= 1 and abs(up) <= 1 and end in self.ships and self.ships[end].owner != me:
                    yield "attack", start, end

    def battle(self, start, end):
        attacker, defender = self.ships.pop(start), self.ships.pop(end)
        self.reached.add((attacker.rank, defender.rank))
        survivor = None
        if "fireship" not in (attacker.rank, defender.rank):
            survivor = self.ships[end] = attacker if defender.rank in BEATS[attacker.rank] else defender
            survivor.shown = True
        for ship in (attacker, defender):
            if ship is not survivor:
                self.sunk[ship.owner].append(ship.rank)

    def result(self, me, other):
        for loser, winner in ((me, other), (other, me)):
            if "galleon" in self.sunk[loser]:
                return "galleon sunk", [winner]
        if "galleon" in self.landed[me] or len(self.landed[me]) == self.options["landings"]:
            self.reached.add("galleon ashore" if "galleon" in self.landed[me] else "enough ashore")
            return "landed", [me]
        return None

    def pick(self, rng, moves):
        """Favours the moves of the foremost ships, or few would ever land."""
        if moves[0][0] == "deploy" or rng.random() < 0.6:
            return rng.choice(moves)
        forward = FORWARD[self.ships[moves[0][1]].owner]
        return rng.choice(greatest(moves, lambda move: forward * CELLS[move[2]][1]))

    def board(self):
        return {cell: f"ship-{ship.owner}" for cell, ship in self.ships.items()}

    def view(self, viewer):
        ranks = {c: s.rank if s.shown or s.owner == viewer or self.over else "?" for c, s in self.ships.items()}
        return {
            "hull": {cell: ranks.get(cell) for cell in CELLS},
            "fog": [cell for cell, ship in self.ships.items() if not ship.shown],
            "dock": {p: face_down(ships, p == viewer) for p, ships in self.dock.items()},
            "sunk": self.sunk,
            "landed": self.landed,
        }


def test_against_the_model():
    reached = set()
    for landings, games in ((1, 3), (2, 45), (5, 3)):
        game = gamedef.load("fog_fleet", options={"landings": landings}, engine="interpreter")
        for rng in random_generators(games):
            reached |= play_beside(game, FogFleet(game.players, landings=landings), rng)
    battles = {(attacker, defender) for attacker in FLEET for defender in FLEET}
    landings = {"sail ashore", "attack ashore", "galleon ashore", "enough ashore"}
    assert reached == {*battles, *landings, "galleon sunk", "landed"}
