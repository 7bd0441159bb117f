"""Runs rule examples against their game."""

import os
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from gamedef.authoring.example_file import Example, ExampleFile, read_examples
from gamedef.dsl import ir
from gamedef.dsl.checking.context import each
from gamedef.dsl.diagnostics import Diagnostic, Mistake, listing, mistake, shortened, suggest
from gamedef.dsl.load import in_order, load_definition
from gamedef.dsl.program import Fault, Program
from gamedef.dsl.reading.nodes import Text
from gamedef.dsl.types import INT, Scalar, describe
from gamedef.errors import DefinitionError, RuleFault
from gamedef.play.why import line_of, why_false, why_not
from gamedef.runtime.game import CHANCE, GameState, LoadedGame, Result, rule_fault
from gamedef.runtime.moves import RawMove

OUTCOMES = ("draw", "nobody", "everyone")


@dataclass(frozen=True)
class Verdict:
    example: Example
    failures: tuple[Diagnostic, ...]  # none if it passed
    state: GameState | None  # the last that was reached


def run_examples(path: str | os.PathLike[str]) -> list[Verdict]:
    """Raises `DefinitionError` for mistakes in the file or its game, before any example runs."""
    try:
        file = read_examples(path)
        games = _Games(file)
        cases = each(partial(_Case, games, example) for example in file.examples)
    except Mistake as found:
        raise DefinitionError(in_order(found.diagnostics)) from None
    return [case.run() for case in cases]


class _Games:
    """The file's game, loaded once for each choice of players and options."""

    def __init__(self, file: ExampleFile) -> None:
        self.file = file
        self._loaded: dict[object, LoadedGame | Mistake] = {}

    def of(self, example: Example) -> LoadedGame:
        players = int(example.players.text) if example.players else None
        options = {name.text: value.text for name, value in example.options}
        key = players, tuple(options.items())
        if key not in self._loaded:
            try:
                self._loaded[key] = LoadedGame(load_definition(self.file.game, players, options), "interpreter")
            except Mistake as found:
                self._loaded[key] = found
        game = self._loaded[key]
        if isinstance(game, Mistake):
            raise Mistake(*(self._placed(found, example) for found in game.diagnostics))
        return game

    def _placed(self, found: Diagnostic, example: Example) -> Diagnostic:
        """A wrong game, player count or option is the mistake of the file of examples."""
        span = found.span
        if found.code == "E410" and example.players:
            span = example.players.span
        elif found.code == "E411":
            span = next((name.span for name, _ in example.options if f"`{name.text}`" in found.message), example.span)
        elif not span.file.text and found.code in ("E001", "E002"):
            span = self.file.game_span
        return Diagnostic(found.code, found.message, span, found.help, found.notes)


@dataclass(frozen=True)
class _Written:
    """A move as an example writes it. Its last values may be missing."""

    raw: RawMove
    text: Text

    def __str__(self) -> str:
        return " ".join(self.text.text.split())


