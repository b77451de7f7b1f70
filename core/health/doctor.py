"""Examining a project's memory, whatever state it is in, and mending what can be mended."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterable, Iterator
from contextlib import closing
from dataclasses import replace
from itertools import chain

from ..llm.ollama import OllamaError
from ..model import times
from ..model.checks import Check, Level
from ..model.errors import BackstoryError, StoreBusy, StoreDamaged
from ..recall.search import semantics
from ..recall.search.providers import asking
from ..share.scopes import cards, linking, outer
from ..share.watching import read_afresh
from ..store import anchors, entries, keyword_index, loss, rows, sessions, states, tombstones
from ..store.database import Database, require_usable_sqlite
from ..store.workspace import Workspace
from ..upkeep import backups, maintenance
from ..upkeep.purge.scrubbing import scrub
from . import checks, reflection_checks, sharing_checks, stores
from .checks import FIX
from .recovery import bring_back, recover
from .salvage import first_altered

_PROVIDER_REMEDY = (
    'Until then search gives the built-in results. If its copy is damaged, "backstory doctor '
    '--fix" makes it afresh. To do without, set recall_provider to "none".'
)


#: Seconds that doctor waits for a lock before it reports it.
PATIENCE = 3.0
#: In a large store, what is derived is worked out again for the latest so many and as many others.
_SAMPLE = 2_500
_REFILL = '"backstory mine" and "backstory import" can refill it.'


def examine(ws: Workspace, *, fix: bool = False, whole: bool = True) -> list[Check]:
    """Doctor's findings. It never raises for what it finds, and makes no store.

    Without `whole`, it leaves out the checks that read every record.
    """
    return _examine_project(ws, fix=fix, whole=whole) + _examine_others(ws, fix=fix)


def _examine_project(ws: Workspace, *, fix: bool = False, whole: bool = True) -> list[Check]:
    found = _findings("settings", checks.settings(ws)) + _findings("disk", checks.disk(ws))
    found += (store := _findings("store", _store(ws, fix=fix) if whole else ()))
    if not _has_problem(store):
        found += _contents(ws, fix=fix, whole=whole)
        found += _findings("search", _search(ws)) + _findings("capture", _transcripts(ws))
        found += _findings("provider", _recall_provider(ws, fix=fix))
        found += _findings("reflect", reflection_checks.checks(ws))
    found += _findings("backups", checks.backed_up(ws)) + _findings("upgrade", checks.upgraded(ws))
    found += _findings("sharing", sharing_checks.shared_files(ws)) + _findings("llm", _llm(ws))
    found += _findings("journal", checks.journal_waiting(ws))
    hooks = checks.clear_hook_failures if fix and not _has_problem(found) else checks.hook_failures
    return found + _findings("hooks", chain(hooks(ws), checks.payloads(ws), checks.hook_paths(ws)))


def _examine_store(ws: Workspace, *, fix: bool) -> list[Check]:
    """The part that applies to the personal store too."""
    found = _findings("store", _store(ws, fix=fix))
    found += [] if _has_problem(found) else _contents(ws, fix=fix)
    return found + _findings("backups", checks.backed_up(ws))


def _contents(ws: Workspace, *, fix: bool, whole: bool = True) -> list[Check]:
    if not ws.project.has_store:
        return []
    return [
        *_findings("store", _deleted(ws, fix=fix)),
        *_findings("sharing", sharing_checks.lost_files(ws)),
        *_findings("index", _derived(ws, fix=fix) if whole else ()),
        *_findings("purge", _purges(ws, fix=fix)),
    ]


def _findings(name: str, steps: Iterable[Check]) -> list[Check]:
    """A check that fails is a finding, and the others still run."""
    found: list[Check] = []
    try:
        for check in steps:
            found.append(check)
    except (BackstoryError, OSError) as error:
        found.append(Check(name, Level.PROBLEM, str(error), _remedy(error)))
    return found


def _remedy(error: Exception) -> str | None:
    if isinstance(error, StoreBusy):
        return "The store is locked. Wait for that process, or end it if it hangs."
    return "Check free space and access." if isinstance(error, OSError) else None


def _has_problem(found: Iterable[Check]) -> bool:
    return any(check.level is Level.PROBLEM for check in found)


def _store(ws: Workspace, *, fix: bool) -> Iterator[Check]:
    require_usable_sqlite(thorough=True)
    path = ws.project.database
    if not (path and ws.project.has_store) and not backups.existing(ws.project.folder):
        if gone := loss.gone(ws.project):
            yield Check("store", Level.WARNING, gone, _REFILL)
        else:
            yield Check("store", Level.OK, "Nothing is saved for this project yet.", _relink(ws))
        return
    assert path
    damage = _damage(path) if ws.project.has_store else f"{path} is gone."
    if damage is None:
        yield Check("store", Level.OK, f"{path} is sound.")
    elif not fix:
        remedy = f"{FIX} It recovers from the last backup and from what can still be read."
        yield Check("store", Level.PROBLEM, damage, remedy)
    else:
        recovered = recover(ws, PATIENCE)
        message = " ".join((damage, *recovered.lines()))
        if still := _damage(path):
            raise StoreDamaged(f"{message} Even so: {still} Export what you can, and start afresh.")
        if recovered.records or recovered.lost_nothing:
            yield Check("store", Level.FIXED, message)
        else:
            yield Check("store", Level.PROBLEM, message, f"It starts empty. {_REFILL}")
        read_afresh(ws)
        if recovered.salvaged:
            backups.take(ws, backups.AUTOMATIC)


def _deleted(ws: Workspace, *, fix: bool) -> Iterator[Check]:
    """The last backup of a store that was deleted, and that a new one has since replaced."""
    for backup in backups.existing(ws.project.folder):
        if backup.sort != loss.LOST:
            continue
        found = f"An earlier store was deleted. Its last backup is of {times.day(backup.at)}."
        if fix:
            count = bring_back(ws, backup, PATIENCE)
            read_afresh(ws)
            yield Check("store", Level.FIXED, f"{found} Records brought back from it: {count:,}.")
        else:
            remedy = f"{FIX} It adds that to this one. To do without, delete {backup.path}."
            yield Check("store", Level.WARNING, found, remedy)


def _relink(ws: Workspace) -> str | None:
    if not (found := stores.left_behind(ws.project)):
        return None
    return (
        f"If this is a new clone of {found.root}, "
        f'"backstory projects link {found.name}" gives it that memory.'
    )


def _damage(path: str) -> str | None:
    """What is wrong with the file. One that is locked, unreadable or newer raises."""
    try:
        with closing(Database(path, wait=PATIENCE)) as db:
            faults = maintenance.faults(db) or maintenance.missing_parts(db) or _bad_rows(db)
            if not faults:
                with db.write():
                    return None
    except StoreDamaged as error:
        return str(error).partition(" The file was kept")[0]
    except (ValueError, TypeError, AttributeError):  # from making values of a damaged row
        faults = ["it holds what Backstory never writes"]
    return f"The memory at {path} is damaged ({faults[0].rstrip('.')})."


def _bad_rows(db: Database) -> list[str]:
    entries.cursor(db)
    rows.all_events(db)
    altered = first_altered(db)
    return [f"the text of {altered[:8]} is not what was saved"] if altered else []


def _derived(ws: Workspace, *, fix: bool) -> Iterator[Check]:
    """The keyword index and the resolver's cached answers, against the records."""
    last = rows.last_seq(ws.db)
    among, all_well = None, "It agrees with the records."
    if not fix and last > 2 * _SAMPLE:
        earlier = range(1, last - _SAMPLE + 1)
        among = random.sample(earlier, _SAMPLE) + list(range(earlier.stop, last + 1))
        all_well = f'It agrees with a sample of {len(among):,} records. "--fix" compares them all.'

    def faults() -> list[str]:
        found = keyword_index.check(ws.db, among)
        with ws.write() as db:  # they must stand still to be compared
            wrong = states.disagreements(db, ws.now(), among) + maintenance.wrong_totals(db)
        if wrong:
            found.append(f"Cached states that disagree with the records: {wrong:,}.")
        return found

    def rebuild() -> None:
        with ws.write() as db:
            keyword_index.rebuild(db)
            states.rebuild(db, ws.now())
            anchors.rebuild(db)

    yield _mended("index", faults, rebuild if fix else None, all_well)


