"""Adding and removing links, and the one way in which a linked repository is ever written to."""

from __future__ import annotations

import os
from dataclasses import dataclass

from ...model.entries import Entry
from ...model.errors import BadInput, quoted
from ...model.ids import derived_id
from ...model.records import LASTING_KINDS, Origin, Provenance, Status
from ...project import location
from ...project.files import locked
from ...project.git import find_checkout
from ...project.location import SHARED_FOLDER
from ...store import lookup, rows
from ...store.workspace import Workspace
from ..contents import Content, redacted
from . import cards, twins
from .outer import drop_cache, gone, linked

_MOST_LINKS = 20


@dataclass(frozen=True)
class Link:
    name: str
    path: str
    exists: bool
    records: int  #: that are current there


@dataclass(frozen=True)
class Proposed:
    id: str  #: in the linked repository
    action: str  #: proposed, or unchanged
    link: str
    path: str | None = None
    replaces: tuple[str, ...] = ()


def listed(ws: Workspace) -> list[Link]:
    return [_described(ws, root) for root in location.links(ws.project.folder)]


def link(ws: Workspace, path: str) -> Link:
    root = _root(path)
    checkout = find_checkout(root)
    is_worktree = checkout and checkout.root == root and checkout.common_dir == ws.project.identity
    if root == ws.project.root or is_worktree:
        raise BadInput(f"{root} is this project, which reads its own shared memory already.")
    if os.path.join(root, SHARED_FOLDER) == os.path.realpath(ws.project.home):
        raise BadInput(f"{ws.project.home} holds your private stores. Link to a repository.")
    if len({root, *location.links(ws.project.folder)}) > _MOST_LINKS:
        raise BadInput(f'A project can have {_MOST_LINKS} links. Run "backstory unlink" first.')
    ws.create_store()
    _edit(ws, root, keep=True)
    made = _described(ws, root)
    if not made.records:
        ws.warnings.append(f"{root} shares no memory yet. What comes to its {SHARED_FOLDER}/ will.")
    return made


def unlink(ws: Workspace, wanted: str) -> Link:
    root = _named(ws, wanted)
    _edit(ws, root, keep=False)
    if outer := ws.others.pop(root, None):
        outer.close()
    drop_cache(location.linked(ws.project.home, root))  # another reader makes it anew
    return Link(os.path.basename(root), root, os.path.isdir(root), 0)


def propose(ws: Workspace, entry: Entry, wanted: str | None) -> Proposed:
    """Write a record there as a new file, without what only this project could make sense of."""
    root, record = _named(ws, wanted), entry.record
    if not os.path.isdir(root):
        raise BadInput(gone(root))
    if entry.status not in (Status.CURRENT, Status.PROPOSED) or record.kind not in LASTING_KINDS:
        raise BadInput(
            f"{entry.short_id} is a {entry.status} {record.kind}. Propose something that holds "
            "now and will last, such as a gotcha or a decision."
        )
    outer = linked(ws, root)
    slot = lookup.by_ids(outer, rows.ids_in_slot(outer.db, record.slot))
    for same in lookup.by_ids(outer, rows.ids_with_value(outer.db, record.version().value)):
        if same.is_current and same.record.text == record.text:
            return Proposed(same.id, "unchanged", root)
    replaced = [each for each in slot if each.is_current]
    now = max([ws.now(), *(each.state.valid_from + 1 for each in replaced)])
    saw = tuple(each.id for each in slot if not each.has_left_its_link)
    offered = record.replace(
        id=derived_id("proposed", record.id, *saw),
        valid_from=now,
        recorded_at=now,
        provenance=Provenance(Origin.PERSON, ws.provenance().author),
        dated=False,
        proposed=False,
        anchors=(),
        ref=None,
        revision="",
        saw=saw,
        supersedes=(),
    )
    offered = redacted(offered, [])
    from .. import outgoing  # it loads yaml, and every save loads this module

    file = outgoing.file_of(Content(offered), offered)
    if os.path.lexists(place := outer.project.place(file.path)):
        raise BadInput(f"{place} is there already, and was left alone. Remove it, and try again.")
    twins.add_proposal(ws.project.home, record.id, root, offered.id)
    outgoing.write(outer.project, file.path, file.text)
    outer.close()
    return Proposed(offered.id, "proposed", root, place, tuple(each.id for each in replaced))


def _described(ws: Workspace, root: str) -> Link:
    exists = os.path.isdir(root)
    count = cards.of(linked(ws, root)).count if exists else 0
    return Link(os.path.basename(root), root, exists, count)


def _root(path: str) -> str:
    """The checkout or the sharing folder that `path` lies in."""
    if not (path.strip() and path.isprintable()):
        raise BadInput(f"{quoted(path)} is not a path. Name the folder of a checkout.")
    root = os.path.realpath(os.path.expanduser(path))
    if not os.path.isdir(root):
        raise BadInput(f"There is no folder {quoted(path, 200)}. Clone the repository first.")
    if os.path.basename(root) == SHARED_FOLDER:
        return os.path.dirname(root)
    if os.path.isdir(os.path.join(root, SHARED_FOLDER)):
        return root
    checkout = find_checkout(root)
    is_users = checkout and checkout.root == os.path.realpath(os.path.expanduser("~"))
    return checkout.root if checkout and not is_users else root


def _named(ws: Workspace, wanted: str | None) -> str:
    """A link by its path or its name. With neither, the only one."""
    roots = found = location.links(ws.project.folder)
    if wanted is not None:
        exists = wanted.isprintable() and os.path.isdir(os.path.expanduser(wanted))
        path = wanted.isprintable() and os.path.realpath(os.path.expanduser(wanted))
        found = [root for root in roots if root == path]
        found = found or [root for root in roots if os.path.basename(root) == wanted]
        found = found or [root for root in roots if exists and root == _root(wanted)]
    if len(found) == 1:
        return found[0]
    if found:
        raise BadInput(f"Say which link, by its path: {', '.join(found)}.")
    cause = "This project has no links" if wanted is None else f"{quoted(wanted)} is not linked"
    raise BadInput(
        f'{cause}. "backstory link" lists the links, and "backstory link PATH" adds one.'
    )


def _edit(ws: Workspace, root: str, *, keep: bool) -> None:
    folder = location.with_folder(ws.project).folder
    assert folder
    with locked(os.path.join(ws.project.home, "config.lock"), wait=10):
        roots = dict.fromkeys([*location.links(folder), root])
        location.set_links(folder, [each for each in roots if keep or each != root])
