"""The table page in Chromium: what is in view, what a click or a key does, and how pieces move."""

import re

import pytest

from gamedef.play.records import Record
from gamedef.runtime.game import load_game
from tests.web.clicking import DESKTOP, PHONE, at_revision, click_move, expect, only_game
from tests.web.serving import SEED, saved

# Whether the element lies within the window, and nothing covers or clips its first and last lines.
IN_VIEW = """(element) => {
  const { left, top, width, bottom } = element.getBoundingClientRect();
  return [top + 3, bottom - 3].every((y) => element.contains(document.elementFromPoint(left + width / 2, y)));
}"""

WIDTH = "(element) => element.getBoundingClientRect().width"

# Notes the points through which each moving piece passes.
RECORD_FLIGHTS = """window.flights = [];
const animate = Element.prototype.animate;
Element.prototype.animate = function (frames, timing) {
  const point = ({ transform }) => [new DOMMatrix(transform).e, new DOMMatrix(transform).f];
  if (this.matches(".flight")) flights.push(frames.map(point));
  return animate.call(this, frames, timing);
};"""


def in_view(locator):
    return locator.count() > 0 and all(each.evaluate(IN_VIEW) for each in locator.all())


def cell(page, name):
    return page.locator(f'[data-cell="{name}"] .hit')


def altered(change):
    """Has the page get a changed scene."""

    def answer(route):
        scene = route.fetch().json()
        change(scene)
        route.fulfill(json=scene)

    return lambda page: page.route(lambda url: "/api/tables/" in url and "after=" not in url, answer)


def opened(site, visit, game, moves=(), who=None, **settings):
    table = site.upload(saved(game, moves, who))
    page = visit(table.url, **settings)
    page.locator("#prompt h2").wait_for()
    return table, page


def test_the_news_the_question_and_the_board_are_in_view_together(site, visit):
    table = site.table("mont_saint_michel", ["human"] * 7, options={"draw_first": False})
    table.play("pick bec")
    drowning = "The sea takes green's pilgrim on bec."

    rest_count = 0

    def busy_round(scene):
        moves = [{"kind": "move", "subject": "red", "text": f"red steps to d{n}."} for n in range(30)]
        old = {"kind": "phase", "subject": "", "text": "Old."}
        own = {"kind": "move", "subject": "green", "text": "Mine."}
        rests = [{"kind": "phase", "subject": "", "text": f"Player {n} rests."} for n in range(rest_count)]
        events = [own, {"kind": "phase", "subject": "", "text": drowning, "cells": ["bec"]}, *rests, *moves]
        scene["log"] = [{"step": 0, "events": [old]}, {"step": scene["step"], "events": events}]
        scene["proposal"] = {"what": "undo", "by": "red", "waiting": ["green"], "text": "red asks to start again."}

    page = visit(table.url, altered(busy_round))
    page.locator("#prompt h2").wait_for()
    for size in (PHONE, DESKTOP):
        page.set_viewport_size(size["viewport"])
        page.evaluate("new Promise(requestAnimationFrame)")
        for selector in ("#stage > svg", ".shared", ".question", "#prompt button", ".proposal", "#news .notable"):
            assert in_view(page.locator(selector)), (size, selector)
        assert in_view(page.locator("#news").get_by_text("red steps to d29."))
        assert page.locator("#news .notable").all_inner_texts() == [drowning]
        assert page.locator("#stage > svg").bounding_box()["height"] > 250
    assert in_view(page.locator(".seat")) and in_view(page.locator("#stepper"))
    rest_count = 8  # more than fit
    page.set_viewport_size(PHONE["viewport"])
    page.reload()
    page.locator("#news .grave").wait_for()
    assert in_view(page.locator("#news .grave"))


def test_the_far_player_sees_the_board_turned_and_labels_upright(site, visit):
    page = visit(site.table("breakthrough", apart=True).links()["black"].url)
    page.locator("#prompt h2").wait_for()

    def a1_is_on_top():
        return cell(page, "a1").bounding_box()["y"] < cell(page, "a8").bounding_box()["y"]

    assert a1_is_on_top()
    upright = "(all) => all.length > 60 && all.every((each) => each.getCTM().a > 0)"
    assert page.locator("#stage :is(text, [data-piece])").evaluate_all(upright)
    page.get_by_role("button", name="Turn the board").click()
    assert not a1_is_on_top()
    page.reload()
    assert not a1_is_on_top()


