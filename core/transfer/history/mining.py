"""`mine --git`: the commits that explain something, as rows of an import.

A revert that gives its reason is a gotcha of importance 3, and ends the memory of what it reverts.
Causes are gotchas of importance 2, and grounds for a choice are decisions. A rebased commit
replaces its earlier self. One that today's code no longer bears out is left out, or ended if it
was stored. A shallow or partial clone gives what it has, and says what it lacks.
"""

from __future__ import annotations

import os
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from ...model import dates, ids, times
from ...model.entries import Entry
from ...model.errors import BadInput
from ...model.records import DEFAULT_IMPORTANCE, GIT_SOURCE, Action, Event, Kind, Origin
from ...project import commits
from ...project.commits import Commit
from ...recall import history
from ...recall.history import REVERT_TAG, TIPS, Mined
from ...store import lookup, meta
from ...store.commit import commit
from ...store.workspace import Workspace
from ...text.redaction import scrubbed
from .. import imported, importing
from ..corrections import last_decisions
from ..reports import Progress, Report, silent
from ..rows import Row
from ..source import Format, Source
from .explanations import Explanation, explained

#: One run reads no more than the latest so many.
MOST_COMMITS = 100_000

_MOST_TIPS = 20
_MOST_ANCHORS = 12
#: A commit that changes more files than this is about none of them.
_SWEEPING = 40
_EXAMPLES = 5
_SHORT = 7
_OVERTAKEN = "the code has since been changed back or rewritten"
_SHALLOW = (
    'This clone is shallow, so its oldest commit and all before it are left out. After "git fetch '
    '--unshallow", run "backstory mine --git" again.'
)
_PARTIAL = (
    "This clone is partial, and lacks old versions of files. Commits that cannot be checked "
    "against today's code are found only by search, and some on renamed files are left out. After "
    '"git fetch --refetch --no-filter", run "backstory mine --git" again.'
)


@dataclass
class History:
    """What was stored, or in a dry run would be."""

    report: Report
    commits: int = 0  #: read for the first time
    found: Counter[str] = field(default_factory=Counter)  #: reverts, causes and decisions
    examples: list[str] = field(default_factory=list)

    def as_json(self) -> dict[str, Any]:
        kinds = {name: self.found[name] for name in ("reverts", "causes", "decisions")}
        told = {"commits": self.commits, **kinds, "examples": self.examples}
        return {**self.report.as_json(), **told, "written": not self.report.dry_run}


def mine(ws: Workspace, progress: Progress = silent, *, dry_run: bool = False) -> History:
    checkout, root = ws.project.checkout, ws.project.root
    if checkout is None:
        raise BadInput(f"{root} is not in a git repository, so it has no history to read.")
    if (head := checkout.commit()) is None:
        return History(Report(dry_run))
    cut_off, is_partial = commits.shallow_edge(checkout.common_dir), commits.is_partial(root)
    # A clone that is deepened or filled in shows more of the commits that were read.
    is_whole = not (cut_off or is_partial)
    tips = (meta.get(ws.db, TIPS) or "").split() if is_whole else []
    log = commits.since(root, head, tips, MOST_COMMITS)
    if log is None:
        raise BadInput('Git could not read the history. Check that "git log" works here.')
    found = _Rows(ws, [each for each in log if each.hash not in cut_off])
    rows, stored = found.rows(), _stored(ws)
    mined = [Mined(row.ref or "", row.text, REVERT_TAG in row.tags, row.paths) for row in rows]
    mined += map(Mined.of, stored)
    stands = {o.hash: v.stands for o, v in zip(mined, history.judged(ws, mined), strict=True)}
    # A revert may itself be reverted, so the code decides wherever it can be read.
    over = {h for h, s in stands.items() if s is False or (s is None and h in found.reverted)}
    named = {name for row in rows if row.ref not in over for name in row.supersedes}
    rows = [row for row in rows if row.ref not in over or row.identity in named]
    part = Format(GIT_SOURCE, lambda _: True, lambda _: rows), Source(Path(root))
    report = importing.run(ws, [part], importing.Options(dry_run), progress)
    if not dry_run:
        _end(ws, [entry.id for entry in stored if entry.record.ref in over])
    report.warnings += [_SHALLOW] if cut_off else []
    report.warnings += [_PARTIAL] if is_partial and (not stands or None in stands.values()) else []
    if len(log) == MOST_COMMITS:
        report.warnings.append(f"Only the latest {MOST_COMMITS:,} commits were read.")
    if log and not dry_run:
        with ws.write() as db:
            meta.put(db, TIPS, " ".join([head, *tips][:_MOST_TIPS]) if is_whole else "")
    rows = [row for row in rows if row.ref not in over]
    foremost = sorted(rows, key=lambda row: (row.importance, row.at), reverse=True)[:_EXAMPLES]
    examples = scrubbed([row.text for row in foremost], [])
    return History(report, len(log), Counter(map(_sort_of, rows)), examples)


