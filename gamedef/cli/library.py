"""The command `list`."""

import click

from gamedef.dsl.reading import nodes
from gamedef.dsl.reading.document import read_document
from gamedef.dsl.reading.library import shipped
from gamedef.dsl.reading.nodes import items, part, text_of
from gamedef.errors import public_errors


@click.command("list")
def list_games() -> None:
    """List the shipped games."""
    rows = [("GAME", "PLAYERS", "TITLE")]
    for name in shipped():
        with public_errors():
            root = read_document(name, []).root
        rows.append((name, _player_count(root), " ".join(text_of(root.get("name")).split())))
    width = max(len(name) for name, _, _ in rows)
    for name, players, title in rows:
        click.echo(f"{name:{width}}  {players:7}  {title}")


def _player_count(root: nodes.Mapping) -> str:
    count, names = part(root, "players", "count"), part(root, "players", "names")
    return text_of(count).replace("..", "-") or str(len(items(names)))
