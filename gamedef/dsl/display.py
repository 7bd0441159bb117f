"""A definition's `display`, checked."""

from typing import TYPE_CHECKING

from gamedef.dsl.reading.nodes import Node

if TYPE_CHECKING:
    from gamedef.dsl.checking.checker import Checker


class Display:
    pass


def check_display(checker: "Checker", node: Node | None) -> Display:
    return Display()
