"""Lists of moves, grouped so that a long one stays readable."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

from rich.console import RenderableType
from rich.table import Table
from rich.text import Text

from gamedef.dsl.diagnostics import printable
from gamedef.dsl.program import Program
from gamedef.play.words import item_name, item_names, number_choice, spaced
from gamedef.runtime.game import GameState
from gamedef.runtime.moves import Move, item_type, usage

# Limits for one action, in the short menu above the prompt.
MAX_ROWS = 6  # more are joined into one paragraph
MAX_MOVES = 90  # of more moves, only the first arguments are listed

Row = tuple[str, str]


def menu(state: GameState, full: bool = False) -> RenderableType:
    """The legal moves. Those that differ only in their last word share a row."""
    table, program = Table.grid(padding=(0, 2)), state.game.program
    table.add_column(overflow="fold")
    table.add_column(overflow="fold")
    for action, group in groupby(state.moves(), lambda move: move.action):
        moves = list(group)
        if full or len(moves) == 1:
            rows = _rows(program, moves)
        else:
            rows = _selection_rows(program, moves) if action.selection else _short_rows(program, moves)
        about = Text(" ".join(printable(action.about).split()), "dim")
        if about and (len(rows) > 1 or len(action.parameters) > 1):
            table.add_row(Text(f"  {spaced(usage(action))}", "dim"), about)
            about = Text()
        for start, ends in rows:
            table.add_row(
                Text(f"  {printable(start)}", "bold"), Text("   ").join(filter(None, [Text(printable(ends)), about]))
            )
    return table


def further_items(program: Program, moves: Sequence[Move], begun: Move | None = None) -> str:
    """How many items these selections have beyond those of `begun`, and of which: `1 or 2 of: red blue ×2`."""
    several, chosen = moves[0].action.selection, Counter(begun.selected if begun else ())
    assert several
    most = Counter[int]()
    for move in moves:
        most |= Counter(move.selected) - chosen
    sizes = sorted({len(move.selected) - chosen.total() for move in moves})
    names = (
        item_name(program, item_type(several), item) + f" ×{most[item]}" * (most[item] > 1) for item in sorted(most)
    )
    return f"{number_choice(sizes)}{' more' * bool(chosen)} of: {_abridged(names)}"


def _rows(program: Program, moves: Sequence[Move]) -> list[Row]:
    name = spaced(moves[0].action.name)
    return [(f"{name} {start}".rstrip(), ends) for start, ends in _endings(program, moves).items()]


def _short_rows(program: Program, moves: Sequence[Move]) -> list[Row]:
    if len(moves) > MAX_MOVES:
        return [_summary(program, moves)]
    if len(endings := _endings(program, moves)) > MAX_ROWS:
        return [(spaced(moves[0].action.name), "   ".join(f"{start}: {ends}" for start, ends in endings.items()))]
    return _rows(program, moves)


def _selection_rows(program: Program, moves: Sequence[Move]) -> list[Row]:
    """The items on offer, for each choice of the parameters before them."""
    action, singles = moves[0].action, len(moves[0].action.parameters) - 1
    groups = [list(group) for _, group in groupby(moves, lambda move: move.items[:singles])]
    if len(groups) > MAX_ROWS:
        return [_summary(program, moves)]
    rows = []
    for group in groups:
        start = " ".join([spaced(action.name), *item_names(program, group[0])[:singles]])
        rows.append((f"{start} …", further_items(program, group)) if len(group) > 1 else _rows(program, group)[0])
    return rows


def _endings(program: Program, moves: Sequence[Move]) -> dict[str, str]:
    """For each choice of all words but the last, the last words that may follow."""
    endings: dict[str, list[str]] = {}
    for move in moves:
        *start, last = item_names(program, move) + ["nothing"] * bool(move.action.selection and not move.selected) or [
            ""
        ]
        endings.setdefault(" ".join(start), []).append(last)
    return {start: _in_a_row(_with_ranges(lasts)) for start, lasts in endings.items()}


def _summary(program: Program, moves: Sequence[Move]) -> Row:
    first = moves[0].action.parameters[0]
    shown = _abridged(item_name(program, item_type(first), item) for item in dict.fromkeys(m.items[0] for m in moves))
    return spaced(
        usage(moves[0].action)
    ), f"{spaced(first.local.name).upper()}: {shown}   (`/moves` lists all {len(moves):,})"


def _abridged(names: Iterable[str]) -> str:
    words = _with_ranges(list(names))
    return _in_a_row(words[: MAX_MOVES // 2]) + (" …" if len(words) > MAX_MOVES // 2 else "")


def _in_a_row(words: list[str]) -> str:
    """Words with spaces in them need commas between them."""
    return (", " if any(" " in word for word in words) else " ").join(words)


def _with_ranges(words: list[str]) -> list[str]:
    """Replaces each long run of consecutive numbers with a range, such as `1..50`."""
    if not all(word.removeprefix("-").isdecimal() for word in words):
        return words
    runs = [[word for _, word in run] for _, run in groupby(enumerate(words), lambda pair: int(pair[1]) - pair[0])]
    return [word for run in runs for word in ([f"{run[0]}..{run[-1]}"] if len(run) > 15 else run)]
