"""Words a syntax error for the author: what was probably meant, and how we spell it."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass

from gamedef.dsl.diagnostics import Diagnostic, nearest, shortened
from gamedef.dsl.parsing.tokens import CLOSERS, KEYWORDS, LITERALS, RESERVED, Word, ends_value, is_name, stray_character
from gamedef.dsl.reading.nodes import Text
from gamedef.dsl.source import Span

USE_A_BLOCK = "write `|` after the key, and the statements on indented lines below it"

_SPELLINGS = {
    "&&": "and", "||": "or", "!": "not", "~": "not", "===": "==", "!==": "!=", "<>": "!=", "=<": "<=", "=>": ">=",
    ":=": "=", "...": "..", "…": "..", "->": "..", "≠": "!=", "≤": "<=", "≥": ">=", "×": "*", "÷": "//", "−": "-",
    "–": "-", "—": "-", "∈": "in", "∪": "|", "∩": "&", "¬": "not", "∧": "and", "∨": "or", "、": ",",
}  # fmt: skip
_REMEDIES = {
    "/": "write `//`, which divides and rounds down",
    "**": "there are no powers: multiply, or keep the values in a table",
    "^": "there are no powers and no exclusive or: multiply, or compare with `!=`",
    "++": "write `+= 1`",
    ";": "put each statement on a line of its own, in a block that starts with `|`",
    "?": "write a choice between values as `A if CONDITION else B`",
    "\\": "to go on to the next line, end this one with an operator, or put brackets round the expression",
    **{f"{sign}=": f"write it out: `x = x {sign} …`" for sign in ("*", "//", "%")},
    "/=": "write it out: `x = x // …`",
}
_FOREIGN_WORDS = {
    "AND": "and", "OR": "or", "NOT": "not", "IN": "in", "is": "==", "mod": "%", "div": "//", "xor": "!=", "then": ":",
    "do": ":", "to": "..", "where": "if", "var": "let", "const": "let", "elseif": "elif", "elsif": "elif",
    "foreach": "for", "unless": "if not", "until": "while not",
}  # fmt: skip
_METHODS = {
    **dict.fromkeys(("append", "add", "push"), "add to a collection with `+=`"),
    **dict.fromkeys(("remove", "discard"), "take from a collection with `-=`"),
    **dict.fromkeys(("contains", "includes", "has"), "write `x in COLLECTION`"),
}
_HEADERS = ("if", "elif", "else", "for", "while")
_WANTED = {
    "expression": "an expression",
    "bindings": "a parameter, such as `to in empty`",
    "signature": "a name",
    "line": "a statement",
}


@dataclass
class Failure:
    """Where the grammar stopped in a run of words."""

    node: Text
    words: list[Word]
    at: int
    start: str

    def __post_init__(self) -> None:
        end = self.words[-1].span.end if self.words else self.node.span.start
        self.end = Word("END", "", Span(self.node.span.file, end, end))
        self.word, self.before, self.first = self.near(0), self.near(-1), self.near(-self.at)
        self.open: list[Word] = []
        for word in self.words[: self.at]:
            if word.kind in CLOSERS:
                self.open.append(word)
            elif word.kind in CLOSERS.values():
                self.open.pop()

    def near(self, offset: int) -> Word:
        return self.words[self.at + offset] if 0 <= self.at + offset < len(self.words) else self.end


def diagnose(failure: Failure) -> Diagnostic:
    """The first explanation that fits, from the most particular to the most general."""
    if not failure.words:
        return Diagnostic("E150", f"{_WANTED[failure.start]} is missing here", failure.node.span, "write one")
    causes = (_foreign, _joined_lines, _brackets, _declarations, _reserved, _statements, _operators, _general)
    return next(diagnostic for cause in causes for diagnostic in cause(failure))


def _foreign(failure: Failure) -> Iterator[Diagnostic]:
    word = failure.word
    if word.kind != "FOREIGN":
        return
    text, span, shown = word.text, word.span, shortened(word.text)
    if len(text) > 1 and text[0] in "\"'“„‘" and text[-1] in "\"'“”’":
        curly = text[0] not in "\"'"
        whole = len(failure.words) == 1 and not is_name(text[1:-1])
        if curly and whole:
            yield Diagnostic("E152", f"`{text[0]}` is a curly quote", span, 'type straight quotes, `"`, or none at all')
        message = "words are written without quotes" + (f", and `{text[0]}` is a curly quote" if curly else "")
        yield Diagnostic("E152", message, span, f"write `{shortened(text[1:-1])}`" if text[1:-1] else "write `none`")
    if re.fullmatch(r"[0-9]+\.[0-9]+", text):
        remedy = f"count in smaller units, such as halves or tenths; a range is written `{shown.replace('.', '..')}`"
        yield Diagnostic("E153", f"`{shown}` is not a whole number, and there are no fractions", span, remedy)
    if (at := stray_character(text)) is not None and not text.isascii():
        text, span = text[at], Span(span.file, span.start + at, span.start + at + 1)
    elif text[0].isdigit():
        product = re.sub(r"^(\d+)", r"\1 * ", shown)
        remedy = f"a name starts with a letter, a number is plain digits, and a product is written `{product}`"
        if re.fullmatch(r"[0-9_]+|0[xb][0-9a-fA-F]+", text):
            remedy = "write a number in plain decimal digits"
        yield Diagnostic("E150", f"`{shown}` is neither a number nor a name", span, remedy)
    if text in "\"'“”„‘’":
        kind = "a quote" if text.isascii() else "a curly quote"
        yield Diagnostic("E152", f"`{text}` is {kind}, and words are written without quotes", span, "remove it")
    plain = unicodedata.normalize("NFKC", text)
    ours = _SPELLINGS.get(text) or (plain if plain != text and plain.isascii() else "")
    named = f" ({unicodedata.name(text, 'no name').lower()})" if len(text) == 1 and not text.isascii() else ""
    remedy = f"write `{ours}`" if ours else _REMEDIES.get(text, "remove it")
    if not ours and len(text) == 1 and unicodedata.category(text) == "So":
        remedy = "write its name in letters; `display` can draw it as this symbol"
    yield Diagnostic("E151", f"`{shortened(text)}`{named} is not part of the language", span, remedy)


def _joined_lines(failure: Failure) -> Iterator[Diagnostic]:
    word, before = failure.word, failure.before
    joined = failure.at and word.kind != "END" and word.indent is None and word.span.line > before.span.line
    if joined and not failure.open and failure.start == "line":
        remedy = "write `|` in place of `>`" if failure.node.style == ">" else USE_A_BLOCK
        yield Diagnostic("E156", "YAML has joined this line to the one before it", word.span, remedy)


def _brackets(failure: Failure) -> Iterator[Diagnostic]:
    word = failure.word
    closes = word.kind in CLOSERS.values()
    if not failure.open:
        if closes:
            yield Diagnostic("E154", f"this `{word.text}` closes nothing", word.span, "remove it, or open it earlier")
        return
    opener = failure.open[-1]
    closer = CLOSERS[opener.kind]
    if closes and word.kind != closer:
        yield Diagnostic("E154", f"`{opener.text}` is closed by `{word.text}`", word.span, f"write `{closer}`")
    rest = [later.kind for later in failure.words[failure.at :]]
    if rest.count(closer) <= rest.count(opener.kind):
        yield Diagnostic("E154", f"this `{opener.text}` is never closed", opener.span, f"add the missing `{closer}`")


def _declarations(failure: Failure) -> Iterator[Diagnostic]:
    """Mistakes in an action's parameters and in the key of a `define`."""
    word, before = failure.word, failure.before
    if word.text in RESERVED and failure.near(1).kind in ("in", ",", ")", "END") and before.kind in ("END", ",", "("):
        return
    if failure.start == "signature" and len(failure.open) < 2 and not any(w.kind == "=" for w in failure.words):
        remedy = "write a name, such as `home_row`, or a name with parameters, such as `lined_up(p, n = 3)`"
        yield Diagnostic(
            "E159", f"`{shortened(failure.node.text)}` cannot be the name of a `define`", word.span, remedy
        )
    if failure.start == "bindings" and not failure.open:
        if word.kind == "else":
            remedy = "put a choice between collections in brackets: `to in (A if CONDITION else B)`"
            yield Diagnostic("E159", "after `in`, `if` starts a filter, which has no `else`", word.span, remedy)
        if word.kind == "for" or (ends_value(before) and word.kind == "NAME" and failure.near(1).kind == "in"):
            remedy = "put a comma between parameters, with no `for`: `from in mine, to in empty`"
            yield Diagnostic("E159", "each parameter is written `NAME in COLLECTION`", word.span, remedy)
        if word.kind == "if" and (failure.at == 0 or before.kind == ","):
            remedy = "write it straight after the collection, with no comma: `to in empty if …`; or use `when`"
            yield Diagnostic("E159", "a filter belongs to the parameter before it", word.span, remedy)
        if failure.at == 0 or before.kind == "," or (before.kind == "NAME" and failure.near(-2).kind in (",", "END")):
            name = shortened(before.text) if before.kind == "NAME" else "to"
            span = before.span if word.kind == "END" else word.span
            remedy = f"say what it ranges over, as in `{name} in cells`"
            yield Diagnostic("E159", "each parameter is written `NAME in COLLECTION`", span, remedy)


