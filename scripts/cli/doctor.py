"""`doctor`: what is wrong, and what to do about it."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import asdict

import click

from core.health.doctor import examine
from core.model.checks import Check
from core.model.errors import BackstoryError
from core.store.workspace import Workspace
from core.text.wording import count
from scripts.cli import output
from scripts.cli.options import command
from scripts.hosts.checks import wiring_checks


@command()
@click.option("--fix", is_flag=True, help="Rebuild indexes, and recover a damaged store.")
def doctor(ws: Workspace, fix: bool) -> None:
    """Check the wiring, the store and the hooks, and say what to do."""
    with output.progress("Examining"):
        checks = [*wiring_checks(ws.project, afresh=fix), *examine(ws, fix=fix)]
    problems = [check.name for check in checks if check.level == "problem"]
    shown = {"ok": not problems, "checks": [asdict(check) for check in checks]}
    output.show(shown, (line for check in checks for line in _check_lines(check)))
    if problems:
        names = ", ".join(dict.fromkeys(problems))
        raise BackstoryError(f"{count(len(problems), 'problem')} found: {names}.")


def _check_lines(check: Check) -> Iterator[str]:
    level = check.level.upper() if check.level == "problem" else check.level
    yield f"{level:<8} {check.name:<9} {check.message}"
    if check.remedy:
        yield f"{'':<18} {check.remedy}"
