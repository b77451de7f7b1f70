"""Whole hook processes, each on new input as in a real session."""

from __future__ import annotations

import json
import random
import time
import uuid
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from benchmarks.speed import prose, serving
from benchmarks.speed.installed import Installed
from benchmarks.speed.stores import Store
from benchmarks.speed.timing import Comparison, Trial, compare
from core.project.files import locked
from core.project.location import locate
from core.store import logs

Payload = dict[str, object]

_LARGE = 100_000_000
#: Seconds between a reply and the next prompt. Nobody types so fast, but the worker has ended.
_TYPING = 0.15
# A child starts with its parent's peak, so a parent smaller than the floor does the measuring.
_PEAK = (
    "import os, sys; pid = os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ); "
    "print(); print(os.wait4(pid, 0)[2].ru_maxrss / (2**20 if sys.platform == 'darwin' else 2**10))"
)


class Session:
    """Makes each hook's payload, and the transcript that Stop reads."""

    def __init__(self, store: Store) -> None:
        self.id = str(uuid.uuid4())
        self.chance = random.Random(self.id)
        rows = (store.project.parent / "rows.jsonl").read_text("utf-8").splitlines()[:10_000]
        self._memories = [row["text"] for row in map(json.loads, rows) if not row["key"]]
        self.transcript = store.project.parent / f"{self.id}.jsonl"
        self._common: Payload = {
            "session_id": self.id,
            "cwd": str(store.project),
            "transcript_path": str(self.transcript),
        }

    def start(self) -> Payload:
        id = str(uuid.uuid4())
        ids = {"session_id": id, "transcript_path": str(self.transcript.with_stem(id))}
        return {**self._common, **ids, "source": "startup"}

    def prompt(self, words: int = 200) -> Payload:
        """It opens with the words of a memory, so that the hook has something to give."""
        text = f"{self.chance.choice(self._memories)} {prose.passage(self.chance, words)}"
        return {**self._common, "prompt": " ".join(text.split()[:words])}

    def touch(self) -> Payload:
        path = f"{self._common['cwd']}/README.md"
        return {**self._common, "tool_name": "Read", "tool_input": {"file_path": path}}

    def command(self, line: str = "cd web && npm test") -> Payload:
        return self._command(line)

    def success(self) -> Payload:
        output = {"stdout": prose.passage(self.chance, 200)}
        return self._command("git commit -qam 'Add a discount'") | {"tool_response": output}

    def failure(self) -> Payload:
        error = f"ModuleNotFoundError: No module named '{prose.passage(self.chance, 1)}'"
        return self._command("pytest -q") | {"error": f"Exit code 1\n{error}"}

    def _command(self, line: str) -> Payload:
        return {**self._common, "tool_name": "Bash", "tool_input": {"command": line}}

    def turn(self, padding: int = 100_000) -> Payload:
        """Append a turn. As in the host's own files, most of its bytes are not conversation."""
        reply = prose.passage(self.chance, 80)
        call = {"type": "tool_use", "id": "t", "name": "Edit", "input": {"file_path": "src/a.py"}}
        lines = [
            _line("user", prose.passage(self.chance, 30)),
            {"type": "api-request-blob", "blob": "x" * padding},
            _line("assistant", [call]),
            _line("user", [{"type": "tool_result", "tool_use_id": "t", "content": "ok"}]),
            _line("assistant", [{"type": "text", "text": reply}]),
        ]
        with self.transcript.open("a", encoding="utf-8") as file:
            file.writelines(json.dumps(line, separators=(",", ":")) + "\n" for line in lines)
        return {**self._common, "last_assistant_message": reply}


def _line(role: str, content: object) -> Payload:
    message = {"role": role, "content": content, "stop_reason": "end_turn"}
    return {"type": role, "uuid": str(uuid.uuid4()), "message": message}


def measure(installed: Installed, store: Store, rounds: int) -> Iterator[tuple[str, Comparison]]:
    yield from _cold(installed, store, rounds)
    with serving.started(installed, store.project):
        yield from _over_the_floor(installed, store, rounds, "warm")
    health = json.loads(installed.run([installed.backstory, "stats", "--json"], store.project))
    if health["hook_failures"]:
        raise RuntimeError(f"Hooks failed while they were timed: {health}")


def with_model(installed: Installed, store: Store, rounds: int) -> Iterator[tuple[str, object]]:
    """Prompts that are recalled by meaning too, and what that costs the server in memory."""
    modelled = replace(installed, embedder="local")
    modelled.run([installed.backstory, "embeddings", "setup"], store.project)
    for each, how in ((installed, "without"), (modelled, "with")):
        session, floor = Session(store), _timed(installed, store, installed.floor, dict)
        with serving.started(each, store.project) as server:
            for words in (12, 200):
                prompt = _timed(
                    each, store, each.hook(store.project, "prompt"), partial(session.prompt, words)
                )
                taken = compare(prompt, floor, rounds)
                if each is modelled:
                    yield f"Prompt of {words} words, warm, with the local model", taken
            memory = installed.run(["ps", "-o", "rss=", "-p", str(server.pid)], store.project)
            yield f"The server's memory {how} vectors, MB", int(memory) // 1024


