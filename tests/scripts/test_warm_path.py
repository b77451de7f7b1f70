"""Handing hooks to the session's server, and every way in which that can go wrong."""

import json
import marshal
import os
import random
import shutil
import signal
import socket
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, chdir, closing, suppress
from pathlib import Path

import pytest

from core.hosts import claude
from core.hosts.wiring.launcher import Launcher
from core.project.location import locate
from core.store import failures, logs
from scripts.hooks import wire
from tests.properties.damage import chances, damaged_json
from tests.scratch import FROM_SOURCE, Command, git, make_repository
from tests.serving import listening, paths_taken, started

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has only the cold path")

DECISION = "Invoices are rounded half up, per line."
ASKING = "How are invoices rounded? From now on, never use floats for money."
FAILURE = {"tool_input": {"command": "pytest"}, "error": "Exit code 1\nKeyError: 'currency'"}
HOOKS = {
    "session-start": {"source": "startup"},
    "prompt": {"prompt": ASKING},
    "after-command": FAILURE,
    "stop": {"last_assistant_message": "Rounded the invoices. Next: the credit notes."},
}

#: Makes the server leave the journal as it is.
IDLE = "listener.HookRun.work = lambda _: None"
#: Each makes the server `{fail}` at one point of a hand-over.
BREAKS = {
    "before the work": "listener._serve = lambda *_, work=listener._serve: ({fail}, work(*_))",
    "before the reply": "listener._say = lambda *_, say=listener._say: ({fail}, say(*_))",
    "before the commit": "listener._say = lambda *_, say=listener._say: (say(*_), {fail})",
    "after the commit": "listener.HookRun._log = lambda *_, **__: {fail}",
}


@pytest.fixture(autouse=True)
def decision(backstory):
    return backstory.json("note", DECISION, "--kind", "decision")["id"]


def recalls(backstory, session="s1", **options):
    return DECISION in backstory.hook("prompt", session, prompt=ASKING, **options)


def test_the_wired_command_is_served_and_goes_on_once_the_server_is_killed(project, home):
    command = Launcher.installed(str(home)).hook("prompt", claude.HOST)["command"]
    assert " -S " in command

    def ask(session):
        payload = json.dumps({"session_id": session, "cwd": str(project), "prompt": ASKING})
        return subprocess.check_output(command, shell=True, cwd=project, input=payload, text=True)

    with started(project) as server:
        server.ready()
        warm = ask("s1")
    assert DECISION in warm and DECISION in ask("s2")
    assert paths_taken(project) == ["warm", "cold"]


def test_a_warm_hook_loads_next_to_nothing(backstory, project):
    def imported(*arguments):
        command = [sys.executable, "-I", "-X", "importtime", *arguments]
        done = subprocess.run(command, cwd=project, input="{}", capture_output=True, text=True)
        return {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}

    run = "import backstory, sys; sys.argv[1:] = {}; backstory.{}"
    with listening(project):
        added = imported("-c", run.format(["hook", "stop"], "main()"))
    added -= imported("-c", run.format([], "main"))
    ours = {"scripts", "scripts.hooks", "scripts.hooks.client", "scripts.hooks.wire"}
    assert ours <= added <= ours | {"select", "_socket"}


def store_of(folder):
    return Path(locate(str(folder)).folder)


def stored(folder):
    """All that hooks leave, less times and ids."""
    memory = Command(folder)
    texts = sorted(record["text"] for record in memory.json("list", "--all")["results"])
    store = store_of(folder) / "memory.db"
    with closing(sqlite3.connect(store)) as db:
        tables = db.execute("SELECT name FROM sqlite_master WHERE type = 'table'").fetchall()
        skipped = [name for (name,) in tables if name == "meta" or "_" in name]
        counts = {
            name: db.execute(f"SELECT count(*) FROM {name}").fetchone()
            for (name,) in tables
            if name not in skipped
        }
    lines = logs.read(str(store.parent), logs.ACTIVITY)
    return counts, texts, sum(line["what"] == "inject" for line in lines)


