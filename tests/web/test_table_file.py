"""A damaged table file harms no other table, is named in a warning, and is left as it is."""

import json
import os
from functools import reduce

import pytest

from tests.cli.driving import FIXTURES
from tests.web.serving import Link, serving

GONE = object()
DAMAGE = [  # the place, what is put there, and what the warning says
    ("tokens.onlooker", None, "`tokens.onlooker`"),
    ("tokens.onlooker", "", "`tokens.onlooker`"),
    ("tokens", [], "`tokens`"),
    ("tokens", GONE, "'tokens'"),
    ("format", 99, "its format is 99"),
    ("revision", "3", "`revision`"),
    ("touched", float("nan"), "`touched`"),
    ("shelved", [None], "`shelved.0`"),
    ("sheet.moves", [1], "`sheet.moves.0`"),
    ("sheet.moves", ["deal jack", "check"], "move 2"),
    ("sheet.seats", ["human"], "`sheet.seats`"),
    ("sheet.seats", ["human", "os:system"], "`sheet.seats`"),
    ("sheet.players", ["dealer", "opener"], "`sheet.players`"),
    ("sheet.seed", -1, "`sheet.seed`"),
    ("sheet.options", {"nothing": 1}, "nothing"),
    ("sheet.files", [["a.yaml", "name: ["]], "a.yaml:1"),
    ("sheet.files", [["a.yaml"]], "`sheet.files.0`"),
]


def store(folder, name, place="notice", value=""):
    """Writes format 1's table of Kuhn poker, with one change. Returns its file and its tokens."""
    fields = json.loads((FIXTURES / "format_1" / "table.json").read_bytes())
    tokens = {role: f"{name}-{role}".ljust(22, "x") for role in ("host", "onlooker", "0", "1")}
    fields["sheet"]["table"], fields["tokens"] = name, dict(tokens)
    *path, key = place.split(".")
    holder = reduce(dict.get, path, fields)
    holder.pop(key) if value is GONE else holder.update({key: value})
    (folder / "tables").mkdir(exist_ok=True)
    (file := folder / "tables" / f"{name}.json").write_text(json.dumps(fields))
    return file, tokens


def warnings(site, file):
    return [line for line in site.told if str(file) in line]


def test_damaged_fields(tmp_path):
    damaged = [store(tmp_path, f"t{number}", place, value) for number, (place, value, _) in enumerate(DAMAGE)]
    before = [file.read_bytes() for file, _ in damaged]
    _, sound = store(tmp_path, "sound")
    with serving(tmp_path) as site:
        for (file, tokens), (*_, cause) in zip(damaged, DAMAGE, strict=True):
            assert [site.get(f"/api/tables/{tokens[role]}").status_code for role in "01"] == [404, 404]
            [warning] = warnings(site, file)
            assert cause in warning
        Link(site, sound["1"]).play("bet")
    assert [file.read_bytes() for file, _ in damaged] == before


def test_files_that_are_no_table_and_a_copy(tmp_path):
    file, tokens = store(tmp_path, "sound")
    texts = {"empty": "", "cut": file.read_text()[:-9], "deep": "[" * 100_000, "list": "[]", "a copy": file.read_text()}
    for name, text in texts.items():
        file.with_stem(name).write_text(text)
    file.with_stem("folder").mkdir()
    os.mkfifo(file.with_stem("pipe"))
    with serving(tmp_path) as site:
        assert all(warnings(site, file.with_stem(name)) for name in [*texts, "folder", "pipe"])
        Link(site, tokens["1"]).play("bet")
    assert json.loads(file.read_text())["sheet"]["moves"][-1] == "bet"
    assert all(file.with_stem(name).read_text() == text for name, text in texts.items())


@pytest.mark.parametrize(
    ("place", "value", "mover"),
    [("sheet.moves", ["deal jack", "deal queen"], "0"), ("sheet.to_move", "opener", "1"), ("tokens.host", GONE, "1")],
)
def test_what_the_moves_determine_is_worked_out(tmp_path, place, value, mover):
    _, tokens = store(tmp_path, "edited", place, value)
    with serving(tmp_path) as site:
        offered = {role: Link(site, tokens[role]).look()["moves"] for role in "01"}
    assert offered == {"0": [], "1": []} | {mover: ["check", "bet"]}


def test_making_room_does_not_delete_a_damaged_file(tmp_path):
    file, _ = store(tmp_path, "old", "sheet.moves", ["deal jack", "check"])
    with serving(tmp_path, tables=1, idle_seconds=0) as site:
        site.table("tic_tac_toe")
        assert warnings(site, file) and file.exists()
