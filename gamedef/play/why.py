"""Why a move is not legal: the narrowest part of the definition that forbids it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import Diagnostic, listing, printable
from gamedef.dsl.evaluator import RUN, Frame
from gamedef.dsl.limits import INT_MAX
from gamedef.dsl.program import Fault
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, Scalar, SetOf, Value, format_value
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move
from gamedef.runtime.visibility import REFEREE, Secret

MAX_QUOTE_LENGTH = 100


@dataclass(frozen=True)
class Reason:
    message: str
    span: Span  # of what is to blame
    notes: tuple[str, ...] = ()  # the values involved, and the `define`s through which it was reached

    def __str__(self) -> str:
        return f"{self.message} ({line_of(self.span)})"

    def excerpt(self) -> str:
        """The place, its line and the notes, as a diagnostic shows them."""
        return str(Diagnostic("", "", self.span, notes=self.notes)).partition("\n")[2]


def why_not(state: GameState, move: Move, reveal: bool = False) -> Reason | None:
    """What forbids the player to move from playing a move, which may lack its last arguments.

    None if nothing does. Unless `reveal`, the search stops at anything that the player may not see.
    """
    step, action = state.decision, move.action
    assert step
    if action not in step.actions:
        choices = listing(each.name for each in step.actions)
        return Reason(f"`{action.name}` is not on offer now, only {choices}", step.phase.span)
    try:
        return _Explainer(state, reveal).explain_move(move)
    except Secret:
        return Reason("the reason depends on a secret", action.span)
    except Fault:  # the engine need not try parameters in the order that was typed
        return Reason("the rules cannot be worked out for it", action.span)


def why_false(state: GameState, condition: ir.Function) -> Reason | None:
    """The part to blame if a rule example's expression is false. It shows even secret or long values, and may fault."""
    (body,) = condition.body
    assert isinstance(body, ir.Return) and body.value
    test = body.value if body.value.type == BOOL else ir.Truth(BOOL, body.value, span=body.value.span)
    explainer = _Explainer(state, reveal=True, max_value_length=INT_MAX)
    return explainer.explain_all([test], {RUN: explainer.position, condition.parameters[0]: state.me})


def quoted(span: Span) -> str:
    text = printable(" ".join(span.text.split()))
    return f"`{text}`" if len(text) <= MAX_QUOTE_LENGTH else f"`{text[:MAX_QUOTE_LENGTH]}…`"


def line_of(span: Span) -> str:
    return f"{printable(PurePath(span.file.name).name)}:{span.line}"


