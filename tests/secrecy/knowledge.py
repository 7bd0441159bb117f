"""What the manual lets a player know, and games that differ in nothing else.

It works from each `seen_by` as it was written, and uses nothing of `runtime/visibility.py` or the checker's audiences.
"""

from contextlib import suppress
from functools import cache
from itertools import product

from gamedef.dsl.program import Begin, Fault
from gamedef.dsl.reading.nodes import Mapping, is_set, part, text_of
from gamedef.dsl.types import Scalar, SetOf, json_value, size_of
from gamedef.errors import RuleFault
from gamedef.runtime.game import CHANCE

MAX_FORKS = 3
MAX_TRIES = 10  # of other moves, in place of one that no longer looks the same


class Knowledge:
    """That of one player, or with None, of an onlooker."""

    def __init__(self, game, player):
        self.game, self.program, self.player = game, game.program, player
        self.root = game.definition.document.root

    def is_among(self, node, position, me, names):
        """Whether a `seen_by` takes the player in. `names` has the type and value of each name that it may read."""
        game, program = self.game, self.program
        if node is None or text_of(node) in ("everyone", "nobody"):
            return node is None or text_of(node) == "everyone"
        if "everyone" not in game.definition.checker.symbols.names:
            names = {"everyone": (SetOf(program.player_type), (1 << len(game.players)) - 1)} | names
        function = checked(game, node, tuple((name, type) for name, (type, _) in names.items()))
        try:
            value = game.interpreter.evaluator.call(position, function, me, *(v for _, v in names.values()))
        except Fault:
            return False
        given = json_value(function.type, value)
        words = set(given if isinstance(given, list) else [given])
        words |= {game.players[seat] for team, seats in program.teams.items() if team in words for seat in seats}
        return self.player in words if self.player else len(game.players) > 1 and words >= set(game.players)

    def entries(self, position, variable):
        node, program = part(part(self.root.get("state"), variable.name), "seen_by"), self.program
        for slot, indexes in enumerate(product(*(type.values for type in variable.per)), variable.offset):
            names, value = {}, position.values[slot]
            for type, index in zip(variable.per, indexes, strict=True):
                if type.words is program.player_type.words or type.words and type.words.labels == (*program.teams,):
                    names.setdefault("owner", (type, index))
                elif type.words is program.cell_type.words:
                    names.setdefault("c", (type, index))
            if self.is_among(node, position, 0, names):
                yield "seen", value
            else:
                yield "hidden", None if isinstance(variable.type, Scalar) else size_of(variable.type, value)

    def of_position(self, position):
        program = self.program
        return (
            [position.values[each.offset] for each in (program.turns, program.active, program.next)],
            position.holding,
            position.piles,
            [[*self.entries(position, variable)] for variable in program.variables if variable.role == "state"],
        )

    def of_step(self, before, state):
        """The state after a move, and those on the way at which a phase has its say."""
        step, passed, says = state.decision, [], self.game.definition.prose.phases
        self.game.interpreter.play(before.position, state.latest.move.raw, lambda old, new: passed.append(old))
        steps = ((position, self.program.steps[position.step]) for position in passed)
        return (
            (step.phase.label, state.to_move) if step else (state.step, state.result),
            state.me,
            self.of_position(state.position),
            [self.of_position(position) for position, each in steps if isinstance(each, Begin) and each.phase in says],
            [*state.legal] if self.player and self.player == state.to_move else None,
        )

    def of_move(self, state, move):
        """Once it is no pending pick."""
        if self.player and self.player == state.to_move:
            return move.words
        whole = part(part(self.root.get("actions"), move.action.name), "seen_by")
        names = {each.parameter.local.name: (each.parameter.local.type, each.value) for each in move.arguments}
        words = [move.action.name]
        for name, argument in zip(names, move.arguments, strict=True):
            node = whole.get(name) if isinstance(whole, Mapping) and not is_set(whole) else whole
            words += (
                argument.words if self.is_among(node, state.position, state.me, names) else ["?"] * len(argument.items)
            )
        return " ".join(words)

    def of_latest(self, states):
        """What the last move of a game tells. The last pick of a round shows the others too."""
        before, after = states[-2:]
        if picks_made(after):
            is_own = self.player and self.player == before.to_move
            return after.latest.move.words if is_own else "picked", self.of_step(before, after)
        shown = range(-1 - picks_made(before), 0)
        return [self.of_move(states[at - 1], states[at].latest.move) for at in shown], self.of_step(before, after)


@cache
def checked(game, node, parameters):
    with game.definition.checker.isolated():
        return game.definition.checker.expression(node, dict(parameters))


def picks_made(state):
    return state.position.values[state.game.program.picks.offset] if state.decision else 0


def random_game(game, rng, max_choices):
    """Its states, as far as a fault or that many moves of the players."""
    states = [game.start()]
    with suppress(RuleFault):
        while states[-1].to_move and max_choices and len(states) < 150:
            max_choices -= states[-1].to_move != CHANCE
            states.append(states[-1].play_legal(rng.choice([*states[-1].legal])))
    return states


def look_alike(states, knowledge, rng):
    """A pair of games that the player cannot tell apart, though their moves differ. None if it finds no such pair.

    One is the start of this game. The other leaves it at a hidden move, and then keeps step for as long as it can.
    """
    told = cache(lambda at: knowledge.of_latest(states[: at + 1]))

    def step(twin, is_first):
        at, state = len(twin), twin[-1]
        own, moves = states[at].latest.move, state.moves()
        rng.shuffle(moves)
        if is_first or rng.random() < 0.2:
            moves = [move for move in moves if move != own] + [own] * (not is_first and own in moves)
        else:
            moves.sort(key=lambda move: move != own)
        if not picks_made(states[at]):
            wanted = knowledge.of_move(states[at - 1], own)
            moves = (move for move in moves if move.action is own.action and knowledge.of_move(state, move) == wanted)
        for move, _ in zip(moves, range(MAX_TRIES), strict=False):
            with suppress(RuleFault):
                if knowledge.of_latest([*twin, after := state.play(move)]) == told(at):
                    return after
        return None

    def is_hidden(at):
        return picks_made(states[at]) or "?" in knowledge.of_move(states[at - 1], states[at].latest.move)

    forks = [at for at in range(1, len(states)) if len(states[at - 1].legal) > 1 and is_hidden(at)]
    pairs = []
    for fork in rng.sample(forks, min(len(forks), MAX_FORKS)):
        twin = states[:fork]
        while len(twin) < len(states) and (after := step(twin, len(twin) == fork)):
            twin.append(after)
        if len(twin) > fork:
            pairs.append((states[: len(twin)], twin))
    return max(pairs, key=lambda pair: len(pair[0]), default=None)
