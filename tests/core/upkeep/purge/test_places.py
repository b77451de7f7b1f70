"""A marker goes in by every way there is, and no byte of it outlasts the purge and its advice."""

import json
import os
import random
import re
import shlex
import time
from contextlib import closing
from pathlib import Path

import anyio
import mcp
import pytest

import core
from core.store import journal
from core.store.database import Database
from core.upkeep.purge import places, purging, tables
from core.worker.applying import work_off
from mcp_server.server import Server
from scripts.hooks.hook_run import HookRun
from tests.core.learn import talk
from tests.core.upkeep.steps import files_holding, note
from tests.scratch import Command, make_repository

#: Each module that writes files, with the names that it makes in the home or a store's folder.
WRITERS = {
    "health/checks": "failures.seen",
    "health/configuring": "config.toml",
    "health/notices": "failure.told wiring-claude.told reading.told",
    "health/stoppages": ".trial.0a1b2c3d.tmp",
    "learn/reflection/readers": "carried-claude",
    "learn/reflection/running": "reflection.calls",
    "lessons/watching": "watched",
    "llm/clients": "",
    "llm/ollama": "ollama-0.failed",
    "notes/offers": "offer",
    "project/files": "any.lock",
    "project/location": "folders repositories withheld links",
    "project/ownership": "project.json project.witness",
    "project/sessions": "sessions off",
    "project/settings": "user.settings.cache",
    "recall/given": "given given.purged",
    "recall/prepared": "prepared-0",
    "recall/search/providers/asking": "indexkit.slow",
    "recall/search/providers/copies": "providers providers.erase",
    "recall/search/providers/mempalace": "providers",
    "share/outgoing": ".backstory",
    "share/scopes/cards": "card",
    "share/scopes/following": ".backstory",
    "share/scopes/twins": "moves proposed",
    "store/database": "memory.db memory.db.made",
    "store/failures": "failures.log failures.told",
    "store/guard_list": "guards.json",
    "store/journal": "backlog backlog.lock hooks.lock",
    "store/logs": "activity.log.1 failures.log.1",
    "store/tombstones": "purges.jsonl purges.linked.jsonl",
    "store/workspace": "activity.log",
    "upkeep/backups": "backups backups.elsewhere",
    "upkeep/schedule": "upkeep.json",
    "worker/noting": "activity.log",
}
WRITES = re.compile(
    r"write_atomically\(|logs\.append\(|\.write_(text|bytes)\(|O_CREAT|copyfile\("
    r"""|open\(.*, "[wax]b?"[,)]"""
)


def test_every_table_is_on_the_list():
    with closing(Database(None)) as db:
        assert [name for name in tables.names(db) if not places.of_table(name)] == []


def test_every_module_that_writes_files_has_them_on_the_list():
    top = Path(core.__file__).parent
    writing = (path for path in top.rglob("*.py") if WRITES.search(path.read_text("utf-8")))
    found = {path.relative_to(top).with_suffix("").as_posix() for path in writing}
    assert found - WRITERS.keys() == set()
    assert [name for name in " ".join(WRITERS.values()).split() if not places.of_file(name)] == []


def test_purge_reaches_entries_that_wait_in_the_journal_and_a_prepared_digest(memory):
    secret = "The vault phrase is kqvwxzbcd7 for now."
    id, project = note(memory, secret).id, memory.project
    who = {"host": "claude", "session": "s1", "at": memory.ws.now(), "branch": None}
    prompt = {"event": "prompt", "root": project.root, "text": f"Open the shop. {secret}", **who}
    journal.add(project.folder, "a", "s1", journal.QUIET, prompt)
    journal.add(project.folder, "b", "s1", journal.NOTES, {"notes": [["meta.put", ["x", secret]]]})
    Path(project.folder, "prepared-0").write_text(secret, encoding="utf-8")

    purging.purge(memory.ws, id)

    memory.close()
    assert (len(journal.waiting(project.folder)), files_holding(project.home, "kqvwx")) == (2, [])
    work_off(project, 60)
    assert journal.waiting(project.folder) == []
    assert "Open the shop" in memory.ws.db.value("SELECT text FROM records WHERE kind = 'episode'")


class World:
    """Two projects of one person. `blog` links to `shop`."""

    def __init__(self, top, seed):
        self.top, self.random = top, random.Random(seed)
        self.shop, self.blog = (Command(make_repository(top / name)) for name in ("shop", "blog"))
        self.marker = "".join(self.random.choices("bcdfghjkqvwxz", k=10)) + "7"
        shapes = ("{}", "The vault phrase is {} for now.", "Der Schlüssel für „Zürich“ ist {}.")
        self.text = shapes[seed % len(shapes)].format(self.marker)
        self.sessions = 0

    def hook(self, at, event, **payload):
        fields = {"session_id": f"s{self.sessions}", "cwd": str(at.folder), **payload}
        arguments, heard = [event, "--host", "claude"], []
        run = HookRun(arguments, os.environ, str(at.folder), heard.append, time.monotonic() + 600)
        with closing(run):
            assert run.read(json.dumps(fields).encode())
            run.perform(1.0)

    def tool(self, at, name, **arguments):
        async def call():
            async with mcp.Client(Server(str(at.folder))) as client:
                assert not (await client.call_tool(name, arguments)).is_error

        anyio.run(call)

    def quote(self):
        forms = (self.text, self.text.upper(), self.text.replace(self.marker, f"**{self.marker}**"))
        return self.random.choice((*forms, f"just {self.marker} really"))

    def holding(self):
        """The agent's transcripts are its own."""
        files = (p for p in self.top.rglob("*") if p.is_file() and p.suffix != ".transcript")
        return [p for p in files if self.marker.encode() in (bytes(p) + p.read_bytes()).lower()]


