"""A small writer of LLVM's text form, which is several times quicker than building it with `llvmlite.ir`.

A wide integer has a type such as `%wide640`, which is a name for a vector of its 64-bit limbs. The builder's operations
treat it as one number, and the bitwise ones run on whole vectors. The vector is padded to a power of two, since LLVM
takes any other apart between blocks. Only a stack slot of that type has room for the padding.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import count
from typing import NamedTuple

from gamedef.native.optimiser.effort import TooLarge

WIDE = "%wide"
MIN_WIDE_BITS = 256  # fewer limbs are quicker in ordinary registers


class Val(NamedTuple):
    """An LLVM operand: its type, and its name or literal."""

    type: str
    text: str

    def __str__(self) -> str:
        return f"{self.type} {self.text}"

    @property
    def bits(self) -> int:
        """With any padding."""
        return 1 << (int(self.type[len(WIDE) :]) - 1).bit_length() if self.is_wide else int(self.type[1:])

    @property
    def is_wide(self) -> bool:
        return self.type.startswith(WIDE)


def integer_type(bits: int) -> str:
    """For a whole number of limbs."""
    return f"{WIDE if bits >= MIN_WIDE_BITS else 'i'}{bits}"


def vector(values: Iterable[int], type: str = "i64") -> Val:
    lanes = [f"{type} {value}" for value in values]
    return Val(f"<{len(lanes)} x {type}>", f"<{', '.join(lanes)}>")


def number(value: int, type: str = "i64") -> Val:
    if not type.startswith(WIDE):
        return Val(type, str(int(value)))
    limbs = (value >> start & (1 << 64) - 1 for start in range(0, Val(type, "").bits, 64))
    return Val(type, vector(limbs).text if value else "zeroinitializer")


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
        text = "\n".join([*self.definitions, *self.declared.values()])
        widths = sorted(set(map(int, re.findall(rf"{WIDE}(\d+)", text))))
        return "".join(f"{WIDE}{bits} = type <{Val(f'{WIDE}{bits}', '').bits // 64} x i64>\n" for bits in widths) + text


class Builder:
    """Writes one function. Where an operand may be a Python int, it takes the other operand's type."""

    def __init__(self, module: Module, header: str) -> None:
        self.module, self.header = module, header
        self._slots: list[str] = []
        self._lines: list[str] = []
        self._names = count()
        self._wide_slots: set[Val] = set()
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
        """An instruction that has a result. An integer counts as one instruction for each register that it fills."""
        name = f"%v{next(self._names)}"
        result = Val(type, name)
        registers = 1 + result.bits // 512 if result.is_wide else result.bits // 64 if type[0] == "i" else 1
        self.do(f"{name} = {text}", max(1, registers))
        return result

    # Values

    def op(self, name: str, left: Val, right: Val | int) -> Val:
        if right == 0 and name in ("add", "sub", "shl", "lshr", "or"):
            return left
        right = number(right, left.type) if isinstance(right, int) else right
        if left.is_wide and name not in ("and", "or", "xor"):
            return self.cast("bitcast", self.op(name, self._joined(left), self._joined(right)), left.type)
        return self.emit(left.type, f"{name} {left}, {right.text}")

    def _joined(self, value: Val) -> Val:
        """As one of LLVM's own integers, for the operations that carry from limb to limb."""
        return self.cast("bitcast", value, f"i{value.bits}")

    def compare(self, how: str, left: Val, right: Val | int) -> Val:
        if left.is_wide and how in ("eq", "ne"):
            differences = left if right == 0 else self.op("xor", left, right)
            return self.compare(
                how, self.external("i64", f"llvm.vector.reduce.or.v{left.bits // 64}i64", differences), 0
            )
        if left.is_wide:
            return self.compare(how, self._joined(left), right if isinstance(right, int) else self._joined(right))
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
        zero = number(0, type)
        if value.is_wide and zero.is_wide:
            order = [min(at, value.bits // 64) for at in range(zero.bits // 64)]
            return Val(type, self.shuffle(value, number(0, value.type), order, "i64").text)
        if value.is_wide:
            return self.resize(self._joined(value), type)
        if zero.is_wide:
            return self.cast("bitcast", self.resize(value, f"i{zero.bits}"), type)
        return self.cast("zext" if value.bits < zero.bits else "trunc", value, type)

    def shuffle(self, first: Val, second: Val, order: Sequence[int], lane: str) -> Val:
        """The lanes with those numbers, where the second vector's follow the first's."""
        return self.emit(f"<{len(order)} x {lane}>", f"shufflevector {first}, {second}, {vector(order, 'i32')}")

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
        if type.startswith(WIDE):
            self._wide_slots.add(address)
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
        if not type.startswith(WIDE) or pointer in self._wide_slots:
            return self.emit(type, f"load {type}, {pointer}, align {_alignment(type)}")
        result = number(0, type)
        lanes = range(result.bits // 64)
        for run in _runs(type):
            part = self.load(f"<{len(run)} x i64>" if len(run) > 1 else "i64", self.at(pointer, run.start, 8))
            if len(run) == 1:
                result = self.emit(type, f"insertelement {result}, {part}, i64 {run.start}")
                continue
            padded = self.shuffle(part, Val(part.type, "zeroinitializer"), [min(at, len(run)) for at in lanes], "i64")
            order = [len(lanes) + at - run.start if at in run else at for at in lanes]
            result = Val(type, (self.shuffle(result, padded, order, "i64") if run.start else padded).text)
        return result

    def store(self, value: Val, pointer: Val) -> None:
        if not value.is_wide or pointer in self._wide_slots:
            self.do(f"store {value}, {pointer}, align {_alignment(value.type)}")
            return
        for run in _runs(value.type):
            if len(run) == 1:
                part = self.emit("i64", f"extractelement {value}, i64 {run.start}")
            else:
                part = self.shuffle(value, value, run, "i64")
            self.store(part, self.at(pointer, run.start, 8))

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

    def branch_once(self, test: Val, then: str, otherwise: str) -> None:
        """Keeps LLVM from splitting an `and` or an `or` into several branches, each of which may be mispredicted."""
        self.do(f"br {test}, label %{then}, label %{otherwise}, !unpredictable !1")

    def jump_unless(self, test: Val, label: str, likely: bool = False) -> None:
        """Jumps to the label unless the test holds."""
        onward = self.label()
        self.branch(test, onward, label, likely)
        self.begin(onward)

    def return_if(self, test: Val, result: Val) -> None:
        """For a test that rarely holds."""
        with self.when(test, rarely=True):
            self.do(f"ret {result}")
            self.begin(self.label())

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


def _runs(type: str) -> Iterator[range]:
    """A wide integer's limbs, without the padding, in runs whose lengths are powers of two."""
    start, limbs = 0, int(type[len(WIDE) :]) // 64
    while start < limbs:
        yield (run := range(start, start + (1 << (limbs - start).bit_length() - 1)))
        start = run.stop


def _alignment(type: str) -> int:
    return {"i1": 1, "i8": 1, "i16": 2, "i32": 4}.get(type, 8)
