"""Backstory as people install it: outside the checkout, in an environment of its own."""

import os
import shutil
import sys

import pytest

from tests.e2e.clients import unavailable
from tests.e2e.installing import OUTER_ENVIRON, run, source_repository
from tests.e2e.main_job import do_the_main_job


def install(kind, folder):
    """The installed command. Its path has a space and a quote, as a home folder's may."""
    source = source_repository(folder / "source")
    target = f"git+{source.as_uri()}"
    if kind == "wheel":
        run("uv", "build", "--wheel", "--out-dir", folder / "dist", source, env=OUTER_ENVIRON)
        (target,) = (folder / "dist").glob("*.whl")
    places = {"UV_TOOL_DIR": str(folder / "it's tools"), "UV_TOOL_BIN_DIR": str(folder / "bin")}
    run("uv", "tool", "install", "--python", sys.executable, target, env=OUTER_ENVIRON | places)
    shutil.rmtree(source)
    return folder / "bin" / "backstory"


@pytest.mark.parametrize(("kind", "scope"), [("wheel", "local"), ("git", "project")])
def test_an_installed_copy_does_the_main_job_in_a_project_with_its_own_core(
    client, shop, home, tmp_path, kind, scope
):
    if not shutil.which("uv"):
        unavailable("uv is not installed")
    claude = client("claude", PYTHONPATH=str(shop), BACKSTORY_HOME=str(home))
    for package in ("core", "scripts", "mcp_server"):
        (shop / package).mkdir()
        (shop / package / "__init__.py").write_text("raise SystemExit(2)\n", encoding="utf-8")
    command = install(kind, tmp_path)
    if scope == "project":
        claude.environ["PATH"] += f"{os.pathsep}{command.parent}"

    run(
        command,
        "init",
        "--agent",
        "claude,opencode",
        "--scope",
        scope,
        cwd=shop,
        env=claude.environ,
    )
    do_the_main_job(claude, shop)
    assert "SQLite" in run(command, "search", "orders", cwd=shop, env=claude.environ)
