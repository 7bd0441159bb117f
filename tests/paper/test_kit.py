"""The file that `gamedef print` writes, and how Chromium lays it out."""

import re
from random import Random

import pytest

from gamedef.paper.board import tiling
from gamedef.paper.kit import kit_of
from gamedef.paper.sizes import PAPERS
from gamedef.render import bare_board_of
from gamedef.runtime.game import load_game
from tests.cli.driving import run
from tests.support import as_yaml, completed, loaded_game_of
from tests.web.conftest import browser  # noqa: F401

MM = 96 / 25.4  # in pixels
SENTENCE = "Draw a card, and each other player discards two. "


def kit(text, paper="a4"):
    return kit_of(loaded_game_of(text), PAPERS[paper])


def printed(tmp_path, text, *flags):
    (tmp_path / "game.yaml").write_text(completed(text), encoding="utf-8")
    return run("print", tmp_path / "game.yaml", *flags)


def test_the_same_command_writes_the_same_file(tmp_path):
    result = run("print", "totem", "--players", 3, "-o", tmp_path / "kit.html")
    html = (tmp_path / "kit.html").read_text(encoding="utf-8")
    assert (result.exit_code, result.stdout) == (0, "")
    assert html == run("print", "totem", "--players", 3).stdout
    assert "pawn-blue ×4" in html and "pawn-red ×3" in html and "own choices come next" in html


@pytest.mark.parametrize(
    "text, flags, status, message",
    [
        ("", ["-o", "game.yaml"], 2, "should end in `.html`"),
        ("", ["-o", "no/such/folder/kit.html"], 1, "no/such/folder/kit.html"),
        ("", ["--paper", "a3"], 2, "letter"),
        ("components: {cards: {card: {coin: {copies: 2001}}}}", [], 1, "`card` has 2,001"),
        ("board: {grid: polar, size: [400, 1]}", [], 1, "cannot print the board"),
        ("setup: [{while: 'true', chance: go}]", [], 1, "`setup` did not end"),
    ],
)
def test_errors(tmp_path, text, flags, status, message):
    result = printed(tmp_path, text, *flags)
    assert (result.exit_code, result.stdout) == (status, "") and message in result.stderr


def test_a_definitions_text_stays_text():
    bad = "</title></style><script>&{{7*7}}\x1b"
    card = {"about": bad, "motto": {"text": bad}}
    display = {"cells": {bad: {"color": "red"}}, "show": {bad: {"value": "n", "glyph": "<a"}}}
    html = kit(
        as_yaml(name=bad, about=bad, rules={bad: "<script>"}, components={"cards": {"card": {"x <script>": card}}})
        + as_yaml(board={"grid": "square", "size": [2, 2]}, state={"n": "0..2"}, display=display)
    ).html
    assert "&lt;script&gt;&amp;{{7*7}}" in html
    assert not re.search(r'<script|<a\b|\x1b|src=|url\(|href="[^#]', html)


def test_the_picture_has_no_secret_and_nothing_of_the_first_turn():
    html = kit("""
        types: {mood: [hush, loud, late]}
        state: {secret: {type: mood, seen_by: nobody}, known: mood}
        actions: {pick: {with: "m in {hush}", seen_by: nobody, do: [secret = m, known = loud]}, go: {}}
        setup: [{chance: pick}]
        turn: [{do: known = late}, {choose: go}]
    """).html
    assert re.findall(r"\b(hush|loud|late)\b", html) == ["loud"]


def test_the_board_has_only_what_never_changes():
    board = bare_board_of(load_game("totem", engine="interpreter"))
    assert {shade.name for cell in board.cells for shade in cell.shades} == {"special"}
    assert sum(bool(cell.labels) for cell in board.cells) == 94
    board = bare_board_of(loaded_game_of("""
        board: {grid: square, size: [2, 2]}
        components: {pieces: [pawn]}
        setup: [{do: "put(pawn(red), a1)"}]
        display: {cells: {free: {where: empty, color: red}, home: {where: a1 if me == red else b2, color: blue}}}
    """))  # fmt: skip
    assert not any(cell.pieces or cell.shades for cell in board.cells)


