"""The one facade that the command line, the hooks, the MCP server and the dashboard call.

It delegates, and joins features. Its modules pass on the types that front ends name.
Each import waits until it is needed, so that a hook pays for what it uses.
"""

from __future__ import annotations

from ..model import times
from ..project.location import Project, locate

TYPE_CHECKING = False
if TYPE_CHECKING:
    import os
    from collections.abc import Callable, Sequence
    from typing import Self

    from ..guards.suggestions import Suggestion
    from ..health.review import Review
    from ..model.drafts import Draft
    from ..model.entries import Detail, Entry, Receipt
    from ..model.records import Action, Actor, Kind
    from ..project.settings import Settings
    from ..recall.search.answers import Query
    from ..recall.search.findings import Findings
    from ..store.workspace import Workspace
    from .capture import Capture
    from .code import Code
    from .context import Context
    from .guards import Guards
    from .insight import Insight
    from .reflection import Reflection
    from .scopes import Scopes
    from .search import Recall
    from .sharing import Sharing
    from .transfer import Transfer
    from .upkeep import Upkeep


__all__ = ["Memory", "Project", "Review", "Suggestion", "Workspace"]


class Memory:
    """One project's memory, for one command, hook run, tool call or request."""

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
        from ..model.records import Actor
        from ..store.workspace import Workspace
        from .catching_up import catch_up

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
    def context(self) -> Context:
        from .context import Context

        return Context(self.ws)

    @property
    def recall(self) -> Recall:
        from .search import Recall

        return Recall(self.ws)

    @property
    def capture(self) -> Capture:
        from .capture import Capture

        return Capture(self.ws)

    @property
    def reflection(self) -> Reflection:
        from .reflection import Reflection

        return Reflection(self.ws)

    @property
    def code(self) -> Code:
        from .code import Code

        return Code(self.ws)

    @property
    def guards(self) -> Guards:
        from .guards import Guards

        return Guards(self.ws)

    @property
    def sharing(self) -> Sharing:
        from .sharing import Sharing

        return Sharing(self.ws)

    @property
    def scopes(self) -> Scopes:
        from .scopes import Scopes

        return Scopes(self.ws)

    @property
    def personal(self) -> Memory:
        """The personal store alone, as for an export or a backup. It closes with this one."""
        from ..share.scopes import outer

        own = Memory.__new__(Memory)
        own.ws = outer.personal(self.ws)
        return own

    @property
    def transfer(self) -> Transfer:
        from .transfer import Transfer

        return Transfer(self.ws)

    @property
    def upkeep(self) -> Upkeep:
        from .upkeep import Upkeep

        return Upkeep(self.ws)

    @property
    def insight(self) -> Insight:
        from .insight import Insight

        return Insight(self.ws)

    def create_store(self) -> None:
        self.ws.create_store()

    def in_public(self, draft: Draft, save: Callable[[Draft], Receipt]) -> Receipt:
        """Save it less any private text that an agent has repeated in it, and say so."""
        from ..store import private_words

        receipt = save(public := private_words.without(self.ws, draft))
        told = () if public == draft else (private_words.LEFT_OUT,)
        return receipt.replace(warnings=(*told, *receipt.warnings))

    def write(self, draft: Draft) -> Receipt:
        from ..notes.write import write

        return self.in_public(draft, lambda public: self.scopes.save(public, write))

    def write_fact(self, draft: Draft) -> Receipt:
        from ..notes.facts import write_fact

        return self.in_public(draft, lambda public: self.scopes.save(public, write_fact))

    def revise(self, id: str, changes: Draft) -> Receipt:
        from ..notes.decisions import revise_here

        return self.in_public(
            changes, lambda public: self.scopes.change(id, lambda ws: revise_here(ws, id, public))
        )

    def act(self, id: str, action: Action, reason: str | None = None) -> Receipt:
        from ..notes.decisions import act_here
        from ..store.private_words import kept_from
        from .editing import find

        id, reason = find(self, id, action).id, reason and kept_from(self.ws, reason)
        return self.scopes.change(id, lambda ws: act_here(ws, id, action, reason))

    def review(self, limit: int | None = None, *, offers: bool = False) -> Review:
        """With `offers`, other projects are asked whether they were taught the same rules."""
        from ..health.review import pending

        found = pending(self.ws, limit)
        return found.replace(offers=tuple(self.scopes.offers())) if offers else found

    def search(self, query: Query, kind: str | None = None) -> Findings:
        return self.recall.find(query, kind)

    def do_chores(self) -> bool:
        """A slice of upkeep, embedding and copying. Returns whether there is more to do."""
        more = self.upkeep.run_if_due()
        if not self.project.has_store:
            return more
        vectors = self.recall.embed_pending()
        more = more or bool(vectors.pending and vectors.model and not vectors.problem)
        return more or self.recall.feed_provider()

    def show(self, id: str) -> Detail:
        """One record in full. Looking at it does not count as using it."""
        from ..store import lookup

        return lookup.detail(self.scopes.holder(id), id)

    def get(self, ids: Sequence[str]) -> tuple[list[Detail], list[str]]:
        """Records that were asked for, and a message for each id that names none."""
        from ..recall import demand
        from ..store import lookup

        def used(id: str) -> Detail:
            found = lookup.detail(ws := self.scopes.holder(id), id)
            if demand.restore(ws, [found.entry]):
                found = lookup.detail(ws, found.entry.id)
            demand.count_use(ws, [found.entry])
            return found

        return lookup.fetch(ids, used)

    def history(self, id: str) -> list[Entry]:
        from ..store import lookup

        return lookup.history(ws := self.scopes.holder(id), lookup.full_id(ws, id, reading=True))

    def entries(
        self,
        kind: Kind | None = None,
        limit: int | None = None,
        *,
        offset: int = 0,
        include_all: bool = False,
    ) -> list[Entry]:
        """Current records, newest first. What sessions left comes by kind or `include_all`."""
        return self.scopes.entries(None, kind, limit, offset=offset, include_all=include_all)
