"""Runs the search as machine code, with its structs and arrays in ctypes."""

import ctypes
import mmap
import threading
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any, cast

from gamedef.bots.search.hosts.host import Host, Item, Method
from gamedef.bots.search.kernel.playouts import TRACE_CAPACITY
from gamedef.bots.search.kernel.rules import SearchRules
from gamedef.bots.search.kernel.subset import LANES, Struct, Vector, fields
from gamedef.bots.search.model import SearchModel
from gamedef.native import Unavailable

if TYPE_CHECKING:
    from gamedef.native.engine import NativeEngine
    from gamedef.native.jit import Compiled

MAX_HEAP_BYTES = 1 << 20  # a larger array is mapped: it takes memory only where touched, and is freed whole
_NUMBERS: dict[Any, Any] = {int: ctypes.c_int64, float: ctypes.c_double, Vector: ctypes.c_float * LANES}
_compiling = threading.Lock()


class NativeHost(Host):
    """Raises `Unavailable` if the game cannot be compiled."""

    tree_bytes = 1 << 27
    max_playout_moves = 20_000
    max_samples = 128
    rescue_work = 1_000_000_000
    training_work = 300_000_000

    def __init__(self, model: SearchModel, engine: "NativeEngine") -> None:
        self._engine = engine  # the addresses are valid while it lives
        self._addresses = [engine.address(name) for name in ("list", "play", "traced")]
        self._workspace = engine.workspace()
        self._scratch: dict[str, Any] = {}
        self._find_audience = 0
        if model.hides_moves and model.expressions:
            from gamedef.native.audiences import compile_audiences

            with _compiling:
                model.audience_code = model.audience_code or compile_audiences(model.layout, model.expressions)
                code, scratch_bytes = model.audience_code
            self._find_audience = code.address("audience")
            self._workspace.reserve(scratch_bytes)

    def new(self, kind: type[Item]) -> Item:
        return cast(Item, _structure(cast(type, kind))())

    def array(self, item: type[Item], count: int) -> list[Item]:
        array = _array_type(cast(type, item), max(count - 1, 0).bit_length())
        if ctypes.sizeof(array) <= MAX_HEAP_BYTES and item is not Vector:  # vectors are faster if aligned
            return cast(list[Item], array())
        memory = mmap.mmap(-1, ctypes.sizeof(array), access=mmap.ACCESS_COPY)
        with suppress(AttributeError, OSError):  # page faults can cost as much as the search
            memory.madvise(mmap.MADV_HUGEPAGE)
        return cast(list[Item], array.from_buffer(memory))

    def scratch(self, purpose: str, item: type[Item], count: int) -> list[Item]:
        array = self._scratch.get(purpose)
        if array is not None and len(array) >= count:
            ctypes.memset(array, 0, count * ctypes.sizeof(array._type_))
        elif ctypes.sizeof(array := cast(Any, self.array(item, count))) <= MAX_HEAP_BYTES:
            self._scratch[purpose] = array
        return cast(list[Item], array)

    def copy_structs(self, target: Any, source: Any, count: int) -> None:
        ctypes.memmove(target, source, count * ctypes.sizeof(source._type_))

    def call(self, method: Method, struct: Struct, *arguments: Any) -> int:
        given = (argument if isinstance(argument, int) else ctypes.addressof(argument) for argument in arguments)
        return int(_entry(method)(ctypes.addressof(cast(Any, struct)), *given))

    def compile(self, *methods: Method) -> None:
        for method in methods:
            _entry(method)

    def connect(self, rules: SearchRules) -> None:
        pointers: Any = rules
        pointers.list_moves, pointers.play_move, pointers.run_playouts = self._addresses
        pointers.find_audience = self._find_audience
        pointers.workspace = (ctypes.c_int64 * (ctypes.sizeof(self._workspace) // 8)).from_buffer(self._workspace)
        pointers.log = self._workspace.log or 0
        self._workspace.trace, self._workspace.trace_capacity = ctypes.addressof(pointers.trace), TRACE_CAPACITY

    def link(self, code: "Compiled", scratch_bytes: int, name: str) -> Any:
        """The address of one more function that uses the game's workspace."""
        self._workspace.reserve(scratch_bytes)
        return code.address(name)

    def recover(self, rules: SearchRules, status: int) -> None:
        self._workspace.check(status)
        self.connect(rules)


@cache
def _entry(method: Method) -> Any:
    with _compiling:
        owner = method.__globals__[method.__qualname__.partition(".")[0]]
        code = _compiled(tuple(getattr(owner, name) for name in owner.entry_points))
    return code.function(method.__qualname__, *[ctypes.c_int64] * method.__code__.co_argcount)


@cache
def _compiled(group: tuple[Method, ...]) -> Any:
    from gamedef.bots.search.hosts.translator import translate
    from gamedef.native.jit import compile_module

    try:
        return compile_module(translate(group), level=1)  # level 2 takes three times as long, and gains nothing
    except OSError as error:
        raise Unavailable(f"the search's own source cannot be read ({error})") from error


@cache
def _array_type(item: Any, log2_count: int) -> Any:
    return (_NUMBERS.get(item) or _structure(item)) * (1 << log2_count)


@cache
def _structure(kind: type) -> Any:
    """The struct's ctypes class. A pointer field takes an address, or an array or a struct, which it keeps alive."""
    members: dict[str, Any] = {"_fields_": []}
    for name, type_ in fields(kind).items():
        if type_ in _NUMBERS:
            members["_fields_"].append((name, _NUMBERS[type_]))
        else:
            members["_fields_"].append((f"_{name}", ctypes.c_void_p))
            members[name] = _pointer(name)
    return type(kind.__name__, (ctypes.Structure,), members)


def _pointer(name: str) -> property:
    def point(struct: Any, target: Any) -> None:
        struct.__dict__[name] = target
        setattr(struct, f"_{name}", target if isinstance(target, int) else ctypes.addressof(target))

    return property(lambda struct: struct.__dict__[name], point)
