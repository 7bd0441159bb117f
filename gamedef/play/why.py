"""Why a move is not legal: the narrowest part of the definition that forbids it."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from itertools import combinations
from typing import NamedTuple

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import listing, printable, shortened
from gamedef.dsl.evaluator import RUN, Frame
from gamedef.dsl.limits import INT_MAX
from gamedef.dsl.program import Fault
from gamedef.dsl.types import BOOL, format_value
from gamedef.play.reasons import Explainer, Reason, quoted
from gamedef.play.words import number_choice
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, item_type, make_move, offered_actions, parse_item, word_parameters
from gamedef.runtime.visibility import REFEREE, Secret, Viewer

MAX_TRIES = 1_000  # of values for the parameters that were left out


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
    bound: int  # how many items had been accepted by then
    reason: Reason


def why_not(state: GameState, move: Move, reveal: bool = False, *, public: bool = False) -> Reason | None:
    """What forbids the player to move from playing a move, which may lack its last arguments.

    None if nothing does. Unless `reveal`, the search stops at anything that the player, or with `public` an onlooker,
    may not see. A selection is taken as it stands, so it may have too few items.
    """
    viewer = REFEREE if reveal else None if public else state.me
    failure = _failure(state, move.action, move.items, viewer)
    if not failure and move.action.selection and len(move.arguments) == len(move.action.parameters):
        failure = _failure(state, move.action, move.items, viewer, is_whole=True)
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
    for at, binding in enumerate(word_parameters(action, len(words))):
        item = parse_item(binding, words[min(at, len(words) - 1)])
        items.append(item if item is None or not item_type(binding).words or item_type(binding).holds(item) else None)
        if (items[-1] is None) == (at < len(words) - 1):
            return [] if items[-1] is None else items
    return []


def _has_items(move: Move, items: Sequence[int | None], is_whole: bool) -> bool:
    count = len(move.items) - len(move.selected)
    if any(item not in (None, own) for item, own in zip(items[:count], move.items, strict=False)):
        return False
    given, selected = Counter(item for item in items[count:] if item is not None), Counter(move.selected)
    return given == selected if is_whole else given <= selected


def _failure(
    state: GameState, action: ir.Action, items: Sequence[int | None], viewer: Viewer, is_whole: bool = False
) -> _Failure | None:
    """The most telling failure among the moves that have these items. None stands for any value.

    With `is_whole`, a selection may have no further items.
    """
    step = state.decision
    assert step
    if action not in step.actions:
        choices = listing(each.name for each in step.actions)
        return _Failure(
            _Stage.ACTION, 0, Reason(f"`{action.name}` is not on offer now, only {choices}", step.phase.span)
        )
    if any(move.action is action and _has_items(move, items, is_whole) for move in state.moves()):
        return None
    explainer, failures = _MoveExplainer(state, viewer, action, items, is_whole), []
    try:
        for failure in explainer.failures({RUN: explainer.position, action.me: state.me}, ()):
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
    explainer = Explainer(state, REFEREE, max_value_length=INT_MAX)
    return explainer.explain_all([test], {RUN: explainer.position, condition.parameters[0]: state.me})


class _MoveExplainer(Explainer):
    """Tries the moves of an action that have the `wanted` items."""

    def __init__(
        self, state: GameState, viewer: Viewer, action: ir.Action, wanted: Sequence[int | None], is_whole: bool
    ) -> None:
        super().__init__(state, viewer)
        self.action, self.wanted, self.is_whole = action, wanted, is_whole
        self.tries = 0
        self.bound = 0  # how many items have been accepted

    def failures(self, frame: Frame, chosen: tuple[int, ...]) -> Iterator[_Failure]:
        """What stops each move whose first parameters are `chosen`."""
        action, wanted = self.action, self.wanted
        at = self.bound = len(chosen)
        if at == len(action.parameters):
            yield from self._last_failures(frame, chosen)
        elif at >= len(wanted) and (failure := self._failed_when(frame, at, action.fields[at:])):
            yield failure
        elif isinstance(binding := action.parameters[at], ir.Selection):
            yield from self._selection_failures(binding, frame, chosen)
        else:
            yield from self._parameter_failures(binding, frame, chosen)

    def _failed_when(self, frame: Frame, bound: int, unbound: Sequence[ir.Binding]) -> _Failure | None:
        for condition in (each for each in self.action.when if not _reads(each, unbound)):
            if reason := self.explain_all([condition], frame):
                stage = _Stage.ARGUMENTS if _reads(condition, self.action.fields) else _Stage.ACTION
                return _Failure(stage, bound, reason)
        return None

    def _last_failures(self, frame: Frame, items: tuple[int, ...]) -> Iterator[_Failure]:
        """What stops a move once all of its parameters have their values."""
        action = self.action
        if failure := self._failed_when(frame, len(items), ()):
            yield failure
        elif action.ensure:
            before = self.position.position(0)
            self.evaluator.block(action.effect)(frame)
            reason = self.explain_all([action.ensure], frame)
            self.position.load(before)
            if reason:
                subject = "it" if tuple(self.wanted) == items else f"`{make_move(action, items)}`"
                yield _Failure(_Stage.ENSURE, len(items), replace(reason, message=f"after {subject}, {reason.message}"))

    def _parameter_failures(self, binding: ir.Binding, frame: Frame, chosen: tuple[int, ...]) -> Iterator[_Failure]:
        at, source = len(chosen), binding.source
        if (item := self.wanted[at] if at < len(self.wanted) else None) is None:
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
                yield from self.failures(frame, (*chosen, item))
            if self.tries > MAX_TRIES:
                return

    def _selection_failures(self, several: ir.Selection, frame: Frame, chosen: tuple[int, ...]) -> Iterator[_Failure]:
        source, given = several.source, [item for item in self.wanted[len(chosen) :] if item is not None]
        left = Counter(self.evaluator.items(source)(frame))
        for at, item in enumerate(given):
            if not left[item]:
                yield _Failure(_Stage.NOT_AMONG, len(chosen) + at, self._lacking(several, frame, given[: at + 1]))
                return
            left[item] -= 1
        self.bound = bound = len(chosen) + len(given)
        sizes = list(self.evaluator.items(several.size.source)(frame))
        larger = [] if self.is_whole else [size for size in sizes if size > len(given)]
        if len(given) not in sizes and not larger:
            yield _Failure(_Stage.ARGUMENTS, bound, _wrong_size(several, sizes, len(given)))
            return
        more = 0 if len(given) in sizes else larger[0] - len(given)
        if more > left.total():
            held = left.total() + len(given)
            message = f"`{several.local.name}` takes {_amount(sizes)}, and {quoted(source.span)} has {held or 'none'}"
            yield _Failure(_Stage.NO_VALUE, bound, Reason(message, source.span))
        for added in combinations(left.elements(), more):
            self.tries += 1
            items = (*chosen, *given, *added)
            frame.update(make_move(self.action, items).bindings.items())
            if reason := self.explain_all(several.filters, frame):
                yield _Failure(_Stage.ARGUMENTS, len(items), reason)
            else:
                yield from self._last_failures(frame, items)
            if self.tries > MAX_TRIES:
                return

    def _lacking(self, several: ir.Selection, frame: Frame, items: Sequence[int]) -> Reason:
        """Why the last of the items cannot join the others."""
        source, word, held = several.source, format_value(item_type(several), items[-1]), items.count(items[-1]) - 1
        if not held:
            return self.explain_member(source, frame, items[-1], word, wanted=True)
        times = {1: "once", 2: "twice"}.get(held, f"{held} times")
        message = f"`{word}` is in {quoted(source.span)} only {times}"
        return Reason(message, source.span, tuple(self.value_note(source, frame)))


def _wrong_size(several: ir.Selection, sizes: Sequence[int], size: int) -> Reason:
    name, span = several.local.name, several.size.source.span
    if not sizes:
        return Reason(f"there is no choice for `{name}`: {quoted(span)} allows no number of items", span)
    fault = "too many" if size > sizes[-1] else "too few" if size < sizes[0] else "the wrong number"
    return Reason(f"that is {fault}: `{name}` takes {_amount(sizes)}, not {size}", span)


def _amount(sizes: Sequence[int]) -> str:
    return f"{number_choice(sizes)} item{'' if list(sizes) == [1] else 's'}"


def _reads(node: ir.Expression, fields: Sequence[ir.Binding]) -> bool:
    locals = {field.local for field in fields}
    return any(isinstance(part, ir.Get) and part.local in locals for part in ir.walk(node))
