"""`gamedef print`: a game's rules, board, cards and pieces, as one HTML file to print."""

import click

from gamedef.cli.common import output_option, takes_game, write_data
from gamedef.cli.failures import show_diagnostics
from gamedef.paper.sizes import PAPERS
from gamedef.runtime.game import LoadedGame


@click.command("print")
@takes_game
@output_option(".html")
@click.option(
    "--paper",
    type=click.Choice(list(PAPERS), case_sensitive=False),
    default="a4",
    show_default=True,
    help="Paper size.",
)
def print_kit(game: LoadedGame, output: str | None, paper: str) -> None:
    """Write the rules, board, cards and pieces, to print and cut out."""
    from gamedef.paper.kit import kit_of

    kit = kit_of(game, PAPERS[paper])
    write_data(kit.html, output)
    for warning in kit.warnings:
        show_diagnostics(f"warning: {warning}")
