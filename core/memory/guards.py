"""`memory.guards`: setting them, applying them to a command, and what they have stopped."""

from __future__ import annotations

from core.project.scopes import personal
from core.storage import guard_list

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence

    from core.context.refusals import Ruling
    from core.hosts.host import Payload
    from core.insight.guard_suggestions import Suggestion
    from core.project import Project
    from core.records.entries import Entry
    from core.records.guards import Refusal
    from core.records.receipts import Receipt
    from core.workspace import Workspace


def may_stop(project: Project, command: str, *, powershell: bool) -> bool:
    """False if no guard can match, which is found out with no store open."""
    if guard_list.unread_files(project.folder, project.root):
        return True
    folders = (project.folder, personal(project.home).folder)
    return guard_list.may_match(folders, command, powershell=powershell)


class Guards:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def add(self, id: str, patterns: Sequence[str], *, enforce: bool = False) -> Receipt:
        """A proposal is accepted with it, since only a current record's guards hold."""
        from core.writing import guard_decisions

        return self._change(id, lambda ws: guard_decisions.add(ws, id, patterns, enforce=enforce))

    def take(self, suggestion: Suggestion) -> Receipt:
        if suggestion.entry:
            return self.add(suggestion.entry.id, suggestion.patterns)
        from core.drafts import Draft, guards_from
        from core.records import Kind
        from core.writing.write import write

        guards = guards_from(suggestion.patterns, enforce=False)
        return write(self._ws, Draft(suggestion.text, Kind.GOTCHA, guards=guards))

    def remove(self, id: str, patterns: Sequence[str] = ()) -> Receipt:
        """These, or all of the record's. No guard is suggested for it after that."""
        from core.writing import guard_decisions

        return self._change(id, lambda ws: guard_decisions.remove(ws, id, patterns))

    def in_force(self) -> list[Entry]:
        """The current records, the project's and personal ones, that have `guards`."""
        from core.scopes.guarded import in_force

        return in_force(self._ws)

    def refusals(
        self,
        *,
        id: str | None = None,
        session: str | None = None,
        since: int = 0,
        limit: int | None = None,
    ) -> list[Refusal]:
        """The times that a guard stopped a command in this project, the latest first.

        An `id` stands for all versions of its memory, so that an edit does not reset the count.
        """
        from core.memory.scopes import Scopes
        from core.reading.lookup import history
        from core.storage import guards

        ids = [each.id for each in history(Scopes(self._ws).holder(id), id)] if id else None
        return guards.refusals(self._ws.db, ids, session, since, limit)

    def rule_on(self, payload: Payload) -> Ruling:
        from core.context.refusals import Call, rule_on

        self.update_list()
        call = Call(
            payload.command or "", payload.powershell, payload.agent, payload.call, payload.wiring
        )
        return rule_on(self._ws, call)

    def update_list(self) -> None:
        """Bring what `may_stop` reads up to date. Call it before the store is first read."""
        ws = self._ws
        unread = guard_list.unread_files(ws.project.folder, ws.project.root)
        if unread or not guard_list.is_current(ws.db):
            ws.write_if_free(lambda db: guard_list.update(db, unread))

    def _change(self, id: str, change: Callable[[Workspace], Receipt]) -> Receipt:
        from core.memory.scopes import Scopes

        return Scopes(self._ws).change(id, change)
