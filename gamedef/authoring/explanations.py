"""The page that explains each diagnostic's code."""

from pathlib import Path

import gamedef.dsl
from gamedef.dsl.diagnostics import printable, shortened, suggest
from gamedef.errors import UsageError


def pages() -> dict[str, Path]:
    folder = Path(gamedef.dsl.__file__).parent / "explanations"
    return {path.stem: path for path in sorted(folder.glob("*.md"))}


def titles() -> dict[str, str]:
    return {code: path.read_text(encoding="utf-8").partition("\n")[0].lstrip("# ") for code, path in pages().items()}


def explanation(typed: str) -> str:
    """A code's page, as Markdown. The code may be typed in any case, or as a message shows it: `error[E203]`."""
    known = pages()
    code = typed.rpartition("[")[2].strip("]: ").upper()
    if code not in known:
        same_number = [each for each in known if each[1:].lstrip("0") == code.lstrip("EW").lstrip("0")]
        hint = suggest(same_number[0] if same_number else code, known, "`gamedef explain` lists them all")
        raise UsageError(f"there is no code `{printable(shortened(typed))}`: {hint}")
    return known[code].read_text(encoding="utf-8").replace("# ", f"# {code}: ", 1)
