"""Runs the command line for tests."""

import json
from pathlib import Path

from click.testing import CliRunner

from gamedef.cli import main

EXAMPLES = Path(__file__).parents[1] / "examples"
FIXTURES = Path(__file__).parents[1] / "fixtures"


def run(*arguments, typed=()):
    """The result of a command, with those lines piped in."""
    lines = "".join(f"{line}\n" for line in typed)
    return CliRunner().invoke(
        main, list(map(str, arguments)), input=lines, env={"GAMEDEF_TRACEBACK": "1"}, catch_exceptions=False
    )


def saved_moves(path):
    return json.loads(Path(path).read_text(encoding="utf-8"))["moves"]
