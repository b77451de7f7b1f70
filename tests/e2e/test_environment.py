"""Installed into a project's own environment, Backstory takes none of that project's names."""

import shutil
import subprocess
import sys

import pytest

from tests.e2e.clients import unavailable
from tests.e2e.installing import OUTER_ENVIRON, REPOSITORY, run, source_repository
from tests.scratch import make_repository

RELEASE = "a6b3ac9"
USES_THE_INTERFACE = """
import core.shop
from backstory import Draft, Memory, Query
with Memory(".") as memory:
    memory.write(Draft("Orders live in SQLite."))
    print(memory.search(Query("orders")).hits[0].entry.record.text)
import core.memory
print(core.shop.OWNER, core.memory.OWNER)
"""
USES_THE_OLD_PATHS = """
from core.memory import Memory
from core.search.answers import Query
from core.writing.drafts import Draft
from core.records import Kind
import backstory
assert (Memory, Draft, Query) == (backstory.Memory, backstory.Draft, backstory.Query)
with Memory(".") as memory:
    memory.write(Draft("Jobs go through cron.", Kind.DECISION))
    print(memory.search(Query("jobs")).hits[0].entry.record.text)
"""


class Environment:
    def __init__(self, folder):
        if not shutil.which("uv"):
            unavailable("uv is not installed")
        self.folder, self.python = folder, folder / "bin/python"
        run("uv", "venv", "--seed", "--python", sys.executable, folder, env=OUTER_ENVIRON)
        (self.packages,) = folder.glob("lib/*/site-packages")
        # uv fetches the dependencies, as pip would take a minute over them.
        self.uv("--requirement", REPOSITORY / "pyproject.toml")
        self.before = self.names()

    def names(self):
        return {path.name for path in self.packages.iterdir()} - {"__pycache__"}

    def uv(self, *arguments):
        run("uv", "pip", "install", "--python", self.python, *arguments, env=OUTER_ENVIRON)

    def pip(self, *arguments):
        run(self.python, "-m", "pip", "install", "--no-deps", *arguments, env=OUTER_ENVIRON)


def wheel(source):
    run("uv", "build", "--wheel", "--out-dir", source / "dist", source, env=OUTER_ENVIRON)
    return next((source / "dist").glob("*.whl"))


def released(folder):
    archive = subprocess.run(["git", "archive", RELEASE], cwd=REPOSITORY, capture_output=True)
    if archive.returncode:
        unavailable(f"this clone lacks {RELEASE}")
    folder.mkdir()
    subprocess.run(["tar", "-x"], cwd=folder, input=archive.stdout, check=True)
    return folder


@pytest.mark.skipif(sys.platform == "win32", reason="it names a POSIX environment's folders")
@pytest.mark.parametrize("way", ["pip", "editable", "pip upgrade", "uv upgrade"])
def test_a_project_keeps_its_own_core_and_scripts_and_both_interfaces_work(way, project, tmp_path):
    environment, source = Environment(tmp_path / "venv"), source_repository(tmp_path / "source")
    python, install = environment.python, environment.pip if "pip" in way else environment.uv
    if "upgrade" in way:
        install(wheel(released(tmp_path / "old")))
        run(environment.folder / "bin/backstory", "note", "Prices are in cents.", cwd=project)
    install(*(["--editable", source] if way == "editable" else [wheel(source)]))

    gained = {
        name.partition(".")[0].partition("-")[0]
        for name in environment.names() - environment.before
    }
    assert {name.removeprefix("_editable_impl").lstrip("_") for name in gained} == {"backstory"}
    elsewhere = make_repository(tmp_path / "elsewhere")
    assert run(python, "-c", USES_THE_OLD_PATHS, cwd=elsewhere) == "Jobs go through cron.\n"

    # With no `__init__.py`, these would give way to a package anywhere on the path.
    for name in ("core/shop.py", "core/memory.py", "scripts/deploy.py"):
        (project / name).parent.mkdir(exist_ok=True)
        (project / name).write_text('OWNER = "theirs"\nprint(__name__)\n', "utf-8")
    assert run(python, "-m", "scripts.deploy", cwd=project) == "__main__\n"
    printed = run(python, "-c", USES_THE_INTERFACE, cwd=project).splitlines()
    assert printed == ["core.shop", "Orders live in SQLite.", "core.memory", "theirs theirs"]
    for command in ([environment.folder / "bin/backstory"], [python, "-m", "backstory"]):
        listed = run(*command, "list", cwd=project)
        assert ("SQLite" in listed, "cents" in listed) == (True, "upgrade" in way)
