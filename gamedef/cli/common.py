"""The arguments, options and consoles that commands share."""

import functools
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click
from click.shell_completion import CompletionItem

from gamedef.dsl.diagnostics import printable
from gamedef.errors import UsageError
from gamedef.lab.settings import STANDARD_OUTPUT

if TYPE_CHECKING:
    from rich.console import Console

Command = Callable[..., Any]


class GameSource(click.types.StringParamType):
    """A shipped name or a path. The shell completes both."""

    name = "game"

    def shell_complete(self, ctx: click.Context, param: click.Parameter, incomplete: str) -> list[CompletionItem]:
        from glob import escape, glob

        from gamedef.dsl.reading.library import shipped

        names = [name for name in shipped() if name.startswith(incomplete)]
        if not names:
            return [CompletionItem(incomplete, type="file")]
        # A shell offers either our completions or its own file names, so we list the matching definitions too.
        paths = sorted(path for path in glob(escape(incomplete) + "*") if path.endswith((".yaml", ".yml")))
        return [CompletionItem(word) for word in names + paths]


GAME = GameSource()


def _as_dict(ctx: click.Context, param: click.Parameter, texts: tuple[str, ...]) -> dict[str, str]:
    pairs: dict[str, str] = {}
    for text in texts:
        name, equals, value = (part.strip() for part in text.partition("="))
        if not (name and equals and value):
            raise click.BadParameter(f"write {param.metavar}, not `{printable(text)}`")
        pairs[name] = value
    return pairs


_players_option = click.option("--players", type=int, metavar="N", help="How many play.")
_set_option = click.option(
    "--set",
    "options",
    metavar="NAME=VALUE",
    multiple=True,
    callback=_as_dict,
    help="Set an option, or a value of a card or a table.",
)
json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
seed_option = click.option(  # for `announce_seed`
    "--seed", type=click.IntRange(0, 2**63 - 1), metavar="N", help="Repeat another run's random choices."
)
_SEAT_HELP = "Who plays NAME, or `all`: human, easy, medium, hard, random, mcts, mcts:2000, mcts:1s or module:Class."
seat_option = click.option("--seat", "seats", metavar="NAME=WHO", multiple=True, callback=_as_dict, help=_SEAT_HELP)
_ENGINES = click.Choice(["auto", "interpreter", "native"])
engine_option = click.option("--engine", type=_ENGINES, default="auto", show_default=True, help="What runs the rules.")


def output_option(ending: str) -> Callable[[Command], Command]:
    """Adds `-o`, for `write_data`. The ending is required so that a typing mistake cannot overwrite a definition."""

    def check(ctx: click.Context, param: click.Parameter, path: str | None) -> str | None:
        if path and path != STANDARD_OUTPUT and not path.lower().endswith(ending):
            raise UsageError(f"the output is {ending[1:].upper()}, so `{printable(path)}` should end in `{ending}`")
        return path

    about = "Where to write it; standard output if absent or `-`."
    return click.option("-o", "--output", metavar=f"FILE{ending}", callback=check, help=about)


def setting_options(command: Command) -> Command:
    """Adds `--players` and `--set`, passed as `players` and `options`, ready for `gamedef.load`."""
    return _players_option(_set_option(command))


def takes_game(command: Command) -> Command:
    """Adds GAME and the `setting_options`, and passes the loaded `game`. Loading uses the `engine_option`, if any."""

    @functools.wraps(command)
    def run(source: str, players: int | None, options: dict[str, str], engine: str = "auto", **rest: Any) -> Any:
        from gamedef.runtime.game import load_game

        return command(game=load_game(source, players, options, engine), **rest)

    return click.argument("source", metavar="GAME", type=GAME)(setting_options(run))


def announce_seed(seed: int | None) -> int:
    """Returns the given seed, or else a new one, and prints it on standard error."""
    from gamedef.runtime.chance import new_seed

    if seed is None:
        seed = new_seed()
    click.echo(f"seed {seed}", err=True)
    return seed


def write_data(text: str, path: str | None = None) -> None:
    """Writes for other programs, to a file or else to standard output: in UTF-8, whatever the locale."""
    data = text.encode("utf-8", "backslashreplace")
    if not path or path == STANDARD_OUTPUT:
        click.echo(data, nl=False)
        return
    from gamedef.play.storage import SaveFile

    SaveFile.at(path, replace=True).write(data)
    click.echo(f"wrote {printable(path)}", err=True)


def console(stderr: bool = False) -> "Console":
    """A console that ignores rich's markup. Pipes and NO_COLOR get plain text."""
    from rich.console import Console

    class PipeConsole(Console):
        def on_broken_pipe(self) -> None:
            raise BrokenPipeError(32, "Broken pipe")

    terminal = (sys.stderr if stderr else sys.stdout).isatty()
    return PipeConsole(
        stderr=stderr,
        markup=False,
        emoji=False,
        highlight=False,
        color_system=None if os.environ.get("NO_COLOR") else "auto",
        width=None if terminal or "COLUMNS" in os.environ else 80,
    )
