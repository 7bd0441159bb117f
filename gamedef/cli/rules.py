"""The command `rules`."""

from collections.abc import Iterator

import click
from rich.console import Console
from rich.table import Table
from rich.text import Text

from gamedef.cli.common import console, takes_game
from gamedef.dsl.diagnostics import printable
from gamedef.dsl.program import Option, Program
from gamedef.dsl.reading import nodes
from gamedef.dsl.reading.nodes import part
from gamedef.play.rulebook import Section, card_sections, rulebook
from gamedef.runtime.game import LoadedGame
from gamedef.runtime.moves import offered_actions, usage
from gamedef.runtime.visibility import is_public

Row = tuple[str, str]
MAX_WIDTH = 100  # of prose, which is hard to read in longer lines
PHASE_CONDITIONS = {"by": "for each of {}", "when": "if {}", "times": "{} times", "while": "while {}"}
PHASE_VERBS = {"choose": "choose", "chance": "chance draws", "check": "see whether the game ends:"}
VERDICTS = {"draw": "a draw", "nobody": "nobody wins", "everyone": "everyone wins", "me": "whoever has the turn wins"}


@click.command()
@takes_game
@click.option("--code", is_flag=True, help="Show the conditions as they are written, in place of the prose.")
def rules(game: LoadedGame, code: bool) -> None:
    """Tell a game's rules, for the players and options given."""
    if code:
        _show(console(), game.name, _code_sections(game))
    else:
        show_rulebook(console(), game)


def show_rulebook(screen: Console, game: LoadedGame) -> None:
    _show(screen, game.name, rulebook(game))


def show_cards(screen: Console, game: LoadedGame) -> None:
    _show_sections(screen, card_sections(game.program))


def _show(screen: Console, title: str, sections: list[Section]) -> None:
    screen.print(Text(printable(title), "bold"))
    _show_sections(screen, sections)


def _show_sections(screen: Console, sections: list[Section]) -> None:
    for section in sections:
        if section.title:
            screen.print(Text(printable(f"\n{section.title}"), "bold"))
        table = Table.grid(padding=(0, 2), pad_edge=True)
        table.add_column(overflow="fold", max_width=32 if any(text for _, text in section.items) else None)
        table.add_column(overflow="fold")
        has_terms = any(term for term, _ in section.items)
        for term, text in section.items:
            table.add_row(Text(printable(term if has_terms else "-")), Text(printable(text)))
        blocks: list[Text | Table] = [Text(printable("\n\n".join(section.paragraphs)))] if section.paragraphs else []
        for block in [*blocks, table] if section.items else blocks:
            for line in screen.render_lines(
                block, screen.options.update_width(min(screen.width, MAX_WIDTH)), pad=False
            ):
                screen.print(Text("".join(segment.text for segment in line).rstrip()))


def _code_sections(game: LoadedGame) -> list[Section]:
    program, root = game.program, game.definition.document.root
    rows = {
        "Players": list(_players(program)),
        "Options (--set NAME=VALUE)": [_option(option) for option in program.options.values()],
        "Secrets": list(_secrets(program, root)),
        "Moves": list(_moves(program, root, chance=False)),
        "Chance": list(_moves(program, root, chance=True)),
        "Setup": [(line, "") for line in _phases(_items(root, "setup"))],
        "Each turn": [(line, "") for line in _phases(_items(root, "turn"))],
        "Routines": list(_routines(root)),
        "Ends": list(_ends(root)),
        "Measures": [_measure(root, name) for name in game.definition.measures],
    }
    about = Section("", [program.about.strip()] if program.about else [])
    return [about, *(Section(title, items=items) for title, items in rows.items() if items)]


def _players(program: Program) -> Iterator[Row]:
    yield str(len(program.players)), ", ".join(program.players)
    counts = program.seating.counts
    if len(counts) > 1:
        yield f"{counts[0]} to {counts[-1]}", "may play (--players N)"
    for name, seats in program.teams.items():
        yield f"team {name}", ", ".join(program.players[seat] for seat in seats) or "nobody"


