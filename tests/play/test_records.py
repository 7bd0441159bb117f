import json
import os
import re
import shutil

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

import gamedef
from gamedef.play.records import Record, parse_record, read_record
from gamedef.runtime.game import load_game
from tests.cli.driving import EXAMPLES, FIXTURES

FORMAT_1 = FIXTURES / "format_1.json"
MOVES = ["avance 2", "lance 3", "avance 1", "lance 1"]
TEXT = FORMAT_1.read_text(encoding="utf-8")
# A long batch: GAMEDEF_MUTATIONS=20000 pytest tests/test_records.py
mutations = settings(
    max_examples=int(os.environ.get("GAMEDEF_MUTATIONS", 100)),
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=list(HealthCheck),
)


def opened(data):
    record = parse_record(data, "s.json")
    return record, list(record.states())[-1]


def changed(**fields):
    return json.dumps({key: value for key, value in {**json.loads(TEXT), **fields}.items() if value != ...}).encode()


def test_format_1_opens_for_ever():
    record, state = opened(FORMAT_1.read_bytes())
    assert (record.seed, record.seats) == (42, {"pèlerin": "human", "guide": "random"})
    assert state.history() == MOVES
    assert state.view(None)["state"] == {"pas": {"pèlerin": 5, "guide": 2}}
    assert state.eval("but") == 12


def test_a_game_outlives_its_definition_and_base(tmp_path):
    shutil.copy(EXAMPLES / "totem.yaml", tmp_path / "base.yaml")
    (tmp_path / "mine.yaml").write_text("extends: base.yaml\nname: Mine\n")
    game = load_game(tmp_path / "mine.yaml", players=3, options={"own_pawns_block": True})
    data = Record(game, dict.fromkeys(game.players, "human"), 2**63 - 1, ["flip sun"]).to_bytes()
    for path in tmp_path.iterdir():
        path.unlink()
    record, state = opened(data)
    assert (record.game.name, record.seed, state) == ("Mine", 2**63 - 1, game.start().play("flip sun"))


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.replace("\n", "\r\n").encode(),
        TEXT.replace("\n", "\r").encode(),
        TEXT.encode("utf-16"),
        TEXT.encode("utf-16-be"),
        TEXT.encode("cp1252"),
        TEXT.replace("è", "e\u0300").encode(),
        TEXT.replace('"seed": 42', '"seed": 42.0').encode(),
        json.dumps(json.loads(TEXT), sort_keys=True, indent="\t").encode(),
        changed(note="a key of the reader's own"),
    ],
    ids=range(10),
)
def test_a_save_opens_the_same_however_it_was_saved_again(data):
    record, state = opened(data)
    original, wanted = opened(TEXT.encode())
    assert (record.seed, record.seats, state.view(None)) == (original.seed, original.seats, wanted.view(None))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"", "s.json:1:1: this is not a saved game: it is empty"),
        (b"name: Rings", "not a saved game"),
        (b"{}", "not a saved game"),
        (b"\x89PNG\0\0", "not a text file"),
        (b'{"a":' + b"[" * 100_000, "nested too deeply"),
        (TEXT[:200].encode(), r"s.json:\d+:\d+: .*ends too soon"),
        (TEXT.replace('"format": 1,', '"format": 1').encode(), "s.json:4:3: .*JSON is broken"),
        (TEXT.replace('"seed"', '"seed": 1, "seed"').encode(), "`seed`: it is written twice"),
        (TEXT.replace('"seed": 42', '"seed": ' + "9" * 5000).encode(), "`seed`: it must be a whole number"),
        (changed(format=3, moves=...), "`format` is 3.*upgrade"),
        (changed(moves=...), "`moves`: it is missing"),
        (changed(moves=["avance 2", 3]), "item 2 of `moves`"),
        (changed(moves=["avance 2", "lance 9"]), "move 2 of `moves`: `lance 9` is not legal for chance"),
        (changed(moves=["avance 2"] * 1_000_001), "at most 1,000,000"),
        (changed(seed=True), "`seed`"),
        (changed(seats={"guide": "human"}), "`seats`"),
        (changed(players=["guide", "pèlerin"]), "`players`: its definition seats"),
        (changed(players=[]), "`players` or `options`"),
        (changed(options={"but": "\x1b[2J"}), r"`<U\+001B>\[2J`"),
        (changed(options={"speed": 1}), "`players` or `options`.*speed"),
        (changed(definition=json.loads(TEXT)["definition"][:1]), "`definition`"),
        (
            changed(definition=[{"file": "a.yaml", "lines": ["name: [a"]}]),
            r"(?s)`definition`: it does not load.*a\.yaml:1",
        ),
    ],
    ids=range(22),
)
def test_damage_is_named_with_its_place(data, message):
    with pytest.raises(gamedef.RecordError, match=message):
        opened(data)


def test_a_folder_is_no_saved_game(tmp_path):
    with pytest.raises(gamedef.RecordError, match="cannot read it"):
        read_record(tmp_path)


def opens_or_names_a_place(data):
    try:
        record, state = opened(data)
    except gamedef.RuleFault as fault:
        assert fault.diagnostic.line >= 1
    except gamedef.RecordError as error:
        assert re.match(r"s\.json(:\d+:\d+: |: `\w+` |: this saved game is damaged at )", str(error))
        assert "\x1b" not in str(error)
    else:
        assert opened(record.to_bytes())[1].view(None) == state.view(None)


@mutations
@given(
    st.lists(
        st.tuples(
            st.integers(0, len(TEXT)),
            st.integers(0, 12),
            st.binary(max_size=3) | st.sampled_from([b'"', b",", b"1", b" ", b"\\u001b", b"\\ud800"]),
        ),
        min_size=1,
        max_size=2,
    )
)
def test_changed_bytes(edits):
    data = bytearray(TEXT.encode())
    for at, length, new in edits:
        data[at : at + length] = new
    opens_or_names_a_place(bytes(data))


WORDS = st.sampled_from([*MOVES, "guide", "human", "but", "file", "lines", "\x1b[2J", "\ud800"]) | st.text(max_size=8)
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | WORDS,
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(WORDS, inner, max_size=3),
    max_leaves=5,
)


@mutations
@given(st.data())
def test_changed_values(data):
    holder = fields = json.loads(TEXT)
    while True:
        key = data.draw(st.sampled_from(list(holder) if isinstance(holder, dict) else range(len(holder))))
        if not isinstance(holder[key], dict | list) or not data.draw(st.integers(0, 3)):
            break
        holder = holder[key]
    if data.draw(st.integers(0, 3)):
        holder[key] = data.draw(VALUES)
    else:
        del holder[key]
    opens_or_names_a_place(json.dumps(fields).encode())