def _purges(ws: Workspace, *, fix: bool) -> Iterator[Check]:
    def faults() -> list[str]:
        count = len(tombstones.unscrubbed(ws.db))
        return [f"Purged records whose bytes may still be on disk: {count:,}."] if count else []

    if faults():
        check = _mended("purge", faults, (lambda: scrub(ws)) if fix else None, "")
        # A teammate's purge waits like this until upkeep next runs, which is no fault.
        yield check if fix else replace(check, level=Level.WARNING)


def _mended(
    name: str, faults: Callable[[], list[str]], mend: Callable[[], object] | None, all_well: str
) -> Check:
    """Something counts as fixed only once the same check passes."""
    if not (found := " ".join(faults())):
        return Check(name, Level.OK, all_well)
    if mend is None:
        return Check(name, Level.PROBLEM, found, FIX)
    mend()
    if left := " ".join(faults()):
        return Check(name, Level.PROBLEM, left, "Close what else has the store open, and retry.")
    return Check(name, Level.FIXED, f"{found} Now mended.")


def _search(ws: Workspace) -> Iterator[Check]:
    status = semantics.status(ws, probe=True)
    if status.problem:
        remedy = 'Until then search uses keywords; set embedder to "none" to keep it so.'
        yield Check("search", Level.PROBLEM, f"The embedder fails. {status.problem}", remedy)
    elif status.model:
        message = f"Hybrid, with {status.model}. Vectors pending: {status.pending:,}."
        remedy = '"backstory sync" makes them now.'
        yield Check("search", Level.OK, message, remedy if status.pending else None)
    else:
        yield Check("search", Level.OK, "By keywords, with no embedder.", status.advice)


