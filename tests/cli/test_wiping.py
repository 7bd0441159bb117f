"""Wiping the screen between players, on each kind of console."""

import os
import sys

import pytest

from gamedef.cli.terminal import Terminal


def wipe(monkeypatch, capfd, is_old_windows):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setattr("rich.console.detect_legacy_windows", lambda: is_old_windows)
    Terminal().clear()
    return capfd.readouterr().out


@pytest.mark.parametrize(("name", "value"), [("TERM", "xterm"), ("TERM", "dumb"), ("TTY_COMPATIBLE", "0")])
def test_a_terminal_loses_its_screen_and_then_its_scrollback(monkeypatch, capfd, name, value):
    monkeypatch.setenv(name, value)
    assert wipe(monkeypatch, capfd, is_old_windows=False).endswith("\x1b[2J\x1b[3J")  # xterm's ED 2 and ED 3


def test_an_old_windows_console_gets_cls_and_no_escapes(monkeypatch, capfd, tmp_path):
    (tmp_path / "cls").write_text("#!/bin/sh\necho wiped")
    (tmp_path / "cls").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    assert wipe(monkeypatch, capfd, is_old_windows=True) == "wiped\n"
