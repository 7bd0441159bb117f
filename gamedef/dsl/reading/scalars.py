"""Makes Text nodes: the value of a YAML scalar, and the offset of each of its characters in the file."""

import re
import unicodedata
from array import array
from collections.abc import Sequence

from gamedef.dsl.reading.nodes import Text
from gamedef.dsl.source import SourceFile, Span

# Spaces that word processors and web pages put in. YAML would take the last three for line ends.
_ODD_SPACES = re.compile("[\u00a0\u2000-\u200a\u202f\u205f\x85\u2028\u2029]")
_NUMBER = re.compile(r"([-+]?)0*([0-9]{1,40})")
_TRUTHS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_NULLS = ("null", "Null", "NULL", "~")
_LINE = re.compile(r"[^ \t\n](?:[^\n]*[^ \t\n])?")
# One written character of a quoted scalar, or one escape, by the kind of quote.
_QUOTED = {
    "'": re.compile(r"''|[^ \t\n]"),
    '"': re.compile(r"\\(?:x.{2}|u.{4}|U.{8}|[\s\S])|[^ \t\n]"),
}
_BLANK_ESCAPES = ("\\n", "\\t", "\\ ", "\\\t", "\\\n")
_NOT_BLANK = re.compile(r"[^ \t\n]")
_MAX_CLUSTER = 32  # NFC takes quadratic time over a longer run of combining marks


def with_plain_spaces(text: str) -> str:
    """The same text, of the same length, with no-break and typographic spaces as ordinary ones."""
    return text if text.isascii() else _ODD_SPACES.sub(" ", text)


def scalar_value(text: str, style: str) -> str | int | bool | None:
    """Only plain decimal numbers, truth values and null are converted; `no`, `1:30` and `1.5` stay text."""
    if style in ("|", ">"):
        return text
    if number := _NUMBER.fullmatch(text):
        return int(number[1] + number[2])
    return None if text in _NULLS and not style else _TRUTHS.get(text, text)


def scalar_node(value: str, style: str, span: Span, written: str) -> Text:
    """The node of a scalar that YAML read as `value` from the characters `written` at `span`."""
    offsets: Sequence[int] | None = None
    if style in _QUOTED:
        offsets = _quoted_offsets(value, style, written, span.start)
    elif written != value:
        offsets = _line_offsets(value, written, span.start, written.find("\n") + 1 if style else 0)
        span = Span(span.file, span.start, span.start + len(written.rstrip()))
    return _normalised_node(value, style, span, offsets)


def text_node(text: str, name: str) -> Text:
    """A node for text that comes from no file, such as what is typed at a prompt."""
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    return _normalised_node(text, "|", Span(SourceFile(name, text), 0, len(text)), None)


def _line_offsets(value: str, written: str, start: int, skip: int) -> Sequence[int]:
    """Offsets for an unquoted scalar. It has no escapes, so YAML changes only the white space between its lines."""
    offsets = array("l")
    end = start + skip
    for line in _LINE.finditer(written, skip):
        first = start + line.start()
        blanks = value.find(line.group(), len(offsets)) - len(offsets)
        if blanks < 0:
            break
        indent = blanks - 1 - value.rfind("\n", len(offsets), len(offsets) + blanks) + len(offsets) if skip else 0
        indent = max(0, min(indent, blanks, first - end))
        offsets.extend([end] * (blanks - indent))
        end = start + line.end()
        offsets.extend(range(first - indent, end))
    offsets.extend([min(end, start + len(written) - 1)] * (len(value) - len(offsets)))
    return offsets


def _quoted_offsets(value: str, quote: str, written: str, start: int) -> Sequence[int]:
    if written[1:-1] == value:
        return range(start + 1, start + 1 + len(value))
    offsets = array("l")
    pieces = (piece for piece in _QUOTED[quote].finditer(written, 1, len(written) - 1) if not _is_blank(piece.group()))
    end = start + 1
    for character, piece in zip(_NOT_BLANK.finditer(value), pieces, strict=False):
        offsets.extend([end] * (character.start() - len(offsets)))
        offsets.append(start + piece.start())
        end = start + piece.end()
    offsets.extend([end] * (len(value) - len(offsets)))
    return offsets


def _is_blank(piece: str) -> bool:
    if len(piece) > 2:
        return int(piece[2:], 16) in (0x09, 0x0A, 0x20)
    return piece in _BLANK_ESCAPES


def _normalised_node(text: str, style: str, span: Span, offsets: Sequence[int] | None) -> Text:
    """Makes the node, with its text in NFC and with plain spaces, and each character's offset kept."""
    text = with_plain_spaces(text)
    if text.isascii() or unicodedata.is_normalized("NFC", text):
        return Text(text, scalar_value(text, style), span, style, offsets)
    places = offsets or range(span.start, span.start + len(text))
    parts: list[str] = []
    moved = array("l")
    start = 0
    for end in range(1, len(text) + 1):
        if end == len(text) or end - start >= _MAX_CLUSTER or not _combines(text[end]):
            parts.append(unicodedata.normalize("NFC", text[start:end]))
            moved.extend(places[min(start + at, end - 1)] for at in range(len(parts[-1])))
            start = end
    text = "".join(parts)
    return Text(text, scalar_value(text, style), span, style, moved)


def _combines(character: str) -> bool:
    """Whether NFC may join this character to the one before: a mark, or a Hangul vowel or final consonant."""
    return character >= "\u0300" and (unicodedata.category(character)[0] == "M" or "\u1160" <= character <= "\u11ff")
