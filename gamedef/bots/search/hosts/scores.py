"""Finds a game's score, and compiles it. In the terms of `native.abi`, the function is:

    int64 scores(const State *, Workspace *, int64 *scores)

It writes a number for each seat, and returns 0. That is the `payoff` that the seat would get if the game ended now, or
else the number of which a `winner` is the `best`.
"""

from typing import NamedTuple

from gamedef.dsl import ir, limits
from gamedef.dsl.program import Program, Run
from gamedef.dsl.types import Scalar, SetOf
from gamedef.native.codegen.builder import ZERO, Module, Val, number
from gamedef.native.codegen.dispatch import DISPATCH
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import CompilationUnit, entry_point
from gamedef.native.compiler import ATTEMPTS, NESTING
from gamedef.native.jit import Compiled, compile_module, host
from gamedef.native.layout import Layout
from gamedef.native.optimiser.build import term_type
from gamedef.native.optimiser.effort import TooLarge
from gamedef.native.optimiser.rules import RULES
from gamedef.native.optimiser.terms import fresh, optimising
from gamedef.native.optimiser.translate import TermTranslator

SCORES = Val("ptr", "%scores")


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


def compile_score(layout: Layout, score: Score) -> tuple[Compiled, int] | None:
    """The code, and the bytes of scratch memory that it needs. None if it is too large."""
    limits.make_room(NESTING)
    for attempt in ATTEMPTS:
        unit = CompilationUnit(layout, Module(attempt.instructions), host())
        try:
            with optimising(attempt.effort, RULES):
                _write(Emitter(entry_point(unit, "scores", SCORES), DISPATCH), score)
        except (TooLarge, RecursionError):
            continue
        return compile_module(unit.module.text(), level=1), unit.scratch_bytes
    return None


def _write(e: Emitter, score: Score) -> None:
    b, frame, translator = e.b, e.frame, TermTranslator(e.frame.program, all_variables=True)
    frame.reset_work()
    for seat, side in enumerate(score.sides):
        translator.locals[score.side] = fresh(term_type(score.side.type))
        e.bind(translator.locals[score.side], number(side))
        term = translator.term(score.value)
        frame.use_fuel(term.cost)
        b.store(b.resize(e.value(term)), b.at(SCORES, seat, 8))
    b.do(f"ret {ZERO}")
    b.do(f"ret {frame.begin_exit()}")
    b.finish()
