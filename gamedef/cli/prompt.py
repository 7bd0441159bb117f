"""The `play` prompt: a move, or one of the commands beside it."""

import os
import re
from collections.abc import Callable
from itertools import pairwise

from gamedef.bots.seats import BEST
from gamedef.cli.completion import next_words
from gamedef.cli.failures import show_error
from gamedef.cli.menus import further_items, menu
from gamedef.cli.move_input import (
    begun_selection,
    looks_like_move,
    matching_cards,
    matching_moves,
    names_action,
    parse_attempt,
    similar_moves,
)
from gamedef.cli.printed_games import PrintedGame
from gamedef.cli.rules import show_cards, show_rulebook
from gamedef.cli.terminal import Terminal
from gamedef.dsl.diagnostics import counted, listing, printable, shortened, suggest
from gamedef.dsl.program import Fault
from gamedef.dsl.types import Scalar, Type, Value, format_value, members, word_type
from gamedef.errors import GamedefError, public_errors
from gamedef.play.match import Match
from gamedef.play.reasons import Reason
from gamedef.play.storage import SaveFile
from gamedef.play.trace import trace
from gamedef.play.why import why_not
from gamedef.play.words import item_name, move_name, spaced
from gamedef.render.terminal import card_in_full
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move
from gamedef.runtime.visibility import Secret

HELP = """\
Type a move in any case, with spaces or any of , - / x = : between its words.
Shorten it, or leave out its action, as long as one legal move fits.
A card or a piece may be typed as it is drawn. `rules` may give other spellings.
Several moves may share a line, as in a printed game, if each is one word.
Enter alone plays the only legal move, and Tab completes a word.
Where you choose several, give them in any order, or end with `...` to choose one by one.

  rules             how the game is played
  moves             list every legal move
  hint              ask the best bot
  undo              take back the last move that a person chose
  save [FILE]       say where the game is saved, or save it to FILE from now on
  resign            give up; with more than two players, a bot takes your seat
  quit              leave; the game stays saved
  /card [NAME]      all that is printed on a card, or a list of the cards
  /why MOVE         the condition that forbids a move
  /eval EXPRESSION  its value; a set of cells is shaded on the board
  /trace            the phases and changes of state since the last choice

Where the game has a move of the same name, put `/` before a command."""
BARE_COMMANDS = ("help", "rules", "moves", "undo", "hint", "save", "resign", "quit")  # these need no `/`
COMMANDS = (*BARE_COMMANDS, "card", "why", "eval", "trace")
_MORE_TO_COME = re.compile(r"\s*(?:\.\.\.|…)$")


class Quit(Exception):
    """The player wants to leave."""


