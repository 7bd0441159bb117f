"""The keyboard and the screen of a game at the terminal."""

import io
import signal
import sys
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from types import FrameType, ModuleType

from rich.console import RenderableType
from rich.text import Text

from gamedef.cli.common import console
from gamedef.dsl.diagnostics import printable, shortened
from gamedef.play.narration import Event, outcome
from gamedef.render import picture_of
from gamedef.render.terminal import draw
from gamedef.runtime.game import GameState

CLEAR = "\x1b[H\x1b[2J\x1b[3J"  # the screen, then the scrollback
LONGEST_LINE = 10_000


class Stopped(BaseException):
    """A signal asked us to stop."""

    def __init__(self, number: int) -> None:
        super().__init__(number)
        self.number = number


@contextmanager
def stopping_on_signals() -> Iterator[None]:
    def stop(number: int, frame: FrameType | None) -> None:
        raise Stopped(number)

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
        self.typed = bool(sys.stdin) and sys.stdin.isatty()  # or else the moves are piped in
        self._editor: ModuleType | None = None
        if self.typed and sys.stdout.isatty():
            with suppress(ImportError):
                import readline  # gives `input` its arrow keys

                self._editor = readline
        elif not self.typed and isinstance(sys.stdin, io.TextIOWrapper):
            sys.stdin.reconfigure(newline=None)

    def say(self, text: str = "", style: str = "") -> None:
        self.console.print(Text(printable(text), style), soft_wrap=not self.console.is_terminal)

    def show(self, renderable: RenderableType) -> None:
        self.console.print(renderable)

    def heading(self, title: str, seats: Mapping[str, str]) -> None:
        self.say(title, "bold")
        self.say(", ".join(f"{player}: {shortened(who, 80)}" for player, who in seats.items()))

    def tell(self, events: Iterable[Event]) -> None:
        for event in events:
            self.say(str(event), "" if event.kind in ("move", "pick") else "italic")

    def board(self, state: GameState, viewer: str | None, reveal: bool, marked: Iterable[str] = ()) -> None:
        self.say()
        self.show(draw(picture_of(state, viewer, reveal=reveal, marked=marked), self.console.width))
        self.say()

    def ending(self, state: GameState) -> None:
        self.say(outcome(state), "bold")

    def read(self, prompt: str) -> str:
        """A line. Raises `EOFError` at the end of input."""
        if self.typed:
            return input(prompt)[:LONGEST_LINE].strip()
        line = sys.stdin.readline(LONGEST_LINE) if sys.stdin else ""
        if not line:
            raise EOFError
        rest = line
        while len(rest) == LONGEST_LINE and not rest.endswith("\n"):
            rest = sys.stdin.readline(LONGEST_LINE)
        line = line.replace("\ufeff", "").strip()
        self.say(prompt + line)  # as a terminal would have echoed it
        return line

    def wipe(self) -> None:
        """Leaves nothing of what was shown or typed for the next person to find."""
        if self._editor:
            self._editor.clear_history()
        if sys.stdout.isatty():
            sys.stdout.write(CLEAR)
            sys.stdout.flush()
