"""A CSV file of cards reads as the clean one does, or gets a message with its row and column."""

import csv
import io
import random
import re

import pytest
import yaml
from jsonschema import Draft7Validator

from gamedef.dsl.diagnostics import Mistake
from gamedef.dsl.load import load_files
from gamedef.dsl.program import Card
from gamedef.dsl.reading.cells import as_word, whole_number
from gamedef.dsl.reading.printer import to_yaml
from gamedef.dsl.reading.schema import published_schema
from gamedef.runtime.game import LoadedGame
from tests.dsl.reading.packs import CARDS, GAME, ROWS, errors, loaded, pack_of, written
from tests.dsl.reading.test_mutations import mutated

EPEE = (("Cost", "1000"), ("Attack", "true"), ("Sort", "Action Card"), ("Flavour", "En garde"))
CLEAN = [
    (
        "copper",
        30,
        Card("Copper", "", (("Cost", "0"), ("Attack", "false"), ("Sort", "Money"), ("Flavour", "Cheap; cheerful!"))),
    ),
    ("kings_épée", 2, Card("King's Épée", 'Say "hi",\nthen draw.', EPEE)),
    ("curse", 1, Card("Curse", "Ouch", (("Cost", "-1"), ("Flavour", "3")))),
]


def saved(rows=ROWS, cells=(), **dialect):
    stream = io.StringIO()
    csv.writer(stream, **dialect).writerows([dict(cells).get(cell, cell) for cell in row] for row in rows)
    return stream.getvalue()


SPELLINGS = {
    "clean": CARDS,
    "CSV UTF-8": saved().encode("utf-8-sig"),
    "Unicode text": saved(delimiter="\t").encode("utf-16"),
    "German Excel": saved(
        cells={"TRUE": "WAHR", "FALSE": "FALSCH", "30": "30,0", "1000": "1.000,00"}, delimiter=";"
    ).encode("cp1252"),
    "French Sheets": saved(cells={"TRUE": "VRAI", "FALSE": "FAUX", "2": "2,00", "1000": "1\u202f000"}),
    "Swedish Calc": saved(
        cells={"TRUE": "SANT", "FALSE": "FALSKT", "-1": "−1", "1000": "1\xa0000"}, quoting=csv.QUOTE_ALL
    ),
    "Russian": saved(cells={"TRUE": "ИСТИНА", "FALSE": "ЛОЖЬ"}, delimiter=";"),
    "Arabic": saved(cells={"30": "٣٠", "-1": "\u061c-١", "1000": "١٬٠٠٠"}),
    "typed": saved(
        cells={"TRUE": "Yes", "FALSE": "no", "2": "+2", "30": "30.0", "Copper": " Copper\xa0\u200b", "Name": "NAME"}
    ),
    "decomposed": CARDS.replace("É", "E\u0301"),
    "old Mac": CARDS.replace("\n", "\r"),
    "DOS": saved() + "\x1a",
    "sep line": "sep=;\r\n" + saved(delimiter=";"),
    "sep line with a bar": "sep=|\n" + saved(delimiter="|"),
    "spaces after commas": re.sub(r",(?=\S)", ", ", CARDS),
    "title and notes": '"My" cards; by name\n,,\nTotal,33\n' + CARDS,
    "empty rows and columns": saved([[], *(["", *row[:2], "", *row[2:], "", " "] for row in ROWS), [""] * 9, []]),
    "names last": saved([[*row[1:], row[0]] for row in ROWS]),
    "repeated header": saved([*ROWS[:2], ROWS[0], *ROWS[2:]]),
}


@pytest.mark.parametrize("name", SPELLINGS)
def test_a_file_reads_as_the_clean_one(tmp_path, name):
    game = loaded(written(tmp_path, SPELLINGS[name]))
    assert pack_of(game)[0] == CLEAN and not game.definition.document.warnings
    start = game.start()
    assert start.eval("list(c.cost for c in set(card))") == [0, 1000, -1]
    assert start.eval("list(c.attack for c in set(card))") == [False, True, False]
    assert start.eval("list(c.sort for c in set(card))") == ["money", "action_card", None]


@pytest.mark.parametrize(
    ("typed", "word"),
    [("Will-o’-Wisp", "will_o_wisp"), ("Mr.  X!", "mr_x"), ("+Cards", "cards"), ("İyi Ülke", "iyi_ülke"), ("07", "7")],
)
def test_words(typed, word):
    assert as_word(typed) == word


def test_numbers():
    whole = {"1,000,000": 10**6, "1'000": 1000, "1,000.00": 1000, "12,34,567": 1234567, "0.000": 0, "– 2": -2}
    assert {typed: whole_number(typed) for typed in whole} == whole
    others = ["1,000", "1.000", "-3,000", "3.5", "1,00,0", "1 2", "1,000,00", "3.", "1e3", "2147483648", "9" * 5000]
    assert [typed for typed in others if whole_number(typed) is not None] == []


