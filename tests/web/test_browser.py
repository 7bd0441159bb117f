"""The pages, in Chromium."""

import json
import re
from random import Random

import gamedef
from gamedef.bots.seats import bot_factory
from gamedef.play.match import Match
from gamedef.play.records import Record
from gamedef.play.results import outcome
from gamedef.runtime.game import load_game
from gamedef.web.scene import choices
from tests.web.clicking import at_revision, click_move, expect, only_game
from tests.web.serving import COUNTING, SEED, Link, command, saved

PHONE = {"viewport": {"width": 360, "height": 740}, "has_touch": True, "color_scheme": "dark"}

# What a player reads, once the page shows that revision.
READ = """(revision) => {
  const texts = (selector) => [...document.querySelectorAll(selector)].filter((each) => each.checkVisibility())
    .map((each) => each.innerText ?? each.querySelector("title").textContent);
  return document.querySelector("#table").dataset.revision === String(revision) && {
    prompt: texts("#prompt")[0], question: texts(".question")[0], news: texts("#news .event"),
    result: texts("#prompt :is(h2, .why)").join(" "), marked: texts(".cell.marked"), legend: texts("#legend li"),
  };
}"""


def furthest_north(state, rng):
    """For a race: goes as far up the board as it can."""

    def height(move):
        rows = [
            12 if word == "mont" else int(word[1:])
            for word in move.plain_values
            if re.fullmatch(r"mont|[a-z]\d+", f"{word}")
        ]
        return rows[-1] - (rows[0] if len(rows) > 1 else 0) if rows else 0

    return max(state.moves(), key=lambda move: (height(move), rng.random()))


def shortest_win(game, choose):
    """The players' moves in the shortest of some games that is won."""
    games = []
    for attempt in range(6):
        match, rng = Match(Record(game, dict.fromkeys(game.players, "human"), SEED), bot_factory), Random(attempt)
        chosen, most = [], min((len(moves) for moves, _ in games), default=120)
        while match.state.to_move and len(chosen) < most:
            chosen += [str(choose(match.state, rng))] if match.waits_for_human else []
            match.play(chosen[-1] if match.waits_for_human else match.automatic_move()[0])
        if match.state.result and match.state.result.winners:
            games.append((chosen, match.state))
    return min(games, key=lambda found: len(found[0]))


def inwards(state, rng):
    return rng.choice([move for move in state.moves() if move.plain_values[0] in ("north", "inner")] or state.moves())


def short_race(state, rng):
    """A game of Totem in which yellow makes way."""
    game = """flip sun, move e1 e2, reveal flame, move f10 f8, move e2 e6, move d10 d7, move f1 f7, move d7 d9,
        move g1 g3, reveal leaf, move e10 i10, move e6 e10, move i10 h10, move d1 d8, reveal sun, move h10 h9,
        move g3 g9, move g10 i10, move f7 h7, move d9 f9, reveal flame, move d8 d10, move f9 f3, move g9 g10,
        move f3 d3, move h7 j7, move f8 c8, move j7 j10"""
    return game.split(",")[len(state.history())].strip()


def black_stays_ashore(state, rng):
    stops = [move for move in state.moves() if str(move) == "stop" and state.to_move == "black"]
    return stops[0] if stops else furthest_north(state, rng)


def play_to_the_end(site, visit, name, options, choose, rule):
    """Returns what was read before each move and at the end, and the last state. `rule` is in the rulebook."""
    moves, end = shortest_win(load_game(name, 2, options), choose)
    page = visit(site.address, only_game(name), reduced_motion="reduce")
    page.click(f'[data-game="{name}"]')
    if len(end.game.program.seating.counts) > 1:
        page.get_by_role("radio", name="2", exact=True).check()
        expect(page.locator(".setup select")).to_have_count(2)
    for option, value in options.items():
        page.fill(f'[name="option-{option}"]', str(value))
    page.select_option('[name="seat-1"]', "Person")
    page.get_by_role("button", name="Start the game").click()
    page.get_by_role("button", name="Read the rules").click()
    expect(page.locator(".rulebook")).to_contain_text(rule)
    page.keyboard.press("Escape")
    read = []
    for revision, move in enumerate([*moves, None]):
        read.append(page.wait_for_function(READ, arg=revision).json_value())
        if move:
            click_move(page, move)
    assert read[-1]["result"] == outcome(end)
    assert not [each for each in read if re.search(r"[_{}→]|(^|\s)\?", each["prompt"] + " ".join(each["news"]))]
    with page.expect_download() as download:
        page.get_by_role("button", name="Download").click()
    assert json.loads(download.value.path().read_text())["moves"] == end.history()
    return read, end


def test_rings_is_played_to_its_end_by_clicks(site, visit):
    read, end = play_to_the_end(site, visit, "rings", {}, inwards, "Get 3 of your pawns side by side")
    assert [each["question"] for each in read[:2]] == [
        "Through which gate do you push a pawn?",
        "Which ring do you turn?",
    ]
    assert read[2]["news"] == ["white pushes a pawn in through the north gate.", "white turns the outer ring."]
    [winner], last = end.result.winners, read[-1]
    assert f"{winner} has 3 pawns side by side on the innermost ring." in last["result"]
    assert len(last["marked"]) == 3
    assert all(re.fullmatch(rf"[a-h]4, .*{winner}.*won the game", title) for title in last["marked"])
    assert last["legend"][0] == "won the game"


