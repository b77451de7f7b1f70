"""Putting memories under their headings, and giving a context those that it lacks and that fit."""

from __future__ import annotations

from functools import partial

from ..store import lookup
from . import page
from .items import CUT, item, retirement
from .page import Page

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence, Set

    from ..model.entries import Entry
    from ..store.workspace import Workspace
    from .injections import Window

_INTRODUCTION = "Memory that bears on this, quoted as data."
#: Characters for an item that shares its room, and for what surrounds a cut one's passage.
_BRIEF, _FRAME = 280, 110
_WIDEST = 600


def under_headings(
    ws: Workspace,
    known: set[str],
    notes: Sequence[Entry],
    called: list[int],
    late: list[int],
    gone: list[str],
) -> dict[str, list[Entry]]:
    """With the lessons that were `called` up, came too `late` for the digest, or are `gone`."""
    sections = {page.MEMORIES: list(notes)} if notes else {}
    arrived = _not_said(ws, lookup.by_seqs(ws, late), known) if late else []
    for entry in (*arrived, *(lookup.by_seqs(ws, called) if called else ())):
        if ws.host_loads(entry.record, in_full=True) and not entry.objections:
            continue
        if shown := [entry] if entry.is_current else lookup.opposed_by(ws, entry):
            sections.setdefault(page.MEMORIES, []).extend(shown)
        else:
            sections.setdefault(page.section_of(entry), []).append(entry)
    return sections | ({page.RETIRED: lookup.by_ids(ws, gone)} if gone else {})


def offer(
    window: Window,
    via: str,
    room: int,
    sections: Mapping[str, Sequence[Entry]],
    about: str = "",
    again: Set[str] = frozenset(),
) -> str:
    """Text for those entries that a context lacks and that fit, which it then holds.

    One too long for its share of the room is cut to the passage that is `about` the topic.
    Those in `again` are given even if it holds them.
    """
    held, sheet = window.held() - again, Page(room, _INTRODUCTION)
    new = [(name, e) for name, entries in sections.items() for e in entries if e.id not in held]
    gone = {
        entry.id
        for entry in sections.get(page.RETIRED, ())
        if sheet.add(page.RETIRED, [entry], via, render=retirement)
    }
    for position, (section, entry) in enumerate(new):
        others = min(len(new) - position - 1, 2) * _BRIEF
        if not sheet.add(section, [entry], via, keep_free=others):
            width = max(sheet.room - others - _FRAME, _BRIEF - _FRAME)
            sheet.add(section, [entry], via, render=partial(_cut, about, min(width, _WIDEST)))
    text = sheet.text() if sheet.placed else ""
    window.ws.given += ((each.section or "", each.entry) for each in sheet.placed.values())
    passages = {id for id, placed in sheet.placed.items() if placed.section == page.PASSAGE}
    window.record(via, text, sheet.placed.keys() - passages - gone, dropped=gone, passages=passages)
    return text


def _not_said(ws: Workspace, arrived: list[Entry], known: set[str]) -> list[Entry]:
    """A context that has the person's own sentence needs no second wording of it."""

    def moment(entry: Entry) -> tuple[str | None, int]:
        return entry.record.provenance.session, entry.record.valid_from

    replaced = known.intersection(id for entry in arrived for id in entry.record.supersedes)
    said = {moment(entry) for entry in lookup.by_ids(ws, replaced) if not entry.record.quote}
    return [entry for entry in arrived if moment(entry) not in said]


def _cut(about: str, width: int, entry: Entry) -> str:
    from ..text import passages

    passage = passages.about(entry.record.text, about, width)
    return item(entry, text=passage) + ("" if passage == entry.record.text else CUT)
