"""Those who work on the project at once. Each plans from its own seed, a round at a time."""

import json
import os
import random
import re
import signal
import subprocess
import time
from contextlib import suppress

import httpx

from core.hosts.events import EVENTS
from core.text.redaction import redact
from tests.core.learn import talk
from tests.scratch import git
from tests.soak.ledger import WORDS, Write
from tests.soak.processes import PATIENCE, queued, started, workers_in

BRANCHES = ("main", "north", "south")
#: The only refusals that the run can earn: git took a folder or a file away mid-call, or a
#: reader kept a purge from finishing.
EXCUSED = re.compile(r"Cannot write \.backstory/|shared on another branch|bytes are still on disk")
#: Seconds for what a hook's own clock leaves out: starting Python, exiting, and a slow disk.
GRACE = 1.0


class Actor:
    #: The run goes on until each has done this many, so a slow machine tests no less.
    least_rounds = 2

    def __init__(self, name, seed, project, ledger):
        self.name, self.project, self.ledger = name, project, ledger
        self.chance = random.Random(f"{seed} {name}")
        self.rounds = 0
        self.usual_seconds = 0.5

    def command(self, *arguments, kill=False):
        """Its JSON, or None if it was killed before answering or was refused with an excuse."""
        began = time.monotonic()
        with started(self.project, *arguments, "--json") as process:
            # Most of a command's life goes on imports, and its write comes at the end.
            delay = self.usual_seconds * self.chance.uniform(0.6, 1.0) if kill else PATIENCE
            with process.killed_after(delay):
                out = process.communicate()[0]
            errors = process.complaints()
        self.ledger.count("commands")
        if process.died_of_the_kill and kill:
            self.ledger.count("kills of a command")
            with suppress(ValueError):
                return json.loads(out)
            return None
        self.usual_seconds = time.monotonic() - began
        if process.returncode:
            return self.refused(f"{arguments[0]} exited {process.returncode}: {errors}")
        return json.loads(out)

    def doomed_note(self, word, *options):
        """Its words must not read as a secret, or there would be nothing left to purge."""
        text = f"The cart client is called {word} for now"
        assert redact(text)[0] == text
        return self.command("note", text, *options)["id"]

    def refused(self, message):
        assert EXCUSED.search(message), message
        self.ledger.count("refusals")


class Agent(Actor):
    """Sends a server bursts of calls without waiting, and kills it inside the last burst."""

    least_rounds = 1

    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.notes = []

    def round(self):
        with started(self.project, "serve") as server:
            self.greet(server)
            for _ in range(self.chance.randint(3, 8)):
                assert self.hear(server, self.burst(server, 6)) == 0, server.complaints()
                # The server does its upkeep after a second of quiet.
                time.sleep(self.chance.choice([0, 0, 0.1, 1.2]))
            waiting = self.burst(server, 12)
            self.hear(server, waiting, self.chance.randint(1, 4))
            with server.killed_after(self.chance.random() * 0.02):
                unanswered = self.hear(server, waiting)
            assert (server.died_of_the_kill, server.complaints()) == (True, "")
        self.ledger.count("kills of a server")
        for _ in range(unanswered):
            self.ledger.count("calls cut off")

    def greet(self, server):
        client = {"name": "claude-code", "version": "1"}
        hello = {"protocolVersion": "2025-11-25", "capabilities": {}, "clientInfo": client}
        self.send(server, id="hello", method="initialize", params=hello)
        assert server.stdout.readline(), server.complaints()
        self.send(server, method="notifications/initialized")

    def send(self, server, **message):
        server.stdin.write(json.dumps({"jsonrpc": "2.0", **message}).encode() + b"\n")
        server.stdin.flush()

    def burst(self, server, size, plans=None):
        """What to do with the answer to each call, by the call's id."""
        usual = [self.note] * 5 + [self.fact, self.read] * 2 + [self.append] * 3 + [self.forget]
        waiting = {}
        for plan in self.chance.choices(plans or usual, k=size):
            tool, arguments, waiting[id := self.ledger.word()] = plan()
            params = {"name": tool, "arguments": arguments}
            self.send(server, id=id, method="tools/call", params=params)
        return waiting

    def hear(self, server, waiting, most=None):
        """Takes answers until there are no more, and returns how many are missing."""
        for _ in range(most or len(waiting)):
            if not (line := server.stdout.readline()).endswith(b"\n"):
                break
            reply = json.loads(line)
            settle, result = waiting.pop(reply["id"]), reply["result"]
            (self.refused if result.get("isError") else settle)(result["content"][0]["text"])
        return len(waiting)

    def id_in(self, answer):
        return re.search(r"(?:note|fact) ([a-z2-7]{8,})", answer)[1]

    def saved(self, answer, text, shared, **expected):
        write = Write(self.id_in(answer), text, shared, **expected)
        return self.ledger.acknowledged("a server", write)

    def note(self):
        text, shared = self.ledger.text(self.chance), self.chance.random() < 0.6
        # Sharing is on, so it takes no argument to share.
        arguments = {"content": text} if shared else {"content": text, "share": False}
        return "memory_note", arguments, lambda a: self.notes.append(self.saved(a, text, shared))

    def fact(self):
        """Agents on different branches give the same few subjects rival values."""
        subject, value = self.chance.choice(WORDS), self.ledger.word()
        text, either = f"{subject} port {value}", {"current", "superseded"}
        arguments = {"triple": [subject, "port", value]}
        return "memory_write", arguments, lambda a: self.saved(a, text, True, statuses=either)

    def append(self):
        """All agents add to one note, where a lost update would drop a line."""
        key, line = f"log {len(self.ledger.lines) // 40}", self.ledger.word()
        arguments = {"content": line, "key": key, "append": True, "share": False}
        return "memory_note", arguments, lambda _: self.ledger.lines.append((key, line))

    def forget(self):
        if not self.notes:
            return self.note()
        write = self.notes.pop(self.chance.randrange(len(self.notes)))
        write.statuses.add("forgotten")

        def forgotten(_answer):
            write.statuses = {"forgotten"}
            self.ledger.count("forgets")

        return "memory_forget", {"id": write.id}, forgotten

    def read(self):
        tool = self.chance.choice(["memory_search", "memory_context"])
        return tool, {"query": self.chance.choice(WORDS)}, lambda _: self.ledger.count("reads")


