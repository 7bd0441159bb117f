"""Where a search runs: its memory, its code, and the game's functions. This one is machine code."""

import ctypes
import mmap
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, Protocol, TypeVar, cast

from gamedef.bots.search.open_search import OpenSearch
from gamedef.bots.search.playouts import Playouts
from gamedef.bots.search.rules import Rules
from gamedef.bots.search.sampler import Sampler
from gamedef.bots.search.secret_search import SecretSearch
from gamedef.bots.search.subset import Record, fields
from gamedef.bots.search.tree import Tree
from gamedef.native import Unavailable

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine

Item = TypeVar("Item")
Kind = TypeVar("Kind", bound=Record)

# What Python calls. Each group is compiled when one of its functions is first needed.
ENTRIES: tuple[tuple[Callable[..., int], ...], ...] = (
    (Rules.follow, Rules.sight, Rules.menu),
    (Playouts.practise,),
    (OpenSearch.run, OpenSearch.decide, Tree.lead),
    (SecretSearch.run, SecretSearch.decide),
    (Sampler.advance, Sampler.emit),
)
LARGEST_ON_HEAP = 1 << 20  # bytes. More is mapped, so that only what is touched takes memory, and all is given back
_NUMBERS: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double}
_compiling = threading.Lock()


class Host(Protocol):
    tree_bytes: int  # the most that a search may take
    longest_playout: int
    most_samples: int  # of hidden moves
    rescue: int  # work, when none of them fits
    practice: int  # work, once for each game

    def new(self, kind: type[Kind]) -> Kind: ...

    def array(self, item: type[Item], count: int) -> list[Item]:
        """Of at least that many zeros."""

    def scratch(self, purpose: str, item: type[Item], count: int) -> list[Item]:
        """As `array`, but it may be the previous one for that purpose."""

    def fill(self, target: list[Kind], source: list[Kind], count: int) -> None:
        """Copies records."""

    def call(self, method: Callable[..., int], record: Record, *arguments: Any) -> int: ...

    def prepare(self, *methods: Callable[..., int]) -> None:
        """Makes their first calls as quick as any."""

    def connect(self, rules: Rules) -> None:
        """Gives it the game's functions and a workspace."""

    def trace_into(self, trace: list[int], moves: int) -> None: ...

    def recover(self, rules: Rules, status: int) -> None:
        """From one of the game's own statuses, unless this raises what stopped it."""


class NativeHost:
    """Raises `Unavailable` if the game cannot be compiled."""

    tree_bytes = 1 << 27
    longest_playout = 20_000
    most_samples = 128
    rescue = 1_000_000_000
    practice = 300_000_000

    def __init__(self, engine: "NativeEngine") -> None:
        self._engine = engine  # which keeps the addresses good
        self._addresses = [engine.address(name) for name in ("list", "play", "traced")]
        self._workspace = engine.workspace()
        self._kept: dict[str, Any] = {}

    def new(self, kind: type[Kind]) -> Kind:
        return cast(Kind, _structure(cast(type, kind))())

    def array(self, item: type[Item], count: int) -> list[Item]:
        array = _array_type(cast(type, item), max(count - 1, 0).bit_length())
        if ctypes.sizeof(array) <= LARGEST_ON_HEAP:
            return cast(list[Item], array())
        memory = mmap.mmap(-1, ctypes.sizeof(array), access=mmap.ACCESS_COPY)
        with suppress(AttributeError, OSError):  # page faults can cost as much as the search
            memory.madvise(mmap.MADV_HUGEPAGE)
        return cast(list[Item], array.from_buffer(memory))

    def scratch(self, purpose: str, item: type[Item], count: int) -> list[Item]:
        array = self._kept.get(purpose)
        if array is not None and len(array) >= count:
            ctypes.memset(array, 0, count * ctypes.sizeof(array._type_))
        elif ctypes.sizeof(array := cast(Any, self.array(item, count))) <= LARGEST_ON_HEAP:
            self._kept[purpose] = array
        return cast(list[Item], array)

    def fill(self, target: Any, source: Any, count: int) -> None:
        ctypes.memmove(target, source, count * ctypes.sizeof(source._type_))

    def call(self, method: Callable[..., int], record: Record, *arguments: Any) -> int:
        given = (argument if isinstance(argument, int) else ctypes.addressof(argument) for argument in arguments)
        return int(_entry(method)(ctypes.addressof(cast(Any, record)), *given))

    def prepare(self, *methods: Callable[..., int]) -> None:
        for method in methods:
            _entry(method)

    def connect(self, rules: Rules) -> None:
        pointers: Any = rules
        pointers.list_moves, pointers.play_move, pointers.run_playouts = self._addresses
        pointers.workspace = (ctypes.c_int64 * (ctypes.sizeof(self._workspace) // 8)).from_buffer(self._workspace)
        pointers.log = self._workspace.log or 0

    def trace_into(self, trace: list[int], moves: int) -> None:
        self._workspace.trace, self._workspace.trace_capacity = ctypes.addressof(cast(Any, trace)), moves

    def recover(self, rules: Rules, status: int) -> None:
        self._workspace.settle(status)
        self.connect(rules)


@cache
def _entry(method: Callable[..., int]) -> Any:
    from gamedef.bots.search.translator import symbol

    with _compiling:
        code = _compiled(next(group for group in ENTRIES if method in group))
    return code.function(symbol(method), *[ctypes.c_int64] * method.__code__.co_argcount)


@cache
def _compiled(group: tuple[Callable[..., int], ...]) -> Any:
    from gamedef.bots.search.translator import translate
    from gamedef.native.jit import compile_module

    try:
        return compile_module(translate(group), level=1)  # level 2 takes three times as long, and gains nothing
    except OSError as error:
        raise Unavailable(f"the search's own source cannot be read ({error})") from error


@cache
def _array_type(item: Any, magnitude: int) -> Any:
    return (_NUMBERS.get(item) or _structure(item)) * (1 << magnitude)


@cache
def _structure(kind: type) -> Any:
    """The record as ctypes has it. A pointer is set to an address, or to an array or a record, which it keeps."""
    members: dict[str, Any] = {"_fields_": []}
    for name, type_ in fields(kind).items():
        if type_ in _NUMBERS:
            members["_fields_"].append((name, _NUMBERS[type_]))
        else:
            members["_fields_"].append((f"_{name}", ctypes.c_void_p))
            members[name] = _pointer(name)
    return type(kind.__name__, (ctypes.Structure,), members)


def _pointer(name: str) -> property:
    def point(record: Any, target: Any) -> None:
        record.__dict__[name] = target
        setattr(record, f"_{name}", target if isinstance(target, int) else ctypes.addressof(target))

    return property(lambda record: record.__dict__[name], point)