def _reserved(failure: Failure) -> Iterator[Diagnostic]:
    word, before, after = failure.word, failure.before, failure.near(1)
    declared = before.kind in ("let", "for", ".") or (failure.start != "line" and after.kind == "in")
    alone = failure.start == "signature" or (word.kind in KEYWORDS and after.kind in ("=", "UPDATE", "."))
    if word.text in RESERVED and (declared or alone) and not (before.kind == "for" and word.kind == "in"):
        yield _reserved_word(word)


def _reserved_word(word: Word) -> Diagnostic:
    return Diagnostic("E162", f"`{word.text}` is a reserved word, and cannot be a name", word.span, "choose another")


def _statements(failure: Failure) -> Iterator[Diagnostic]:
    word, before, first = failure.word, failure.before, failure.first
    if failure.start != "line":
        if failure.at == 0 and word.kind in (*_HEADERS, "let", "return", "break"):
            remedy = {
                "if": "write the condition alone, or a choice between values as `A if CONDITION else B`",
                "return": "write the expression alone",
                "for": "write `any(CONDITION for x in COLLECTION)`, or `all(…)`",
            }.get(word.kind, "move the statements to a `define`, and use its name here")
            yield Diagnostic(
                "E150", f"`{word.text}` starts a statement, but an expression is wanted", word.span, remedy
            )
        return
    if first.kind in KEYWORDS and failure.at == 1 and word.kind in ("=", "UPDATE"):
        yield _reserved_word(first)
    if first.kind == "else" and failure.at == 1 and word.kind == "if":
        yield Diagnostic("E151", "`else if` is not part of the language", first.span.to(word.span), "write `elif`")
    if first.kind == "else" and failure.at == 1 and word.kind != "END" and failure.words[-1].kind == ":":
        yield Diagnostic("E150", "`else` takes no condition", word.span, "write `elif`, or `else:` alone")
    if first.kind == "let" and failure.at <= 2:
        yield Diagnostic("E150", "`let` takes one name and its first value", word.span, "write `let NAME = VALUE`")
    if first.kind == "for" and failure.at <= 2:
        yield Diagnostic("E150", "`for` takes one name and a collection", word.span, "write `for NAME in COLLECTION:`")
    if before.kind == ":" and word.kind in _HEADERS or word.kind == "else" and _after_colon(failure):
        yield Diagnostic("E157", f"`{word.text}` must start a line", word.span, "move it to a line of its own")
    if first.kind in _HEADERS and not _after_colon(failure) and not failure.open:
        unfinished = word.kind in ("END", "{", "let", "return", "break") or word.text in ("then", "do")
        runs_on = word.kind == "NAME" and word.text not in _FOREIGN_WORDS and failure.words[-1].kind != ":"
        if (ends_value(before) or before.kind == "else") and (unfinished or runs_on):
            span = Span(before.span.file, before.span.end, before.span.end)
            remedy = f"write `:` in place of `{word.text}`" if word.text in ("then", "do", "{") else "add `:` here"
            yield Diagnostic("E155", f"this `{first.text}` is missing its `:`", span, remedy)
    if failure.at >= 1 and first.kind == "NAME" and (failure.at == 1 or word.kind == ":"):
        if ours := _FOREIGN_WORDS.get(first.text) or nearest(first.text, (*_HEADERS, "let", "return")):
            yield Diagnostic("E151", f"no statement starts with `{first.text}`", first.span, f"did you mean `{ours}`?")
        if word.kind == ":":
            yield Diagnostic("E150", "`:` belongs after `if`, `for` or `while`", word.span, "to assign, write `=`")