@pytest.mark.parametrize(
    ("old", "new", "code", "place", "words"),
    [
        (",-1,", ",1.5,", "E465", "5:8 (row 4, column C)", "it is read at"),
        (",1000,", ",1.000,", "E465", "3:15 (row 3, column C)", "write `1000`"),
        ("Curse,,", "Curse,Two,", "E464", "5:7 (row 4, column B)", "`Two` is not a number of copies"),
        ("Curse,,", "Curse,2.5,", "E464", "5:7 (row 4, column B)", "`2.5` is not"),
        ("Curse,,", "Curse,-2,", "E464", "5:7 (row 4, column B)", "from 0 to 4096"),
        ("Curse", " COPPER!", "E463", "5:2 (row 4, column A)", "(row 2, column A)"),
        ("Sort", "cost", "E463", "1:25 (row 1, column E)", "the heading `cost`"),
        ("Curse", "", "E462", "5:3 (row 4, column C)", "no name"),
        ("Ouch", "Ouch, oh", "E462", "5:21 (row 4, column H)", "no heading"),
        ("Ouch", '"Ouch', "E461", "5:15 (row 4, column G)", "quotes"),
        ('draw."', 'draw." ok', "E461", "3:46 (row 3, column G)", "quotes"),
        pytest.param("Ouch", "a" * 200_000, "E461", "5:15 (row 4, column G)", "characters", id="long"),
        ("Ouch", "\x1b[1m", "E030", "5:15 (row 4, column G)", "<U+001B>"),
        ("Curse", "Return", "E200", "5:1 (row 4, column A)", "reserved"),
        ("Money", "Or", "E200", "2:19 (row 2, column E)", "reserved"),
        ("Curse", "Spent", "E201", "5:1 (row 4, column A)", "is taken"),
        ("Money", "Red", "E403", "(row 3, column E)", "is not a player"),
        (",-1,", ",Free,", "E300", "(row 4, column C)", "`free` is among them"),
    ],
)
def test_a_message_gives_the_row_and_column(tmp_path, old, new, code, place, words):
    found, *_ = errors(written(tmp_path, CARDS.replace(old, new)))
    assert found.code == code and place in str(found) and "cards.csv" in str(found) and words in str(found), found


def test_the_sep_line_is_no_row_and_bad_bytes_have_a_cell(tmp_path):
    (found,) = errors(written(tmp_path, "sep=;\nname;cost\né;1\nb;".encode() + b"\xe9\n"))
    assert found.code == "E004" and str(found.span).endswith("cards.csv:4:3 (row 3, column B)")


@pytest.mark.parametrize(
    ("cards", "code"),
    [
        ("name,cost,Qty\na,1,2", "W110"),
        ("name,cost\nФерма,1".encode("cp1251"), "W111"),
        ("name,cost\nZłoto,1".encode("cp1250"), "W111"),
        ("name,cost\nZłoto,1".encode("cp1252", "replace"), "W111"),
        ("name,cost\na,1\nb,2\nTotal,3", "W112"),
    ],
)
def test_warnings(tmp_path, cards, code):
    (found,) = loaded(written(tmp_path, cards)).definition.document.warnings
    assert found.code == code and "(row " in str(found)


def test_a_column_may_have_the_name_of_a_built_in(tmp_path):
    start = loaded(written(tmp_path, "name,cost,Set,#\na,1,Base,1\nb,2,Promo,2")).start()
    assert start.eval("set(c for c in card if c.set == promo)") == ["b"]


@pytest.mark.parametrize(
    ("path", "code", "words"),
    [
        ("card.csv", "E001", "did you mean `cards.csv`"),
        ("cards.xlsx", "E460", "as CSV"),
        ("book.csv", "E003", "as CSV"),
    ],
)
def test_a_wrong_file(tmp_path, path, code, words):
    (tmp_path / "book.csv").write_bytes(b"PK\3\4\0\0")
    (found,) = errors(written(tmp_path, game=GAME.replace("cards.csv", path)))
    assert found.code == code and words in str(found) and "game.yaml:5:11" in str(found)


@pytest.mark.parametrize(
    "private", [b"user,pin\nswordfish,1\n", b"name,pin\nswordfish,1\n", b"name,\xc3\xa9\nswordfish\xe9"]
)
@pytest.mark.parametrize("path", ["../private.csv", "{folder}/private.csv", "link.csv"])
def test_a_private_file_is_neither_loaded_nor_quoted(tmp_path, private, path):
    (tmp_path / "private.csv").write_bytes(private)
    (tmp_path / "game").mkdir()
    (tmp_path / "game" / "link.csv").symlink_to(tmp_path / "private.csv")
    (found,) = errors(written(tmp_path / "game", game=GAME.replace("cards.csv", path.format(folder=tmp_path))))
    assert found.code == "E460" and "swordfish" not in str(found) + found.span.file.text


