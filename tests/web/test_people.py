"""Several people at a table: resigning, turning up secrets, asking the others, and picking at the same time."""

import json

import pytest

from tests.cli.driving import EXAMPLES
from tests.web.serving import COUNTING, Link, saved, serving

KUHN = EXAMPLES / "kuhn_poker.yaml"
PICKING = """\
name: Picking
players: [ann, bob, cy]
state:
  total: {type: int, per: player}
actions:
  take:
    with: n in 71..73
    when: n != 73 or me == cy
    do: total[me] += n
turn:
  - {choose: take, by: players, together: true}
  - do: next = me
end:
  - {when: turns >= 9, winner: "best(total[p] for p in players)"}
"""


def notes(scene):
    events = ((entry["step"], event) for entry in scene["log"] for event in entry["events"])
    return [(step, event["text"]) for step, event in events if event["kind"] == "note"]


def seats(site, folder, text, moves=(), who=None):
    """Each person's link, in seat order, then the onlooker's."""
    (folder / "game.yaml").write_text(text)
    return list(site.upload(saved(folder / "game.yaml", moves, who), apart=True).links().values())


def test_resigning_between_two_links_then_undo_and_a_new_game(site, tmp_path):
    ann, bob, onlooker = seats(site, tmp_path, COUNTING, ["add 1", "add 2"])
    assert onlooker.post("resign").status_code == bob.post("resign", player="ann").status_code == 403
    scene = bob.post("resign").json()
    assert scene["outcome"] == "Game over: ann wins (bob resigned)." and notes(scene) == [(2, "bob resigns")]
    assert [(seat["winner"], seat["to_move"]) for seat in scene["seats"]] == [(True, False), (False, False)]
    assert (ann.look()["moves"], ann.look()["may"]["resign"], ann.look(step=1)["outcome"]) == ([], False, "")
    assert ann.post("move", move="add 1").status_code == ann.post("resign").status_code == 403
    assert site.upload(ann.save().content).look()["outcome"] == scene["outcome"]

    assert bob.post("undo").json()["proposal"]["text"] == "bob asks to take back the resignation."
    scene = ann.post("answer", what="undo", agree=True).json()
    assert (scene["latest"], scene["to_move"], notes(scene)) == (2, "ann", [(2, "bob's resignation was taken back")])

    ann.post("resign").raise_for_status()
    revision = ann.look()["revision"]
    ann.post("restart", revision).raise_for_status()
    scene = bob.post("restart", revision).json()  # both press Play again
    assert (scene["latest"], scene["outcome"], scene["proposal"], notes(scene)) == (0, "", None, [])


def test_a_bot_takes_one_of_three_seats_until_the_next_game(site, tmp_path):
    ann, bob, cy, _ = seats(site, tmp_path, COUNTING.replace("ann, bob", "ann, bob, cy"), ["add 1"])
    scene = cy.post("resign").json()
    assert (scene["held"], scene["outcome"], scene["seats"][2]["who"]) == ([], "", "mcts")
    ann.post("undo").raise_for_status()
    scene = bob.post("answer", what="undo", agree=True).json()  # cy is no longer asked
    assert notes(scene) == [(0, "cy resigns, and a bot takes the seat")] and scene["seats"][2]["who"] == "mcts"
    for link in cy, ann, bob:
        link.post("restart").raise_for_status()
    assert cy.look()["held"] == ["cy"]


def test_secrets_are_turned_up_only_at_the_end_and_only_when_asked(site):
    def cards(link, **query):
        scene = link.look(**query)
        return scene["revealed"], *(["jack" in json.dumps(scene[part]) for part in ("seats", "log")])

    links = site.upload(saved(KUHN, ["deal jack", "deal king", "check"]), apart=True).links()
    dealer = links["dealer"]
    assert (dealer.look()["may"]["reveal"], cards(dealer, reveal=1)) == (False, (False, False, False))
    links["opener"].post("resign").raise_for_status()
    for link in dealer, links[""]:
        assert cards(link, reveal=1) == cards(link, reveal=1, step=0) == (True, True, True)
        assert cards(link) == cards(link, step=0) == cards(link, reveal=0) == (False, False, False)
    assert links["opener"].post("undo").status_code == 403

    screen = site.upload(saved(KUHN, ["deal jack", "deal king", "bet", "fold"]))
    assert cards(screen, reveal=1) == (True, True, True)
    assert notes(screen.post("undo").json()) == [(1, "dealer's move was taken back after a secret was seen")]
    assert cards(screen, reveal=1) == (False, False, False)


SEEING = """\
name: Seeing
players: [ann, bob]
state:
  code: {type: 1..9, start: 7, seen_by: nobody}
  known: 0..9
actions:
  wait: {}
  peek: {do: known = code}
  draw: {}
  throw: {}
  deal: {with: n in 1..9, seen_by: me}
  roll: {with: n in 1..9}
turn:
  - choose: [wait, peek, draw, throw]
  - {chance: deal, when: played(draw)}
  - {chance: roll, when: played(throw)}
end:
  - {when: turns >= 9, winner: draw}
"""


