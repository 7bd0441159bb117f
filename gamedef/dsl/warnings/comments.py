"""Warns of prose that a `#` cuts short, as in `about: Reach square #9 to win`."""

import re
from collections.abc import Iterator

from gamedef.dsl.diagnostics import Diagnostic, in_quotes, shortened
from gamedef.dsl.reading.nodes import Document, Path, Text, walk
from gamedef.dsl.source import Span

# A comment that is set apart, by more spaces or by a row of marks, is meant as one, unless it starts with a number.
_CUT = re.compile(r"(?: (?=#[^\s#])(?!#[-=*~]{2})|[ \t]+(?=#\d)|[ \t]*\n(?P<indent> +)(?=#\d))(?P<rest>.*\S)")
_REAL_COMMENT = re.compile(r"\s#(?:\s.*)?$")


def _is_prose(path: Path) -> bool:
    match path:
        case ("name" | "about",) | ("options" | "actions", _, "about") | ("setup" | "turn" | "end", *_, "name"):
            return True
    return False


def cut_prose(document: Document) -> Iterator[Diagnostic]:
    for path, node in walk(document.root):
        if not (_is_prose(path) and isinstance(node, Text) and not node.style):
            continue
        file = node.span.file
        if not (cut := _CUT.match(file.text, node.span.end)):
            continue
        first_line = file.lines[node.span.line - 1]
        if cut["indent"] and len(cut["indent"]) <= _depth(first_line):
            continue  # the next line is no part of the value
        lost = _REAL_COMMENT.sub("", cut["rest"]).rstrip()
        span = Span(file, cut.start("rest"), cut.start("rest") + len(lost))
        message = f"YAML takes `{shortened(lost)}` for a comment, so the text ends before it"
        help = f"quote it, `{in_quotes(f'{node.text} {lost}')}`; if it is a comment, put a space after the `#`"
        yield Diagnostic("W104", message, span, help)


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip(" -"))