class _Case:
    """An example whose words all mean something in its game."""

    def __init__(self, games: _Games, example: Example) -> None:
        self.example, self.game = example, games.of(example)
        definition, program = self.game.definition, self.game.program

        def moves(texts: Sequence[Text], whole: bool = True) -> list[_Written]:
            return each(partial(_read_move, program, text, whole) for text in texts)

        jobs: list[Callable[[], Any]] = [
            lambda: definition.procedure(example.given) if example.given else None,
            lambda: each(partial(definition.expression, node) for node in example.expect),
            lambda: moves(example.play),
            lambda: moves(example.legal),
            lambda: moves(example.illegal, whole=False),
            lambda: each(partial(self._check_winner, name) for name in example.winner),
        ]
        self.given, self.expect, self.play, self.legal, self.illegal, _ = each(jobs)

    def _check_winner(self, name: Text) -> None:
        known = [*self.game.players, *(OUTCOMES if len(self.example.winner) == 1 else ())]
        if name.text not in known:
            message = f"`{shortened(name.text)}` is not a player in this game"
            raise mistake("E802", message, name.span, suggest(name.text, known))

    def run(self) -> Verdict:
        state, failures, span = None, [], self.example.span
        try:
            state = self.game.start(partial(self.game.interpreter.start, given=self.given))
            for move in self.play:
                span = move.text.span
                if move.raw not in state.legal:
                    return Verdict(self.example, (self._refusal(state, move),), state)
                state = state.play(self.game.move(move.raw))
            span = self.example.span
            for failure in self._failures(state):
                failures.append(failure)
        except RuleFault as fault:
            found = fault.diagnostic
            notes = (*found.notes, f"the example was at {span}")
            failures.append(Diagnostic(found.code, found.message, found.span, found.help, notes))
        return Verdict(self.example, tuple(failures), state)

    def _failures(self, state: GameState) -> Iterator[Diagnostic]:
        for node, condition in zip(self.example.expect, self.expect, strict=True):
            try:
                reason = why_false(state, condition)
            except Fault as fault:
                raise rule_fault(fault, state.latest) from None
            if reason:
                here = reason.span.file is node.span.file
                notes = reason.notes if here else (f"{reason.message} ({line_of(reason.span)})", *reason.notes)
                yield Diagnostic("E805", "this does not hold", reason.span if here else node.span, notes=notes)
        yield from (self._refusal(state, move) for move in self.legal if move.raw not in state.legal)
        for move in self.illegal:
            if found := [raw for raw in state.legal if raw[: len(move.raw)] == move.raw]:
                message = f"`{self.game.move(found[0])}` is legal, and should not be"
                yield Diagnostic("E804", message, move.text.span, notes=(_situation(state),))
        if (wanted := self.example.winner) and not self._is_won_as_wanted(state.result):
            message = "the game ended otherwise" if state.result else "the game is not over"
            yield Diagnostic("E806", message, wanted[0].span.to(wanted[-1].span), notes=(_situation(state),))

    def _is_won_as_wanted(self, result: Result | None) -> bool:
        if result is None:
            return False
        wanted, players = {name.text for name in self.example.winner}, set(self.game.players)
        if wanted <= players:  # as in an end rule, naming all of several players is a draw
            return wanted == (players if result.draw and len(players) > 1 else set(result.winners))
        outcome = "draw" if result.draw else {0: "nobody", len(players): "everyone"}.get(len(result.winners))
        return wanted == {outcome}

    def _refusal(self, state: GameState, move: _Written) -> Diagnostic:
        notes = [_situation(state)]
        if not state.result and (reason := why_not(state, self.game.move(move.raw), reveal=True)):
            notes = [f"{reason.message} ({line_of(reason.span)})", *reason.notes, *notes]
        return Diagnostic("E803", f"`{move}` is not legal", move.text.span, notes=tuple(notes))


def _situation(state: GameState) -> str:
    result = state.result
    if result is None:
        who = "chance" if state.to_move == CHANCE else state.to_move
        return f"{who} is to move, and may play {listing(state.moves())}"
    outcome = "a draw" if result.draw else f"won by {', '.join(result.winners) or 'nobody'}"
    return f"the game is over: {outcome}" + (f" ({result.reason})" if result.reason else "")


def _read_move(program: Program, text: Text, whole: bool) -> _Written:
    name, *words = text.text.split()
    actions = {action.name: action for action in program.actions}
    if name not in actions:
        raise mistake("E802", f"there is no action `{shortened(name)}`", text.span, suggest(name, actions))
    action = actions[name]
    if len(words) > len(action.parameters) or whole and len(words) < len(action.parameters):
        form = " ".join([name, *(binding.local.name.upper() for binding in action.parameters)])
        message = f"this move has too {'many' if len(words) > len(action.parameters) else 'few'} words"
        raise mistake("E802", message, text.span, f"it is written `{form}`")
    values = (_read_value(binding, word, text) for binding, word in zip(action.parameters, words, strict=False))
    return _Written((action.index, *values), text)


def _read_value(parameter: ir.Binding, word: str, text: Text) -> int:
    type = parameter.local.type
    assert isinstance(type, Scalar)
    if type.words and word in type.words.index:
        return type.words.index[word]
    digits = word.removeprefix("-")
    if not type.words and digits.isascii() and digits.isdigit() and len(digits) < 12 and INT.holds(int(word)):
        return int(word)
    remedy = suggest(word, type.words.labels) if type.words else "write a whole number"
    raise mistake("E802", f"`{shortened(word)}` is not {describe(type)}", text.span, remedy)
