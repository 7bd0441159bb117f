"""The variants of a study and their labels: those that `--vary` asks for, or the games that `compare` is given."""

import re
import unicodedata
from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import product
from math import prod
from pathlib import Path

from gamedef.dsl.diagnostics import printable, suggest
from gamedef.errors import UsageError
from gamedef.runtime.game import LoadedGame, rebuild

PLAYERS = "players"  # varies the number of players, unless the game has an option of that name
MAX_VARIANTS = 200
_RANGE = re.compile(r"(-?[0-9]{1,10})\s*\.\.\s*(-?[0-9]{1,10})")


def variations(game: LoadedGame, asked: Sequence[str]) -> tuple[dict[str, LoadedGame], int]:
    """Every combination, by its label, and the baseline's index: that of `game` itself if it is there, or else 0."""
    axes: dict[str, list[str]] = {}
    for text in asked:
        name, equals, listed = (part.strip() for part in unicodedata.normalize("NFC", text).partition("="))
        if name in axes:
            raise UsageError(f"`--vary` names `{name}` twice: list its values once, apart by commas")
        everything = _all_values(game, name)
        axes[name] = _parse_values(listed if equals else everything, text)
    if (count := prod(map(len, axes.values()))) > MAX_VARIANTS:
        raise UsageError(f"`--vary` makes {count:,} variants, and a sweep may have at most {MAX_VARIANTS}")
    games = {}
    for values in product(*axes.values()):
        chosen = dict(zip(axes, values, strict=True))
        games[" ".join(f"{name}={value}" for name, value in chosen.items())] = _varied(game, chosen)
    if len(games) < 2:
        raise UsageError("a sweep needs at least two values: `gamedef simulate --set NAME=VALUE` plays one")
    identities = [found.identity for found in games.values()]
    return games, identities.index(game.identity) if game.identity in identities else 0


def labels_of(sources: Sequence[str]) -> list[str]:
    """The shortest names that tell games apart."""
    stems = [Path(source).stem or source for source in sources]
    return numbered(stems if len(set(stems)) == len(set(sources)) else sources)


def numbered(names: Sequence[str]) -> list[str]:
    """Adds its place in the list to each name that is repeated."""
    counts = Counter(names)
    return [f"{name} #{at}" if counts[name] > 1 else name for at, name in enumerate(names, 1)]


def _varied(game: LoadedGame, chosen: Mapping[str, str]) -> LoadedGame:
    files, players, options = game.identity
    changed = dict(chosen)
    if PLAYERS in changed and PLAYERS not in game.program.options:
        text = changed.pop(PLAYERS)
        if not re.fullmatch("[0-9]{1,10}", text):
            raise UsageError(f"`{printable(text)}` is not a number of players")
        players = int(text)
    return rebuild(files, players, {**dict(options), **changed}, game.engine.choice)


def _all_values(game: LoadedGame, name: str) -> str:
    """All of an option's values, in the syntax of `--vary`. Empty if it has no range or list of them."""
    options, counts = game.program.options, game.program.seating.counts
    if name == PLAYERS and name not in options:
        return f"{counts[0]}..{counts[-1]}"
    if "." in name:  # a value of a card or a table, which loading checks
        return ""
    if name not in options:
        raise UsageError(f"there is no option `{printable(name)}` to vary: {suggest(name, [*options, PLAYERS])}")
    option = options[name]
    if isinstance(option.value, bool):
        return "false,true"
    return "{}..{}".format(*option.range) if option.range else ",".join(map(str, option.values or ()))


def _parse_values(listed: str, text: str) -> list[str]:
    values: list[str] = []
    for item in (part.strip() for part in listed.removeprefix("[").removesuffix("]").split(",")):
        if bounds := _RANGE.fullmatch(item):
            low, high = map(int, bounds.groups())
            if low > high:
                raise UsageError(f"the range `{item}` is empty: write `{high}..{low}`")
            if high - low >= MAX_VARIANTS:
                raise UsageError(f"`{item}` has {high - low + 1:,} values, and a sweep may have at most {MAX_VARIANTS}")
            values += map(str, range(low, high + 1))
        elif item and ".." not in item:
            values.append(item)
        else:
            raise UsageError(f"write `--vary NAME=1..5` or `--vary NAME=A,B,C`, not `{printable(text)}`")
    return list(dict.fromkeys(values))
