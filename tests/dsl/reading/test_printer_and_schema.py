import json

import pytest
import yaml
from hypothesis import given, settings
from hypothesis import strategies as st
from jsonschema import Draft7Validator

from gamedef.dsl.reading.library import shipped
from gamedef.dsl.reading.printer import to_yaml
from gamedef.dsl.reading.schema import published_schema
from tests.dsl.reading.support import EXAMPLES, GAME, clean, data, edited, plain
from tests.dsl.reading.test_variants import BASE

FILES = [*EXAMPLES, *shipped().values()]
EDITOR = Draft7Validator(published_schema())


@pytest.mark.parametrize("source", [*FILES, BASE], ids=lambda source: getattr(source, "stem", "short forms"))
def test_a_printed_document_reads_back_the_same(source):
    document = clean(source)
    assert data(to_yaml(document)) == plain(document.root)


def test_a_tidy_file_is_printed_as_it_was_written():
    assert to_yaml(clean(GAME)).replace("\n\n", "\n") == GAME


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(st.lists(st.sampled_from([*" \n\t:#-,[]{}'\"\\|>*&!?~<a1é\x1b\u202e", "null", "---"]), max_size=6).map("".join))
def test_any_text_survives_printing(text):
    quoted = json.dumps(text, ensure_ascii=False)
    document = clean(
        f'{GAME}about: {quoted}\ntables:\n  t:\n    a: [{quoted}]\n    b:\n    - {quoted}\n    {quoted[:-1]}k": 1\n'
    )
    printed = to_yaml(document)
    assert data(printed) == plain(document.root)
    assert printed.replace("\n", "").isprintable()


def test_the_published_schema_is_a_schema():
    Draft7Validator.check_schema(json.loads(json.dumps(published_schema())))


@pytest.mark.parametrize("path", FILES, ids=lambda path: path.stem)
def test_the_published_schema_accepts_whole_files(path):
    EDITOR.validate(yaml.safe_load(path.read_text(encoding="utf-8")))


@pytest.mark.parametrize(
    "change",
    [
        "format: '1'\nname: 1.5\nplayers: {names: [no, yes], default: '2'}",
        "actions: {go: null, stop: {with: {}, when: [inherit, x], seen_by: null}}",
        "turn: {walk: {choose: [inherit, stop], together: 'false'}, bid: null}\nend: [inherit]\nsetup: inherit",
        "turn: {round: {phases: {walk: {when: null}}}}\nend: {over: {winner: [me]}}",
        "options: {size: {range: 1..9}, mode: {default: off, values: [on, off]}}\nboard: {size: [inherit, 1, 2]}",
        "components: {pieces: {a, b}}\nstate: {seen: {per: }}\ndisplay:",
    ],
)
def test_the_published_schema_accepts_the_variants_that_we_do(change):
    text = f"extends: base\n{change}\n"
    clean(text, BASE)
    EDITOR.validate(yaml.safe_load(text))


@pytest.mark.parametrize(
    ("old", "new"),
    [("with:", "wiht:"), ("name: Test\n", ""), ("square", "round"), ("winner: draw", "name: x"), ("[red, blue]", "2")],
)
def test_the_published_schema_refuses_mistakes(old, new):
    assert not EDITOR.is_valid(yaml.safe_load(edited(old, new)))


def test_every_key_has_a_description():
    def undescribed(part):
        if not isinstance(part, dict):
            return []
        bare = [key for key, value in part.get("properties", {}).items() if not value.get("description")]
        return bare + [key for name, value in part.items() if name != "else" for key in undescribed(value)]

    assert undescribed(published_schema()) == []
