"""Forbids one seat the moves that begin with some words, by adding that rule to the program, so that bots plan for it.

The seat and the words' values are variables, so one compiled program serves all the bans of one shape. The rules' own
`can` still asks about the action as it was written.
"""

from collections import Counter
from dataclasses import replace
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.checking.builders import int_const, read, reference
from gamedef.dsl.limits import BAG_COUNT
from gamedef.dsl.program import Decide, Position, Program, Run, Step
from gamedef.dsl.types import BOOL, SetOf, number
from gamedef.lab.counting.instrument import with_steps
from gamedef.runtime.moves import Move, item_type


class BanShape(NamedTuple):
    action: int
    singles: int  # how many of its single parameters have a word
    copies: tuple[int, ...]  # of each different item that the selection must have


class Ban(NamedTuple):
    words: str
    shape: BanShape
    values: tuple[int, ...]  # of those parameters, and then those items


def ban_of(move: Move) -> Ban:
    """`move` may lack its last words."""
    items = Counter(move.selected)
    singles = move.items[: len(move.items) - items.total()]
    return Ban(move.words, BanShape(move.action.index, len(singles), tuple(items.values())), (*singles, *items))


def start_with_ban(program: Program, seat: int, ban: Ban) -> Position:
    """For a program that `banning` made."""
    start = program.start
    return start._replace(values=(*start.values[: -1 - len(ban.values)], seat, *ban.values))


def banning(program: Program, shape: BanShape) -> Program:
    action, first = program.actions[shape.action], len(program.start.values)
    parameters = [*action.parameters[: shape.singles], *action.parameters[-1:] * len(shape.copies)]
    types = [BOOL, program.player_type, *map(item_type, parameters)]
    added = [ir.Variable(f"ban {at}", type, (), type.low, first + at, "lab", "nobody") for at, type in enumerate(types)]
    in_force, seat, *values = map(read, added)

    allowed = ir.Not(BOOL, _begins_so(action, shape, values))
    unbanned = replace(action, when=(*action.when, allowed))
    offered = replace(action, when=(*action.when, ir.Logic(BOOL, "or", (ir.Not(BOOL, in_force), allowed))))

    def rewritten(step: Step) -> list[Step]:
        if not isinstance(step, Decide) or action not in step.actions:
            return [step]
        others = [ir.Can(BOOL, unbanned if each is action else each, step.me) for each in step.actions]
        applies = ir.Logic(BOOL, "and", (ir.Compare(BOOL, "==", step.me, seat), ir.Logic(BOOL, "or", tuple(others))))
        offers = tuple(replace(offer, action=offered) if offer.action is action else offer for offer in step.offers)
        store = ir.Store(in_force.variable, (), ir.Const(BOOL, False) if step.chance else applies)
        return [Run((store,)), replace(step, offers=offers)]

    actions = tuple(offered if each is action else each for each in program.actions)
    return replace(with_steps(program, rewritten, added), actions=actions)


def _begins_so(action: ir.Action, shape: BanShape, values: list[ir.Read]) -> ir.Expression:
    given = zip(action.parameters[: shape.singles], values, strict=False)
    tests: list[ir.Expression] = [ir.Compare(BOOL, "==", reference(each.local), value) for each, value in given]
    for item, copies in zip(values[shape.singles :], shape.copies, strict=True):
        assert action.selection
        if isinstance((chosen := action.selection.value).type, SetOf):
            tests += [ir.Contains(BOOL, chosen, item), ir.Const(BOOL, copies == 1)]
        else:
            tests.append(ir.Compare(BOOL, ">=", ir.BagCount(number(0, BAG_COUNT), chosen, item), int_const(copies)))
    return ir.Logic(BOOL, "and", (ir.Const(BOOL, True), *tests))
