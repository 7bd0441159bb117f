"""What the functions of one module share, and what each has of its own: storage, budgets and a way out."""

import os
from dataclasses import dataclass
from typing import Any

from gamedef.dsl import ir, limits
from gamedef.native import abi
from gamedef.native.codegen.builder import NULL, Builder, Module, Val, number
from gamedef.native.jit import Cpu
from gamedef.native.layout import Layout, size_in_bytes
from gamedef.native.optimiser.terms import BOARD, LOG, Routine, TooLarge

PILES = "piles"
STATE, WORKSPACE, SCRATCH = Val("ptr", "%state"), Val("ptr", "%workspace"), Val("ptr", "%scratch")
LARGEST_SCRATCH = 1 << 27
LARGEST_FRAME = 8_192  # bytes of a function's stack for bags and lists; the rest go in the scratch
FUEL = 1 << 22
POLL_TICKS = 30 if os.name == "nt" else 30_000  # of C's `clock`: 30 ms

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
class Unit:
    layout: Layout
    module: Module
    cpu: Cpu
    scratch_bytes: int = 0

    def __post_init__(self) -> None:
        self.routines: dict[Routine, str] = {}
        self.module.parts.append(POLL)

    def region(self, part: Any) -> tuple[int, int]:
        """The offset and size in a state of a variable, BOARD, PILES or LOG."""
        layout = self.layout
        if isinstance(part, ir.Variable):
            return layout.offsets[part], part.entries * size_in_bytes(part.type)
        if part == BOARD:
            return layout.holding, layout.piles - layout.holding
        return (abi.LOGGED, 8) if part == LOG else (layout.piles, layout.board_end - layout.piles)


class Frame:
    """A function that has STATE, WORKSPACE and SCRATCH, and that ends at `way_out` with a status when it must stop."""

    def __init__(self, unit: Unit, header: str) -> None:
        self.unit, self.layout, self.program = unit, unit.layout, unit.layout.program
        self.b = b = Builder(unit.module, header)
        self.state = STATE
        self.resident: dict[Any, Val] = {}  # parts of the state that lie in local variables instead
        self.status, self.way_out, self.fault = b.slot("i64", number(0)), b.label(), b.label()
        self.fuel, self.work = self.field("fuel"), self.field("work")
        self.has_budget = True  # whether anything that it runs is charged
        self._stack_bytes = 0

    def field(self, name: str) -> Val:
        return self.b.at(WORKSPACE, abi.offset_of(name))

    def address(self, part: Any) -> Val:
        return self.resident.get(part) or self.b.at(self.state, self.unit.region(part)[0])

    def storage(self, size: int) -> Val:
        """Memory for one place in the code. Nothing calls itself, so each needs only one."""
        size = -(-size // 32) * 32
        if self._stack_bytes + size <= LARGEST_FRAME:
            self._stack_bytes += size
            return self.b.slot(f"[{size} x i8]") if size else NULL
        self.unit.scratch_bytes += size
        if self.unit.scratch_bytes > LARGEST_SCRATCH:
            raise TooLarge
        return self.b.at(SCRATCH, self.unit.scratch_bytes - size)

    def require(self, test: Val) -> None:
        self.b.unless(test, self.fault, likely=True)

    def stop_if(self, test: Val, status: Val | int) -> None:
        with self.b.when(test, rarely=True):
            self.b.store(number(status) if isinstance(status, int) else status, self.status)
            self.b.leave(self.way_out)

    def burn(self, cost: int) -> None:
        """Accounts for some running time, and now and then lets Python handle its signals."""
        b = self.b
        with b.when(b.compare("slt", b.increase(self.fuel, -min(max(cost, 8), FUEL)), 0), rarely=True):
            b.store(number(FUEL), self.fuel)
            self.stop_if(b.compare("ne", b.call("i64", "@poll", WORKSPACE), 0), abi.Status.INTERRUPTED)

    def charge(self) -> None:
        """One loop round or call."""
        self.require(self.b.compare("sge", self.b.increase(self.work, -1), 0))

    def renew_budget(self) -> None:
        if self.has_budget:
            self.b.store(number(limits.WORK), self.work)

    def begin_way_out(self) -> Val:
        """Call once the rest is written. Gives the status."""
        self.b.begin(self.fault)
        self.b.store(number(abi.Status.FAULT), self.status)
        self.b.enter(self.way_out)
        return self.b.load("i64", self.status)
