"""An import from end to end: read, check, match, and only then store.

The versions of one memory are stored together, so an interrupted import leaves no retired value
current, and importing again adds the rest. Where review is required, an import without a terminal
makes proposals, and cannot restore an export.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from ..model.errors import BadInput, quoted
from ..model.records import Event, Record
from ..notes.write import needs_review
from ..store.commit import commit
from ..store.workspace import Workspace
from ..text import redaction
from . import followed, inheriting, planning, project_names, storing
from .corrections import Said
from .identities import Arrival, arrivals
from .reimports import Matching
from .reports import Contents, Progress, Report
from .rows import Row, Skip
from .source import Format, Source

_WARNINGS_LISTED = 20
_ROWS_A_STEP = 1_000


@dataclass(frozen=True)
class Options:
    dry_run: bool = False
    strict: bool = False  #: import nothing if any row is faulty
    name: str | None = None  #: the source's name, from which ids derive
    project: str | None = None  #: which of the source's projects to take
    all_projects: bool = False
    only_ours: bool = False  #: take not even a source's sole project unless it is this one
    follow: bool | None = None  #: by default, a source is followed if it is the project's own
    learning: bool = False  #: it is a part of `init --learn`


def run(
    ws: Workspace,
    parts: Sequence[tuple[Format, Source]],
    options: Options,
    progress: Progress,
    held: Sequence[Collection[str]] = (),
) -> Report:
    """`held` has, for each part that is followed, the lineages that it had when last read."""
    report = Report(options.dry_run, list(dict.fromkeys(format_.name for format_, _ in parts)))
    known = [(one.format, one.source(ws)) for one in followed.load(ws).values()]
    known += ((format_.name, source) for format_, source in parts)
    # The tasks format takes only the commands from a file, and leaves its prose.
    taken = {Path(os.path.realpath(source.path)) for name, source in known if name != "tasks"}
    for _, source in parts:
        source.others = taken
    batches = [_read(ws, format_, source, options, report, progress) for format_, source in parts]
    found = any(batch for batch, _ in batches)
    _refuse_faults(report.skips, strict=options.strict or not found)
    secrets: list[str] = []
    said: Said = {}

    def store(records: list[Record], events: list[Event]) -> None:
        before = inheriting.valued(ws)
        secrets.extend(commit(ws, records, events).secrets)
        inheriting.pass_on(ws, before, records, events)

    for (format_, source), (batch, faulty), had in zip(
        parts, batches, held or [()] * len(parts), strict=True
    ):
        # What cannot be read has not been deleted.
        matching = Matching(ws, batch, said, () if faulty else had, mirrored=format_.mirrored)
        records = planning.new_records(ws, matching, in_sight=format_.in_sight)
        events = planning.new_events(ws, matching)
        _count(report, matching, len(events))
        lineages = frozenset(one.lineage for one in batch)
        missing, undone = tuple(matching.missing), frozenset(matching.undone)
        report.contents.append(
            Contents(source.path.name, lineages, missing, len(records), faulty, undone)
        )
        report.warnings += planning.cycles(records)
        secrets.extend(kind for one in matching.arrivals if one.is_new for kind in one.secrets)
        if not options.dry_run:
            storing.in_batches(ws, records, events, store, progress)
    warnings = list(dict.fromkeys(report.warnings))
    report.warnings = warnings[:_WARNINGS_LISTED]
    if more := warnings[_WARNINGS_LISTED:]:
        report.warnings.append(f"{len(more):,} more warnings are not shown.")
    report.warnings += redaction.notice(secrets)
    if report.created + report.updated and needs_review(ws):
        report.warnings.append('With review = "required" these are proposals: "backstory review".')
    return _redacted(report)


def _read(
    ws: Workspace,
    format_: Format,
    source: Source,
    options: Options,
    report: Report,
    progress: Progress,
) -> tuple[list[Arrival], bool]:
    """Its rows, and whether any part of it could not be read."""
    rows = _of_this_project(ws, list(format_.read(source)), source, options)
    named = (_with_source(row, format_, options.name) for row in rows)
    batch = []
    for one in arrivals(named, Path(ws.project.root), source.skips):
        batch.append(one)
        if len(batch) % _ROWS_A_STEP == 0:
            progress(len(batch), len(rows))
    faulty = any(skip.fault for skip in source.skips)
    # The parts of one folder share these lists, so each is emptied as it is counted.
    report.skips += source.skips
    report.warnings += source.warnings
    source.skips.clear()
    source.warnings.clear()
    return batch, faulty


def _with_source(row: Row, format_: Format, name: str | None) -> Row:
    if row.source and not name:
        return row
    # A folder's files keep their own names apart under the one that was given.
    own = f"/{row.source}" if row.part and row.source else ""
    return replace(row, source=f"{name}{own}" if name else format_.name)


def _of_this_project(ws: Workspace, rows: list[Row], source: Source, options: Options) -> list[Row]:
    names = {row.project for row in rows if row.project}
    root = Path(ws.project.root)
    if options.project:
        wanted = project_names.named(names, options.project)
    elif options.all_projects or not names:
        return rows
    else:
        wanted = project_names.ours(names, {root, Path(ws.project.main_root)})
    if (
        not wanted
        and len(names) == 1
        and (not options.only_ours or source.path.is_relative_to(root))
    ):
        source.warnings.append(f"The source calls its only project {project_names.listed(names)}.")
        return rows
    if not wanted:
        raise BadInput(
            f"{source.path.name} holds {project_names.listed(names)}, and none is clearly "
            f"{quoted(ws.project.name)}. Pass --source-project NAME or --all-projects."
        )
    if wanted == names:
        return rows
    for row in rows:
        if row.project not in wanted:
            source.leave_out(row.where, "another project's" if row.project else "of no project")
    return [row for row in rows if row.project in wanted]


def _refuse_faults(skips: list[Skip], *, strict: bool) -> None:
    faults = [skip for skip in skips if skip.fault]
    if faults and strict:
        first = _without_secrets(faults[0])
        others = f" That is the first of {len(faults):,} faults." if len(faults) > 1 else ""
        raise BadInput(f"{first.where}: {first.reason.rstrip('.')}.{others} Nothing was imported.")


def _count(report: Report, matching: Matching, events: int) -> None:
    for one in matching.arrivals:
        if not one.is_new or one in matching.restated:
            report.unchanged += 1
        elif one.lineage in matching.heads:
            report.updated += 1
        else:
            report.created += 1
    report.events += events
    report.skips += matching.skips
    report.warnings += matching.warnings


def _redacted(report: Report) -> Report:
    """A message may quote a piece of a row."""
    report.skips = [_without_secrets(skip) if skip.fault else skip for skip in report.skips]
    report.warnings = redaction.scrubbed(report.warnings, [])
    return report


def _without_secrets(skip: Skip) -> Skip:
    where, reason = redaction.scrubbed([skip.where, skip.reason], [])
    return Skip(where, reason, skip.fault)