def _llm(ws: Workspace) -> Iterator[Check]:
    if model := ws.settings.llm_model:
        from ..notes.judge import probe  # it loads pydantic

        try:
            probe(ws)
            yield Check("llm", Level.OK, f"{model} answers.")
        except OllamaError as error:
            remedy = 'To do without it, run "backstory config unset llm_model".'
            yield Check("llm", Level.PROBLEM, str(error), remedy)


def _recall_provider(ws: Workspace, *, fix: bool) -> Iterator[Check]:
    if (status := asking.status(ws)) is None:
        return
    level = Level.OK
    if status.problem and fix:
        level, status = Level.FIXED, asking.status(ws, rebuild=True) or status
    if status.problem:
        yield Check("provider", Level.PROBLEM, status.problem, _PROVIDER_REMEDY)
    else:
        remedy = '"backstory sync" adds them now.' if status.pending else None
        yield Check("provider", level, str(status), remedy)


def _transcripts(ws: Workspace) -> Iterator[Check]:
    if skipped := sessions.skipped(ws.db):
        counts = ", ".join(f"{count:,} {reason}" for reason, count in skipped.items())
        remedy = "Nothing else was lost. If the count keeps growing, upgrade Backstory."
        yield Check("capture", Level.WARNING, f"Transcript lines skipped: {counts}.", remedy)


def _examine_others(ws: Workspace, *, fix: bool) -> list[Check]:
    """What reading them would warn of is a finding here, and is not said twice."""
    told = list(ws.warnings)
    found = [*_personal(ws, fix=fix), *_links(ws)]
    ws.warnings[:] = told
    return found


def _personal(ws: Workspace, *, fix: bool) -> Iterator[Check]:
    if not outer.has_personal(ws):
        return
    own = outer.personal(ws)
    if fix:
        cards.discard(own.project)
    checks = _examine_store(own, fix=fix)
    for check in checks:
        if check.name == "store" or check.level is not Level.OK:
            message = check.message.replace("for this project", "as personal")
            remedy = None if check.level is Level.OK else check.remedy
            yield Check("personal", check.level, message, remedy)
    if all(check.level is not Level.PROBLEM for check in checks):
        yield from _warnings(own, "personal")


def _links(ws: Workspace) -> Iterator[Check]:
    for link in linking.listed(ws):
        if link.exists:
            yield Check("link", Level.OK, f"{link.path} is read. Memories: {link.records:,}.")
            yield from _warnings(outer.linked(ws, link.path), "link")
        else:
            remedy = f'Bring it back, or run "backstory unlink {link.path}".'
            yield Check("link", Level.WARNING, f"{link.path} is gone, and is skipped.", remedy)


def _warnings(other: outer.Outer, name: str) -> Iterator[Check]:
    other.inner.warnings.clear()
    cards.of(other)
    for warning in dict.fromkeys(other.inner.warnings):
        yield Check(name, Level.WARNING, warning)
