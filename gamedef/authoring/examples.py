"""Runs rule examples against their game."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

from gamedef.authoring.example_file import ExampleFile, RuleExample, read_examples
from gamedef.dsl import ir
from gamedef.dsl.checking.end_rules import OUTCOMES
from gamedef.dsl.diagnostics import Diagnostic, Mistake, each, gather, listing, mistake, shortened, suggest
from gamedef.dsl.load import load_definition, sorted_diagnostics
from gamedef.dsl.program import Fault, Program
from gamedef.dsl.reading.nodes import Text
from gamedef.dsl.types import describe
from gamedef.errors import DefinitionError, RuleFault
from gamedef.play.why import why_false, why_not
from gamedef.runtime.game import GameState, LoadedGame, Result, rule_fault
from gamedef.runtime.moves import Move, item_type, make_move, min_words, parse_item, usage, word_parameters

WrittenMove = tuple[Move, Text]  # under `illegal`, the move may lack its last arguments


@dataclass(frozen=True)
class ExampleResult:
    example: RuleExample
    failures: tuple[Diagnostic, ...]  # none if it passed
    state: GameState | None  # the last state reached


def run_examples(path: str | os.PathLike[str]) -> list[ExampleResult]:
    """Raises `DefinitionError` for mistakes in the file or its game, before any example runs."""
    try:
        file = read_examples(path)
        games = _GameCache(file)
        cases = each(partial(_CheckedExample, games, example) for example in file.examples)
    except Mistake as found:
        raise DefinitionError(sorted_diagnostics(found.diagnostics)) from None
    return [case.run() for case in cases]


class _GameCache:
    """The file's game, loaded once for each choice of players and options."""

    def __init__(self, file: ExampleFile) -> None:
        self.file = file
        self._loaded: dict[object, LoadedGame | Mistake] = {}

    def get(self, example: RuleExample) -> LoadedGame:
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
            raise Mistake(*(self._relocate(found, example) for found in game.diagnostics))
        return game

    def _relocate(self, found: Diagnostic, example: RuleExample) -> Diagnostic:
        """Points an error about the game's name, player count or options at the file of examples, which chose them."""
        span = found.span
        if found.code == "E410" and example.players:
            span = example.players.span
        elif found.code == "E411":
            span = next((name.span for name, _ in example.options if f"`{name.text}`" in found.message), example.span)
        elif not span.file.text and found.code in ("E001", "E002"):
            span = self.file.game_span
        return replace(found, span=span)


