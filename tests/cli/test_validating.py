import json

import pytest

from tests.cli.driving import run
from tests.support import completed


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    texts = {
        "good": "about: Fine.",
        "warned": "options: {spare: 1}",
        "wrong": "payoff: tunrs",
        "stuck": "actions: {go: {when: turns < 2}}",
    }
    for name, text in texts.items():
        (tmp_path / f"{name}.yaml").write_text(completed(text))
    (tmp_path / "variant.yaml").write_text("extends: wrong.yaml\n")
    (tmp_path / "orphan.yaml").write_text("extends: gone.yaml\n")
    (tmp_path / "picture.yaml").write_bytes(b"\0\1\2")
    (tmp_path / "good.test.yaml").write_text("game: good.yaml\nexamples: [{legal: go}]\n")


@pytest.mark.parametrize(
    ("arguments", "status", "codes"),
    [
        ("good.yaml --strict", 0, []),
        ("warned.yaml", 0, ["W101"]),
        ("warned.yaml --strict", 1, ["W101"]),
        ("wrong.yaml good.yaml variant.yaml", 1, ["E203"]),
        ("stuck.yaml", 1, ["E600"]),
        ("stuck.yaml --static", 0, []),
        ("picture.yaml .", 1, ["E003", "E002"]),
        ("orphan.yaml", 1, ["E001"]),
        ("missing.yaml warned.yaml", 2, ["E001", "W101"]),
        ("good.yaml --players 9", 2, ["E410"]),
        ("good.yaml good.test.yaml", 0, []),
        ("good.test.yaml", 1, ["E007"]),
    ],
)
def test_status_and_codes(arguments, status, codes):
    as_json, as_text = run("validate", "--format", "json", *arguments.split()), run("validate", *arguments.split())
    assert (as_json.exit_code, as_text.exit_code) == (status, status)
    assert [found["code"] for found in json.loads(as_json.stdout)] == codes
    assert [line.split("[")[1][:4] for line in as_text.stderr.split("\n") if "]: " in line] == codes


def test_the_json_of_a_mistake():
    assert json.loads(run("validate", "wrong.yaml", "--format", "json").stdout) == [
        {
            "file": "wrong.yaml",
            "line": 1,
            "column": 9,
            "severity": "error",
            "code": "E203",
            "message": "there is no `tunrs`",
            "help": "did you mean `turns`?",
        }
    ]


def test_the_json_of_a_fault_has_its_moves():
    result = run("validate", "stuck.yaml", "--format", "json", "--seed", 5)
    assert json.loads(result.stdout)[0]["help"].startswith("after 1 move: go\n")
    assert result.stderr == "seed 5\n"


def test_each_file_gets_a_summary():
    assert run("validate", "--static", "good.yaml", "warned.yaml", "wrong.yaml").stdout == (
        "good.yaml: ok\nwarned.yaml: 1 warning\nwrong.yaml: 1 error\n"
    )
