"""Run one client process and its mock model in a network namespace that has only loopback.

A client is never run outside one, so nothing it sends can leave the machine. The file system
is not isolated: scripted tool calls and hooks really run, in a scratch home and project.
"""

import functools
import json
import os
import shutil
import signal
import socket
import struct
import subprocess
import sys
import threading
from dataclasses import asdict, dataclass
from pathlib import Path

from tests.e2e.mock_model import MockModel, Reply

_TIMEOUT = 180


@dataclass
class Run:
    #: What the client sent to the model, in order, side jobs left out.
    requests: list[dict]
    output: str
    #: The requests that offered no tools.
    side_requests: list[dict]

    def sent(self, index=0):
        """All the text of one request, apart from tool definitions."""
        return "\n".join(_strings({**self.requests[index], "tools": None}))


def _strings(node):
    if isinstance(node, str):
        yield node
    elif isinstance(node, list | dict):
        for child in node.values() if isinstance(node, dict) else node:
            yield from _strings(child)


def unshare():
    return ["unshare", "--net", *([] if os.geteuid() == 0 else ["--map-root-user"])]


@functools.cache
def why_unavailable():
    if sys.platform != "linux" or not shutil.which("unshare"):
        return "real clients run only under Linux's `unshare`"
    probe = subprocess.run([*unshare(), "true"], capture_output=True, encoding="utf-8")
    return f"no network namespace: {probe.stderr.strip()}" if probe.returncode else None


def run(command, cwd, environ, replies):
    """Run the client with exactly `environ`. It must succeed and use every reply."""
    job = {
        "command": [str(word) for word in command],
        "cwd": str(cwd),
        "environ": environ,
        "replies": [asdict(reply) for reply in replies],
    }
    inside = subprocess.run(
        [*unshare(), sys.executable, "-m", __name__],
        cwd=Path(__file__).parents[2],
        input=json.dumps(job),
        capture_output=True,
        encoding="utf-8",
    )
    assert inside.returncode == 0, inside.stderr
    return Run(**json.loads(inside.stdout))


def raise_loopback():
    import fcntl

    interfaces = [name for _, name in socket.if_nameindex()]
    if interfaces != ["lo"]:
        sys.exit(f"Refusing to run a client beside these interfaces: {interfaces}")
    set_flags, up = 0x8914, 0x1
    with socket.socket() as control:
        fcntl.ioctl(control, set_flags, struct.pack("16sH22x", b"lo", up))


def _run_inside():
    raise_loopback()
    job = json.load(sys.stdin)
    model = MockModel(Reply(**reply) for reply in job["replies"])
    threading.Thread(target=model.serve_forever, daemon=True).start()
    client = subprocess.Popen(
        job["command"],
        cwd=job["cwd"],
        env=job["environ"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,
    )
    try:
        output, _ = client.communicate(timeout=_TIMEOUT)
    except subprocess.TimeoutExpired:
        os.killpg(client.pid, signal.SIGKILL)
        output, _ = client.communicate()
    unused = model.replies + model.side_replies
    if client.returncode or unused:
        sys.exit(f"Exit {client.returncode}, unused replies {unused}:\n{output}")
    json.dump(asdict(Run(model.requests, output, model.side_requests)), sys.stdout)


if __name__ == "__main__":
    _run_inside()
