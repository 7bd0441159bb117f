"""The command, and what outlasts it."""

import signal
import socket
from concurrent.futures import ThreadPoolExecutor

from tests.cli.driving import run
from tests.web.serving import Link, command, serving


def test_tables_and_links_outlast_a_kill(tmp_path, counting):
    (tmp_path / "yaml.py").write_text("raise SystemExit('a file beside the definition was run')")
    with command(tmp_path, counting.name) as site:
        host = site.table("counting", apart=True)
        links = host.links()
        links["ann"].play("add 3")
    with command(tmp_path, counting.name) as site, ThreadPoolExecutor(1) as thread:
        ann, bob = (Link(site, links[name].token) for name in ("ann", "bob"))
        assert ann.post("move", 0, move="add 3").status_code == 409  # a retry from before the kill
        bob.play("add 1")
        assert Link(site, host.token).moves() == ["add 3", "add 1"]

        thread.submit(ann.look, after=ann.look()["tag"])  # a page that waits for news does not hold up Ctrl-C
        bob.look()
        site.process.send_signal(signal.SIGINT)
        assert site.process.communicate(timeout=20)[1] == "Watching counting.yaml. Ctrl-C stops the server.\n"
        assert site.process.returncode == 0


def test_a_move_that_cannot_be_saved_is_not_played(tmp_path, counting):
    with serving(tmp_path, counting) as site:
        table = site.table("counting")
        (tmp_path / "tables").rename(tmp_path / "away")
        assert table.post("move", move="add 3").status_code == 507
        assert table.look(step=9)["latest"] == 0
        (tmp_path / "tables").mkdir()
        table.play("add 1")
        assert table.moves() == ["add 1"]


def test_a_damaged_table_is_named_and_left_alone(tmp_path, counting):
    (tmp_path / "tables").mkdir()
    (tmp_path / "tables" / "torn.json").write_text('{"format": 1, "sheet": ')
    with serving(tmp_path, counting) as site:
        site.table("counting").play("add 1")
    assert "torn.json" in site.told[0] and (tmp_path / "tables" / "torn.json").exists()


def test_wrong_usage(counting):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        busy = run("serve", "--port", port)
    assert busy.exit_code == 2 and f"port {port} is in use" in busy.stderr
    assert "need a GAME" in run("serve", "--port", 0, "--players", 3).stderr
    assert run("serve", "--port", 0, "ringz").exit_code == 2
    counting.write_text("name: Nothing more\n")
    assert run("serve", "--port", 0, counting).exit_code == 1
