"""Run the hook and the server as a host would, against a store made for the purpose."""

import json
import os
import subprocess
import tempfile
import threading
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from core.hosts.wiring.launcher import Launcher
from core.model.errors import quoted

_PATIENCE_SECONDS = 30
_MEMORY = "The trial memory reached the model."
_HANDSHAKE = {
    "protocolVersion": "2025-11-25",
    "capabilities": {},
    "clientInfo": {"name": "backstory-doctor", "version": "1"},
}
_SERVER_INPUT = (
    {"id": 1, "method": "initialize", "params": _HANDSHAKE},
    {"method": "notifications/initialized"},
    {"id": 2, "method": "tools/call", "params": {"name": "memory_context", "arguments": {}}},
)


@dataclass
class Bench:
    project: Path
    environ: dict[str, str]
    #: For each program tried, what is wrong with it whichever host starts it.
    _programs: dict[tuple[str, ...], str | None] = field(default_factory=dict)

    def failure(self, launcher: Launcher, host: str) -> str | None:
        """What goes wrong between saving a memory and `host` hearing of it, if anything."""
        launcher = replace(launcher, home=launcher.home and self.environ["BACKSTORY_HOME"])
        try:
            if launcher.program not in self._programs:
                self._programs[launcher.program] = self._save(launcher) or self._serve(launcher)
            return self._programs[launcher.program] or self._hook(launcher, host)
        except subprocess.TimeoutExpired:
            return f"{launcher.program[0]} gave no answer in {_PATIENCE_SECONDS} s."
        except OSError as error:
            return f"{launcher.program[0]} cannot be started: {error.strerror}."

    def _save(self, launcher: Launcher) -> str | None:
        saved = self._run([*launcher.program, "note", _MEMORY, "--kind", "decision"])
        return f"a trial note failed with {_last_line(saved.stderr)}." if saved.returncode else None

    def _hook(self, launcher: Launcher, host: str) -> str | None:
        # Not through the shell string, whose job is to hide a failure.
        payload = {"session_id": f"trial-{host}-{launcher.via}", "cwd": str(self.project)}
        ran = self._run(launcher.hook_words("session-start", host), json.dumps(payload))
        if _MEMORY in ran.stdout:
            return None
        return f"the hook did not inject a trial memory ({_last_line(ran.stderr or ran.stdout)})."

    def _serve(self, launcher: Launcher) -> str | None:
        with (
            tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors,
            subprocess.Popen(
                launcher.server(),
                cwd=self.project,
                env=self.environ,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=errors,
            ) as server,
        ):
            timer = threading.Timer(_PATIENCE_SECONDS, server.kill)
            timer.start()
            try:
                answer = _converse(server)
            finally:
                timer.cancel()
                server.kill()
            if _MEMORY in answer:
                return None
            errors.seek(0)
            return (
                f"the server did not answer a trial call ({_last_line(answer or errors.read())})."
            )

    def _run(self, words: list[str], stdin: str = "") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            words,
            cwd=self.project,
            env=self.environ,
            input=stdin,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=_PATIENCE_SECONDS,
            check=False,
        )


@contextmanager
def scratch(environ: Mapping[str, str]) -> Iterator[Bench]:
    with tempfile.TemporaryDirectory(prefix="backstory-", ignore_cleanup_errors=True) as folder:
        project = Path(folder, "project")
        # A repository of its own, in case the temporary folder lies inside someone else's.
        (project / ".git").mkdir(parents=True)
        (project / ".git" / "HEAD").write_text("ref: refs/heads/main\n", encoding="utf-8")
        kept = {k: v for k, v in environ.items() if not k.startswith(("BACKSTORY_", "MEMORY_"))}
        ours = {"BACKSTORY_HOME": os.path.join(folder, "home"), "BACKSTORY_EMBEDDER": "none"}
        yield Bench(project, kept | ours)


def _converse(server: subprocess.Popen[bytes]) -> str:
    """The server's last answer."""
    assert server.stdin and server.stdout
    answer = b""
    with suppress(BrokenPipeError):
        for message in _SERVER_INPUT:
            line = json.dumps({"jsonrpc": "2.0", **message}) + "\n"
            os.write(server.stdin.fileno(), line.encode())
            if "id" in message:
                answer = server.stdout.readline()
    return answer.decode(errors="replace")


def _last_line(output: str) -> str:
    return quoted(output.strip().rpartition("\n")[2], 160) if output.strip() else "no output"
