"""What the commands of every day load. A slow library is loaded only by those that use it."""

import re
import subprocess
import sys

import pytest

from core.model.drafts import Draft
from tests.scratch import LAUNCH

SLOW = {"yaml", "hashlib", "difflib", "tempfile", "shutil", "pydantic", "rich", "httpx", "numpy"}


@pytest.mark.skipif(sys.platform != "linux", reason="click loads more on other systems")
@pytest.mark.parametrize(
    "command", ["note Vans", "search vans", "context", "list", "show vans", "status --line"]
)
def test_an_everyday_command_loads_no_slow_library(backstory, open_memory, project, command):
    open_memory(project).write(Draft("Vans leave at six.", key="vans"))
    backstory(*command.split())  # the first may have upkeep to do
    done = subprocess.run(
        [sys.executable, "-v", *LAUNCH[1:], *command.split()],
        cwd=project,
        input="",
        capture_output=True,
        encoding="utf-8",
        check=True,
    )
    loaded = set(re.findall(r"^import '(\w+)'", done.stderr, re.MULTILINE))
    assert "_sqlite3" in loaded and not loaded & SLOW


def test_a_server_loads_no_library_that_it_has_no_use_for(project):
    command = [LAUNCH[0], "-X", "importtime", *LAUNCH[1:], "serve"]
    done = subprocess.run(command, cwd=project, input="", capture_output=True, text=True)
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "mcp" in loaded and not loaded & {"rich.logging", "yaml", "numpy"}
