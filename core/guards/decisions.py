"""A person's decisions about the guards of a stored record."""

from __future__ import annotations

import os
from collections.abc import Sequence

from ..model.drafts import Draft, guards_from
from ..model.entries import Entry, Receipt
from ..model.errors import BadInput, quoted
from ..model.guards import EDIT, NEVER, checked_patterns
from ..model.records import SESSION_KINDS, Action, Kind, Status
from ..notes import saving, succession
from ..notes.decisions import decide
from ..notes.write import write
from ..project.paths import within
from ..store import guards, lookup
from ..store.workspace import Workspace
from ..text import redaction
from .suggestions import Suggestion


def add(ws: Workspace, id: str, patterns: Sequence[str], *, enforce: bool = False) -> Receipt:
    """A proposal is accepted with it, since only a current record's guards hold."""
    return saving.change(ws, id, lambda ws: _add(ws, id, patterns, enforce=enforce))


def take(ws: Workspace, suggestion: Suggestion) -> Receipt:
    """Set a suggested guard, with a new record if it has none."""
    if suggestion.entry:
        return add(ws, suggestion.entry.id, suggestion.patterns)
    guards = guards_from(suggestion.patterns, enforce=False)
    return write(ws, Draft(suggestion.text, Kind.GOTCHA, guards=guards))


def remove(ws: Workspace, id: str, patterns: Sequence[str] = ()) -> Receipt:
    """These, or all of the record's. No guard is suggested for it after that."""
    return saving.change(ws, id, lambda ws: _remove(ws, id, patterns))


def decline(ws: Workspace, patterns: Sequence[str]) -> None:
    """Never suggest these patterns again."""
    succession.require_a_person(ws)
    with ws.write() as db:
        for pattern in checked_patterns(patterns):
            guards.decline(db, pattern)


def on_paths(ws: Workspace, globs: Sequence[str]) -> list[str]:
    """The patterns that guard files against edits. A whole path must be in the checkout."""

    def from_root(glob: str) -> str:
        if not os.path.isabs(glob):
            return glob.replace("\\", "/")
        if (inside := within(ws.project.root, glob)) is None:
            raise BadInput(f"{quoted(glob)} is outside the project. Name files from its root.")
        return f"/{inside}"

    return [EDIT + from_root(glob.strip()) for glob in globs]


def _add(ws: Workspace, prefix: str, patterns: Sequence[str], *, enforce: bool) -> Receipt:
    succession.require_a_person(ws)
    id, secrets = lookup.full_id(ws, prefix), list[str]()
    if not patterns:
        raise BadInput(f"Give a pattern, as in: backstory guard {prefix} 'npm install*'")
    wanted = redaction.scrubbed(guards_from(patterns, enforce=enforce), secrets)
    with ws.write():
        entry = _guardable(ws, id)
        accepted = decide(ws, id, Action.ACCEPT) if entry.status is Status.PROPOSED else None
        entry = accepted.entry if accepted else entry
        is_new = succession.put(ws, entry, wanted) or accepted
        notes = ("It was a proposal, and is now accepted.", *accepted.warnings) if accepted else ()
        warnings = (*redaction.notice(secrets), *notes, *_unquoted(patterns))
        action = "guard" if is_new else "unchanged"
        replaced = accepted.replaced if accepted else ()
        return Receipt(lookup.one(ws, entry.id), action, replaced, warnings)


def _remove(ws: Workspace, prefix: str, patterns: Sequence[str]) -> Receipt:
    """A record with no guard takes any pattern, which is how a suggestion is declined."""
    succession.require_a_person(ws)
    id, named = lookup.full_id(ws, prefix), checked_patterns(patterns)
    with ws.write():
        entry = _guardable(ws, id)
        its = [guard.pattern for guard in entry.guards]
        if its and (others := [pattern for pattern in named if pattern not in its]):
            standing = ", ".join(map(str, entry.guards))
            raise BadInput(f"{entry.short_id} has no guard `{others[0]}`. It has {standing}.")
        succession.change(ws, entry, named or its, NEVER)
        return Receipt(lookup.one(ws, id), "unguard" if named or its else "unchanged")


def _guardable(ws: Workspace, id: str) -> Entry:
    entry = lookup.one(ws, id)
    is_live = entry.status in (Status.CURRENT, Status.SCHEDULED, Status.PROPOSED)
    if not is_live or entry.record.kind in SESSION_KINDS:
        raise BadInput(
            f"{entry.short_id} is a {entry.status} {entry.record.kind}, which carries no guard. "
            'Name a current memory, or save one with "backstory note TEXT --guard PATTERN".'
        )
    return entry


def _unquoted(patterns: Sequence[str]) -> list[str]:
    commands = [pattern for pattern in patterns if not pattern.startswith(EDIT)]
    if len(commands) > 1 and not any(" " in pattern for pattern in commands):
        return ["Each word became a guard of its own. If they are one pattern, put it in quotes."]
    return []
