"""How a command that fails tells the user, and with what exit status."""

import io
import os
import re
import sys
from collections.abc import Iterator
from contextlib import contextmanager

import click

from gamedef.dsl.diagnostics import printable
from gamedef.errors import DefinitionError, GamedefError, RuleFault, SettingError, UsageError

EXIT_FAILURE = 1
EXIT_USAGE = 2
EXIT_INTERRUPTED = 130

_HEADING = re.compile(r"(error|warning)(\[\w+\])?(: .*)")
_MARGIN = re.compile(r"( *\d* \|| *-->| *= \w+:)(.*)")


@contextmanager
def reporting_errors() -> Iterator[None]:
    """Turns whatever goes wrong into a message and an exit status. With GAMEDEF_TRACEBACK, our bugs raise."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):  # names may be in any script, whatever the locale
            stream.reconfigure(errors="replace")
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (click.ClickException, click.exceptions.Exit, click.Abort, BrokenPipeError):
        raise  # click reports these itself, and is silent about a broken pipe
    except KeyboardInterrupt:
        click.echo("\ninterrupted", err=True)
        sys.exit(EXIT_INTERRUPTED)
    except GamedefError as error:
        show_error(error)
        sys.exit(EXIT_USAGE if isinstance(error, UsageError) else EXIT_FAILURE)
    except OSError as error:
        show_error(GamedefError(f"{error.filename}: {error.strerror}" if error.filename else error.strerror or error))
        sys.exit(EXIT_FAILURE)
    except Exception as error:
        if os.environ.get("GAMEDEF_TRACEBACK"):
            raise
        show_error(GamedefError(f"gamedef itself went wrong ({error!r}). Set GAMEDEF_TRACEBACK=1 to see where"))
        sys.exit(EXIT_FAILURE)


def show_error(error: GamedefError) -> None:
    has_heading = isinstance(error, DefinitionError | RuleFault) and not isinstance(error, UsageError)
    notes = [note for found in error.diagnostics for note in found.notes] if isinstance(error, SettingError) else []
    missing_notes = "".join(f"\n  = note: {note}" for note in notes if note not in str(error))
    show_diagnostics(str(error) if has_heading else f"error: {error}{missing_notes}")


def show_diagnostics(text: str, err: bool = True) -> None:
    """Prints text in the form of `str(diagnostic)`, with control characters escaped, in colour on a terminal."""
    lines = [printable(line) for line in text.split("\n")]
    click.echo("\n".join(lines if os.environ.get("NO_COLOR") else _coloured(lines)), err=err)


def _coloured(lines: list[str]) -> Iterator[str]:
    colour = "red"
    for line in lines:
        if heading := _HEADING.fullmatch(line):
            colour = "red" if heading[1] == "error" else "yellow"
            severity = click.style(heading[1] + (heading[2] or ""), fg=colour, bold=True)
            yield severity + click.style(heading[3], bold=True)
        elif margin := _MARGIN.fullmatch(line):
            rest = click.style(margin[2], colour) if set(margin[2].strip()) == {"^"} else margin[2]
            yield click.style(margin[1], fg="blue", bold=True) + rest
        else:
            yield line