def _after_colon(failure: Failure) -> bool:
    return any(word.kind == ":" for word in failure.words[: failure.at])


def _starts_argument(failure: Failure) -> bool:
    """Whether the name before the `=` reads as a named argument: `f(a, b = 1)` or `f(a = 1, b = 2)`."""
    more = any(word.kind == "," for word in failure.words[failure.at :])
    return failure.near(-2).kind == "," or failure.near(-2).kind == "(" and failure.near(-3).kind == "NAME" and more


def _operators(failure: Failure) -> Iterator[Diagnostic]:
    word, before = failure.word, failure.before
    earlier = [earlier.kind for earlier in failure.words[: failure.at]]
    if word.kind == "=" and ends_value(before):
        if failure.open and before.kind == "NAME" and _starts_argument(failure):
            yield Diagnostic("E151", "arguments have no names", word.span, "give them in order; to compare, write `==`")
        yield Diagnostic(
            "E151", "`=` assigns, and cannot be used in an expression", word.span, "to compare, write `==`"
        )
    if word.kind == "UPDATE" and ends_value(before):
        remedy = "change the state in a statement of its own, under `do`"
        yield Diagnostic("E150", f"`{word.text}` changes the state, but an expression is wanted", word.span, remedy)
    if word.kind in ("COMPARE", "in") and ends_value(before):
        yield Diagnostic("E158", "comparisons do not chain", word.span, "join them with `and`: `a < b and b < c`")
    if word.kind == ".." and ends_value(before):
        yield Diagnostic("E158", "a range has only two ends", word.span, "list several ranges: `[1..3, 7..9]`")
    if word.kind == "for":
        remedy = "make it the one argument of a call, as in `set(c for c in cells if …)`, `any(…)` or `count(…)`"
        yield Diagnostic("E163", "a generator cannot stand here", word.span, remedy)
    if word.kind == "else" and "for" in earlier:
        remedy = "put a choice between collections in brackets: `for c in (A if CONDITION else B)`"
        yield Diagnostic("E163", "after `in`, `if` starts a filter, which has no `else`", word.span, remedy)
    if word.kind == "," and failure.open and "for" in earlier[failure.words.index(failure.open[-1]) :]:
        remedy = "write `for` again for a second loop, and pass nothing else to the call"
        yield Diagnostic("E163", "a generator is the one argument of its call", word.span, remedy)
    choices = [earlier for earlier in failure.words[1 : failure.at] if earlier.kind == "if"]
    unfinished = "else" not in earlier and "for" not in earlier and failure.start != "bindings"
    if choices and unfinished and ends_value(before) and word.kind in ("END", ")", "]", "}", ",", ":"):
        remedy = "write `A if CONDITION else B`; to run a statement only sometimes, start with `if CONDITION:`"
        yield Diagnostic("E150", "this `if` has no `else`", choices[-1].span, remedy)
    if word.kind == "(" and ends_value(before):
        remedy = "pass the value as an argument, as in `count(cells)`; to multiply, write `*`"
        if failure.near(-2).kind == "." and before.text in _METHODS:
            remedy = _METHODS[before.text]
        yield Diagnostic("E150", "only a plain name can be called", word.span, remedy)
    if word.kind == "not" and failure.at and not ends_value(before):
        yield Diagnostic("E150", f"`not` cannot follow `{before.text}`", word.span, "put it in brackets: `(not …)`")
    if word.text == "-" and word.kind == "-" and before.kind == "-" or word.kind == "END" and earlier[-2:] == ["-"] * 2:
        yield Diagnostic("E151", "`--` is not part of the language", before.span, "write `-= 1`")
    for suspect in (word, before):
        ours = (
            _FOREIGN_WORDS.get(suspect.text)
            or suspect.text.lower() in KEYWORDS - {suspect.text}
            and suspect.text.lower()
        )
        if ours and ends_value(before) and (suspect is word or suspect.text.lower() == "not"):
            ours = "!=" if suspect.text == "is" and failure.near(1).kind == "not" else ours
            yield Diagnostic("E151", f"`{suspect.text}` is not an operator", suspect.span, f"write `{ours}`")


