"""Servers to test against: the real one, and its part that takes hooks, which starts sooner."""

import json
import subprocess
import sys
from contextlib import contextmanager

from core.project.location import locate
from core.store import logs
from tests.scratch import FROM_SOURCE, LAUNCH

LISTENER = """
import signal, sys
from mcp_server.background import Chores
from scripts.hooks import listener
{patch}
listener.listen(None, None, Chores(None, None))
print(flush=True)
signal.pause()
"""


@contextmanager
def _process(command, folder, **options):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "stderr": subprocess.DEVNULL}
    with subprocess.Popen(command, cwd=folder, encoding="utf-8", **pipes, **options) as process:
        try:
            yield process
        finally:
            process.kill()


@contextmanager
def listening(folder, patch="", **options):
    """`patch` is run in it first, to make it fail at a chosen point."""
    command = [sys.executable, "-I", "-c", FROM_SOURCE + LISTENER.format(patch=patch)]
    with _process(command, folder, **options) as process:
        assert process.stdout.readline()
        yield process


@contextmanager
def started(folder, command=(*LAUNCH, "serve"), **options):
    with _process(command, folder, **options) as process:
        yield Wire(process)


def paths_taken(folder, home=None):
    """For each logged hook run of the project, "warm" or "cold"."""
    store = locate(str(folder), home and str(home)).folder
    lines = logs.read(store, logs.ACTIVITY) if store else []
    return ["warm" if x["warm"] else "cold" for x in lines if x["what"] == "hook" and "ok" in x]


class Wire:
    def __init__(self, process):
        self.process, self.sent = process, 0
        client = {"name": "claude-code", "version": "1"}
        self.request("initialize", protocolVersion="2025-11-25", capabilities={}, clientInfo=client)

    def ready(self):
        assert self.reply()["serverInfo"]["name"] == "backstory"
        self.send({"method": "notifications/initialized"})
        return self

    def send(self, message):
        self.process.stdin.write(json.dumps({"jsonrpc": "2.0", **message}) + "\n")
        self.process.stdin.flush()

    def request(self, method, **params):
        self.sent += 1
        self.send({"id": self.sent, "method": method, "params": params})

    def call(self, name, **arguments):
        self.request("tools/call", name=name, arguments=arguments)

    def reply(self):
        return json.loads(self.process.stdout.readline())["result"]

    def texts(self, count):
        results = [self.reply() for _ in range(count)]
        assert [result["content"] for result in results if result.get("isError")] == []
        return [result["content"][0]["text"] for result in results]