@pytest.mark.parametrize("paper", PAPERS.values(), ids=PAPERS)
@pytest.mark.parametrize(
    "grid, size", [("square", [1, 40]), ("square", [3, 3]), ("square", [19, 19]), ("hex", [20, 20])]
)
def test_the_parts_of_a_board_join_up(paper, grid, size):
    board = tiling(bare_board_of(loaded_game_of(f"board: {{grid: {grid}, size: {size}}}")), paper)
    across, down = (board.height, board.width) if board.turned else (board.width, board.height)
    assert 22 <= board.cell <= 40 and across <= paper.width and down <= paper.height
    assert len(board.parts) * board.width * board.height > size[0] * size[1] * board.cell**2
    for part in board.parts:
        for side, back, x, y in [("right", "left", board.width, 0), ("bottom", "top", 0, board.height)]:
            if side in part.joins:
                other = board.parts[part.joins[side] - 1]
                assert (other.x - part.x, other.y - part.y, other.joins[back]) == pytest.approx((x, y, part.number))


def test_text_that_cannot_fit_is_reported_and_printed_in_the_rules(tmp_path):
    cards = {"Fits": {"about": SENTENCE * 12}, "Saga": {"about": SENTENCE * 60 + "The end."}}
    result = printed(tmp_path, as_yaml(components={"cards": {"card": cards}}))
    assert result.exit_code == 0 and re.findall(r"warning: the card `(\w+)`", result.stderr) == ["Saga"]
    rules, sheets = result.stdout.split("</main>")
    assert SENTENCE * 60 + "The end." in rules.split("Cards in full")[1]
    assert (SENTENCE * 12).strip() in sheets and "See “Cards in full”, no. 1" in sheets


def test_pieces_without_a_limit_are_reported():
    found = kit("""
        board: {grid: square, size: [2, 1], shared: [a1]}
        components: {neutral: [coal]}
        actions: {go: {do: "put(coal, a1)"}}
    """)
    assert "coal ×11 (play may need more)" in found.html and "`coal`" in found.warnings[0]


@pytest.mark.parametrize("paper, points", [("a4", (595, 842)), ("letter", (612, 792))])
def test_each_sheet_is_one_page_with_cards_of_full_size(browser, paper, points):  # noqa: F811
    page = browser.new_page()
    page.set_content(kit("board: {grid: hex, size: [8, 8]}\ncomponents: {cards: {card: 1..19}}", paper).html)
    page.emulate_media(media="print")
    sizes = page.eval_on_selector_all(
        ".card", "all => all.map(e => e.getBoundingClientRect()).map(r => [r.width, r.height])"
    )
    assert sizes == [pytest.approx([63 * MM, 88 * MM], abs=0.05)] * 19
    boxes = re.findall(rb"/MediaBox \[0 0 ([\d.]+) ([\d.]+)\]", page.pdf(prefer_css_page_size=True))
    pages = 1 + page.locator(".board.sheet").count() + 3
    assert [tuple(map(float, box)) for box in boxes] == [pytest.approx(points, abs=1)] * pages


def random_cards(rng, count):
    words = [*SENTENCE.split(), "W" * 9, "m" * 70, "山札からカードを引く。" * 3, "🎲🔥", "Шишка", "—", "@%", "بطاقتين"]

    def text(most):
        return " ".join(rng.choices(rng.sample(words, rng.randint(1, 8)), k=int(most ** rng.random())))

    headings = ["red", "sun", *(f"trait {a}{b}" for a in "ab" for b in "cdefghijklmnopqrstuvw")]
    return {
        f"C{at} " + rng.choice(["", "Wow " * 5, "W" * 30, "Long " * 90]): {
            "about": text(300),
            **{name: {"text": text(4)} for name in rng.sample(headings, int(40 ** rng.random()) - 1)},
        }
        for at in range(count)
    }


SPILLING = """all => all.filter(face => {
  const box = face.getBoundingClientRect(), range = document.createRange();
  range.selectNodeContents(face);
  const beyond = r => Math.max(r.bottom - box.bottom, r.right - box.right, box.left - r.left);
  return [...range.getClientRects()].some(r => beyond(r) > 1);
}).map(face => face.innerText)"""


def test_no_text_spills_from_a_card(browser):  # noqa: F811
    packs = {"card": random_cards(Random(1), 30), "word": ["brief", "w" * 40, "long_" * 14 + "word", "m" * 300]}
    page = browser.new_page()
    page.set_content(kit(as_yaml(components={"cards": packs})).html)
    page.emulate_media(media="print")
    assert page.locator(".face").count() == 34
    assert page.eval_on_selector_all(".face", SPILLING) == []
    page.add_style_tag(content=".face { line-height: 1.6 }")
    assert page.eval_on_selector_all(".face", SPILLING) != []
