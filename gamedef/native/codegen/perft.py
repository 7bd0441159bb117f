"""Emits `perft`, which walks the tree of moves with `list` and `play`.

    int64 perft(Workspace *, int64 *counts, int64 depth, list, play)

Its stack is `Workspace.trace`, of `trace_capacity` bytes, and begins with the root's frame. A frame holds its parent's
offset, its number of moves, how many of them have been played, a state, and the moves. `Workspace.traced` is left at
the offset of the frame in which it stopped.
"""

from gamedef.native import abi
from gamedef.native.codegen.builder import ZERO, Val, number
from gamedef.native.codegen.frame import WORKSPACE, CompilationUnit, FunctionFrame

PARENT, COUNT, PLAYED, STATE = 0, 8, 16, 24


def write_perft(unit: CompilationUnit) -> None:
    frame = FunctionFrame(unit, "i64 @perft(ptr %workspace, ptr %counts, i64 %depth, ptr %list, ptr %play) nounwind")
    b, state_bytes, stride = frame.b, unit.layout.size, 8 * unit.layout.move_int64s
    stack, capacity = b.load("ptr", frame.field("trace")), b.load("i64", frame.field("trace_capacity"))
    offset, level = frame.field("traced"), b.variable(ZERO)
    expand, advance, retreat = b.label(), b.label(), b.label()

    def top(field: int) -> Val:
        return b.at(b.at(stack, b.load("i64", offset)), field)

    b.enter(expand)
    frame.use_fuel(state_bytes // 8 + 200)
    is_last = b.compare("eq", b.op("add", b.load("i64", level), 1), Val("i64", "%depth"))
    spare = b.op("sub", b.op("sub", capacity, b.load("i64", offset)), 2 * (STATE + state_bytes))
    max_moves = b.select(is_last, ZERO, b.op("sdiv", spare, stride))
    count = b.call("i64", "%list", top(STATE), WORKSPACE, top(STATE + state_bytes), max_moves)
    frame.stop_if(b.compare("slt", count, 0), count)
    b.increase(b.at(Val("ptr", "%counts"), b.load("i64", level), 8), count)
    b.jump_unless(b.invert(is_last), retreat)
    frame.stop_if(b.op("or", b.compare("sgt", count, max_moves), b.compare("slt", spare, 0)), abi.Status.STACK_FULL)
    b.store(count, top(COUNT))
    b.store(ZERO, top(PLAYED))

    b.enter(advance)
    played, count, parent = b.load("i64", top(PLAYED)), b.load("i64", top(COUNT)), b.load("i64", offset)
    b.jump_unless(b.compare("slt", played, count), retreat)
    b.store(b.op("add", played, 1), top(PLAYED))
    state, move = top(STATE), b.at(top(STATE + state_bytes + 8), played, stride)
    b.increase(offset, b.op("add", b.op("mul", count, stride), STATE + state_bytes))
    b.increase(level, 1)
    b.store(parent, top(PARENT))
    b.copy(top(STATE), state, state_bytes)
    status = b.call("i64", "%play", top(STATE), WORKSPACE, move)
    frame.stop_if(b.compare("slt", status, 0), status)
    b.jump(expand)

    b.begin(retreat)
    b.jump_unless(b.compare("sge", b.increase(level, number(-1)), 0), frame.exit)
    b.store(b.load("i64", top(PARENT)), offset)
    b.jump(advance)
    b.do(f"ret {frame.begin_exit()}")
    b.finish()