def test_a_pack_in_another_folder_is_read_if_it_has_copies(tmp_path):
    (tmp_path / "game").mkdir()
    written(tmp_path)
    assert pack_of(loaded(written(tmp_path / "game", "", GAME.replace("cards.csv", "../cards.csv"))))[0] == CLEAN


def test_stored_files_never_lead_to_the_disk(tmp_path, monkeypatch):
    monkeypatch.chdir(written(tmp_path).parent)
    with pytest.raises(Mistake, match="was not kept"):
        load_files([("game.yaml", GAME)])


@pytest.mark.parametrize(
    ("cards", "game", "code"),
    [("name\n" + "x\n" * 60_000, GAME, "E021"), (CARDS + "\n" * 600_000, GAME + "#" * 600_000, "E020")],
    ids=["nodes", "bytes"],
)
def test_the_file_counts_towards_the_limits(tmp_path, cards, game, code):
    assert [found.code for found in errors(written(tmp_path, cards, game))] == [code]


def test_with_a_cell_attribute_csv_it_is_no_path(tmp_path):
    board = "board: {grid: square, map: X, legend: {X: {csv: 4}}}\n"
    game = GAME.replace("cards.csv", "a1.csv").replace("c.cost", "c") + board
    assert loaded(written(tmp_path, game=game)).start().eval("card") == [4]


def test_a_printed_pack_is_the_same_pack(tmp_path):
    game = loaded(written(tmp_path))
    printed = to_yaml(game.definition.document)
    assert pack_of(LoadedGame(load_files([("printed.yaml", printed)]))) == pack_of(game)
    for text in (GAME, printed):
        Draft7Validator(published_schema()).validate(yaml.safe_load(text))


MAPPING = """
      Copper: {copies: 30, cost: 0, attack: false, sort: Money, Flavour: {text: "Cheap!"}}
      Throne Room: {cost: 2 + 2, sort: deed, gives: [copper x2, curse], needs: {red, blue}, about: Twice.}
      curse:
        copies: 0
        cost: goal[red][1]
        about: Ouch
"""
CELLS = [*",;\t\n\r\"' \xa0\ufeff\0\x1a#-é👍", '""', "name", "copies", "About", "TRUE", "none", "null", "red"]
CELLS += ["spent", "card", "players", "In", "a x2", "1.000", "9" * 12, "0", "sep=;\n", "text", "{", "a: b", "<<"]


def mutated_sheet(rng):
    parts = re.findall(r"[\w']+|[\s\S]", CARDS)
    for _ in range(rng.randint(1, 4)):
        at = rng.randrange(len(parts))
        parts[at] = rng.choice(
            ["", rng.choice(CELLS), rng.choice(CELLS), rng.choice(parts), rng.choice(CELLS) + parts[at]]
        )
    return "".join(parts)


def in_words(game):
    """The pack, but for the spelling of its values: `action card` is printed as `action_card`."""
    cards, tables = pack_of(game)
    faces = [(card.title, card.about, [(key, as_word(value)) for key, value in card.attributes]) for *_, card in cards]
    return [card[:2] for card in cards], faces, tables


def try_mutation(seed):
    """Whether it loads. If so, it prints as the same pack; if not, each message has a place and a fix."""
    rng, inline = random.Random(seed), GAME.replace(" cards.csv\n", MAPPING)
    variant = "extends: game.yaml\ncomponents:\n  cards:\n    card:"
    files = [
        [("game.yaml", GAME), ("cards.csv", mutated_sheet(rng))],
        [("game.yaml", inline.replace(MAPPING, mutated(MAPPING, rng)))],
        [("variant.yaml", variant + mutated(MAPPING, rng)), ("game.yaml", GAME), ("cards.csv", CARDS)],
    ][seed % 3]
    try:
        game = LoadedGame(load_files(files), "interpreter")
    except Mistake as error:
        assert error.diagnostics
        for found in error.diagnostics:
            assert found.help and f":{found.line}:" in str(found)
            assert found.file != "cards.csv" or found.code == "E460" or "(row " in str(found.span)
        return False
    if game.program.cards:
        again = LoadedGame(load_files([("printed.yaml", to_yaml(game.definition.document))]), "interpreter")
        assert in_words(again) == in_words(game)
    return True


def test_mutated_sheets_and_mappings():
    outcomes = {(seed % 3, try_mutation(seed)) for seed in range(360)}
    assert len(outcomes) == 6
