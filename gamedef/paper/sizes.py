"""The sizes of paper."""

from typing import NamedTuple

MARGIN = 6.4  # a quarter of an inch, which most printers cannot print on


class Paper(NamedTuple):
    name: str  # as people and CSS both know it
    width: float  # of a sheet, inside its margins
    height: float


# Each is a little less than the margins leave, since a sheet that a browser rounds up would spill onto a blank one.
PAPERS = {"a4": Paper("A4", 197, 283.5), "letter": Paper("letter", 202.8, 266)}
