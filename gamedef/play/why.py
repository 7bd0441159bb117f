"""Why a move is not legal: the narrowest part of the definition that forbids it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from pathlib import PurePath
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import Diagnostic, listing, printable, shortened
from gamedef.dsl.evaluator import RUN, Frame
from gamedef.dsl.limits import INT_MAX
from gamedef.dsl.program import Fault
from gamedef.dsl.source import Span
from gamedef.dsl.types import BOOL, Scalar, SetOf, Value, format_value
from gamedef.interpreter.evaluator import MutablePosition
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, item_type, make_move, offered_actions, parse_item
from gamedef.runtime.visibility import REFEREE, Secret, Viewer

MAX_QUOTE_LENGTH = 100
MAX_TRIES = 1_000  # of values for the parameters that were left out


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


class _Stage(IntEnum):
    """What stopped a move. The later it comes here, the nearer the move was to being legal, and the more it tells."""

    NOT_AMONG = 0  # a word that was given is not among its parameter's values
    NO_VALUE = 1  # a parameter that was left out has none
    UNKNOWN = 2  # a secret or a fault
    ACTION = 3  # a condition that forbids the action, whatever its arguments
    ARGUMENTS = 4
    ENSURE = 5


class _Failure(NamedTuple):
    stage: _Stage
    bound: int  # how many parameters had a value by then
    reason: Reason


def why_not(state: GameState, move: Move, reveal: bool = False, *, public: bool = False) -> Reason | None:
    """What forbids the player to move from playing a move, which may lack its last arguments.

    None if nothing does. Unless `reveal`, the search stops at anything that the player, or with `public` an onlooker,
    may not see.
    """
    items = [item for argument in move.arguments for item in argument.items]
    failure = _failure(state, move.action, items, REFEREE if reveal else None if public else state.me)
    return failure.reason if failure else None


def why_not_words(state: GameState, words: Sequence[str], reveal: bool = False) -> tuple[str, Reason] | None:
    """As `why_not`, for one or more arguments with no action's name, such as the cells that were clicked.

    The last word may follow the others, or begin a move of its own. Of all the actions that could take the words, it
    gives the one that came nearest, as the start of a move with `?` for what was left out. None if they are legal.
    """
    step = state.decision
    assert step
    for actions in step.actions, offered_actions(state.game.program, chance=False):
        found, begins_move = [], False
        for given in dict.fromkeys([tuple(words), tuple(words[-1:])]):
            for action in actions:
                if not (items := _fitted(action, given)):
                    continue
                if failure := _failure(state, action, items, REFEREE if reveal else state.me):
                    taken = sum(item is not None for item in items[: failure.bound])
                    skipped = len(items) - len(given)
                    text = " ".join([action.name, *given[:-1], *"?" * skipped, given[-1]])
                    found.append(((taken == len(given), taken, -skipped, failure.stage), text, failure.reason))
                elif len(given) == len(words):
                    return None
                begins_move |= not failure
        if found or begins_move:
            return max(found, key=lambda each: each[0])[1:] if found else None
    asked = next((binding for action in step.actions for binding in action.parameters[:1]), None)
    word = printable(shortened(words[-1]))
    if asked and asked.source.span.text:
        return word, Reason(f"`{word}` is not in {quoted(asked.source.span)}", asked.source.span)
    return word, Reason(f"only {listing(action.name for action in step.actions)} can be played now", step.phase.span)


def _fitted(action: ir.Action, words: Sequence[str]) -> list[int | None]:
    """The words as an action's first arguments; the last may skip parameters of other types. Empty if they misfit."""
    items: list[int | None] = []
    for at, binding in enumerate(action.parameters):
        item = parse_item(binding, words[min(at, len(words) - 1)])
        items.append(item if item is None or not item_type(binding).words or item_type(binding).holds(item) else None)
        if (items[-1] is None) == (at < len(words) - 1):
            return [] if items[-1] is None else items
    return []


