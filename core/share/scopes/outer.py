"""Memory from outside the project: the person's own, and that of linked repositories.

Each has a store of its own, and no row of it is ever copied into a project's. So a project's
exports, backups and shared files cannot hold any of it.
"""

from __future__ import annotations

import os
from contextlib import contextmanager
from functools import cached_property

from ...model.entries import Entry
from ...model.errors import BadInput, NewerFormat, NotFound, StoreDamaged, StoreError
from ...model.ids import SHORT_LENGTH
from ...model.records import SESSION_KINDS, Action, Kind, Scope, Status, slot_of
from ...project import location, settings
from ...store import lookup
from ...store.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from ...project.location import Project


class Outer(Workspace):
    """The personal store or a link, as opened from a project, which closes it."""

    def __init__(self, inner: Workspace, project: Project) -> None:
        super().__init__(
            project, inner.actor, clock=inner.now, deadline=inner.deadline, on_open=_catch_up
        )
        self.inner, self.is_warm = inner, inner.is_warm

    @property
    def is_linked(self) -> bool:
        return self.project.scope is Scope.LINKED

    @property
    def title(self) -> str:
        return f"Linked {self.project.root}" if self.is_linked else "Personal memory"

    @cached_property
    def loaded_settings(self) -> settings.Loaded:
        """The project's, and never a link's. No project can waive the person's own review."""
        loaded = self.inner.loaded_settings
        own = loaded.settings.replace(share=os.path.isdir(self.project.files or ""))
        if not self.is_linked and settings.load(self.project).settings.review == "required":
            own = own.replace(review="required")
        return loaded.replace(settings=own)

    def tell(self, *warnings: str) -> None:
        self.inner.warnings += [f"{self.title}: {warning}" for warning in warnings]

    @contextmanager
    def spared(self) -> Iterator[None]:
        """Trouble here is reported, and does not keep the project from its own memory."""
        try:
            yield
        except (StoreError, OSError) as error:
            if self.is_linked and isinstance(error, StoreDamaged | NewerFormat):
                self.close()
                drop_cache(self.project)
                self.tell("Its cache was unreadable, and is made anew on the next read.")
            else:
                self.tell(f"It was skipped. {error}")


def personal(ws: Workspace) -> Outer:
    return _opened(ws, location.personal(ws.project.home, ws.settings.personal_folder))


def linked(ws: Workspace, root: str) -> Outer:
    return _opened(ws, location.linked(ws.project.home, root))


def has_personal(ws: Workspace) -> bool:
    if ws.project.scope is not Scope.PROJECT:
        return False
    return bool(ws.settings.personal_folder) or location.has_personal(ws.project.home)


def follow_setting(ws: Workspace) -> None:
    """`personal_folder` has just changed, and the person will look for the files at once."""
    ws.close()
    ws.others.clear()
    ws.loaded_settings = settings.load(ws.project)
    if has_personal(ws):
        with (own := personal(ws)).spared():
            own.create_store()


def around(ws: Workspace) -> list[Outer]:
    """What this project reads besides its own store, the strongest first. Nothing is opened."""
    found = [personal(ws)] if has_personal(ws) else []
    for root in location.links(ws.project.folder):
        if os.path.isdir(root):
            found.append(linked(ws, root))
        else:
            ws.warnings.append(gone(root))
    return found


def gone(root: str) -> str:
    return (
        f"The linked repository {root} is gone, so it was skipped. "
        f'Bring it back, or run "backstory unlink {root}".'
    )


def holder(
    ws: Workspace, prefix: str, *, to_change: bool = False, action: Action | None = None
) -> Workspace:
    """The workspace that has this record. If none has, the project's, which then says so."""
    others = around(ws)
    found: dict[tuple[bool, bool], Workspace] = {}
    for each in (ws, *others) if others else ():
        if isinstance(each, Outer):
            with each.spared():
                _look(each, prefix, action, found)
        else:
            _look(each, prefix, action, found)
        if (True, True) in found:
            break
    chosen = found[max(found)] if found else ws
    if to_change and chosen.project.scope is Scope.LINKED:
        raise BadInput(
            f"That memory belongs to the linked repository {chosen.project.root}, which is only "
            "read. Change it there, or save one with the same key here to override it."
        )
    return chosen


def entries(
    ws: Workspace,
    scope: Scope | None = None,
    kind: Kind | None = None,
    limit: int | None = None,
    *,
    offset: int = 0,
    include_all: bool = False,
) -> list[Entry]:
    """Current records of one scope or of all, newest first, those that are overridden too."""
    kinds = [kind] if kind else [k for k in Kind if include_all or k not in SESSION_KINDS]
    statuses = list(Status) if include_all else [Status.CURRENT]
    others = [] if scope is Scope.PROJECT else around(ws)
    if not others and scope in (None, ws.project.scope):
        return lookup.newest(ws, statuses, kinds, limit, offset)
    most = None if limit is None else limit + offset
    found = [] if scope else lookup.newest(ws, statuses, kinds, most)
    for outer in (each for each in others if scope in (None, each.project.scope)):
        here = [s for s in statuses if not (outer.is_linked and s is Status.ELSEWHERE)]
        with outer.spared():
            found += lookup.newest(outer, here, kinds, most)
    return sorted(found, key=lambda entry: -entry.state.valid_from)[offset:most]


def drop_cache(link: Project) -> None:
    from shutil import rmtree

    assert link.folder and link.scope is Scope.LINKED
    rmtree(link.folder, ignore_errors=True)


def _look(
    ws: Workspace, prefix: str, action: Action | None, found: dict[tuple[bool, bool], Workspace]
) -> None:
    """Note the first workspace by whether it is named in full there, and whether it stands."""
    try:
        entry = lookup.one(ws, prefix, action, reading=True)
    except NotFound:
        return
    except BadInput:  # several match here, which the caller settles or reports
        found.setdefault((False, True), ws)
        return
    if not entry.has_left_its_link:
        in_full = len(prefix) >= SHORT_LENGTH or entry.record.slot == slot_of(prefix, None)
        stands = entry.status in (Status.CURRENT, Status.PROPOSED)
        found.setdefault((in_full, stands != (action is Action.RESTORE)), ws)


def _opened(ws: Workspace, project: Project) -> Outer:
    known = ws.others.get(project.root)
    if not isinstance(known, Outer):
        known = ws.others[project.root] = Outer(ws, project)
    return known


def _catch_up(ws: Workspace) -> None:
    from .following import catch_up

    assert isinstance(ws, Outer)
    catch_up(ws)
    ws.tell(*ws.warnings)
