"""Input and output for a game at the terminal."""

import io
import os
import signal
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from types import FrameType, ModuleType

from rich.progress_bar import ProgressBar
from rich.table import Table
from rich.text import Text

from gamedef.bots.lessons import showing
from gamedef.cli.common import console
from gamedef.dsl.diagnostics import printable, shortened
from gamedef.play.match import Match
from gamedef.play.narration import Event
from gamedef.play.results import winning_cells
from gamedef.play.words import spaced, teams_in_words
from gamedef.render import picture_of
from gamedef.render.model import Picture
from gamedef.render.terminal import draw
from gamedef.runtime.game import GameState

CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the screen, then the scrollback
MAX_LINE_LENGTH = 10_000

Completer = Callable[[str, str], list[str]]  # given the words so far and the start of the next, what that may be


class SignalReceived(BaseException):
    """A signal asked us to stop. The argument is its number."""


@contextmanager
def raising_on_signals() -> Iterator[None]:
    def stop(number: int, frame: FrameType | None) -> None:
        raise SignalReceived(number)

    numbers = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP") if hasattr(signal, name)]
    before = {number: signal.signal(number, stop) for number in numbers if signal.getsignal(number) != signal.SIG_IGN}
    try:
        yield
    finally:
        for number, handler in before.items():
            signal.signal(number, handler)


class Terminal:
    def __init__(self) -> None:
        self.console = console()
        self.is_interactive = bool(sys.stdin) and sys.stdin.isatty()  # or else the moves are piped in
        self._readline: ModuleType | None = None
        self._complete: Completer | None = None  # for the line that is being read
        self._completions: list[str] = []
        if self.is_interactive and sys.stdout.isatty():
            with suppress(ImportError):
                import readline  # gives `input` its arrow keys

                self._readline = readline
                readline.set_completer(self._completion)
                readline.set_completer_delims(" ,")
                readline.parse_and_bind(
                    "bind ^I rl_complete" if "libedit" in (readline.__doc__ or "") else "tab: complete"
                )
        elif not self.is_interactive and isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(newline=None)

    def say(self, text: str = "", style: str = "") -> None:
        self.console.print(Text(printable(text), style), soft_wrap=not self.console.is_terminal)

    @contextmanager
    def thinking(self, who: str) -> Iterator[None]:
        """Shows a spinner while a bot thinks, with a bar while it learns the game."""
        if not self.console.is_terminal:
            yield
            return
        thinking = Text(printable(f"{who} is thinking"))
        with self.console.status(thinking) as status:

            def show(share: float) -> None:
                row = Table.grid(padding=(0, 1))
                row.add_row(Text(printable(f"{who} is learning the game, once")), ProgressBar(1, share, width=24))
                status.update(row if share < 1 else thinking)

            with showing(show):
                yield

    def show_heading(self, match: Match) -> None:
        self.say(match.game.name, "bold")
        self.say(", ".join(f"{spaced(player)}: {shortened(who, 80)}" for player, who in match.seats.items()))
        if teams := teams_in_words(match.game.program):
            self.say(teams)

    def narrate(self, events: Iterable[Event]) -> None:
        for event in events:
            self.say(str(event), "" if event.kind in ("move", "pick") else "italic")

    def show_board(self, state: GameState, viewer: str | None, reveal: bool, marked: Iterable[str] = ()) -> None:
        self._show(picture_of(state, viewer, reveal=reveal, marked=marked))

    def show_end(self, match: Match, viewer: str | None, reveal: bool) -> None:
        """The last board, with the cells that won, and the result."""
        picture = picture_of(match.state, viewer, reveal=reveal, marked=winning_cells(match.state, viewer, reveal))
        players = (replace(each, to_move=False, winner=each.name in match.winners) for each in picture.players)
        self._show(replace(picture, players=tuple(players)))
        verdict, why = match.ending(viewer, reveal)
        self.say(verdict, "bold")
        if why:
            self.say(why)

    def _show(self, picture: Picture) -> None:
        self.say()
        self.console.print(draw(picture, self.console.width))
        self.say()

    def read(self, prompt: str, complete: Completer | None = None) -> str:
        """Reads a line, and drops what is past the length limit. Raises `EOFError` at the end of input."""
        if self.is_interactive:
            self._complete = complete
            return input(prompt)[:MAX_LINE_LENGTH].strip()
        line = sys.stdin.readline(MAX_LINE_LENGTH) if sys.stdin else ""
        if not line:
            raise EOFError
        rest = line
        while len(rest) == MAX_LINE_LENGTH and not rest.endswith("\n"):
            rest = sys.stdin.readline(MAX_LINE_LENGTH)
        line = line.replace("\ufeff", "").strip()
        self.say(prompt + line)  # as a terminal would have echoed it
        return line

    def _completion(self, start: str, number: int) -> str | None:
        """Readline asks for them one by one."""
        if number == 0 and self._readline:
            before = self._readline.get_line_buffer()[: self._readline.get_begidx()]
            self._completions = self._complete(before, start) if self._complete else []
        return f"{self._completions[number]} " if number < len(self._completions) else None

    def clear(self) -> None:
        """Clears the screen, the scrollback and the input history, so that the next player finds no secret there."""
        if self._readline:
            self._readline.clear_history()
        if not sys.stdout.isatty():
            return
        if self.console.legacy_windows:  # it shows escapes as text, and rich's `clear` only moves the cursor there
            os.system("cls")
        else:  # rich's `clear` spares the scrollback, and does nothing if the environment says that this is no terminal
            sys.stdout.write(CLEAR)
            sys.stdout.flush()
