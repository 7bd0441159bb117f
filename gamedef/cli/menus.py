"""Lists of moves, grouped so that a long one stays readable."""

from collections.abc import Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from gamedef.dsl.diagnostics import printable
from gamedef.play.words import spaced
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, usage

# Limits for one action, in the short menu above the prompt.
MAX_ROWS = 6  # more are joined into one paragraph
MAX_MOVES = 90  # of more moves, only the first arguments are listed


def menu(state: GameState, full: bool = False) -> RenderableType:
    """The legal moves. Those that differ only in their last argument share a row."""
    table = Table.grid(padding=(0, 2))
    table.add_column(overflow="fold")
    table.add_column(overflow="fold")
    for action, group in groupby(state.moves(), lambda move: move.action):
        moves = list(group)
        endings = _endings(moves)
        if not full and len(moves) > MAX_MOVES:
            rows = [(usage(action), _summary(moves))]
        elif not full and len(endings) > MAX_ROWS:
            rows = [(action.name, "   ".join(f"{start}: {ends}" for start, ends in endings.items()))]
        else:
            rows = [(f"{action.name} {start}".rstrip(), ends) for start, ends in endings.items()]
        about = Text(" ".join(printable(action.about).split()), "dim")
        if about and (len(rows) > 1 or len(action.parameters) > 1):
            table.add_row(Text(f"  {spaced(usage(action))}", "dim"), about)
            about = Text()
        for start, ends in rows:
            table.add_row(
                Text(f"  {spaced(start)}", "bold"), Text("   ").join(filter(None, [Text(spaced(ends)), about]))
            )
    return table


def _endings(moves: Sequence[Move]) -> dict[str, str]:
    """For each choice of all arguments but the last, the last arguments that may follow."""
    endings: dict[str, list[str]] = {}
    for move in moves:
        *start, last = [" ".join(argument.words) for argument in move.arguments] or [""]
        endings.setdefault(" ".join(start), []).append(last)
    return {start: _in_a_row(_with_ranges(lasts)) for start, lasts in endings.items()}


def _summary(moves: Sequence[Move]) -> str:
    firsts = _with_ranges(list(dict.fromkeys(" ".join(move.arguments[0].words) for move in moves)))
    shown = _in_a_row(firsts[: MAX_MOVES // 2]) + (" …" if len(firsts) > MAX_MOVES // 2 else "")
    return f"{moves[0].arguments[0].parameter.local.name.upper()}: {shown}   (`/moves` lists all {len(moves):,})"


def _in_a_row(words: list[str]) -> str:
    """An underscore is shown as a space, so such words need commas between them."""
    return (", " if any("_" in word for word in words) else " ").join(words)


def _with_ranges(words: list[str]) -> list[str]:
    """Replaces each long run of consecutive numbers with a range, such as `1..50`."""
    if not all(word.removeprefix("-").isdecimal() for word in words):
        return words
    runs = [[word for _, word in run] for _, run in groupby(enumerate(words), lambda pair: int(pair[1]) - pair[0])]
    return [word for run in runs for word in ([f"{run[0]}..{run[-1]}"] if len(run) > 15 else run)]
