"""A link is sent only what its holder may know."""

import json
from pathlib import Path

import pytest

from tests.web.serving import saved, serving

EXAMPLES = Path(__file__).parents[1] / "examples"
KUHN, GOOFSPIEL = EXAMPLES / "kuhn_poker.yaml", EXAMPLES / "goofspiel.yaml"


def everything(link, players):
    """Each answer that a link can get without changing the game, less what differs between any two tables."""
    latest = link.look()["latest"]
    scenes = [link.look(step=step, **{"as": player}) for step in range(latest + 1) for player in players]
    refusals = [link.save(), link.post("move", move="deal king"), link.post("why", move="deal king")]
    return [scene | {"tag": 0, "links": 0} for scene in scenes], [(each.status_code, each.text) for each in refusals]


@pytest.mark.parametrize(
    "source, shared, hidden, keeper",
    [
        (KUHN, ["deal jack"], (["deal queen", "check"], ["deal king", "check"]), "dealer"),
        (KUHN, [], (["deal queen", "deal jack", "bet"], ["deal king", "deal jack", "bet"]), "opener"),
        (GOOFSPIEL, ["reveal 5"], (["bid 1"], ["bid 13"]), "red"),
    ],
)
def test_tables_that_differ_only_in_a_secret_look_alike_to_all_but_its_keeper(site, source, shared, hidden, keeper):
    hosts = [site.upload(saved(source, shared + moves), apart=True) for moves in hidden]
    one, other = (host.links() | {"host": host} for host in hosts)
    players = [name for name in one if name not in ("", "host")]
    for name in one:
        if name != keeper:
            assert everything(one[name], players) == everything(other[name], players)
    if source == KUHN:
        assert everything(one[keeper], players) != everything(other[keeper], players)


def test_only_the_host_is_told_the_tokens_of_seats(site):
    host = site.table("kuhn_poker", apart=True)
    links = host.links()
    assert len({host.token, *(link.token for link in links.values())}) == 4 and len(host.token) >= 22
    for link in links.values():
        text = json.dumps(link.look())
        assert not any(other.token in text for other in (host, links["opener"], links["dealer"]))
    assert site.get(f"/api/tables/{host.token[:-1]}").status_code == 404


def test_only_the_player_to_move_gets_a_hint(site):
    links = site.table("kuhn_poker", apart=True).links()
    assert links["dealer"].post("hint").status_code == links[""].post("hint").status_code == 403


@pytest.mark.parametrize("game, status", [("kuhn_poker", 403), ("pig", 403), ("tic_tac_toe", 200)])
def test_a_game_with_secrets_or_chance_is_not_downloaded_by_one_of_several(site, game, status):
    host = site.table(game, apart=True)
    assert {link.save().status_code for link in (host, *host.links().values())} == {status}
    alone = site.table(game, ["human", "random"])
    assert (alone.save().status_code, alone.links()[""].save().status_code) == (200, status)


def test_once_it_may_be_downloaded_it_cannot_be_undone(site):
    links = site.upload(saved(KUHN, ["deal jack", "deal king", "bet", "fold"]), apart=True).links()
    assert links["dealer"].moves()[0] == "deal jack"
    assert links["dealer"].post("undo").status_code == 403


def test_at_one_screen_each_player_claims_it_in_turn(site):
    table = site.upload(saved(KUHN, ["deal jack", "deal king"]))

    def cards(**claim):
        text = json.dumps(table.look(**claim))
        return [card for card in ("jack", "king") if card in text]

    assert table.look()["handover"] == "opener"
    assert (cards(), cards(**{"as": "opener"}), cards(**{"as": "dealer"})) == ([], ["jack"], [])
    table.play("check")
    assert (cards(**{"as": "opener"}), cards(**{"as": "dealer"})) == ([], ["king"])


def test_each_table_and_each_new_game_has_a_seed_of_its_own(tmp_path, counting):
    with serving(tmp_path, counting, seed=None) as site:
        tables = [site.table("counting") for _ in range(2)]
        seeds = [int(table.save().json()["seed"]) for table in tables]
        tables[0].post("restart")
        seeds.append(int(tables[0].save().json()["seed"]))
    assert len(set(seeds)) == 3 and max(seeds) > 2**48
