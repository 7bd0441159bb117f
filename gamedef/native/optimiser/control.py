"""Rules for locals, branches, exits and calls."""

from gamedef.dsl.types import ListOf, Scalar, SetOf
from gamedef.native.optimiser import build
from gamedef.native.optimiser.effort import effort
from gamedef.native.optimiser.operators import Op
from gamedef.native.optimiser.terms import BOOL, Term, TermFunction, fresh, intern, make, scalar, substitute, walk

MAX_SUBSTITUTED = 400  # the size of a value that may be copied to each use of its local
MAX_SPECIALISED = 40  # copies of one function


def _always_exits(term: Term) -> bool:
    if term.op in (Op.SEQ, Op.LET) and term.args:
        return _always_exits(term.args[-1])
    return term.op is Op.EXIT or term.op is Op.CHOOSE and _always_exits(term.args[1]) and _always_exits(term.args[2])


def _can_substitute(value: Term, body: Term) -> bool:
    return value.pure and value.size <= MAX_SUBSTITUTED and value.uses.isdisjoint(body.touches)


def _local_for(value: Term, declared: Term) -> Term:
    """A new VAR to hold the value in place of `declared`, with the value's own bounds if it is a scalar."""
    return fresh(value.type if isinstance(value.type, Scalar) else declared.type)


def simplify_seq(term: Term) -> Term | None:
    """Flattens it, and drops the parts that have no effect or are never reached."""
    flat = [part for arg in term.args for part in build.statements(arg)]
    has_value = term.args[-1].type is not None
    kept: list[Term] = []
    for part in flat[:-1] if has_value else flat:
        if (part.writes or part.faults) and not (kept and _always_exits(kept[-1])):
            kept += part.args if part.op is Op.RANGE else [part]  # only its ends can fault, and it may be huge
    if has_value:
        kept.append(flat[-1])
    elif kept and kept[-1].type is not None:
        kept.append(build.nothing())
    return kept[0] if len(kept) == 1 else intern(Op.SEQ, term.args[-1].type, *kept)


def simplify_let(term: Term) -> Term | None:
    (value, body), local = term.args, term.local
    if local not in body.uses and local not in body.writes:
        return build.seq(value, body)
    if local not in body.writes:
        if body is local:
            return value
        if _can_substitute(value, body):
            return substitute(body, {local: value})
        if value.faults and body.faults and (check := _repeated_check(value, body)):
            checked = {check: fresh(check.type)}
            inner = build.let(local, substitute(value, checked), substitute(body, checked))
            return build.let(checked[check], check, inner)
        if local.op is Op.MUTABLE or isinstance(value.type, Scalar) and not value.type.covers(local.type):
            tighter = _local_for(value, local)
            return build.let(tighter, value, substitute(body, {local: tighter}))
    elif effort().unroll and (immutable := _without_assignments(local, value, body)) is not None:
        return immutable
    return intern(Op.LET, body.type, value, body, payload=local)


def _repeated_check(value: Term, body: Term) -> Term | None:
    """A NARROW of a state variable that `value` always makes and the body repeats.

    Hoisting it leaves both unable to fault there, which lets other rules apply.
    """
    later, pending = set(walk(body)), [value]
    while pending:
        term = pending.pop()
        if term.op is Op.NARROW and term.args[0].op is Op.READ and not term.args[0].args and term in later:
            return term if term.uses.isdisjoint(value.touches | body.touches) else None
        if term.op in (Op.READ, Op.LOOKUP, Op.NARROW, Op.ADD, Op.SUB, Op.MUL):
            pending += term.args
    return None


def _without_assignments(local: Term, value: Term, body: Term) -> Term | None:
    """The LET of a MUTABLE as a chain of VARs, one for each assignment, where those are outside any loop."""
    statements = build.statements(body)
    at = next(at for at, statement in enumerate(statements) if local in statement.writes)
    first, rest, before = statements[at], statements[at + 1 :], fresh(local.type)
    if first.op is Op.LET and first.local.op is Op.VAR and local not in first.args[0].writes:
        if first.local in value.uses or any(first.local in statement.uses for statement in rest):
            return None
        inner = build.let(local, before, build.seq(first.args[1], *rest))
        onward = build.let(first.local, substitute(first.args[0], {local: before}), inner)
    elif rest and (assigned := _value_after(local, first)) is not None:
        onward = build.let(local, substitute(assigned, {local: before}), build.seq(*rest))
    else:
        return None
    earlier = [substitute(statement, {local: before}) for statement in statements[:at]]
    return build.let(before, value, build.seq(*earlier, onward))


