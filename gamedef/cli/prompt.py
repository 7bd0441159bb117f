"""The `play` prompt: a move, or one of the commands beside it."""

import os
from collections.abc import Callable
from itertools import pairwise

from gamedef.bots.seats import BEST
from gamedef.cli.failures import show_error
from gamedef.cli.menus import menu
from gamedef.cli.move_input import looks_like_move, matching_moves, parse_attempt, similar_moves
from gamedef.cli.printed_games import PrintedGame
from gamedef.cli.rules import show_rulebook
from gamedef.cli.terminal import Terminal
from gamedef.dsl.diagnostics import counted, listing, shortened, suggest
from gamedef.dsl.program import Fault
from gamedef.dsl.types import Scalar, Type, Value, format_value, members
from gamedef.errors import GamedefError, public_errors
from gamedef.play.match import Match
from gamedef.play.reasons import Reason
from gamedef.play.storage import SaveFile
from gamedef.play.trace import trace
from gamedef.play.why import why_not
from gamedef.play.words import spaced
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move
from gamedef.runtime.visibility import Secret

HELP = """\
Type a move in any case, with spaces or any of , - / x = : between its words.
Shorten it, or leave out its action, as long as one legal move fits.
A card or a piece may be typed as it is drawn. `rules` may give other spellings.
Several moves may share a line, as in a printed game, if each is one word.
Enter alone plays the only legal move.

  rules             how the game is played
  moves             list every legal move
  hint              ask the best bot
  undo              take back the last move that a person chose
  save [FILE]       say where the game is saved, or save it to FILE from now on
  resign            give up; with more than two players, a bot takes your seat
  quit              leave; the game stays saved
  /why MOVE         the condition that forbids a move
  /eval EXPRESSION  its value; a set of cells is shaded on the board
  /trace            the phases and changes of state since the last choice

Where the game has a move of the same name, put `/` before a command."""
BARE_COMMANDS = ("help", "rules", "moves", "undo", "hint", "save", "resign", "quit")  # these need no `/`
COMMANDS = (*BARE_COMMANDS, "why", "eval", "trace")


class Quit(Exception):
    """The player wants to leave."""


class Prompt:
    def __init__(
        self, match: Match, terminal: Terminal, reveal: bool, undo: Callable[[], int], resign: Callable[[str], None]
    ) -> None:
        self.match, self.terminal, self.reveal, self.undo = match, terminal, reveal, undo
        self.resign, self.say = resign, terminal.say
        self.printed = PrintedGame(match, terminal)

    @property
    def state(self) -> GameState:
        return self.match.state

    def ask(self, player: str) -> Move | None:
        """Reads lines until one is a legal move. None if a move was taken back, or the player resigned."""
        moves, step = self.state.moves(), self.state.decision
        assert step
        phase = f" ({step.phase.name})" if step.phase.name else ""
        only = f" [Enter: {spaced(moves[0].words)}]" if len(moves) == 1 else ""
        played, prompt = self.match.played, " ".join(f"{spaced(player + phase)}{only}>".split()) + " "
        while self.match.played == played and self.match.waits_for_human:
            try:
                word = self.printed.next_move(prompt)
                if move := self._move(word, is_printed=True) if word else self._handle(self.terminal.read(prompt)):
                    return move
            except GamedefError as error:  # a command failed, and the game is unchanged
                show_error(error)
        return None

    def _handle(self, line: str) -> Move | None:
        """Returns the move that a line means. Otherwise runs its command, or says what is wrong with it."""
        moves = self.state.moves()
        if self.printed.takes_before_commands(line):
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
        elif not self.printed.takes(line):
            return self._move(line)
        return None

    def _move(self, text: str, is_printed: bool = False) -> Move | None:
        if len(found := matching_moves(self.state, text, whole=is_printed)) == 1:
            return found[0]
        if found:
            self._say_ambiguous(text, found)
        else:
            self._say_illegal(text)
        if is_printed:
            self.printed.stop()
        return None

    def _say_ambiguous(self, line: str, found: list[Move]) -> None:
        self.say(f"`{shortened(line)}` fits {len(found):,} moves: {listing(found)}", "yellow")

    def _say_illegal(self, line: str) -> None:
        reason = self._reason(line)
        self.say(f"`{shortened(line)}` is not a legal move" + (f": {reason}" if reason else "."), "yellow")
        similar = similar_moves(self.state, line)
        if len(similar) == len(self.state.moves()):
            self.say(f"You can play {listing(similar)}.")
        elif similar:
            self.say(f"Near it: {listing(similar)}.")
        else:
            self.say("`moves` lists the legal ones, and `help` says more.")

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
        undone = self.undo()
        self.say(f"Took back {counted(undone, 'move')}." if undone else "There is no move to take back.")

    def _hint(self, argument: str) -> None:
        move, remark = self.match.advice(BEST)
        self.say(f"Hint: {spaced(move.words)}" + (f" ({remark})" if remark else ""))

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

    def _why(self, argument: str) -> None:
        if not argument:
            self.say("Give a move: /why MOVE")
        elif len(found := matching_moves(self.state, argument)) > 1:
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