def _stored(ws: Workspace) -> list[Entry]:
    """The current ones. What somebody has pinned or restored is theirs to end."""
    mined = {one.id for one in imported.everything(ws.db, GIT_SOURCE)}
    found = lookup.by_ids(ws, mined - last_decisions(ws, mined).keys())
    return [entry for entry in found if entry.is_current and not entry.state.pinned]


def _end(ws: Workspace, overtaken: list[str]) -> None:
    """Only those of this branch: it lacks the lines of another's because it never had them."""
    ours = commits.ancestry(ws.project.root, MOST_COMMITS) if overtaken else set()
    events = [
        Event(ids.new_id(), Action.DONE, entry.id, ws.now(), Origin.IMPORT, reason=_OVERTAKEN)
        for entry in lookup.by_ids(ws, overtaken)
        if entry.is_current and entry.record.ref in ours
    ]
    if events:
        commit(ws, events=events)


def start_over(ws: Workspace) -> None:
    with ws.write() as db:
        meta.put(db, TIPS, None)


def _sort_of(row: Row) -> str:
    if REVERT_TAG in row.tags:
        return "reverts"
    return "decisions" if row.kind is Kind.DECISION else "causes"


class _Rows:
    def __init__(self, ws: Workspace, log: list[Commit]) -> None:
        self._ws, self._log = ws, log
        self._has = cache(lambda path: os.path.lexists(f"{ws.project.root}/{path}"))
        #: By its first letters, each explained commit's hash and what a row calls it to end it.
        self._names: dict[str, list[tuple[str, str]]] = defaultdict(list)
        self._by_subject: dict[str, tuple[str, str]] = {}
        self._identities: dict[str, str] = {}
        #: Hashes of the commits that were reverted with no reason, which leaves no row to end them.
        self.reverted: set[str] = set()

    def rows(self) -> list[Row]:
        """The oldest first, so that a revert finds what it ends."""
        for one in imported.everything(self._ws.db, GIT_SOURCE):
            if one.ref:
                self._names[one.ref[:_SHORT]].append((one.ref, one.ref))
        return [row for each in reversed(list(self._explained())) if (row := self._row(*each))]

    def _explained(self) -> Iterator[tuple[Commit, Explanation, list[str]]]:
        """The latest first, each with its files under the names that they have today."""
        root, log = self._ws.project.root, self._log
        found = [(one, said) for one in log if (said := explained(one.message))]
        changed = commits.files_of(root, [one.hash for one, _ in found])
        # Finding renames costs as much as all the rest, so it goes back no further than it must.
        lost = (c for c, _ in reversed(found) if not all(map(self._has, changed.get(c.hash, ()))))
        oldest = next(lost, None)
        today = commits.renames(root, oldest.hash, log[0].hash) if oldest else {}
        for one, said in found:
            if (files := changed.get(one.hash)) is None:
                continue  # a clone without old trees cannot tell what it was about
            named = (path if self._has(path) else today.get(path, path) for path in files)
            yield one, said, list(dict.fromkeys(named))

    def _row(self, commit: Commit, found: Explanation, files: list[str]) -> Row | None:
        undone = [
            (whole, name)
            for prefix in found.reverts
            for whole, name in self._names.get(prefix[:_SHORT], ())
            if whole.startswith(prefix)
        ] or list(filter(None, [self._by_subject.get(found.reverted_subject)]))
        if found.is_bare:
            self.reverted.update(whole for whole, _ in undone)
            return None
        ended = [name for _, name in undone]
        present = list(filter(self._has, files))
        # What explained code that is gone explains nothing now. A revert says not to go back.
        if not found.is_revert and files and not present:
            return None
        # A rebase or a cherry-pick keeps these, so its commit is a version of the same record.
        identity = f"{commit.at} {found.subject}"
        if identity in self._identities:
            if self._identities[identity] == found.reason and not ended:
                return None
            identity = commit.hash
        self._identities[identity] = found.reason
        self._names[commit.hash[:_SHORT]].append((commit.hash, identity))
        self._by_subject[found.subject] = commit.hash, identity
        at = dates.iso(min(commit.at * times.SECOND, self._ws.now()))
        return Row(
            f"commit {commit.hash[:_SHORT]}",
            f"{found.subject} (commit {commit.hash[:_SHORT]}, {at[:10]})\n{found.reason}".strip(),
            found.kind,
            ref=commit.hash,
            identity=identity,
            tags=(REVERT_TAG,) if found.is_revert else (),
            importance=DEFAULT_IMPORTANCE - (not found.is_revert),
            paths=tuple(_anchored(present or files) if len(files) <= _SWEEPING else ()),
            at=at,
            recorded_at=at,
            supersedes=tuple(ended[:_SWEEPING]),
            commit=commit.hash,
        )


def _anchored(files: list[str]) -> list[str]:
    """Code before its tests, where there is no room for both."""
    return sorted(files, key=lambda path: "test" in path.lower())[:_MOST_ANCHORS]