class Person(Actor):
    """Saves at the command line."""

    def round(self):
        for kill in (False, True):
            text, place = self.ledger.text(self.chance), self.chance.choice(["share", "private"])
            if done := self.command("note", text, f"--{place}", "--anchor", "cart.py", kill=kill):
                self.ledger.acknowledged("a command", Write(done["id"], text, place == "share"))


class Janitor(Actor):
    """Runs each kind of upkeep in turn. From the second turn on, some runs are killed."""

    CHORES = ("purge", "backup", "dedupe", "sync", "consolidate", "prune")
    least_rounds = len(CHORES)

    def round(self):
        chore = self.CHORES[self.rounds % len(self.CHORES)]
        kill = self.rounds >= len(self.CHORES) and self.chance.random() < 0.5
        if chore == "purge":
            word = self.ledger.word()
            id = self.doomed_note(word, "--private")
            if self.command("forget", "--purge", "--yes", id, kill=kill):
                self.ledger.purged.append((id, word))
        elif chore == "prune":
            self.command("prune", "--days", 0, "--kind", "episode", kill=kill)
        else:
            self.command(chore, kill=kill)
        self.ledger.count("upkeep runs")


class Host(Actor):
    """Fires every hook, as through one session, and kills one more."""

    least_rounds = 1

    def round(self):
        known = self.session()
        transcript = self.transcript(known["session_id"])
        self.hook("session-start", known, source="startup")
        for kill in (True, False):
            prompt = f"From now on, never mix {self.ledger.text(self.chance, 30)}"
            reply = f"Done. Next I will check {self.ledger.text(self.chance)}"
            self.hook("prompt", known, prompt=prompt)
            self.ledger.said.append(("prompt", prompt))
            self.hook("prompt", known, kill=True, prompt=self.ledger.text(self.chance))
            self.hook("file-touch", known, tool_input={"file_path": "cart.py"})
            edit = talk.tool("Edit", file_path=str(self.project / "cart.py"))
            talk.append(transcript, talk.user(prompt), *edit, talk.agent(reply))
            self.hook("stop", known, kill=kill, last_assistant_message=reply)
        self.hook("subagent-start", known, agent_id="a1")
        self.hook("pre-compact", known, trigger="auto")
        self.hook("post-compact", known, compact_summary=self.ledger.text(self.chance))
        self.hook("session-start", known, source="compact")
        self.hook("session-end", known)

    def session(self):
        """What each hook of this round's session is told."""
        name = f"{self.name}-{self.rounds}"
        transcript = str(self.transcript(name))
        return {"session_id": name, "cwd": str(self.project), "transcript_path": transcript}

    def transcript(self, session):
        return self.project.parent / "transcripts" / f"{session}.jsonl"

    def hook(self, event, known, kill=False, **fields):
        began, held_up = time.monotonic(), queued()
        with started(self.project, "hook", event, "--host", "claude") as hook:
            hook.stdin.write(json.dumps(known | fields).encode())
            hook.stdin.close()
            if kill:
                time.sleep(self.usual_seconds * self.chance.uniform(0.1, 0.7))
                hook.kill()
            out = hook.stdout.read()
            with suppress(ChildProcessError):  # its times can be read until it is reaped
                os.waitid(os.P_PID, hook.pid, os.WEXITED | os.WNOWAIT)
            self.usual_seconds = time.monotonic() - began
            # No program can help waiting for a core, so that time is not the hook's.
            took = self.usual_seconds - queued(hook.pid) - (queued() - held_up)
            hook.wait()
            errors = hook.complaints()
        if hook.died_of_the_kill:
            self.ledger.count("kills of a hook")
            return None
        self.ledger.count("hook runs")
        self.ledger.peak("share of a hook's deadline", round(took / EVENTS[event].deadline, 2))
        assert (hook.returncode, errors) == (0, ""), event
        assert took < EVENTS[event].deadline + GRACE, f"{event} took {took:.1f} s"
        assert not {"decision", "continue"} & json.loads(out or "{}").keys()
        assert self.ledger.strays(out.decode()) == [], event
        return out


