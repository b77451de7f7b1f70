"""`memory.guards`: setting them, applying them to a call, and what they have stopped."""

from __future__ import annotations

import os

from ..project.location import personal
from ..store import guard_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from ..guards.refusals import Ruling
    from ..guards.suggestions import Suggestion
    from ..hosts.host import Payload
    from ..model.entries import Entry, Receipt
    from ..model.guards import Refusal
    from ..project.location import Project
    from ..store.workspace import Workspace


def may_stop(project: Project, payload: Payload) -> bool:
    """False if no guard can match, which is found out with no store open."""
    if guard_list.unread_files(project.folder, project.root):
        return True
    if not (patterns := guard_list.patterns_in((project.folder, personal(project.home).folder))):
        return False
    from ..text.calls import matcher

    files = _edited(project, payload)
    return any(map(matcher(payload.command or "", files, powershell=payload.powershell), patterns))


def _edited(project: Project, payload: Payload) -> tuple[str, ...]:
    if not payload.edited:
        return ()
    from ..project.paths import within

    return tuple(filter(None, (within(project.root, path) for path in payload.paths)))


class Guards:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def on_paths(self, globs: Sequence[str]) -> list[str]:
        """The patterns that guard files against edits. A whole path must be in the checkout."""
        from ..model.errors import BadInput, quoted
        from ..model.guards import EDIT
        from ..project.paths import within

        def from_root(glob: str) -> str:
            if not os.path.isabs(glob):
                return glob.replace("\\", "/")
            if (inside := within(self._ws.project.root, glob)) is None:
                raise BadInput(f"{quoted(glob)} is outside the project. Name files from its root.")
            return f"/{inside}"

        return [EDIT + from_root(glob.strip()) for glob in globs]

    def add(self, id: str, patterns: Sequence[str], *, enforce: bool = False) -> Receipt:
        """A proposal is accepted with it, since only a current record's guards hold."""
        from ..guards import decisions

        return self._change(id, lambda ws: decisions._add(ws, id, patterns, enforce=enforce))

    def take(self, suggestion: Suggestion) -> Receipt:
        if suggestion.entry:
            return self.add(suggestion.entry.id, suggestion.patterns)
        from ..model.drafts import Draft, guards_from
        from ..model.records import Kind
        from ..notes.write import write

        guards = guards_from(suggestion.patterns, enforce=False)
        return write(self._ws, Draft(suggestion.text, Kind.GOTCHA, guards=guards))

    def remove(self, id: str, patterns: Sequence[str] = ()) -> Receipt:
        """These, or all of the record's. No guard is suggested for it after that."""
        from ..guards import decisions

        return self._change(id, lambda ws: decisions._remove(ws, id, patterns))

    def decline(self, patterns: Sequence[str]) -> None:
        """These are never suggested again, nor set by a lesson."""
        from ..guards import decisions

        decisions.decline(self._ws, patterns)

    def newly_learned(self) -> list[Entry]:
        """The lessons that have gained a guard since this was last asked."""
        from ..store import guards

        if not (self._ws.project.has_store and (ids := guards.untold(self._ws.db))):
            return []
        self._ws.write_if_free(guards.mark_told)
        return [entry for entry in self.in_force() if entry.id in ids]

    def in_force(self) -> list[Entry]:
        """The current records, the project's and personal ones, that have `guards`."""
        from ..guards.in_force import in_force

        return in_force(self._ws)

    def refusals(
        self,
        *,
        id: str | None = None,
        session: str | None = None,
        since: int = 0,
        limit: int | None = None,
    ) -> list[Refusal]:
        """The times that a guard stopped a call in this project, the latest first.

        An `id` stands for all versions of its memory, so that an edit does not reset the count.
        """
        from ..store import guards
        from ..store.lookup import history
        from .scopes import Scopes

        ids = [each.id for each in history(Scopes(self._ws).holder(id), id)] if id else None
        return guards.refusals(self._ws.db, ids, session, since, limit)

    def rule_on(self, payload: Payload) -> Ruling:
        from ..guards.refusals import Call, rule_on_call

        self.update_list()
        what = payload.command or "", _edited(self._ws.project, payload), payload.change
        call = Call(*what, payload.powershell, payload.agent, payload.call, payload.wiring)
        return rule_on_call(self._ws, call)

    def update_list(self) -> None:
        """Bring what `may_stop` reads up to date. Call it before the store is first read."""
        ws = self._ws
        unread = guard_list.unread_files(ws.project.folder, ws.project.root)
        if unread or not guard_list.is_current(ws.db):
            ws.write_if_free(lambda db: guard_list.update(db, unread))

    def _change(self, id: str, change: Callable[[Workspace], Receipt]) -> Receipt:
        from .scopes import Scopes

        return Scopes(self._ws).change(id, change)
