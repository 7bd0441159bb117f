"""Runs a match at the terminal: takes the turns, narrates them to the right viewer, and keeps the game saved."""

import sys
from collections.abc import Callable
from contextlib import nullcontext, suppress

import click

from gamedef.bots.seats import is_built_in
from gamedef.cli.menus import menu
from gamedef.cli.prompt import Prompt, Quit
from gamedef.cli.quoting import command_line
from gamedef.cli.terminal import SignalReceived, Terminal, raising_on_signals
from gamedef.dsl.diagnostics import printable
from gamedef.errors import RecordError, RuleFault
from gamedef.play.match import Match
from gamedef.play.narration import story
from gamedef.play.questions import questions
from gamedef.play.storage import SaveFile
from gamedef.runtime.game import CHANCE

RECAP_MOVES = 8  # how many earlier moves are narrated on resuming


class Session:
    def __init__(self, match: Match, reveal: bool) -> None:
        self.match = match
        self.reveal = reveal
        self.terminal = Terminal()
        humans = match.humans
        # Whether several people share the screen, and must not see each other's secrets.
        self.is_hot_seat = len(humans) > 1 and match.game.visibility.has_secrets and not reveal
        self.viewer = humans[0] if len(humans) == 1 else None  # the player whose secrets are on the screen
        self._recap_start = max(0, match.played - RECAP_MOVES)
        self._narrated: dict[str | None, int] = {}  # how many moves have been narrated to each viewer
        self._changed_cells: list[str] = []  # by phases, since the board was last shown
        self._last_turn = self._recap_start  # where narration starts again once the screen is cleared

    def run(self) -> None:
        try:
            with raising_on_signals():
                self._play()
        except (Quit, EOFError) as reason:
            self._leave(mid_line=isinstance(reason, EOFError))
        except SignalReceived as stop:
            self._leave(mid_line=True)
            sys.exit(128 + stop.args[0])
        except RuleFault:
            if not self.match.fault:  # a bot met it in its search
                self._leave()
                raise
            self._hide_secrets()
            self._narrate()
            self._suggest_command("To see it again: ", "replay")
            raise self.match.fault if self.reveal else self.match.fault_for(self.viewer) from None
        except Exception:
            self._leave()
            raise

    def _narrate(self, since: int | None = None) -> None:
        """Narrates the moves that are new to the viewer, or all those after the first `since`."""
        listener = self.viewer if self.is_hot_seat else None
        start = self._narrated.get(listener, self._recap_start) if since is None else since
        setup = [None] if start == 0 and listener not in self._narrated else []
        events = story([*setup, *self.match.states_from(start)], self.viewer, self.reveal)
        self.terminal.narrate(events)
        self._changed_cells += [cell for event in events for cell in event.cells]
        self._narrated[listener] = self.match.played

    def _undo(self) -> int:
        """Returns the number of moves taken back."""
        before = self.match.played
        self._with_save_fallback(self.match.undo)
        played = self.match.played
        self._narrated = {viewer: min(count, played) for viewer, count in self._narrated.items()}
        self._recap_start, self._last_turn = min(self._recap_start, played), min(self._last_turn, played)
        return before - played

    def _resign(self, player: str) -> None:
        self._with_save_fallback(lambda: self.match.resign(player))
        self.terminal.say(self.match.notes()[-1][1])

    def _with_save_fallback(self, change: Callable[[], object]) -> None:
        """Makes a change that saves the match. If saving fails, the game goes on in a new file, or else unsaved."""
        try:
            change()
        except RecordError as error:
            click.echo(f"warning: {printable(str(error))}", err=True)
            self.save_to_new_file()
            self._suggest_command("Saving elsewhere. To go on later: ")

    def save_to_new_file(self) -> None:
        try:
            self.match.file = SaveFile.fresh(self.match.game.name)
            self.match.save()
        except RecordError as error:
            self.match.file = None
            click.echo(f"warning: {printable(str(error))}. To save the game, type `/save FILE`", err=True)

    def _play(self) -> None:
        match, terminal = self.match, self.terminal
        terminal.show_heading(match)
        if match.fault:
            raise match.fault
        if not match.is_over:
            self._suggest_command("Every move is saved. To go on later: ")
            if match.humans:
                terminal.say("Type a move, `rules` to learn the game, or `help`.", "dim")
        prompt = Prompt(match, terminal, self.reveal, self._undo, self._resign)
        while (player := match.to_move) is not None:
            if match.waits_for_human:
                self._human_turn(player, prompt)
            else:
                self._automatic_turn(player)
        self._hide_secrets()
        self._narrate(self._last_turn if self.is_hot_seat else None)
        terminal.show_end(match, self.viewer, self.reveal)
        has_secrets = match.game.visibility.has_secrets and not self.reveal
        self._suggest_command(f"To see it again{', with every secret' * has_secrets}: ", "replay")

    def _human_turn(self, player: str, prompt: Prompt) -> None:
        if self.is_hot_seat and player != self.viewer:
            self._hand_over(player)
        self.viewer = player
        self._narrate()
        self.terminal.show_board(self.match.state, player, self.reveal, self._changed_cells)
        self._changed_cells = []
        self.terminal.say(" ".join(questions(self.match.state)), "bold")
        self.terminal.console.print(menu(self.match.state))
        self._last_turn = self.match.played
        if move := prompt.ask(player):
            self._with_save_fallback(lambda: self.match.play(move))

    def _automatic_turn(self, player: str) -> None:
        if player != CHANCE:
            self._narrate()
        with self.terminal.thinking(player) if player != CHANCE else nullcontext():
            move, remark = self.match.automatic_move()
        self._with_save_fallback(lambda: self.match.play(move))
        if remark:
            self._narrate()
            self.terminal.say(f"({player}: {remark})", "dim")

    def _hand_over(self, player: str) -> None:
        if not self.terminal.is_interactive:
            return
        self._hide_secrets()
        self._narrate(self._last_turn)
        if self.terminal.read(f"Pass the keyboard to {player}, then press Enter. ").lower() in ("quit", "/quit"):
            raise Quit
        self.terminal.clear()

    def _hide_secrets(self) -> None:
        if self.is_hot_seat and self.viewer:
            self.viewer = None
            self.terminal.clear()

    def _leave(self, mid_line: bool = False) -> None:
        with suppress(OSError):  # after a hang-up there is no terminal
            self._with_save_fallback(self.match.save)  # in case a signal fell between a move and its saving
            if mid_line and self.terminal.is_interactive:
                self.terminal.say()
            self._hide_secrets()
            if self.match.file:
                self._suggest_command("The game is saved. To go on: ")
            else:
                click.echo("The game is not saved.", err=True)

    def _suggest_command(self, intro: str, command: str = "resume") -> None:
        if self.match.file:
            path = str(self.match.file.path)
            own_bots = [f"--seat={player}={who}" for player, who in self.match.seats.items() if not is_built_in(who)]
            flags = own_bots if command == "resume" else []
            click.echo(intro + printable(command_line(command, path, *flags)), err=True)