@pytest.mark.parametrize("point", BREAKS)
def test_a_server_that_dies_halfway_loses_nothing_and_doubles_nothing(tmp_path, point):
    results = []
    for name in ("plain", "broken"):
        memory = Command(make_repository(tmp_path / name / "shop"))
        memory("note", DECISION, "--kind", "decision")
        given = []
        for event, fields in HOOKS.items():
            with ExitStack() as stack:
                if name == "broken":
                    patch = "import os\n" + BREAKS[point].format(fail="os._exit(9)")
                    server = stack.enter_context(listening(memory.folder, patch))
                session = f"{name}-earlier" if event == "session-start" else name
                given.append(memory.hook(event, session, **fields).count(DECISION))
                assert name == "plain" or server.wait(20) == 9, event
        results.append((given, stored(memory.folder)))
    assert results[0] == results[1] and results[0][0] == [1, 1, 0, 0]


def test_a_server_that_hangs_in_its_work_is_overtaken_and_then_leaves_nothing(backstory, project):
    patch = BREAKS["before the work"].format(fail="sys.stdin.readline()")
    patch += "\nlistener.HookRun.close = lambda _: print(flush=True)"
    with listening(project, patch) as server:
        assert recalls(backstory)
        before = stored(project)
        print(file=server.stdin, flush=True)
        server.stdout.readline()
    assert stored(project) == before and paths_taken(project) == ["cold"]


def test_a_stopped_server_is_passed_over_until_it_wakes(backstory, project, home):
    with listening(project) as stopped:
        (path,) = (home / wire.SOCKETS).iterdir()
        stopped.send_signal(signal.SIGSTOP)
        assert recalls(backstory)
        marked = path.stat().st_mtime
        with listening(project):
            assert recalls(backstory, "s2")
        stopped.send_signal(signal.SIGCONT)
        while path.stat().st_mtime == marked:
            assert stopped.poll() is None
        assert recalls(backstory, "s3")
    assert paths_taken(project) == ["cold", "warm", "warm"]


@pytest.mark.parametrize("other", ["project", "checkout", "data folder", "version", "settings"])
def test_another_server_leaves_the_work_to_the_hook(backstory, project, tmp_path, other):
    folder, patch, environ = project, "", dict(os.environ)
    if other == "project":
        folder = make_repository(tmp_path / "other")
    elif other == "checkout":
        git(project, "worktree", "add", "-q", folder := tmp_path / "side")
    elif other == "data folder":
        (tmp_path / "elsewhere").mkdir()
        environ["BACKSTORY_HOME"] = str(tmp_path / "elsewhere")
    elif other == "version":
        patch = (
            "listener.wire.installation = lambda was=listener.wire.installation(): (*was[:2], 0)"
        )
    else:
        environ["BACKSTORY_RECALL_ON_PROMPT"] = "false"
    payload = json.dumps({"session_id": "s1", "cwd": str(project), "prompt": ASKING})
    with listening(folder, patch, env=environ):
        assert DECISION in backstory("hook", "prompt", stdin=payload, cwd=folder)
    assert paths_taken(project) == ["cold"]


def test_the_server_sees_writes_branches_and_settings_at_once(backstory, project):
    question = "Which queue carries the refund events?"
    with listening(project):
        assert recalls(backstory)
        git(project, "switch", "-qc", "refunds")
        backstory("note", "Refund events go through the outbox queue.", "--share")
        git(project, "add", "-A")
        git(project, "commit", "-qm", "Refunds")
        assert "outbox" in backstory.hook("prompt", "s2", prompt=question)
        git(project, "switch", "-q", "main")
        assert "outbox" not in backstory.hook("prompt", "s3", prompt=question)
        backstory("config", "set", "recall_on_prompt", "false")
        assert not recalls(backstory, "s4")
    assert set(paths_taken(project)) == {"warm"}


