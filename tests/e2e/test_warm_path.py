"""Real clients' hooks reach the server that the same client started."""

import sys

import pytest

from tests.e2e.clients import CLIENTS
from tests.serving import paths_taken

GOTCHA = "The cart rounds half up."
# The kernel names the process behind a socket, and this test's data folder has only one.
KILL = """
import os, signal, socket, struct, sys
os.chdir(sys.argv[1])
with socket.socket(socket.AF_UNIX) as server:
    server.connect(*os.listdir())
    pid, _, _ = struct.unpack("3i", server.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12))
os.kill(pid, signal.SIGKILL)
"""


def test_claude_code_is_served_warm_and_then_cold_once_its_server_is_killed(
    client, backstory, shop, home, tmp_path
):
    claude = client("claude")
    backstory("init")
    (shop / "till.py").write_text("total = 0\n", "utf-8")
    backstory("note", GOTCHA, "--kind", "gotcha", "--anchor", "till.py")
    backstory("config", "set", "budget", "50")
    (script := tmp_path / "kill.py").write_text(KILL, "utf-8")
    run = claude.turn(
        shop,
        "From now on, never use floats for money.",
        claude.runs("ls no-such-folder"),
        claude.runs(f"{sys.executable} {script} {home / 'run'}"),
        claude.reads(shop / "till.py"),
        options=claude.shell,
    )
    taken = paths_taken(shop)
    assert "warm" in taken and taken[-3:] == ["cold"] * 3
    assert GOTCHA in run.sent(3)
    assert "never use floats" in backstory("review")
    assert not backstory.json("stats")["hook_failures"]


@pytest.mark.parametrize("name", [name for name in CLIENTS if name != "claude"])
def test_the_other_clients_are_served_warm_too(client, backstory, shop, name):
    agent = client(name)
    backstory("init", "--agent", name)
    (till := shop / "till.py").write_text("total = 0\n", "utf-8")
    # A turn's first hooks can come before the server is up, and its last after it has gone.
    agent.turn(shop, "Look at the cart.", agent.calls("memory_stats"), agent.reads(till))
    assert "warm" in paths_taken(shop)
