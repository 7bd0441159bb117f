"""A `define` as it is written, and those of the prelude, which every definition may use."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cache
from pathlib import Path

from gamedef.dsl.parsing import syntax
from gamedef.dsl.parsing.parser import parse_signature
from gamedef.dsl.reading.nodes import Node, entries, items, part, text_of
from gamedef.dsl.reading.yaml_text import parse_yaml
from gamedef.dsl.source import SourceFile


class Takes(StrEnum):
    """What an argument of the prelude must be, as `takes` in `prelude.yaml` spells it."""

    NUMBER = auto()
    LIST = auto()
    PIECE = auto()
    CELL = auto()
    CELLS = auto()
    DIRECTIONS = auto()
    PATH = auto()


@dataclass(eq=False)
class Define:
    signature: syntax.Signature
    body: Node
    in_prelude: bool = False
    takes: tuple[Takes, ...] = ()  # only in the prelude

    @property
    def name(self) -> str:
        return self.signature.name.name


@cache
def prelude() -> dict[str, Define]:
    text = (Path(__file__).parent.parent / "prelude.yaml").read_text(encoding="utf-8")
    root = parse_yaml(SourceFile("<prelude>", text), [])
    defines = {}
    for entry in entries(part(root, "define")):
        signature = parse_signature(entry.key)
        takes = tuple(Takes(text_of(node)) for node in items(part(root, "takes", signature.name.name)))
        defines[signature.name.name] = Define(signature, entry.value, in_prelude=True, takes=takes)
    return defines
