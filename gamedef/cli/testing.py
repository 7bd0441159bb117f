"""`gamedef test`: runs files of rule examples."""

import sys
from typing import TYPE_CHECKING

import click

from gamedef.cli.common import console
from gamedef.cli.failures import EXIT_FAILURE, show_diagnostics, show_error
from gamedef.dsl.diagnostics import printable
from gamedef.errors import DefinitionError

if TYPE_CHECKING:
    from gamedef.authoring.examples import ExampleResult


@click.command("test")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
def run_tests(files: tuple[str, ...]) -> None:
    """Run the rule examples in each NAME.test.yaml."""
    passed = [_run_file(file) for file in files]
    if not all(passed):
        sys.exit(EXIT_FAILURE)


def _run_file(file: str) -> bool:
    """Whether all of its examples passed."""
    from gamedef.authoring.examples import run_examples

    try:
        results = run_examples(file)
    except DefinitionError as error:
        show_error(error)
        click.echo(err=True)
        click.echo(f"{printable(file)}: not run")
        return False
    failed = [result for result in results if result.failures]
    for result in failed:
        _show_failure(result)
    failures = f", {len(failed)} failed" if failed else ""
    click.echo(f"{printable(file)}: {len(results) - len(failed)} passed{failures}")
    return not failed


def _show_failure(result: "ExampleResult") -> None:
    from gamedef.render import picture_of
    from gamedef.render.terminal import draw

    screen = console()
    screen.print(f"FAILED: {printable(result.example.name)}", style="bold", soft_wrap=True)
    for failure in result.failures:
        show_diagnostics(f"{failure}\n", err=False)
    if result.state:
        screen.print(draw(picture_of(result.state, None, reveal=True), screen.width))
        screen.print()
