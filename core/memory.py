"""The one facade that the command line, the hooks, the MCP server and the dashboard call.

It only delegates. Each import waits until it is needed, so that a hook pays for what it uses.
"""

from __future__ import annotations

from core import lookup, times
from core.catch_up import catch_up
from core.project import locate
from core.records import Kind, Status
from core.workspace import Actor, Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Self

    from core.capture.service import Capture
    from core.code.service import Code
    from core.context.service import Context
    from core.entries import Detail, Entry
    from core.finding import Findings
    from core.insight.service import Insight
    from core.project import Project
    from core.records import Action
    from core.review import Review
    from core.search.answers import Query
    from core.search.service import Recall
    from core.settings import Settings
    from core.sharing.service import Sharing
    from core.transfer.service import Transfer
    from core.upkeep.service import Upkeep
    from core.writing.drafts import Draft
    from core.writing.receipts import Receipt


class Memory:
    """One project's memory, for one command, hook run, tool call or request."""

    def __init__(
        self,
        project: Project | str | None = None,
        home: str | None = None,
        actor: Actor | None = None,
        *,
        clock: Callable[[], int] = times.now,
        deadline: float | None = None,
    ) -> None:
        """`project` is any folder inside it. Nothing is opened or made until it is needed."""
        found = locate(project, home) if project is None or isinstance(project, str) else project
        self.ws = Workspace(
            found, actor or Actor(), clock=clock, deadline=deadline, on_open=catch_up
        )

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_error: object) -> None:
        self.close()

    def close(self) -> None:
        self.ws.close()

    @property
    def project(self) -> Project:
        return self.ws.project

    @property
    def settings(self) -> Settings:
        return self.ws.settings

    @property
    def warnings(self) -> list[str]:
        """What the caller should hear of besides its answer, such as an ignored setting."""
        return list(dict.fromkeys(self.ws.warnings))

    @property
    def context(self) -> Context:
        from core.context.service import Context

        return Context(self.ws)

    @property
    def recall(self) -> Recall:
        from core.search.service import Recall

        return Recall(self.ws)

    @property
    def capture(self) -> Capture:
        from core.capture.service import Capture

        return Capture(self.ws)

    @property
    def code(self) -> Code:
        from core.code.service import Code

        return Code(self.ws)

    @property
    def sharing(self) -> Sharing:
        from core.sharing.service import Sharing

        return Sharing(self.ws)

    @property
    def transfer(self) -> Transfer:
        from core.transfer.service import Transfer

        return Transfer(self.ws)

    @property
    def upkeep(self) -> Upkeep:
        from core.upkeep.service import Upkeep

        return Upkeep(self.ws)

    @property
    def insight(self) -> Insight:
        from core.insight.service import Insight

        return Insight(self.ws)

    def create_store(self) -> None:
        self.ws.create_store()

    def write(self, draft: Draft) -> Receipt:
        from core.writing.write import write

        return write(self.ws, draft)

    def write_fact(self, draft: Draft) -> Receipt:
        from core.writing.facts import write_fact

        return write_fact(self.ws, draft)

    def revise(self, id: str, changes: Draft) -> Receipt:
        from core.writing.decisions import revise

        return revise(self.ws, id, changes)

    def act(self, id: str, action: Action, reason: str | None = None) -> Receipt:
        from core.writing.decisions import act

        return act(self.ws, id, action, reason)

    def review(self, limit: int | None = None) -> Review:
        from core.review import pending

        return pending(self.ws, limit)

    def search(self, query: Query, kind: str | None = None) -> Findings:
        from core.finding import find

        return find(self.ws, query, kind)

    def do_chores(self) -> bool:
        """A slice of upkeep and embedding. Returns whether there is more to do."""
        from core.chores import do_slice

        return do_slice(self.ws)

    def show(self, id: str) -> Detail:
        """One record in full. Looking at it does not count as using it."""
        return lookup.detail(self.ws, id)

    def get(self, ids: Sequence[str]) -> tuple[list[Detail], list[str]]:
        """Records that were asked for, and a message for each id that names none."""
        return lookup.fetch(self.ws, ids)

    def history(self, id: str) -> list[Entry]:
        return lookup.history(self.ws, lookup.full_id(self.ws, id))

    def entries(
        self,
        kind: Kind | None = None,
        limit: int | None = None,
        *,
        offset: int = 0,
        include_all: bool = False,
    ) -> list[Entry]:
        """Current records, newest first. Episodes come only by kind or with `include_all`."""
        kinds = [kind] if kind else [k for k in Kind if include_all or k is not Kind.EPISODE]
        statuses = list(Status) if include_all else [Status.CURRENT]
        return lookup.newest(self.ws, statuses, kinds, limit, offset)
