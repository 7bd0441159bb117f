"""What the text of a spreadsheet's cell stands for, as programs and people write it in any locale."""

import re
import unicodedata
from itertools import groupby

from gamedef.dsl import limits
from gamedef.dsl.diagnostics import JOINERS

_INVISIBLE = re.compile("[\u00ad\u061c\u200b\u200e\u200f\u202a-\u202e\u2060\u2066-\u2069\ufeff]")
_APOSTROPHES = re.compile("['’‘`´ʼ]")
_MINUS = "-−–‐‑－"
# Groups of thousands, and a fraction that is all zeros. The two never have the same mark.
_NUMBER = re.compile(
    rf"(?P<sign>[+{re.escape(_MINUS)}])? ?"
    r"(?P<digits>\d{1,12}|(?!0)\d{1,3}(?P<mark>[ ,.'’٬])(?:\d{2,3}(?P=mark)){0,2}\d{3})"
    r"(?:(?!(?P=mark))[,.٫][0٠۰]+)?"
)
_AMBIGUOUS = re.compile(rf"[+{re.escape(_MINUS)}]? ?(?!0)\d{{1,3}}[,.]\d{{3}}")
# Spreadsheets write these in capitals, which tells them from words such as `Sand`.
_TRUE = "WAHR VRAI VERDADERO VERDADEIRO VERO WAAR SANT SAND SANN TOSI PRAWDA PRAVDA IGAZ DOĞRU ADEVĂRAT CERT TÕENE"
_TRUE += " ИСТИНА ІСТИНА ΑΛΗΘΕΣ ΑΛΗΘΗΣ"
_FALSE = "FALSCH FAUX FALSO ONWAAR FALSKT FALSK USANN EPÄTOSI FAŁSZ NEPRAVDA HAMIS YANLIŞ FALS VÄÄR"
_FALSE += " ЛОЖЬ ХИБНІСТЬ ΨΕΥΔΕΣ ΨΕΥΔΗΣ"
_TRUTHS = dict.fromkeys([*_TRUE.split(), "true", "yes"], True) | dict.fromkeys([*_FALSE.split(), "false", "no"], False)


def tidied(cell: str) -> str:
    """The text without invisible marks or spaces at its ends, and with single plain spaces. Its lines stay."""
    lines = _INVISIBLE.sub("", cell).strip().splitlines()
    return _composed("\n".join(" ".join(line.split()) for line in lines))


def _composed(text: str) -> str:
    """In NFC. That takes quadratic time over a run of combining marks, so a very long word is done in parts."""
    return text if text.isascii() else re.sub(r"\S{1,200}", lambda part: unicodedata.normalize("NFC", part[0]), text)


def _is_in_words(character: str) -> bool:
    category = unicodedata.category(character)
    return category[0] == "L" or category in ("Mn", "Mc", "Nd") or character == "_" or character in JOINERS


def as_word(typed: str) -> str:
    """`King's Court` is `kings_court`. Empty if there is no letter or digit."""
    if re.fullmatch("-?[0-9]{1,10}", typed):
        return str(int(typed))
    if typed.isascii() and typed.isalnum():
        return typed.lower()
    text = _composed(_APOSTROPHES.sub("", typed).replace("İ", "i").replace("\ufe0f", "").lower())
    parts = ("".join(part).strip(JOINERS) for is_kept, part in groupby(text, _is_in_words) if is_kept)
    return "_".join(filter(None, parts))


def word_of_key(typed: str) -> str:
    """What matches one spelling of a name or a heading to another. A heading such as `#` stands for itself."""
    return as_word(typed) or typed


def is_word(typed: str) -> bool:
    return typed[:1].isalpha() and all(_is_in_words(character) or character == " " for character in typed)


def is_capitalised(typed: str) -> bool:
    """Whether it is a word that YAML can give as it was typed. One in lower case may be an expression there."""
    return typed[:1].isupper() and is_word(typed)


def whole_number(typed: str) -> int | None:
    found = _NUMBER.fullmatch(typed)
    if not found or is_ambiguous(typed):
        return None
    value = int(re.sub(r"\D", "", found["digits"])) * (1 if found["sign"] in (None, "+") else -1)
    return value if limits.INT_MIN <= value <= limits.INT_MAX else None


def is_ambiguous(typed: str) -> bool:
    """`1,000` and `1.000` are each a thousand in some locales, and one in others."""
    return bool(_AMBIGUOUS.fullmatch(typed))


def truth_value(typed: str) -> bool | None:
    return _TRUTHS.get(typed, _TRUTHS.get(typed.lower()))


def is_text(typed: str) -> bool:
    """Whether a cell makes its column one that the rules cannot read."""
    return whole_number(typed) is None and not is_word(typed)
