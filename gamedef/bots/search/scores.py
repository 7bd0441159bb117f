"""Finds a game's score: its `payoff`, or the key in `winner: best(…)`."""

from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.program import Program, Run
from gamedef.dsl.types import Scalar, SetOf


class Score(NamedTuple):
    value: ir.Expression
    side: ir.Local  # the player or the team whose score it is
    sides: list[int]  # by seat: the value of that local


def teams_by_seat(program: Program) -> list[int]:
    """A player who is in no team gets a number of their own."""
    teams = {seat: number for number, seats in enumerate(program.teams.values()) for seat in seats}
    return [teams.get(seat, len(program.teams) + seat) for seat in range(len(program.players))]


def find_score(program: Program) -> Score | None:
    """The first that can be worked out for every seat at any time."""
    seats, found = list(range(len(program.players))), []
    if program.has_payoff:
        for node in ir.walk(*(node for step in program.steps if isinstance(step, Run) for node in step.body)):
            match node:
                case ir.For(local=me, body=(ir.Store(variable=program.returns, value=value),)):
                    found.append(Score(value, me, seats))
    else:
        for node in ir.walk(*(node for rule in program.ends for node in rule.set_result), into_calls=True):
            match node:
                case ir.Reduce(
                    operator="best", bindings=(ir.Binding(source=ir.Const() as source, filters=()) as each,)
                ):
                    side = each.local.type
                    if isinstance(side, Scalar) and side.words and isinstance(source.type, SetOf):
                        is_team = side.words.labels == tuple(program.teams)
                        sides = teams_by_seat(program) if is_team else seats
                        is_side = is_team or side.words is program.player_type.words
                        if is_side and all(map(side.holds, sides)):
                            found.append(Score(node.element, each.local, sides))
    return next((score for score in found if _stands_alone(program, score)), None)


def _stands_alone(program: Program, score: Score) -> bool:
    """Whether it needs no other local, nor the result, and tries no move, which a fault might leave half made."""
    nodes = list(ir.walk(score.value))
    bound = {score.side, *(node.local for node in nodes if isinstance(node, ir.Binding))}
    if any(isinstance(node, ir.Get) and node.local not in bound for node in nodes):
        return False
    return not any(
        isinstance(node, ir.Can) or isinstance(node, ir.Read) and node.variable in (program.winners, program.drawn)
        for node in ir.walk(score.value, into_calls=True)
    )
