"""How a real browser keeps the token, and that it hands it to nobody else."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from playwright.sync_api import expect

from tests.dashboard.filling import note


@pytest.fixture
def neighbour():
    """The address of another local server, and the headers of each request that it gets."""
    received = []

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            received.append(dict(self.headers))
            self.send_response(200)
            self.send_header("Content-Type", "text/html")
            self.end_headers()

        def log_message(self, *_arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        yield f"http://127.0.0.1:{server.server_port}/", received
        server.shutdown()


def test_nothing_that_another_local_server_gets_opens_the_dashboard(
    page, served, memory, neighbour, complaints
):
    address, received = neighbour
    note(memory, "The vault combination is in the red folder.")
    page.evaluate("address => location.assign(address)", address)
    page.wait_for_url(address)
    kept = page.evaluate("[document.cookie, document.referrer, name, localStorage.length]")
    assert kept == ["", "", "", 0]
    assert received and served.gate.token not in str(received)
    with httpx.Client(base_url=served.address, trust_env=False) as replay:
        for headers in received:
            sent = {n: v for n, v in headers.items() if not n.startswith(("Host", "Sec-"))}
            assert replay.get("/api/memories", headers=sent).status_code == 401
            assert "vault" not in replay.get("/memories", headers=sent).text
    page.close()
    assert all(complaint.startswith(address) for complaint in complaints)
    complaints.clear()


def test_reload_back_and_a_new_tab_stay_signed_in_and_keep_their_place(page, memory):
    for number in range(24):
        note(memory, f"Van {number} parks at bay {number}.")
    page.goto("/memories")
    link = page.get_by_role("link", name="Van 3 parks")
    link.scroll_into_view_if_needed()
    place = page.evaluate("scrollY")
    assert place > 0
    page.reload()
    page.wait_for_function("place => scrollY === place", arg=place)
    link.click()
    expect(page.locator("#text")).to_contain_text("Van 3")
    page.go_back()
    page.wait_for_function("place => scrollY === place", arg=place)
    with page.context.expect_page() as opened:
        link.click(modifiers=["ControlOrMeta"])
    expect(opened.value.locator("#text")).to_contain_text("Van 3")


def test_an_old_link_signs_nobody_in_and_nobody_out(page, browser, served, complaints):
    old = f"{served.address}/memories?token=earlier☃"
    with browser.new_context() as fresh:
        stranger = fresh.new_page()
        stranger.goto(old)
        expect(stranger.locator("#problem")).to_contain_text("backstory dashboard")
    page.goto(old)
    expect(page.get_by_role("heading", level=1)).to_have_text("Memories")
    assert page.url == f"{served.address}/memories"
    assert "401" in complaints.pop()