def _value_after(local: Term, statement: Term) -> Term | None:
    """The local's value after a statement that does nothing but assign it."""
    if statement is build.nothing():
        return local
    if statement.op is Op.ASSIGN and statement.local is local:
        return statement.args[0]
    if statement.op is Op.CHOOSE and statement.writes == {local} and isinstance(local.type, Scalar | SetOf):
        condition, then, otherwise = statement.args
        one, other = _value_after(local, then), _value_after(local, otherwise)
        return build.choose(condition, one, other) if one and other else None
    if statement.op is Op.SEQ and statement.writes == {local}:
        first, later = _value_after(local, statement.args[0]), _value_after(local, build.seq(*statement.args[1:]))
        between = fresh(local.type)
        return build.let(between, first, substitute(later, {local: between})) if first and later else None
    if statement.op is Op.LET and not statement.args[0].writes and statement.local.op is Op.VAR:
        inner = _value_after(local, statement.args[1])
        return inner and build.let(statement.local, statement.args[0], inner)
    return None


def simplify_choose(term: Term) -> Term | None:
    condition, then, otherwise = term.args
    if condition.constant:
        return then if condition.value else otherwise
    if then is otherwise:
        return build.seq(condition, then)
    type = then.type
    if isinstance(type, Scalar):
        type = build.join((then.type, otherwise.type))
        if BOOL.covers(type) and otherwise.constant:
            return build.any_of(build.negate(condition), then) if otherwise.value else build.all_of(condition, then)
        if BOOL.covers(type) and then.constant:
            if then.value:
                return build.any_of(condition, otherwise)
            return build.all_of(build.negate(condition), otherwise)
    elif isinstance(type, ListOf):
        longest = max(then.type.longest, otherwise.type.longest)
        elements = (then.type.element, otherwise.type.element)
        type = ListOf(build.join(elements) if isinstance(type.element, Scalar) else type.element, longest)
    if then.op is Op.CHOOSE and then.args[2] is otherwise:
        return build.choose(build.all_of(condition, then.args[0]), then.args[1], otherwise)
    return intern(Op.CHOOSE, type, condition, then, otherwise)


def simplify_while(term: Term) -> Term | None:
    return build.nothing() if term.args[0] is scalar(0) else None


def simplify_block(term: Term) -> Term | None:
    return _without_exits(term.args[0], term.local, None)


def _without_exits(term: Term, label: Term, after: Term | None) -> Term | None:
    """A block's body followed by `after`, with each EXIT turned into a CHOOSE, where that duplicates little code."""
    if label not in term.writes:
        return term if after is None or _always_exits(term) and after.type is None else build.seq(term, after)
    if term.op is Op.EXIT:
        return term.args[0] if term.args else build.nothing()
    if term.op is Op.SEQ:
        for part in reversed(term.args):
            if (after := _without_exits(part, label, after)) is None:
                break
        return after
    if term.op is Op.LET:
        body = _without_exits(term.args[1], label, after)
        return body and build.let(term.local, term.args[0], body)
    if term.op is Op.CHOOSE:
        condition, *branches = term.args
        if after is None or after.size <= 4 or any(map(_always_exits, branches)):
            then, otherwise = (_without_exits(branch, label, after) for branch in branches)
            return build.choose(condition, then, otherwise) if then and otherwise else None
    return None


def inline_call(term: Term) -> Term | None:
    """Specialises the function for its constant arguments, and inlines it if it is small."""
    function, copies = term.function, term.function.specialised
    constants = tuple(argument if argument.constant else None for argument in term.args)
    if any(constants) and (constants in copies or len(copies) < MAX_SPECIALISED) and effort().unroll:
        if constants not in copies:
            pairs = list(zip(function.parameters, constants, strict=True))
            body = substitute(function.body, {parameter: value for parameter, value in pairs if value})
            copies[constants] = TermFunction(tuple(parameter for parameter, value in pairs if not value), body)
        return make(Op.CALL, term.type, *(arg for arg in term.args if not arg.constant), payload=copies[constants])
    if function.body.size > effort().inline:
        return None
    # An argument that is not substituted gets a new local, as another call of the function may lie inside it.
    values, bindings = {}, []
    for parameter, argument in zip(function.parameters, term.args, strict=True):
        if _can_substitute(argument, function.body):
            values[parameter] = argument
        else:
            values[parameter] = _local_for(argument, parameter)
            bindings.append((values[parameter], argument))
    inlined = substitute(function.body, values)
    for local, argument in reversed(bindings):
        inlined = build.let(local, argument, inlined)
    return inlined
