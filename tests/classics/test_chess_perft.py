"""The perft counts that the Chess Programming Wiki publishes, each from a variant that sets up its position."""

import json
import re

import pytest
import yaml

import gamedef
from tests.cli.driving import run

PUBLISHED = {
    "start": ("rnbqkbnr/pppppppp/8/8/8/8/PPPPPPPP/RNBQKBNR w KQkq", [20, 400, 8902, 197281]),
    "kiwipete": ("r3k2r/p1ppqpb1/bn2pnp1/3PN3/1p2P3/2N2Q1p/PPPBBPPP/R3K2R w KQkq", [48, 2039, 97862, 4085603]),
    "third": ("8/2p5/3p4/KP5r/1R3p1k/8/4P1P1/8 w -", [14, 191, 2812, 43238, 674624]),
    "fourth": ("r3k2r/Pppp1ppp/1b3nbN/nP6/BBP1P3/q4N2/Pp1P2PP/R2Q1RK1 w kq", [6, 264, 9467, 422333]),
    "fourth_mirrored": ("r2q1rk1/pP1p2pp/Q4n2/bbp1p3/Np6/1B3NBn/pPPP1PPP/R3K2R b KQ", [6, 264, 9467, 422333]),
    "fifth": ("rnbq1k1r/pp1Pbppp/2p5/8/2B5/8/PPP1NnPP/RNBQK2R w KQ", [44, 1486, 62379, 2103487]),
    "sixth": ("r4rk1/1pp1qppp/p1np1n2/2b1p1B1/2B1P1b1/P1NP1N2/1PP1QPPP/R4RK1 w -", [46, 2079, 89890, 3894594]),
}
ROOKS = {"K": "h1", "Q": "a1", "k": "h8", "q": "a8"}


def write_variant(folder, fen):
    pieces, mover, rights = fen.split()
    rows = re.sub(r"\d", lambda gap: "." * int(gap[0]), pieces).split("/")
    variant = {
        "extends": "chess",
        "board": {"map": "\n".join(" ".join(row) for row in rows)},
        "state": {"castling": {"start": "{" + ", ".join(ROOKS[right] for right in rights.strip("-")) + "}"}},
        "setup": [{"do": f"next = {'white' if mover == 'w' else 'black'}"}],
    }
    path = folder / "position.yaml"
    path.write_text(yaml.safe_dump(variant, default_style="|"))
    return str(path)


@pytest.mark.parametrize(("fen", "leaves"), PUBLISHED.values(), ids=PUBLISHED)
def test_published_counts(tmp_path, fen, leaves):
    result = run("perft", write_variant(tmp_path, fen), str(len(leaves)), "--json")
    assert json.loads(result.stdout) == {"leaves": leaves}


@pytest.mark.parametrize("name", ["kiwipete", "third", "fourth"])
def test_the_interpreter_counts_the_same(tmp_path, name):
    fen, leaves = PUBLISHED[name]
    start = gamedef.load(write_variant(tmp_path, fen), engine="interpreter").start()
    assert sum(len(start.play(move).moves()) for move in start.moves()) == leaves[1]
