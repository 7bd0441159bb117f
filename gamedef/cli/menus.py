"""Lists of moves, grouped so that a long one stays readable."""

from collections.abc import Callable, Iterator, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from gamedef.dsl.diagnostics import printable
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, usage

# Of one action, in the list beside the prompt.
MOST_ROWS = 6  # more run on as a paragraph
MOST_MOVES = 90  # of more moves, only the first words are given


def menu(state: GameState, whole: bool = False) -> RenderableType:
    """The legal moves, a row for each action, or for each way to begin its moves."""
    actions = {action.name: action for action in state.game.program.actions}
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold")
    table.add_column(overflow="fold")
    for name, moves in _grouped(state.moves(), lambda move: move.action.name).items():
        rows = list(_rows(moves))
        about = Text(" ".join(printable(actions[name].about).split()), "dim")
        if not whole and len(moves) > MOST_MOVES:
            rows = [(usage(actions[name]), _summary(moves, actions[name].parameters[0].local.name))]
        elif not whole and len(rows) > MOST_ROWS:
            rows = [(name, "   ".join(f"{start.partition(' ')[2]}: {endings}" for start, endings in rows))]
        if about and (len(rows) > 1 or len(moves[0].arguments) > 1):
            table.add_row(Text(f"  {usage(actions[name])}", "dim"), about)
            about = Text()
        for start, endings in rows:
            table.add_row(Text(f"  {start}", "bold"), Text("   ").join(filter(None, [Text(endings), about])))
    return table


def _rows(moves: Sequence[Move]) -> Iterator[tuple[str, str]]:
    if not moves[0].arguments:
        yield str(moves[0]), ""
        return
    for start, group in _grouped(moves, lambda move: str(move).rpartition(" ")[0]).items():
        yield start, _run([str(move).rpartition(" ")[2] for move in group])


def _summary(moves: Sequence[Move], parameter: str) -> str:
    firsts = list(dict.fromkeys(str(move).split()[1] for move in moves))
    shown = _run(firsts).split()
    words = " ".join(shown[: MOST_MOVES // 2]) + (" …" if len(shown) > MOST_MOVES // 2 else "")
    return f"{parameter.upper()}: {words}   (`/moves` lists all {len(moves):,})"


def _run(words: Sequence[str]) -> str:
    """The words, with each long run of numbers as `1..50`."""
    if not all(word.removeprefix("-").isdecimal() for word in words):
        return " ".join(words)
    runs = [[word for _, word in run] for _, run in groupby(enumerate(words), lambda pair: int(pair[1]) - pair[0])]
    return " ".join(f"{run[0]}..{run[-1]}" if len(run) > 15 else " ".join(run) for run in runs)


def _grouped(moves: Sequence[Move], key: Callable[[Move], str]) -> dict[str, list[Move]]:
    groups: dict[str, list[Move]] = {}
    for move in moves:
        groups.setdefault(key(move), []).append(move)
    return groups
