"""The command group, and `list`, `rules`, `perft` and `bench`."""

import json
import subprocess
import sys
from importlib.metadata import version

import pytest
from click.shell_completion import ShellComplete

from gamedef.cli import COMMANDS, main
from tests.cli.driving import EXAMPLES, FIXTURES, run

ENGINES = ["interpreter", "native"]


def test_version_and_help():
    assert run("--version").stdout == f"gamedef {version('gamedef')}\n"
    shown = run("--help").stdout
    assert all(f"\n  {name} " in shown for name in COMMANDS)


@pytest.mark.parametrize(
    ("arguments", "valid"),
    [
        (["paly"], "`play`"),
        (["play", "ringz"], "`totem`"),
        (["rules", "rings", "--set", "pwns=3"], "`pawns`"),
        (["rules", "rings", "--set", "pawns=99"], "17"),
        (["rules", "rings", "--set", "pawns"], "NAME=VALUE"),
        (["perft", "totem", "1", "--players", "5"], "4"),
        (["play", "rings", "--seat", "blue=human"], "`white`, `red`"),
        (["play", "rings", "--seat", "red=robot"], "`random`"),
        (["bench", "rings", "--seconds", "nan"], "above 0"),
        (["resume", "absent.json"], "no saved game"),
    ],
)
def test_wrong_usage_exits_with_2_and_names_what_is_valid(arguments, valid):
    result = run(*arguments)
    assert (result.exit_code, result.stdout) == (2, "") and valid in result.stderr


def test_a_wrong_definition_exits_with_1(tmp_path):
    (tmp_path / "bad.yaml").write_text((EXAMPLES / "pig.yaml").read_text().replace("pot += face", "pot += fase"))
    result = run("rules", tmp_path / "bad.yaml")
    assert (result.exit_code, result.stdout) == (1, "") and "did you mean `face`?" in result.stderr


def test_a_broken_pipe_is_quiet():
    command = [sys.executable, "-m", "gamedef", "rules", "rings"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as child:
        child.stdout.close()
        assert child.stderr.read() == b""


def test_the_shell_completes_commands_games_and_paths(tmp_path, monkeypatch):
    def completions(*words):
        found = ShellComplete(main, {}, "gamedef", "").get_completions(list(words[:-1]), words[-1])
        return [(item.type, item.value) for item in found]

    monkeypatch.chdir(tmp_path)
    (tmp_path / "ring_toss.yaml").touch()
    assert completions("pla") == [("plain", "play")]
    assert {("plain", "rings"), ("plain", "ring_toss.yaml")} <= set(completions("play", "rin"))
    assert completions("play", "./") == [("file", "./")]


def test_list():
    rows = [line.split(None, 2) for line in run("list").stdout.splitlines()]
    assert ["rings", "2", "Rings"] in rows and ["mont_saint_michel", "2-7", "Mont Saint-Michel"] in rows


def test_rules():
    text = " ".join(
        run("rules", "--code", EXAMPLES / "totem.yaml", "--players", 3, "--set", "own_pawns_block=true").stdout.split()
    )
    for part in (
        "red, blue, yellow",
        "own_pawns_block = true A pawn may not cross",
        "move FROM TO Slide a pawn",
        "flip SYMBOL",
        "slide: if can(move), choose move",
        "turn limit when turns >= turn_limit a draw",
    ):
        assert part in text


@pytest.mark.parametrize("engine", ["auto", *ENGINES])
@pytest.mark.parametrize(("game", "leaves"), [("kuhn_poker", [3, 6, 12, 24, 12, 0]), ("pig", [2, 8, 20, 68, 188, 596])])
def test_perft_matches_openspiel(game, leaves, engine):
    assert json.loads(run("perft", EXAMPLES / f"{game}.yaml", 6, "--json", "--engine", engine).stdout) == {
        "leaves": leaves
    }


def test_perft_as_a_table():
    assert run("perft", EXAMPLES / "reversi.yaml", 2).stdout.split() == ["depth", "sequences", "1", "4", "2", "12"]


@pytest.mark.parametrize("engine", ENGINES)
@pytest.mark.parametrize("arguments", [["perft", 5], ["bench"]])
def test_a_fault_is_worded_by_either_engine(arguments, engine):
    result = run(arguments[0], FIXTURES / "faulty.yaml", *arguments[1:], "--engine", engine)
    assert result.exit_code == 1 and "faulty.yaml:10" in result.stderr and "after 3 moves: pick 7" in result.stderr


@pytest.mark.parametrize("engine", ENGINES)
def test_bench_counts_what_it_played(engine):
    result = run("bench", FIXTURES / "skipping.yaml", "--seconds", 0.05, "--engine", engine, "--json", "--seed", 3)
    found = json.loads(result.stdout)
    games = found["playouts"]
    assert (found["engine"], result.stderr) == (engine, "seed 3\n")
    assert (found["moves"], found["wins"], found["draws"]) == (12 * games, {"ann": games, "bob": 0, "cy": games}, 0)
    assert found["playouts_per_second"] == pytest.approx(games / found["seconds"]) and found["seconds"] >= 0.05
