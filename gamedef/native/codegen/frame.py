"""What one generated function has besides its instructions: memory, limits on its work, and an exit for failures."""

import os
from dataclasses import dataclass, field

from gamedef.dsl import ir, limits
from gamedef.dsl.types import Scalar
from gamedef.native import abi
from gamedef.native.codegen import bits
from gamedef.native.codegen.builder import NULL, Builder, Module, Val, number
from gamedef.native.jit import Cpu
from gamedef.native.layout import NONE, Layout, size_in_bytes
from gamedef.native.optimiser.effort import TooLarge
from gamedef.native.optimiser.operators import Region
from gamedef.native.optimiser.terms import TermFunction

StatePart = ir.Variable | Region
STATE, WORKSPACE, SCRATCH = Val("ptr", "%state"), Val("ptr", "%workspace"), Val("ptr", "%scratch")
MAX_SCRATCH_BYTES = 1 << 27
MAX_STACK_BYTES = 8_192  # of one function, for bags and lists; any more go in the workspace's scratch memory
FUEL = 1 << 22  # roughly, the instructions that run between two calls of POLL
POLL_TICKS = 30 if os.name == "nt" else 30_000  # of C's `clock`: 30 ms

# Lets Python run its signal handlers, if it is time to. Gives 1 if one of them raised.
POLL = f"""define internal i64 @poll(ptr %workspace) cold noinline nounwind {{
  %poller = getelementptr i8, ptr %workspace, i64 {abi.offset_of("poll")}
  %poll = load ptr, ptr %poller
  %listening = icmp ne ptr %poll, null
  br i1 %listening, label %look, label %carry_on
look:
  %ticks = call i32 @clock()
  %place = getelementptr i8, ptr %workspace, i64 {abi.offset_of("polled")}
  %before = load i32, ptr %place
  %passed = sub i32 %ticks, %before
  %due = icmp ugt i32 %passed, {POLL_TICKS}
  br i1 %due, label %ask, label %carry_on
ask:
  store i32 %ticks, ptr %place
  %stop = call i64 %poll()
  ret i64 %stop
carry_on:
  ret i64 0
}}
declare i32 @clock()"""


@dataclass
class CompilationUnit:
    """What the functions of one LLVM module share."""

    layout: Layout
    module: Module
    cpu: Cpu
    scratch_bytes: int = 0
    row_bytes: int = 0  # of one piece's counts, if the piles are kept in rows after the state; see `piles.py`
    functions: dict[TermFunction, str] = field(default_factory=dict)  # the symbols of those written so far

    def __post_init__(self) -> None:
        self.module.definitions.append(POLL)


class FunctionFrame:
    """For a function that has the parameters STATE, WORKSPACE and SCRATCH. To stop early, it jumps to `exit`."""

    def __init__(self, unit: CompilationUnit, header: str) -> None:
        self.unit, self.layout, self.program = unit, unit.layout, unit.layout.program
        self.b = b = Builder(unit.module, header)
        self.state = STATE
        self.on_stack: dict[StatePart, Val] = {}  # the parts of the state that are kept in stack slots instead
        self.status = b.slot("i64", number(0))  # what the function returns from `exit`
        self.exit, self.fault = b.label(), b.label()
        self.fuel, self.work = self.field("fuel"), self.field("work")
        self.counts_work = True  # False if nothing that it runs counts against `limits.WORK`
        self.log_filter: Val | None = None  # see `log.begin_filter`
        self._stack_bytes = 0

    def field(self, name: str) -> Val:
        """The address of a field of the workspace."""
        return self.b.at(WORKSPACE, abi.offset_of(name))

    def extent(self, part: StatePart) -> tuple[int, int]:
        """A part's offset and size in a state."""
        layout = self.layout
        if isinstance(part, ir.Variable):
            return layout.offsets[part], part.entries * size_in_bytes(part.type)
        if part is Region.BOARD:
            return layout.holding, layout.piles - layout.holding
        if part is Region.PILES and self.unit.row_bytes:
            return layout.size, len(self.program.pieces) * self.unit.row_bytes
        return (abi.LOGGED, 8) if part is Region.LOG else (layout.piles, layout.board_end - layout.piles)

    def size(self, part: StatePart) -> int:
        return self.extent(part)[1]

    def address(self, part: StatePart) -> Val:
        return self.on_stack.get(part) or self.b.at(self.state, self.extent(part)[0])

    def allocate(self, size: int) -> Val:
        """Memory for one point in the code. No function is recursive, so it can be reserved at compile time."""
        size = -(-size // 32) * 32
        if self._stack_bytes + size <= MAX_STACK_BYTES:
            self._stack_bytes += size
            return self.b.slot(f"[{size} x i8]") if size else NULL
        self.unit.scratch_bytes += size
        if self.unit.scratch_bytes > MAX_SCRATCH_BYTES:
            raise TooLarge
        return self.b.at(SCRATCH, self.unit.scratch_bytes - size)

    def require(self, test: Val) -> None:
        """Faults unless the test holds."""
        self.b.jump_unless(test, self.fault, likely=True)

    def require_fit(self, value: Val, found: Scalar, wanted: Scalar) -> None:
        if not wanted.covers(found):
            _, fits = bits.index_in(self.b, wanted, value, found)
            self.require(self.b.op("or", fits, self.b.compare("eq", value, NONE)) if wanted.optional else fits)

    def stop_if(self, test: Val, status: Val | int) -> None:
        with self.b.when(test, rarely=True):
            self.b.store(number(status) if isinstance(status, int) else status, self.status)
            self.b.leave(self.exit)

    def use_fuel(self, cost: int) -> None:
        """Accounts for some running time, and polls for signals such as Ctrl-C when the fuel runs out."""
        b = self.b
        with b.when(b.compare("slt", b.increase(self.fuel, -min(max(cost, 8), FUEL)), 0), rarely=True):
            b.store(number(FUEL), self.fuel)
            self.stop_if(b.compare("ne", b.call("i64", "@poll", WORKSPACE), 0), abi.Status.INTERRUPTED)

    def count_work(self) -> None:
        """Counts one loop round or call against `limits.WORK`."""
        self.require(self.b.compare("sge", self.b.increase(self.work, -1), 0))

    def reset_work(self) -> None:
        if self.counts_work:
            self.b.store(number(limits.WORK), self.work)

    def begin_exit(self) -> Val:
        """Begins the function's last block, once all the rest is written. Gives the status for it to return."""
        self.b.begin(self.fault)
        self.b.store(number(abi.Status.FAULT), self.status)
        self.b.enter(self.exit)
        return self.b.load("i64", self.status)


def entry_point(unit: CompilationUnit, name: str, *parameters: Val) -> FunctionFrame:
    """Writes a function of the C interface, and begins the internal one that it calls with the scratch memory."""
    listed = "".join(f", {parameter}" for parameter in parameters)
    b = Builder(unit.module, f"i64 @{name}(ptr %given, ptr %workspace{listed}) nounwind")
    scratch = b.load("ptr", b.at(WORKSPACE, abi.offset_of("scratch")))
    b.do(f"ret {b.call('i64', f'@run.{name}', Val('ptr', '%given'), WORKSPACE, scratch, *parameters)}")
    b.finish()
    pointers = "ptr noalias %state, ptr noalias %workspace, ptr noalias %scratch"
    return FunctionFrame(unit, f"internal i64 @run.{name}({pointers}{listed}) nounwind")
