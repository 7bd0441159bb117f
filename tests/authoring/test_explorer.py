from gamedef.authoring.explorer import Explorer, explore
from gamedef.dsl.load import load_definition
from tests.cli.driving import EXAMPLES


def test_work_is_counted_exactly():
    """The counts decide what a seed finds. They fall if an override no longer matches the interpreter's method."""
    explorer = Explorer(load_definition(EXAMPLES / "kuhn_poker.yaml").program)
    assert explore(explorer, explorer.start(), 100_000).complete
    assert (explorer.work, explorer.moves_played) == (911, 58)
