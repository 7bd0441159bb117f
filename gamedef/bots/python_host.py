"""Runs the search in plain Python on the interpreter, which stands in for a compiled game's functions."""

from collections import defaultdict
from collections.abc import Callable
from copy import deepcopy
from ctypes import sizeof
from random import Random
from typing import Any, cast

from gamedef.bots.blueprint import Blueprint, to_bytes, to_words
from gamedef.bots.search import rules as abi
from gamedef.bots.search.host import Item, Kind
from gamedef.bots.search.rules import Rules
from gamedef.bots.search.subset import Record
from gamedef.dsl.program import Decide, Fault, Position
from gamedef.interpreter.engine import Interpreter
from gamedef.native.abi import CHANCE, Status, Workspace
from gamedef.runtime.chance import draw_move, from_generator
from gamedef.runtime.moves import RawMove

# The interpreter's work, on the scale of the search's own prices.
CALL_WORK, LISTED_WORK, TRIED_WORK, WORD_WORK = 40_000, 6_000, 120_000, 600


class PythonHost:
    tree_bytes = 1 << 23
    longest_playout = 400
    most_samples = 4
    rescue = 6_000_000_000
    practice = 0

    def __init__(self, blueprint: Blueprint, interpreter: Interpreter) -> None:
        self._layout, self._interpreter = blueprint.layout, interpreter
        self._workspace = [0] * (sizeof(Workspace) // 8)
        self._workspace[abi.LOG_ROOM] = 1 << 62
        self._log: list[int] = []
        self._trace: list[int] = []
        self._trace_room = 0

    def new(self, kind: type[Kind]) -> Kind:
        return kind()

    def array(self, item: type[Item], count: int) -> list[Item]:
        return cast(list[Item], defaultdict(item)) if issubclass(item, Record) else [item()] * max(count, 1)

    def scratch(self, purpose: str, item: type[Item], count: int) -> list[Item]:
        return self.array(item, count)

    def fill(self, target: Any, source: Any, count: int) -> None:
        target.update(deepcopy(source))

    def call(self, method: Callable[..., int], record: Record, *arguments: Any) -> int:
        return method(record, *arguments)

    def prepare(self, *methods: Callable[..., int]) -> None:
        pass

    def connect(self, rules: Rules) -> None:
        rules.list_moves, rules.play_move, rules.run_playouts = self._list, self._play, self._playout
        rules.workspace, rules.log = self._workspace, self._log
        self._rules = rules

    def trace_into(self, trace: list[int], moves: int) -> None:
        self._trace, self._trace_room = trace, moves

    def recover(self, rules: Rules, status: int) -> None:
        raise AssertionError("the interpreter has no status to recover from")

    def _list(self, state: list[int], workspace: list[int], listed: list[int], room: int) -> int:
        try:
            moves = self._moves(self._position(state))
        except Fault:
            return Status.FAULT
        for index, (move, weight) in zip(range(room), moves.items(), strict=False):
            at = index * self._layout.move_words
            listed[at : at + 1 + len(move)] = weight, *move
        return len(moves)

    def _play(self, state: list[int], workspace: list[int], move: list[int]) -> int:
        arity = len(self._layout.program.actions[move[0]].parameters)
        try:
            words = to_words(self._layout.encode(self._after(self._position(state), tuple(move[: 1 + arity]))))
        except Fault:
            return Status.FAULT
        size = self._layout.size // 8
        state[:size], self._log[:] = words[:size], words[size:]
        return 0

    def _playout(self, state: list[int], workspace: list[int], count: int, limit: int) -> int:
        program, position, rng = self._layout.program, self._position(state), Random(workspace[abi.RANDOM])
        try:
            while isinstance(step := program.steps[position.step], Decide):
                if workspace[abi.MOVES] == limit:
                    workspace[abi.UNFINISHED] += 1
                    return 0
                moves = self._moves(position)
                move = draw_move(moves, from_generator(rng), step.chance)
                if workspace[abi.TRACED] < self._trace_room:
                    at = workspace[abi.TRACED] * self._layout.move_words
                    mover = CHANCE if step.chance else self._interpreter.rest(position)[1]
                    self._trace[at : at + 1 + len(move)] = mover, *move
                workspace[abi.TRACED] += 1
                workspace[abi.MOVES] += 1
                position = self._after(position, move)
        except Fault:
            return Status.FAULT
        players, first = len(program.players), program.returns.offset
        workspace[abi.RETURNS : abi.RETURNS + players] = position.values[first : first + players]
        return 0

    def _position(self, state: list[int]) -> Position:
        size, logged = self._layout.size // 8, state[abi.AT_LOGGED] * len(self._layout.program.logs)
        self._burn(CALL_WORK + WORD_WORK * size)
        return self._layout.decode(to_bytes(state[:size] + self._log[:logged]))

    def _moves(self, position: Position) -> dict[RawMove, int]:
        moves = self._interpreter.moves(position)
        actions = self._layout.program.actions
        self._burn(CALL_WORK + sum(TRIED_WORK if actions[move[0]].ensure else LISTED_WORK for move in moves))
        return moves

    def _after(self, position: Position, move: RawMove) -> Position:
        self._burn(CALL_WORK)
        return self._interpreter.play(position, move)

    def _burn(self, work: int) -> None:
        self._rules.work += work
