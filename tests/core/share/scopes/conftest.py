import time

import pytest

from core.api import Memory
from core.health import configuring
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.records import Actor, Origin
from core.recall import changes, moments, openings
from core.recall.page import Request
from core.recall.search.answers import Query
from core.share.scopes import linking, outer
from tests.scratch import make_repository


class Place:
    """A repository. Each call opens its memory anew, as each command and hook does."""

    def __init__(self, folder, home=None):
        self.folder, self.home = make_repository(folder), home and str(home)
        self.warnings = []

    def do(self, work, actor=None):
        with Memory(self.folder, self.home, actor) as memory:
            try:
                return work(memory)
            finally:
                self.warnings = memory.warnings

    def note(self, text, **fields):
        return self.do(lambda memory: memory.write(Draft(text, **fields))).entry.id

    def digest(self, **request):
        return self.do(lambda memory: changes.digest_for(memory.ws, Request(**request)))

    def search(self, text, **query):
        return self.do(lambda memory: memory.search(Query(text, **query)))

    def found(self, text, **query):
        return [(hit.entry.scope, hit.entry.record.text) for hit in self.search(text, **query).hits]

    def texts(self, scope=None, **options):
        found = self.do(lambda memory: outer.entries(memory.ws, scope, **options))
        return [entry.record.text for entry in found]

    def in_session(self, work, session="s1"):
        return self.do(work, Actor(Origin.HOOK, "claude", session, unattended=True))

    def start(self, source="startup", session="s1"):
        return self.in_session(
            lambda memory: openings.session_start(memory.ws, source, 9000), session
        )

    def recall(self, prompt, session="s1"):
        return self.in_session(lambda memory: moments.prompt(memory.ws, prompt, 9000), session)

    def say(self, prompt, session="s1"):
        self.in_session(lambda memory: Capture(memory.ws).prompt(prompt, tells=True), session)

    def link(self, other):
        return self.do(lambda memory: linking.link(memory.ws, str(other.folder)))

    def configure(self, name, value, layer=None):
        return self.do(lambda memory: configuring.configure(memory.ws, name, value, layer))

    def settle(self):
        """Until the outer stores' cards are made, which waits for file times to move on."""
        for _ in range(3):
            time.sleep(0.03)
            self.digest()


@pytest.fixture
def place(tmp_path, home):
    return lambda name, home=None: Place(tmp_path / name, home)


@pytest.fixture
def shop(place):
    return place("shop")


@pytest.fixture
def blog(place):
    return place("blog")


@pytest.fixture
def handbook(place):
    return place("handbook")


@pytest.fixture
def holding():
    """The files under a folder that have this word in them."""
    return lambda folder, word: sorted(
        path for path in folder.rglob("*") if path.is_file() and word.encode() in path.read_bytes()
    )
