"""Rules for locals, branches, exits and calls."""

from gamedef.dsl.types import ListOf, Scalar, SetOf
from gamedef.native.optimiser import forms
from gamedef.native.optimiser.terms import BOOL, Routine, Term, effort, fresh, make, raw, rule, scalar, substitute, walk

LARGEST_SUBSTITUTED = 400
MOST_COPIES = 40  # of one routine


def _leaves(term: Term) -> bool:
    """Whether a statement always ends in an exit."""
    if term.op in ("seq", "let") and term.args:
        return _leaves(term.args[-1])
    return term.op == "exit" or term.op == "choose" and _leaves(term.args[1]) and _leaves(term.args[2])


@rule("seq")
def _seq(term: Term) -> Term | None:
    flat = [part for arg in term.args for part in (arg.args if arg.op == "seq" else (arg,))]
    has_value = term.args[-1].type is not None
    kept: list[Term] = []
    for part in flat[:-1] if has_value else flat:
        if (part.writes or part.faults) and not (kept and _leaves(kept[-1])):
            kept += part.args if part.op == "range" else [part]  # only its ends can fault, and it may be endless
    if has_value:
        kept.append(flat[-1])
    elif kept and kept[-1].type is not None:
        kept.append(forms.nothing())
    return kept[0] if len(kept) == 1 else raw("seq", term.args[-1].type, *kept)


@rule("let")
def _let(term: Term) -> Term | None:
    (value, body), variable = term.args, term.data
    if variable not in body.uses and variable not in body.writes:
        return forms.seq(value, body)
    if variable not in body.writes:
        if body is variable:
            return value
        if value.pure and value.size <= LARGEST_SUBSTITUTED and value.uses.isdisjoint(body.touches):
            return substitute(body, {variable: value})
        if value.faults and body.faults and (checked := _checked_again(value, body)):
            known = {checked: fresh("var", checked.type)}
            return forms.let(
                known[checked], checked, forms.let(variable, substitute(value, known), substitute(body, known))
            )
        if variable.op == "mutable" or isinstance(value.type, Scalar) and not value.type.covers(variable.type):
            fixed = fresh("var", value.type if isinstance(value.type, Scalar) else variable.type)
            return forms.let(fixed, value, substitute(body, {variable: fixed}))
    elif effort().unroll and (straight := _straightened(variable, value, body)) is not None:
        return straight
    return raw("let", body.type, value, body, data=variable)


def _checked_again(value: Term, body: Term) -> Term | None:
    """A check of the state that `value` always makes and the body repeats. Made once, it hinders no other rule."""
    later, pending = set(walk(body)), [value]
    while pending:
        term = pending.pop()
        if term.op == "fit" and term.args[0].op == "read" and not term.args[0].args and term in later:
            return term if term.uses.isdisjoint(value.touches | body.touches) else None
        if term.op in ("read", "lookup", "fit", "+", "-", "*"):
            pending += term.args
    return None


def _straightened(variable: Term, value: Term, body: Term) -> Term | None:
    """A mutable local as a chain of fixed ones, where it is assigned outside any loop."""
    statements = body.args if body.op == "seq" else (body,)
    at = next(at for at, statement in enumerate(statements) if variable in statement.writes)
    first, rest, now = statements[at], statements[at + 1 :], fresh("var", variable.type)
    if first.op == "let" and first.data.op == "var" and variable not in first.args[0].writes:
        if first.data in value.uses or any(first.data in statement.uses for statement in rest):
            return None
        inner = forms.let(variable, now, forms.seq(first.args[1], *rest))
        onward = forms.let(first.data, substitute(first.args[0], {variable: now}), inner)
    elif rest and (assigned := _assigned(variable, first)) is not None:
        onward = forms.let(variable, substitute(assigned, {variable: now}), forms.seq(*rest))
    else:
        return None
    return forms.let(
        now, value, forms.seq(*(substitute(earlier, {variable: now}) for earlier in statements[:at]), onward)
    )


