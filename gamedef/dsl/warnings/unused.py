"""Warnings about what a definition declares and never uses. A leading `_` marks a name as unused on purpose."""

import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from itertools import pairwise

from gamedef.dsl import ir
from gamedef.dsl.checking.routines import Routine
from gamedef.dsl.checking.symbols import Kind
from gamedef.dsl.diagnostics import Diagnostic, Mistake, listing, nearest
from gamedef.dsl.load import Definition
from gamedef.dsl.parsing.tokens import tokenize
from gamedef.dsl.program import Decide, rule_roots
from gamedef.dsl.reading.nodes import Node, Text, entries, items, part, text_of, walk
from gamedef.dsl.source import Span
from gamedef.dsl.warnings.runs import RunGraph

# The rules need not mention every player, cell or word of a type.
MEANT_TO_BE_USED = set(Kind) - {Kind.PLAYER, Kind.CELL, Kind.WORD, Kind.INVALID_NAME, Kind.INVALID_WORD}
MAX_SUGGESTIONS = 50


def unused(definition: Definition) -> list[Diagnostic]:
    usage = _UsageAnalysis(definition)
    return [*usage.actions(), *usage.routines(), *usage.names(), *usage.variables(), *usage.locals(), *usage.marks()]


class _UsageAnalysis:
    def __init__(self, definition: Definition) -> None:
        self.program, self.context = definition.program, definition.checker.context
        self.symbols = self.context.symbols
        self.shades_regions = definition.display.layers is None  # the default picture then uses every region
        self.own_file = definition.document.files[0][0]
        self.phases, self.runs = definition.checker.phases, RunGraph(definition)
        audiences = [variable.seen_by for variable in self.program.variables]
        audiences += [who for action in self.program.actions for who in action.seen_by]
        roots = [node for who in audiences if isinstance(who, ir.Function) for node in who.body]
        roots += [node for measure in definition.measures.values() for node in measure.function.body]
        self.nodes = list(ir.walk(*rule_roots(self.program), *roots, into_calls=True))
        self.used = self.symbols.used | {name for name in self.symbols.names if name.startswith("_")}
        # What only an unused `define` or an unchecked routine mentions is not reported as well.
        self.in_unused_parts = {
            word
            for entry in entries(self.context.section("define"))
            if (name := entry.key.text.partition("(")[0].strip()) not in self.symbols.used
            for word in _names_in(entry.value) | _names_in(entry.key) - {name}
        }
        self.unchecked = [routine for routine in self.phases.routines.by_name.values() if not routine.lowered]
        self.in_unused_parts.update(*(_names_in(routine.body) for routine in self.unchecked))
        words = {name for name, symbol in self.symbols.names.items() if symbol.is_word}
        self.used_words = words & (self.used | self.in_unused_parts)
        self._suggestions = 0

    def in_own_file(self, span: Span) -> bool:
        """Whether a place is not in a base. A variant may leave some of its base unused."""
        return span.file.name == self.own_file

    def typo_help(self, name: str, span: Span, peers: dict[str, Span]) -> str:
        """Suggests a similar name of the base: a variant that mistypes one adds a new name, and overrides nothing."""
        self._suggestions += 1
        if not self.in_own_file(span) or self._suggestions > MAX_SUGGESTIONS:
            return ""
        close = nearest(name, (peer for peer, place in peers.items() if not self.in_own_file(place)))
        return f"did you mean to change the base's `{close}`?" if close else ""

    def actions(self) -> Iterator[Diagnostic]:
        routine_of = {written.phase: written.routine for written in self.phases.written}
        offered, idle_offers = set[ir.Action](), dict[str, Routine]()
        for step in (step for step in self.program.steps if isinstance(step, Decide)):
            if (routine := routine_of[step.phase]) and routine in self.runs.idle:
                idle_offers |= {action.name: routine for action in step.actions}
            else:
                offered.update(step.actions)
        for routine in self.unchecked:
            lists = (node for path, node in walk(routine.body) if path[-1:] in (("choose",), ("chance",)))
            idle_offers |= {text_of(name): routine for names in lists for name in items(names)}
        asked = {node.action for node in self.nodes if isinstance(node, ir.Can)}
        peers = {action.name: action.span for action in self.program.actions}
        for action in self.program.actions:
            only_for_can = action in asked and (action.ensure or not action.effect)  # `can` runs all of it
            routine = idle_offers.get(action.name)
            if routine and routine not in self.runs.idle:  # it is unchecked, and kept on purpose
                continue
            if action in offered or only_for_can or action.name.startswith("_"):
                continue
            help = "list it in a phase's `choose` or `chance`, or remove it"
            if not self.in_own_file(action.span):
                help = f"keep the base's choices with `inherit`, or remove it with `actions: {{{action.name}: null}}`"
            help = self.typo_help(action.name, action.span, peers) or help
            message = f"no phase offers the action `{action.name}`"
            if routine:
                message = f"only the routine `{routine.name.name}` offers `{action.name}`, and nothing can run that"
                help = "run the routine, or remove them both"
            yield Diagnostic("W100", message, action.span, help)

    def routines(self) -> Iterator[Diagnostic]:
        peers = {name: routine.name.span for name, routine in self.phases.routines.by_name.items()}
        for routine in self.runs.idle:
            name, span = routine.name.name, routine.name.span
            if self.in_own_file(span):
                help = self.runs.why_idle(routine) or self.typo_help(name, span, peers)
                if not help and self._suggestions <= MAX_SUGGESTIONS:
                    help = self.runs.nearest_word(routine)
                help = help or f"run it in a phase, with `run: {routine.signature}`, or remove it"
                yield Diagnostic("W105", f"nothing can run the routine `{name}`", span, help)
        if not self.runs.idle:  # or else one of those was probably meant
            for caller, words in self.runs.by_word.items():
                if words.labels and not self.runs.targets[caller] and self.in_own_file(caller.span):
                    message = f"no value of `{words.name}` has a routine, so this runs nothing"
                    help = f"write a routine with the name of one: {listing(words.labels)}"
                    yield Diagnostic("W107", message, caller.span, help)

    def names(self) -> Iterator[Diagnostic]:
        names = {name: symbol for name, symbol in self.symbols.names.items() if symbol.kind in MEANT_TO_BE_USED}
        peers = {name: symbol.span for name, symbol in names.items()}
        for name, symbol in names.items():
            if name in self.used or name in self.in_unused_parts or not self.in_own_file(symbol.span):
                continue
            if symbol.kind is Kind.TYPE and not self.is_unused_type(name):
                continue
            if symbol.kind is Kind.REGION and self.shades_regions:
                continue
            help = self.typo_help(name, symbol.span, peers) or f"use it, remove it, or call it `_{name}`"
            _, noun = symbol.description.split(" ", 1)
            yield Diagnostic("W101", f"the {noun} `{name}` is never used", symbol.span, help)

    def is_unused_type(self, name: str) -> bool:
        """Only a type under `types` counts, and a use of one of its words is a use of the type."""
        written = self.context.section("types", name)
        return written is not None and not (_names_in(written) & self.used_words)

    def variables(self) -> Iterator[Diagnostic]:
        written = {node.variable for node in self.nodes if isinstance(node, ir.Store)}
        for variable in self.program.variables:
            name = variable.name
            if variable.role != "state" or variable in written or name not in self.symbols.used:
                continue
            if self.in_own_file(variable.span) and not name.startswith("_") and name not in self.in_unused_parts:
                help = "assign it in a `do`; a value that never changes belongs under `options`, `tables` or `define`"
                yield Diagnostic("W102", f"nothing ever changes `{name}`", variable.span, help)

    def locals(self) -> Iterator[Diagnostic]:
        root = self.context.document.root
        bodies = [entry.value for entry in entries(root.get("define"))]
        sections = ("actions", "setup", "turn", "routines")
        bodies += [node for path, node in walk(root) if path[-1:] == ("do",) and path[0] in sections]
        for body in bodies:
            texts = [text for text in items(body) if isinstance(text, Text)]
            if not self.in_own_file(body.span) or not any("let" in text.text for text in texts):
                continue
            with suppress(Mistake):
                tokens = [token for text in texts for token in tokenize(text)]
                counts = Counter(token.text for token in tokens)
                for keyword, name in pairwise(tokens):
                    if keyword.kind == "let" and counts[name.text] == 1 and not name.text.startswith("_"):
                        help = f"use it, remove it, or call it `_{name.text}`"
                        yield Diagnostic("W101", f"the local `{name.text}` is never used", name.span, help)

    def marks(self) -> Iterator[Diagnostic]:
        board = self.context.section("board")
        drawn = set(text_of(part(board, "map")).split())
        for entry in entries(part(board, "legend")):
            if entry.key.text not in drawn and self.in_own_file(entry.key.span):
                help = "draw it on the `map`, or remove it from the `legend`"
                yield Diagnostic("W103", f"the mark `{entry.key.text}` is not on the map", entry.key.span, help)


def _names_in(node: Node) -> set[str]:
    """Every name that a part of the file mentions."""
    parts = [part for _, part in walk(node)]
    parts += [entry.key for part in parts for entry in entries(part)]
    texts = (part.text for part in parts if isinstance(part, Text))
    return {word for text in texts for word in re.findall(r"[^\s!-/:-@\[-^`{-~]+", text)}
