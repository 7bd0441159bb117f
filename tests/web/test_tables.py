"""Playing at a table, through the requests that a page makes."""

import json
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from gamedef.dsl.reading.library import shipped
from gamedef.play.records import parse_record
from tests.web.serving import saved

FAULTY = Path(__file__).parents[1] / "fixtures" / "faulty.yaml"


def told(scene):
    return [event["text"] for entry in scene["log"] for event in entry["events"]]


@pytest.mark.parametrize("name", shipped())
def test_every_shipped_game_has_a_picture_and_can_be_played(site, name):
    preview = site.get(f"/api/games/{name}").json()
    assert preview["board"].startswith("<svg") or preview["things"][0].startswith("<svg")
    table = site.table(name, ["human"] * len(preview["players"]))
    scene = table.look(**{"as": table.look()["to_move"]})
    for move in scene["moves"]:
        action, *words = move.split(" ")
        parameters = scene["actions"][action]["parameters"]
        if parameters and parameters[-1]["items"] is not None:  # a selection takes the remaining words
            parameters = parameters[:-1] + parameters[-1:] * (len(words) - len(parameters) + 1)
        for word, parameter in zip(words, parameters, strict=True):
            assert not parameter["cell"] or f'data-cell="{word}"' in scene["board"]
    table.play(scene["moves"][0])
    assert table.look()["latest"] == 1


def test_a_game_to_its_end_and_back_through_its_history(site):
    table = site.table("tic_tac_toe")
    table.play("place a1", "place a2", "place b1", "place b2", "place c1")
    end, earlier = table.look(), table.look(step=2)
    assert "cross wins" in end["outcome"] and end["moves"] == []
    assert (earlier["step"], earlier["latest"], earlier["outcome"], earlier["moves"]) == (2, 5, "", [])
    assert "<title>b1</title>" in earlier["board"] and "<title>b1</title>" not in end["board"]
    assert told(end)[:2] == ["cross marks a1.", "nought marks a2."]


def test_players_and_options_are_chosen(site):
    assert [each["name"] for each in site.get("/api/games/totem?players=2").json()["players"]] == ["red", "yellow"]
    table = site.table("totem", ["human", "human", "human"], options={"turn_limit": "7"})
    assert table.save().json()["players"] == ["red", "blue", "yellow"]
    assert table.save().json()["options"]["turn_limit"] == 7
    refused = site.post("/api/tables", json={"game": "rings", "seats": ["human"] * 2, "options": {"pawns": 99}})
    assert refused.status_code == 422 and "3..17" in refused.json()["error"]


def test_the_server_checks_every_move(site):
    host = site.table("tic_tac_toe", apart=True)
    links = host.links()
    for link in (host, links[""], links["nought"]):
        assert link.post("move", move="place a1").status_code == 403
    assert links["cross"].post("move", move="place z9").status_code == 422
    links["cross"].play("place a1")
    assert links["nought"].post("move", move="place a1").status_code == 422
    assert host.moves() == ["place a1"]


def test_a_request_that_arrives_many_times_plays_once(site, counting):
    table = site.upload(saved(counting))  # where the same words would be legal again
    with ThreadPoolExecutor(6) as threads:
        statuses = list(threads.map(lambda _: table.post("move", 0, move="add 2").status_code, range(6)))
    assert sorted(statuses) == [200, 409, 409, 409, 409, 409]
    assert table.moves() == ["add 2"]


def test_a_bot_answers_and_undo_takes_back_both_moves(site):
    table = site.table("tic_tac_toe", ["human", "random"])
    table.play("place b2")
    table.until(lambda scene: scene["latest"] == 2)
    table.post("undo").raise_for_status()
    assert table.moves() == [] and table.post("undo").status_code == 403


def test_undo_is_no_way_to_roll_again(site):
    table = site.table("pig")
    table.play(table.look()["moves"][0])
    first = table.moves()
    table.post("undo").raise_for_status()
    table.play(first[0])
    assert table.moves() == first and len(first) == 2


def test_a_hint_takes_a_win(site):
    table = site.table("tic_tac_toe")
    table.play("place a1", "place a2", "place b1", "place b2")
    assert table.post("hint").json()["move"] == "place c1"