def test_a_click_on_a_column_drops_a_piece_only_where_pieces_fall(site, visit):
    table, page = opened(site, visit, "connect_four", ["drop d1"])
    revision = table.look()["revision"]
    cell(page, "d6").click()
    at_revision(page, revision + 1)
    assert table.moves() == ["drop d1", "drop d2"]

    table, page = opened(site, visit, "reversi")
    legal = page.locator(".cell.legal").first.get_attribute("data-cell")
    cell(page, legal[0] + "8").click()
    assert table.moves() == []


def test_up_and_down_visit_every_row_of_hexagons(site, visit):
    page = visit(site.table("hex").url)
    page.locator('.legal[data-cell="c3"]').focus()
    visited = []
    for key in ("ArrowUp", "ArrowUp", "ArrowDown", "ArrowDown"):
        page.keyboard.press(key)
        visited.append(page.locator(":focus").get_attribute("data-cell"))
    assert [name[1] for name in visited] == ["4", "5", "4", "3"] and visited[-1] == "c3"


def test_a_move_on_the_board_waits_for_its_last_cell(site, visit):
    table, page = opened(site, visit, "backgammon", ["opening_roll 4 1"])
    revision = table.look()["revision"]
    cell(page, "p13").click()
    expect(page.locator(".cell.legal")).to_have_attribute("data-cell", "p9")
    assert table.look()["revision"] == revision
    cell(page, "p9").click()
    at_revision(page, revision + 1)
    assert table.moves()[1:] == ["move p13 p9"]


def test_looking_back_changes_nothing(site, visit):
    moves = ["insert north", "rotate outer", "insert east", "rotate outer"]
    hints = []

    def hold_hints(page):
        page.route(lambda url: "/hint" in url, lambda route: hints.append(route))

    table, page = opened(site, visit, "rings", moves, before=hold_hints)
    page.get_by_role("button", name="Hint").click()
    expect(page.locator('[data-key="hint"]')).to_have_text("Thinking…")
    for size in (DESKTOP, PHONE):
        page.set_viewport_size(size["viewport"])
        page.get_by_role("button", name="Step back").hover()
        for step in (3, 2):
            page.mouse.down()
            page.mouse.up()
            expect(page.locator(".count")).to_have_text(f"{step} / 4")
        if size is DESKTOP:
            hints[0].fulfill(json={"revision": table.look()["revision"], "move": "insert west", "remark": ""})
            expect(page.locator('[data-key="hint"]')).to_have_text("Hint")
            assert page.locator(".hinted, .note.hint").count() == 0
        page.keyboard.press("u")
        page.get_by_role("button", name="Forward to now").click()
        expect(page.locator(".count")).to_have_text("4 / 4")
    assert table.moves() == moves


def test_new_dice_stay_hidden_while_all_look_at_the_lifted_cups(site, visit):
    table = site.table("liars_dice", options={"dice": 2})
    face = table.moves()[0].split()[1]
    table.play(f"bid 1 {face}")
    page = visit(table.url)
    page.get_by_role("button", name="I am blue").click()
    page.click('[data-action="challenge"]')
    expect(page.locator("#prompt h2")).to_have_text("Pass the screen to blue")
    expect(page.get_by_role("img", name="hidden die")).to_have_count(3)
    page.get_by_role("button", name="I am blue").click()
    expect(page.get_by_role("img", name="hidden die")).to_have_count(2)


def test_drawing_a_card_needs_no_new_claim(site, visit):
    table = site.table("crazy_eights")
    player = table.look()["to_move"]
    page = visit(table.url)
    page.get_by_role("button", name=f"I am {player}").click()
    page.click('[data-action="draw"]')
    at_revision(page, 1)
    expect(page.locator("#prompt h2")).to_have_text(f"{player} to move")


