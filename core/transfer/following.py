"""Imports that follow their source: what changes there changes here, and what goes is withdrawn.

Imports are private, so all worktrees follow one copy. Importing a linked worktree's copy of what
the main checkout follows is like a visit to its branch: it holds until the main checkout is next
used. A hook looks at only a few paths, and leaves a large source to the next command or tool call.
Where review is required, what is found this way is proposed.
"""

from __future__ import annotations

import json
from collections.abc import Sequence
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path

from ..hosts.own_memory import CLAUDE, source_name
from ..model import ids
from ..model.errors import BadInput, Unreadable
from ..model.records import Action, Event, Origin, Status
from ..project.paths import ABSENT, UNSETTLED
from ..store import lookup, meta
from ..store.commit import commit
from ..store.workspace import Workspace
from ..text.quoting import shown
from . import followed, imported, importing, inheriting, learned
from .corrections import REMOVED
from .followed import Followed
from .formats import FORMATS
from .identities import lineage_of
from .importing import Options
from .reports import Progress, Report, silent
from .rows import is_instruction_file
from .source import Format, Source
from .stamps import BEHIND, MET, VISITED, have_changed, name_of

#: A hook leaves a larger source to the next command or tool call.
_MOST_BYTES_IN_A_HOOK, _MOST_OF_A_HOSTS_BYTES = 100_000, 300_000
_STANDING = (Status.CURRENT, Status.PROPOSED, Status.SCHEDULED, Status.EVICTED)

Part = tuple[Format, Source]


def take(ws: Workspace, parts: Sequence[Part], options: Options, progress: Progress) -> Report:
    """Import `parts`, withdraw what has left them, and follow them from now on."""
    if options.learning and not options.dry_run:
        with ws.write() as db:
            learned.begin(db, ws.now())
    known, valued = followed.load(ws), inheriting.valued(ws)
    # Stamped before they are read, so that a write in between is noticed.
    wanted = [_to_follow(ws, part, options, known) for part in parts]
    held = [_held(one, known) for one in wanted]
    report = importing.run(ws, parts, options, progress, held)
    with nullcontext() if options.dry_run or not (known or any(wanted)) else ws.write():
        known = followed.load(ws)
        gone: set[str] = set()
        kept = 0
        for (format_, source), one, found in zip(parts, wanted, report.contents, strict=True):
            had = _held(one, known)
            for copy in _copies(followed.located(ws, format_.name, source.path), known):
                if one or copy.path == name_of(ws, source.path):
                    del known[copy.key]
            if one is None:
                kept += len(found.missing)
                continue
            known[one.key] = one
            # What cannot be read has not been deleted, and a log may be trimmed.
            one.lineages = sorted(found.lineages | had if found.faulty else found.lineages)
            if format_.mirrored and not found.faulty:
                gone |= had.union(map(lineage_of, found.missing))
        # A rule that another source still holds has only moved.
        gone.difference_update(*(one.lineages for one in known.values()))
        undone = {lineage for found in report.contents for lineage in found.undone}
        withdrawn = _withdraw(ws, gone, undone, dry_run=options.dry_run)
        report.withdrawn = len(withdrawn)
        if not options.dry_run and (any(wanted) or known != followed.load(ws)):
            followed.save(ws, known)
            if report.withdrawn or report.updated:
                _read_others(ws, known, parts, withdrawn)
    if valued and not options.dry_run:
        with ws.write():
            inheriting.settle_withdrawn(ws, valued)
    if kept:
        report.warnings.append(
            f"{kept:,} imported earlier can no longer be found in the source, and were "
            'kept. Withdraw any that are wrong with "backstory forget".'
        )
    return report


def catch_up(ws: Workspace, new_folders: Sequence[str] = ()) -> None:
    """Under the write lock, so that of several readers only the first does the work."""
    actor = ws.actor
    # Nobody has looked at the change, whoever it is that happens to notice it.
    ws.actor = actor.replace(unattended=True)
    try:
        with ws.write():
            for folder in new_folders:
                _take_up(ws, folder)
            for one in followed.load(ws).values():
                if one.unasked and not (ws.follows_own_memories and one.source(ws).path.exists()):
                    _let_go(ws, one)
                elif have_changed(ws, one.stamps):
                    _read_again(ws, one)
    finally:
        ws.actor = actor


def _take_up(ws: Workspace, folder: str) -> None:
    """Follow a host's memory folder, in place of the one that its settings named before."""
    meta.put(ws.db, MET, json.dumps([*_met(ws), folder]))
    one, real = followed.located(ws, CLAUDE, Path(folder)), Path(folder).resolve()
    known = followed.load(ws).values()
    if any(one.is_copy_of(other) or other.source(ws).path.resolve() == real for other in known):
        return
    for other in known:
        if other.unasked and source_name(str(other.source(ws).path)) == source_name(folder):
            _let_go(ws, other)
    one.unasked, one.stamps = True, {one.path: UNSETTLED}
    followed.save(ws, followed.load(ws) | {one.key: one})


def _let_go(ws: Workspace, one: Followed) -> None:
    """It may be taken up again. Whoever deletes a host's memory wants it forgotten here too."""
    path, known = one.source(ws).path, followed.load(ws)
    if not path.exists():
        _withdraw(ws, _held(one, known), set(), dry_run=False)
    meta.put(ws.db, MET, json.dumps([each for each in _met(ws) if Path(each) != path]))
    followed.save(ws, {key: other for key, other in known.items() if key != one.key})


def _met(ws: Workspace) -> list[str]:
    return list(json.loads(meta.get(ws.db, MET) or "[]"))