def _failure(state: GameState, action: ir.Action, items: Sequence[int | None], viewer: Viewer) -> _Failure | None:
    """The most telling failure among the moves that have these arguments. None stands for any value."""
    step = state.decision
    assert step
    if action not in step.actions:
        choices = listing(each.name for each in step.actions)
        return _Failure(
            _Stage.ACTION, 0, Reason(f"`{action.name}` is not on offer now, only {choices}", step.phase.span)
        )
    for move in state.moves():
        pairs = zip(items, move.arguments, strict=False)
        if move.action is action and all(item is None or item in argument.items for item, argument in pairs):
            return None
    explainer, failures = _Explainer(state, viewer), []
    try:
        for failure in explainer.failures(action, items, {RUN: explainer.position, action.me: state.me}, ()):
            failures.append(failure)
            explainer.call_notes.clear()
    except Fault as fault:  # the engine need not try parameters in the order that was typed
        why = "the reason depends on a secret" if isinstance(fault, Secret) else "the rules cannot be worked out for it"
        failures.append(_Failure(_Stage.UNKNOWN, explainer.bound, Reason(why, action.span)))
    return max(failures, key=lambda each: (min(each.bound, len(items)), each.stage), default=None)


def why_false(state: GameState, condition: ir.Function) -> Reason | None:
    """The part to blame if a rule example's expression is false. It shows even secret or long values, and may fault."""
    (body,) = condition.body
    assert isinstance(body, ir.Return) and body.value
    test = body.value if body.value.type == BOOL else ir.Truth(BOOL, body.value, span=body.value.span)
    explainer = _Explainer(state, REFEREE, max_value_length=INT_MAX)
    return explainer.explain_all([test], {RUN: explainer.position, condition.parameters[0]: state.me})


def quoted(span: Span) -> str:
    text = printable(" ".join(span.text.split()))
    return f"`{text}`" if len(text) <= MAX_QUOTE_LENGTH else f"`{text[:MAX_QUOTE_LENGTH]}…`"


def line_of(span: Span) -> str:
    return f"{printable(PurePath(span.file.name).name)}:{span.line}"


class _Explainer:
    """Evaluates a failed condition part by part, to find the part that is to blame."""

    def __init__(self, state: GameState, viewer: Viewer, max_value_length: int = MAX_QUOTE_LENGTH) -> None:
        self.max_value_length = max_value_length
        self.evaluator = state.game.visibility.evaluator(viewer)
        self.position = MutablePosition(state.position)
        self.call_notes: list[str] = []  # one for each `define` that was stepped into
        self.tries = 0
        self.bound = 0  # how many parameters have a value

    def failures(
        self, action: ir.Action, wanted: Sequence[int | None], frame: Frame, chosen: tuple[int, ...]
    ) -> Iterator[_Failure]:
        """What stops each move that begins with `chosen`, and has the `wanted` arguments."""
        at = self.bound = len(chosen)
        if at >= len(wanted):
            locals = [binding.local for binding in action.parameters]
            for condition in (each for each in action.when if not _reads(each, set(locals[at:]))):
                if reason := self.explain_all([condition], frame):
                    yield _Failure(_Stage.ARGUMENTS if _reads(condition, set(locals)) else _Stage.ACTION, at, reason)
                    return
        if at == len(action.parameters):
            if reason := self.explain_ensure(action, frame):
                subject = "it" if tuple(wanted) == chosen else f"`{make_move(action, chosen)}`"
                yield _Failure(_Stage.ENSURE, at, replace(reason, message=f"after {subject}, {reason.message}"))
            return
        binding, item = action.parameters[at], wanted[at] if at < len(wanted) else None
        source = binding.source
        if item is None:
            items = [each for each in dict.fromkeys(self.evaluator.items(source)(frame)) if each is not None]
            if not items:
                message = f"there is no choice for `{binding.local.name}`: {quoted(source.span)} is empty"
                yield _Failure(_Stage.NO_VALUE, at, Reason(message, source.span))
        elif self.contains(source, frame, item):
            items = [item]
        else:
            word = format_value(item_type(binding), item)
            yield _Failure(_Stage.NOT_AMONG, at, self.explain_member(source, frame, item, word, wanted=True))
            return
        for item in items:
            self.tries += 1
            frame[binding.local] = item
            if reason := self.explain_all(binding.filters, frame):
                yield _Failure(_Stage.ARGUMENTS, at + 1, reason)
            else:
                yield from self.failures(action, wanted, frame, (*chosen, item))
            if self.tries > MAX_TRIES:
                return

    def explain_ensure(self, action: ir.Action, frame: Frame) -> Reason | None:
        if not action.ensure:
            return None
        before = self.position.position(0)
        self.evaluator.block(action.effect)(frame)
        reason = self.explain_all([action.ensure], frame)
        self.position.load(before)
        return reason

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
