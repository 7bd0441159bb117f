"""Reads a file's text, however an editor saved it."""

import codecs
import json
import os
import re
import stat

from charset_normalizer import from_bytes

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import Mistake, mistake
from gamedef.dsl.source import SourceFile, Span

_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x19\x1c-\x1f]")


def whole_file(name: str) -> Span:
    """The span for an error about a file whose text cannot be shown."""
    return Span(SourceFile(name, ""), 0, 0)


def read_file(path: str | os.PathLike[str], name: str) -> SourceFile:
    """The text of a regular file within the size limit. `name` is what messages call it."""
    try:
        mode = os.stat(path).st_mode
        if not stat.S_ISREG(mode):
            kind = "a folder" if stat.S_ISDIR(mode) else "a pipe or a device"
            raise mistake("E002", f"`{name}` is {kind}, not a file", whole_file(name), "give the path of a text file")
        # Opened without blocking, in case a pipe has replaced the file since the check.
        with open(path, "rb", opener=lambda at, flags: os.open(at, flags | getattr(os, "O_NONBLOCK", 0))) as file:
            data = file.read(limits.SOURCE_BYTES + 1) or b""
    except (OSError, ValueError) as error:
        reason = (error.strerror if isinstance(error, OSError) else None) or "not a possible path"
        remedy = "check the path, and that you may read the file"
        raise mistake("E002", f"cannot read `{name}`: {reason.lower()}", whole_file(name), remedy) from None
    if len(data) > limits.SOURCE_BYTES:
        raise too_long(name)
    return SourceFile(name, decode(data, name))


def too_long(name: str, subject: str = "") -> Mistake:
    message = f"{subject or f'`{name}`'} is larger than the limit of {limits.SOURCE_BYTES >> 20} MB"
    return mistake("E020", message, whole_file(name), "check that this is the right file, or shorten it")


def decode(data: bytes, name: str) -> str:
    """Text from UTF-8, UTF-16, UTF-32 or Windows-1252, with no byte-order mark and with "\\n" for every line end."""
    # Scoring the text misreads valid UTF-8 that is short or full of symbols. So nothing is sampled (`chunk_size=0`),
    # and the only Unicode encoding on offer is the one that the first bytes allow.
    utf = json.detect_encoding(data).removesuffix("-sig")
    match = from_bytes(data, cp_isolation=[utf, "cp1252"], steps=1, chunk_size=0, preemptive_behaviour=False).best()
    # A damaged or mixed Unicode file is often valid Windows-1252 too, and would be garbled in silence.
    if match is None or match.encoding == "cp1252" and _holds_unicode(data, utf):
        raise _invalid_character(data, name, utf)
    return _normalised(str(match), name)


def _holds_unicode(data: bytes, utf: str) -> bool:
    return utf != "utf-8" or not data.decode(utf, "ignore").isascii()


def _normalised(text: str, name: str) -> str:
    """Refuses binary data, drops the byte-order mark and makes the line ends alike."""
    if "\0" in text or len(_CONTROLS.findall(text, 0, 4096)) > 8:
        raise mistake("E003", f"`{name}` is not a text file", whole_file(name), "save it as plain text, in UTF-8")
    return re.sub(r"\r\r\n|\r\n?", "\n", text.lstrip("\ufeff"))


def _invalid_character(data: bytes, name: str, utf: str) -> Mistake:
    text = _normalised(data.decode(utf if _holds_unicode(data, utf) else "cp1252", "replace"), name)
    at = text.index("\ufffd")
    tried = "UTF-8 or Windows-1252" if utf == "utf-8" and not data.startswith(codecs.BOM_UTF8) else utf.upper()
    span = Span(SourceFile(name, text), at, at + 1)
    return mistake("E004", f"this character is not valid {tried}", span, "type it again, and save the file as UTF-8")
