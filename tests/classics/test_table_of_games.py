"""The manual's table of games is complete, and its figures are true."""

import re
from pathlib import Path

import pytest

import gamedef
from gamedef.dsl.reading.library import shipped

PAGE = Path(__file__).parents[2] / "docs" / "games.md"
ROW = re.compile(r"^\| \[?`(\w+)`[^|]*\| (\d+)(?:–(\d+))? \|[^|]+\| (\d+) \|[^|]+\|$", re.MULTILINE)
ROWS = ROW.findall(PAGE.read_text(encoding="utf-8"))


def lines_of_rules(text):
    """Leaves out blank lines, comments, `display`, `measures`, and text for players that has lines of its own."""
    count, skipping_deeper_than = 0, None
    for line in text.splitlines():
        words, indent = line.strip(), len(line) - len(line.lstrip())
        if not words or words.startswith("#") or (skipping_deeper_than is not None and indent > skipping_deeper_than):
            continue
        is_prose = words.startswith(("about:", "asks:", "says:", "- says:"))
        skipping_deeper_than = indent if is_prose or line.startswith(("display:", "rules:", "measures:")) else None
        count += skipping_deeper_than is None
    return count


def test_what_counts_as_a_line():
    text = "name: A\nabout: >\n  Prose.\n\n# Note\nactions:\n  go:\n    about: Go.\n    do: x\ndisplay:\n  color: red\n"
    assert lines_of_rules(text + "measures:\n  length: turns\n") == 4


def test_every_shipped_game_has_one_row():
    assert sorted(row[0] for row in ROWS) == sorted(shipped())


@pytest.mark.parametrize(("name", "fewest", "most", "lines"), ROWS, ids=[row[0] for row in ROWS])
def test_row(name, fewest, most, lines):
    assert lines_of_rules(shipped()[name].read_text(encoding="utf-8")) == int(lines)
    fewest, most = int(fewest), int(most or fewest)
    for players in {fewest, most}:
        assert len(gamedef.load(name, players=players, engine="interpreter").players) == players
    for players in (fewest - 1, most + 1):
        with pytest.raises(gamedef.GamedefError):
            gamedef.load(name, players=players, engine="interpreter")
