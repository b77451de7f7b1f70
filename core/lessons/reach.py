"""When a learned record is given, and how to say that to a person."""

from __future__ import annotations

from collections.abc import Iterable

from ..model.entries import Entry
from ..model.records import Reach, Record, Scope, Status


def reach_of(entry: Entry) -> Reach | None:
    """A lesson that was kept is in the digest like any memory, unless a person chose otherwise."""
    lesson = entry.record.lesson
    is_open = entry.status is Status.PROPOSED and entry.record.is_candidate
    if not (lesson and (is_open or entry.is_current)):
        return None
    is_its_own = lesson.chosen and entry.scope is Scope.PROJECT and not entry.state.pinned
    return lesson.reach if is_open or is_its_own else Reach.ALWAYS


def with_chosen_reach(record: Record, replaced: Iterable[Record]) -> Record:
    """A lesson takes over the reach that a person chose for one that it replaces."""
    chosen = next((old.lesson for old in replaced if old.lesson and old.lesson.chosen), None)
    if not (chosen and record.lesson):
        return record
    return record.replace(lesson=record.lesson.replace(reach=chosen.reach, chosen=True))


def can_choose(entry: Entry) -> bool:
    is_private = entry.scope is Scope.PROJECT and not entry.record.shared
    return bool(reach_of(entry)) and is_private and not entry.state.pinned


def when_given(entry: Entry) -> str | None:
    """Words to follow "given". None for what was not learned, or is no longer in force."""
    reach, lesson = reach_of(entry), entry.record.lesson
    if not (reach and lesson):
        is_guess = entry.status is Status.PROPOSED and entry.record.is_candidate
        return "only to a search, as an earlier release guessed at it" if is_guess else None
    if reach is Reach.ALWAYS and entry.is_current:
        return "as a session starts, with the saved memories"
    if reach is Reach.ALWAYS:
        return "as a session starts" + ", as something often asked for" * lesson.habit
    cues = {
        "on the error": (lesson.error,) if lesson.error else (),
        "on the words": lesson.words,
        "on the files": lesson.paths,
        "on the commands": () if lesson.error else lesson.commands,
    }
    named = (f"""{on} "{'", "'.join(each)}\"""" for on, each in cues.items() if each)
    return "; ".join(named) or "when a prompt is about it"
