"""Why a condition fails, or a collection lacks a value: the narrowest part of it that is to blame."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import Diagnostic, printable
from gamedef.dsl.evaluator import RUN, Frame
from gamedef.dsl.source import Span
from gamedef.dsl.types import Scalar, SetOf, Value, format_value
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.runtime.game import GameState
from gamedef.runtime.visibility import Viewer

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


def quoted(span: Span) -> str:
    text = printable(" ".join(span.text.split()))
    return f"`{text}`" if len(text) <= MAX_QUOTE_LENGTH else f"`{text[:MAX_QUOTE_LENGTH]}…`"


def line_of(span: Span) -> str:
    return f"{printable(PurePath(span.file.name).name)}:{span.line}"


class Explainer:
    """Evaluates a failed condition part by part, to find the part that is to blame."""

    def __init__(self, state: GameState, viewer: Viewer, max_value_length: int = MAX_QUOTE_LENGTH) -> None:
        self.max_value_length = max_value_length
        self.evaluator = state.game.visibility.evaluator(viewer)
        self.position = MutablePosition(state.position)
        self.call_notes: list[str] = []  # one for each `define` that was stepped into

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
