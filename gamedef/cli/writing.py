"""The commands that help to write a definition: `new`, `expand`, `explain` and `schema`."""

import json
import os
from pathlib import Path
from typing import TYPE_CHECKING

import click

from gamedef.cli.common import GAME, output_option, setting_options, write_data
from gamedef.dsl.diagnostics import printable
from gamedef.errors import UsageError, public_errors

if TYPE_CHECKING:
    from gamedef.dsl.load import Definition


@click.command()
@click.argument("file", type=click.Path())
@click.option("--from", "base", metavar="GAME", type=GAME, help="Write a variant of this game.")
def new(file: str, base: str | None) -> None:
    """Write a working definition to edit, or a variant of a game."""
    from gamedef.authoring.starters import new_game, new_variant
    from gamedef.dsl.load import load_definition

    if os.path.isdir(file) or not os.path.basename(file):
        raise UsageError(f"`{printable(file)}` is no name for a file: give one such as `my_game.yaml`")
    path = Path(file if Path(file).suffix else f"{file}.yaml")
    with public_errors():
        text = new_variant(path, base, load_definition(base)) if base else new_game(path)
    try:
        with open(path, "x", encoding="utf-8") as stream:
            stream.write(text)
    except FileExistsError:
        raise UsageError(f"`{path}` exists already, and is left as it is: choose another name") from None
    except OSError as error:
        raise UsageError(f"cannot write `{path}`: {error.strerror}") from None
    click.echo(printable(f"wrote {path}: edit it, then `gamedef validate` it and `gamedef play` it"))


@click.command()
@click.argument("source", metavar="GAME", type=GAME)
@setting_options
def expand(source: str, players: int | None, options: dict[str, str]) -> None:
    """Print a variant merged with its bases and CSV files. `--players` and `--set` become its defaults."""
    from gamedef.dsl.load import load_definition
    from gamedef.dsl.reading.printer import to_yaml

    with public_errors():
        definition = load_definition(source, players, options)
    _set_defaults(definition, players, options)
    write_data(to_yaml(definition.document))


def _set_defaults(definition: "Definition", players: int | None, options: dict[str, str]) -> None:
    from gamedef.dsl.checking.settings import write_setting
    from gamedef.dsl.reading.nodes import Entry, Mapping, Text, part

    root = definition.document.root
    defaults = [(part(root, "options", name), value) for name, value in options.items()]
    if players and len(definition.program.seating.counts) > 1:
        defaults.append((part(root, "players"), str(players)))
    for node, value in defaults:
        if isinstance(node, Mapping):
            node.entries["default"] = Entry(Text("default", "default", node.span), Text(value, value, node.span))
    for option in (option for option in definition.program.options.values() if "." in option.name):
        write_setting(root, option.name, str(option.value).lower())


@click.command()
@click.argument("code", required=False)
def explain(code: str | None) -> None:
    """Explain a message's code, with an example. With no CODE, list them all."""
    from gamedef.authoring.explanations import explanation, titles

    if code is None:
        click.echo("\n".join(f"{each}  {title}" for each, title in titles().items()))
    else:
        click.echo(explanation(code), nl=False)


@click.command()
@output_option(".json")
def schema(output: str | None) -> None:
    """Print the JSON Schema of a definition, for editors."""
    from gamedef.dsl.reading.schema import published_schema

    write_data(json.dumps(published_schema(), indent=2) + "\n", output)
