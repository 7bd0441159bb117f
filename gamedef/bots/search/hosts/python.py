"""Runs the search in plain Python on the interpreter, which stands in for a compiled game's functions."""

from collections import defaultdict
from copy import deepcopy
from ctypes import sizeof
from random import Random
from typing import Any, cast

from gamedef.bots.search.hosts.host import Host, Item, Method
from gamedef.bots.search.kernel import rules as kernel
from gamedef.bots.search.kernel.playouts import TRACE_CAPACITY
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import Struct
from gamedef.bots.search.model import SearchModel, to_bytes
from gamedef.dsl import ir
from gamedef.dsl.program import Decide, Fault, Position, RawMove
from gamedef.interpreter.engine import Interpreter
from gamedef.native.abi import CHANCE, Status, Workspace
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.moves import decode_move

# The prices of the interpreter's operations, in the search's units of work.
CALL_WORK, LISTED_WORK, TRIED_WORK, INT64_WORK = 40_000, 6_000, 120_000, 600


class PythonHost(Host):
    tree_bytes = 1 << 23
    max_playout_moves = 400
    max_samples = 4
    rescue_work = 6_000_000_000
    training_work = 0

    def __init__(self, model: SearchModel, interpreter: Interpreter) -> None:
        self._model, self._interpreter = model, interpreter
        self._looked_at: tuple[list[int], Position] = [], model.program.start  # the state of the latest `_audience`

    def array(self, item: type[Item], count: int) -> list[Item]:
        return cast(list[Item], defaultdict(item)) if issubclass(item, Struct) else [item()] * max(count, 1)

    def copy_structs(self, target: Any, source: Any, count: int) -> None:
        target.update(deepcopy(source))

    def call(self, method: Method, struct: Struct, *arguments: Any) -> int:
        return method(struct, *arguments)

    def connect(self, rules: SearchRules) -> None:
        rules.list_moves, rules.play_move, rules.run_playouts = self._list, self._play, self._playout
        rules.find_audience = self._audience
        rules.workspace, rules.log = [0] * (sizeof(Workspace) // 8), []
        rules.workspace[kernel.LOG_CAPACITY] = 1 << 62
        self._rules = rules

    def _list(self, state: list[int], workspace: list[int], listed: list[int], capacity: int) -> int:
        try:
            moves = self._moves(self._position(state))
        except Fault:
            return Status.FAULT
        for index, (move, weight) in zip(range(capacity), moves.items(), strict=False):
            at = index * self._rules.width
            listed[at : at + 1 + len(move)] = weight, *move
        return len(moves)

    def _play(self, state: list[int], workspace: list[int], move: list[int]) -> int:
        arity = len(self._model.program.actions[move[0]].fields)
        try:
            after = self._model.encode_state(self._after(self._position(state), tuple(move[: 1 + arity])))
        except Fault:
            return Status.FAULT
        size = self._rules.size
        state[:size], self._rules.log[:] = after[:size], after[size:]
        return 0

    def _playout(self, state: list[int], workspace: list[int], count: int, limit: int) -> int:
        program, position, rng = self._model.program, self._position(state), Random(workspace[kernel.RANDOM])
        try:
            while isinstance(step := program.steps[position.step], Decide):
                if workspace[kernel.MOVES] == limit:
                    workspace[kernel.UNFINISHED] += 1
                    return 0
                moves = self._moves(position)
                move = draw_move(moves, from_generator(rng), step.chance)
                if workspace[kernel.TRACED] < TRACE_CAPACITY:
                    at = workspace[kernel.TRACED] * self._rules.width
                    mover = CHANCE if step.chance else self._interpreter.step_and_seat(position)[1]
                    self._rules.trace[at : at + 1 + len(move)] = mover, *move
                workspace[kernel.TRACED] += 1
                workspace[kernel.MOVES] += 1
                position = self._after(position, move)
        except Fault:
            return Status.FAULT
        players, first = len(program.players), program.returns.offset
        workspace[kernel.RETURNS : kernel.RETURNS + players] = position.values[first : first + players]
        return 0

    def _audience(self, state: list[int], workspace: list[int], expression: int, index: int, move: list[int]) -> int:
        model, (owner, parameter) = self._model, self._model.expressions[expression]
        if (numbers := state + self._rules.log[: state[kernel.AT_LOGGED] * self._rules.logs]) != self._looked_at[0]:
            self._looked_at = numbers, self._position(state)
        self._rules.work += LISTED_WORK
        if isinstance(owner, ir.Variable):
            audience = model.visibility.entry_audiences(self._looked_at[1], owner)[index]
        else:
            played = decode_move(model.program, tuple(move[: 1 + len(owner.fields)]))
            audience = model.visibility.audiences(self._looked_at[1], played, index)[parameter]
        return audience & (1 << self._rules.players) - 1

    def _position(self, state: list[int]) -> Position:
        size, logged = self._rules.size, state[kernel.AT_LOGGED] * self._rules.logs
        self._rules.work += CALL_WORK + INT64_WORK * size
        return self._model.layout.decode(to_bytes(state[:size] + self._rules.log[:logged]))

    def _moves(self, position: Position) -> dict[RawMove, int]:
        moves = self._interpreter.moves(position)
        actions = self._model.program.actions
        self._rules.work += CALL_WORK + sum(TRIED_WORK if actions[move[0]].ensure else LISTED_WORK for move in moves)
        return moves

    def _after(self, position: Position, move: RawMove) -> Position:
        self._rules.work += CALL_WORK
        return self._interpreter.play(position, move)
