"""`gamedef serve`: a table in the browser."""

from contextlib import suppress

import click

from gamedef.cli.common import GAME, announce_seed, seed_option, setting_options
from gamedef.cli.failures import show_diagnostics
from gamedef.errors import UsageError


@click.command()
@click.argument("source", metavar="[GAME]", type=GAME, required=False)
@click.option("--port", type=click.IntRange(0, 65535), default=8000, metavar="N", help="8000 if absent; 0 takes any.")
@click.option("--host", default="127.0.0.1", metavar="H", help="Where to listen; 0.0.0.0 lets other machines in.")
@setting_options
@seed_option
def serve(
    source: str | None, port: int, host: str, players: int | None, options: dict[str, str], seed: int | None
) -> None:
    """Play in a browser.

    Offers the shipped games, or else GAME alone, which is reloaded whenever it, a base or a CSV file is saved.
    Tables are kept in your data folder, and are there again after a restart. Each has a secret seed of its own,
    unless you give --seed.
    """
    from gamedef.play.storage import data_folder
    from gamedef.runtime.engine import warn_for_workers
    from gamedef.runtime.game import load_game
    from gamedef.web.server import Server
    from gamedef.web.services import ServerSettings

    if source is not None:
        load_game(source, players, options, "interpreter").start()
    elif players is not None or options:
        raise UsageError("`--players` and `--set` need a GAME")
    server = Server(ServerSettings(data_folder(), source, players, options, seed, log=show_diagnostics), host, port)
    if seed is not None:
        announce_seed(seed)
    warn_for_workers()
    click.echo(f"Open {server.address}/")
    if server.public_address not in ("", server.address):
        click.echo(f"On other machines, open {server.public_address}/")
    show_diagnostics(f"Watching {source}. Ctrl-C stops the server." if source else "Ctrl-C stops the server.")
    with suppress(KeyboardInterrupt):
        server.serve_until_stopped()