def _read_again(ws: Workspace, one: Followed) -> None:
    source, name = one.source(ws), shown(one.path)
    stamps = followed.stamps_of(ws, source.path)
    most = _MOST_OF_A_HOSTS_BYTES if one.format == CLAUDE else _MOST_BYTES_IN_A_HOOK
    if ws.time_left() is not None and followed.size(ws, stamps) > most:
        ws.warnings.append(BEHIND)
        return
    options = Options(False, False, one.name, one.project, one.all_projects, follow=True)
    try:
        if stamps[one.path] == ABSENT:
            # People import a file in order to be rid of it, and another branch may lack it.
            if one.stamps[one.path] != ABSENT:
                ws.warnings.append(f"{name} is gone. What was imported from it is kept.")
        elif not (Path(one.path).is_absolute() or _is_inside(ws, source.path)):
            raise BadInput("It now links to a place outside the project.")
        else:
            with learned.noting(ws.db) if one.learned else nullcontext():
                report = take(ws, [(FORMATS[one.format], source)], options, silent)
            if fault := next((skip for skip in report.skips if skip.fault), None):
                ws.warnings.append(
                    f"Not all of {name} could be read: {fault.where}: {fault.reason}"
                )
            if one.key not in followed.load(ws):
                ws.warnings.append(f"{name} has grown too large to follow. Import it to update it.")
            return
    except (BadInput, Unreadable, OSError) as error:
        ws.warnings.append(f"{name} has changed, and could not be read again. {error}")
    # It is not tried, nor is anybody told, again until it changes once more.
    known = followed.load(ws)
    known[one.key].stamps = stamps
    followed.save(ws, known)


def _to_follow(
    ws: Workspace, part: Part, options: Options, known: dict[str, Followed]
) -> Followed | None:
    """By default only the project's own: a file elsewhere may next hold another project's."""
    format_, source = part
    one = followed.located(ws, format_.name, source.path)
    before = known.get(one.key)
    if main := next((copy for copy in _copies(one, known) if copy.path == one.within), None):
        visited = replace(main, stamps={main.path: VISITED})
        return None if options.follow is False or source.is_piped else visited
    one.within = before.within if before and not one.within else one.within
    is_ours = _is_inside(ws, source.path) or (options.only_ours and format_.mirrored)
    if not (bool(before or is_ours) if options.follow is None else options.follow):
        return None
    one.stamps = followed.stamps_of(ws, source.path)
    is_small = (
        len(one.stamps) <= followed.MOST_PATHS
        and followed.size(ws, one.stamps) <= followed.MOST_BYTES
    )
    if source.is_piped or source.columns or not is_small:
        if options.follow or not (source.is_piped or source.columns):
            source.warnings.append("A pipe, a database or a source of over 5 MB is not followed.")
        return None
    one.name, one.project, one.all_projects = options.name, options.project, options.all_projects
    one.encoding = source.encoding
    one.alongside = [name_of(ws, place) for place in source.alongside or ()]
    one.learned = before.learned if before else options.learning
    one.unasked = bool(before and before.unasked)
    return one


def _is_inside(ws: Workspace, path: Path) -> bool:
    return any(path.resolve().is_relative_to(r) for r in (ws.project.root, ws.project.main_root))


def _copies(one: Followed, known: dict[str, Followed]) -> list[Followed]:
    return [other for other in known.values() if one.is_copy_of(other)]


def _held(one: Followed | None, known: dict[str, Followed]) -> set[str]:
    """The lineages that the source had when it was last read, and that no other source has."""
    if one is None:
        return set()
    own = [copy for copy in _copies(one, known) if copy.name == one.name]
    others = (other.lineages for other in known.values() if not one.is_copy_of(other))
    return {lineage for copy in own for lineage in copy.lineages}.difference(*others)


def _withdraw(ws: Workspace, gone: set[str], undone: set[str], *, dry_run: bool) -> list[str]:
    """An `undone` row is withdrawn even if it is superseded, so that it can come back in turn."""
    if not (gone or undone):
        return []
    heads = {lineage_of(one.id): one.id for one in imported.everything(ws.db)}
    events = [
        Event(ids.new_id(), Action.FORGET, entry.id, ws.now(), Origin.IMPORT, reason=REMOVED)
        for entry in lookup.by_ids(ws, (heads[each] for each in (gone | undone) & heads.keys()))
        if entry.status in _STANDING
        or (entry.status is Status.SUPERSEDED and lineage_of(entry.id) in undone)
        if not entry.record.shared
    ]
    if events and not dry_run:
        commit(ws, events=events)
    return [event.target for event in events]


def _read_others(
    ws: Workspace, known: dict[str, Followed], parts: Sequence[Part], withdrawn: list[str]
) -> None:
    """Another source may have a copy of a rule that went, or a row that it had replaced."""
    has_rules = any(is_instruction_file(source.path.as_posix()) for _, source in parts)
    read = {source.path for _, source in parts}
    kin = set(map(lineage_of, lookup.states_at(ws, withdrawn, None, None)))
    for one in known.values():
        source = one.source(ws)
        may_copy = has_rules and is_instruction_file(one.path)
        may_return = source.path not in read and not kin.isdisjoint(one.lineages)
        is_visited = VISITED in one.stamps.values()
        if (may_copy or may_return) and not is_visited and _is_inside(ws, source.path):
            with suppress(BadInput, Unreadable):  # that is told when it changes itself
                options = Options(False, False, one.name, one.project, one.all_projects)
                importing.run(ws, [(FORMATS[one.format], source)], options, silent)