def test_undo_between_links_needs_the_others_to_agree(site):
    links = site.table("tic_tac_toe", apart=True).links()
    cross, nought = links["cross"], links["nought"]
    cross.play("place a1")
    cross.post("undo").raise_for_status()
    assert nought.look()["proposal"] == {
        "what": "undo",
        "by": "cross",
        "waiting": ["nought"],
        "also": [],
        "text": "cross asks to take back their last move.",
    }
    cross.post("answer", what="undo", agree=True)
    assert links[""].post("answer", what="undo", agree=True).status_code == 403
    assert nought.post("answer", what="restart", agree=True).status_code == 409
    nought.post("answer", what="undo", agree=False).raise_for_status()
    assert cross.moves() == ["place a1"] and cross.look()["proposal"] is None

    cross.post("undo")
    nought.post("answer", what="undo", agree=True)
    assert cross.moves() == []


def test_starting_again_keeps_the_links_and_the_old_game(site):
    table = site.table("hex")
    table.play("place a1")
    table.post("restart").raise_for_status()
    assert table.moves() == []
    assert [json.loads(path.read_text())["moves"] for path in site.folder.glob("hex-*.json")] == [["place a1"]]
    assert table.links()[""].post("restart").status_code == 403


def test_saved_games_pass_between_terminal_and_page(site, counting):
    data = saved(counting, ["add 1", "add 3"])
    counting.unlink()  # a saved game carries its own text
    table = site.upload(data)
    assert table.save().content == data
    table.play("add 2")
    *_, state = parse_record(table.save().content).states()
    assert state.eval("total") == 6


def test_a_damaged_saved_game_is_told_why(site, counting):
    for data, reason in ((b"name: x", "not a saved game"), (saved(counting, ["add 1", "add 9"]), "move 2")):
        response = site.send_file(data)
        assert response.status_code == 422 and reason in response.json()["error"]


@pytest.mark.parametrize(
    "data", [b"", b"\x89PNG\r\n\x1a\n\0\0", b'{"a": 1}', b"extends: rings", b" " * (5 << 20)], ids=len
)
def test_a_wrong_upload_is_told_which_file_to_choose(site, data):
    error = site.send_file(data).json()["error"]
    assert "Choose a file that you got from Download" in error and ":1" not in error and "{" not in error
    assert ("gamedef serve" in error) == data.startswith(b"extends")


def test_settings_that_leave_no_game_are_named_before_it_starts(site):
    def make(game, players, check, **options):
        return site.post("/api/tables", json={"game": game, "seats": ["human"] * players, "options": options} | check)

    over = make("mont_saint_michel", 4, {"check": True}, dry_levels=1)
    assert over.status_code == 409 and "over before anyone can move (all drowned)" in over.json()["error"]
    decided = make("rings", 2, {"check": True}, turn_limit=1)
    assert decided.status_code == 409 and "the same way whatever is played (turn limit)" in decided.json()["error"]
    for game, players in ("mont_saint_michel", 4), ("kuhn_poker", 2):
        assert make(game, players, {"check": True}).status_code == 201
    assert (
        site.table("mont_saint_michel", ["human"] * 4, options={"dry_levels": 1}).look()["notice"]
        == over.json()["error"]
    )


def test_why_takes_a_move_or_only_what_was_clicked(site):
    table = site.table("tic_tac_toe")
    table.play("place a1")
    by_name, by_words = table.post("why", move="place a1").json(), table.post("why", words=["a1"]).json()
    assert by_name == by_words and by_words["reason"].startswith("`a1` is not in `empty` (tic_tac_toe.yaml:")
    assert table.post("why", words=["b1"]).json()["reason"] == ""
    assert [table.post("why", words=words).status_code for words in ([], [1], "a1", ["", "?"])] == [400, 400, 400, 200]


def test_a_fault_is_shown_without_its_secret_and_can_be_undone(site):
    table = site.upload(saved(FAULTY, ["pick 71", "pick 73"]))
    table.play("pick 72")
    scene = table.look()
    assert "faulty.yaml:10" in scene["fault"] and "216" not in scene["fault"] and "73" not in scene["fault"]
    assert scene["moves"] == [] and table.post("move", move="pick 71").status_code == 403
    table.post("undo").raise_for_status()
    assert table.moves() == ["pick 71", "pick 73"] and not table.look()["fault"]