class Reaper(Actor):
    """Kills some of the workers that this run's hooks have left behind, part of the way through."""

    def round(self):
        time.sleep(self.chance.random() * 0.4)
        for pid in workers_in(self.project.parent):
            if self.chance.random() < 0.5:
                with suppress(ProcessLookupError):
                    os.kill(pid, signal.SIGKILL)
                    self.ledger.count("kills of a worker")


class Browser(Actor):
    """Reads pages and saves through the dashboard, which is killed among the saves."""

    least_rounds = 1
    PAGES = ("/", "/memories", "/memories?q=cart", "/timeline", "/review", "/sessions", "/digest")

    def round(self):
        with started(self.project, "dashboard", "--port", 0, "--no-open") as server:
            address, _, token = server.stdout.readline().decode().strip().partition("/?token=")
            assert re.fullmatch(r"http://127\.0\.0\.1:\d+", address), server.complaints()
            headers = {"Authorization": f"Bearer {token}"}
            with httpx.Client(
                base_url=address, headers=headers, trust_env=False, timeout=PATIENCE
            ) as client:
                for page in self.chance.sample(self.PAGES, len(self.PAGES)):
                    self.save(client)
                    assert client.get(page).status_code == 200, page
                    self.ledger.count("pages")
                # Once it is dead its port is free, so nothing is sent after the kill.
                with (
                    server.killed_after(self.chance.random() * 0.1),
                    suppress(httpx.TransportError),
                ):
                    while not server.killed:
                        self.save(client)
            assert (server.died_of_the_kill, server.complaints()) == (True, "")
        self.ledger.count("kills of a dashboard")

    def save(self, client):
        text = self.ledger.text(self.chance)
        answer = client.post("/api/memories", json={"text": text, "share": True})
        if answer.is_success:
            self.ledger.acknowledged("the dashboard", Write(answer.json()["id"], text, True))
        else:
            self.refused(answer.text)


class Git(Actor):
    """Commits what has been shared, then switches or merges, without waiting for anybody."""

    least_rounds = 6

    def round(self):
        time.sleep(self.chance.random())
        commit_shared(self.project)
        others = [b for b in BRANCHES if b != git(self.project, "branch", "--show-current")]
        if self.rounds % 4 == 3:
            git(self.project, "merge", "-q", "--no-edit", self.chance.choice(others))
            self.ledger.count("merges")
        else:
            git(self.project, "switch", "-q", self.chance.choice(others))
            self.ledger.count("branch switches")


def commit_shared(project):
    # Git fails if a file that it has listed is gone when it comes to read it.
    add = ["git", "add", "--", ".backstory/*.md", ".backstory/config.toml"]
    subprocess.run(add, cwd=project, capture_output=True)
    git(project, "commit", "-q", "--allow-empty", "-m", "Share")