def test_totem_is_played_to_its_end_by_clicks(site, visit):
    read, _ = play_to_the_end(site, visit, "totem", {}, short_race, "Red races to row 10, and yellow to")
    assert read[0]["question"] == "Which pawn do you slide?" and "tile is turned up, so no pawn" in read[0]["news"][0]
    assert read[1]["news"][-1] == "red slides a pawn from e1 to e2: a special cell."
    assert "Which symbol do you forbid?" in read[1]["prompt"] and "flame cells are now forbidden" in read[2]["news"][-1]
    assert "red is the first with all 4 pawns on the finishing line." in read[-1]["result"]
    assert [bool(re.fullmatch(r"[a-j]10, .*red.*won the game", title)) for title in read[-1]["marked"]] == [True] * 4


def test_mont_saint_michel_is_played_to_its_end_by_clicks(site, visit):
    game = "mont_saint_michel", {"pilgrims": 1}, black_stays_ashore, "on the shore (bec) with one pilgrim"
    read, _ = play_to_the_end(site, visit, *game)
    assert read[0]["question"] == "Which pilgrim walks?"
    news = [" ".join(each["news"]) for each in read]
    assert any("black rests, and gets a biscuit." in text for text in news)
    drowned = next(at for at, text in enumerate(news) if "The sea drowns black's pilgrim on the shore." in text)
    assert "floods next" in read[drowned - 1]["legend"] and not read[drowned - 1]["marked"]
    assert [title.split(", ")[0] for title in read[drowned]["marked"]] == ["bec"]
    assert read[drowned]["legend"][0] == "changed by the rules"
    assert any("black misses the turn: their pilgrim has drowned." in text for text in news)
    assert "green is the first to bring their pilgrim to the Mont." in read[-1]["result"]
    assert [title.split(", ")[0] for title in read[-1]["marked"]] == ["mont"]


# Makes each move with only the clicks that a page would offer, and returns those that came out wrong.
UNREACHABLE = """async (positions) => {
  const { MoveBuilder } = await import("/static/builder.js");
  return positions.flatMap(({ actions, moves }) => moves.filter((move) => {
    const [builder, [action, ...words]] = [new MoveBuilder(structuredClone(actions), moves), move.split(" ")];
    for (let clicks = 0; clicks <= words.length; clicks++) {
      const { parameter } = builder.groups.find((group) => group.action === action);
      const word = words[builder.chosen.length];
      const found = builder.click(parameter?.cell && builder.cells.has(word) ? { word } : { action, word });
      if (found) return found !== move;
    }
    return true;
  }));
}"""


def test_every_legal_move_can_be_clicked_together(site, visit):
    positions, rng = [], Random(SEED)
    for name in ("mont_saint_michel", "backgammon", "checkers", "liars_dice", "yacht", "crazy_eights"):
        state = load_game(name).start()
        for _ in range(100):
            if state.to_move not in (None, gamedef.CHANCE):
                positions.append(choices(state))
            state = state.play(rng.choice(state.moves())) if state.to_move else state
    assert any(len(position["actions"]) > 2 for position in positions)
    assert visit(f"{site.address}/table/none").evaluate(UNREACHABLE, positions) == []


def test_two_browsers_at_kuhn_poker(site, visit):
    host = visit(site.table("kuhn_poker", apart=True).url)
    heard, pages = {"opener": [], "dealer": []}, {}
    for player, responses in heard.items():

        def listen(page, responses=responses):
            page.on("requestfinished", lambda request: responses.append((request.url, request.response().text())))

        pages[player] = visit(host.get_by_label(f"Link for {player}").input_value(), listen)
    opener, dealer = pages.values()
    opener.click('[data-action="check"]')
    dealer.click('[data-action="bet"]')
    dealer.get_by_role("button", name="Download").click()
    expect(dealer.locator(".note.message")).to_contain_text("must wait for the end")
    dealer.get_by_role("button", name="Back to the start").click()
    dealer.get_by_role("button", name="Back to the game").click()
    opener.click('[data-action="fold"]')
    for page in pages.values():
        expect(page.locator("#prompt h2")).to_contain_text("dealer wins")

    deals = Link(site, opener.url.split("/")[-1]).moves()[:2]
    cards = dict(zip(heard, (deal.split()[1] for deal in deals), strict=True))
    rules = Link(site, host.url.split("/")[-1]).look()["rules"]  # which name the whole pack
    rules = json.dumps(rules, separators=(",", ":"))
    for player, other in (("opener", "dealer"), ("dealer", "opener")):
        text = "".join(body for _, body in list(heard[player])).replace(rules, "")
        assert re.search(rf"\b{cards[player]}\b", text) and not re.search(rf"\b{cards[other]}\b", text)
        assert pages[other].url.split("/")[-1] not in text


