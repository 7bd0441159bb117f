from pathlib import Path

from gamedef.dsl.diagnostics import Mistake
from gamedef.dsl.reading.document import document_from_files, read_document
from gamedef.dsl.reading.nodes import Mapping, Sequence

EXAMPLES = sorted((Path(__file__).parents[2] / "examples").glob("*.yaml"))
GAME = """\
name: Test
players: [red, blue]
board:
  grid: square
  size: [3, 3]
components:
  pieces: [mark]
state:
  score: int
actions:
  place:
    with: to in empty
    do: put(mark(me), to)
turn:
  - choose: place
end:
  - when: full
    winner: draw
"""


def plain(node):
    if isinstance(node, Mapping):
        return {key: plain(entry.value) for key, entry in node.entries.items()}
    return [plain(item) for item in node.items] if isinstance(node, Sequence) else node.value


def attempt(*sources):
    """The document, or None, and the diagnostics: of one path, or of texts that each extend the next."""
    report = []
    try:
        if isinstance(sources[0], Path):
            return read_document(sources[0], report), report
        return document_from_files([(f"{at}.yaml", text) for at, text in enumerate(sources)], report), report
    except Mistake as error:
        return None, [*report, *error.diagnostics]


def clean(*sources):
    document, report = attempt(*sources)
    assert not report, "\n".join(map(str, report))
    return document


def data(*sources):
    return plain(clean(*sources).root)


def only_mistake(*sources):
    (diagnostic,) = attempt(*sources)[1]
    return diagnostic


def edited(old, new):
    assert old in GAME
    return GAME.replace(old, new, 1)
