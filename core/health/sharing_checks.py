"""What doctor finds of the team's shared files."""

from collections.abc import Iterator

from ..model.checks import Check, Level
from ..model.errors import GitRefused
from ..share import checking, lost, uncommitted
from ..store.workspace import Workspace

_LISTED = 10


def shared_files(ws: Workspace) -> Iterator[Check]:
    report = checking.check(ws.project)
    # The settings check has named those already.
    problems = [problem for problem in report.problems if not problem.path.endswith(".toml")]
    for problem in problems[:_LISTED]:
        remedy = 'Mend or remove the file. "backstory check" lists them all.'
        yield Check("sharing", Level.PROBLEM, str(problem), remedy)
    if report.disputes:
        message = f"Open disputes: {len(report.disputes):,}."
        yield Check("sharing", Level.WARNING, message, 'Run "backstory review".')
    yield from _uncommitted(ws, shares=bool(report.files))
    if report.files and not problems:
        yield Check("sharing", Level.OK, f"Files read without fault: {report.files:,}.")


def _uncommitted(ws: Workspace, *, shares: bool) -> Iterator[Check]:
    try:
        changes = uncommitted.changes(ws.project)
    except GitRefused as error:
        if shares:
            message = "It cannot be told which files are committed."
            yield Check("sharing", Level.WARNING, message, str(error))
        return
    if changes:
        named = ", ".join(f"{change.path} ({change.state})" for change in changes[:_LISTED])
        message = f"Files not committed: {len(changes):,}. {named}"
        yield Check("sharing", Level.WARNING, message, "Commit them, so that the team gets them.")


def lost_files(ws: Workspace) -> Iterator[Check]:
    if message := lost.report(ws, once=False, timeout=uncommitted.patience(ws)):
        yield Check("sharing", Level.WARNING, message)
