"""What the server refuses, and that it goes on serving everyone else."""

import asyncio
import json
import time
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest
from starlette.responses import Response

from gamedef.web.guard import Guard
from tests.web.serving import COUNTING, PATIENCE, saved, serving

NEW_TABLE = {"game": "rings", "seats": ["human", "human"]}
JSON = {"content-type": "application/json"}
SHORT = 6  # seconds: ample for an ordinary job, even on a busy machine
# Each move takes a second or so, well within the limit on work.
SLOW = COUNTING.replace("goal: 20", "goal: 100000").replace(
    "do: total += n", "do: total += min(1, count(a for a in 1..1000 for b in 1..2000 if (a + b + total) % 7 == 0))"
)


@pytest.mark.parametrize(
    "listening, host, status",
    [
        ("127.0.0.1", "localhost:8000", 200),
        ("127.0.0.1", "[::1]:8000", 200),
        ("127.0.0.1", "rebound.example:8000", 403),
        ("127.0.0.1", "127.0.0.1.rebound.example", 403),
        ("127.0.0.1", "localhost@rebound.example", 403),
        ("127.0.0.1", "192.0.2.7:8000", 403),
        ("127.0.0.1", "", 403),
        ("0.0.0.0", "192.0.2.7:8000", 200),
        ("0.0.0.0", "rebound.example:8000", 403),
        ("games.example", "Games.example:8000", 200),
    ],
)
def test_host(listening, host, status):
    async def ask():  # within this process: no socket is opened
        async with httpx.AsyncClient(transport=httpx.ASGITransport(Guard(Response(), listening))) as client:
            return await client.get("http://localhost/", headers={"host": host})

    with ThreadPoolExecutor(1) as thread:  # Playwright may hold this thread's event loop
        assert thread.submit(asyncio.run, ask()).result().status_code == status


