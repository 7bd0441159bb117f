"""What players are told where a definition has no `says` or `asks`. It is made from the definition's names."""

from collections import Counter
from collections.abc import Iterator, Sequence

from gamedef.dsl import ir
from gamedef.dsl.program import Program
from gamedef.dsl.types import BOOL, ListOf, Scalar, members
from gamedef.play.changes import CellChange, Change, EntryChange
from gamedef.play.words import Phrase, Places, argument_names, joined, pieces, plain, spaced, with_article
from gamedef.runtime.moves import Move, item_type

MAX_CLAUSES = 6
_PLACE_WORDS = ("from", "to", "at", "on", "onto", "into", "over")  # as a parameter's name, these are not nouns
_NOT_NOUNS = ("ed", "ing", "s", "stuck", "out", "done", "alive", "dead", "ready", "open", "safe")  # endings of names


def move_phrases(program: Program, move: Move, player: str, is_chance: bool, hidden: Places) -> list[Phrase]:
    """`red: insert north`, or for chance, `red's roll: 5`."""
    name, who = spaced(move.action.name), spaced(player)
    words = argument_names(program, move, hidden)
    if not is_chance:
        return [Phrase(" ".join([f"{who}: {name}", *words]))]
    if not words:
        return [Phrase(f"{who}'s luck: {name}" if who else f"by chance: {name}")]
    return [Phrase(f"{who}'s {name}: " if who else f"{name}: "), Phrase(" ".join(words), len(move.selected) < 2)]


def question(program: Program, action: ir.Action, parameter: ir.Binding) -> str:
    """`Rotate: which ring?`"""
    name, type, source = parameter.local.name, item_type(parameter), parameter.source.span.text
    if type.words is program.cell_type.words and name in _PLACE_WORDS:
        is_journey = any(other.local.name == "from" for other in action.parameters)
        wanted = f"{name} where" if is_journey else "where"
    elif type.words is BOOL.words:
        wanted = spaced(name) if len(name) > 2 else "true or false"
    elif len(name) > 2 and name not in (*_PLACE_WORDS, "who"):
        wanted = f"which {spaced(name)}"
    elif parameter is action.selection:
        wanted = "which ones"
    elif not type.words:
        wanted = "which number"
    else:
        wanted = f"which {spaced(type.words.name if type.words.name.isidentifier() else source)}"
    return f"{spaced(action.name).capitalize()}: {wanted}?"


def changes_in_words(program: Program, changes: Sequence[Change]) -> str:
    """`the tide rises to 5, and green's pilgrim leaves bec`"""
    clauses = [_entry_clause(program, change) for change in changes if isinstance(change, EntryChange)]
    clauses += _board_clauses(program, [change for change in changes if isinstance(change, CellChange)])
    if len(clauses) > MAX_CLAUSES:
        clauses[MAX_CLAUSES - 1 :] = [f"{len(clauses) - MAX_CLAUSES + 1:,} more things change"]
    return _in_one_line(clauses)


def secrets_in_words(program: Program, shown: Sequence[EntryChange]) -> str:
    """`red's hole is king`"""
    if len(shown) > MAX_CLAUSES:  # the picture has them all
        return f"{len(shown):,} secrets are turned up"
    clauses = []
    for change in shown:
        type, (owner, name, which) = change.variable.type, _entry_names(program, change)
        if change.variable.per == (program.cell_type,):
            which = f" on {plain(program, program.cell_type, change.indexes[0])}"
        verb = "are" if _is_plural(name) else "is"
        clauses.append(f"{_subject(owner, name, which)} {verb} {plain(program, type, change.new)}")
    return _in_one_line(clauses)


def _in_one_line(clauses: list[str]) -> str:
    return f"{', '.join(clauses[:-1])}, and {clauses[-1]}" if len(clauses) > 1 else "".join(clauses)


def _entry_names(program: Program, change: EntryChange) -> tuple[str, str, str]:
    """Whose entry it is, the variable's name, and which of the entries it is. The first and last may be empty."""
    variable = change.variable
    keys = [plain(program, *pair) for pair in zip(variable.per, change.indexes, strict=True)]
    first = variable.per[0].words if variable.per else None
    is_owned = first is program.player_type.words or first and first.labels == tuple(program.teams)
    owner = keys.pop(0) if is_owned else ""
    return owner, spaced(variable.name), f" for {joined(keys)}" if keys else ""


def _subject(owner: str, name: str, which: str) -> str:
    return f"{owner}'s {name}{which}" if owner else f"the {name}{which}"


def _is_plural(name: str) -> bool:
    return name.endswith("s") and not name.endswith("ss")


def _entry_clause(program: Program, change: EntryChange) -> str:
    variable, type, old, new = change.variable, change.variable.type, change.old, change.new
    if variable is program.next:
        return f"{plain(program, type, new)} is next"
    owner, name, which = _entry_names(program, change)
    subject = _subject(owner, name, which)
    if not isinstance(type, Scalar):
        before, after = Counter(members(type, old)), Counter(members(type, new))
        listed, differences = ListOf(type.element, 0), {"gains": after - before, "loses": before - after}
        parts = [f"{verb} {plain(program, listed, items.elements())}" for verb, items in differences.items() if items]
        return f"{subject} {' and '.join(parts) or 'is in a new order'}"
    if type.words is BOOL.words:
        if owner and not name.endswith(_NOT_NOUNS) and " " not in name:
            return f"{owner} gets {with_article(name)}{which}" if new else f"{owner} loses the {name}{which}"
        return f"{owner + ', ' if owner else ''}{name}{which}: {plain(program, type, new)}"
    if not type.words and old is not None and new is not None:
        verb = ("rise" if new > old else "fall") + ("" if _is_plural(name) else "s")
        return f"{subject} {verb} to {new}"
    return f"{subject} is now {plain(program, type, new)}"


def _board_clauses(program: Program, changes: Sequence[CellChange]) -> Iterator[str]:
    for piece in range(len(program.pieces) if changes else 0):
        gains = {change.cell: change.new[piece] - change.old[piece] for change in changes}
        left, reached = ({cell: gain * sign for cell, gain in gains.items() if gain * sign > 0} for sign in (-1, 1))
        start, end = (plain(program, ListOf(program.cell_type, 0), cells) for cells in (left, reached))
        lost, gained = sum(left.values()), sum(reached.values())
        if lost and lost == gained:
            yield f"{pieces(program, piece, lost)} {'moves' if lost == 1 else 'move'} from {start} to {end}"
            continue
        if lost:
            yield f"{pieces(program, piece, lost)} {'leaves' if lost == 1 else 'leave'} {start}"
        if gained:
            yield f"{pieces(program, piece, gained)} {'is' if gained == 1 else 'are'} put on {end}"
