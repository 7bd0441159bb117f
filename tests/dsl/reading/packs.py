"""A small game whose cards are in a CSV file, for the tests of packs with data."""

import pytest

from gamedef.errors import DefinitionError
from gamedef.runtime.game import load_game

GAME = """\
name: Market
players: {names: [red, blue, green], count: 2..3}
components:
  cards:
    card: cards.csv
tables:
  goal: {red: {1: 9, 2..3: 8}, green: {1: 7}}
  open: {1: true, 2: count(players) > 2}
state:
  spent: int
actions:
  buy: {with: c in card, do: spent += c.cost}
turn:
  - choose: buy
end:
  - {when: "spent > 1000 * goal[red][1] and open[1]", winner: me}
"""
ROWS = [
    ["Name", "Copies", "Cost", "Attack", "Sort", "Flavour", "About"],
    ["Copper", "30", "0", "FALSE", "Money", "Cheap; cheerful!", ""],
    ["King's Épée", "2", "1000", "TRUE", "Action Card", "En garde", 'Say "hi",\nthen draw.'],
    ["Curse", "", "-1", "", "", "3", "Ouch"],
]
CARDS = """\
Name,Copies,Cost,Attack,Sort,Flavour,About
Copper,30,0,FALSE,Money,Cheap; cheerful!,
King's Épée,2,1000,TRUE,Action Card,En garde,"Say ""hi"",
then draw."
Curse,,-1,,,3,Ouch
"""


def written(folder, cards=CARDS, game=GAME):
    (folder / "cards.csv").write_bytes(cards if isinstance(cards, bytes) else cards.encode())
    (folder / "game.yaml").write_text(game, encoding="utf-8")
    return folder / "game.yaml"


def loaded(path, players=None, **options):
    return load_game(path, players, options, "interpreter")


def errors(path, **options):
    with pytest.raises(DefinitionError) as raised:
        loaded(path, **options)
    return raised.value.diagnostics


def pack_of(game):
    """Each card's word, copies and face, and the attributes that the rules can read."""
    ((words, cards),) = game.program.cards.items()
    tables = game.definition.checker.symbols.attributes.get(words, {})
    readable = {name: (repr(table.type), table.entries) for name, table in tables.items()}
    return list(zip(words.labels, game.program.components["card"][1].value, cards, strict=True)), readable
