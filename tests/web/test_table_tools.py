"""The pages in Chromium, beyond making moves: resigning, secrets, why not, requests, picks and warnings."""

from tests.web.clicking import PHONE, expect, only_game
from tests.web.serving import COUNTING, saved, serving

PAIRS = """\
name: Pairs
players: [ann, bob, cy]
state:
  total: {type: int, per: player}
actions:
  take:
    with: n in 1..3, m in 4..5
    do: total[me] += n * m
turn:
  - {choose: take, by: players, together: true}
end:
  - {when: turns >= 3, winner: draw}
"""


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.click()


def test_resigning_says_first_what_will_happen(site, visit):
    page = visit(site.table("tic_tac_toe").url)
    press(page, "Resign")
    expect(page.locator("dialog")).to_contain_text("The game ends, and the other player wins.")
    press(page, "nought resigns")
    expect(page.locator("#prompt h2")).to_have_text("Game over: cross wins (nought resigned).")
    expect(page.locator("#news .note")).to_have_text("nought resigns")

    links = site.table("totem", ["human"] * 3, apart=True).links()
    page.goto(links["blue"].url)
    press(page, "Resign")
    expect(page.locator("dialog")).to_contain_text("A bot takes your seat")
    press(page, "Resign")
    expect(page.locator("#prompt")).to_contain_text("A bot plays for you now.")
    expect(page.locator(".seat:has(.resigned) h2")).to_have_text("blue")
    assert page.get_by_role("button", name="Resign").count() == 0
    press(page, "Start again")
    expect(page.locator(".proposal")).to_contain_text("Waiting for red and yellow.")
    press(page, "Withdraw")
    expect(page.locator(".remark")).to_have_text("blue no longer asks.")


def test_a_showdown_turns_the_cards_up_a_fold_is_one_click_from_them_and_both_ask_to_play_again(site, visit):
    page = visit(site.upload(saved("kuhn_poker", ["deal jack", "deal king", "check", "check"])).links()[""].url)
    theirs = page.locator('.seat[aria-label="dealer"]').get_by_role("img", name="king")
    expect(theirs).to_be_visible()

    links = site.upload(saved("kuhn_poker", ["deal jack", "deal king", "bet", "fold"]), apart=True).links()
    page.goto(links["opener"].url)
    expect(page.locator("#prompt .primary")).to_have_text("Show what was hidden")
    assert theirs.count() == 0
    page.click("#prompt .primary")
    expect(theirs).to_be_visible()
    links["dealer"].post("restart").raise_for_status()
    expect(page.locator(".proposal")).to_contain_text("dealer asks to start again.")
    press(page, "Play again")
    page.click('[data-action="check"]')
    links["dealer"].until(lambda scene: scene["moves"])
    links["dealer"].play("check")
    expect(page.locator("#prompt .primary")).to_have_text("Show what was hidden")


def test_anything_unlit_says_why_at_any_table(site, visit):
    page = visit(site.upload(saved("checkers", ["move c3 d4", "move f6 e5"])).url, **PHONE)
    page.click('[data-cell="g3"] .hit')
    expect(page.locator(".why-not")).to_contain_text("You cannot choose g3 now.")
    expect(page.locator(".why-not small")).to_contain_text("not can(jump) does not hold (checkers.yaml:")
    page.keyboard.press("Escape")
    expect(page.locator(".why-not")).to_have_count(0)

    page.goto(site.upload(saved("rings", ["insert north"])).url)
    board = page.locator("#stage > svg").bounding_box()
    page.locator('.arrow[data-word="inner"]').first.dispatch_event("click")
    expect(page.locator(".why-not")).to_contain_text("rotate: ring[r] & occupied does not hold")
    page.click('.gate[data-word="east"] .hit')
    expect(page.locator(".why-not")).to_contain_text("You cannot choose east now.")
    assert page.locator("#stage > svg").bounding_box() == board


def test_a_pick_is_made_out_of_turn_and_outlasts_the_others(site, visit, tmp_path):
    (tmp_path / "pairs.yaml").write_text(PAIRS)
    links = site.upload(saved(tmp_path / "pairs.yaml"), apart=True).links()
    page = visit(links["cy"].url)
    expect(page.locator("#prompt h2")).to_have_text("Your move")
    assert page.title() == "● Pairs"
    page.click('[data-choice="2"]')
    links["ann"].play("take 1 4")
    expect(page.locator(".seat.active h2")).to_have_text(["bob", "cy"])
    page.click('[data-choice="5"]')
    expect(page.locator("#prompt h2")).to_have_text("Waiting for bob")
    assert page.locator(".picked").inner_text().split() == ["You", "chose:", "take", "2", "5"]
    assert page.title() == "Pairs"
    links["bob"].play("take 1 4")
    expect(page.locator("[data-choice]")).to_have_text(["1", "2", "3"])
    expect(page.locator("#news .event")).to_contain_text(["ann: take 1 4", "bob: take 1 4", "cy: take 2 5"])


def test_the_form_warns_of_settings_that_leave_no_game_and_of_a_wrong_file(site, visit):
    page = visit(site.address, only_game("mont_saint_michel"))
    page.locator("[data-game]").wait_for()
    page.set_input_files("#file", {"name": "notes.json", "mimeType": "application/json", "buffer": b"Dear all"})
    expect(page.locator("dialog .error")).to_contain_text("That file is not a saved game. Choose a file that")
    press(page, "Close")
    page.click("[data-game]")
    for levels in ("1", "01"):
        page.fill('[name="option-dry_levels"]', levels)
        expect(page.locator(".setup .warning")).to_have_count(0)
        press(page, "Start the game")
        expect(page.locator(".setup .warning")).to_contain_text("is over before anyone can move")
    press(page, "Play anyway")
    expect(page.locator("#prompt h2")).to_contain_text("all drowned")


def test_a_designer_sees_warnings_and_the_move_that_an_edit_forbids(tmp_path, counting, visit):
    with serving(tmp_path / "data", counting) as site:
        table = site.table("counting")
        table.play("add 1", "add 3")
        page = visit(table.url, **PHONE)
        page.locator("#prompt h2").wait_for()
        counting.write_text(COUNTING.replace("goal: 20", "goal: 20\n  gaol: 2").replace("1..3", "1..2"))
        expect(page.locator(".notice")).to_contain_text("Move 2 (bob: add 3) can no longer be played: 3 is not in")
        expect(page.locator("#warnings pre")).to_contain_text("gaol")
        page.wait_for_function("() => document.querySelector('#prompt').getBoundingClientRect().bottom <= innerHeight")
        page.goto(site.address)
        expect(page.locator("#warnings pre")).to_contain_text("gaol")
