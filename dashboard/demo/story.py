"""Playing the demo's script, so that every page has something to show."""

from __future__ import annotations

import json
import shutil
import tempfile
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from core.api import Memory
from core.guards import refusals
from core.hosts.host import Payload
from core.learn.capture import Capture
from core.learn.reflection import answers, requests
from core.model.drafts import Draft
from core.model.errors import BadInput
from core.model.records import Action, Kind, Origin
from core.recall import moments, openings
from core.recall.search.answers import Query
from core.share.scopes import linking
from core.upkeep import backups, eviction
from dashboard.demo import script
from dashboard.demo.script import fact
from dashboard.demo.stage import Stage
from dashboard.site import Site

_HOST_CAP = 9_000


@contextmanager
def demo_site() -> Iterator[Site]:
    if shutil.which("git") is None:
        raise BadInput("The demo builds a small repository, so it needs git. Install git first.")
    with tempfile.TemporaryDirectory(prefix="backstory-demo-", ignore_cleanup_errors=True) as made:
        folder = Path(made).resolve()
        home = folder / "home"
        home.mkdir()
        (home / "config.toml").write_text('embedder = "none"\n', encoding="utf-8")
        stage = Stage(folder / "larder", home)
        _tell(stage)
        _tell_of_another(Stage(folder / "larder-mobile", home), stage)
        yield Site(str(stage.root), str(home), is_demo=True)


def _tell(stage: Stage) -> None:
    stage.put("shop/cart.py", script.CART)
    stage.put("shop/slots.py", script.SLOTS)
    stage.commit("Open the shop")
    for days, draft in script.FOUNDATIONS:
        _write(stage, days, draft)
    _write(stage, 42, script.GUARDED)
    _write(stage, 41, script.PERSONAL)
    _write(stage, 40, _retries("twice, a minute apart"))
    stage.commit("Record how payments are retried")
    stage.go_back(29)
    with stage.memory() as memory:
        eviction.prune(memory.ws, days=15, kind=Kind.NOTE)
    for session in script.SESSIONS:
        _replay(stage, session)
    _disagree(stage)
    # Learned late, so that "as of" and "known at" give different answers.
    _write(stage, 1, fact("checkout", "owned by", "payments team").replace(at=stage.days_ago(21)))
    _write(
        stage, 1, fact("delivery slots", "held for", "10 minutes").replace(at=stage.days_ago(-4))
    )
    with stage.memory() as memory:
        mistake = memory.write(Draft("The picking app only works in portrait.", Kind.GOTCHA))
        memory.act(mistake.entry.id, Action.FORGET, "That was one tablet's setting.")
    stage.put("shop/cart.py", script.CART_LATER)
    _work_today(stage)
    with stage.memory() as memory:
        backups.back_up(memory.ws)


def _tell_of_another(stage: Stage, first: Stage) -> None:
    """A second project, for the switcher and for the first to link."""
    _write(stage, 8, script.LINKED)
    stage.commit("Record how long old versions live")
    with first.memory() as memory:
        linking.link(memory.ws, str(stage.root))
    _write(stage, 3, Draft("The app must open with no network, in a cellar.", Kind.CONSTRAINT))
    _write(stage, 2, fact("mobile app", "supports", "Android 12 and later"))


def _write(stage: Stage, days_ago: float, draft: Draft) -> None:
    stage.go_back(days_ago)
    with stage.memory() as memory:
        memory.write(draft)


def _retries(how: str) -> Draft:
    return Draft(f"Retry a declined payment {how}.", Kind.DECISION, "payment retries", share=True)


def _disagree(stage: Stage) -> None:
    """Two branches change one shared decision, and are merged."""
    stage.git("checkout", "-b", "fraud-checks")
    stage.git("config", "user.name", "dev-b")
    _write(stage, 5, _retries("only when the customer asks, since banks flag repeats as fraud"))
    stage.commit("Stop retrying payments")
    stage.git("checkout", "main")
    stage.git("config", "user.name", "dev-a")
    _write(stage, 4, _retries("three times over a day, then release the delivery slot"))
    stage.commit("Retry payments for longer")
    stage.git("merge", "--no-edit", "fraud-checks")


def _replay(stage: Stage, session: script.Session) -> None:
    id = str(uuid.uuid4())
    stage.go_back(session.days_ago)
    stage.past_hook(
        "session-start", id, lambda m: openings.session_start(m.ws, "startup", _HOST_CAP)
    )
    with stage.memory(Origin.AGENT, id) as memory:
        for query in session.searches:
            memory.search(Query(query))
    for line, error in session.commands:
        stage.past_hook("after-command", id, partial(_run, line, error))
    for typed, reply in session.turns:
        stage.past_hook("prompt", id, partial(_prompt, typed))
        stage.past_hook("stop", id, partial(_reply, reply))
    with stage.memory(Origin.AGENT, id) as memory:
        for draft in session.saved:
            memory.write(draft)
        Capture(memory.ws).end()
        for request in requests.waiting(memory.ws)[:1] if session.lessons else ():
            answers.apply(memory.ws, json.dumps({"id": request["id"], "lessons": session.lessons}))


def _run(line: str, error: str, memory: Memory) -> str:
    if refusals.rule_on(memory.ws, Payload("claude", command=line)):
        return ""
    return moments.after_command(
        memory.ws, Capture(memory.ws).command(line, not error, error), _HOST_CAP
    )


def _prompt(typed: str, memory: Memory) -> str:
    given = moments.prompt(memory.ws, typed, _HOST_CAP)
    Capture(memory.ws).prompt(typed)
    return given


def _reply(reply: str, memory: Memory) -> str:
    Capture(memory.ws).turn(None, reply)
    return ""


def _work_today(stage: Stage) -> None:
    id = str(uuid.uuid4())
    stage.real_hook("session-start", id, source="startup")
    for typed, reply in script.TODAY:
        stage.real_hook("prompt", id, prompt=typed)
        stage.real_hook("stop", id, last_assistant_message=reply)
