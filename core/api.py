"""`Memory`: the documented Python interface."""

from __future__ import annotations

import os
from collections.abc import Callable
from typing import Self

from .model import times
from .model.drafts import Draft
from .model.entries import Detail, Entry, Receipt
from .model.records import Action, Actor, Kind
from .notes import saving
from .project.location import Project, locate
from .project.settings import Settings
from .recall import showing
from .recall.search import findings
from .recall.search.answers import Query
from .share.scopes import outer
from .store.workspace import Workspace
from .worker.catching_up import catch_up


class Memory:
    """One project's memory, for one command, tool call or request.

    It sees every event that came before it. Each feature's own functions take its `ws`.
    """

    def __init__(
        self,
        project: Project | str | os.PathLike[str] | None = None,
        home: str | None = None,
        actor: Actor | None = None,
        *,
        clock: Callable[[], int] = times.now,
        deadline: float | None = None,
    ) -> None:
        """`project` is any folder inside it. Nothing is opened or made until it is needed."""
        found = project if isinstance(project, Project) else locate(project, home)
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
    def personal(self) -> Memory:
        """The personal store alone, as for an export or a backup. It closes with this one."""
        own = Memory.__new__(Memory)
        own.ws = outer.personal(self.ws)
        return own

    def write(self, draft: Draft) -> Receipt:
        return saving.save(self.ws, draft)

    def revise(self, id: str, changes: Draft) -> Receipt:
        return saving.revise(self.ws, id, changes)

    def act(self, id: str, action: Action, reason: str | None = None) -> Receipt:
        return saving.act(self.ws, id, action, reason)

    def search(self, query: Query, kind: str | None = None) -> findings.Findings:
        return findings.find(self.ws, query, kind)

    def show(self, id: str) -> Detail:
        """One record in full. Looking at it does not count as using it."""
        return showing.detail(self.ws, id)

    def history(self, id: str) -> list[Entry]:
        return showing.history(self.ws, id)

    def entries(
        self,
        kind: Kind | None = None,
        limit: int | None = None,
        *,
        offset: int = 0,
        include_all: bool = False,
    ) -> list[Entry]:
        """Current records, newest first. What sessions left comes by kind or `include_all`."""
        return outer.entries(self.ws, None, kind, limit, offset=offset, include_all=include_all)
