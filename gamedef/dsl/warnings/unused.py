"""Warnings for what a definition declares and then forgets. A leading `_` says that a name is meant to be unused."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress

from gamedef.dsl import ir
from gamedef.dsl.checking.context import entries, items, part, text_of
from gamedef.dsl.diagnostics import Diagnostic, Mistake, nearest
from gamedef.dsl.load import Definition
from gamedef.dsl.parsing.tokens import tokenize
from gamedef.dsl.program import Decide, Jump, Program, Run
from gamedef.dsl.reading.nodes import Node, Text, walk
from gamedef.dsl.source import Span

# The kinds of name that are declared for the rules to use, unlike a player, a cell or one word of a type.
DECLARED = {
    "an option", "a variable", "a table", "a define", "a type", "a die", "a pack", "a region", "a kind of piece",
    "a neutral piece",
}  # fmt: skip
MOST_SUGGESTIONS = 50


def rules_of(program: Program) -> list[ir.Node]:
    """The roots of all that an engine may run."""
    roots = [node for action in program.actions for node in (*action.parameters, *action.when, *action.effect)]
    roots += [action.ensure for action in program.actions if action.ensure]
    for step in program.steps:
        roots += step.body if isinstance(step, Run) else [step.unless] if isinstance(step, Jump) and step.unless else []
    return list(dict.fromkeys(roots))


def unused(definition: Definition) -> list[Diagnostic]:
    survey = _Survey(definition)
    return [*survey.actions(), *survey.names(), *survey.variables(), *survey.locals(), *survey.marks()]


class _Survey:
    def __init__(self, definition: Definition) -> None:
        self.program, self.context = definition.program, definition.checker.context
        self.shades_regions = definition.display.layers is None
        self.own_file = definition.document.files[0][0]
        self.nodes = list(ir.walk(*rules_of(self.program), into_calls=True))
        self.used = self.context.used | {name for name in self.context.names if name.startswith("_")}
        # What only an unused `define` mentions is not reported as well.
        self.excused = {
            word
            for entry in entries(self.context.section("define"))
            if (name := entry.key.text.partition("(")[0].strip()) not in self.context.used
            for word in _words(entry.value) | _words(entry.key) - {name}
        }
        self._suggestions = 0

    def is_own(self, span: Span) -> bool:
        """A variant may leave some of its base unused."""
        return span.file.name == self.own_file

    def meant(self, name: str, span: Span, fellows: dict[str, Span]) -> str:
        """A variant that mistypes one of its base's names adds a new one, and changes nothing."""
        self._suggestions += 1
        if not self.is_own(span) or self._suggestions > MOST_SUGGESTIONS:
            return ""
        close = nearest(name, (fellow for fellow, place in fellows.items() if not self.is_own(place)))
        return f"did you mean to change the base's `{close}`?" if close else ""

    def actions(self) -> Iterator[Diagnostic]:
        steps = (step for step in self.program.steps if isinstance(step, Decide))
        offered = {offer.action for step in steps for offer in step.offers}
        asked = {node.action for node in self.nodes if isinstance(node, ir.Can)}
        fellows = {action.name: action.span for action in self.program.actions}
        for action in self.program.actions:
            is_a_question = action in asked and (action.ensure or not action.effect)  # all of it serves `can`
            if action in offered or is_a_question or action.name.startswith("_"):
                continue
            remedy = "list it in a phase's `choose` or `chance`, or remove it"
            if not self.is_own(action.span):
                remedy = f"keep the base's choices with `inherit`, or remove it with `actions: {{{action.name}: null}}`"
            remedy = self.meant(action.name, action.span, fellows) or remedy
            yield Diagnostic("W100", f"no phase offers the action `{action.name}`", action.span, remedy)

    def names(self) -> Iterator[Diagnostic]:
        names = {name: known for name, known in self.context.names.items() if known.kind in DECLARED}
        fellows = {name: known.span for name, known in names.items()}
        for name, known in names.items():
            if name in self.used or name in self.excused or not self.is_own(known.span):
                continue
            if (
                known.kind == "a type"
                and not self.is_unused_type(name)
                or known.kind == "a region"
                and self.shades_regions
            ):
                continue
            remedy = self.meant(name, known.span, fellows) or f"use it, remove it, or call it `_{name}`"
            noun = known.kind.partition(" ")[2]
            yield Diagnostic("W101", f"the {noun} `{name}` is never used", known.span, remedy)

    def is_unused_type(self, name: str) -> bool:
        """Only one under `types` is declared for its own sake, and its words are a use of it."""
        written = self.context.section("types", name)
        return written is not None and not (_words(written) & self.word_uses)

    @property
    def word_uses(self) -> set[str]:
        names = self.context.names
        return self.context.once(
            "words used", lambda: {name for name in self.used | self.excused if name in names and names[name].word}
        )

    def variables(self) -> Iterator[Diagnostic]:
        written = {node.variable for node in self.nodes if isinstance(node, ir.Store)}
        for variable in self.program.variables:
            name = variable.name
            if variable.role != "state" or variable in written or name not in self.context.used:
                continue
            if self.is_own(variable.span) and not name.startswith("_") and name not in self.excused:
                remedy = "assign it in a `do`; a value that never changes belongs under `options`, `tables` or `define`"
                yield Diagnostic("W102", f"nothing ever changes `{name}`", variable.span, remedy)

    def locals(self) -> Iterator[Diagnostic]:
        root = self.context.document.root
        bodies = [entry.value for entry in entries(root.get("define"))]
        bodies += [
            node for path, node in walk(root) if path[-1:] == ("do",) and path[0] in ("actions", "setup", "turn")
        ]
        for body in bodies:
            texts = [text for text in items(body) if isinstance(text, Text)]
            if not self.is_own(body.span) or not any("let" in text.text for text in texts):
                continue
            with suppress(Mistake):
                words = [word for text in texts for word in tokenize(text)]
                counts = Counter(word.text for word in words)
                for keyword, name in zip(words, words[1:], strict=False):
                    if keyword.kind == "let" and counts[name.text] == 1 and not name.text.startswith("_"):
                        remedy = f"use it, remove it, or call it `_{name.text}`"
                        yield Diagnostic("W101", f"the local `{name.text}` is never used", name.span, remedy)

    def marks(self) -> Iterator[Diagnostic]:
        board = self.context.section("board")
        drawn = set(text_of(part(board, "map")).split())
        for entry in entries(part(board, "legend")):
            if entry.key.text not in drawn and self.is_own(entry.key.span):
                remedy = "draw it on the `map`, or remove it from the `legend`"
                yield Diagnostic("W103", f"the mark `{entry.key.text}` is not on the map", entry.key.span, remedy)


def _words(node: Node) -> set[str]:
    """Every name that a part of the file mentions."""
    parts = [part for _, part in walk(node)]
    parts += [entry.key for part in parts for entry in entries(part)]
    texts = (part.text for part in parts if isinstance(part, Text))
    return {word for text in texts for word in re.findall(r"[^\s!-/:-@\[-^`{-~]+", text)}
