"""What is public keeps working in every later release: these lists may grow, and never shrink."""

import inspect
import re
from pathlib import Path

import click

import gamedef
from gamedef.cli import main
from gamedef.dsl.reading.library import shipped

STUDY = (
    "--players --set --games --seat --max-turns --skill-games --strong --weak --seed --jobs --scheduler --engine "
    "--json --csv --report --without --without-each --games-csv --replay"
)
COMMANDS = {
    "list": "",
    "rules": "--players --set --code",
    "play": "--players --set --seat --seed --save --force --reveal",
    "resume": "--seat --save --force --reveal",
    "replay": "--boards --reveal",
    "new": "--from",
    "validate": "--format --static --strict --players --set --seed",
    "test": "",
    "expand": "--players --set",
    "explain": "",
    "schema": "-o --output",
    "simulate": STUDY,
    "compare": STUDY,
    "sweep": f"{STUDY} --vary",
    "serve": "--port --host --players --set --seed",
    "draw": "-o --output --players --set",
    "print": "-o --output --paper --players --set",
    "perft": "--players --set --engine --json",
    "bench": "--players --set --seconds --engine --seed --json",
}


def public(thing):
    return {name for name in dir(thing) if not name.startswith("_")}


def test_python_names():
    errors = {"GamedefError", "DefinitionError", "IllegalMove", "RuleFault", "RecordError"}
    assert set(gamedef.__all__) == {
        "load",
        "suggest",
        "simulate",
        "compare",
        "sweep",
        "Game",
        "State",
        "Batch",
        "CHANCE",
        *errors,
    }
    assert all(issubclass(getattr(gamedef, name), gamedef.GamedefError) for name in errors)
    defaults = {name: parameter.default for name, parameter in inspect.signature(gamedef.load).parameters.items()}
    assert defaults == {"source": inspect.Parameter.empty, "players": None, "options": None, "engine": "auto"}


def test_attributes():
    game = gamedef.load("rings", options={"turn_limit": 1})
    state = game.start()
    assert public(game) == {"name", "players", "start"}
    assert public(state) == {"to_move", "moves", "chances", "play", "result", "view", "history", "eval"}
    assert public(state.moves()[0]) == {"action", "args"}
    assert public(state.play("insert north").play("rotate outer").result) == {"winners", "draw", "returns", "reason"}


def test_adapters_and_bots():
    from gamedef.adapters import openspiel, pettingzoo
    from gamedef.bots import Bot

    def parameters(function):
        return list(inspect.signature(function).parameters)

    assert parameters(pettingzoo.env)[1:] == ["players", "options", "render_mode", "max_moves"]
    assert parameters(pettingzoo.parallel_env) == parameters(pettingzoo.env)
    assert parameters(gamedef.Batch) == ["game", "size", "seed", "max_moves", "threads"]
    batch = {"observations", "masks", "to_move", "step", "feature_names", "action_to_string"}
    assert public(gamedef.Batch(gamedef.load("pig", engine="interpreter"), 1)) == batch
    assert parameters(openspiel.load)[1:] == ["players", "options", "max_moves"]
    assert {"feature_names", "action_to_string"} <= public(pettingzoo.env("tic_tac_toe"))
    assert "feature_names" in public(openspiel.load("tic_tac_toe"))
    assert parameters(Bot) == ["game", "player", "rng"]
    assert parameters(Bot.choose) == ["self", "view", "history", "moves"]


def test_commands_and_flags():
    context = click.Context(main)
    found = {
        name: {
            flag for option in main.get_command(context, name).params for flag in option.opts + option.secondary_opts
        }
        for name in main.list_commands(context)
    }
    flags = {name: {flag for flag in given if flag.startswith("-")} for name, given in found.items()}
    assert flags == {name: set(pinned.split()) for name, pinned in COMMANDS.items()}


def test_the_engine_knows_no_game():
    # `go`, `hex` and `rings` are also a verb, a grid and a part of a polar board.
    names = {name.replace("_", "[ _-]?") for name in shipped()} - {"go", "hex", "rings"}
    named = re.compile(rf"(?i:\b(?:{'|'.join(names)}|othello|kuhn|leduc)\b)|\bRings\b|(?:[\"'`]|: )rings[\"'`\n.]")
    files = [path for path in Path(gamedef.__file__).parent.rglob("*.*") if path.suffix != ".pyc" and path.is_file()]
    assert len(files) > 100
    assert [(path.name, found[0]) for path in files if (found := named.search(path.read_text("utf-8")))] == []