def _secrets(program: Program, root: nodes.Mapping) -> Iterator[Row]:
    for variable in program.variables:
        if variable.role == "state" and not is_public(variable):
            yield variable.name, _seen_by(part(root, "state", variable.name, "seen_by"))


def _seen_by(node: nodes.Node | None) -> str:
    if isinstance(node, nodes.Mapping) and not nodes.is_set(node):
        return "\n".join(f"{entry.key.text} is {_seen_by(entry.value)}" for entry in nodes.entries(node))
    return {"me": "seen only by its player"}.get(who := _one_line(node), f"seen by {who}")


def _routines(root: nodes.Mapping) -> Iterator[Row]:
    for routine in nodes.entries(root.get("routines")):
        yield _one_line(routine.key), "\n".join(_phases(_items(routine.value)))


def _option(option: Option) -> Row:
    choices = " to ".join(map(str, option.range)) if option.range else ", ".join(option.values or ())
    value = str(option.value).lower() if isinstance(option.value, bool) else option.value
    return f"{option.name} = {value}", " ".join([*option.about.split(), *([f"({choices})"] if choices else [])])


def _moves(program: Program, root: nodes.Mapping, chance: bool) -> Iterator[Row]:
    for action in offered_actions(program, chance):
        node = part(root, "actions", action.name)
        lines = [" ".join(action.about.split())] if action.about else []
        lines += [f"with {_one_line(item)}" for item in _items(node, "with")]
        lines += [f"only if {_one_line(item)}" for item in _items(node, "when")]
        if action.ensure:
            lines.append(f"only if afterwards {_one_line(node, 'ensure')}")
        if not is_public(action):
            lines.append(_seen_by(part(node, "seen_by")))
        yield usage(action), "\n".join(lines)


def _phases(phases: list[nodes.Node], indent: str = "") -> Iterator[str]:
    for phase in phases:
        clauses = [text.format(_one_line(phase, key)) for key, text in PHASE_CONDITIONS.items() if part(phase, key)]
        clauses += ["all at once"] if _one_line(phase, "together").lower() == "true" else []
        for key, verb in PHASE_VERBS.items():
            if names := " or ".join(map(_one_line, _items(phase, key))):
                clauses.append(verb.removesuffix(":") if (key, names) == ("check", "end") else f"{verb} {names}")
        if routine := _one_line(phase, "run"):
            clauses.append(f"run {routine}")
        if statements := _items(phase, "do"):
            lines = [line for item in statements if isinstance(item, nodes.Text) for line in item.text.splitlines()]
            clauses.append(" ".join(lines[:1]) + (" …" if len(lines) > 1 else ""))
        heading = ": ".join(filter(None, [_one_line(phase, "name"), ", ".join(clauses)]))
        if heading:
            yield f"{indent}- {heading}{':' if part(phase, 'phases') else ''}"
        yield from _phases(_items(phase, "phases"), indent + "  " * bool(heading))


def _ends(root: nodes.Mapping) -> Iterator[Row]:
    for number, rule in enumerate(_items(root, "end"), 1):
        winner = _one_line(rule, "winner")
        verdict = VERDICTS.get(winner, f"the winner is {winner}")
        yield _one_line(rule, "name") or f"rule {number}", f"when {_one_line(rule, 'when')}\n{verdict}"
    if payoff := root.get("payoff"):
        yield "payoff", _one_line(payoff)


def _measure(root: nodes.Mapping, name: str) -> Row:
    node = part(root, "measures", name)
    return name, "\n".join([*(f"with {_one_line(item)}" for item in _items(node, "with")), _one_line(node, "value")])


def _items(parent: nodes.Node | None, *keys: str) -> list[nodes.Node]:
    node = part(parent, *keys)
    return node.items if isinstance(node, nodes.Sequence) else []


def _one_line(parent: nodes.Node | None, *keys: str) -> str:
    """The source text under those keys, on one line."""
    node = part(parent, *keys)
    return " ".join((node.text if isinstance(node, nodes.Text) else node.span.text).split()) if node else ""
