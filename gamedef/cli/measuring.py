"""The commands `perft` and `bench`."""

import json
import math
from dataclasses import asdict

import click

from gamedef.cli.common import announce_seed, engine_option, json_option, seed_option, takes_game
from gamedef.lab.bench import time_playouts
from gamedef.lab.perft import count_sequences
from gamedef.runtime.game import LoadedGame

MAX_DEPTH = 10_000


@click.command()
@takes_game
@click.argument("depth", type=click.IntRange(0, MAX_DEPTH))
@engine_option
@json_option
def perft(game: LoadedGame, depth: int, as_json: bool) -> None:
    """Count the sequences of moves of each length.

    Lengths go from 1 to DEPTH, and each outcome of chance is a move.
    """
    leaves = count_sequences(game, depth)
    if as_json:
        click.echo(json.dumps({"leaves": leaves}))
        return
    width = max(len("sequences"), len(str(max(leaves, default=0))))
    click.echo(f"depth  {'sequences':>{width}}")
    for length, count in enumerate(leaves, 1):
        click.echo(f"{length:5}  {count:{width}}")


@click.command()
@takes_game
@click.option("--seconds", type=float, default=2.0, metavar="S", show_default=True, help="How long to play.")
@engine_option
@seed_option
@json_option
def bench(game: LoadedGame, seconds: float, seed: int | None, as_json: bool) -> None:
    """Time uniformly random playouts, on one core."""
    if not 0 < seconds < math.inf:
        raise click.BadParameter("it must be a number above 0", param_hint="--seconds")
    result = time_playouts(game, seconds, announce_seed(seed))
    rate = result.playouts / result.seconds
    if as_json:
        click.echo(json.dumps({**asdict(result), "playouts_per_second": rate}))
        return
    compiling = f", after {result.compile_seconds:.2f} s of compiling" if result.compile_seconds else ""
    click.echo(f"{result.playouts:,} playouts in {result.seconds:.2f} s ({result.engine}{compiling})")
    click.echo(
        f"{rate:,.{0 if rate >= 100 else 1}f} playouts a second, {result.moves / result.seconds:,.0f} moves a second"
    )
    click.echo(f"{result.moves / result.playouts:,.1f} moves a playout")
    ends = [(f"{player} wins", wins) for player, wins in result.wins.items()] + [("draws", result.draws)]
    ends += [end for end in [("nobody wins", result.nobody), ("unfinished", result.unfinished)] if end[1]]
    click.echo(", ".join(f"{end} {count / result.playouts:.1%}" for end, count in ends))
