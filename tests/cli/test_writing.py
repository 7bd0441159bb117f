import json
import re
from pathlib import Path
from random import Random

import pytest
import yaml
from jsonschema import Draft7Validator

import gamedef
from gamedef.dsl.reading.library import shipped
from tests.cli.driving import EXAMPLES, run
from tests.pages import EXPLANATIONS, MANUAL, blocks


@pytest.fixture(autouse=True)
def elsewhere(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def some_play(source, **settings):
    """All that an onlooker and the player to move see of the start of a seeded game."""
    state, rng, seen = gamedef.load(source, **settings).start(), Random(1), []
    while state.result is None and len(seen) < 25:
        seen.append((state.view(None), list(map(str, state.moves()))))
        state = state.play(rng.choice(state.moves()))
    return seen, state.result


@pytest.mark.parametrize("name", ["my_game.yaml", "no", "a: #b.yml", "先手.yaml", "1"])
def test_a_new_game_plays(name):
    assert run("new", name).exit_code == 0
    (path,) = Path().iterdir()
    assert gamedef.load(path).name.lower() == path.stem.replace("_", " ") and some_play(path)[1]


def test_a_new_game_passes_its_checks():
    run("new", "game.yaml")
    assert run("validate", "--strict", "game.yaml").exit_code == 0


@pytest.mark.parametrize("base", ["rings", "kuhn_poker", "totem_app", "mont_saint_michel_maths"])
def test_a_new_variant_is_its_base_and_its_comments_work(base):
    assert run("new", "mine.yaml", "--from", base).exit_code == 0
    assert some_play("mine.yaml") == some_play(base)
    text = Path("mine.yaml").read_text(encoding="utf-8")
    head, _, examples = text.rpartition("has:")[2].partition("\n\n")
    Path("edited.yaml").write_text(text.replace(examples, re.sub(r"(?m)^# ", "", examples)), encoding="utf-8")
    assert run("validate", "--strict", "--static", "edited.yaml").exit_code == 0
    assert "out of time" in run("rules", "edited.yaml").stdout


def test_a_variant_finds_its_base_from_another_folder():
    Path("variants").mkdir()
    run("new", "base.yaml")
    run("new", "variants/mine.yaml", "--from", "base.yaml")
    assert Path("variants/mine.yaml").read_text().startswith("extends: ../base.yaml\n")
    assert some_play("variants/mine.yaml") == some_play("base.yaml")


def test_new_overwrites_nothing():
    Path("mine.yaml").write_text("precious")
    Path("link.yaml").symlink_to("nowhere.yaml")
    for arguments in (["mine.yaml"], ["mine"], ["link.yaml"], ["."], [""], ["no/such.yaml"], ["x", "--from", "rngs"]):
        assert run("new", *arguments).exit_code == 2
    assert Path("mine.yaml").read_text() == "precious"
    assert sorted(path.name for path in Path().iterdir()) == ["link.yaml", "mine.yaml"]


@pytest.mark.parametrize(
    "name", ["totem_app", "mont_saint_michel_maths", "crazy_eights", EXAMPLES / "rings_short.yaml"]
)
def test_an_expanded_variant_is_the_same_game(name):
    text = run("expand", name).stdout
    Path("whole.yaml").write_text(text, encoding="utf-8")
    assert "extends:" not in text and some_play("whole.yaml") == some_play(name)


def test_expand_makes_the_settings_its_defaults():
    Path("whole.yaml").write_text(run("expand", "pig", "--players", 3, "--set", "target=5").stdout, encoding="utf-8")
    assert some_play("whole.yaml") == some_play("pig", players=3, options={"target": 5}) != some_play("pig")


@pytest.mark.parametrize("typed", ["E203", "e203", "error[E203]"])
def test_explain(typed):
    text = run("explain", typed).stdout
    assert text.startswith("# E203: ") and "## Wrong" in text and "## Right" in text


@pytest.mark.parametrize(
    ("typed", "hint"), [("203", "`E203`"), ("E100", "`W100`"), ("../E203", "`E203`"), ("x", "lists")]
)
def test_explain_suggests(typed, hint):
    result = run("explain", typed)
    assert result.exit_code == 2 and hint in result.stderr


def test_explain_lists_every_code():
    assert [line.split()[0] for line in run("explain").stdout.splitlines()] == [page.stem for page in EXPLANATIONS]


class EditorsLoader(yaml.SafeLoader):
    """Every key is text, as it is to an editor."""

    def construct_mapping(self, node, deep=False):
        return {str(key): value for key, value in super().construct_mapping(node, deep).items()}


def test_the_schema_accepts_every_definition_that_we_show():
    schema = json.loads(run("schema").stdout)
    Draft7Validator.check_schema(schema)
    run("new", "new.yaml")
    paths = [*shipped().values(), *EXAMPLES.glob("*.yaml"), Path("new.yaml")]
    texts = {path: path.read_text(encoding="utf-8") for path in paths}
    for page in (*MANUAL, *EXPLANATIONS):
        good = (block for block in blocks(page) if block.heading != "Wrong" and "wrong" not in block.flags)
        texts |= {f"{page.name}:{block.line}": block.text for block in good if block.is_definition}
    editor = Draft7Validator(schema)
    refused = {
        place: errors
        for place, text in texts.items()
        if (errors := list(editor.iter_errors(yaml.load(text, EditorsLoader))))
    }
    assert refused == {} and len(texts) > 100
