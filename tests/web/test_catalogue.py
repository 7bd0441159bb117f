"""A definition that is edited while it is served."""

import json

import pytest

from tests.web.serving import COUNTING, Link, serving


@pytest.fixture
def table(tmp_path, counting):
    with serving(tmp_path / "data", counting) as site:
        table = site.table("counting")
        table.play("add 1", "add 3", "add 2")
        yield table


def edited(table, path, text):
    revision = table.look()["revision"]
    path.write_text(text)
    return table.until(lambda scene: scene["revision"] > revision)


def test_moves_that_an_edit_made_illegal_come_back_with_the_rule(table, counting):
    scene = edited(table, counting, COUNTING.replace("1..3", "1..2"))
    assert table.moves() == ["add 1"] and scene["moves"] == ["add 1", "add 2"]
    assert "Move 2 (bob: `add 3`) can no longer be played: `3` is not in `1..2` (counting.yaml:9)" in scene["notice"]
    edited(table, counting, COUNTING.replace("1..3", "2..2"))
    assert table.moves() == []
    scene = edited(table, counting, COUNTING.replace("1..3", "1..4"))
    assert table.moves() == ["add 1", "add 3", "add 2"] and "add 4" in scene["moves"]


def test_after_playing_on_the_old_game_is_still_saved(table, counting):
    edited(table, counting, COUNTING.replace("1..3", "1..2"))
    table.play("add 1")
    edited(table, counting, COUNTING)
    assert table.moves() == ["add 1", "add 1"]
    (kept,) = table.site.folder.glob("*.json")
    assert json.loads(kept.read_text())["moves"] == ["add 1", "add 3", "add 2"]


def test_a_mistake_is_shown_and_the_last_good_game_goes_on(table, counting):
    counting.write_text(COUNTING.replace("total +=", "totl +="))
    problem = table.until(lambda scene: scene["problem"])["problem"]
    assert "counting.yaml:10:9" in problem and "did you mean `total`?" in problem
    assert table.site.get("/api/games").json()["problem"] == problem == table.site.told[-1]
    table.play("add 3")
    table.site.table("counting").play("add 1")
    counting.unlink()
    table.until(lambda scene: "there is no file" in scene["problem"])
    counting.write_text(COUNTING)
    assert table.until(lambda scene: not scene["problem"])["latest"] == 4


def test_bases_are_watched_too_even_one_that_is_yet_to_be_written(table, counting):
    base = counting.with_name("base.yaml")
    counting.write_text("extends: base.yaml\n")
    table.until(lambda scene: "base.yaml" in scene["problem"])
    assert edited(table, base, COUNTING)["problem"] == ""
    assert edited(table, base, COUNTING.replace("Counting", "Tally"))["title"] == "Tally"


def test_a_new_default_applies_unless_the_table_chose_its_own(table, counting):
    chosen = table.site.table("counting", options={"goal": 50})
    assert "ann wins" in edited(table, counting, COUNTING.replace("goal: 20", "goal: 6"))["outcome"]
    assert chosen.look()["rules"]["options"] == {"goal": 50}
    scene = edited(chosen, counting, COUNTING.replace("goal: 20", "goal: {default: 9, range: 1..9}"))
    assert scene["rules"]["options"] == {"goal": 9}


def test_links_follow_their_seats_when_the_players_change(table, counting):
    host = table.site.table("counting", apart=True)
    second = host.links()["bob"]
    edited(host, counting, COUNTING.replace("[ann, bob]", "[eve, max, zoe]"))
    assert second.look()["held"] == ["max"] and host.links()["zoe"].look()["held"] == ["zoe"]
    edited(host, counting, COUNTING.replace("[ann, bob]", "[eve]"))
    assert second.look()["held"] == []


def test_an_edit_made_while_the_server_was_down_is_followed(tmp_path, counting):
    with serving(tmp_path, counting) as site:
        table = site.table("counting")
        table.play("add 3")
    counting.write_text(COUNTING.replace("1..3", "3..4"))
    with serving(tmp_path, counting) as site:
        scene = Link(site, table.token).look()
    assert (scene["latest"], scene["moves"]) == (1, ["add 3", "add 4"])


def test_an_edit_gets_the_warnings_of_validate(table, counting):
    scene = edited(table, counting, COUNTING.replace("goal: 20", "goal: 20\n  gaol: 2"))
    assert "warning" in scene["warnings"] and "`gaol`" in scene["warnings"] and scene["problem"] == ""
    assert table.site.get("/api/games").json()["warnings"] == scene["warnings"] == table.site.told[-1]
    assert edited(table, counting, COUNTING)["warnings"] == ""


def test_moves_after_an_earlier_end_come_back_even_after_undo(table, counting):
    table.post("resign", player="ann").raise_for_status()
    notice = edited(table, counting, COUNTING.replace("goal: 20", "goal: 4"))["notice"]
    assert "Move 3 (ann: `add 2`) can no longer be played: the game is over by then (goal reached)." in notice
    table.post("undo").raise_for_status()
    assert table.moves() == ["add 1"]
    scene = edited(table, counting, COUNTING)
    assert table.moves() == ["add 1", "add 3", "add 2"] and "ann resigned" in scene["outcome"]
    notice = edited(table, counting, COUNTING.replace("total += n", "total += n + 1 // (3 - n)"))["notice"]
    assert "Move 2 (bob: `add 3`) can no longer be played: the rules go wrong at counting.yaml:10." in notice
    notice = edited(table, counting, COUNTING.replace("1..3", "1..2\n    seen_by: me"))["notice"]
    assert "Move 2 (bob) can no longer be played: the reason depends on a secret." in notice
