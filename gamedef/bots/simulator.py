"""One bot's private copy of the rules, on whichever host can run them."""

from collections.abc import Callable, Iterable
from typing import Any, TypeVar

from gamedef.bots.blueprint import Blueprint, blueprint_of
from gamedef.bots.python_host import PythonHost
from gamedef.bots.search.host import Host, NativeHost
from gamedef.bots.search.rules import FUEL, LIST_FULL, TANK, WORLDS_FULL, Action, Part, Rules, Stop
from gamedef.bots.search.subset import Record, fields
from gamedef.runtime.game import LoadedGame

Answer = TypeVar("Answer")
FIRST_LIST_ROOM = 256  # moves


class Halted(Exception):
    """A call ran out of some room, which has now been made."""


class Simulator:
    def __init__(self, game: LoadedGame) -> None:
        self.blueprint = blueprint_of(game)
        self.host = host = _host_for(game, self.blueprint)
        program, layout = self.blueprint.program, self.blueprint.layout
        self.rules = rules = host.new(Rules)
        host.connect(rules)
        rules.players, rules.logs = len(program.players), len(program.logs)
        rules.size, rules.width = layout.size // 8, layout.move_words
        rules.returns_at, rules.picks_at = layout.returns // 8, layout.offsets[program.picks] // 8
        if type(host) not in self.blueprint.tables:
            self.blueprint.tables[type(host)] = self._tables()
        rules.actions, rules.stops, rules.parts, rules.first_part = self.blueprint.tables[type(host)]
        rules.state, rules.move = host.array(int, rules.size), host.array(int, rules.width)
        self.room_to_list(FIRST_LIST_ROOM)
        self.room_for_worlds(1, len(self.blueprint.start))

    def numbers(self, values: list[int], room: int = 0) -> list[int]:
        array = self.host.array(int, max(room, len(values)))
        array[: len(values)] = values
        return array

    def room_to_list(self, moves: int) -> None:
        if moves > self.rules.list_room:
            self.rules.listed, self.rules.list_room = self.host.array(int, moves * self.rules.width), moves

    def room_for_worlds(self, count: int, words: int) -> None:
        rules = self.rules
        rules.worlds = self.host.array(int, words)
        rules.world_starts, rules.world_room = self.host.array(int, count + 2), words

    def call(self, method: Callable[..., int], record: Record, *arguments: Any) -> int:
        """Call it only inside `attempt`."""
        rules = self.rules
        answer = self.host.call(method, record, *arguments)
        status, rules.halt = rules.halt, 0
        if not status:
            return answer
        if status == LIST_FULL:
            self.room_to_list(4 * rules.list_room)
        elif status == WORLDS_FULL:
            rules.worlds = self.numbers(rules.worlds[: rules.world_room], 2 * rules.world_room)
            rules.world_room *= 2
        else:
            self.host.recover(rules, status)
        raise Halted

    def attempt(self, task: Callable[[], Answer], seed: int = 0) -> Answer:
        """Runs a task from its beginning until it has room enough, so that its answer depends only on the seed."""
        while True:
            self.rules.random, self.rules.work, self.rules.workspace[FUEL] = seed, 0, TANK
            try:
                return task()
            except Halted:
                pass

    def _tables(self) -> tuple[Any, ...]:
        program = self.blueprint.program
        parts: list[tuple[int, ...]] = []
        first_part = [0]
        for viewer in range(len(program.players) if self.blueprint.hides_moves or self.blueprint.has_picks else 0):
            parts += self.blueprint.parts(viewer)
            first_part.append(len(parts))
        return (
            self._records(Action, len(program.actions), self.blueprint.actions),
            self._records(Stop, len(program.steps), self.blueprint.stops()),
            self._records(Part, len(parts), ((at, *part) for at, part in enumerate(parts))),
            self.numbers(first_part),
        )

    def _records(self, kind: type, count: int, rows: Iterable[tuple[int, ...]]) -> list[Any]:
        """Each row is a place and then the fields."""
        array: list[Any] = self.host.array(kind, count)
        for at, *values in rows:
            for name, value in zip(fields(kind), values, strict=True):
                setattr(array[at], name, int(value))
        return array


def _host_for(game: LoadedGame, blueprint: Blueprint) -> Host:
    return game.engine.try_native(NativeHost) or PythonHost(blueprint, game.interpreter)