class _Explainer:
    """Evaluates a failed condition part by part, to find the part that is to blame."""

    def __init__(self, state: GameState, reveal: bool, max_value_length: int = MAX_QUOTE_LENGTH) -> None:
        self.max_value_length = max_value_length
        self.evaluator = state.game.visibility.evaluator(REFEREE if reveal else state.me)
        self.me = state.me
        self.position = MutablePosition(state.position)
        self.call_notes: list[str] = []  # one for each `define` that was stepped into

    def explain_move(self, move: Move) -> Reason | None:
        action = move.action
        frame: Frame = {RUN: self.position, action.me: self.me}
        for argument in move.arguments:
            binding = argument.parameter
            for item, word in zip(argument.items, argument.words, strict=True):
                if not self.contains(binding.source, frame, item):
                    return self.explain_member(binding.source, frame, item, word, wanted=True)
            frame[binding.local] = argument.value
            if reason := self.explain_all(binding.filters, frame):
                return reason
        if not move.is_complete:
            unbound = {binding.local for binding in action.parameters[len(move.arguments) :]}
            return self.explain_all([condition for condition in action.when if not _reads(condition, unbound)], frame)
        if reason := self.explain_all(action.when, frame):
            return reason
        if action.ensure:
            self.evaluator.block(action.effect)(frame)
            if reason := self.explain_all([action.ensure], frame):
                return Reason(f"after it, {reason.message}", reason.span, reason.notes)
        return None

    def value(self, node: ir.Expression, frame: Frame) -> Value:
        return self.evaluator.code(node)(frame)

    def contains(self, collection: ir.Expression, frame: Frame, value: int) -> bool:
        return value in self.evaluator.items(collection)(frame)

    def explain_all(self, conditions: Sequence[ir.Expression], frame: Frame) -> Reason | None:
        failed = next((condition for condition in conditions if not self.value(condition, frame)), None)
        return self.explain_condition(failed, frame, wanted=True) if failed else None

    def explain_condition(self, node: ir.Expression, frame: Frame, wanted: bool) -> Reason:
        """Given that the condition's truth is not what is `wanted`, the one part of it that is to blame."""
        if isinstance(node, ir.Logic) and (node.operator == "and") == wanted and _has_source_parts(node):
            culprit = next(part for part in node.operands if bool(self.value(part, frame)) != wanted)
            return self.explain_condition(culprit, frame, wanted)
        if isinstance(node, ir.Not) and _is_or(node.value) and _has_source_parts(node):
            return self.explain_condition(node.value, frame, not wanted)
        if wanted and (inner := self.step_into(node, frame)):
            return self.explain_condition(*inner, wanted)
        message = f"{quoted(node.span)} {'does not hold' if wanted else 'holds'}"
        return Reason(message, node.span, (*self.operand_notes(node, frame), *reversed(self.call_notes)))

    def explain_member(self, node: ir.Expression, frame: Frame, value: int, word: str, wanted: bool) -> Reason:
        """Given that the value's presence in a collection is not what is `wanted`, the part that is to blame."""
        of_sets = isinstance(node.type, SetOf) and _has_source_parts(node)
        if isinstance(node, ir.Combine) and of_sets and wanted == (node.operator != "|"):
            if self.contains(node.left, frame, value) != wanted:
                return self.explain_member(node.left, frame, value, word, wanted)
            return self.explain_member(node.right, frame, value, word, wanted != (node.operator == "-"))
        if wanted and (inner := self.step_into(node, frame)):
            return self.explain_member(*inner, value, word, wanted)
        message = f"`{word}` is {'not in' if wanted else 'in'} {quoted(node.span)}"
        return Reason(message, node.span, (*self.value_note(node, frame), *reversed(self.call_notes)))

    def step_into(self, node: ir.Expression, frame: Frame) -> tuple[ir.Expression, Frame] | None:
        """The expression that gives a node its value: a conditional's branch, or the body of a one-line `define`."""
        if isinstance(node, ir.Choose) and _has_source_parts(node):
            branch = node.then if self.value(node.condition, frame) else node.otherwise
            return None if isinstance(branch, ir.Const) else (branch, frame)
        if not isinstance(node, ir.Call) or node.function.prelude or len(node.function.body) != 1:
            return None
        (body,) = node.function.body
        if not isinstance(body, ir.Return) or body.value is None:
            return None
        arguments = [self.value(argument, frame) for argument in node.arguments]
        self.call_notes.append(f"it is part of {quoted(node.span)} ({line_of(node.span)})")
        return body.value, {RUN: self.position, **dict(zip(node.function.parameters, arguments, strict=True))}

    def operand_notes(self, node: ir.Expression, frame: Frame) -> list[str]:
        """A note for each value that a condition compared."""
        if not isinstance(node, ir.Truth) and not _has_source_parts(node):
            return []
        if isinstance(node, ir.Not):
            return self.operand_notes(node.value, frame)
        if isinstance(node, ir.Logic):
            notes = []
            for part in node.operands:  # as far as they were worked out
                notes += self.operand_notes(part, frame)
                if bool(self.value(part, frame)) == (node.operator == "or"):
                    break
            return list(dict.fromkeys(notes))
        parts: list[ir.Expression] = []
        if isinstance(node, ir.Compare):
            parts = [node.left, node.right]
        elif isinstance(node, ir.Contains):
            parts = [node.value, node.collection]
        elif isinstance(node, ir.Truth) and isinstance(node.value.type, Scalar):  # a collection may show only its size
            parts = [node.value]
        return [note for part in parts for note in self.value_note(part, frame)]

    def value_note(self, node: ir.Expression, frame: Frame) -> list[str]:
        """A note of its value, unless the source text is that value or it is too long to read."""
        if isinstance(node, ir.Range):
            value = f"{self.value(node.first, frame)}..{self.value(node.last, frame)}"
        else:
            value = format_value(node.type, self.value(node, frame))
        omit = node.span.text in (value, "") or len(value) > self.max_value_length
        return [] if omit else [f"{quoted(node.span)} is {value}"]


def _has_source_parts(node: ir.Expression) -> bool:
    """Whether the author wrote each of its parts. Parts that a built-in expands to share its span, or have none."""
    whole = node.span
    spans = [part.span for part in ir.children(node)]
    return all(
        span.file is whole.file and whole.start <= span.start < span.end <= whole.end and span != whole
        for span in spans
    )


def _is_or(node: ir.Expression) -> bool:
    return isinstance(node, ir.Logic) and node.operator == "or"


def _reads(node: ir.Expression, locals: set[ir.Local]) -> bool:
    return any(isinstance(part, ir.Get) and part.local in locals for part in ir.walk(node))
