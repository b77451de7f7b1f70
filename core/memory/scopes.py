"""`memory.scopes`: personal memory and linked repositories, as one project meets them."""

from __future__ import annotations

import os
from contextlib import suppress

from ..model.records import SESSION_KINDS, Kind, Scope, Status
from ..project.files import read_small, write_atomically
from ..share.scopes import outer as scopes
from ..store import lookup

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

    from ..model.drafts import Draft
    from ..model.entries import Entry, Receipt
    from ..notes.offers import Offer
    from ..share.scopes.linking import Link, Proposed
    from ..store.workspace import Workspace

__all__ = ["Link", "Offer", "Proposed", "Scopes"]

#: Beside the store: the offer that the next session's start is to make.
_OFFER = "offer"
_MOST_SAID = 10


class Scopes:
    def __init__(self, ws: Workspace) -> None:
        self._ws = ws

    def holder(self, id: str, *, to_change: bool = False) -> Workspace:
        """The workspace of whichever scope has this record."""
        return scopes.holder(self._ws, id, to_change=to_change)

    def change(self, id: str, work: Callable[[Workspace], Receipt]) -> Receipt:
        """Do this in the scope that has the record, which a link's refuses."""
        from ..share.scopes.following import give_files

        receipt = work(ws := self.holder(id, to_change=True))
        give_files(ws)
        return receipt

    def save(self, draft: Draft, write: Callable[[Workspace, Draft], Receipt]) -> Receipt:
        """Write in the scope that the draft names."""
        from ..notes import offers
        from ..notes.moving import destination
        from ..share.scopes.following import give_files

        ws, draft = destination(self._ws, draft)
        receipt = write(ws, draft)
        give_files(ws)
        repeats = offers.among(ws, [receipt.entry]) if ws.project.scope is Scope.PROJECT else []
        return receipt.replace(warnings=(*receipt.warnings, *map(str, repeats)))

    def entries(
        self,
        scope: Scope | None = None,
        kind: Kind | None = None,
        limit: int | None = None,
        *,
        offset: int = 0,
        include_all: bool = False,
    ) -> list[Entry]:
        """Current records of one scope or of all, newest first, those that are overridden too."""
        ws = self._ws
        kinds = [kind] if kind else [k for k in Kind if include_all or k not in SESSION_KINDS]
        statuses = list(Status) if include_all else [Status.CURRENT]
        others = [] if scope is Scope.PROJECT else scopes.around(ws)
        if not others and scope in (None, ws.project.scope):
            return lookup.newest(ws, statuses, kinds, limit, offset)
        most = None if limit is None else limit + offset
        found = [] if scope else lookup.newest(ws, statuses, kinds, most)
        for outer in (each for each in others if scope in (None, each.project.scope)):
            here = [s for s in statuses if not (outer.is_linked and s is Status.ELSEWHERE)]
            with outer.spared():
                found += lookup.newest(outer, here, kinds, most)
        return sorted(found, key=lambda entry: -entry.state.valid_from)[offset:most]

    def move(self, id: str, to: Scope) -> Receipt:
        """To personal memory, or from there into this project. The receipt has its new id."""
        from ..notes.moving import move

        return move(self._ws, id, to)

    def offers(self) -> list[Offer]:
        """This project's rules that were taught in other projects too, and are not personal."""
        from ..notes import offers

        return offers.pending(self._ws)

    def links(self) -> list[Link]:
        from ..share.scopes import linking

        return linking.listed(self._ws)

    def link(self, path: str) -> Link:
        from ..share.scopes import linking

        return linking.link(self._ws, path)

    def unlink(self, link: str) -> Link:
        """`link` is a path or a name."""
        from ..share.scopes import linking

        return linking.unlink(self._ws, link)

    def propose(self, id: str, link: str | None = None) -> Proposed:
        """Write a record into a linked checkout, uncommitted. With one link, that is the one."""
        from ..notes.moving import require_a_person
        from ..share.scopes import linking

        entry = lookup.one(scopes.holder(self._ws, id, to_change=True), id)
        require_a_person(self._ws, f"propose {entry.short_id}")
        return linking.propose(self._ws, entry, link)

    def sync(self) -> None:
        """Read the personal folder and each link now, and make their vectors."""
        from ..recall.search import semantics
        from ..share.watching import read_afresh

        for outer in scopes.around(self._ws):
            with outer.spared():
                if outer.db.path and (outer.is_linked or outer.settings.share):
                    read_afresh(outer)
                if outer.db.path:
                    semantics.embed_pending(outer, None, None)

    def prepare_offer(self) -> None:
        """At a session's end: if it taught what another project was taught, say so next time."""
        from ..store import sayings

        ws, session = self._ws, self._ws.actor.session
        said = sayings.ids_in_session(ws.db, session, _MOST_SAID) if session else []
        if said and ws.project.folder:
            from ..notes import offers

            for offer in offers.among(ws, lookup.by_ids(ws, said))[:1]:
                with suppress(OSError):
                    path = os.path.join(ws.project.folder, _OFFER)
                    write_atomically(path, f"{offer.entry.id} {offer}", durable=False)

    def offer_notice(self) -> str | None:
        """The offer that was prepared, once."""
        folder = self._ws.project.folder
        if not (folder and (text := read_small(path := os.path.join(folder, _OFFER)))):
            return None
        with suppress(OSError):
            os.remove(path)
        id, _, offer = text.partition(" ")
        stands = any(e.status is Status.PROPOSED for e in lookup.by_ids(self._ws, [id]))
        return f"Backstory: the rule {offer}" if stands else None
