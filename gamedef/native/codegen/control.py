"""Emits locals, branches, blocks and calls."""

from gamedef.native.codegen import memory
from gamedef.native.codegen.builder import FALSE, TRUE, ZERO, Val
from gamedef.native.codegen.emitter import Emitter
from gamedef.native.codegen.frame import SCRATCH, WORKSPACE, FunctionFrame
from gamedef.native.codegen.memory import llvm_type
from gamedef.native.layout import size_in_bytes
from gamedef.native.optimiser import checks
from gamedef.native.optimiser.caching import worth_caching
from gamedef.native.optimiser.effort import effort
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import FREE_ROUNDS, Term, walk

RESULT = Val("ptr", "%result")  # where a called function puts a bag or a list that it returns
MAX_UNCHECKED = 8  # terms


def emit_let(e: Emitter, term: Term) -> Val:
    (initial, body), local = term.args, term.local
    if local.op is Op.VAR:
        bound = e.snapshot(initial, body.touches)
    else:
        value = e.value(initial)
        bound = e.frame.allocate(size_in_bytes(local.type)) if value.type == "ptr" else e.b.slot(value.type)
        memory.store(e.b, local.type, value, bound)
    with e.binding(local, bound):
        return e.emit(body)


def emit_seq(e: Emitter, term: Term) -> Val:
    result = ZERO
    for part in term.args:
        result = e.emit(part)
    return result


def emit_choose(e: Emitter, term: Term) -> Val:
    b, (condition, *branches) = e.b, term.args
    test = e.test(condition)
    if term.type is not None and e.can_speculate(*branches):
        return b.select(test, *e.values(branches))
    labels, after, incoming = (b.label(), b.label()), b.label(), []
    b.branch_once(test, *labels)
    for label, branch in zip(labels, branches, strict=True):
        b.begin(label)
        with e.scope():
            incoming.append((e.value(branch), b.block))
        b.jump(after)
    b.begin(after)
    e.forget(term.writes)
    return ZERO if term.type is None else b.phi(incoming)


def emit_logic(e: Emitter, term: Term) -> Val:
    """AND or OR, with a branch only before an operand that is costly or unsafe to compute needlessly."""
    operands, is_or = list(term.args), term.op is Op.OR
    if e.needed_soon and not term.faults:
        operands.sort(key=lambda operand: e.needed_soon.isdisjoint(walk(operand)))
    b, result = e.b, e.test(operands[0])
    after, incoming, before_branching = b.label(), [], None
    for operand in operands[1:]:
        if e.can_speculate(operand):
            result = b.op("or" if is_or else "and", result, e.test(operand))
            continue
        # This pays only where it leaves a long condition with no branch at all.
        is_only_branch = before_branching is None and operand is operands[-1] and len(operands) > 2
        if is_only_branch and (merged := _without_branch(e, operand, result, is_or)) is not None:
            result = merged
            continue
        if before_branching is None:
            before_branching, e.available = e.available, dict(e.available)
        incoming.append((TRUE if is_or else FALSE, b.block))
        onward = b.label()
        b.branch(result, *((after, onward) if is_or else (onward, after)))
        b.begin(onward)
        result = e.test(operand)
    if before_branching is None:
        return result
    incoming.append((result, b.block))
    b.enter(after)
    e.available = before_branching
    return b.phi(incoming)


def _without_branch(e: Emitter, operand: Term, so_far: Val, is_or: bool) -> Val | None:
    """Adds a cheap operand that has checks. The only branch is for a check that fails and matters, which is rare."""
    if not operand.faults or operand.touches or operand.size > MAX_UNCHECKED or not effort().unroll:
        return None
    found = checks.unchecked(operand, frozenset())
    if not found or not e.can_speculate(*found):
        return None
    b, (passes, holds) = e.b, map(e.test, found)
    result = b.variable(b.op("or" if is_or else "and", so_far, holds))
    with b.when(b.op("and", b.invert(so_far) if is_or else so_far, b.invert(passes)), rarely=True), e.scope():
        b.store(e.test(operand), result)
    return b.load("i1", result)


def emit_block(e: Emitter, term: Term) -> Val:
    b, outer = e.b, e.exits.get(term.local)  # inlining can nest a block in a copy of itself
    after, result = e.exits[term.local] = b.label(), b.slot(llvm_type(term.type))
    with e.scope(term.writes):
        value = e.value(term.args[0])
        if term.type is not None:
            b.store(value, result)
    b.enter(after)
    e.exits[term.local] = outer or (after, result)
    return ZERO if term.type is None else b.load(llvm_type(term.type), result)


def emit_exit(e: Emitter, term: Term) -> None:
    after, result = e.exits[term.local]
    for value in e.values(term.args):
        e.b.store(value, result)
    e.b.leave(after)


def emit_call(e: Emitter, term: Term) -> Val:
    b, frame, body, type = e.b, e.frame, term.function.body, llvm_type(term.type)
    arguments = [e.snapshot(argument, body.touches) for argument in term.args]
    result = frame.allocate(size_in_bytes(term.type) if type == "ptr" else 0)
    if term.rounds > FREE_ROUNDS:
        frame.count_work()
        frame.use_fuel(term.cost)
    if term.function not in frame.unit.functions:
        _write_function(e, term)
    symbol = frame.unit.functions[term.function]
    pair = b.call(f"{{{type}, i64}}", symbol, frame.state, WORKSPACE, SCRATCH, result, *arguments)
    if body.faults or body.rounds:
        status = b.emit("i64", f"extractvalue {pair}, 1")
        frame.stop_if(b.compare("ne", status, 0), status)
    e.wrote(*term.writes)
    return b.emit(type, f"extractvalue {pair}, 0")


def _write_function(caller: Emitter, call: Term) -> None:
    """Writes the function that a CALL calls. It returns a pair of its value and a status."""
    function, unit, pair = call.function, caller.frame.unit, f"{{{llvm_type(call.type)}, i64}}"
    symbol = unit.functions[function] = f"@routine{len(unit.functions)}"
    values = [Val(llvm_type(local.type), f"%p{at}") for at, local in enumerate(function.parameters)]
    parameters = ", ".join(["ptr %state", "ptr %workspace", "ptr %scratch", *map(str, (RESULT, *values))])
    frame = FunctionFrame(unit, f"internal {pair} {symbol}({parameters}) nounwind noinline")
    e, b = Emitter(frame, caller.dispatch), frame.b
    e.locals.update(zip(function.parameters, values, strict=True))
    e.cache(worth_caching([(function.body, ())]))
    result = e.value(function.body)
    if llvm_type(call.type) == "ptr":
        memory.store(b, call.type, result, RESULT)
        result = RESULT
    b.do(f"ret {b.emit(pair, f'insertvalue {pair} zeroinitializer, {result}, 0')}")
    b.do(f"ret {b.emit(pair, f'insertvalue {pair} zeroinitializer, {frame.begin_exit()}, 1')}")
    b.finish()
