"""Reads the Markdown pages of the manual and of `gamedef explain`."""

import re
import textwrap
from pathlib import Path
from typing import NamedTuple

ROOT = Path(__file__).parents[1]
MANUAL = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
EXPLANATIONS = sorted((ROOT / "gamedef" / "dsl" / "explanations").glob("*.md"))

_FENCE = re.compile(r"^( *)(`{3,})([^`\n]*)\n(.*?)^\1\2$", re.MULTILINE | re.DOTALL)


class Block(NamedTuple):
    language: str
    flags: tuple[str, ...]  # the words after the language
    text: str
    line: int
    heading: str  # the nearest above it

    @property
    def file(self):
        """The name in a first line `# file: NAME`."""
        found = re.match(r"# file: (\S+)", self.text)
        return found and found[1]

    @property
    def is_definition(self):
        return self.language == "yaml" and bool(re.search(r"^(name|extends):", self.text, re.MULTILINE))

    @property
    def is_examples(self):
        return self.language == "yaml" and bool(re.search(r"^examples:", self.text, re.MULTILINE))


def prose(page):
    """A page without its code blocks, with every line in its place."""
    return _FENCE.sub(lambda block: "\n" * block[0].count("\n"), page.read_text(encoding="utf-8"))


def headings(page):
    lines = enumerate(prose(page).split("\n"), 1)
    return [(at, line.lstrip("# ").strip()) for at, line in lines if re.match(r"#+ ", line)]


def section(page, line):
    """The prose below the heading on that line, up to the next heading."""
    end = next((at - 1 for at, _ in headings(page) if at > line), None)
    return "\n".join(prose(page).split("\n")[line - 1 : end])


def column(page, title):
    """The cells under that title, in all of a page's tables."""
    found = []
    for table in re.findall(r"(?:^\|.*\n)+", prose(page), re.MULTILINE):
        titles, _, *rows = (re.split(r"(?<!\\)\|", row) for row in table.splitlines())
        for at in (at for at, each in enumerate(titles) if each.strip() == title):
            found += [row[at].strip().replace("\\|", "|") for row in rows]
    return found


def blocks(page):
    text, titles, found = page.read_text(encoding="utf-8"), headings(page), []
    for match in _FENCE.finditer(text):
        line = text.count("\n", 0, match.start()) + 1
        language, *flags = match[3].split() or [""]
        heading = next((title for at, title in reversed(titles) if at < line), "")
        found.append(Block(language, tuple(flags), textwrap.dedent(match[4]), line, heading))
    return found
