"""A small writer of LLVM's text form, which is several times quicker than building it with `llvmlite.ir`."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from gamedef.native.optimiser.effort import TooLarge


class Val(NamedTuple):
    """An LLVM operand: its type, and its name or literal."""

    type: str
    text: str

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    @property
    def bits(self) -> int:
        return int(self.type[1:])


def number(value: int, type: str = "i64") -> Val:
    return Val(type, str(int(value)))


TRUE, FALSE, ZERO, NULL = number(1, "i1"), number(0, "i1"), number(0), Val("ptr", "null")
_ESCAPES = [f"\\{byte:02x}" for byte in range(256)]
MAX_DATA_BYTES = 1 << 25


class Module:
    def __init__(self, max_instructions: int = 1 << 30) -> None:
        self.instructions_left = max_instructions
        self.definitions = ['!0 = !{!"branch_weights", i32 4000, i32 1}', "!1 = !{}"]
        self.declared: dict[str, str] = {}
        self._data: dict[bytes, Val] = {}
        self._data_bytes = 0

    def data(self, content: bytes) -> Val:
        """The address of a constant."""
        if content not in self._data:
            self._data_bytes += len(content)
            if self._data_bytes > MAX_DATA_BYTES:
                raise TooLarge
            name, text = f"@data{len(self._data)}", "".join(map(_ESCAPES.__getitem__, content))
            self.definitions.append(f'{name} = private unnamed_addr constant [{len(content)} x i8] c"{text}", align 32')
            self._data[content] = Val("ptr", name)
        return self._data[content]

    def text(self) -> str:
        return "\n".join([*self.definitions, *self.declared.values()])


class Builder:
    """Writes one function. Where an operand may be a Python int, it takes the other operand's type."""

    def __init__(self, module: Module, header: str) -> None:
        self.module, self.header = module, header
        self._slots: list[str] = []
        self._lines: list[str] = []
        self._names = count()
        self.block = "entry"  # the label of the block being written

    def finish(self) -> None:
        self.module.definitions.append(
            "\n".join([f"define {self.header} {{", "entry:", *self._slots, *self._lines, "}"])
        )

    def do(self, text: str, weight: int = 1) -> None:
        self._lines.append(text)
        self.module.instructions_left -= weight
        if self.module.instructions_left < 0:
            raise TooLarge

    def emit(self, type: str, text: str) -> Val:
        """An instruction that has a result. A wide integer counts as one instruction for each limb."""
        name = f"%v{next(self._names)}"
        self.do(f"{name} = {text}", 1 if len(type) < 4 or type[0] != "i" else int(type[1:]) // 64)
        return Val(type, name)

    # Values

    def op(self, name: str, left: Val, right: Val | int) -> Val:
        if right == 0 and name in ("add", "sub", "shl", "lshr", "or"):
            return left
        return self.emit(left.type, f"{name} {left}, {right if isinstance(right, int) else right.text}")

    def compare(self, how: str, left: Val, right: Val | int) -> Val:
        type = "i1" if left.type[0] != "<" else f"{left.type.split()[0]} x i1>"
        return self.emit(type, f"icmp {how} {left}, {right if isinstance(right, int) else right.text}")

    def select(self, test: Val, then: Val, otherwise: Val | int) -> Val:
        otherwise = number(otherwise, then.type) if isinstance(otherwise, int) else otherwise
        return self.emit(then.type, f"select {test}, {then}, {otherwise}, !unpredictable !1")

    def invert(self, value: Val) -> Val:
        return self.op("xor", value, -1)

    def cast(self, how: str, value: Val, type: str) -> Val:
        return value if value.type == type else self.emit(type, f"{how} {value} to {type}")

    def resize(self, value: Val, type: str = "i64") -> Val:
        if value.type == type:
            return value
        return self.cast("zext" if value.bits < int(type[1:]) else "trunc", value, type)

    def splat(self, value: Val, lanes: int) -> Val:
        vector = f"<{lanes} x {value.type}>"
        one = self.emit(vector, f"insertelement {vector} poison, {value}, i64 0")
        return self.emit(vector, f"shufflevector {one}, {vector} poison, <{lanes} x i32> zeroinitializer")

    def call(self, type: str, name: str, *arguments: Val) -> Val:
        text = f"call {type} {name}({', '.join(map(str, arguments))})"
        if type == "void":
            self.do(text)
            return ZERO
        return self.emit(type, text)

    def external(self, type: str, name: str, *arguments: Val) -> Val:
        """Calls an intrinsic, or a function of the C library."""
        self.module.declared[name] = f"declare {type} @{name}({', '.join(value.type for value in arguments)})"
        return self.call(type, f"@{name}", *arguments)

    def phi(self, incoming: Sequence[tuple[Val, str]]) -> Val:
        type = incoming[0][0].type
        return self.emit(type, f"phi {type} " + ", ".join(f"[{value.text}, %{block}]" for value, block in incoming))

    # Memory

    def slot(self, type: str, initial: Val | None = None, align: int = 8) -> Val:
        """The address of a new stack slot. `initial` is stored in it on entry to the function."""
        address = Val("ptr", f"%v{next(self._names)}")
        self._slots.append(f"{address.text} = alloca {type}, align {align}")
        if initial:
            self._slots.append(f"store {initial}, {address}, align 8")
        return address

    def variable(self, value: Val) -> Val:
        """The address of a new stack slot, in which the value is stored at this point."""
        address = self.slot(value.type)
        self.store(value, address)
        return address

    def at(self, pointer: Val, index: Val | int, stride: int = 1) -> Val:
        if isinstance(index, int):
            return self.emit("ptr", f"getelementptr i8, {pointer}, i64 {index * stride}") if index else pointer
        return self.emit("ptr", f"getelementptr [{stride} x i8], {pointer}, {index}")

    def load(self, type: str, pointer: Val) -> Val:
        return self.emit(type, f"load {type}, {pointer}, align {_alignment(type)}")

    def store(self, value: Val, pointer: Val) -> None:
        self.do(f"store {value}, {pointer}, align {_alignment(value.type)}")

    def store_int64s(self, values: Sequence[Val], pointer: Val) -> None:
        for at, value in enumerate(values):
            self.store(value, self.at(pointer, at, 8))

    def increase(self, pointer: Val, amount: Val | int) -> Val:
        total = self.op("add", self.load("i64", pointer), amount)
        self.store(total, pointer)
        return total

    def update(self, pointer: Val, name: str, operand: Val) -> None:
        self.store(self.op(name, self.load(operand.type, pointer), operand), pointer)

    def copy(self, target: Val, source: Val, size: Val | int) -> None:
        size = number(size) if isinstance(size, int) else size
        self.external("void", "llvm.memmove.p0.p0.i64", target, source, size, FALSE)

    def zero(self, target: Val, size: int) -> None:
        self.external("void", "llvm.memset.p0.i64", target, number(0, "i8"), number(size), FALSE)

    # Control

    def label(self) -> str:
        return f"b{next(self._names)}"

    def begin(self, label: str) -> None:
        self._lines.append(f"{label}:")
        self.block = label

    def jump(self, label: str) -> None:
        self.do(f"br label %{label}")

    def enter(self, label: str) -> None:
        """Ends this block by falling into a new one."""
        self.jump(label)
        self.begin(label)

    def leave(self, label: str) -> None:
        """Jumps, and begins an unreachable block for any code that follows."""
        self.jump(label)
        self.begin(self.label())

    def branch(self, test: Val, then: str, otherwise: str, likely: bool = False) -> None:
        self.do(f"br {test}, label %{then}, label %{otherwise}{', !prof !0' if likely else ''}")

    def jump_unless(self, test: Val, label: str, likely: bool = False) -> None:
        """Jumps to the label unless the test holds."""
        onward = self.label()
        self.branch(test, onward, label, likely)
        self.begin(onward)

    def switch(self, value: Val, targets: dict[int, str], otherwise: str) -> None:
        cases = " ".join(f"{value.type} {case}, label %{label}" for case, label in targets.items())
        self.do(f"switch {value}, label %{otherwise} [{cases}]", 1 + len(targets))

    @contextmanager
    def when(self, test: Val, rarely: bool = False) -> Iterator[None]:
        inside, after = self.label(), self.label()
        if rarely:
            self.branch(self.invert(test), after, inside, likely=True)
        else:
            self.branch(test, inside, after)
        self.begin(inside)
        yield
        self.enter(after)

    @contextmanager
    def forever(self) -> Iterator[str]:
        """An endless loop. Gives the label to jump to in order to leave it."""
        top, after = self.label(), self.label()
        self.enter(top)
        yield after
        self.jump(top)
        self.begin(after)

    @contextmanager
    def counting(self, stop: Val | int, start: Val = ZERO) -> Iterator[Val]:
        if stop == 1 and start is ZERO:
            yield ZERO
            return
        counter = self.variable(start)
        with self.forever() as after:
            index = self.load("i64", counter)
            self.jump_unless(self.compare("slt", index, stop), after)
            self.store(self.op("add", index, 1), counter)
            yield index

    def indexes(self, stop: Val | int, max_unrolled: int) -> Iterator[Val | int]:
        """Gives each index in turn if they are known and few, or else the counter of one run-time loop."""
        if isinstance(stop, int) and stop <= max_unrolled:
            yield from range(stop)
        else:
            with self.counting(stop) as index:
                yield index


def _alignment(type: str) -> int:
    return {"i1": 1, "i8": 1, "i16": 2, "i32": 4}.get(type, 8)
