"""A definition as a tree of dicts, lists and phrases, which can be written as YAML or cut down."""

import re
import textwrap
from dataclasses import dataclass, field

import yaml

PART = re.compile(r"`(\d+)`")
BRACKETS = re.compile(r"[(\[{][^()\[\]{}]*[)\]}]")


@dataclass
class Phrase:
    """An expression or a statement. In its `text`, `0`, `1`… in backticks stand for its parts."""

    kind: str  # phrases of one kind can stand for each other
    text: str
    parts: list = field(default_factory=list)
    plainest: str = ""  # a literal of its kind

    def __str__(self):
        if self.kind != "statement":
            return PART.sub(self._part, self.text) if self.parts else self.text
        lines = []
        for line in self.text.split("\n"):
            indent = line[: len(line) - len(line.lstrip())]
            lines.append(textwrap.indent(PART.sub(self._part, line.lstrip()), indent))
        return "\n".join(lines)

    def _part(self, found):
        part = self.parts[int(found[1])]
        text = str(part)
        is_expression = isinstance(part, Phrase) and part.kind not in ("statement", "binding")
        return f"({text})" if is_expression and _is_loose(text) else text


class Block(list):
    def __str__(self):
        return "\n".join(map(str, self))


def _is_loose(text):
    removed = 1
    while removed:
        text, removed = BRACKETS.subn("", text)
    return " " in text or "-" in text or ".." in text


class _Dumper(yaml.SafeDumper):
    def ignore_aliases(self, data):
        return True

    def represent_text(self, text):
        text = str(text)
        return self.represent_scalar("tag:yaml.org,2002:str", text, "|" if "\n" in text else None)


for _kind in (str, Phrase, Block):
    _Dumper.add_representer(_kind, _Dumper.represent_text)


def as_yaml(document):
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=10_000)
