"""Choosing several, and reading cards with data, in Chromium."""

from random import Random

import pytest

from gamedef.web.scene import choices
from tests.render.games import MARKET, MARKET_CARDS, played, text_of
from tests.web.clicking import DESKTOP, PHONE, at_revision, expect
from tests.web.serving import saved

TOUCH = PHONE | {"has_touch": True}
GEMS = {
    "types": {"gem": ["ruby", "jade", "opal"]},
    "state": {"bank": {"type": "bag of gem", "start": ["ruby", "ruby", "jade", "opal"]}},
    "actions": {
        "take": {"with": "gems in some(bank, 0..3) if not (jade in gems and opal in gems)"},
        "give": {"with": "n in 1..2, gems in some(bank, n)"},
        "mark": {"with": "at in some(row(4), 2..3)"},
        "place": {"with": "to in column(1)"},
        "join": {"with": "from in column(1), others in some(row(2) - from, 0..1)"},
        "wait": None,
    },
}


@pytest.fixture
def opened(site, visit, tmp_path):
    def opened(rules, moves=(), who=("human", "random"), **settings):
        (tmp_path / "game.yaml").write_text(text_of(**rules))
        table = site.upload(saved(tmp_path / "game.yaml", moves, who))
        page = visit(table.url, **settings)
        page.locator("#prompt h2").wait_for()
        return table, page

    return opened


def offering(*actions):
    return GEMS | {"turn": [{"choose": list(actions)}], "end": [{"when": "turns >= 9", "winner": "me"}]}


def card(page, name, row="market"):
    return page.locator(".row", has=page.get_by_text(row, exact=True)).get_by_role("button", name=name).first


def expect_move(page, text):
    expect(page.locator("#log .move").first).to_have_text(text)


# Clicks each move's singles in order and its items backwards, and returns the moves that came out wrong.
UNREACHABLE = """async (positions) => {
  const { MoveBuilder } = await import("/static/builder.js");
  return positions.flatMap(({ actions, moves }) => moves.filter((move) => {
    const [builder, [action, ...words]] = [new MoveBuilder(structuredClone(actions), moves), move.split(" ")];
    const group = () => builder.groups.find((each) => each.action === action);
    const click = (word) => builder.click(group().parameter?.cell && word ? { word } : { action, word });
    for (let clicks = 0; !group().selection; clicks++) {
      const found = click(words[builder.chosen.length]);
      if (found || clicks > words.length) return found !== move;
    }
    for (const word of words.slice(builder.chosen.length).reverse()) {
      if (!group().words.has(word) || click(word)) return true;
    }
    return group().selection.whole?.text !== move;
  }));
}"""


def test_every_selection_can_be_clicked_among_any_other_actions(site, visit):
    rng, names = Random(1), list(GEMS["actions"])
    offers = [names, *([name] for name in names), *(rng.sample(names, 2) for _ in range(6))]
    positions = [choices(played(**offering(*actions))) for actions in offers]
    assert visit(f"{site.address}/table/none").evaluate(UNREACHABLE, positions) == []


def test_copies_from_a_bag_are_chosen_and_unchosen(opened):
    _, page = opened(offering("take"))
    lit, prompt = page.locator("#prompt .lit"), page.locator("#prompt")
    ruby, jade, opal = (page.get_by_role("button", name=f"take {gem}") for gem in ("ruby", "jade", "opal"))
    expect(lit).to_have_text(["ruby", "ruby", "jade", "opal"])
    expect(page.locator(".confirm")).to_have_text("Choose none")
    jade.click()
    expect(lit).to_have_text(["ruby", "ruby"])
    opal.click()
    expect(page.locator(".why-not")).to_contain_text("You cannot choose opal now.")
    expect(page.locator(".why-not")).to_contain_text("jade in gems and opal in gems")
    ruby.last.click()
    assert [each.get_attribute("aria-pressed") for each in ruby.all()] == ["false", "true"]
    ruby.first.click()
    expect(prompt).to_contain_text("Choose 0 to 3: 3 chosen")
    opal.click()
    expect(page.locator(".why-not")).to_contain_text("No more than 3 can be chosen.")
    jade.click()
    opal.click()
    page.get_by_role("button", name="Confirm").click()
    expect_move(page, "black: take ruby, ruby and opal")
    page.get_by_role("button", name="Choose none").click()
    expect(page.locator("#log .move").nth(2)).to_have_text("black: take nothing")


def test_an_earlier_parameter_then_items_by_keyboard(opened):
    table, page = opened(offering("give"))
    page.get_by_role("button", name="give 2").focus()
    for key in ("Enter", "Tab", "Tab", "Tab", "Space"):
        page.keyboard.press(key)
    expect(page.locator(".confirmation")).to_have_text("ConfirmChoose 2: 1 chosen")
    expect(page.get_by_role("button", name="Confirm")).to_be_disabled()
    for key in ("Shift+Tab", "Enter", "Tab", "Tab", "Enter"):
        page.keyboard.press(key)
    expect(page.locator("#log .move")).to_have_count(2)
    assert table.moves()[0] == "give 2 jade opal"


def test_cells_are_chosen_in_any_order_and_marked(opened):
    table, page = opened(offering("mark"), who=("human", "human"))
    for name in ("e4", "a4", "c4", "a4", "b3"):
        page.locator(f'[data-cell="{name}"] .hit').click()
    expect(page.locator(".why-not")).to_contain_text("You cannot choose b3 now.")
    expect(page.locator(".chip")).to_have_text(["e4", "c4"])
    page.locator('[data-cell="e4"]').focus()
    page.keyboard.press("Enter")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Confirm").click()
    expect(page.locator(".cell.last title")).to_have_text(["c4, last move", "f4, last move"])
    assert table.moves() == ["mark c4 f4"]


