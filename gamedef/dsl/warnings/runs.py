"""Which routines can run which, and why one can never run."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property

from gamedef.dsl.checking.routines import Caller, Routine
from gamedef.dsl.checking.type_rules import innermost
from gamedef.dsl.diagnostics import nearest
from gamedef.dsl.load import Definition
from gamedef.dsl.types import Words


class RunGraph:
    """A `run` with a word counts for every word of its type, since another setting of the options may give any."""

    def __init__(self, definition: Definition) -> None:
        routines, self._symbols = definition.checker.phases.routines, definition.checker.symbols
        self._routines, self._callers = routines.by_name, routines.callers
        types = {caller: innermost(caller.written[0].type).words for caller in self._callers if caller.by_word}
        self.by_word = {caller: words for caller, words in types.items() if words}
        plain = {name: routine for name, routine in self._routines.items() if not routine.parameters}
        named = {words: {plain[name] for name in plain.keys() & words.labels} for words in {*self.by_word.values()}}
        self.targets = {
            caller: named[self.by_word[caller]] if caller.by_word else {*caller.targets.values()}
            for caller in self._callers
        }
        self._inside: dict[Routine | None, list[Caller]] = defaultdict(list)
        for caller in self._callers:
            self._inside[caller.inside].append(caller)

    def reached(self, callers: Iterable[Caller]) -> set[Routine]:
        """The routines that these may run, directly or through others."""
        found, pending = set[Routine](), list(callers)
        while pending:
            found |= (new := self.targets[pending.pop()] - found)
            pending += [caller for routine in new for caller in self._inside[routine]]
        return found

    @cached_property
    def idle(self) -> dict[Routine, None]:
        """The routines that nothing can run, in order. One whose name starts with `_` counts as run."""
        kept = [routine for name, routine in self._routines.items() if name.startswith("_")]
        live = self.reached(caller for start in (None, *kept) for caller in self._inside[start]).union(kept)
        pending = [routine for routine in kept if not routine.lowered]
        while pending:  # these have no callers inside, as they were not checked
            new = set(pending.pop().named) - live
            live |= new | self.reached(caller for routine in new for caller in self._inside[routine])
            pending += new
        return dict.fromkeys(routine for routine in self._routines.values() if routine not in live)

    @cached_property
    def _idle_callers(self) -> dict[Routine, Routine]:
        found = {callee: routine for routine in self.idle for callee in routine.named}
        for routine in self.idle:
            for caller in self._inside[routine]:
                found |= {callee: routine for callee in self.targets[caller] if callee is not routine}
        return found

    def why_idle(self, routine: Routine) -> str:
        """Help for a routine whose name is not mistyped, or else nothing."""
        name, words = routine.name.name, self._words_with(routine.name.name)
        if caller := self._idle_callers.get(routine):
            return f"only `{caller.name.name}` runs it, and nothing can run that"
        if words and routine.parameters and words in self.by_word.values():
            return f"a word runs only a routine without parameters: make it `{name}`, and keep the values in variables"
        if words:
            example = "last.NAME" if not routine.parameters else routine.signature
            return f"no phase runs the routine of a value of `{words.name}`: add one with `run: {example}`"
        return ""

    def _words_with(self, name: str) -> Words | None:
        symbol = self._symbols.names.get(name)
        return innermost(symbol.meaning().type).words if symbol and symbol.is_word else None

    def nearest_word(self, routine: Routine) -> str:
        """Help that names the word, with no routine of its own, which was probably meant."""
        run = [label for words in dict.fromkeys(self.by_word.values()) for label in words.labels]
        words = run or [name for name, symbol in self._symbols.names.items() if symbol.is_word]
        close = nearest(routine.name.name, (word for word in words if word not in self._routines))
        return f"did you mean `{close}`?" if close else ""
