"""`simulate`, `compare` and `sweep`, as a user runs them."""

import base64
import csv
import io
import re
import shlex
import sys
from html.parser import HTMLParser
from xml.etree import ElementTree

import pexpect
import pytest
from rich.cells import cell_len

from tests.cli.driving import run
from tests.lab.support import HEAP, RAFFLE, RARE_FAULT, printed, written

QUICK = ("--games", 200, "--skill-games", 0, "--seed", 1, "--jobs", 1)
AWKWARD = r"""
name: "<script>alert(1)</script> [bold]$x^$ \e[31m"
players: [赤, _blue]
board: {grid: square, size: [2, 1]}
components: {pieces: [mark]}
actions:
  place: {with: to in empty, do: "put(mark(me), to)"}
turn:
  - choose: place
  - {name: "@SUM(A1);=1+1", when: turns > 9, check: end}
end:
  - {name: "=HYPERLINK(\"x\") $\\nonsense{$", when: a1 in mine and turns == 1, winner: me}
  - {name: "<img src=x onerror=y> \e[2J", when: full, winner: draw}
"""


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.tags, self.text = [], ""
        self.feed(path.read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        self.tags.append((tag, dict(attributes)))

    def handle_data(self, data):
        self.text += data

    def count(self, kind):
        return sum(kind in attributes.get("class", "").split() for _, attributes in self.tags)

    def plot_texts(self):
        images = (attributes["src"].split(",")[1] for tag, attributes in self.tags if tag == "img")
        return [text for image in images for text in ElementTree.fromstring(base64.b64decode(image)).itertext()]


@pytest.fixture
def raffle(tmp_path):
    return written(tmp_path, RAFFLE, "raffle.yaml")


def flat(text):
    return " ".join(text.split())


def test_the_json_has_the_promised_keys_and_the_seed_repeats_it(raffle):
    first = run("simulate", raffle, "--games", 50, "--set", "odds=10", "--skill-games", 0, "--json")
    seed = re.fullmatch(r"seed (\d+)\n", first.stderr)[1]
    found = printed("simulate", raffle, "--games", 50, "--set", "odds=10", "--skill-games", 0, "--seed", seed)
    assert {key: found[key] for key in ("games", "wins", "draws", "nobody", "unfinished", "turns")} == {
        "games": 50,
        "wins": {"red": 50, "blue": 0},
        "draws": 0,
        "nobody": 0,
        "unfinished": 0,
        "turns": {"mean": 3, "median": 3, "min": 3, "max": 3},
    }
    assert (
        run("simulate", raffle, "--games", 50, "--set", "odds=10", "--skill-games", 0, "--json", "--seed", seed).stdout
        == first.stdout
    )


def test_compare_with_no_flags_answers_the_three_questions(tmp_path):
    base = written(tmp_path, HEAP, "heap.yaml")
    variant = tmp_path / "coin.yaml"
    variant.write_text("extends: heap.yaml\noptions: {luck: true}\nstate: {heap: {start: 4}}\n")
    out = flat(run("compare", base, variant, "--seed", 1).stdout)
    assert "10,000 games of each, with random in every seat" in out
    assert re.search(r"coin, beside heap Fairer\? .* Shorter\? Yes\. .* More skilful\? No, less skilful\.", out)


def test_a_game_may_be_compared_with_itself(raffle):
    found = printed("compare", raffle, raffle, *QUICK)
    assert [variant.pop("variant") for variant in found["variants"]] == ["raffle #1", "raffle #2"]
    assert found["variants"][0].items() <= printed("simulate", raffle, *QUICK).items()


def test_unlike_games_share_a_table(raffle):
    out = run("compare", raffle, "kuhn_poker", *QUICK).stdout
    assert re.search(r"opener wins +- +\d", out) and re.search(r"red wins +\d.* -\n", out)


@pytest.mark.parametrize(
    ("vary", "labels", "baseline"),
    [
        (["odds=4..6"], ["odds=4", "odds=5", "odds=6"], "odds=5"),
        (["odds=9, 0..1,9"], ["odds=9", "odds=0", "odds=1"], "odds=9"),
        (["odds=1,2", "length=1,2"], [f"odds={a} length={b}" for a in (1, 2) for b in (1, 2)], "odds=1 length=1"),
        (["odds"], [f"odds={odds}" for odds in range(11)], "odds=5"),
    ],
)
def test_sweep_plays_each_value(raffle, vary, labels, baseline):
    flags = [part for text in vary for part in ("--vary", text)]
    found = printed("sweep", raffle, *flags, *QUICK, "--games", 5, "--engine", "interpreter")
    assert [variant["variant"] for variant in found["variants"]] == labels and found["baseline"] == baseline
    assert all(variant["variant"].split()[0] == f"odds={variant['options']['odds']}" for variant in found["variants"])


def test_sweep_varies_players_words_and_truth_values_and_keeps_other_settings(tmp_path):
    text = """
    players: {names: [a, b, c], count: 2..3}
    options: {mood: {default: calm, values: [calm, wild]}, quick: false, length: 1}
    end: [{when: turns == length, winner: me}]
    """
    flags = "--vary players --vary mood --vary quick --set length=3 --engine interpreter --games 1".split()  # noqa: SIM905
    found = printed("sweep", written(tmp_path, text), *QUICK, *flags)["variants"]
    assert len(found) == 8
    assert found[0]["wins"] == {"a": 1, "b": 0} and found[-1]["wins"] == {"a": 0, "b": 0, "c": 1}
    assert found[-1]["options"] == {"mood": "wild", "quick": True, "length": 3}


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("simulate GAME --games 0", "--games"),
        ("simulate GAME --max-turns 0", "--max-turns"),
        ("simulate GAME --jobs 0", "--jobs"),
        ("simulate GAME --seat red=human", "only bots"),
        ("simulate GAME --seat green=random", "no seat `green`"),
        ("simulate GAME --strong genius", "no bot `genius`"),
        ("simulate GAME --json --csv", "cannot both"),
        ("simulate GAME --report GAME", "should end in `.html`"),
        ("simulate GAME --csv GAME", "should end in `.csv`"),
        ("simulate GAME --report GAME.d/out.html", "folder does not exist"),
        ("simulate GAME --games-csv GAME", "should end in `.csv`"),
        ("simulate GAME --games-csv GAME.csv --csv GAME.csv", "the same file"),
        ("simulate GAME --replay 3", "needs the --seed"),
        ("simulate GAME --without og", "players have no action `og`"),
        ("simulate GAME --without roll", "players have no action `roll`"),
        ("simulate GAME --without-each=", "players have no action"),
        ("compare GAME", "at least two"),
        ("sweep GAME", "--vary"),
        ("sweep GAME --vary ods=1..2", "did you mean `odds`?"),
        ("sweep GAME --vary odds=5..1", "write `1..5`"),
        ("sweep GAME --vary odds=1..", "not `odds=1..`"),
        ("sweep GAME --vary odds=", "not `odds=`"),
        ("sweep GAME --vary length", "not `length`"),
        ("sweep GAME --vary odds=9..11", "11"),
        ("sweep GAME --vary odds=3", "at least two"),
        ("sweep GAME --vary length=1..999999999", "at most 200"),
        ("sweep GAME --vary length=1..100 --vary odds", "at most 200"),
        ("sweep GAME --vary odds=1,2 --vary odds=3", "twice"),
        ("sweep GAME --vary players=two,2", "not a number of players"),
    ],
)
def test_wrong_usage(raffle, line, message):
    result = run(*(word.replace("GAME", str(raffle)) for word in line.split()))
    assert (result.exit_code, result.stdout) == (2, "") and message in result.stderr


