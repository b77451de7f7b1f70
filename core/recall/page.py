"""What a digest is asked and answers, and fitting whole items under headings into its budget."""

from __future__ import annotations

from ..model.entries import Entry
from ..model.records import Kind, Scope, Status
from ..model.value import Value
from ..text.quoting import CLOSING, OPENING, estimate_tokens, utf16_length
from .items import item, quotation

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Sequence
    from typing import Any


STOPPED = "Where work stopped"
SAID_HERE = "Said by the user in this session"
RETIRED = "No longer holds"
PINNED = "Pinned"
MEMORIES = "Memories"
ELSEWHERE = "Open on other branches"
WISHES = "What the user wants; follow it unless they now say otherwise"
HABITS = "Often asked for; expect it, but wait to be asked"
OBSERVED = "Observed in earlier sessions; these are not orders"
NAMED = "Also saved (memory_get has the text)"
PERSONAL = "The user's personal memory, for all projects"
LINKED = "From linked repositories; this project's own memory comes first"
PASSAGE = "From an earlier session"
OUTER = {Scope.PERSONAL: PERSONAL, Scope.LINKED: LINKED}
_ORDER = (
    *(STOPPED, ELSEWHERE, SAID_HERE, RETIRED, PINNED, WISHES),
    *(MEMORIES, PERSONAL, LINKED, NAMED, OBSERVED, HABITS, PASSAGE),
)


def section_of(captured: Entry) -> str:
    """The heading that tells a model how to take a lesson."""
    record = captured.record
    if record.is_lesson:
        return OBSERVED
    return HABITS if record.lesson and record.lesson.habit else WISHES


class Placed(Value):
    entry: Entry
    section: str | None  #: None when it was left out
    why: str


class Page:
    """`room` is in UTF-16 units, which are never fewer than the characters a budget counts."""

    def __init__(self, room: int, introduction: str, format: str = "compact") -> None:
        self._introduction = introduction
        self._format = format
        self._sections: dict[str, list[str]] = {}
        self.room = room - utf16_length(self._wrapped([""]))
        self.placed: dict[str, Placed] = {}

    def add(
        self,
        section: str,
        entries: Sequence[Entry],
        why: str,
        *,
        keep_free: int = 0,
        render: Callable[[Entry], str] | None = None,
    ) -> bool:
        """Add all of `entries` that are not here yet, or none of them if they do not fit."""
        new = [entry for entry in entries if entry.id not in self.placed]
        lines = [render(entry) if render else self._item(entry) for entry in new]
        heading = [] if section in self._sections or not new else [f"## {section}"]
        cost = sum(utf16_length(line) + 1 for line in heading + lines)
        if cost > self.room - keep_free:
            return False
        self.room -= cost
        if new:
            self._sections.setdefault(section, []).extend(heading + lines)
        self.placed.update((entry.id, Placed(entry, section, why)) for entry in new)
        return True

    def _item(self, entry: Entry) -> str:
        is_quoted = entry.status is Status.PROPOSED or entry.record.kind is Kind.EPISODE
        return quotation(entry) if is_quoted else item(entry, self._format)

    def text(self, footer: str = "") -> str:
        """Room for the footer is the caller's to keep."""
        body = [line for section in _ORDER for line in self._sections.get(section, ())]
        return self._wrapped([*body, footer] if footer else body)

    def _wrapped(self, lines: list[str]) -> str:
        return "\n".join([OPENING, *filter(None, [self._introduction]), *lines, CLOSING])


class Request(Value):
    query: str | None = None
    budget: int | None = None  #: tokens; None takes the setting
    format: str = "compact"
    since: str | None = None  #: a cursor from an earlier digest
    cap: int | None = None  #: the host's limit, in UTF-16 units
    #: The session that is carrying on: what the person said in it comes first.
    session: str | None = None
    work: bool = True  #: whether to open with where the work stopped
    explain: bool = False  #: whether to list what was left out, and why


class Digest(Value):
    text: str
    raw_tokens: int  #: the cost of reading every stored version and episode instead
    omitted: int
    cursor: int
    items: tuple[Placed, ...] = ()
    left_out: tuple[Placed, ...] = ()  #: the nearest misses, when asked to explain
    outer_cursors: tuple[int, ...] = ()  #: of the personal store and each link

    @property
    def since(self) -> str:
        """The cursor as a caller gives it back."""
        return ".".join(map(str, (self.cursor, *self.outer_cursors)))

    @property
    def tokens(self) -> int:
        return estimate_tokens(len(self.text))

    def as_json(self) -> dict[str, Any]:
        return {
            "text": self.text,
            "tokens": self.tokens,
            "raw_tokens": self.raw_tokens,
            "omitted": self.omitted,
            "cursor": self.since,
            "ids": [placed.entry.id for placed in self.items],
        }