def test_a_slow_tool_call_does_not_hold_up_a_hook(backstory, project):
    slow = (
        f"{FROM_SOURCE}import backstory, time\n"
        "from core.api import Memory\n"
        "Memory.write = lambda *_: (open('called', 'wb').close(), time.sleep(600))\n"
        "sys.argv[1:] = ['serve']; backstory.main()"
    )
    with started(project, [sys.executable, "-I", "-c", slow]) as server:
        server.ready().call("memory_note", content="x")
        while not (project / "called").exists():
            assert server.process.poll() is None
        assert recalls(backstory)


def test_sessions_and_worktrees_are_served_side_by_side(backstory, project, tmp_path, memory):
    git(project, "worktree", "add", "-q", side := tmp_path / "side")
    folders = [project, project, side, side]

    def say(number):
        return backstory.hook(
            "prompt", f"s{number}", folders[number % 4], prompt=f"Fix bug {number}."
        )

    with ExitStack() as stack, ThreadPoolExecutor(4) as pool:
        for folder in folders[:3]:
            stack.enter_context(listening(folder))
        list(pool.map(say, range(12)))
    episodes = backstory.json("list", "--kind", "episode")["results"]
    branches = {each["text"]: each["provenance"]["branch"] for each in episodes}
    assert branches == {f"Fix bug {n}.": "main" if n % 4 < 2 else "side" for n in range(12)}
    assert "warm" in paths_taken(project) and not failures.recent(memory.project)


def test_only_its_user_can_reach_the_socket_however_long_its_path(project, tmp_path, monkeypatch):
    monkeypatch.setenv("BACKSTORY_HOME", str(home := tmp_path / ("long" * 50)))
    (memory := Command(project))("note", DECISION)
    with listening(project, umask=0):
        (path,) = (home / wire.SOCKETS).iterdir()
        assert (path.parent.stat().st_mode & 0o777, path.stat().st_mode & 0o777) == (0o700, 0o600)
        assert recalls(memory)
        path.parent.chmod(0o777)
        assert recalls(memory, "s2")
        with listening(project):
            assert list(path.parent.iterdir()) == [path]
    assert paths_taken(project) == ["warm", "cold"]


def test_a_server_takes_away_its_socket_and_those_of_the_dead(project, home):
    with listening(project):
        (stale,) = (home / wire.SOCKETS).iterdir()
    with started(project) as server:
        server.ready()
        assert not stale.exists()
        server.process.stdin.close()
        server.process.wait(60)
    assert list(stale.parent.iterdir()) == []


def test_nonsense_on_the_socket_is_hung_up_on(backstory, project, home):
    chance = random.Random(1)
    bodies = [chance.randbytes(chance.randrange(1, 200)) for _ in range(100)]
    framed = [b"%b%08d%b" % (wire.GREETING, len(body), body) for body in bodies]
    with listening(project), chdir(home / wire.SOCKETS):
        for message in (b"", *bodies, *framed, wire.GREETING + b"99999999", wire.GREETING + b"-1"):
            with socket.socket(socket.AF_UNIX) as client, suppress(ConnectionError):
                client.connect(*os.listdir())
                client.sendall(message)
                client.shutdown(socket.SHUT_WR)
                assert client.recv(1) == b""
        assert recalls(backstory)
    assert paths_taken(project) == ["warm"]


def test_a_request_with_wrong_fields_is_declined_or_answered_in_full(backstory, project, home):
    payload = json.dumps({"session_id": "s0", "cwd": str(project), "prompt": ASKING}).encode()
    patch = "listener.logger.exception = lambda *_: listener.os._exit(9)"
    answered = 0
    with listening(project, patch) as server, chdir(home / wire.SOCKETS):
        for chance in chances(100):
            fields = [f"t{chance.random()}", ["prompt", "--host", "claude"], str(project), payload]
            if isinstance(fields := damaged_json(chance, fields), list):
                fields.insert(3, marshal.dumps(dict(os.environb)))
                fields = [wire.installation(), *fields]
            body = marshal.dumps(fields)
            with socket.socket(socket.AF_UNIX) as client:
                client.connect(*os.listdir())
                client.sendall(b"%b%08d%b" % (wire.GREETING, len(body), body))
                with client.makefile("rb") as stream:
                    answer = stream.read()
            assert not answer or answer.endswith(wire.SAID + wire.DONE), ascii(fields[1:4])
            answered += bool(answer)
        assert recalls(backstory) and server.poll() is None
    assert answered > 5 and paths_taken(project)[-1] == "warm"


