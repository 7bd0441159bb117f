"""What other programs read is UTF-8, whatever the locale."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.cli.driving import run

GAME = """
name: 三目
players: [ann, bob]
actions: {go: {}}
turn: [{choose: go}]
end: [{name: 三目, when: "true", winner: me}]
"""
STUDY = "--games 2 --skill-games 0 --engine interpreter"


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def under_windows_1252(command):
    Path("三目.yaml").write_text(GAME, encoding="utf-8")
    environment = {**os.environ, "PYTHONIOENCODING": "cp1252"}
    done = subprocess.run([sys.executable, "-m", "gamedef", *command.split()], env=environment, capture_output=True)
    return done.stdout.decode("utf-8")


@pytest.mark.parametrize("command", [f"simulate 三目.yaml {STUDY} --csv", "expand 三目.yaml", "draw 三目.yaml"])
def test_csv_yaml_and_svg_keep_any_script(command):
    assert "三目" in under_windows_1252(command)


def test_json_keeps_any_script():
    assert "三目" in str(json.loads(under_windows_1252(f"simulate 三目.yaml {STUDY} --json")))
    assert "三目" in json.loads(under_windows_1252("validate 三目.yaml --set no=1 --format json"))[0]["file"]


def test_the_schema_goes_to_a_file():
    written = run("schema", "-o", "gamedef.schema.json")
    assert (written.exit_code, written.stdout, written.stderr) == (0, "", "wrote gamedef.schema.json\n")
    data = Path("gamedef.schema.json").read_bytes()
    assert data.startswith(b"{\n") and "players" in json.loads(data)["properties"]
    assert data == run("schema").stdout_bytes == run("schema", "-o", "-").stdout_bytes


@pytest.mark.parametrize(
    ("path", "complaint"),
    [("game.yaml", "should end in `.json`"), ("folder.json", "not an ordinary file"), ("no/such.json", "cannot save")],
)
def test_the_schema_refuses_a_wrong_file(path, complaint):
    Path("game.yaml").write_text("name: Mine")
    Path("folder.json").mkdir()
    refused = run("schema", "-o", path)
    assert refused.exit_code != 0 and complaint in refused.stderr
    assert Path("game.yaml").read_text() == "name: Mine"