def _assigned(variable: Term, statement: Term) -> Term | None:
    """The variable's value after a statement that does nothing but assign it."""
    if statement is forms.nothing():
        return variable
    if statement.op == "assign" and statement.data is variable:
        return statement.args[0]
    if statement.op == "choose" and statement.writes == {variable} and isinstance(variable.type, Scalar | SetOf):
        condition, then, otherwise = statement.args
        one, other = _assigned(variable, then), _assigned(variable, otherwise)
        return forms.choose(condition, one, other) if one and other else None
    if statement.op == "seq" and statement.writes == {variable}:
        first, later = _assigned(variable, statement.args[0]), _assigned(variable, forms.seq(*statement.args[1:]))
        then = fresh("var", variable.type)
        return forms.let(then, first, substitute(later, {variable: then})) if first and later else None
    if statement.op == "let" and not statement.args[0].writes and statement.data.op == "var":
        inner = _assigned(variable, statement.args[1])
        return inner and forms.let(statement.data, statement.args[0], inner)
    return None


@rule("choose")
def _choose(term: Term) -> Term | None:
    condition, then, otherwise = term.args
    if condition.constant:
        return then if condition.data else otherwise
    if then is otherwise:
        return forms.seq(condition, then)
    type = then.type
    if isinstance(type, Scalar):
        type = forms.join((then.type, otherwise.type))
        if BOOL.covers(type) and otherwise.constant:
            return forms.either(forms.negate(condition), then) if otherwise.data else forms.every(condition, then)
        if BOOL.covers(type) and then.constant:
            return forms.either(condition, otherwise) if then.data else forms.every(forms.negate(condition), otherwise)
    elif isinstance(type, ListOf):
        longest = max(then.type.longest, otherwise.type.longest)
        elements = (then.type.element, otherwise.type.element)
        type = ListOf(forms.join(elements) if isinstance(type.element, Scalar) else type.element, longest)
    if then.op == "choose" and then.args[2] is otherwise:
        return forms.choose(forms.every(condition, then.args[0]), then.args[1], otherwise)
    return raw("choose", type, condition, then, otherwise)


@rule("while")
def _while(term: Term) -> Term | None:
    return forms.nothing() if term.args[0] is scalar(0) else None


@rule("block")
def _block(term: Term) -> Term | None:
    return _without_exits(term.args[0], term.data, None)


def _without_exits(term: Term, label: Term, after: Term | None) -> Term | None:
    """A block's body followed by `after`, with each exit turned into a branch, where that repeats no code."""
    if label not in term.writes:
        return term if after is None or _leaves(term) and after.type is None else forms.seq(term, after)
    if term.op == "exit":
        return term.args[0] if term.args else forms.nothing()
    if term.op == "seq":
        for part in reversed(term.args):
            if (after := _without_exits(part, label, after)) is None:
                break
        return after
    if term.op == "let":
        body = _without_exits(term.args[1], label, after)
        return body and forms.let(term.data, term.args[0], body)
    if term.op == "choose":
        condition, *branches = term.args
        if after is None or after.size <= 4 or any(map(_leaves, branches)):
            then, otherwise = (_without_exits(branch, label, after) for branch in branches)
            return forms.choose(condition, then, otherwise) if then and otherwise else None
    return None


@rule("call")
def _call(term: Term) -> Term | None:
    routine, arguments = term.data, term.args
    constants = tuple(argument if argument.constant else None for argument in arguments)
    if any(constants) and (constants in routine.copies or len(routine.copies) < MOST_COPIES) and effort().unroll:
        if constants not in routine.copies:
            pairs = list(zip(routine.parameters, constants, strict=True))
            body = substitute(routine.body, {parameter: value for parameter, value in pairs if value})
            routine.copies[constants] = Routine(tuple(parameter for parameter, value in pairs if not value), body)
        copy = routine.copies[constants]
        return make("call", term.type, *(argument for argument in arguments if not argument.constant), data=copy)
    if routine.body.size > effort().inline:
        return None
    # An argument that is not substituted gets a local of its own, as another call of the routine may lie inside it.
    values, held = {}, []
    for parameter, argument in zip(routine.parameters, arguments, strict=True):
        if argument.pure and argument.size <= LARGEST_SUBSTITUTED and argument.uses.isdisjoint(routine.body.touches):
            values[parameter] = argument
        else:
            values[parameter] = fresh("var", argument.type if isinstance(argument.type, Scalar) else parameter.type)
            held.append((values[parameter], argument))
    inlined = substitute(routine.body, values)
    for variable, argument in reversed(held):
        inlined = forms.let(variable, argument, inlined)
    return inlined
