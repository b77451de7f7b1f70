"""`init --learn`: all that a project can teach on the first day, in one go."""

from __future__ import annotations

from collections.abc import Callable, Container, Sequence
from contextlib import AbstractContextManager, closing, nullcontext
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from ..learn.mining import Mined, mine
from ..model.errors import BadInput, GitRefused
from ..model.records import Kind, Status
from ..project import location
from ..share.scopes.outer import personal as personal_store
from ..store import lookup
from ..store.workspace import Workspace
from . import following, learned, sources, unlearning
from .formats import tasks
from .history import mining
from .history.mining import History
from .importing import Options
from .reports import Progress, Report
from .source import Source
from .unlearning import Unlearned, bring_back


@dataclass
class Learned:
    imports: Report
    tasks: Report
    sessions: Mined
    history: History | None  #: None without git
    personal: list[str]  #: the rules that its sessions gave for all of the person's projects
    warnings: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        return {
            "imports": self.imports.as_json(),
            "tasks": self.tasks.as_json(),
            "sessions": vars(self.sessions),
            "history": self.history and self.history.as_json(),
            "personal": self.personal,
            "warnings": self.warnings,
        }


def learn(
    ws: Workspace,
    step: Callable[[str], AbstractContextManager[Progress]],
    *,
    dry_run: bool = False,
) -> Learned:
    """`step` shows the progress of one part. A part that cannot be read does not stop the rest."""
    options = Options(dry_run, learning=True)
    ws.follows_sources = False
    warnings: list[str] = []
    if not dry_run:
        ws.create_store()
    with nullcontext() if dry_run else learned.noting(ws.db):
        with step("Importing notes") as progress:
            imports = sources.import_discovered(ws, options, progress)
        with step("Reading guides and task files") as progress:
            parts = [(tasks.FORMAT, Source(path)) for path in tasks.files_in(Path(ws.project.root))]
            try:
                guides = following.take(ws, parts, options, progress)
            except BadInput as error:
                guides = Report(dry_run, warnings=[str(error)])
        with step("Reading past sessions") as progress:
            known = _personal_rules(ws)
            sessions = mine_sessions(ws, write=not dry_run, progress=progress)
            personal = sessions.personal if dry_run else _note_personal_rules(ws, known)
        history = None
        with step("Reading commits") as progress:
            try:
                if ws.project.checkout:
                    history = mining.mine(ws, progress, dry_run=dry_run)
            except (BadInput, GitRefused) as error:
                warnings.append(str(error))
    for report in (imports, guides, *([history.report] if history else [])):
        warnings += report.warnings
        warnings += (f"{skip.where}: {skip.reason}" for skip in report.skips if skip.fault)
    warnings += (f"Could not read {problem}." for problem in sessions.unreadable)
    return Learned(imports, guides, sessions, history, personal, list(dict.fromkeys(warnings)))


def unlearn(ws: Workspace, *, dry_run: bool = False) -> Unlearned:
    ws.follows_sources = False
    undone = unlearning.undo(ws, dry_run=dry_run)
    if not (noted := learned.personal_ids(ws.db)):
        return undone
    leaving, kept = unlearning.withdraw(personal_store(ws), noted, dry_run=dry_run)
    return Unlearned(undone.withdrawn + len(leaving), undone.kept + kept)


def _personal_rules(ws: Workspace) -> dict[str, str]:
    with closing(Workspace(location.personal(ws.project.home), ws.actor)) as own:
        found = lookup.newest(own, [Status.PROPOSED], list(Kind), None)
        return {entry.id: entry.record.text for entry in found}


def _note_personal_rules(ws: Workspace, known: Container[str]) -> list[str]:
    """Bring back those of an undone run, and return the words of all that were not `known`."""
    if earlier := learned.personal_ids(ws.db):
        unlearning.restore(personal_store(ws), earlier)
    new = {id: text for id, text in _personal_rules(ws).items() if id not in known}
    if new:
        with ws.write() as db:
            learned.add_personal(db, new)
    return list(new.values())


def mine_sessions(
    ws: Workspace,
    hosts: Sequence[str] = (),
    *,
    write: bool = False,
    progress: Callable[[int, int], None] | None = None,
    moved_from: Sequence[str] = (),
) -> Mined:
    """Read this project's past transcripts. `progress` gets bytes done and in all."""
    mined = mine(ws, hosts, write=write, progress=progress, moved_from=moved_from)
    for entry in bring_back(ws) if write else ():
        mined.count(entry.record)
    return mined
