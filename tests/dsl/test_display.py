import pytest

import gamedef
from gamedef.render import picture_of
from gamedef.runtime.game import load_game
from tests.render.games import DEALING, played, text_of

BASE = {
    "options": {"size": {"default": 6, "range": "2..9"}},
    "board": {"grid": "square", "size": ["size", "size"]},
    "state": {"bonus": "int", "luck": "int"},
    "tables": {"lanes": {"first": "a1..a2", "second": "b1..b2"}},
    "display": {
        "gates": "lanes",
        "cells": {"corner": {"where": "f6", "color": "red"}, "edge": {"where": "row(1)", "glyph": "star"}},
        "show": {"bonus": "bonus", "stones": "count(occupied)"},
    },
}


def mistakes(display, **changes):
    with pytest.raises(gamedef.DefinitionError) as raised:
        played(display=display, **changes)
    return raised.value.diagnostics


def variant(tmp_path, text):
    (tmp_path / "base.yaml").write_text(text_of(**BASE), encoding="utf-8")
    (tmp_path / "variant.yaml").write_text(f"extends: base.yaml\n{text}\n", encoding="utf-8")
    return picture_of(load_game(tmp_path / "variant.yaml", engine="interpreter").start(), None)


@pytest.mark.parametrize(
    ("display", "code", "place", "help"),
    [
        ({"color": "gren"}, "E700", "gren", "`green`"),
        ({"frame": "url(x)"}, "E700", "url(x)", "#rrggbb"),
        ({"cells": {"x": {"color": "#12345"}}}, "E700", "'#12345'", "#rrggbb"),
        ({"looks": {"stone": "crwn"}}, "E701", "crwn", "`crown`"),
        ({"looks": {"stone": {"glyph": "\u202ea"}}}, "E701", "\u202ea", "two characters"),
        ({"looks": {"ston": "red"}}, "E702", "ston", "`stone`"),
        ({"goals": {"top": "whit"}}, "E702", "whit", "`white`"),
        ({"arrows": "lanes"}, "E702", "lanes", "name a table"),
        ({"arrows": {"up": "column(1)"}}, "E704", "column(1)", "in order"),
        ({"cells": {"x": {"label": "around(c)"}}}, "E704", "around(c)", "count"),
        ({"show": {"x": {"value": "mine", "as": "tokens"}}}, "E704", "mine", "count"),
        ({"show": {"x": {"value": "turns", "as": "pile"}}}, "E704", "turns", "as: cards"),
        ({"show": {"x": {"with": "n in turns", "value": "n"}}}, "E704", "turns", "with:"),
        ({"show": {"x": {"with": "cells", "value": 1}}}, "E705", "cells", "with:"),
        ({"cells": {"x": {"where": "a1"}}}, "E705", "x", "`color`"),
        ({"show": {"x": {"with": "n in cels", "value": "n"}}}, "E203", "cels", "`cells`"),
    ],
)
def test_a_mistake_has_its_code_its_place_and_a_fix(display, code, place, help):
    (found,) = mistakes(display)
    assert (found.code, found.span.text) == (code, place)
    assert help in found.help


def test_independent_mistakes_come_together():
    found = mistakes({"color": "gren", "style": "pits", "show": {"a": "dek", "b": "hand[me]"}}, **DEALING)
    assert [diagnostic.code for diagnostic in found] == ["E700", "E703", "E203"]


def test_a_display_cannot_change_the_state():
    (found,) = mistakes({"show": {"x": "spoil"}}, define={"spoil": "put(stone(me), a1)\nreturn 1\n"})
    assert found.span.text == "spoil"


def test_a_display_does_not_tell_states_apart():
    rules = {"display": {"show": {"last": "last.to", "turn": "turns"}}, "end": [{"when": "full", "winner": "me"}]}
    start = played(**rules)
    one = start.play("place a1").play("place b1")
    assert one == one.play("place a1").play("place b1")


def test_what_no_longer_fits_a_variant_is_left_out(tmp_path):
    picture = variant(tmp_path, "options: {size: 3}\nstate: {bonus: null}\ntables: {lanes: {second: null}}")
    assert [item.name for item in picture.legend] == ["edge"]
    assert [row.title for row in picture.rows] == ["stones"]
    assert [path.name for path in picture.board.gates] == ["first"]


def test_a_variant_changes_the_display_key_by_key_and_shows_its_new_variables(tmp_path):
    picture = variant(tmp_path, "state: {fuel: int}\ndisplay: {cells: {edge: null, corner: {glyph: flag}}}")
    assert [(item.name, item.glyph) for item in picture.legend] == [("corner", "flag")]
    assert [row.title for row in picture.rows] == ["bonus", "stones", "fuel"]


def test_a_variants_own_mistake_is_an_error(tmp_path):
    with pytest.raises(gamedef.DefinitionError, match="bonsu"):
        variant(tmp_path, "display: {show: {more: bonsu}}")


def test_an_option_never_breaks_a_display(tmp_path):
    (tmp_path / "game.yaml").write_text(text_of(**BASE), encoding="utf-8")
    picture = picture_of(load_game(tmp_path / "game.yaml", options={"size": 3}, engine="interpreter").start(), None)
    assert [item.name for item in picture.legend] == ["edge"]


def test_lone_variables_are_not_among_the_functions_that_might_leak():
    display = {"show": {"deck": "deck", "peek": "first(deck)"}}
    assert [each.span.text for each in played(**DEALING, display=display).game.definition.display.functions] == [
        "first(deck)"
    ]
