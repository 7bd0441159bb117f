"""The variables behind `last.NAME`, which keep a parameter of the latest move that had one of that name.

Such a variable has the parameter's type, but the parameter's collection may itself read a `last`. So the types are
found by iterating to a fixed point: guess them, check the collections, and widen the guesses until nothing changes.
"""

from gamedef.dsl import ir
from gamedef.dsl.checking.actions import ActionChecker
from gamedef.dsl.checking.scope import Scope
from gamedef.dsl.checking.type_rules import is_nothing, join
from gamedef.dsl.diagnostics import Mistake, mistake, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.types import NONE, Type, blank, describe, number

MAX_EXTRA_ROUNDS = 8  # of that iteration, beyond one for each name
MAX_INTERDEPENDENT = 32  # names in one iteration


def _join(known: Type, other: Type) -> Type | None:
    """A single value, a set and a bag do not share a variable."""
    return join(known, other) if known == NONE or type(known) is type(other) else None


class LastParameters:
    def __init__(self, actions: ActionChecker) -> None:
        self.actions, self.context = actions, actions.context
        self.variables: dict[str, ir.Variable] = {}
        self._guesses: dict[str, Type] = {}  # empty except during the iteration
        self._inferred: dict[str, Type | None] = {}  # None for a type that never stops growing
        self._clashes: dict[str, str] = {}  # the error message, for a name with unlike types in two actions

    def read(self, scope: Scope, tree: syntax.Name) -> ir.Expression:
        name, known = tree.name, scope.symbols.actions_with_parameter
        if name not in known:
            if self.context.errors.was_dropped("actions") or self.context.errors.failed and not known:
                raise Mistake
            raise mistake("E205", f"no action has a parameter `{name}`", tree.span, suggest(name, known))
        if self._guesses and name not in self._inferred:
            guess = self._guesses.setdefault(name, NONE)
            return ir.Read(guess, ir.Variable(name, guess, (), blank(guess)))
        if name not in self.variables:
            if name not in self._inferred:
                self._infer(scope, name)
            if name in self._clashes:
                raise mistake("E301", self._clashes[name], tree.span, "rename one of the two parameters")
            if self._inferred[name] == NONE and self.context.errors.failed:  # its collection had the error
                raise Mistake
            if not (type := self._inferred[name]):
                help = "keep the value in a variable with a range, or bound it with `min` and `max`"
                raise mistake("E310", f"`last.{name}` grows from other `last`s, so it has no bounds", tree.span, help)
            self._add_variable(name, type)
        return self.context.state.read(self.variables[name])

    def add_unread(self, actions: dict[str, ir.Action]) -> None:
        """Adds a variable for each parameter that the rules never read, as a display or `eval` may read it."""
        for name, owners in self.context.symbols.actions_with_parameter.items():
            types = {owner: b.local.type for owner in owners for b in actions[owner].parameters if b.local.name == name}
            type = self._joined(name, types)
            if name not in self.variables and name not in self._clashes:
                self._add_variable(name, type)

    def _add_variable(self, name: str, type: Type) -> None:
        owners = self.context.symbols.actions_with_parameter[name]
        seen_by = "everyone" if all(self.actions.seen_by(owner, name) == "everyone" for owner in owners) else "nobody"
        self.variables[name] = self.context.state.add(
            f"last.{name}", type, blank(type), role="last", seen_by=seen_by, lasts_turn=True, needed=False
        )

    def _joined(self, name: str, types: dict[str, Type]) -> Type:
        joined: Type = NONE
        first = next(iter(types), "")
        for owner, type in types.items():
            if not (wider := _join(joined, type)):
                self._clashes[name] = f"`{name}` is {describe(joined)} in `{first}`, and {describe(type)} in `{owner}`"
            joined = wider or joined
        return joined

    def _infer(self, scope: Scope, name: str) -> None:
        # The first guess is `none`. If the collection does not check with that, these are tried in turn.
        fallbacks = [*([scope.symbols.cell_type.or_none()] if scope.symbols.grid else []), number(0, 0).or_none()]
        guesses, tried, found = self._guesses, dict[str, int](), dict[str, Type]()
        guesses[name], rounds = NONE, 0
        try:
            while rounds < MAX_EXTRA_ROUNDS + len(guesses) <= MAX_EXTRA_ROUNDS + MAX_INTERDEPENDENT:
                before, rounds = (dict(guesses), dict(tried)), rounds + 1
                for other in list(guesses):
                    self._clashes.pop(other, None)
                    type = self._joined(other, self.actions.parameter_types(scope, other))
                    if not is_nothing(type):
                        guesses[other] = found[other] = _join(found.get(other, NONE), type) or type
                    elif other not in found and tried.setdefault(other, 0) < len(fallbacks):
                        guesses[other] = fallbacks[tried[other]]
                        tried[other] += 1
                if (guesses, tried) == before:
                    self._inferred |= {other: found.get(other, NONE) for other in guesses}
                    return
            self._inferred |= dict.fromkeys(guesses)
        finally:
            guesses.clear()
