"""The `gamedef` command. Each subcommand's module is imported only when it is used, for a fast start."""

from importlib import import_module
from typing import Any

import click

from gamedef.cli.failures import reporting_errors
from gamedef.dsl.diagnostics import listing, printable, suggest

# Each command's name, with its module and function. Help lists them in this order.
COMMANDS = {
    "list": "library:list_games",
    "rules": "rules:rules",
    "play": "playing:play",
    "resume": "playing:resume",
    "replay": "playing:replay",
    "new": "writing:new",
    "validate": "validating:validate",
    "test": "testing:run_tests",
    "expand": "writing:expand",
    "explain": "writing:explain",
    "schema": "writing:schema",
    "simulate": "studies:simulate",
    "compare": "studies:compare",
    "sweep": "studies:sweep",
    "serve": "serve:serve",
    "draw": "draw:draw",
    "print": "printing:print_kit",
    "perft": "measuring:perft",
    "bench": "measuring:bench",
}


class LazyGroup(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(COMMANDS)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in COMMANDS:
            return None
        module, name = COMMANDS[cmd_name].split(":")
        command: click.Command = getattr(import_module(f"{__name__}.{module}"), name)
        return command

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] not in COMMANDS and not args[0].startswith("-") and not ctx.resilient_parsing:
            hint = suggest(args[0], COMMANDS, f"choose from {listing(COMMANDS, len(COMMANDS))}")
            ctx.fail(f"there is no command `{printable(args[0])}`: {hint}")
        return super().resolve_command(ctx, args)

    def invoke(self, ctx: click.Context) -> Any:
        with reporting_errors():
            return super().invoke(ctx)


@click.group(cls=LazyGroup, context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100})
@click.version_option(package_name="gamedef", message="gamedef %(version)s")
def main() -> None:
    """Write a board game's rules in one YAML file, then play it, check it, vary it and measure it.

    GAME is the name of a shipped game (see `gamedef list`) or the path of a definition.
    """
