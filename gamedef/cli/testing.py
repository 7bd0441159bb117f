"""`gamedef test`: runs files of rule examples."""

import sys
from typing import TYPE_CHECKING

import click

from gamedef.cli.common import console
from gamedef.cli.failures import AT_FAULT, show_diagnostics, show_error
from gamedef.dsl.diagnostics import printable
from gamedef.errors import DefinitionError

if TYPE_CHECKING:
    from gamedef.authoring.examples import Verdict


@click.command("test")
@click.argument("files", metavar="FILE...", nargs=-1, required=True, type=click.Path(exists=True, dir_okay=False))
def run_tests(files: tuple[str, ...]) -> None:
    """Run the rule examples in each NAME.test.yaml."""
    from gamedef.authoring.examples import run_examples

    at_fault = False
    for file in files:
        try:
            verdicts = run_examples(file)
        except DefinitionError as error:
            show_error(error)
            click.echo(err=True)
            click.echo(f"{printable(file)}: not run")
            at_fault = True
            continue
        failed = [verdict for verdict in verdicts if verdict.failures]
        for verdict in failed:
            _show_failure(verdict)
        click.echo(
            f"{printable(file)}: {len(verdicts) - len(failed)} passed" + f", {len(failed)} failed" * bool(failed)
        )
        at_fault |= bool(failed)
    if at_fault:
        sys.exit(AT_FAULT)


def _show_failure(verdict: "Verdict") -> None:
    from gamedef.render import picture_of
    from gamedef.render.terminal import draw

    screen = console()
    screen.print(f"FAILED: {printable(verdict.example.name)}", style="bold", soft_wrap=True)
    for failure in verdict.failures:
        show_diagnostics(f"{failure}\n", err=False)
    if verdict.state:
        screen.print(draw(picture_of(verdict.state, None, reveal=True), screen.width))
        screen.print()