def test_the_log_owns_up_to_what_was_seen_before_an_undo(site, tmp_path):
    (tmp_path / "seeing.yaml").write_text(SEEING)
    for move, seen in ("wait", ""), ("peek", "a secret"), ("draw", "a secret"), ("throw", "a roll or a draw"):
        table = site.upload(saved(tmp_path / "seeing.yaml", ["wait"]))
        table.play(move)
        table.post("undo").raise_for_status()
        table.play("wait")
        assert notes(table.links()[""].look()) == [(1, f"bob's move was taken back after {seen} was seen")] * bool(seen)


def test_a_request_says_what_else_goes_and_never_vanishes_unannounced(site, tmp_path):
    text = COUNTING.replace("ann, bob", "ann, bob, cy")
    ann, bob, _ = seats(site, tmp_path, text, ["add 1", "add 2", "add 1"], ["human", "human", "random"])
    proposal = ann.post("undo").json()["proposal"]
    assert proposal["also"] == ["bob", "cy"] and "All that bob and cy have played since" in proposal["text"]
    ann.play("add 1")
    assert bob.look()["remark"] == "ann's request to undo has lapsed: ann has played on."


def test_a_request_outlasts_a_bots_move_and_a_restart_of_the_server(tmp_path):
    text = COUNTING.replace("ann, bob", "ann, bob, cy")
    with serving(tmp_path, pace_seconds=60) as site:
        ann, bob, _ = seats(site, tmp_path, text, ["add 1", "add 2"], ["human", "human", "random"])
        revision = bob.post("undo").json()["revision"]
    with serving(tmp_path) as site:
        ann = Link(site, ann.token)
        assert ann.until(lambda scene: scene["latest"] == 3)["proposal"]["waiting"] == ["ann"]
        ann.post("answer", revision, what="undo", agree=True).raise_for_status()
        assert ann.moves() == ["add 1"] and ann.post("answer", revision, what="undo", agree=True).status_code == 409


@pytest.mark.parametrize("order", [(2, 1, 0), (0, 2, 1), (1, 0, 2), (0, 1, 2)])
def test_all_pick_at_once_in_any_order(site, tmp_path, order):
    *links, onlooker = seats(site, tmp_path, PICKING)
    assert [len(link.look()["moves"]) for link in (*links, onlooker)] == [2, 2, 3, 0]
    for count, seat in enumerate(order, 1):
        link, pick = links[seat], f"take {71 + seat}"
        scene = link.post("move", 0, move=pick).raise_for_status().json()
        assert link.post("move", 0, move="take 71").status_code == 409
        if count < 3:
            assert (scene["picked"]["move"], scene["moves"], len(scene["yet_to_pick"])) == (pick, [], 3 - count)
            for other in {*links, onlooker} - {link}:
                assert pick not in json.dumps(other.look() | {"moves": [], "actions": {}})
    scene = links[1].look(reveal=1)
    assert (scene["latest"], scene["picked"], scene["yet_to_pick"]) == (3, None, ["ann", "bob", "cy"])
    assert [seat["rows"][0]["things"][0]["text"] for seat in scene["seats"]] == ["71", "72", "73"]


def test_an_early_picker_is_checked_told_why_and_can_undo(site, tmp_path):
    ann, bob, cy, _ = seats(site, tmp_path, PICKING)
    assert bob.post("move", move="take 73").status_code == 422
    assert "`n != 73 or me == cy` does not hold" in bob.post("why", words=["73"]).json()["reason"]
    assert bob.post("hint").json()["move"] in ("take 71", "take 72")
    bob.play("take 72")
    cy.play("take 73")
    assert bob.post("undo").json()["proposal"]["also"] == ["cy"]
    for link in ann, cy:
        link.post("answer", what="undo", agree=True).raise_for_status()
    assert (bob.look()["picked"], bob.look()["yet_to_pick"]) == (None, ["ann", "bob", "cy"])


def test_early_picks_and_resignations_survive_a_restart_and_do_not_rewrite_the_table(tmp_path):
    with serving(tmp_path) as site:
        ann, bob, cy, _ = seats(site, tmp_path, PICKING, ["take 71"] * 3)
        [path] = (tmp_path / "tables").iterdir()
        ann.play("take 72")
        inode = path.stat().st_ino
        cy.post("move", 0, move="take 73").raise_for_status()
        assert path.stat().st_ino == inode
        ann.post("resign").raise_for_status()
        damaged = seats(site, tmp_path, PICKING)[1]
        damaged.play("take 72")
    [lost] = set((tmp_path / "tables").glob("*.pending")) - {path.with_suffix(".pending")}
    lost.write_text(lost.read_text().replace("take 72", "take 73"))
    with serving(tmp_path) as site:
        assert Link(site, cy.token).look()["picked"]["move"] == "take 73"
        scene = Link(site, bob.token).post("move", 0, move="take 71").json()
        assert notes(scene) == [(4, "ann resigns, and a bot takes the seat")]
        assert json.loads(path.read_text())["sheet"]["moves"][3:6] == ["take 72", "take 71", "take 73"]
        scene = Link(site, damaged.token).look()
        assert "has been lost" in scene["remark"] and scene["moves"] and str(lost) in site.told[-1]
