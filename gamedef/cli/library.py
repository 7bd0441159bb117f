"""The commands `list` and `rules`."""

from collections.abc import Iterator

import click
from rich.table import Table
from rich.text import Text

from gamedef.cli.common import console, takes_game
from gamedef.dsl.diagnostics import printable
from gamedef.dsl.program import Decide, Option, Program
from gamedef.dsl.reading import nodes
from gamedef.dsl.reading.document import read_document
from gamedef.dsl.reading.library import shipped
from gamedef.errors import reporting
from gamedef.runtime.game import LoadedGame
from gamedef.runtime.moves import usage

Row = tuple[str, str]
PHASE_WORDS = {"choose": "choose", "chance": "chance draws", "check": "see whether the game ends:"}


@click.command("list")
def list_games() -> None:
    """List the shipped games."""
    rows = [("GAME", "PLAYERS", "TITLE")]
    for name in shipped():
        with reporting():
            root = read_document(name, []).root
        rows.append((name, _player_count(root.get("players")), _words(root.get("name"))))
    width = max(len(name) for name, _, _ in rows)
    for name, players, title in rows:
        click.echo(f"{name:{width}}  {players:7}  {title}")


@click.command()
@takes_game
def rules(game: LoadedGame) -> None:
    """Tell a game's players, options, moves and ends."""
    program, root, screen = game.program, game.definition.document.root, console()
    screen.print(Text(printable(program.name), "bold"))
    if program.about:
        screen.print(Text(printable(program.about.strip())))
    sections = {
        "Players": list(_players(program)),
        "Options (--set NAME=VALUE)": [_option(option) for option in program.options.values()],
        "Moves": list(_moves(program, root, chance=False)),
        "Chance": list(_moves(program, root, chance=True)),
        "Setup": [(line, "") for line in _phases(root.get("setup"))],
        "Each turn": [(line, "") for line in _phases(root.get("turn"))],
        "Ends": list(_ends(root)),
    }
    for title, rows in sections.items():
        if rows:
            screen.print(Text(f"\n{title}", "bold"))
            table = Table.grid(padding=(0, 2), pad_edge=True)
            table.add_column(overflow="fold", max_width=32 if any(right for _, right in rows) else None)
            table.add_column(overflow="fold")
            for left, right in rows:
                table.add_row(Text(printable(left)), Text(printable(right)))
            for line in screen.render_lines(table, pad=False):
                screen.print(Text("".join(segment.text for segment in line).rstrip()))


def _player_count(players: nodes.Node | None) -> str:
    count, names = _get(players, "count"), _items(_get(players, "names"))
    return _words(count).replace("..", "-") if count else str(len(names))


def _players(program: Program) -> Iterator[Row]:
    yield str(len(program.players)), ", ".join(program.players)
    counts = program.seating.counts
    if len(counts) > 1:
        yield f"{counts[0]} to {counts[-1]}", "may play (--players N)"


def _option(option: Option) -> Row:
    choices = " to ".join(map(str, option.range)) if option.range else ", ".join(option.values or ())
    value = str(option.value).lower() if isinstance(option.value, bool) else option.value
    return f"{option.name} = {value}", " ".join([*option.about.split(), *([f"({choices})"] if choices else [])])


def _moves(program: Program, root: nodes.Mapping, chance: bool) -> Iterator[Row]:
    steps = (step for step in program.steps if isinstance(step, Decide) and step.chance == chance)
    offered = {offer.action for step in steps for offer in step.offers}
    for action in filter(offered.__contains__, program.actions):
        written = _get(root.get("actions"), action.name)
        lines = [" ".join(action.about.split())] if action.about else []
        lines += [f"with {_words(part)}" for part in _items(_get(written, "with"))]
        lines += [f"only if {_words(part)}" for part in _items(_get(written, "when"))]
        lines += [f"only if afterwards {_words(_get(written, 'ensure'))}"] if action.ensure else []
        lines += {"me": ["seen only by its player"], "nobody": ["seen by nobody"]}.get(action.seen_by, [])
        yield usage(action), "\n".join(lines)


def _phases(phases: nodes.Node | None, indent: str = "") -> Iterator[str]:
    for phase in _items(phases):
        lead = {"by": "for each of {}", "when": "if {}", "times": "{} times", "while": "while {}"}
        parts = [words.format(_words(_get(phase, key))) for key, words in lead.items() if _get(phase, key)]
        parts += ["all at once"] if _words(_get(phase, "together")).lower() == "true" else []
        for key, words in PHASE_WORDS.items():
            if names := [_words(item) for item in _items(_get(phase, key))]:
                parts.append(
                    words.removesuffix(":") if names == ["end"] and key == "check" else f"{words} {' or '.join(names)}"
                )
        if statements := _items(_get(phase, "do")):
            lines = [line for part in statements if isinstance(part, nodes.Text) for line in part.text.splitlines()]
            parts.append(" ".join(lines[:1]) + (" …" if len(lines) > 1 else ""))
        name = _words(_get(phase, "name"))
        heading = ": ".join(filter(None, [name, ", ".join(parts)]))
        if heading:
            yield f"{indent}- {heading}{':' if _get(phase, 'phases') else ''}"
        yield from _phases(_get(phase, "phases"), indent + "  " * bool(heading))


def _ends(root: nodes.Mapping) -> Iterator[Row]:
    verdicts = {
        "draw": "a draw",
        "nobody": "nobody wins",
        "everyone": "everyone wins",
        "me": "whoever has the turn wins",
    }
    for number, rule in enumerate(_items(root.get("end")), 1):
        winner = _words(_get(rule, "winner"))
        verdict = verdicts.get(winner, f"the winner is {winner}")
        yield _words(_get(rule, "name")) or f"rule {number}", f"when {_words(_get(rule, 'when'))}\n{verdict}"
    if payoff := root.get("payoff"):
        yield "payoff", _words(payoff)


def _get(node: nodes.Node | None, key: str) -> nodes.Node | None:
    return node.get(key) if isinstance(node, nodes.Mapping) else None


def _items(node: nodes.Node | None) -> list[nodes.Node]:
    return node.items if isinstance(node, nodes.Sequence) else []


def _words(node: nodes.Node | None) -> str:
    """On one line."""
    return " ".join((node.text if isinstance(node, nodes.Text) else node.span.text).split()) if node else ""
