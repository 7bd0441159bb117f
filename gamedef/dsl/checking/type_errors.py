"""The error messages for a value of the wrong type, with help that says how to write what was probably meant."""

from enum import Enum

from gamedef.dsl import ir
from gamedef.dsl.checking.builders import IMPLICIT_ITEM
from gamedef.dsl.checking.symbols import SymbolTable
from gamedef.dsl.checking.type_rules import innermost
from gamedef.dsl.diagnostics import Mistake, listing, mistake
from gamedef.dsl.types import TRUTH, Scalar, SetOf, Type, describe

TAKE_ONE = "take one of its items with `first(…)`, or measure it with `count(…)`"


class Operation(Enum):
    """What needs two values of like types. The value completes "cannot …" in the error message."""

    MIX = "mix {0} with {1}"
    COMBINE = "combine {0} with {1}"
    COMPARE = "compare {0} with {1}"
    SEARCH = "look for {0} in {1}"
    RANGE = "make a range from {0} to {1}"
    CHOOSE = "choose between {0} and {1}"
    RETURN = "return {0} on one path and {1} on another"

    def message(self, first: Type, second: Type) -> str:
        return "cannot " + self.value.format(describe(first), describe(second))


def quoted(expression: ir.Expression) -> str:
    text = " ".join(expression.span.text.split())
    return f"`{text}`" if 0 < len(text) <= 40 else "this"


def mismatch(value: ir.Expression, wanted: Type | str, help: str = "") -> Mistake:
    """`wanted` is a type, or a phrase for several, such as "a bag or a list"."""
    if not help and isinstance(wanted, Scalar):
        if not isinstance(value.type, Scalar):
            help = TAKE_ONE
        elif value.type.words is TRUTH and wanted.words is None:
            help = "write `1 if … else 0`, or count with `count(x for x in … if …)`"
    if not isinstance(wanted, str):
        wanted = describe(wanted)
    actual = "not `none`" if value.span.text == "none" else f"but {quoted(value)} is {describe(value.type)}"
    if isinstance(value, ir.Get) and value.local.name == IMPLICIT_ITEM:
        actual = f"but {quoted(value)} holds {describe(SetOf(innermost(value.type))).removeprefix('a set of ')}"
        help = help or f"take {wanted} from each with a generator: `… for x in {value.span.text}`"
    return mistake("E300", f"{wanted} is wanted here, {actual}", value.span, help or f"write {wanted} in its place")


def not_single(value: ir.Expression) -> Mistake:
    """The error for a collection, or `none`, where one value is wanted."""
    return mismatch(value, "a single value", "" if isinstance(value.type, Scalar) else TAKE_ONE)


def incompatible(symbols: SymbolTable, first: ir.Expression, second: ir.Expression, operation: Operation) -> Mistake:
    """The error for two values that have no common type."""
    notes = [f"{quoted(value)} is {describe(value.type)}" for value in (first, second) if quoted(value) != "this"]
    involved = {innermost(value.type).words for value in (first, second)}
    help = "make both the same type"
    if any(symbols.is_cell(innermost(value.type)) for value in (first, second)) and None not in involved:
        help = "for what stands on a cell, write `.owner`, `.kind` or `.piece` after it"
    elif involved == {symbols.kind_type.words, symbols.player_type.words} and operation is Operation.COMBINE:
        help = f"only a move spells a piece with a dash: write `{first.span.text}({second.span.text})`"
    elif symbols.piece_type.words in involved and None not in involved:
        help = "a piece has a `.kind` and an `.owner`, and `kind(player)` is a piece"
    elif symbols.teams and involved == {symbols.team_type.words, symbols.player_type.words}:
        help = "a player's team is `.team`, and the set of a team's players is `.members`"
    elif None in involved and symbols.player_type.words in involved:
        help = "a player is written by name, or as `me` or `other`, and is not a number"
    elif None in involved and (words := next(filter(None, involved), None)) and words is not TRUTH:
        help = f"the values of `{words.name}` are {listing(words.labels)}; a table can give each a number"
    return mistake("E301", operation.message(first.type, second.type), first.span.to(second.span), help, notes)


def conversion_help(symbols: SymbolTable, value: ir.Expression, type: Type) -> str:
    wanted, found = innermost(type), innermost(value.type)
    if symbols.is_cell(wanted) and found.words is TRUTH and not isinstance(type, Scalar):
        return "write `cells` for all of them, or `set(c for c in cells if …)`"
    if not isinstance(value.type, Scalar) or symbols.is_cell(wanted) or wanted.words is TRUTH:
        return ""
    if symbols.teams and (found.words, wanted.words) == (symbols.player_type.words, symbols.team_type.words):
        return f"write `{value.span.text}.team`" if " " not in value.span.text else "a player's team is `.team`"
    if symbols.teams and (found.words, wanted.words) == (symbols.team_type.words, symbols.player_type.words):
        return "a team is not a player: the set of its players is `.members`"
    if symbols.is_cell(found):
        asked = {symbols.player_type.words: "owner", symbols.piece_type.words: "piece", symbols.kind_type.words: "kind"}
        if wanted.words in asked:
            cell = f"({value.span.text})" if " if " in value.span.text else value.span.text
            return f"for what stands on the cell, write `{cell}.{asked[wanted.words]}`"
    if wanted.words and wanted.size and isinstance(value, ir.Const):
        return f"choose from {listing(wanted.words.labels)}"
    return ""
