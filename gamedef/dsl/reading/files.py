"""Reads a file's text, however an editor saved it."""

import codecs
import os
import re
import stat

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import Mistake, mistake
from gamedef.dsl.source import SourceFile, Span

_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
    (codecs.BOM_UTF8, "utf-8"),
)
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UNDECODED = re.compile("[\udc80-\udcff]")


def whole_file(name: str) -> Span:
    """The place of a mistake that concerns a file whose text cannot be shown."""
    return Span(SourceFile(name, ""), 0, 0)


def read_file(path: str | os.PathLike[str], name: str, most_bytes: int = limits.SOURCE_BYTES) -> SourceFile:
    """The text of a regular file of at most that size. `name` is what messages call it."""
    try:
        mode = os.stat(path).st_mode
        if not stat.S_ISREG(mode):
            kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device"
            raise mistake("E002", f"`{name}` is {kind}, not a file", whole_file(name), "give the path of a text file")
        # Without blocking, in case something else has taken the file's place since.
        with open(path, "rb", opener=lambda at, flags: os.open(at, flags | getattr(os, "O_NONBLOCK", 0))) as file:
            data = file.read(most_bytes + 1) or b""
    except (OSError, ValueError) as error:
        reason = (error.strerror if isinstance(error, OSError) else None) or "not a possible path"
        remedy = "check the path, and that you may read the file"
        raise mistake("E002", f"cannot read `{name}`: {reason.lower()}", whole_file(name), remedy) from None
    if len(data) > most_bytes:
        raise too_long(name, most_bytes)
    return SourceFile(name, decode(data, name))


def too_long(name: str, most_bytes: int = limits.SOURCE_BYTES, subject: str = "") -> Mistake:
    message = f"{subject or f'`{name}`'} is larger than the limit of {most_bytes / (1 << 20):g} MB"
    return mistake("E020", message, whole_file(name), "check that this is the right file, or shorten it")


def decode(data: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with no byte-order mark and with "\\n" for every line end."""
    encoding = next((encoding for mark, encoding in _MARKS if data.startswith(mark)), None) or _unmarked_utf16(data)
    if encoding in (None, "utf-8"):
        text = data.decode("utf-8", "surrogateescape")
    else:
        try:
            text = data.decode(str(encoding))
        except UnicodeDecodeError as error:
            text = data[: error.start].decode(str(encoding), "replace") + "\udcff"
    if "\0" in text or len(_CONTROLS.findall(text, 0, 4096)) > 8:
        raise mistake("E003", f"`{name}` is not a text file", whole_file(name), "save it as plain text, in UTF-8")
    # Valid UTF-8 beside invalid bytes means a damaged or mixed file, which Windows-1252 would garble in silence.
    if not encoding and _UNDECODED.search(text) and _UNDECODED.sub("", text).isascii():
        text = data.decode("cp1252", "surrogateescape")
    text = re.sub(r"\r\r\n|\r\n?", "\n", text.lstrip("\ufeff"))
    if bad := _UNDECODED.search(text):
        span = Span(SourceFile(name, _UNDECODED.sub("\ufffd", text)), *bad.span())
        message = f"this character is not valid {encoding.upper() if encoding else 'UTF-8 or Windows-1252'}"
        raise mistake("E004", message, span, "type it again, and save the file as UTF-8")
    return text


def _unmarked_utf16(data: bytes) -> str | None:
    head = data[:8]
    if len(head) == 8 and not any(head[1::2]) and all(head[::2]):
        return "utf-16-le"
    return "utf-16-be" if len(head) == 8 and not any(head[::2]) and all(head[1::2]) else None