class _CheckedExample:
    """An example that has been checked against its game, and is ready to run."""

    def __init__(self, games: _GameCache, example: RuleExample) -> None:
        self.example, self.game = example, games.get(example)
        definition, program = self.game.definition, self.game.program

        def moves(texts: Sequence[Text], complete: bool = True) -> list[WrittenMove]:
            return each(partial(_read_move, program, text, complete) for text in texts)

        self.given, self.expect, self.play, self.legal, self.illegal, _ = gather(
            lambda: definition.procedure(example.given) if example.given else None,
            lambda: each(partial(definition.expression, node) for node in example.expect),
            lambda: moves(example.play),
            lambda: moves(example.legal),
            lambda: moves(example.illegal, complete=False),
            lambda: each(partial(self._check_winner, name) for name in example.winner),
        )

    def _check_winner(self, name: Text) -> None:
        known = [*self.game.players, *self.game.program.teams, *(OUTCOMES if len(self.example.winner) == 1 else ())]
        if name.text not in known:
            kinds = "a player or a team" if self.game.program.teams else "a player"
            message = f"`{shortened(name.text)}` is not {kinds} in this game"
            raise mistake("E802", message, name.span, suggest(name.text, known))

    def run(self) -> ExampleResult:
        state, failures, span = None, [], self.example.span
        try:
            state = self.game.start(partial(self.game.interpreter.start, given=self.given))
            for move, text in self.play:
                span = text.span
                if move.raw not in state.legal:
                    return ExampleResult(self.example, (_not_legal(state, move, text),), state)
                state = state.play(move)
            span = self.example.span
            for failure in self._failures(state):  # one by one, so that a fault keeps those before it
                failures.append(failure)
        except RuleFault as fault:
            found = fault.diagnostic
            failures.append(replace(found, notes=(*found.notes, f"the example was at {span}")))
        return ExampleResult(self.example, tuple(failures), state)

    def _failures(self, state: GameState) -> Iterator[Diagnostic]:
        for node, condition in zip(self.example.expect, self.expect, strict=True):
            try:
                reason = why_false(state, condition)
            except Fault as fault:
                raise rule_fault(fault, state.latest) from None
            if reason:
                here = reason.span.file is node.span.file
                notes = reason.notes if here else (str(reason), *reason.notes)
                yield Diagnostic("E805", "this does not hold", reason.span if here else node.span, notes=notes)
        yield from (_not_legal(state, move, text) for move, text in self.legal if move.raw not in state.legal)
        for start, text in self.illegal:
            is_whole = bool(start.selected)  # so that an example can say that these items are too few
            if found := [move for move in state.moves() if (move == start if is_whole else move.begins_with(start))]:
                message = f"`{found[0]}` is legal, and should not be"
                yield Diagnostic("E804", message, text.span, notes=(_situation(state),))
        if (wanted := self.example.winner) and not self._has_expected_winner(state.result):
            message = "the game ended otherwise" if state.result else "the game is not over"
            yield Diagnostic("E806", message, wanted[0].span.to(wanted[-1].span), notes=(_situation(state),))

    def _has_expected_winner(self, result: Result | None) -> bool:
        if result is None:
            return False
        seated, teams = self.game.players, self.game.program.teams
        members = {team: [seated[seat] for seat in seats] for team, seats in teams.items()}
        wanted = {each for name in self.example.winner for each in members.get(name.text, [name.text])}
        players = set(seated)
        if wanted <= players:  # as in an end rule, naming all of several players is a draw
            return wanted == (players if result.draw and len(players) > 1 else set(result.winners))
        outcome = "draw" if result.draw else {0: "nobody", len(players): "everyone"}.get(len(result.winners))
        return wanted == {outcome}


def _not_legal(state: GameState, move: Move, text: Text) -> Diagnostic:
    notes = [_situation(state)]
    if not state.result and (reason := why_not(state, move, reveal=True)):
        notes = [str(reason), *reason.notes, *notes]
    return Diagnostic("E803", f"`{' '.join(text.text.split())}` is not legal", text.span, notes=tuple(notes))


def _situation(state: GameState) -> str:
    result = state.result
    if result is None:
        return f"{state.mover_name} is to move, and may play {listing(state.moves())}"
    outcome = "a draw" if result.draw else f"won by {', '.join(result.winners) or 'nobody'}"
    return f"the game is over: {outcome}" + (f" ({result.reason})" if result.reason else "")


def _read_move(program: Program, text: Text, complete: bool) -> WrittenMove:
    name, *words = text.text.split()
    actions = {action.name: action for action in program.actions}
    if name not in actions:
        raise mistake("E802", f"there is no action `{shortened(name)}`", text.span, suggest(name, actions))
    action = actions[name]
    parameters = word_parameters(action, 0 if complete else len(words))
    if len(words) > len(parameters) or complete and len(words) < min_words(action):
        message = f"this move has too {'many' if len(words) > len(parameters) else 'few'} words"
        raise mistake("E802", message, text.span, f"it is written `{usage(action)}`")
    items = (_read_item(parameter, word, text) for parameter, word in zip(parameters, words, strict=False))
    return make_move(action, items), text


def _read_item(parameter: ir.Binding, word: str, text: Text) -> int:
    if (item := parse_item(parameter, word)) is not None:
        return item
    type = item_type(parameter)
    help = suggest(word, type.words.labels) if type.words else "write a whole number"
    raise mistake("E802", f"`{shortened(word)}` is not {describe(type)}", text.span, help)
