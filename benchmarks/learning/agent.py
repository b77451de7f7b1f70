"""Claude Code's side of the hooks, and the worker, in this process. No memory tool is called."""

from __future__ import annotations

import json
import subprocess
import time
import uuid
from contextlib import closing
from pathlib import Path

from benchmarks.learning.data import Row
from core.api import Memory
from core.model.records import Actor
from core.store import failures
from scripts.hooks.hook_run import HookRun

#: Times a hook's deadline, so that a busy machine changes no result.
_PATIENCE = 100


class Agent:
    """One project, in a scratch folder. Each method returns the text that hooks gave the model."""

    def __init__(self, folder: Path, *, warm: bool = False) -> None:
        """If `warm`, hooks run as they do in a session's server."""
        self._warm = warm
        self.project, self._folder = folder / "project", folder
        self.project.mkdir(parents=True)
        subprocess.run(["git", "init", "-q", "-b", "main", self.project], check=True)
        with self.memory() as memory:
            memory.ws.create_store()
        self.session = ""
        self.worker_seconds = 0.0  #: of CPU, for which no hook waits

    def memory(self, actor: Actor | None = None) -> Memory:
        return Memory(self.project, str(self._folder / "data"), actor)

    def start(self) -> str:
        self.session = str(uuid.uuid4())
        return self._hook("session-start", source="startup")

    def prompt(self, text: str) -> str:
        given = self._hook("prompt", prompt=text)
        self._line("user", text)
        return given

    def command(self, line: str, output: str, *, failed: bool) -> str:
        ended = (
            {"error": output or "Exit code 1"} if failed else {"tool_response": {"stdout": output}}
        )
        self._tool("Bash", {"command": line}, output, failed=failed)
        return self._hook("after-command", tool_name="Bash", tool_input={"command": line}, **ended)

    def edit(self, name: str) -> str:
        given = {"file_path": str(self.project.joinpath(*name.replace("\\", "/").split("/")[-2:]))}
        self._tool("Edit", given, "", failed=False)
        return self._hook("file-touch", tool_name="Edit", tool_input=given)

    def reply(self, text: str) -> str:
        self._line("assistant", [{"type": "text", "text": text}], stop_reason="end_turn")
        return self._hook("stop", last_assistant_message=text)

    def play(self, event: Row) -> str:
        if event["role"] == "command":
            return self.command(event["text"], event["output"], failed=bool(event.get("failed")))
        plays = {"user": self.prompt, "edit": self.edit, "assistant": self.reply}
        return plays[event["role"]](event["text"])

    def restart(self) -> str:
        self.end()
        return self.start()

    def end(self) -> str:
        return self._hook("session-end")

    def require_no_failure(self) -> None:
        """The worker only logs its failures, and a figure measured after one would be wrong."""
        with self.memory() as memory:
            if failed := failures.recent(memory.project):
                raise RuntimeError(f"The worker failed at {failed[0].event}: {failed[0].error}")

    def _tool(self, name: str, given: dict[str, str], output: str, *, failed: bool) -> None:
        id = uuid.uuid4().hex
        self._line("assistant", [{"type": "tool_use", "id": id, "name": name, "input": given}])
        result = {"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}
        self._line("user", [result])

    def _line(self, role: str, content: object, **fields: str) -> None:
        with (self._folder / f"{self.session}.jsonl").open("a", encoding="utf-8") as file:
            file.write(json.dumps({"type": role, "message": {"content": content, **fields}}) + "\n")

    def _hook(self, event: str, **fields: object) -> str:
        transcript = str(self._folder / f"{self.session}.jsonl")
        raw = {"session_id": self.session, "cwd": str(self.project), "transcript_path": transcript}
        said: list[bytes] = []
        arguments, cwd = [event, "--home", str(self._folder / "data")], str(self.project)
        started, ticket = time.monotonic(), uuid.uuid4().hex
        run = HookRun(arguments, {}, cwd, said.append, started, ticket, in_server=self._warm)
        with closing(run):
            run.read(json.dumps(raw | fields).encode())
            run.perform(_PATIENCE)
        # A real worker runs while the person reads and types, and is done by the next event.
        before = time.process_time()
        run.work()
        self.worker_seconds += time.process_time() - before
        answer = json.loads(said[0] or "{}").get("hookSpecificOutput", {})
        return str(answer.get("additionalContext", ""))