def test_a_hint_leads_through_its_items_among_thousands_of_moves(opened):
    many = {"board": None, "components": None, "actions": {"place": {"with": "ns in some(1..32, 3)"}}}
    table, page = opened(many, who=("human", "human"))
    scene = table.look()
    assert len(scene["moves"]) == 4960
    hint = {"revision": scene["revision"], "move": "place 2 17 31", "remark": ""}
    page.route(lambda url: "/hint" in url, lambda route: route.fulfill(json=hint))
    page.keyboard.press("h")
    for left in (["2", "17", "31"], ["2", "17"], ["2"], ["Confirm"]):
        expect(page.locator("button.hinted")).to_have_text(left)
        page.locator("button.hinted").last.click()
    at_revision(page, scene["revision"] + 1)
    assert table.moves() == ["place 2 17 31"]


def test_cards_that_are_half_chosen_outlast_anothers_pick(site, visit):
    links = site.table("hearts", ["human"] * 4, apart=True).links()
    page = visit(links["south"].url, **TOUCH)
    hand = page.locator(".viewer .playing-card")
    for at in (12, 0):
        hand.nth(at).tap(position={"x": 8, "y": 20})
    links["north"].play(links["north"].look()["moves"][0])
    expect(page.locator(".seat.active")).to_have_count(3)
    expect(page.locator("#prompt")).to_contain_text("Choose 3: 2 chosen")
    hand.nth(5).tap(position={"x": 8, "y": 20})
    chosen = {hand.nth(at).get_by_role("img").get_attribute("aria-label") for at in (0, 5, 12)}
    page.get_by_role("button", name="Confirm").tap()
    picked = page.locator(".picked").get_by_role("img")
    expect(picked).to_have_count(3)
    assert {each.get_attribute("aria-label") for each in picked.all()} == chosen


# Whether each face is within the window's width, with its title and attributes whole and in type of 11px or more.
READABLE = """(faces) => faces.every((face) => {
  const { left, right } = face.getBoundingClientRect();
  const isWhole = (part) => part.scrollHeight <= part.clientHeight + 1 && part.scrollWidth <= part.clientWidth + 1;
  const isLegible = (part) => part.checkVisibility() && parseFloat(getComputedStyle(part).fontSize) >= 11;
  const parts = [...face.querySelectorAll(".title, .pair")];
  return left >= 0 && right <= innerWidth && parts.length > 1 && parts.every(isWhole) && parts.every(isLegible);
})"""


def test_on_a_phone_a_tap_reads_a_card_and_plays_nothing(opened):
    table, page = opened(MARKET, **TOUCH)
    reader, faces = page.locator("#reader"), page.locator("#stage .face")
    assert faces.count() == 16 + 13 and faces.evaluate_all(READABLE)
    expect(card(page, "royal decree")).to_contain_text("×10")
    expect(page.locator(".face.lit .title")).to_have_text(["copper", "royal decree"])
    card(page, "ware c").tap()
    expect(reader).to_have_text("ware ccost 5sort wareWorth 3 at the end.")
    page.locator("#title").tap()
    expect(reader).to_be_hidden()
    card(page, "royal decree").tap()
    expect(reader).to_contain_text("Play another deed twice.")
    assert table.look()["step"] == 0
    reader.get_by_role("button", name="buy").tap()
    expect_move(page, "black: buy royal decree")
    expect(card(page, "royal decree")).to_contain_text("×9")
    for name in ("ware k", "copper", "ware b", "copper"):  # the third is one too many
        card(page, name, "hand").tap()
        expect(reader).to_contain_text(name)
    card(page, "ware b", "hand").tap()
    page.get_by_role("button", name="Confirm").tap()
    expect(page.locator("#log .move").nth(1)).to_have_text("black: burn ware b and ware k")


def test_the_mouse_and_the_keyboard_read_cards_whose_text_stays_text(opened):
    markup = "<img src=x onerror=alert(1)><b>bold"
    cards = MARKET_CARDS | {"ware_a": MARKET_CARDS["ware_a"] | {"about": markup}}
    sheet = {"with": "k in [copper, royal_decree]", "value": "k.cost"}
    rules = MARKET | {"components": {"cards": {"card": cards}}}
    _, page = opened(rules | {"display": {"show": {"market": "market", "price": sheet}}}, **DESKTOP)
    reader = page.locator("#reader")
    assert page.get_by_role("group", name="price").inner_text().replace(":", "").split() == [
        *("price", "copper", "0", "royal", "decree", "4")
    ]
    expect(card(page, "royal decree").get_by_text("Play another deed twice.")).to_be_visible()
    card(page, "ware a").click()
    expect(reader).to_contain_text(markup)
    expect(page.locator(".why-not")).to_contain_text("c.cost <= 4")
    assert page.locator("b, [onerror]").count() == 0
    page.mouse.move(0, 0)
    expect(reader).to_be_hidden()
    page.keyboard.press("Home")
    expect(reader).to_have_text("coppercost 0sort money")
    page.keyboard.press("ArrowRight")
    page.keyboard.press("Enter")
    expect_move(page, "black: buy royal decree")


def test_a_card_that_two_actions_take_asks_which(opened):
    actions = MARKET["actions"] | {"keep": {"with": "c in market"}}
    _, page = opened(MARKET | {"actions": actions, "turn": [{"choose": ["buy", "keep"]}]}, **DESKTOP)
    card(page, "ware a").click()
    expect(page.locator("#reader .choice")).to_have_text(["keep"])
    page.keyboard.press("Escape")
    card(page, "copper").click()
    expect(page.locator("#reader .choice")).to_have_text(["buy", "keep"])
    page.locator("#reader").get_by_role("button", name="keep").click()
    expect_move(page, "black: keep copper")
