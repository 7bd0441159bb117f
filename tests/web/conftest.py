import os
import shutil

import pytest

from tests.web.serving import COUNTING, PATIENCE, serving


@pytest.fixture(scope="session")
def site(tmp_path_factory):
    with serving(tmp_path_factory.mktemp("tables")) as site:
        yield site


@pytest.fixture
def counting(tmp_path):
    (tmp_path / "counting.yaml").write_text(COUNTING)
    return tmp_path / "counting.yaml"


@pytest.fixture(scope="module")
def browser():
    def missing(what):
        (pytest.fail if os.environ.get("GAMEDEF_REQUIRE_BROWSER") == "1" else pytest.skip)(f"browser tests need {what}")

    try:
        from playwright.sync_api import expect, sync_playwright
    except ImportError:
        missing("Playwright, which is not installed")
    expect.set_options(timeout=PATIENCE * 1000)
    with sync_playwright() as playwright:
        names = ("chromium", "chromium-browser", "google-chrome", playwright.chromium.executable_path)
        if not (path := next(filter(None, map(shutil.which, names)), None)):
            missing("Chromium, which is not on PATH")
        browser = playwright.chromium.launch(executable_path=path)
        yield browser
        browser.close()


@pytest.fixture
def visit(browser):
    """Opens an address in a browser of its own. A script error or a breach of the page's policy fails the test."""
    contexts, errors = [], []

    def note(message):
        if message.type == "error" and not message.text.startswith("Failed to load resource"):
            errors.append(message.text)

    def visit(url, before=lambda page: None, **settings):
        contexts.append(browser.new_context(**{"viewport": {"width": 1100, "height": 760}} | settings))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE * 1000)
        page.on("pageerror", errors.append)
        page.on("console", note)
        before(page)
        page.goto(url)
        return page

    yield visit
    for context in contexts:
        context.close()
    assert not errors