def test_the_running_server_checks_host_and_origin(site):
    for headers in (
        {"host": "rebound.example"},
        {"origin": "http://other.example"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec-fetch-site": "cross-site"},
    ):
        assert site.post("/api/tables", json=NEW_TABLE, headers=headers).status_code == 403
        assert site.get("/api/games", headers=headers).status_code == 403
    assert site.post("/api/tables", json=NEW_TABLE, headers={"origin": site.address}).status_code == 201
    assert site.post("/api/tables", content=json.dumps(NEW_TABLE)).status_code == 415
    assert site.get("/table/x", headers={"sec-fetch-site": "cross-site"}).status_code == 200  # a link in a mail


@pytest.mark.parametrize("path", ["/", "/table/x", "/static/table.js", "/api/games", "/nothing"])
def test_every_answer_bears_the_policy(site, path):
    headers = site.get(path).headers
    assert "default-src 'none'" in headers["content-security-policy"]
    assert "unsafe" not in headers["content-security-policy"]
    assert headers["referrer-policy"] == "no-referrer"


def test_only_the_offered_definitions_are_read(site, counting):
    for game in (str(counting), "../tests/examples/pig", "rings.yaml"):
        assert site.post("/api/tables", json=NEW_TABLE | {"game": game}).status_code == 404
    for path in ("/static/..%2Fapp.py", "/static/app.py", "/api/games/..%2Frings"):
        assert site.get(path).status_code == 404
    fields = json.loads(saved(counting))
    fields["definition"] = [{"file": "variant.yaml", "lines": [f"extends: {counting}"]}]
    assert "was not kept with this definition" in site.send_file(json.dumps(fields)).json()["error"]


def test_no_request_seats_a_python_class(site, counting):
    assert site.post("/api/tables", json=NEW_TABLE | {"seats": ["human", "my_module:MyBot"]}).status_code == 422
    table = site.upload(saved(counting, who=["human", "my_module:MyBot"]))
    assert table.save().json()["seats"] == {"ann": "human", "bob": "mcts"}
    assert "my_module:MyBot" in table.look()["notice"]


@pytest.mark.parametrize(
    "body",
    [b"", b"[", b"\xff", b"[" * 60_000, b"{}", b'{"game": 1, "seats": ["human"]}', b'{"game": "rings", "seats": [1]}']
    + [json.dumps(NEW_TABLE | more).encode() for more in ({"seats": []}, {"options": {"pawns": [1]}}, {"apart": 1})],
    ids=lambda body: repr(body[-24:]),
)
def test_misshapen_requests(site, body):
    response = site.post("/api/tables", content=body, headers=JSON)
    assert response.status_code == 400 and "cannot be read" in response.json()["error"]


def test_odd_words_are_refused_like_any_others(site):
    table = site.table("tic_tac_toe")
    for verb in ("move", "why"):
        for move in ("", "place \ud800", "place a1 a2", "place " + "9" * 5000):
            body = json.dumps({"revision": 0, "move": move})
            assert site.post(f"{table.path}/{verb}", content=body, headers=JSON).status_code == 422
    assert site.get(table.path, params={"step": "-1"}).status_code == 400
    assert table.look(step=999)["step"] == 0


def test_sizes_are_capped(site):
    assert site.post("/api/tables", json=NEW_TABLE | {"more": "x" * 70_000}).status_code == 413
    assert site.send_file(b" " * (1 << 20) for _ in range(5)).status_code == 413  # sent with no length


def test_tables_are_capped_and_an_idle_one_makes_way(tmp_path, counting):
    with serving(tmp_path, counting, tables=2) as site:
        old = site.table("counting")
        old.play("add 3")
        site.table("counting")
        refused = site.post("/api/tables", json=NEW_TABLE | {"game": "counting"})
        assert refused.status_code == 429 and "All 2 tables" in refused.json()["error"]
    with serving(tmp_path, counting, tables=2, idle_seconds=0) as site:
        site.table("counting")
        assert site.get(old.path).status_code == 404
    assert len(list(tmp_path.glob("tables/*.json"))) == 2
    assert [json.loads(path.read_text())["moves"] for path in tmp_path.glob("counting-*.json")] == [["add 3"]]


def test_a_slow_upload_stalls_nobody_and_is_stopped(tmp_path, counting):
    (tmp_path / "slow.yaml").write_text(SLOW)
    slow = saved(tmp_path / "slow.yaml", ["add 1"] * 1500)
    with serving(tmp_path, counting, rule_seconds=SHORT) as site, ThreadPoolExecutor(1) as thread:
        table = site.table("counting")
        upload = thread.submit(site.send_file, slow)
        other = site.upload(saved(counting))
        table.play("add 1", "add 2", "add 3")
        other.play("add 1")
        assert not upload.done()
        assert upload.result().status_code == 504 and f"more than {SHORT} s" in upload.result().json()["error"]
        other.play("add 2")


def test_a_thinking_bot_stalls_nobody_and_is_stopped(tmp_path):
    with serving(tmp_path, "hex", bot_seconds=4) as site:
        thinking, table = site.table("hex", ["mcts:3600s", "human"]), site.table("hex")
        assert thinking.look()["latest"] == 0
        table.play("place a1", "place a2", "place a3")
        assert thinking.look()["latest"] == 0
        assert "ran out of time" in thinking.until(lambda scene: scene["latest"] == 1)["remark"]


def test_bots_rest_while_nobody_looks(tmp_path, counting):
    with serving(tmp_path, counting, poll_seconds=0.05, pace_seconds=0.02) as site:
        table = site.table("counting", ["random", "random"], options={"goal": 10**6})
        table.until(lambda scene: scene["latest"] > 0)
        counts, deadline = [-1], time.monotonic() + PATIENCE
        while (count := len(table.moves())) != counts[-1]:
            assert time.monotonic() < deadline
            counts.append(count)
            time.sleep(0.3)
        table.until(lambda scene: scene["latest"] > count)
