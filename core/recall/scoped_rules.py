"""The imported rules that wait until a file that they name is touched."""

from __future__ import annotations

from ..model.records import APPLIES_TO
from ..project import paths
from ..store.entries import in_view

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from ..model.entries import Entry
    from ..store.database import Database
    from ..store.workspace import Workspace


#: Word for word the condition of `records_scoped`, or SQLite would not use that index.
_SEQS = (
    "SELECT seq FROM records WHERE origin = 'import' "
    "AND (ref GLOB '*.*/rules/*' OR ref GLOB '*.mdc' OR ref GLOB '*.instructions.md') "
    "AND text GLOB '*' || char(10, 10) || 'Applies to: *' "
    "AND text NOT GLOB '*' || char(10, 10) || 'Applies to: *' || char(10) || '*'"
)


def current(db: Database, view: int) -> dict[int, str]:
    """The globs of each, by its seq, in the order of their import."""
    rows = db.rows(
        "SELECT r.seq, substr(r.text, instr(r.text, ?)) FROM records r CROSS JOIN states s "
        f"USING (seq) WHERE r.seq IN ({_SEQS}) AND {in_view(view)} AND +s.status = 'current' "
        "ORDER BY r.seq",
        [APPLIES_TO],
    )
    return {seq: line.removeprefix(APPLIES_TO) for seq, line in rows}


def waiting(ws: Workspace) -> dict[int, str]:
    """The globs of each, by its seq. If a touch gives nothing, they are memories like any other."""
    return current(ws.db, ws.view) if ws.settings.recall_on_touch else {}


def naming(ws: Workspace, files: Iterable[str]) -> list[Entry]:
    """Those for one of `files`, unless the host loads them itself."""
    if not (rules := waiting(ws)):
        return []
    from ..store import lookup

    touched = [path for file in files if (path := paths.within(ws.project.root, file))]
    met = {globs for globs in set(rules.values()) if _name_any(globs, touched)}
    seqs = [seq for seq, globs in rules.items() if globs in met]
    found = lookup.by_seqs(ws, seqs) if seqs else []
    return [e for e in found if e.objections or not ws.host_loads_on_touch(e.record)]


def _name_any(listed: str, touched: list[str]) -> bool:
    """A glob that opens with "!" takes files away from the others."""
    from ..text.fields import split_at_commas
    from ..text.globs import names

    globs = [glob.strip() for glob in split_at_commas(listed)]
    return any(
        any(names(glob, path) for glob in globs if glob[:1] != "!")
        and not any(names(glob[1:], path) for glob in globs if glob[:1] == "!")
        for path in touched
    )
