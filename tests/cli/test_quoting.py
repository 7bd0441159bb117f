import sys

import pytest

from gamedef.cli.quoting import command_line


@pytest.mark.parametrize(
    ("system", "path", "quoted"),
    [
        ("win32", r"C:\Users\Zoë\game.json", r"C:\Users\Zoë\game.json"),
        ("win32", r"C:\Users\Ann Lee\game.json", r'"C:\Users\Ann Lee\game.json"'),
        ("win32", "you&me.json", '"you&me.json"'),
        ("win32", "ann's.json", '"ann\'s.json"'),
        ("linux", "you & me.json", "'you & me.json'"),
        ("linux", "-a.json", "./-a.json"),
    ],
)
def test_a_command_is_quoted_for_the_systems_shell(monkeypatch, system, path, quoted):
    monkeypatch.delenv("GAMEDEF_COMMAND", raising=False)
    monkeypatch.setattr(sys, "platform", system)
    assert command_line("resume", path) == f"gamedef resume {quoted}"
