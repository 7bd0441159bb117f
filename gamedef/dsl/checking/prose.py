"""Checks the text for players: `rules`, each `says` and `asks`, and the display's `spellings`."""

from functools import partial

from gamedef.dsl import ir
from gamedef.dsl.checking.builders import function_of
from gamedef.dsl.checking.presentation import PresentationChecker
from gamedef.dsl.checking.routines import Caller
from gamedef.dsl.checking.secrecy import first_secret
from gamedef.dsl.checking.templates import TemplateChecker
from gamedef.dsl.diagnostics import Mistake, mistake, shortened, suggest
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.prose import Prose, RoutineCall, Template
from gamedef.dsl.reading.nodes import Entry, Node, items, part, text_of
from gamedef.dsl.types import Scalar


class ProseChecker(PresentationChecker):
    def check(self) -> Prose:
        root, lowered, prose = self.document.root, self.checker.phases, Prose()
        prose.rules = self._optional_entries(root.get("rules"), lambda entry: self.template(entry.value, constant=True))
        for name, action in lowered.actions.items():
            if says := part(root, "actions", name, "says"):
                with self._optional_part(says):
                    prose.actions[name] = self.template(says, action)
            asked = self._optional_entries(part(root, "actions", name, "asks"), partial(_question, action))
            prose.questions |= {(name, parameter): question for parameter, question in asked.items()}
        for written in lowered.written:
            if says := written.node.get("says"):
                with self._optional_part(says):
                    prose.phases[written.phase] = TemplateChecker(written.scope, None, False).check(says)
            if written.caller:
                prose.runs[written.phase] = self._routine_call(written.caller, written.body)
        prose.copies_of_active = self._copies_of_active()
        for index, rule in enumerate(items(root.get("end"))):
            if says := part(rule, "says"):
                with self._optional_part(says):
                    prose.ends[index] = self.template(says)
            elif not self.errors.failed and (score := self._score(part(rule, "winner"))):
                prose.scores[index] = score
        prose.spellings = self._optional_entries(part(root, "display", "spellings"), self._spellings)
        return prose

    def _routine_call(self, caller: Caller, node: Node) -> RoutineCall:
        names = {value: routine.name.name for value, routine in caller.targets.items()}
        secrets = tuple(bool(first_secret(self.checker.context.state, value)) for value in caller.written)
        return RoutineCall(caller.span, node.span, names, caller.by_word, tuple(caller.values), secrets)

    def _copies_of_active(self) -> set[ir.Variable]:
        routines, found = self.checker.phases.routines.by_name.values(), {self.checker.context.state.active}
        callers = {routine.lowered.me: routine.callers for routine in routines if routine.lowered}
        found |= set(callers)
        while others := {
            me
            for me in found & set(callers)
            if not all(isinstance(caller.me, ir.Read) and caller.me.variable in found for caller in callers[me])
        }:
            found -= others
        return found

    def _spellings(self, entry: Entry) -> list[Template]:
        name, actions = entry.key.text, self.checker.phases.actions
        if name not in actions:
            if part(self.document.root, "actions", name) or self.errors.was_dropped("actions", name):
                raise Mistake  # the action's own mistake has been reported
            raise mistake("E702", f"there is no action `{shortened(name)}`", entry.key.span, suggest(name, actions))
        checked = []
        for node in items(entry.value):
            with self._optional_part(node):
                checked.append(self.template(node, actions[name]))
        return checked

    def template(self, node: Node, action: ir.Action | None = None, constant: bool = False) -> Template:
        return TemplateChecker(self.checker.scope, action, constant).check(node)

    def _score(self, winner: Node | None) -> ir.Function | None:
        """For `best(NUMBER for p in players)` or `… in team`, that number, as a function of `me`, `viewer` and `p`."""
        match winner and parse_expression(winner):
            case syntax.Call(function=syntax.Name(name="best"), arguments=[syntax.Generator() as scores]):
                element, (binding, *others) = scores.element, scores.bindings
            case _:
                return None
        player = self.symbols.player_type
        sides = {"players": player} | ({"team": self.symbols.team_type} if self.symbols.teams else {})
        if others or binding.filters or binding.source.span.text not in sides:
            return None
        if isinstance(element, syntax.Unary) and element.operator == "-":  # the lowest score wins
            element = element.operand
        (me, scope), side = self.checker.scope.for_function(), sides[binding.source.span.text]
        parameters = [me, ir.Local("viewer", player.or_none()), scope.bind(binding.name.name, side)]
        value = scope.value(element)
        is_number = isinstance(value.type, Scalar) and not value.type.words
        return function_of("score", parameters, (ir.Return(value),), value.type, value.span) if is_number else None


def _question(action: ir.Action, entry: Entry) -> str:
    names = [binding.local.name for binding in action.parameters]
    if entry.key.text not in names:
        message = f"`{action.name}` has no parameter `{shortened(entry.key.text)}`"
        raise mistake("E711", message, entry.key.span, suggest(entry.key.text, names) if names else "remove `asks`")
    return text_of(entry.value)