@pytest.mark.parametrize(
    "text",
    [
        RARE_FAULT,
        "state: {total: 0..1}\nsetup: [{do: total = 1}, {do: total += 1}]",
        "actions: {go: {when: turns < 3}}",
    ],
)
def test_a_fault_comes_with_a_saved_game_that_shows_it_again(tmp_path, text):
    path = written(tmp_path, text)
    result = run("simulate", path, "--json")
    heading = re.search(r"error\[E6\d\d\]: .*", result.stderr)[0]
    assert (result.exit_code, result.stdout) == (1, "")
    path.unlink()
    again = run(*shlex.split(result.stderr.splitlines()[-1])[1:])
    assert again.exit_code == 1 and heading in again.stderr


def test_a_user_s_bot_plays_its_seat_and_cannot_spoil_the_json(tmp_path, monkeypatch):
    (tmp_path / "heap_bots.py").write_text(
        "from gamedef.bots import Bot\n"
        "class Perfect(Bot):\n"
        "  def choose(self, view, history, moves):\n"
        "    print('thinking'); self.remark = 'too easy'\n"
        "    return f\"remove {view['state']['heap'] % 3}\"\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    command = "simulate", written(tmp_path, HEAP), *QUICK, "--games", 10, "--seat"
    found = printed(*command, "red=heap_bots:Perfect")
    assert found["wins"] == {"red": 10, "blue": 0} and found["seats"] == {"red": "heap_bots:Perfect", "blue": "random"}
    assert "at 30 moves, such things as: too easy" in run(*command, "red=heap_bots:Perfect").stdout
    lost = run(*command, "all=heap_bots:Perfect")  # blue has no winning move, and answers `remove 0`
    assert lost.exit_code == 1 and "the bot for blue" in lost.stderr and "gamedef replay" in lost.stderr


@pytest.mark.parametrize(("every", "in_heading"), [(50, True), (100, False)])
def test_the_heading_says_if_a_bot_often_played_at_random(tmp_path, monkeypatch, every, in_heading):
    (tmp_path / f"lost{every}.py").write_text(
        "from gamedef.bots import Bot\n"
        "class Lost(Bot):\n"
        "  def choose(self, view, history, moves):\n"
        f"    self.remark = 'is lost, and plays at random' if len(history) % {2 * every} == 0 else ''\n"
        "    return moves[0]\n"
    )
    monkeypatch.syspath_prepend(tmp_path)
    path = written(tmp_path, "actions: {go: {with: n in 1..2}}\nend: [{when: turns == 200, winner: me}]")
    out = run("simulate", path, *QUICK, "--games", 1, "--seat", f"red=lost{every}:Lost").stdout
    heading, rest = map(flat, out.split("\n\n", 1))
    assert ("Lost played at random, in 2.0% of its choices as red" in heading) == in_heading
    assert ("at random" in rest.lower()) != in_heading


@pytest.mark.parametrize("count", [1, 2, 3, 7])
def test_the_terminal_gets_plain_text_in_80_columns(tmp_path, count):
    path = written(tmp_path, AWKWARD, "a_very_long_name_for_a_variant_of_a_game_with_an_even_longer_name.yaml")
    out = run("compare" if count > 1 else "simulate", *[path] * count, *QUICK).stdout
    assert max(map(cell_len, out.splitlines())) <= 80
    assert "\x1b" not in out and "…" not in out and "赤 wins" in out and "`@SUM(A1);=1+1`" in out
    assert count > 1 or "[bold]" in out


def test_no_cell_of_the_csv_is_a_formula(tmp_path):
    command = "simulate", written(tmp_path, AWKWARD), *QUICK
    text = run(*command, "--csv").stdout
    for separator in ",;":
        cells = [cell for row in csv.reader(io.StringIO(text), delimiter=separator) for cell in row]
        assert not [cell for cell in cells if cell.startswith(("=", "+", "@", "\t"))]
    wins = next(row for row in csv.DictReader(io.StringIO(text)) if row["name"] == "赤")
    assert int(wins["count"]) == printed(*command, "--csv", tmp_path / "out.csv")["wins"]["赤"]
    assert float(wins["low"]) < float(wins["value"]) < float(wins["high"])
    assert (tmp_path / "out.csv").read_text(encoding="utf-8") == text and "\x1b" not in text


def test_the_report_is_whole_and_a_definition_s_text_stays_text(tmp_path):
    assert run("simulate", written(tmp_path, AWKWARD), *QUICK, "--report", tmp_path / "out.html").exit_code == 0
    page = Page(tmp_path / "out.html")
    assert not {tag for tag, _ in page.tags} & {"script", "link", "iframe", "object"}
    links = [value for _, attributes in page.tags for key, value in attributes.items() if key in ("src", "href")]
    assert len(links) == 4 and all(link.startswith("data:image/svg+xml") for link in links)
    assert "<script>alert(1)</script>" in page.text and "\x1b" not in page.text
    assert {'=HYPERLINK("x") $\\nonsense{$', "赤 wins", "_blue wins"} <= set(page.plot_texts())
    assert (page.count("heat"), page.count("story")) == (2, 2)
    assert re.search(r"赤: place a1\s+Game over: 赤 wins", page.text)
    assert re.search(r"赤: place b1\s+blue: place a1\s+Game over: a draw", page.text)


def test_a_sweep_s_report_has_every_variant(raffle, tmp_path):
    run("sweep", raffle, "--vary", "length=3,4", *QUICK, "--report", tmp_path / "out.html")
    page = Page(tmp_path / "out.html")
    assert ("code", {}) in page.tags and "<code>" not in page.text
    assert "No, longer" in page.text and "length=4" in page.plot_texts()
    assert (page.count("heat"), page.count("story")) == (0, 2)


def test_a_terminal_gets_a_progress_bar(raffle, tmp_path):
    command = [sys.executable, "-m", "gamedef", "simulate", raffle, *QUICK, "--json"]
    line = f"TERM=xterm {shlex.join(map(str, command))} > {shlex.quote(str(tmp_path / 'out.json'))}"
    assert "200/200" in pexpect.run(shlex.join(["sh", "-c", line]), encoding="utf-8", timeout=120)
    assert (tmp_path / "out.json").read_text().startswith('{"game": "Raffle"')


def test_many_variants_get_a_table_of_answers(raffle, tmp_path):
    flags = "--vary", "length=1..5", "--engine", "interpreter", "--report", tmp_path / "out.html"
    out = run("sweep", raffle, *QUICK, *flags, "--games", 20).stdout
    for text in (out, Page(tmp_path / "out.html").text):
        assert "length=2 not clearly yes cannot tell length=4 not clearly no, longer cannot tell" in flat(text)