class Prompt:
    def __init__(
        self, match: Match, terminal: Terminal, reveal: bool, undo: Callable[[], int], resign: Callable[[str], None]
    ) -> None:
        self.match, self.terminal, self.reveal, self.undo = match, terminal, reveal, undo
        self.resign, self.say = resign, terminal.say
        self.printed = PrintedGame(match, terminal)
        self.begun: Move | None = None  # the selection that is being chosen step by step

    @property
    def state(self) -> GameState:
        return self.match.state

    def ask(self, player: str) -> Move | None:
        """Reads lines until one is a legal move. None if a move was taken back, or the player resigned."""
        moves, step = self.state.moves(), self.state.decision
        assert step
        phase = f" ({step.phase.name})" if step.phase.name else ""
        only = f" [Enter: {self._name(moves[0])}]" if len(moves) == 1 else ""
        played, prompt = self.match.played, printable(" ".join(f"{spaced(player + phase)}{only}>".split())) + " "
        self.begun = None
        while self.match.played == played and self.match.waits_for_human:
            try:
                word = self.printed.next_move(prompt)
                if move := self._move(word, is_printed=True) if word else self._handle(self._read(prompt)):
                    return move
            except GamedefError as error:  # a command failed, and the game is unchanged
                show_error(error)
        return None

    def _name(self, move: Move) -> str:
        return move_name(self.match.game.program, move)

    def _read(self, prompt: str) -> str:
        so_far = f"{self.begun} " if self.begun else ""
        return self.terminal.read(prompt + so_far, lambda before, start: next_words(self.state, so_far + before, start))

    def _handle(self, line: str) -> Move | None:
        """Returns the move that a line means. Otherwise runs its command, or says what is wrong with it."""
        moves = self.state.moves()
        if self.printed.takes_before_commands(line):
            return None
        if not line and self.begun:
            if self.begun.raw in self.state.legal:
                return self.begun
            self._ask_for_more(self.begun)
            return None
        if not line:
            if len(moves) == 1:
                return moves[0]
            self.say(f"There are {len(moves):,} legal moves: type one, or `help`.")
            return None
        first, *rest = line.removeprefix("/").split(None, 1) or [""]
        name, argument = "help" if first == "?" else first.casefold(), "".join(rest)
        if line.startswith("/") and name not in COMMANDS:
            known = [f"/{command}" for command in COMMANDS]
            self.say(f"There is no command `/{shortened(first)}`: {suggest('/' + name, known)}", "yellow")
        elif line.startswith("/") or name in BARE_COMMANDS and not looks_like_move(self.state, line):
            getattr(self, f"_{name}")(argument)
        elif self.begun and not names_action(self.state, line):
            return self._add(self.begun, line)
        elif _MORE_TO_COME.search(line) and (begun := begun_selection(self.state, _MORE_TO_COME.sub("", line))):
            return self._go_on(begun)
        elif not self.printed.takes(line):
            return self._move(line)
        return None

    def _move(self, text: str, is_printed: bool = False) -> Move | None:
        if len(found := matching_moves(self.state, text, whole=is_printed)) == 1:
            return found[0]
        if found and (begun := begun_selection(self.state, text)):
            return self._go_on(begun)
        if found:
            self._say_ambiguous(text, found)
        else:
            self._say_illegal(text)
        if is_printed:
            self.printed.stop()
        return None

    def _add(self, begun: Move, line: str) -> Move | None:
        """Adds the items that a line gives to a selection."""
        text = f"{begun}, {_MORE_TO_COME.sub('', line)}"
        longer = begun_selection(self.state, text)
        return self._go_on(longer) if longer else self._move(text)

    def _go_on(self, begun: Move) -> Move | None:
        """Returns the move if the items so far leave only one. Otherwise asks for more."""
        moves = [move for move in self.state.moves() if move.begins_with(begun)]
        if len(moves) == 1:
            return moves[0]
        self.begun = begun
        self._ask_for_more(begun)
        return None

    def _ask_for_more(self, begun: Move) -> None:
        moves = [move for move in self.state.moves() if move.begins_with(begun)]
        self.say(f"Choose {further_items(self.match.game.program, moves, begun)}")
        enough = f"Enter plays `{self._name(begun)}`, and " if begun.raw in self.state.legal else ""
        self.say(f"{enough}`undo` starts again.", "dim")

    def _say_ambiguous(self, line: str, found: list[Move]) -> None:
        self.say(f"`{shortened(line)}` fits {len(found):,} moves: {listing(found)}", "yellow")

    def _say_illegal(self, line: str) -> None:
        reason = self._reason(line)
        self.say(f"`{shortened(line)}` is not a legal move" + (f": {reason}" if reason else "."), "yellow")
        similar = similar_moves(self.state, line)
        if len(similar) == len(self.state.moves()):
            self.say(f"You can play {listing(similar)}.")
        elif offer := self._selections_like(similar):
            self.say(f"You can {spaced(offer[0].action.name)} {further_items(self.match.game.program, offer)}")
        elif similar:
            self.say(f"Near it: {listing(similar)}.")
        else:
            self.say("`moves` lists the legal ones, and `help` says more.")

    def _selections_like(self, similar: list[Move]) -> list[Move]:
        """All the moves of their one action, if it is just a selection: its items tell more than a few moves do."""
        actions = {move.action for move in similar}
        is_selection = len(actions) == 1 and all(each.parameters == (each.selection,) for each in actions)
        return [move for move in self.state.moves() if move.action in actions] if is_selection else []

    def _reason(self, line: str) -> Reason | str | None:
        attempt = parse_attempt(self.state, line)
        if not isinstance(attempt, Move):
            return attempt
        return why_not(self.state, attempt, self.reveal) or "no legal move begins so"

    # Commands, which `_handle` finds by name

    def _help(self, argument: str) -> None:
        self.say(HELP)

    def _rules(self, argument: str) -> None:
        show_rulebook(self.terminal.console, self.match.game)

    def _moves(self, argument: str) -> None:
        self.terminal.console.print(menu(self.state, full=True))

    def _quit(self, argument: str) -> None:
        raise Quit

    def _resign(self, argument: str) -> None:
        assert self.state.to_move
        if argument:  # a stray sentence must not cost the game
            self.say("To resign, type `resign` alone.")
        else:
            self.resign(self.state.to_move)

    def _undo(self, argument: str) -> None:
        if self.begun:
            self.begun = None
            self.terminal.console.print(menu(self.state))
            return
        undone = self.undo()
        self.say(f"Took back {counted(undone, 'move')}." if undone else "There is no move to take back.")

    def _hint(self, argument: str) -> None:
        with self.terminal.thinking("the bot"):
            move, remark = self.match.advice(BEST)
        self.say(f"Hint: {self._name(move)}" + (f" ({remark})" if remark else ""))

    def _save(self, argument: str) -> None:
        file = self.match.file
        path = os.path.expanduser(argument.strip("\"'"))
        if "\0" in path:
            raise GamedefError("that is not a possible path")
        if path and not (file and os.path.realpath(path) == os.path.realpath(file.path)):
            file = SaveFile.at(path)
        file = file or SaveFile.fresh(self.match.game.name)
        file.write(self.match.record.to_bytes())
        self.match.file = file
        self.say(f"Saved to {file.path}, as every move will be.")

    def _card(self, argument: str) -> None:
        program = self.match.game.program
        if not program.cards:
            self.say("This game has no cards with anything to read on them.")
        elif not argument:
            show_cards(self.terminal.console, self.match.game)
        elif len(found := matching_cards(program, argument)) == 1:
            self.terminal.console.print(card_in_full(program, *found[0]))
        elif found:
            titles = listing(item_name(program, word_type(pack), value) for pack, value in found)
            self.say(f"`{shortened(argument)}` fits {len(found):,} cards: {titles}", "yellow")
        else:
            words = [label for pack in program.cards if pack for label in pack.labels]
            hint = suggest(argument.casefold(), words, "`/card` lists them")
            self.say(f"There is no card `{shortened(argument)}`: {hint}", "yellow")

    def _why(self, argument: str) -> None:
        if not argument:
            self.say("Give a move: /why MOVE")
            return
        found, begun = matching_moves(self.state, argument), begun_selection(self.state, argument)
        if begun and begun.raw not in self.state.legal and len(begun.arguments) == len(begun.action.parameters):
            found = []  # what is asked about is these items, and not the moves that they begin
        if len(found) > 1:
            self._say_ambiguous(argument, found)
        elif found:
            self.say(f"`{found[0]}` is legal.")
        elif isinstance(reason := self._reason(argument), Reason):
            self.say(f"`{shortened(argument)}` is not legal: {reason.message}", "bold")
            self.say(reason.excerpt())
        else:
            self._say_illegal(argument)

    def _eval(self, argument: str) -> None:
        if not argument:
            self.say("Give an expression: /eval EXPRESSION")
            return
        state, game = self.state, self.match.game
        with public_errors():
            function = game.definition.expression(argument)
        assert function.type
        try:
            value = state.viewpoint(game.viewer(state.to_move, self.reveal)).call(function, state.me)
        except Secret as secret:
            self.say(f"Not shown: {secret.message}. Start with --reveal to see secrets.", "yellow")
        except Fault as fault:
            self.say(f"It has no value: {fault.message}.", "yellow")
        else:
            if cells := self._cells_in(function.type, value):
                self.terminal.show_board(state, state.to_move, self.reveal, cells)
            self.say(format_value(function.type, value))

    def _cells_in(self, type: Type, value: Value) -> list[str]:
        if not isinstance(type, Scalar):
            return [cell for item in members(type, value) for cell in self._cells_in(type.element, item)]
        is_cell = value is not None and type.words is self.match.game.program.cell_type.words
        return [format_value(type, value)] if is_cell else []

    def _trace(self, argument: str) -> None:
        since = self.match.last_choice(self.match.humans)
        setup = [None] if since is None else []
        for before, after in pairwise([*setup, *self.match.states_from(since or 0)]):
            assert after
            for line in trace(before, after, self.state.to_move, self.reveal):
                self.say(line, "" if line.startswith(" ") else "bold")
