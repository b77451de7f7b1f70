"""The app in process, the app on a loopback port, and a real browser that is watched."""

import os
import shutil
import threading

import pytest
from fastapi.testclient import TestClient
from playwright.sync_api import expect, sync_playwright

from core.model.records import Actor, Origin
from dashboard import server
from dashboard.app import create_app
from dashboard.gate import Gate
from dashboard.site import Site

_BROWSERS = ("chromium", "chromium-browser", "google-chrome")
CHROMIUM = os.environ.get("BACKSTORY_TEST_CHROMIUM") or next(
    filter(None, map(shutil.which, _BROWSERS)), None
)
_QUIET = ("--disable-background-networking", "--disable-component-update", "--disable-quic")
#: Long, because it only bounds a wait on a busy machine.
PATIENCE_MS = 20_000


@pytest.fixture
def memory(open_memory, project):
    """On the real clock, as the dashboard is."""
    return open_memory(project)


@pytest.fixture
def held(memory, open_memory, project, monkeypatch):
    """An agent whose writes wait for review."""
    memory.ws.create_store()
    monkeypatch.setenv("BACKSTORY_REVIEW", "required")
    return open_memory(project, Actor(Origin.AGENT, "claude", unattended=True))


@pytest.fixture
def site(project, home):
    return Site(str(project), str(home))


@pytest.fixture
def gate():
    return Gate(7420)


@pytest.fixture
def stranger(site, gate):
    """An in-process client that has no token."""
    with TestClient(create_app(site, gate), base_url="http://127.0.0.1:7420") as client:
        yield client


@pytest.fixture
def client(stranger, gate):
    stranger.headers["Authorization"] = f"Bearer {gate.token}"
    return stranger


# Not for the session: while Playwright runs, no other test can start an event loop.
@pytest.fixture(scope="module")
def browser(tmp_path_factory):
    if not (CHROMIUM and os.path.exists(CHROMIUM)):
        reason = "Chromium is not on PATH, and BACKSTORY_TEST_CHROMIUM does not name it."
        (pytest.fail if os.environ.get("BACKSTORY_REQUIRE_BROWSER") == "1" else pytest.skip)(reason)
    expect.set_options(timeout=PATIENCE_MS)
    env = {**os.environ, "HOME": str(tmp_path_factory.mktemp("browser"))}
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=_QUIET, env=env)


class Served:
    def __init__(self, site, port=0):
        self._listener = server.listen(port)
        self.gate = Gate(self._listener.getsockname()[1])
        self.address = f"http://127.0.0.1:{self.gate.port}"
        self._server = server.server_for(create_app(site, self.gate))
        self._thread = threading.Thread(target=self._server.run, args=[[self._listener]])
        self._thread.start()

    def stop(self):
        self._server.should_exit = True
        self._thread.join()
        self._listener.close()


@pytest.fixture
def served(site):
    running = Served(site)
    yield running
    running.stop()


@pytest.fixture
def complaints():
    """Console errors, script errors, dialogs and outside requests. A test must leave none."""
    heard = []
    yield heard
    assert heard == []


@pytest.fixture
def page(browser, served, complaints):
    """A tab that has followed the launch link."""
    context = browser.new_context(base_url=served.address, viewport={"width": 1200, "height": 700})
    context.set_default_timeout(PATIENCE_MS)
    tab = context.new_page()
    tab.on("console", lambda m: m.type in ("error", "warning") and complaints.append(m.text))
    tab.on("pageerror", lambda error: complaints.append(str(error)))
    tab.on("dialog", lambda dialog: (complaints.append(dialog.message), dialog.dismiss()))
    tab.on("request", lambda r: r.url.startswith(served.address + "/") or complaints.append(r.url))
    tab.goto(served.gate.launch_url)
    yield tab
    context.close()
