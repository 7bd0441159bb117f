"""One bot's `SearchRules` on a host, with the Python code that allocates their arrays and enlarges them when full."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import islice
from typing import TYPE_CHECKING, Any, TypeVar

from gamedef.bots.search.hosts.host import Host, Method
from gamedef.bots.search.hosts.native import NativeHost
from gamedef.bots.search.hosts.python import PythonHost
from gamedef.bots.search.kernel import rules as kernel
from gamedef.bots.search.kernel.playouts import TRACE_CAPACITY
from gamedef.bots.search.kernel.subset import Struct, fields
from gamedef.bots.search.model import Fields, model_of
from gamedef.runtime.game import LoadedGame

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

Answer = TypeVar("Answer")
FIRST_LIST_CAPACITY = 256  # moves
MAX_TRAITS = 2_048


class _Retry(Exception):
    """A call found an array full. It has been enlarged, and the task must start again."""


class Simulator:
    def __init__(self, game: LoadedGame, native: "NativeEngine | None") -> None:
        self.native = native
        self.model = model = model_of(game)
        self.host: Host = NativeHost(model, native) if native else PythonHost(model, game.interpreter)
        host, program, layout = self.host, model.program, model.layout
        self.rules = rules = host.new(kernel.SearchRules)
        rules.players, rules.logs = len(program.players), len(program.logs)
        rules.size, rules.width = layout.size // 8, layout.move_int64s
        rules.returns_at, rules.picks_at = layout.returns // 8, layout.offsets[program.picks] // 8
        if type(host) not in model.tables:
            model.tables[type(host)] = self._tables()
        for name, table in model.tables[type(host)].items():
            setattr(rules, name, table)
        rules.state, rules.move = host.array(int, rules.size), host.array(int, rules.width)
        rules.changing_count, rules.sight_size = len(model.changing), model.sight_size
        rules.spare, rules.sight = host.array(int, rules.size), host.array(int, rules.sight_size)
        rules.trace = host.array(int, TRACE_CAPACITY * rules.width)
        host.connect(rules)
        self.reserve_moves(FIRST_LIST_CAPACITY)
        self.allocate_worlds(1, len(model.start))

    def int64s(self, values: list[int], capacity: int = 0) -> list[int]:
        """An array on the host that begins with those values."""
        array = self.host.array(int, max(capacity, len(values)))
        array[: len(values)] = values
        return array

    def reserve_moves(self, count: int) -> None:
        if count > self.rules.list_capacity:
            self.rules.listed, self.rules.list_capacity = self.host.array(int, count * self.rules.width), count

    def allocate_worlds(self, count: int, capacity: int) -> None:
        rules = self.rules
        rules.worlds, rules.world_capacity = self.host.array(int, capacity), capacity
        rules.world_starts = self.host.array(int, count + 2)

    def call(self, method: Method, struct: Struct, *arguments: Any) -> int:
        """Calls the kernel. Use it only inside `attempt`."""
        rules = self.rules
        answer = self.host.call(method, struct, *arguments)
        status, rules.halt = rules.halt, 0
        if not status:
            return answer
        if status == kernel.LIST_FULL:
            self.reserve_moves(4 * rules.list_capacity)
        elif status == kernel.WORLDS_FULL:
            rules.worlds = self.int64s(rules.worlds[: rules.world_capacity], 2 * rules.world_capacity)
            rules.world_capacity *= 2
        else:
            self.host.recover(rules, status)
        raise _Retry

    def attempt(self, task: Callable[[], Answer], seed: int = 0) -> Answer:
        """Runs a task, and starts it again whenever an array fills up, so that its answer depends only on the seed."""
        while True:
            self.rules.random, self.rules.work, self.rules.workspace[kernel.FUEL] = seed, 0, kernel.CALL_FUEL
            with suppress(_Retry):
                return task()

    def _tables(self) -> dict[str, Any]:
        model, seats = self.model, range(self.rules.players)
        view_fields: list[Fields] = []
        first_view_field = [0]
        for seat in seats if model.hides_moves else ():
            view_fields += model.view_fields(seat)
            first_view_field.append(len(view_fields))
        traits = list(islice(model.traits(), MAX_TRAITS)) if model.hides_moves else []
        return {
            "actions": self.structs(kernel.ActionInfo, model.actions),
            "steps": self.structs(kernel.StepInfo, list(model.steps())),
            "fields": self.structs(kernel.FieldInfo, model.fields),
            "changing": self.structs(kernel.ChangingEntry, model.changing),
            "traits": self.structs(kernel.Trait, traits),
            "trait_count": len(traits),
            "view_fields": self.structs(kernel.ViewField, view_fields),
            "first_view_field": self.int64s(first_view_field),
        }

    def structs(self, kind: type, rows: Sequence[Fields]) -> list[Any]:
        array: list[Any] = self.host.array(kind, len(rows))
        for at, row in enumerate(rows):
            for name, value in zip(fields(kind), row, strict=True):
                setattr(array[at], name, int(value))
        return array
