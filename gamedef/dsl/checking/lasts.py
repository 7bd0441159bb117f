"""The variables behind `last.NAME`, and their types.

A parameter's collection may itself read a `last`. So the types are guessed, and the collections checked again, until
every guess covers what is found.
"""

from typing import TYPE_CHECKING

from gamedef.dsl import ir
from gamedef.dsl.checking.coercion import is_nothing, join_scalars
from gamedef.dsl.diagnostics import Mistake, mistake, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.types import NONE, Scalar, describe, number

if TYPE_CHECKING:
    from gamedef.dsl.checking.actions import Actions

MOST_ROUNDS = 8  # beyond one for each name
MOST_ENTANGLED = 32


class Lasts:
    def __init__(self, actions: "Actions") -> None:
        self.actions, self.context = actions, actions.context
        self.variables: dict[str, ir.Variable] = {}
        self._guesses: dict[str, Scalar] = {}  # empty but during a trial
        self._settled: dict[str, Scalar | None] = {}  # None for one that never stops growing
        self._clashes: dict[str, str] = {}

    def read(self, tree: syntax.Name) -> ir.Expression:
        name, known = tree.name, self.actions.parameter_names
        if name not in known:
            if self.context.was_dropped("actions") or self.context.failed and not known:
                raise Mistake
            raise mistake("E205", f"no action has a parameter `{name}`", tree.span, suggest(name, known))
        if self._guesses and name not in self._settled:
            guess = self._guesses.setdefault(name, NONE)
            return ir.Read(guess, ir.Variable(name, guess, (), None))
        if name not in self.variables:
            if name not in self._settled:
                self._settle(name)
            if name in self._clashes:
                raise mistake("E301", self._clashes[name], tree.span, "rename one of the two parameters")
            if not (type := self._settled[name]):
                help = "keep the value in a variable with a range, or bound it with `min` and `max`"
                raise mistake("E310", f"`last.{name}` grows from other `last`s, so it has no bounds", tree.span, help)
            self._keep(name, type)
        return self.context.read(self.variables[name])

    def keep_unread(self, actions: dict[str, ir.Action]) -> None:
        """A `last` for every other parameter that has one type, for `eval` and displays."""
        for name, owners in self.actions.parameter_names.items():
            found = {
                owner: [b.local.type for b in actions[owner].parameters if b.local.name == name] for owner in owners
            }
            type = self._joined(
                name, {owner: types[0] for owner, types in found.items() if isinstance(types[0], Scalar)}
            )
            if name not in self.variables and name not in self._clashes:
                self._keep(name, type)

    def _keep(self, name: str, type: Scalar) -> None:
        public = all(self.actions.seen_by(owner) == "everyone" for owner in self.actions.parameter_names[name])
        seen_by = "everyone" if public else "nobody"
        self.variables[name] = self.context.add_variable(
            f"last.{name}", type, None, role="last", seen_by=seen_by, lasts_turn=True, needed=False
        )

    def _joined(self, name: str, types: dict[str, Scalar]) -> Scalar:
        joined, first = NONE, next(iter(types), "")
        for owner, type in types.items():
            if not (wider := join_scalars(joined, type)):
                self._clashes[name] = f"`{name}` is {describe(joined)} in `{first}`, and {describe(type)} in `{owner}`"
            joined = wider or joined
        return joined

    def _settle(self, name: str) -> None:
        # What to try, in turn, for a collection that makes no sense with a `last` that is only ever `none`.
        starts = [*([self.context.cell_type.or_none()] if self.context.grid else []), number(0, 0).or_none()]
        guesses, tried, found = self._guesses, dict[str, int](), dict[str, Scalar]()
        guesses[name], rounds = NONE, 0
        try:
            while rounds < MOST_ROUNDS + len(guesses) <= MOST_ROUNDS + MOST_ENTANGLED:
                before, rounds = (dict(guesses), dict(tried)), rounds + 1
                for other in list(guesses):
                    self._clashes.pop(other, None)
                    type = self._joined(other, self.actions.trial_types(other))
                    if not is_nothing(type):
                        guesses[other] = found[other] = join_scalars(found.get(other, NONE), type) or type
                    elif other not in found and tried.setdefault(other, 0) < len(starts):
                        guesses[other] = starts[tried[other]]
                        tried[other] += 1
                if (guesses, tried) == before:
                    self._settled |= {other: found.get(other, NONE) for other in guesses}
                    return
            self._settled |= dict.fromkeys(guesses)
        finally:
            guesses.clear()
