"""Values and templates in plain words, as one viewer may read them."""

from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from gamedef.dsl.program import Position, Program
from gamedef.dsl.prose import Loop, Placeholder, Template
from gamedef.dsl.types import TRUTH, Scalar, Type, Value, format_value, members
from gamedef.play.evaluator import DisplayEvaluator, NoValue
from gamedef.runtime.game import LoadedGame
from gamedef.runtime.moves import HIDDEN, Move
from gamedef.runtime.visibility import Viewpoint

MAX_ITEMS = 16  # of a collection; the rest are counted
MAX_REPEATS = 6  # of an item that are written out

Places = Collection[int]  # indexes of a move's arguments
Spelled = list[str | tuple[str, ...]]  # a filled template's texts and values. A tuple holds a selection's items


def spaced(name: str) -> str:
    return name.replace("_", " ").strip()


def joined(words: Iterable[str], last: str = "and") -> str:
    """`a, b and c`"""
    *earlier, final = list(words) or [""]
    return f"{', '.join(earlier)} {last} {final}" if earlier else final


def number_choice(numbers: Sequence[int]) -> str:
    """`3`, `1 or 2`, or `0 to 4`. The numbers are in order."""
    is_run = len(numbers) > 2 and numbers[-1] - numbers[0] == len(numbers) - 1
    return f"{numbers[0]} to {numbers[-1]}" if is_run else joined(map(str, numbers), "or")


def item_name(program: Program, type: Scalar, item: int) -> str:
    """A move's word as players are shown it: a card's title, or else with spaces for underscores."""
    cards = program.cards.get(type.words)
    return " ".join(spaced(cards[item].title).split()) if cards else spaced(format_value(type, item))


def item_names(program: Program, move: Move) -> list[str]:
    return [item_name(program, argument.type, item) for argument in move.arguments for item in argument.items]


def argument_names(program: Program, move: Move, hidden: Places = ()) -> list[str]:
    """For each argument, with `?` for each item of those at the `hidden` places. A selection is `a, b and c`."""
    return [
        joined(HIDDEN if at in hidden else item_name(program, argument.type, item) for item in argument.items)
        or "nothing"
        for at, argument in enumerate(move.arguments)
    ]


def move_name(program: Program, move: Move) -> str:
    """`take red, white and blue`. It can be typed at the prompt."""
    return " ".join([spaced(move.action.name), *argument_names(program, move)])


def plain(program: Program, type: Type, value: Value) -> str:
    """A value as a player would say it."""
    if isinstance(type, Scalar):
        if value is None:
            return "nobody" if type.words is program.player_type.words else "nothing"
        if type.words is program.piece_type.words:
            return pieces(program, value, 1)
        return ("yes" if value else "no") if type.words is TRUTH else item_name(program, type, value)
    items = list(members(type, value))
    counts = Counter(items)
    if isinstance(type.element, Scalar) and type.element.words is program.piece_type.words:
        words = [pieces(program, piece, count) for piece, count in counts.items() if piece is not None]
    elif max(counts.values(), default=0) > MAX_REPEATS:
        words = [f"{count} × {plain(program, type.element, item)}" for item, count in counts.items()]
    else:
        words = [plain(program, type.element, item) for item in items]
    if len(words) > MAX_ITEMS:
        words[MAX_ITEMS - 1 :] = [f"{len(words) - MAX_ITEMS + 1:,} more"]
    return joined(words) or plain(program, type.element, None if isinstance(type.element, Scalar) else 0)


def pieces(program: Program, piece: int, count: int) -> str:
    """`green's pilgrim`, `2 of green's pilgrims`, `a seed` or `3 seeds`."""
    owner, kind = program.pieces[piece].owner, spaced(program.pieces[piece].kind)
    many = (
        kind[:-3] + "men" if kind.endswith("man") else kind + ("es" if kind.endswith(("s", "x", "ch", "sh")) else "s")
    )
    if owner is None:
        return with_article(kind) if count == 1 else f"{count:,} {many}"
    whose = f"{spaced(program.players[owner])}'s"
    return f"{whose} {kind}" if count == 1 else f"{count:,} of {whose} {many}"


def teams_in_words(program: Program) -> str:
    """`The teams are us (ann and cy) and them (bob).` It is empty if there are none."""
    members = {name: joined(spaced(program.players[seat]) for seat in seats) for name, seats in program.teams.items()}
    teams = [f"{spaced(name)} ({players})" for name, players in members.items() if players]
    return f"The {'teams are' if len(teams) > 1 else 'team is'} {joined(teams)}." if teams else ""


def with_article(noun: str) -> str:
    return f"{'an' if noun[:1] in 'aeiou' else 'a'} {noun}"


class Phrase(NamedTuple):
    """A piece of a filled template."""

    text: str
    is_argument: bool = False  # it tells the value of a parameter, and is no list
    is_secret: bool = False


