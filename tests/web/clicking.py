"""Drives a page as a person would."""

PHONE = {"viewport": {"width": 390, "height": 720}}
DESKTOP = {"viewport": {"width": 1280, "height": 800}}

# What a person would click next for a move: a highlighted cell, gate or arrow, or else a button.
NEXT_CLICK = """([action, ...words]) => {
  const word = words[document.querySelector("#table").dataset.chosen];
  const button = `[data-action="${action}"]`;
  const selectors = [`.legal[data-cell="${word}"] .hit`, `.legal.gate[data-word="${word}"] .hit`,
                     `${button}[data-choice="${word}"]`, `${button}.action`];
  const target = selectors.map((selector) => document.querySelector(selector)).find(Boolean);
  target.scrollIntoView({ block: "nearest" });
  const { x, y, width, height } = target.getBoundingClientRect();
  return [x + width / 2, y + height / 2, document.querySelector("#prompt").textContent];
}"""


def expect(locator):
    from playwright.sync_api import expect

    return expect(locator)


def at_revision(page, revision):
    page.locator(f'#table[data-revision="{revision}"]').wait_for()


def only_game(name):
    """Has the start page list one game, which is much quicker than drawing them all."""

    def answer(route):
        route.fulfill(json=route.fetch().json() | {"games": [name]})

    return lambda page: page.route("**/api/games", answer)


def click_move(page, move):
    revision = page.evaluate("document.querySelector('#table').dataset.revision")
    for _ in move.split():
        x, y, before = page.evaluate(NEXT_CLICK, move.split())
        page.mouse.click(x, y)
        now = page.evaluate("[document.querySelector('#prompt').textContent, document.querySelector('#table').dataset]")
        if now[0] == before or now[1]["revision"] != revision:  # the move has been sent
            break
