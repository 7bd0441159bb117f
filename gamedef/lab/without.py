"""What `--without` and `--without-each` ask for, as bans."""

import unicodedata
from collections.abc import Sequence
from contextlib import suppress

from gamedef.dsl import ir
from gamedef.dsl.diagnostics import printable, shortened, suggest
from gamedef.dsl.program import Program
from gamedef.errors import UsageError
from gamedef.lab.counting.bans import Ban, ban_of
from gamedef.lab.counting.counts import MadeColumn
from gamedef.lab.counting.move_keys import BY_NAME, MAX_VALUES, MoveKeys
from gamedef.lab.settings import StudySettings
from gamedef.lab.totals import SeriesTotals
from gamedef.runtime.moves import item_type, make_move, offered_actions, parse_item, usage, word_parameters


def check_bans(programs: Sequence[Program], settings: StudySettings) -> None:
    """Raises unless each is right for some variant. Another variant may lack the card, say."""
    asked = [(_named, text) for text in settings.without] + [(_ranked, text) for text in settings.without_each]
    for find, text in asked:
        errors = []
        for program in programs:
            try:
                find(program, text)
            except UsageError as error:
                errors.append(error)
        if len(errors) == len(programs):
            flag = "--without" if find is _named else "--without-each"
            raise UsageError(printable(f'`{flag} "{shortened(text)}"`: {errors[0]}'))


def bans_of(program: Program, settings: StudySettings, main: SeriesTotals) -> list[Ban]:
    """`--without-each` leaves out the values that were never legal in the main games."""
    bans, texts = [], list(settings.without)
    for text in settings.without_each:
        with suppress(UsageError):
            keys = MoveKeys(program).words(_ranked(program, text))
            texts += [words for key, words in keys if main.made[key, MadeColumn.LEGAL]]
    for text in texts:
        with suppress(UsageError):
            bans.append(_named(program, text))
    return list(dict.fromkeys(bans))


def _action(program: Program, name: str) -> ir.Action:
    actions = {action.name: action for action in offered_actions(program, chance=False)}
    if name not in actions:
        raise UsageError(f"players have no action `{shortened(name)}`: {suggest(name, actions)}")
    return actions[name]


def _words(text: str) -> list[str]:
    return unicodedata.normalize("NFC", text).split() or [""]


def _named(program: Program, text: str) -> Ban:
    name, *words = _words(text)
    action, items = _action(program, name), list[int]()
    parameters = word_parameters(action)
    for parameter, word in zip(parameters, words, strict=False):
        item, type = parse_item(parameter, word), item_type(parameter)
        if item is None or not type.holds(item):
            labels = type.words.labels[type.low : type.high + 1] if type.words else ()
            hint = suggest("_".join(words[len(items) :]), labels) if labels else f"it is {type.low} to {type.high}"
            raise UsageError(f"`{shortened(word)}` is no `{parameter.local.name}` of `{name}`: {hint}")
        items.append(item)
    if len(words) > len(parameters):
        raise UsageError(f"that is too many words: the moves are `{usage(action)}`")
    return ban_of(make_move(action, items))


def _ranked(program: Program, text: str) -> ir.Action:
    name, *words = _words(text)
    action = _action(program, name)
    if words:
        raise UsageError(f"name only the action, `{name}`, or use `--without` for one move")
    if MoveKeys(program).actions[action.index].how == BY_NAME:
        many = f"too many values, of which {MAX_VALUES:,} can be ranked" if action.parameters else "no parameter"
        raise UsageError(f"`{name}` has {many}: use `--without`")
    return action