def sentence(phrases: Iterable[Phrase]) -> str:
    return " ".join("".join(phrase.text for phrase in phrases).split())


class Reader:
    """Fills templates in one position. `player` is who reads, and `reveal` shows them every secret."""

    def __init__(self, game: LoadedGame, position: Position, me: int, player: str | None, reveal: bool = False) -> None:
        self.program = game.program
        viewpoint = Viewpoint(game.visibility, position, game.viewer(player, reveal))
        self.evaluator = DisplayEvaluator(viewpoint, me, game.viewer(player))
        self._spelled: dict[tuple[object, ...], str | Template | None] = {}

    def fill(self, template: Template, move: Move | None = None, hidden: Places = ()) -> list[Phrase]:
        """The reader does not see the move's arguments at the `hidden` places."""
        return self._fill(template, [argument.value for argument in move.arguments] if move else [], hidden)

    def spell(self, template: Template, move: Move) -> Spelled | None:
        """The texts and values of a filled template, one by one. None if it reads a secret, faults, or has a `for`."""
        texts: Spelled = []
        arguments = [argument.value for argument in move.arguments]
        for piece in template:
            found = piece if isinstance(piece, str) else self._text_or_choice(piece, arguments)
            if isinstance(piece, Placeholder) and piece.is_selection:
                texts.append(tuple(item_names(self.program, move)[len(arguments) - 1 :]))
            elif isinstance(found, str):
                texts.append(found)
            elif found is None or (chosen := self.spell(found, move)) is None:
                return None
            else:
                texts += chosen
        return texts

    def _text_or_choice(self, placeholder: Placeholder, arguments: Sequence[Value]) -> str | Template | None:
        """It is kept, since thousands of moves may share the arguments that one placeholder reads."""
        key = (placeholder, *[arguments[at] for at in placeholder.parameters])
        if key not in self._spelled:
            if placeholder.loop or isinstance(value := self.evaluator.call(placeholder.value, *arguments), NoValue):
                self._spelled[key] = None
            elif placeholder.quoted:
                self._spelled[key] = () if value is None else placeholder.quoted[value]
            else:
                assert placeholder.value.type
                self._spelled[key] = plain(self.program, placeholder.value.type, value)
        return self._spelled[key]

    def _fill(self, template: Template, arguments: Sequence[Value], hidden: Places) -> list[Phrase]:
        phrases = []
        for piece in template:
            phrases += [Phrase(piece)] if isinstance(piece, str) else self._placeholder(piece, arguments, hidden)
        return phrases

    def _placeholder(self, placeholder: Placeholder, arguments: Sequence[Value], hidden: Places) -> list[Phrase]:
        if any(at in hidden and at not in placeholder.counted for at in placeholder.parameters):
            phrases = [Phrase(HIDDEN, is_argument=True, is_secret=True)]
        elif placeholder.loop:
            phrases = [self._list(placeholder, placeholder.loop, arguments, hidden)]
        else:
            phrases = self._value(placeholder, arguments, hidden)
        if placeholder.if_secret is not None and any(phrase.is_secret for phrase in phrases):
            return [Phrase(placeholder.if_secret)]
        return phrases

    def _value(self, placeholder: Placeholder, arguments: Sequence[Value], hidden: Places) -> list[Phrase]:
        if isinstance(value := self.evaluator.call(placeholder.value, *arguments), NoValue):
            return [Phrase(HIDDEN, placeholder.reads_parameter, value is NoValue.SECRET)]
        if placeholder.quoted:
            return [] if value is None else self._fill(placeholder.quoted[value], arguments, hidden)
        assert placeholder.value.type
        is_argument = placeholder.reads_parameter and isinstance(placeholder.value.type, Scalar)
        return [Phrase(plain(self.program, placeholder.value.type, value), is_argument)]

    def _list(self, placeholder: Placeholder, loop: Loop, arguments: Sequence[Value], hidden: Places) -> Phrase:
        type, call = loop.items.type, self.evaluator.call
        assert type and not isinstance(type, Scalar)
        if isinstance(collection := call(loop.items, *arguments), NoValue):
            return Phrase(HIDDEN, is_secret=collection is NoValue.SECRET)
        items = []
        for item in (item for item in members(type, collection) if item is not None):
            if isinstance(keeps := call(loop.keeps, *arguments, item), NoValue):
                return Phrase(HIDDEN, is_secret=keeps is NoValue.SECRET)
            items += [item] if keeps else []
        told = [self._value(placeholder, [*arguments, item], hidden) for item in items[:MAX_ITEMS]]
        more = [f"{len(items) - MAX_ITEMS:,} more"] if len(items) > MAX_ITEMS else []
        is_secret = any(phrase.is_secret for phrases in told for phrase in phrases)
        return Phrase(joined([*filter(None, map(sentence, told)), *more]), is_secret=is_secret)