def _timed(
    installed: Installed, store: Store, command: Sequence[str], payload: Callable[[], Payload]
) -> Trial:
    def trial() -> float:
        given = json.dumps(fields := payload())
        _let_server_finish(installed)
        before, started = _last_run(installed, store), time.perf_counter()
        answer = installed.run(command, store.project, given)
        taken = (time.perf_counter() - started) * 1000
        _let_server_finish(installed)
        # A hook that fails open is quick, and would pass for a fast one.
        if "source" in fields:
            has_worked = "<backstory-memory>" in answer
        else:
            last = _last_run(installed, store)
            has_worked = not _is_logged(fields) or (last != before and '"ok":true' in last)
        if not has_worked:
            raise RuntimeError(f"A hook did not do its work: {command[-1]} printed {answer!r}.")
        return taken

    return trial


def _is_logged(fields: Payload) -> bool:
    """A command that calls for nothing opens no store, and leaves no line."""
    return bool(fields) and (fields.get("tool_name") != "Bash" or "error" in fields)


def _last_run(installed: Installed, store: Store) -> str:
    folder = locate(store.project, installed.environment["BACKSTORY_HOME"]).folder
    with Path(str(folder), logs.ACTIVITY).open("a+b") as log:
        log.seek(max(log.tell() - 4_096, 0))
        lines = log.read().decode(errors="replace").splitlines()
    return next((line for line in reversed(lines) if '"what":"hook"' in line), "")


def _let_server_finish(installed: Installed) -> None:
    """What it does after an answer must not slow what is timed next."""
    home = Path(installed.environment["BACKSTORY_HOME"])
    while any(home.glob("run/*")) and any(home.glob("*/backlog/*.urgent")):
        time.sleep(0.002)
    for lock in sorted(home.glob("*/*worker.lock")):
        with locked(str(lock), 60):
            pass
    time.sleep(0.04)


def _hooks(
    installed: Installed, store: Store
) -> dict[str, tuple[list[str], Callable[[], Payload]]]:
    """Prompts and stops take turns, because one may leave work to the other."""
    session = Session(store)

    def after_turn(words: int) -> Payload:
        installed.run(
            installed.hook(store.project, "stop"), store.project, json.dumps(session.turn())
        )
        time.sleep(_TYPING)
        return session.prompt(words)

    def after_prompt() -> Payload:
        prompt = json.dumps(session.prompt())
        installed.run(installed.hook(store.project, "prompt"), store.project, prompt)
        return session.turn()

    def after_a_turn() -> Payload:
        after_turn(1)
        return session.start()

    def after_a_note() -> Payload:
        installed.run([installed.backstory, "note", prose.memory(session.chance)], store.project)
        return session.start()

    for _ in range(3):  # so that a session starts as it usually does, after an earlier one
        after_turn(1)
    installed.run(
        installed.hook(store.project, "session-start"), store.project, json.dumps(session.start())
    )
    return {
        name: (installed.hook(store.project, event), payload)
        for name, event, payload in (
            ("Session start, prepared", "session-start", after_a_turn),
            ("Session start, after a command has saved", "session-start", after_a_note),
            ("Prompt of 20 words", "prompt", partial(after_turn, 20)),
            ("Prompt of 200 words", "prompt", partial(after_turn, 200)),
            ("Stop, after that prompt", "stop", after_prompt),
            ("Touch of a file with no memory", "file-touch", session.touch),
            ("Before a command, past a guard", "before-command", session.command),
            ("Command that succeeds", "after-command", session.success),
            ("Command that fails", "after-command", Session(store).failure),
        )
    }


def _over_the_floor(
    installed: Installed, store: Store, rounds: int, path: str
) -> Iterator[tuple[str, Comparison]]:
    floor = _timed(installed, store, installed.floor, dict)
    before = installed.hook(store.project, "before-command")
    guarded = json.dumps(Session(store).command("npm install left-pad"))
    if "deny" not in installed.run(before, store.project, guarded):
        raise RuntimeError("The guard did not refuse its command.")
    for name, hook in _hooks(installed, store).items():
        if path == "warm" and "prepared" in name:  # no server takes part in it
            continue
        yield f"{name}, {path}", compare(_timed(installed, store, *hook), floor, rounds)
    told = installed.run([installed.backstory, "stats", "--json"], store.project)
    if path == "warm" and not json.loads(told)["activity"]["hooks"]["warm"]:
        raise RuntimeError("The server took no hook.")


def _cold(installed: Installed, store: Store, rounds: int) -> Iterator[tuple[str, Comparison]]:
    def peak(command: Sequence[str], payload: Callable[[], Payload]) -> Trial:
        measured = [installed.python, "-I", "-S", "-c", _PEAK, *command]
        return lambda: float(
            installed.run(measured, store.project, json.dumps(payload())).split()[-1]
        )

    yield from _over_the_floor(installed, store, rounds, "cold")
    session, long_session = Session(store), Session(store)
    stop, timed = installed.hook(store.project, "stop"), partial(_timed, installed, store)
    while not long_session.transcript.exists() or long_session.transcript.stat().st_size < _LARGE:
        installed.run(stop, store.project, json.dumps(long_session.turn(padding=2_000_000)))
    on_large, on_small = timed(stop, long_session.turn), timed(stop, session.turn)
    yield "Stop on a 100 MB transcript, over a small one", compare(on_large, on_small, rounds)

    peaks = [peak(*hook) for hook in _hooks(installed, store).values()]
    largest = compare(lambda: max(each() for each in peaks), peak(installed.floor, dict), 5, "MB")
    yield "Peak memory of the largest hook, over the floor", largest
    long_session.transcript.unlink()
