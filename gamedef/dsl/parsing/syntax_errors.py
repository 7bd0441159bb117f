"""Writes the message for a syntax error: what the author probably meant, and how to write that here."""

import re
import unicodedata
from collections.abc import Iterator

from gamedef.dsl.diagnostics import Diagnostic, nearest, shortened
from gamedef.dsl.parsing.syntax import USE_A_BLOCK
from gamedef.dsl.parsing.tokens import CLOSERS, KEYWORDS, RESERVED, Token, ends_value, invalid_at, is_name
from gamedef.dsl.reading.nodes import Text
from gamedef.dsl.source import Span

# How this language writes the symbols of other languages and of mathematics.
_OUR_SYMBOLS = {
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
_OUR_KEYWORDS = {
    "AND": "and", "OR": "or", "NOT": "not", "IN": "in", "is": "==", "mod": "%", "div": "//", "xor": "!=", "then": ":",
    "do": ":", "to": "..", "where": "if", "var": "let", "const": "let", "elseif": "elif", "elsif": "elif",
    "foreach": "for", "unless": "if not", "until": "while not",
}  # fmt: skip
_METHODS = {
    **dict.fromkeys(("append", "add", "push"), "add to a collection with `+=`"),
    **dict.fromkeys(("remove", "discard"), "take from a collection with `-=`"),
    **dict.fromkeys(("contains", "includes", "has"), "write `x in COLLECTION`"),
}
_OUT_OF_PLACE = {"reset": "write `reset(NAME)`", "run": "only a phase runs a routine: `- run: NAME`"}
_HEADERS = ("if", "elif", "else", "for", "while")
_WANTED = {
    "expression": "an expression",
    "bindings": "a parameter, such as `to in empty`",
    "signature": "a name",
    "line": "a statement",
}


class ParseFailure:
    """The parser rejected `tokens[at]`, or ran out of tokens, while it parsed the grammar's rule `start`."""

    def __init__(self, node: Text, tokens: list[Token], at: int, start: str) -> None:
        self.node, self.tokens, self.at, self.start = node, tokens, at, start
        end = tokens[-1].span.end if tokens else node.span.start
        self.end = Token("END", "", Span(node.span.file, end, end))
        self.token, self.before, self.first = self.peek(0), self.peek(-1), self.peek(-at)
        self.earlier = [token.kind for token in tokens[:at]]  # the kinds of the tokens that were accepted
        self.open: list[Token] = []  # the brackets that are open at the failure
        for token in tokens[:at]:
            if token.kind in CLOSERS:
                self.open.append(token)
            elif token.kind in CLOSERS.values():
                self.open.pop()

    def peek(self, offset: int) -> Token:
        return self.tokens[self.at + offset] if 0 <= self.at + offset < len(self.tokens) else self.end


def diagnose(failure: ParseFailure) -> Diagnostic:
    """Tries the possible causes from the most specific to the most general. The first diagnostic yielded wins."""
    if not failure.tokens:
        return Diagnostic("E150", f"{_WANTED[failure.start]} is missing here", failure.node.span, "write one")
    causes = (_foreign, _joined_lines, _brackets, _declarations, _reserved, _statements, _operators, _general)
    return next(diagnostic for cause in causes for diagnostic in cause(failure))


def _foreign(failure: ParseFailure) -> Iterator[Diagnostic]:
    """Text that is no token of the language: a string, a fraction or an unknown symbol."""
    token = failure.token
    if token.kind != "FOREIGN":
        return
    text, span, shown = token.text, token.span, shortened(token.text)
    if len(text) > 1 and text[0] in "\"'“„‘" and text[-1] in "\"'“”’":
        curly = text[0] not in "\"'"
        whole = len(failure.tokens) == 1 and not is_name(text[1:-1])
        if curly and whole:
            yield Diagnostic("E152", f"`{text[0]}` is a curly quote", span, 'type straight quotes, `"`, or none at all')
        message = "words are written without quotes" + (f", and `{text[0]}` is a curly quote" if curly else "")
        yield Diagnostic("E152", message, span, f"write `{shortened(text[1:-1])}`" if text[1:-1] else "write `none`")
    if re.fullmatch(r"[0-9]+\.[0-9]+", text):
        remedy = f"count in smaller units, such as halves or tenths; a range is written `{shown.replace('.', '..')}`"
        yield Diagnostic("E153", f"`{shown}` is not a whole number, and there are no fractions", span, remedy)
    if (at := invalid_at(text)) is not None and not text.isascii():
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
    ours = _OUR_SYMBOLS.get(text) or (plain if plain != text and plain.isascii() else "")
    named = f" ({unicodedata.name(text, 'no name').lower()})" if len(text) == 1 and not text.isascii() else ""
    remedy = f"write `{ours}`" if ours else _REMEDIES.get(text, "remove it")
    if not ours and len(text) == 1 and unicodedata.category(text) == "So":
        remedy = "write its name in letters; `display` can draw it as this symbol"
    yield Diagnostic("E151", f"`{shortened(text)}`{named} is not part of the language", span, remedy)


def _joined_lines(failure: ParseFailure) -> Iterator[Diagnostic]:
    token, before = failure.token, failure.before
    joined = failure.at and token.kind != "END" and token.indent is None and token.span.line > before.span.line
    if joined and not failure.open and failure.start == "line":
        remedy = "write `|` in place of `>`" if failure.node.style == ">" else USE_A_BLOCK
        yield Diagnostic("E156", "YAML has joined this line to the one before it", token.span, remedy)


def _brackets(failure: ParseFailure) -> Iterator[Diagnostic]:
    token = failure.token
    closes = token.kind in CLOSERS.values()
    if not failure.open:
        if closes:
            yield Diagnostic("E154", f"this `{token.text}` closes nothing", token.span, "remove it, or open it earlier")
        return
    opener = failure.open[-1]
    closer = CLOSERS[opener.kind]
    if closes and token.kind != closer:
        yield Diagnostic("E154", f"`{opener.text}` is closed by `{token.text}`", token.span, f"write `{closer}`")
    rest = [later.kind for later in failure.tokens[failure.at :]]
    if rest.count(closer) <= rest.count(opener.kind):
        yield Diagnostic("E154", f"this `{opener.text}` is never closed", opener.span, f"add the missing `{closer}`")


def _declarations(failure: ParseFailure) -> Iterator[Diagnostic]:
    """Mistakes in an action's parameters and in the key of a `define`."""
    token, before = failure.token, failure.before
    if token.text in RESERVED and failure.peek(1).kind in ("in", ",", ")", "END") and before.kind in ("END", ",", "("):
        return
    if failure.start == "signature" and len(failure.open) < 2 and not any(t.kind == "=" for t in failure.tokens):
        remedy = "write a name, such as `home_row`, or a name with parameters, such as `lined_up(p, n = 3)`"
        message = f"`{shortened(failure.node.text)}` cannot be the name of a `define`"
        yield Diagnostic("E159", message, token.span, remedy)
    if failure.start == "bindings" and not failure.open:
        if token.kind == "else":
            remedy = "put a choice between collections in brackets: `to in (A if CONDITION else B)`"
            yield Diagnostic("E159", "after `in`, `if` starts a filter, which has no `else`", token.span, remedy)
        if token.kind == "for" or (ends_value(before) and token.kind == "NAME" and failure.peek(1).kind == "in"):
            remedy = "put a comma between parameters, with no `for`: `from in mine, to in empty`"
            yield Diagnostic("E159", "each parameter is written `NAME in COLLECTION`", token.span, remedy)
        if token.kind == "if" and (failure.at == 0 or before.kind == ","):
            remedy = "write it straight after the collection, with no comma: `to in empty if …`; or use `when`"
            yield Diagnostic("E159", "a filter belongs to the parameter before it", token.span, remedy)
        if failure.at == 0 or before.kind == "," or (before.kind == "NAME" and failure.peek(-2).kind in (",", "END")):
            name = shortened(before.text) if before.kind == "NAME" else "to"
            span = before.span if token.kind == "END" else token.span
            remedy = f"say what it ranges over, as in `{name} in cells`"
            yield Diagnostic("E159", "each parameter is written `NAME in COLLECTION`", span, remedy)


def _reserved(failure: ParseFailure) -> Iterator[Diagnostic]:
    token, before, after = failure.token, failure.before, failure.peek(1)
    declared = before.kind in ("let", "for", ".") or (failure.start != "line" and after.kind == "in")
    alone = failure.start == "signature" or (token.kind in KEYWORDS and after.kind in ("=", "UPDATE", "."))
    if token.text in RESERVED and (declared or alone) and not (before.kind == "for" and token.kind == "in"):
        yield _reserved_word(token)


def _reserved_word(token: Token) -> Diagnostic:
    return Diagnostic("E162", f"`{token.text}` is a reserved word, and cannot be a name", token.span, "choose another")


def _statements(failure: ParseFailure) -> Iterator[Diagnostic]:
    token, before, first = failure.token, failure.before, failure.first
    if failure.start != "line":
        if failure.at == 0 and token.kind in (*_HEADERS, "let", "return", "break"):
            remedy = {
                "if": "write the condition alone, or a choice between values as `A if CONDITION else B`",
                "return": "write the expression alone",
                "for": "write `any(CONDITION for x in COLLECTION)`, or `all(…)`",
            }.get(token.kind, "move the statements to a `define`, and use its name here")
            message = f"`{token.text}` starts a statement, but an expression is wanted"
            yield Diagnostic("E150", message, token.span, remedy)
        return
    if first.kind in KEYWORDS and failure.at == 1 and token.kind in ("=", "UPDATE"):
        yield _reserved_word(first)
    if first.kind == "else" and failure.at == 1 and token.kind == "if":
        yield Diagnostic("E151", "`else if` is not part of the language", first.span.to(token.span), "write `elif`")
    if first.kind == "else" and failure.at == 1 and token.kind != "END" and failure.tokens[-1].kind == ":":
        yield Diagnostic("E150", "`else` takes no condition", token.span, "write `elif`, or `else:` alone")
    if first.kind == "let" and failure.at <= 2:
        yield Diagnostic("E150", "`let` takes one name and its first value", token.span, "write `let NAME = VALUE`")
    if first.kind == "for" and failure.at <= 2:
        yield Diagnostic("E150", "`for` takes one name and a collection", token.span, "write `for NAME in COLLECTION:`")
    if before.kind == ":" and token.kind in _HEADERS or token.kind == "else" and ":" in failure.earlier:
        yield Diagnostic("E157", f"`{token.text}` must start a line", token.span, "move it to a line of its own")
    if first.kind in _HEADERS and ":" not in failure.earlier and not failure.open:
        unfinished = token.kind in ("END", "{", "let", "return", "break") or token.text in ("then", "do")
        runs_on = token.kind == "NAME" and token.text not in _OUR_KEYWORDS and failure.tokens[-1].kind != ":"
        if (ends_value(before) or before.kind == "else") and (unfinished or runs_on):
            span = Span(before.span.file, before.span.end, before.span.end)
            remedy = f"write `:` in place of `{token.text}`" if token.text in ("then", "do", "{") else "add `:` here"
            yield Diagnostic("E155", f"this `{first.text}` is missing its `:`", span, remedy)
    if failure.at == 1 and token.kind == "NAME" and first.text in _OUT_OF_PLACE:
        yield Diagnostic(
            "E151", f"no statement starts with `{first.text} {token.text}`", first.span, _OUT_OF_PLACE[first.text]
        )
    if failure.at >= 1 and first.kind == "NAME" and (failure.at == 1 or token.kind == ":"):
        if ours := _OUR_KEYWORDS.get(first.text) or nearest(first.text, (*_HEADERS, "let", "return")):
            yield Diagnostic("E151", f"no statement starts with `{first.text}`", first.span, f"did you mean `{ours}`?")
        if token.kind == ":":
            yield Diagnostic("E150", "`:` belongs after `if`, `for` or `while`", token.span, "to assign, write `=`")


def _starts_argument(failure: ParseFailure) -> bool:
    """Whether the name before the `=` reads as a named argument: `f(a, b = 1)` or `f(a = 1, b = 2)`."""
    more = any(token.kind == "," for token in failure.tokens[failure.at :])
    return failure.peek(-2).kind == "," or failure.peek(-2).kind == "(" and failure.peek(-3).kind == "NAME" and more


def _operators(failure: ParseFailure) -> Iterator[Diagnostic]:
    token, before, earlier = failure.token, failure.before, failure.earlier
    if token.kind == "=" and ends_value(before):
        if failure.open and before.kind == "NAME" and _starts_argument(failure):
            remedy = "give them in order; to compare, write `==`"
            yield Diagnostic("E151", "arguments have no names", token.span, remedy)
        remedy = "to compare, write `==`"
        yield Diagnostic("E151", "`=` assigns, and cannot be used in an expression", token.span, remedy)
    if token.kind == "UPDATE" and ends_value(before):
        remedy = "change the state in a statement of its own, under `do`"
        yield Diagnostic("E150", f"`{token.text}` changes the state, but an expression is wanted", token.span, remedy)
    if token.kind in ("COMPARE", "in") and ends_value(before):
        yield Diagnostic("E158", "comparisons do not chain", token.span, "join them with `and`: `a < b and b < c`")
    if token.kind == ".." and ends_value(before):
        yield Diagnostic("E158", "a range has only two ends", token.span, "list several ranges: `[1..3, 7..9]`")
    if token.kind == "for":
        remedy = "make it the one argument of a call, as in `set(c for c in cells if …)`, `any(…)` or `count(…)`"
        yield Diagnostic("E163", "a generator cannot stand here", token.span, remedy)
    if token.kind == "else" and "for" in earlier:
        remedy = "put a choice between collections in brackets: `for c in (A if CONDITION else B)`"
        yield Diagnostic("E163", "after `in`, `if` starts a filter, which has no `else`", token.span, remedy)
    if token.kind == "," and failure.open and "for" in earlier[failure.tokens.index(failure.open[-1]) :]:
        remedy = "write `for` again for a second loop, and pass nothing else to the call"
        yield Diagnostic("E163", "a generator is the one argument of its call", token.span, remedy)
    choices = [other for other in failure.tokens[1 : failure.at] if other.kind == "if"]
    unfinished = "else" not in earlier and "for" not in earlier and failure.start != "bindings"
    if choices and unfinished and ends_value(before) and token.kind in ("END", ")", "]", "}", ",", ":"):
        remedy = "write `A if CONDITION else B`; to run a statement only sometimes, start with `if CONDITION:`"
        yield Diagnostic("E150", "this `if` has no `else`", choices[-1].span, remedy)
    if token.kind == "(" and ends_value(before):
        remedy = "pass the value as an argument, as in `count(cells)`; to multiply, write `*`"
        if failure.peek(-2).kind == "." and before.text in _METHODS:
            remedy = _METHODS[before.text]
        yield Diagnostic("E150", "only a plain name can be called", token.span, remedy)
    if token.kind == "not" and failure.at and not ends_value(before):
        yield Diagnostic("E150", f"`not` cannot follow `{before.text}`", token.span, "put it in brackets: `(not …)`")
    if token.kind == before.kind == "-" or token.kind == "END" and earlier[-2:] == ["-", "-"]:
        span = failure.peek(-2).span.to(before.span) if token.kind == "END" else before.span.to(token.span)
        yield Diagnostic("E151", "`--` is not part of the language", span, "write `-= 1`")
    for suspect in (token, before):
        lower = suspect.text.lower()
        ours = lower if lower != suspect.text and lower in KEYWORDS else _OUR_KEYWORDS.get(suspect.text)
        if ours and ends_value(before) and (suspect is token or lower == "not"):
            if suspect.text == "is" and (negation := failure.peek(1)).kind == "not":
                yield Diagnostic("E151", "`is not` is not an operator", suspect.span.to(negation.span), "write `!=`")
            yield Diagnostic("E151", f"`{suspect.text}` is not an operator", suspect.span, f"write `{ours}`")


def _general(failure: ParseFailure) -> Iterator[Diagnostic]:
    token, before = failure.token, failure.before
    shown, last = shortened(token.text), shortened(before.text)
    if failure.at == 0:
        remedy = "remove it, or write what comes before it"
        yield Diagnostic("E150", f"{_WANTED[failure.start]} cannot start with `{shown}`", token.span, remedy)
    if before.kind == "not" and ends_value(failure.peek(-2)):
        yield Diagnostic("E150", "`not` cannot join two values", before.span, "write `and not`, `not in` or `!=`")
    if before.kind == "NAME" and failure.peek(-2).kind == "for":
        yield Diagnostic("E163", "`for` takes one name and a collection", token.span, "write `for NAME in COLLECTION`")
    if not ends_value(before):
        wanted = "a name" if before.kind in (".", "for") else "a value"
        span = before.span if token.kind == "END" else token.span
        yield Diagnostic("E150", f"{wanted} is missing after `{last}`", span, f"write {wanted}, or remove the `{last}`")
    if token.kind == "," and failure.open:
        yield Diagnostic("E150", "round brackets hold one value", token.span, "a list is `[a, b]`, and a set `{a, b}`")
    if token.kind == ",":
        remedy = "put each statement on a line of its own" if failure.start == "line" else "join conditions with `and`"
        yield Diagnostic("E150", "a comma cannot stand here", token.span, f"{remedy}; a list is `[a, b]`")
    if token.kind == "END":
        yield Diagnostic("E150", f"this stops too soon, after `{last}`", before.span, "write the rest")
    if token.kind == ":":
        yield Diagnostic("E150", "a `:` cannot stand here", token.span, "remove it; a range is written `1..6`")
    remedy = "put a comma or an operator between them" if failure.open else "put an operator between them"
    if token.indent is not None and not failure.open:
        remedy = "these lines are one expression: join them with an operator, such as `and`"
    elif before.kind == token.kind == "NAME":
        remedy += f"; a call is written `{last}({shown})`, and a name has no spaces"
    yield Diagnostic("E150", f"`{shown}` cannot follow `{last}`", token.span, remedy)