def test_doctor_says_which_path_served_the_last_hooks(backstory, project):
    recalls(backstory)
    assert "0 warm" in backstory("doctor")
    with listening(project):
        recalls(backstory, "s2")
    assert "1 warm, by the session's server, and 1 cold" in backstory("doctor")


def test_what_is_put_off_until_after_the_reply_is_there_for_the_next_reader(backstory, project):
    said = ["Refactor the invoice module.", "Refactored it. Next: the credit notes."]
    with listening(project, IDLE):
        backstory.hook("prompt", prompt=said[0])
        backstory.hook("stop", last_assistant_message=said[1])
        assert len(list(store_of(project).glob("backlog/*-event.*"))) == 2
    episodes = backstory.json("list", "--kind", "episode")["results"]
    assert [each["text"] for each in reversed(episodes)] == said
    assert {each["provenance"]["session"] for each in episodes} == {"s1"}
    assert not list(store_of(project).glob("backlog/*"))


def test_a_job_whose_transcript_cannot_be_read_holds_up_no_other(backstory, project, memory):
    (loop := project / "loop.jsonl").symlink_to("loop.jsonl")
    said = ["Refactored the invoices.", "Now the credit notes."]
    with listening(project, IDLE):
        backstory.hook("stop", last_assistant_message=said[0], transcript_path=str(loop))
        backstory.hook("prompt", prompt=said[1])
    episodes = backstory.json("list", "--kind", "episode")["results"]
    assert [each["text"] for each in reversed(episodes)] == said
    assert [failure.event for failure in failures.recent(memory.project)] == ["stop"]


def test_what_a_cold_hook_hears_while_the_store_is_busy_is_kept_for_later(backstory, memory):
    said = ["Refactor the invoices.", "Refactored them."]
    with memory.ws.write():
        backstory.hook("prompt", prompt=said[0])
        backstory.hook("stop", last_assistant_message=said[1])
    episodes = backstory.json("list", "--kind", "episode")["results"]
    assert [each["text"] for each in reversed(episodes)] == said


def test_a_job_that_waits_keeps_its_branch_and_is_no_failure(backstory, project, memory):
    patch = "work = listener.HookRun.work\n"
    patch += "listener.HookRun.work = lambda run: (work(run), print(flush=True))"
    with listening(project, patch) as server, memory.ws.write():
        backstory.hook("stop", last_assistant_message="Refactored the invoices.")
        server.stdout.readline()
    git(project, "switch", "-qc", "refunds")
    (episode,) = backstory.json("list", "--kind", "episode")["results"]
    assert episode["provenance"]["branch"] == "main" and not failures.recent(memory.project)


@pytest.mark.parametrize(
    "said", ["The token is ghp_" + "a1B2" * 9, "Ask <private>a1B2a1B2</private>."]
)
def test_a_secret_is_never_put_off_since_that_would_write_it_down(backstory, project, home, said):
    with listening(project, IDLE):
        backstory.hook("prompt", prompt=said)
        backstory.hook("stop", last_assistant_message=said)
        assert not [x for x in home.rglob("*") if x.is_file() and b"a1B2a1B2" in x.read_bytes()]


def test_a_job_that_was_done_but_not_crossed_off_is_not_recorded_twice(
    backstory, project, tmp_path
):
    with listening(project, IDLE):
        backstory.hook("prompt", prompt="Rework the invoices, which should be quicker to print.")
        backstory.hook("stop", last_assistant_message="You're right. Next: the credit notes.")
    shutil.copytree(backlog := store_of(project) / "backlog", tmp_path / "jobs")
    once = stored(project)
    for job in (tmp_path / "jobs").iterdir():
        shutil.copy(job, backlog)
    (backlog / "1-torn").write_bytes(b'{"event": "pro')
    assert stored(project) == once and not list(backlog.iterdir())
