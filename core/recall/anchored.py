"""The memories that cite a file, wherever their code has moved, and those that are stale."""

from __future__ import annotations

from ..model.records import GIT_SOURCE, Status
from ..project import paths
from ..store import anchors, entries, freshness, meta

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Sequence

    from ..model.entries import Entry
    from ..store.workspace import Workspace


#: New citations and changed files that one touch takes on. Later touches do the rest.
_SWEPT = 200
_LOADED = 40
#: A record on another branch is followed too: it comes into view with no write to announce it.
_FOLLOWED = (*freshness.CHECKED, Status.ELSEWHERE)


def anchored_to(ws: Workspace, files: Iterable[str], lines: range | None = None) -> list[Entry]:
    """Current records whose code is in one of `files`: by importance, then the stale, then history.

    `lines` are those that were read, if it was only a part of a file.
    """
    root = ws.project.root
    touched = [path for file in files if (path := paths.within(root, file))]
    if not touched or not anchors.cited_after(ws.db, 0, 1) or not ws.settings.recall_on_touch:
        return []
    with ws.catching_up():
        follow_moves(ws, touched)
    places = {place for path in touched for place in _with_folders(path)}
    ids = anchors.citing(ws.db, paths.checkout_key(root), places)
    if not ids:
        return []
    from ..store import lookup  # most files are cited by nothing

    found = lookup.by_seqs(ws, anchors.foremost(ws.db, ws.view, ids, _LOADED))
    here = [entry for entry in found if any(one.path in places for one in entry.sightings)]
    mined = [e for e in here if e.record.provenance.source == GIT_SOURCE and not e.state.pinned]
    saved = sorted((e for e in here if e not in mined), key=lambda entry: bool(entry.stale))
    if not mined:
        return saved
    from . import history

    return saved + history.bearing_on(ws, mined, touched, lines)


def citing_folders(ws: Workspace, path: str) -> list[str]:
    """Ids of the records that cite a folder above `path`."""
    return anchors.citing(ws.db, paths.checkout_key(ws.project.root), _with_folders(path)[:-1])


def _with_folders(path: str) -> list[str]:
    parts = path.split("/")
    return ["/".join(parts[:end]) for end in range(1, len(parts) + 1)]


def follow_moves(ws: Workspace, touched: Sequence[str]) -> None:
    """Code can only have arrived in a touched file if the file that held it has changed."""
    db, root = ws.db, ws.project.root
    checkout = paths.checkout_key(root)
    swept = f"citations_swept/{checkout}"
    new = anchors.cited_after(db, meta.get(db, swept) or 0, _SWEPT)
    ids = {id for _, id in new}.union(freshness.in_changed_files(ws, _SWEPT))
    if ids:
        caught_up = _check(ws, ids, ())
        if new and caught_up:
            ws.write_if_free(lambda db: meta.put(db, swept, new[-1][0], only_higher=True))
    if lost := anchors.lost_symbols(db, checkout):
        # Cut from one file and then pasted into another: the first has not changed again.
        texts = [paths.read_bytes(root, path) or b"" for path in touched]
        names = {id: name.rpartition(".")[2].encode() for id, name in lost}
        pasted = {id for id, name in names.items() if any(name in text for text in texts)}
        if pasted:
            _check(ws, pasted, touched)


def _check(ws: Workspace, ids: set[str], try_files: Sequence[str]) -> bool:
    found = entries.by_ids(ws.db, ws.view, ids)
    cited = freshness.anchors_of(ws, (rec for _, rec, state in found if state.status in _FOLLOWED))
    # Records that are over get no anchors here, which drops what was cached for them.
    seen = freshness.sightings(ws, dict.fromkeys(ids, ()) | cited, try_files=try_files)
    return not any(one.behind for each in seen.values() for one in each)


def stale(ws: Workspace, limit: int | None = None) -> list[Entry]:
    """Current records whose code has changed or gone, most important first."""
    from ..store import lookup

    return lookup.by_seqs(ws, freshness.stale_seqs(ws)[:limit])
