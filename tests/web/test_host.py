"""`serve --host`, on a loopback address that is not the default."""

import socket

import pytest

from tests.cli.driving import run
from tests.web.serving import command

HOST = "127.0.0.2"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    try:
        socket.create_server((HOST, 0)).close()
    except OSError:
        pytest.skip(f"this system has no address {HOST}")
    with command(tmp_path_factory.mktemp("host"), "--host", HOST) as site:
        yield site


def test_it_listens_there_alone_and_still_refuses_strangers(site):
    port = site.base_url.port
    assert site.address == f"http://{HOST}:{port}" and site.get("/").status_code == 200
    socket.create_server(("127.0.0.3", port)).close()  # this would fail if the server had taken every address
    assert site.get("/", headers={"host": f"rebound.example:{port}"}).status_code == 403
    assert site.get("/", headers={"origin": f"http://127.0.0.1:{port}"}).status_code == 403


@pytest.mark.parametrize("has_api", [False, True], ids=["no clipboard API", "clipboard API"])
def test_a_copied_link_can_be_pasted_and_played(site, visit, has_api):
    def as_over_plain_http(page):  # Chromium trusts every loopback address, and offers the API there
        if not has_api:
            page.add_init_script("delete Navigator.prototype.clipboard")

    table = site.table("tic_tac_toe", apart=True)
    page = visit(table.url, as_over_plain_http)
    assert page.evaluate("'clipboard' in navigator") == has_api
    page.get_by_text("These links work on this machine only").wait_for()
    page.locator('[data-key="copy cross"]').click()
    page.get_by_role("button", name="Copied").wait_for()
    page.evaluate("document.querySelector('dialog').append(document.createElement('textarea'))")
    page.press("textarea", "ControlOrMeta+V")
    pasted = page.input_value("textarea")
    assert pasted == f"http://{HOST}:{site.base_url.port}/table/{table.links()['cross'].token}"

    page.goto(pasted)
    page.locator('.legal[data-cell="b2"] .hit').click()
    page.locator('#table[data-revision="1"]').wait_for()
    assert table.moves() == ["place b2"]


def test_an_empty_host_is_not_taken_for_every_address():
    result = run("serve", "--port", 0, "--host", "")
    assert result.exit_code == 2 and "`--host` needs an address" in result.stderr