def test_a_button_shows_all_the_dice_that_it_spends(site, visit):
    rolls = ["first green", "roll 1", "roll 4", "roll 5", "omen calm", "pick bec"]
    game = load_game("mont_saint_michel_maths", 2, {"subtract": True})
    table = site.upload(Record(game, dict.fromkeys(game.players, "human"), SEED, rolls).to_bytes())
    page = visit(table.url)
    target = next(move.split()[1] for move in table.look()["moves"] if re.fullmatch(r"step \w+ 1", move))
    cell(page, target).click()
    pair = page.locator('[data-action="pair"]').get_by_role("img")
    assert [die.get_attribute("aria-label") for die in pair.all()] == ["4", "5"]
    assert not re.search(r"_|(^|\s)\?", page.locator("#prompt").inner_text())


@pytest.mark.parametrize("motion", ["no-preference", "reduce"])
def test_pieces_travel_along_a_ring_that_turns(site, visit, motion):
    moves = ["insert north", "rotate outer", "insert north", "rotate outer", "insert north"]  # white, red, white
    table, page = opened(
        site, visit, "rings", moves, before=lambda page: page.add_init_script(RECORD_FLIGHTS), reduced_motion=motion
    )
    revision = table.look()["revision"]
    click_move(page, "rotate outer")
    at_revision(page, revision + 1)
    flights = page.evaluate("flights")
    assert len(flights) == (0 if motion == "reduce" else 3)
    for points in flights:
        radii = [abs(complex(*point)) for point in points]
        assert len(points) > 2 and max(radii) - min(radii) < 1 and points[0] != points[-1]
    expect(page.locator(".flight")).to_have_count(0)


def test_a_piece_slides_from_its_old_cell_and_a_lit_one_shows_its_light(site, visit):
    places = [
        "a1",
        "a4",
        "d1",
        "g1",
        "b2",
        "d2",
        "f2",
        "b4",
        "c4",
        "c3",
        "d3",
        "e3",
        "e4",
        "f4",
        "g4",
        "c5",
        "d5",
        "e5",
    ]
    moves = [f"place {name}" for name in places]
    table, page = opened(
        site, visit, "nine_mens_morris", moves, before=lambda page: page.add_init_script(RECORD_FLIGHTS)
    )
    light, man = (
        page.locator(f'[data-cell="g4"] {part}').evaluate(WIDTH) for part in (".legal-outline", "[data-piece]")
    )
    assert light > man + 4
    revision = table.look()["revision"]
    click_move(page, "move g4 g7")
    at_revision(page, revision + 1)
    centre = "(hit) => { const box = hit.getBBox(); return [box.x + box.width / 2, box.y + box.height / 2]; }"
    assert page.evaluate("flights") == [[pytest.approx(cell(page, at).evaluate(centre), abs=1) for at in ("g4", "g7")]]


def test_overlapped_cards_keep_their_numbers_apart(site, visit):
    page = visit(site.table("goofspiel", ["human", "random"]).url, **PHONE)
    page.locator(".hand").first.wait_for()
    clear = """(cards) => cards.length > 20 && cards.every((card) => {
      const next = card.nextElementSibling?.getBoundingClientRect();
      const sameLine = next && next.left > card.getBoundingClientRect().left;
      const ends = [...card.querySelectorAll("text")].map((text) => text.getBoundingClientRect().right);
      return !sameLine || Math.max(...ends) < next.left;
    })"""
    assert page.locator(".hand .thing").evaluate_all(clear)


def test_an_unfinished_table_stays_listed_and_the_rules_come_before_the_game(site, visit):
    page = visit(site.table("mont_saint_michel_quick", ["human", "random"], options={"draw_first": False}).url, **PHONE)
    page.locator("#prompt h2").wait_for()
    whole = "(name) => name.scrollWidth <= name.clientWidth && name.scrollHeight <= name.clientHeight + 2"
    assert page.locator("#title").evaluate(whole)
    page.evaluate("""async () => {
      const { rememberTable } = await import("/static/storage.js");
      for (let n = 0; n < 20; n++) rememberTable(`t${n}`, { title: "Other", finished: n % 2 === 0 });
    }""")
    only_game("rings")(page)
    page.goto(site.address)
    expect(page.locator("#recent li")).to_have_count(1 + 10 + 6)
    entry = page.locator("#recent li", has_text="one pilgrim each")
    assert re.search(r"against black \(bot\)\n.*20\d\d", entry.inner_text())
    assert entry.locator("strong").evaluate(whole)
    page.click('[data-game="rings"]')
    page.get_by_role("button", name="How to play").click()
    expect(page.locator(".rulebook")).to_contain_text("innermost ring")
