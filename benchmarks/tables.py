"""Plays 100 tables at once on a server that is killed half way, and checks that no move is lost or played twice.

The tables go round the shipped games. Each has a player and an onlooker who waits for changes, and every fifth move is
sent twice at once. The server is this script's own, on 127.0.0.1, with a temporary data folder.
"""

import argparse
import asyncio
import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from random import Random

import httpx

import gamedef
from gamedef.bots.seats import bot_factory
from gamedef.dsl.reading.library import shipped
from gamedef.play.match import Match
from gamedef.play.records import Record
from gamedef.runtime.game import load_game

SEED = 1
MAX_SECONDS = 600


class Server:
    def __init__(self, folder):
        self.folder = folder
        self.port = 0

    def start(self):
        line = [sys.executable, "-m", "gamedef", "serve", "--port", str(self.port), "--seed", str(SEED)]
        home = os.environ | {"HOME": self.folder, "XDG_DATA_HOME": self.folder}
        self.process = subprocess.Popen(line, env=home, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        self.address = self.process.stdout.readline().split()[-1]
        self.port = httpx.URL(self.address).port

    def kill(self):
        self.process.kill()
        self.process.communicate()


class LoadTest:
    def __init__(self, server, tables, moves):
        self.server = server
        self.moves = moves
        self.counts = Counter()
        self.waits = []
        self.half_way = asyncio.Event()
        self.half = tables * moves // 2
        self.context = httpx.create_ssl_context()  # never used, but each client would be slow to make its own

    def client(self):
        return httpx.AsyncClient(base_url=self.server.address, timeout=90, trust_env=False, verify=self.context)

    async def ask(self, client, path, body=None, **query):
        """Tries until the server answers, as a page does."""
        while True:
            try:
                response = await client.request("POST" if body else "GET", path, json=body, params=query)
            except httpx.TransportError:
                self.counts["retried"] += bool(body)
                await asyncio.sleep(0.5)
                continue
            if response.status_code not in (200, 201, 204, 409):
                raise SystemExit(f"the server answered {response.status_code}: {response.text}")
            return response

    async def watch(self, token):
        async with self.client() as client:
            scene = {"tag": "", "revision": -1}
            while not (scene.get("outcome") or scene["revision"] >= self.moves):
                response = await self.ask(client, f"/api/tables/{token}", after=scene["tag"])
                scene = response.json() if response.status_code == 200 else scene

    async def play(self, name, players, rng):
        """Returns the moves that the server acknowledged, and those of its saved game."""
        async with self.client() as client:
            made = await self.ask(client, "/api/tables", {"game": name, "seats": ["human"] * players})
            path, acknowledged = f"/api/tables/{made.json()['token']}", []
            scene = (await self.ask(client, path)).json()
            onlooker = asyncio.create_task(self.watch(scene["links"][0]["token"]))
            while scene["to_move"] and len(acknowledged) < self.moves:
                if not scene["moves"]:  # the game has secrets, and the next player claims the screen
                    scene = (await self.ask(client, path, **{"as": scene["to_move"]})).json()
                body = {"revision": scene["revision"], "move": rng.choice(scene["moves"])}
                copies, began = 1 + (len(acknowledged) % 5 == 4), time.perf_counter()
                answers = await asyncio.gather(*(self.ask(client, f"{path}/move", body) for _ in range(copies)))
                self.waits.append(time.perf_counter() - began)
                self.counts["doubled"] += copies - 1
                acknowledged.append(body["move"])
                if len(self.waits) >= self.half:
                    self.half_way.set()
                played = [answer for answer in answers if answer.status_code == 200]
                scene = (played[0] if played else await self.ask(client, path)).json()
            await onlooker
            return acknowledged, (await self.ask(client, f"{path}/save")).json()["moves"]

    async def crash(self):
        await self.half_way.wait()
        await asyncio.to_thread(self.server.kill)
        await asyncio.to_thread(self.server.start)
        self.counts["kills"] += 1


def expected(game, choices):
    """The whole game that those choices make, with chance's moves, worked out without the server."""
    match = Match(Record(game, dict.fromkeys(game.players, "human"), SEED), bot_factory)
    for choice in [None, *choices]:
        if choice:
            match.play(choice)
        while match.state.to_move == gamedef.CHANCE:
            match.play(match.automatic_move()[0])
    return match.state.history()


async def measure(server, tables, moves):
    games = {name: load_game(name) for name in list(shipped())[:tables]}
    names = [list(games)[number % len(games)] for number in range(tables)]
    run, began = LoadTest(server, tables, moves), time.perf_counter()
    crash = asyncio.create_task(run.crash())
    async with asyncio.timeout(MAX_SECONDS):
        playing = (run.play(name, len(games[name].players), Random(number)) for number, name in enumerate(names))
        results = await asyncio.gather(*playing)
    seconds = time.perf_counter() - began
    crash.cancel()
    wrong = sum(kept != expected(games[name], chosen) for name, (chosen, kept) in zip(names, results, strict=True))
    print(f"{tables} tables of {len(games)} games: {len(run.waits):,} moves acknowledged in {seconds:.1f} s")
    print("{doubled} sent twice; {retried} attempts failed and were made again; {kills} kill".format_map(run.counts))
    print(f"median wait for a move: {statistics.median(run.waits) * 1000:.0f} ms")
    print(f"tables with a move lost or played twice: {wrong}")
    return wrong


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tables", type=int, default=100, choices=range(1, 201), metavar="1..200")
    parser.add_argument("--moves", type=int, default=10, choices=range(1, 201), metavar="1..200", help="a table")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        server = Server(folder)
        server.start()
        try:
            return bool(asyncio.run(measure(server, arguments.tables, arguments.moves)))
        finally:
            server.kill()


if __name__ == "__main__":
    sys.exit(main())