def a_session(world, at):
    world.sessions += 1
    world.hook(at, "session-start", source="startup")
    world.hook(at, "prompt", prompt=f"Open the vault. Always remember {world.quote()}")
    world.hook(at, "stop", last_assistant_message=f"{world.quote()}\n\nNext steps:\n- Lock it")
    world.hook(at, "session-end", reason="other")
    world.sessions += 1
    world.hook(at, "session-start", source="startup")


def a_transcript(world, at):
    world.sessions += 1
    talk.append(
        path := world.top / f"{world.sessions}.transcript",
        talk.user("Please fix the checkout page"),
        talk.tool("Bash", failed=True, command=f"./login {world.marker}"),
        talk.agent(f"I was told {world.quote()}"),
    )
    world.hook(at, "stop", transcript_path=str(path))


def commands(world, at):
    world.sessions += 1
    world.hook(at, "prompt", prompt="Unlock the vault")
    for command, error in ((f"./unlock {world.marker}", "no"), ("./check", world.quote())):
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        failure = {"hook_event_name": "PostToolUseFailure", "error": f"Exit code 1\nError: {error}"}
        world.hook(at, "after-command", **call, **failure)
    world.hook(at, "stop", last_assistant_message="It failed.")


def a_prompt_that_is_put_off(world, at):
    world.sessions += 1
    world.hook(at, "prompt", prompt=f"Look at this. {world.quote()} {'It is a long log. ' * 40}")


def searches(world, at):
    at("search", f"zebra giraffe okapi tapir {world.marker}", "--kind", "todo")
    world.tool(at, "memory_search", query=world.marker, kind="todo")
    world.tool(at, "memory_context", query=world.marker)


def an_agents_note(world, at):
    world.tool(at, "memory_note", content=f"Ops wrote {world.quote()}", tags=[world.marker])


def a_reason(world, at):
    id = at.json("note", f"Something else, number {world.random.random()}.")["id"]
    at("forget", id, "--reason", world.quote())


def an_import(world, at):
    row = json.dumps({"text": f"From the wiki: {world.quote()}"})
    (path := world.top / "rows.jsonl").write_text(row, encoding="utf-8")
    at("import", path)
    path.unlink()


def backups(world, at):
    at("backup")
    at("backup", world.top / f"{at.folder.name}.db")


WAYS = (
    a_session,
    a_transcript,
    commands,
    a_prompt_that_is_put_off,
    searches,
    an_agents_note,
    a_reason,
    an_import,
    backups,
)


def purge_as_advised(at, *arguments):
    """Purge, and do all that it says to do, but nothing else."""
    waiting, done = [arguments], set()
    while waiting:
        arguments = waiting.pop()
        said = at.json("forget", "--purge", "--yes", *arguments)
        place = arguments[:2] if arguments[0] == "--project" else ()
        for result in said.get("results", [said]):
            done.update(id[:8] for id in result["erased"])
        for result in said.get("results", [said]):
            advised = [(*place, *result["remains_in"])]
            for line in result["warnings"]:
                advised += map(shlex.split, re.findall("run: backstory forget --purge (.*)", line))
                for path in re.findall("It remains in (.*). If that must go too, delete", line):
                    Path(path).unlink(missing_ok=True)
            for words in advised:
                where = tuple(words[:2]) if "--project" in words else ()
                if ids := [id for id in words[len(where) :] if id[:8] not in done]:
                    done.update(id[:8] for id in ids)
                    waiting.append((*where, *ids))


@pytest.mark.parametrize(
    ("scope", "seed"), [("", 0), ("", 2), ("--personal", 1), ("--personal", 5), ("--share", 1)]
)
def test_no_byte_of_a_marker_outlasts_a_purge_and_its_advice(tmp_path, home, seed, scope):
    world = World(tmp_path, seed)
    shop, blog = world.shop, world.blog
    shop("note", "Prices are in cents.")
    blog("link", shop.folder)
    if scope == "--personal":
        shop("config", "set", "personal_folder", tmp_path / "first")
    id = shop.json("note", world.text, "--key", "vault", *scope.split())["id"]
    if scope == "--personal":
        shop("config", "set", "personal_folder", tmp_path / "second")
    for way in world.random.sample(WAYS, len(WAYS)):
        way(world, world.random.choice((shop, blog)) if scope else shop)
    assert len(world.holding()) > 3
    folders = [home, home / "personal", *home.glob("proj_*"), *home.glob("linked/*")]
    names = {name for folder in folders if folder.exists() for name in os.listdir(folder)}
    assert [name for name in names if not places.of_file(name)] == []

    purge_as_advised(shop, id)

    assert world.holding() == []
    for at in (shop, blog) if scope else (shop,):
        searches(world, at)
        world.hook(at, "prompt", prompt=f"As I said: {world.text} {'It is a long log. ' * 40}")
    assert world.holding() == []
