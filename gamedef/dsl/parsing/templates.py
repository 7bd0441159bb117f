"""Parses text with placeholders, such as `{me} takes {n} {"seed" if n == 1 else "seeds"}.`"""

import re
from dataclasses import dataclass, replace
from itertools import accumulate

from gamedef.dsl.diagnostics import Mistake, mistake
from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_expression
from gamedef.dsl.reading.nodes import Text
from gamedef.dsl.reading.scalars import scalar_value

MAX_QUOTE_DEPTH = 8
CURLY_QUOTES = "“”„‘’"
TEXT_PREFIX = "_text_"  # of the names that stand for quoted texts

Pieces = list["str | Placeholder"]


@dataclass
class Placeholder:
    expression: syntax.Expression  # in which a name stands for each quoted text
    quoted: dict[str, Pieces]  # by that name
    if_secret: str | None  # the words after `?`
    loop: syntax.Binding | None  # `for NAME in COLLECTION`, after the expression


def parse_template(node: Text) -> Pieces:
    return _Scanner(node).pieces(0)


def _has_loop(expression: str) -> bool:
    """Whether it has a `for` outside all brackets."""
    starts = (found.start() for found in re.finditer(r"\bfor\b", expression))
    depths = list(accumulate((character in "([{") - (character in ")]}") for character in expression))
    return any(depths[at] == 0 for at in starts)


class _Scanner:
    def __init__(self, node: Text) -> None:
        self.node, self.text, self.at = node, node.text, 0

    def pieces(self, depth: int, quote: str = "") -> Pieces:
        """Reads to the end of the text, or else past the closing quote."""
        start, pieces, words = self.at, list[str | Placeholder](), []
        while (character := self._next()) != quote:
            if not character:
                raise self._error(start - 1, "this quote is never closed", f"add `{quote}` where its text ends")
            if character in "{}" and self.text.startswith(character, self.at):
                words.append(self._next())
            elif character == "{":
                pieces += ["".join(words), self._placeholder(depth)]
                words = []
            elif character == "}":
                raise self._error(self.at - 1, "this `}` closes no `{`", "for the brace itself, write `}}`")
            else:
                words.append(character)
        return [piece for piece in (*pieces, "".join(words)) if piece]

    def _placeholder(self, depth: int) -> Placeholder:
        start, quoted, braces = self.at - 1, dict[str, Pieces](), 0
        places: list[tuple[str, int]] = []  # each character of the expression, and its index in the text
        while (character := self._next()) not in ("}", "?", "") or braces and character:
            if character in CURLY_QUOTES:
                raise self._error(self.at - 1, f"`{character}` is a curly quote", 'type straight quotes, `"`')
            if character in "\"'":
                if depth == MAX_QUOTE_DEPTH:
                    raise self._error(self.at - 1, f"quotes are nested over {depth} deep", "write it more simply")
                name, opening = f"{TEXT_PREFIX}{len(quoted)}", self.at - 1
                quoted[name] = self.pieces(depth + 1, character)
                places += [(" ", opening), *((each, opening) for each in name[:-1]), (name[-1], self.at - 1)]
                places.append((" ", self.at - 1))
            else:
                braces += (character == "{") - (character == "}")
                places.append((" " if character == "\n" else character, self.at - 1))
        end = self.text.find("}", self.at - 1) if character else -1
        if end < 0:
            raise self._error(
                start, "this `{` is never closed", "end the placeholder with `}`; for a brace, write `{{`"
            )
        if_secret = self.text[self.at : end].strip() if character == "?" else None
        self.at = end + 1
        written = "".join(character for character, _ in places)
        if not (text := written.strip()):
            raise self._error(start, "this placeholder is empty", "put an expression in it; for a brace, write `{{`")
        indexes = [at for _, at in places[written.index(text) :][: len(text)]]
        offsets = [self.node.span_of(at, at + 1).start for at in indexes]
        source = Text(text, scalar_value(text, '"'), self.node.span_of(indexes[0], indexes[-1] + 1), '"', offsets)
        if not _has_loop(text):
            return Placeholder(parse_expression(source), quoted, if_secret, None)
        first, last = offsets[0], offsets[-1]  # the grammar has a generator only inside a call
        call = parse_expression(replace(source, text=f"f({text})", offsets=[first, first, *offsets, last]))
        match call:
            case syntax.Call(arguments=[syntax.Generator(element=element, bindings=[binding])]):
                return Placeholder(element, quoted, if_secret, binding)
        raise mistake("E710", "a placeholder may have only one `for`", source.span, "loop over one collection")

    def _next(self) -> str:
        """The next character, or "" at the end."""
        self.at += 1
        return self.text[self.at - 1 : self.at]

    def _error(self, at: int, message: str, help: str) -> Mistake:
        return mistake("E710", message, self.node.span_of(at, at + 1), help)
