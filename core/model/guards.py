"""A guard: a pattern of commands or edits that a record stands in the way of. Events set them."""

from __future__ import annotations

from .errors import BadInput, quoted
from .limits import storable
from .value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Mapping
    from typing import Any

    from .records import Anchor

#: An event's "refuse": how often its "patterns" do so from now on.
ONCE, ALWAYS, NEVER = MODES = ("once", "always", "never")
#: It refuses once, was set by no person, and is never shared. Its event has "learned" as well.
LEARNED = "learned"
LONGEST, MOST = 300, 20
#: Opens a pattern that is a glob of files. No command does, so earlier releases match nothing.
EDIT = "edit:"


class Guard(Value):
    pattern: str
    enforced: bool = False
    learned: bool = False

    @property
    def mode(self) -> str:
        return ALWAYS if self.enforced else LEARNED if self.learned else ONCE

    def __str__(self) -> str:
        return f"`{self.pattern}`" + " (enforced)" * self.enforced + " (learned)" * self.learned


class Refusal(Value):
    """One time that a guard stopped a command or an edit. The call itself is not kept."""

    id: str  #: of the record
    at: int
    session: str | None
    agent: str | None  #: the subagent, if it was one
    host: str | None
    enforced: bool
    repeated: bool  #: the command was then run again, and went through


def guards_after(changes: Iterable[Mapping[str, Any]]) -> tuple[Guard, ...]:
    """What the data of one record's `guard` events, oldest first, leave standing."""
    latest = {each: data for data in changes for each in data.get("patterns", ())}
    return tuple(
        Guard(pattern, data.get("refuse") == ALWAYS, bool(data.get(LEARNED)))
        for pattern, data in latest.items()
        if data.get("refuse") != NEVER
    )


def guard_data(patterns: Iterable[str], mode: str, anchors: Iterable[Anchor]) -> dict[str, Any]:
    """The data of a `guard` event. See `Action.written` for why it repeats the anchors."""
    how = {"refuse": ONCE, LEARNED: True} if mode == LEARNED else {"refuse": mode}
    return {"patterns": list(patterns), **how, "anchors": [a.as_dict() for a in anchors]}


def passed_notice(guard: Guard, giver: str, heir: str) -> str:
    return (
        f"The guard {guard} passed from {giver} to {heir}, which says something else. If it no "
        f"longer fits, the user can run: backstory guard {heir} --remove '{guard.pattern}'"
    )


def checked_patterns(given: Iterable[str]) -> tuple[str, ...]:
    """With their spacing tidied, or BadInput for one that could match nothing, or everything."""
    patterns = tuple(dict.fromkeys(" ".join(storable(each).split()) for each in given))
    if len(patterns) > MOST:
        raise BadInput(f"{len(patterns):,} guards are over the limit of {MOST} at a time.")
    for pattern in patterns:
        if len(pattern) > LONGEST:
            raise BadInput(f"A guard is over the limit of {LONGEST} characters. End it with *.")
        if fault := _fault(pattern):
            raise BadInput(f"The guard {quoted(pattern)} {fault}.")
    return patterns


def _fault(pattern: str) -> str | None:
    if pattern.startswith(EDIT):
        glob = pattern.removeprefix(EDIT)
        if not glob.strip("*?/. "):
            return "names no file. Write one such as 'src/generated/**'"
        if glob.startswith("~") or ".." in glob.split("/") or glob[1:3] == ":/":
            return "must name files from the project's root, as 'src/generated/**' does"
        if set(glob) & set("'\"`;&|<>"):
            return "has a sign that a pattern cannot hold. Put ? in its place"
    if not pattern.strip("*? "):
        return "names no command. Write one such as 'npm install*'"
    if set(pattern) & set("'\"`") or not pattern.isprintable():
        return "has quotes or control characters, which are never matched. Put * in their place"
    if set(pattern) & set(";&|<>"):
        return "must be one simple command, with no ; & | or redirection. Guard each part"
    return None
