"""Servers for tests, each on a free port of the loopback address, and a client for one link."""

import os
import subprocess
import sys
import threading
import time
from contextlib import contextmanager

import httpx

from gamedef.play.records import Record
from gamedef.runtime.game import load_game
from gamedef.web.limits import ServerLimits
from gamedef.web.server import Server
from gamedef.web.services import ServerSettings

SEED = 3
PATIENCE = 60  # seconds, on a busy machine

COUNTING = """\
name: Counting
players: [ann, bob]
options:
  goal: 20
state:
  total: int
actions:
  add:
    with: n in 1..3
    do: total += n
turn:
  - choose: add
end:
  - name: goal reached
    when: total >= goal
    winner: me
"""


class Site(httpx.Client):
    def __init__(self, address):
        super().__init__(base_url=address, timeout=PATIENCE, trust_env=False)
        self.address = address

    def table(self, game, seats=("human", "human"), **more):
        return self._link(self.post("/api/tables", json={"game": game, "seats": seats, **more}))

    def send_file(self, data, apart=False):
        headers = {"content-type": "application/json"}
        return self.post("/api/uploads" + "?apart" * apart, content=data, headers=headers)

    def upload(self, data, apart=False):
        return self._link(self.send_file(data, apart))

    def _link(self, response):
        assert response.status_code == 201, response.text
        return Link(self, response.json()["token"])


class Link:
    def __init__(self, site, token):
        self.site = site
        self.token = token
        self.path = f"/api/tables/{token}"
        self.url = f"{site.address}/table/{token}"

    def look(self, **query):
        return self.site.get(self.path, params=query).raise_for_status().json()

    def post(self, verb, revision=None, **fields):
        revision = self.look()["revision"] if revision is None else revision
        return self.site.post(f"{self.path}/{verb}", json={"revision": revision, **fields})

    def play(self, *moves):
        for move in moves:
            self.post("move", move=move).raise_for_status()

    def save(self):
        return self.site.get(f"{self.path}/save")

    def moves(self):
        return self.save().raise_for_status().json()["moves"]

    def links(self):
        """By player; the onlooker's is under ""."""
        return {link["player"]: Link(self.site, link["token"]) for link in self.look()["links"]}

    def until(self, holds):
        scene, deadline = self.look(), time.monotonic() + PATIENCE
        while not holds(scene):
            assert time.monotonic() < deadline, {key: scene[key] for key in ("notice", "problem", "remark", "log")}
            response = self.site.get(self.path, params={"after": scene["tag"]})
            scene = response.json() if response.status_code == 200 else scene
        return scene


def saved(source, moves=(), who=None):
    game = load_game(source)
    return Record(
        game, dict(zip(game.players, who or ["human"] * len(game.players), strict=True)), SEED, moves
    ).to_bytes()


@contextmanager
def serving(folder, source=None, seed=SEED, **limits):
    """In this process, so that its limits can be small."""
    limits = ServerLimits(**{"pace_seconds": 0, "poll_seconds": 5} | limits)
    told = []
    server = Server(
        ServerSettings(folder, source and str(source), seed=seed, limits=limits, log=told.append), "127.0.0.1", 0
    )
    thread = threading.Thread(target=server.serve_until_stopped)
    thread.start()
    try:
        with Site(server.address) as site:
            site.told, site.folder = told, folder
            yield site
    finally:
        server.should_exit = True
        thread.join()


@contextmanager
def command(folder, *arguments, port=0):
    """`gamedef serve`, as a user starts it, in that folder. It is killed at the end."""
    home = {"HOME": str(folder), "XDG_DATA_HOME": str(folder / "data")}
    line = [sys.executable, "-P", "-m", "gamedef", "serve", "--port", str(port), *arguments]
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen(line, cwd=folder, env=os.environ | home, **pipes) as process:
        try:
            opening = process.stdout.readline()
            assert opening.startswith("Open http://127.0.0."), process.stderr.read()
            with Site(opening.split()[1].rstrip("/")) as site:
                site.process = process
                yield site
        finally:
            process.kill()
