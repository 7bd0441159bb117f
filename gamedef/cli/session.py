"""Runs a match at the terminal: whose screen it is, what they are told, and keeping the game saved."""

import os
import shlex
import sys
from collections.abc import Callable, Iterable
from contextlib import nullcontext, suppress

import click

from gamedef.bots.seats import is_built_in
from gamedef.cli.menus import menu
from gamedef.cli.prompt import Prompt, Quit
from gamedef.cli.terminal import Stopped, Terminal, stopping_on_signals
from gamedef.dsl.diagnostics import printable
from gamedef.errors import RecordError, RuleFault
from gamedef.play.match import Match
from gamedef.play.narration import story
from gamedef.play.storage import SaveFile
from gamedef.runtime.game import CHANCE

MOVES_RECALLED = 8  # on resuming


class Session:
    def __init__(self, match: Match, reveal: bool) -> None:
        self.match = match
        self.reveal = reveal
        self.terminal = Terminal()
        humans = match.humans
        # Several people share one screen, and must not see each other's secrets.
        self.guarded = len(humans) > 1 and match.game.visibility.has_secrets and not reveal
        self.viewer = humans[0] if len(humans) == 1 else None
        self._first_told = max(0, match.played - MOVES_RECALLED)
        self._told: dict[str | None, int] = {}  # how many moves each viewer has heard of
        self._last_turn = self._first_told  # where the public story begins, when the screen is next cleared

    def run(self) -> None:
        try:
            with stopping_on_signals():
                self._play()
        except (Quit, EOFError) as reason:
            self._leave(mid_line=isinstance(reason, EOFError))
        except Stopped as stop:
            self._leave(mid_line=True)
            sys.exit(128 + stop.number)
        except RuleFault:
            if not self.match.fault:  # a bot met it in looking ahead
                self._leave()
                raise
            self._release_screen()
            self.catch_up()
            self._note("To see it again: ", "replay")
            raise self.match.fault if self.reveal else self.match.fault_for(self.viewer) from None
        except Exception:
            self._leave()
            raise

    def catch_up(self, since: int | None = None) -> None:
        """Tells the viewer of the moves that they have not heard of."""
        listener = self.viewer if self.guarded else None
        told = self._told.get(listener)
        if since is not None or told != self.match.played:
            start = since if since is not None else self._first_told if told is None else told
            opening = [None] if told is None and start == 0 else []
            self.terminal.tell(story([*opening, *self.match.states_from(start)], self.viewer, self.reveal))
        self._told[listener] = self.match.played

    def show_board(self, marked: Iterable[str] = ()) -> None:
        self.terminal.board(self.match.state, self.viewer, self.reveal, marked)

    def undo(self) -> int:
        undone = self.match.played
        self.saving(self.match.undo)
        played = self.match.played
        self._told = {viewer: min(told, played) for viewer, told in self._told.items()}
        self._first_told, self._last_turn = min(self._first_told, played), min(self._last_turn, played)
        return undone - played

    def saving(self, change: Callable[[], object]) -> None:
        """Makes a change that saves. If the file fails, the game goes on in another, or else unsaved."""
        try:
            change()
        except RecordError as error:
            click.echo(f"warning: {printable(str(error))}", err=True)
            self.save_afresh()
            self._note("Saving elsewhere. To go on later: ")

    def save_afresh(self) -> None:
        try:
            self.match.file = SaveFile.fresh(self.match.game.name)
            self.match.save()
        except RecordError as error:
            self.match.file = None
            click.echo(f"warning: {printable(str(error))}. To save the game, type `/save FILE`", err=True)

    def _play(self) -> None:
        match, terminal = self.match, self.terminal
        terminal.heading(match.game.name, match.seats)
        if match.fault:
            raise match.fault
        if match.state.to_move is not None:
            self._note("Every move is saved. To go on later: ")
            if match.humans:
                terminal.say("Type a move, or `help`.", "dim")
        prompt = Prompt(self)
        while (player := match.state.to_move) is not None:
            if match.waits_for_human:
                self._human_turn(player, prompt)
            else:
                self._automatic_turn(player)
        self._release_screen()
        self.catch_up(self._last_turn if self.guarded else None)
        self.show_board()
        terminal.ending(match.state)
        self._note("To see it again: ", "replay")

    def _human_turn(self, player: str, prompt: Prompt) -> None:
        if self.guarded and player != self.viewer:
            self._hand_over(player)
        self.viewer = player
        self.catch_up()
        self.show_board()
        self.terminal.show(menu(self.match.state))
        self._last_turn = self.match.played
        move = prompt.ask(player)
        if move:
            self.saving(lambda: self.match.play(move))

    def _automatic_turn(self, player: str) -> None:
        thinking = player != CHANCE and self.terminal.console.is_terminal
        if player != CHANCE:
            self.catch_up()
        with self.terminal.console.status(f"{player} is thinking") if thinking else nullcontext():
            move, remark = self.match.automatic_move()
        self.saving(lambda: self.match.play(move))
        if remark:
            self.catch_up()
            self.terminal.say(f"({player}: {remark})", "dim")

    def _hand_over(self, player: str) -> None:
        if not self.terminal.typed:
            return
        self._release_screen()
        self.catch_up(self._last_turn)
        if self.terminal.read(f"Pass the keyboard to {player}, then press Enter. ").lower() in ("quit", "/quit"):
            raise Quit
        self.terminal.wipe()

    def _release_screen(self) -> None:
        """Makes it everyone's."""
        if self.guarded and self.viewer:
            self.viewer = None
            self.terminal.wipe()

    def _leave(self, mid_line: bool = False) -> None:
        with suppress(OSError):  # after a hang-up there is no terminal
            self.saving(self.match.save)  # in case a signal fell between a move and its saving
            if mid_line and self.terminal.typed:
                self.terminal.say()
            self._release_screen()
            if self.match.file:
                self._note("The game is saved. To go on: ")
            else:
                click.echo("The game is not saved.", err=True)

    def _note(self, words: str, command: str = "resume") -> None:
        if self.match.file:
            path = str(self.match.file.path)
            own_bots = [f"--seat={player}={who}" for player, who in self.match.seats.items() if not is_built_in(who)]
            flags = own_bots if command == "resume" else []
            program = os.environ.get("GAMEDEF_COMMAND", "gamedef")  # the checkout's script is not on the PATH
            line = shlex.join([program, command, f"./{path}" if path.startswith("-") else path, *flags])
            click.echo(words + printable(line), err=True)