def _general(failure: Failure) -> Iterator[Diagnostic]:
    word, before = failure.word, failure.before
    shown, last = shortened(word.text), shortened(before.text)
    if failure.at == 0:
        remedy = "remove it, or write what comes before it"
        yield Diagnostic("E150", f"{_WANTED[failure.start]} cannot start with `{shown}`", word.span, remedy)
    if before.kind == "not" and ends_value(failure.near(-2)):
        yield Diagnostic("E150", "`not` cannot join two values", before.span, "write `and not`, `not in` or `!=`")
    if before.kind == "NAME" and failure.near(-2).kind == "for":
        yield Diagnostic("E163", "`for` takes one name and a collection", word.span, "write `for NAME in COLLECTION`")
    if not ends_value(before):
        wanted = "a name" if before.kind in (".", "for") else "a value"
        span = before.span if word.kind == "END" else word.span
        yield Diagnostic("E150", f"{wanted} is missing after `{last}`", span, f"write {wanted}, or remove the `{last}`")
    if word.kind == "," and failure.open:
        yield Diagnostic("E150", "round brackets hold one value", word.span, "a list is `[a, b]`, and a set `{a, b}`")
    if word.kind == ",":
        remedy = "put each statement on a line of its own" if failure.start == "line" else "join conditions with `and`"
        yield Diagnostic("E150", "a comma cannot stand here", word.span, f"{remedy}; a list is `[a, b]`")
    if word.kind == "END":
        yield Diagnostic("E150", f"this stops too soon, after `{last}`", before.span, "write the rest")
    if word.kind == ":":
        yield Diagnostic("E150", "a `:` cannot stand here", word.span, "remove it; a range is written `1..6`")
    remedy = "put a comma or an operator between them" if failure.open else "put an operator between them"
    if word.indent is not None and not failure.open:
        remedy = "these lines are one expression: join them with an operator, such as `and`"
    elif before.kind == word.kind == "NAME" and before.text not in LITERALS:
        remedy += f"; a call is written `{last}({shown})`, and a name has no spaces"
    yield Diagnostic("E150", f"`{shown}` cannot follow `{last}`", word.span, remedy)
