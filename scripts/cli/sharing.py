"""Commands for team memory."""

from __future__ import annotations

from collections.abc import Iterator

from core.model.errors import BackstoryError
from core.notes import saving
from core.share import checking
from core.share.checking import Report
from core.store.workspace import Workspace
from core.text.quoting import excerpt, shown
from core.text.wording import count
from scripts.cli import output
from scripts.cli.completion import id_argument
from scripts.cli.options import command
from scripts.cli.write import show_receipt

_EXCERPT = 120


@command()
@id_argument("id")
def share(ws: Workspace, id: str) -> None:
    """Put a private memory in .backstory/, for git to carry to the team."""
    show_receipt(saving.share(ws, id))


@command()
def check(ws: Workspace) -> None:
    """Validate .backstory/: bad files, secrets, open disputes.

    It is made for a team's CI. It reads only the files, and neither needs a store nor makes one.
    """
    report = checking.check(ws.project)
    output.show(report.as_json(), _lines(report))
    if not report.ok:
        counts = {"problem": len(report.problems), "open dispute": len(report.disputes)}
        found = (count(number, what) for what, number in counts.items() if number)
        raise BackstoryError(f"The shared memory has {' and '.join(found)}.")


def _lines(report: Report) -> Iterator[str]:
    yield from map(str, report.problems)
    for sides in report.disputes:
        yield 'Disputed; keep one side with "backstory accept ID", or save a new version:'
        for side in sides:
            who = side.entry.record.provenance
            by = " ".join(filter(None, [who.author, who.branch and f"on {who.branch}"]))
            yield f"  {side.entry.short_id}  {shown(side.path)}" + (f" ({by})" if by else "")
            yield f"    {excerpt(side.entry.record.text, _EXCERPT)}"
    if report.ok:
        yield f"{count(report.files, 'shared file')}, and nothing wrong."