def test_an_edit_reloads_and_a_restart_is_ridden_out(tmp_path, counting, visit):
    with command(tmp_path, counting.name) as site:
        page = visit(site.address)
        page.select_option('[name="seat-1"]', "Person")
        page.get_by_role("button", name="Start the game").click()
        page.get_by_role("button", name="add 3").dblclick(delay=60)
        expect(page.locator("#log .move")).to_have_text(["ann: add 3"])

        counting.write_text(COUNTING.replace("1..3", "1..5"))
        expect(page.locator("[data-choice]")).to_have_count(5)
        counting.write_text(COUNTING.replace("total +=", "totl +="))
        expect(page.locator("#problem")).to_contain_text("did you mean `total`?")
        page.get_by_role("button", name="add 5").click()
        expect(page.locator("#log .move")).to_have_text(["ann: add 3", "bob: add 5"])
        counting.write_text(COUNTING.replace("1..3", "1..5"))
        expect(page.locator("#problem")).to_be_empty()

    expect(page.locator("#offline")).to_be_visible()
    page.get_by_role("button", name="add 1").click()
    with command(tmp_path, counting.name, port=int(site.address.rpartition(":")[2])):
        expect(page.locator("#log .move")).to_have_text(["ann: add 3", "bob: add 5", "ann: add 1"])
        expect(page.locator("#offline")).to_be_hidden()
        page.reload()
        expect(page.locator("#log .move")).to_have_count(3)


def test_keyboard_alone(site, visit):
    table = site.table("breakthrough", ["human", "random"])
    page = visit(table.url)
    at_revision(page, 0)
    focus, press = page.locator(":focus"), page.keyboard.press
    for _ in range(10):
        if not page.locator(".cell:focus").count():
            press("Tab")
    press("ArrowRight")
    origin = focus.get_attribute("data-cell")
    press("Enter")
    expect(page.locator(".chosen")).to_have_attribute("data-cell", origin)
    press("Escape")
    expect(page.locator(".chosen")).to_have_count(0)
    for revision, end, inward in ((2, "Home", "ArrowRight"), (4, "End", "ArrowUp")):
        press(end)
        press(inward)
        press("Enter")
        target = focus.get_attribute("data-cell")
        press("Space")
        at_revision(page, revision)
        assert table.moves()[-2].split()[-1] == target
        expect(page.locator(".cell.legal:focus")).to_have_count(1)  # back on the board after the bot's move
    press("[")
    expect(page.locator("#prompt h2")).to_have_text("After move 3 of 4")
    press("]")
    expect(page.locator("#prompt h2")).to_have_text("Your move")
    press("u")
    at_revision(page, 5)
    assert len(table.moves()) == 2
    expect(page.locator(".cell.legal:focus")).to_have_count(1)


def test_one_phone_is_passed_round_with_an_uploaded_game(site, visit):
    page = visit(site.address, only_game("pig"), **PHONE)
    data = saved("kuhn_poker", ["deal jack", "deal king"])
    with page.expect_file_chooser() as chooser:
        page.get_by_role("button", name="Open a saved game").tap()
    chooser.value.set_files({"name": "game.json", "mimeType": "application/json", "buffer": data})
    page.get_by_role("button", name="Go on").tap()
    page.get_by_role("button", name="I am opener").click()
    expect(page.get_by_role("img", name="jack")).to_be_visible()
    assert page.evaluate("document.documentElement.scrollWidth") == 360
    page.click('[data-action="check"]')
    expect(page.locator("#prompt h2")).to_have_text("Pass the screen to dealer")
    assert not re.search(r"\b(jack|king)\b", page.content())
    page.get_by_role("button", name="I am dealer").click()
    expect(page.get_by_role("img", name="king")).to_be_visible()


def test_a_hint_is_marked(site, visit):
    page = visit(site.upload(saved("tic_tac_toe", ["place a1", "place a2", "place b1", "place b2"])).url)
    page.get_by_role("button", name="Hint").click()
    expect(page.locator(".overlay .hinted")).to_have_count(1)
    page.get_by_role("button", name="Play it").click()
    expect(page.locator("#prompt h2")).to_contain_text("cross wins")


def test_thousands_of_moves_and_text_that_looks_like_markup(site, counting, visit):
    markup = "<img src=x onerror=alert(1)></svg><b>bold"
    text = COUNTING.replace("n in 1..3", f"n in 1..4000, m in 1..3\n    about: {markup}").replace("Counting", markup)
    counting.write_text(text.replace("goal reached", markup) + f"about: {markup}\n")
    table = site.upload(saved(counting))
    page = visit(table.url)
    expect(page.locator("#title")).to_have_text(markup)
    assert page.locator("[data-choice]").count() < 200
    page.get_by_role("searchbox").fill("399")
    page.keyboard.press("Enter")
    page.get_by_role("button", name="Back", exact=True).click()
    page.get_by_role("searchbox").fill("3999")
    page.get_by_role("button", name="add 3999").click()
    page.get_by_role("button", name="add 2").click()
    expect(page.locator("#prompt h2")).to_contain_text(markup)
    page.get_by_role("button", name="Rules", exact=True).click()
    assert table.moves() == ["add 3999 2"] and page.locator("b, [onerror]").count() == 0
