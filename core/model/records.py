"""The vocabulary: records, events, and what the resolver says about them.

Every time is an integer of microseconds since 1970, UTC (see `times`).
"""

from __future__ import annotations

import unicodedata
from enum import StrEnum

from .ids import derived_id
from .value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import Any


DEFAULT_IMPORTANCE = 3
#: Opens the last line of an imported rule that is for some files only, which lists their globs.
APPLIES_TO = "\n\nApplies to: "


class Kind(StrEnum):
    DECISION = "decision"
    GOTCHA = "gotcha"
    CONSTRAINT = "constraint"
    PREFERENCE = "preference"
    PROCEDURE = "procedure"
    FACT = "fact"
    REFERENCE = "reference"
    PROGRESS = "progress"
    TODO = "todo"
    HANDOFF = "handoff"
    NOTE = "note"
    SESSION = "session"
    EPISODE = "episode"


#: Captured from conversations. They rank below deliberate records and are never shared.
SESSION_KINDS = frozenset({Kind.SESSION, Kind.EPISODE})
#: Knowledge about the project, as opposed to the state of one piece of work.
LASTING_KINDS = frozenset(Kind) - SESSION_KINDS - {Kind.PROGRESS, Kind.TODO, Kind.HANDOFF}


class Status(StrEnum):
    CURRENT = "current"
    SUPERSEDED = "superseded"
    PROPOSED = "proposed"
    REJECTED = "rejected"
    FORGOTTEN = "forgotten"
    DONE = "done"
    EVICTED = "evicted"
    SCHEDULED = "scheduled"
    ELSEWHERE = "elsewhere"


class Scope(StrEnum):
    PROJECT = "project"
    PERSONAL = "personal"
    LINKED = "linked"


class Origin(StrEnum):
    AGENT = "agent"
    PERSON = "person"
    HOOK = "hook"
    IMPORT = "import"


class Action(StrEnum):
    ACCEPT = "accept"
    REJECT = "reject"
    LAPSE = "lapse"
    PIN = "pin"
    UNPIN = "unpin"
    CONFIRM = "confirm"
    DONE = "done"
    DISTINCT = "distinct"
    FORGET = "forget"
    EVICT = "evict"
    RESTORE = "restore"
    PURGE = "purge"
    GUARD = "guard"

    @property
    def written(self) -> Action:
        """In a file. The first release takes a guard for a confirmation of the same anchors."""
        return Action.CONFIRM if self is Action.GUARD else self


class Triple(Value):
    subject: str
    relation: str
    object: str

    def __str__(self) -> str:
        return f"{self.subject} {self.relation} {self.object}"


class Anchor(Value):
    """A file or symbol that a record cites, as it was when the record was written."""

    path: str  #: relative to the checkout, with forward slashes
    symbol: str | None = None
    fingerprint: str | None = None  #: "<algorithm>:<data>"; an unknown algorithm is unchecked
    inferred: bool = False  #: found in the text, not given outright

    def __str__(self) -> str:
        return f"{self.path}::{self.symbol}" if self.symbol else self.path


#: A place that begins so is another repository, and any other is a package of this one.
AWAY = "../"
_POINTING = ("this ", "these ", "the current ", "este ", "neste ", "esse ", "ce ", "diesem ")
_PARTS = (
    "package", "module", "app", "service", "crate", "lib", "folder", "dir", "repo", "project",
    "workspace", "sub", "pacote", "paquet", "paket",
)  # fmt: skip
_HERE = (" here ", " aqui ", " ici ", " hier ", "这个包", "这里", "このパッケージ", "ここ")


#: The source of a record that was mined from a commit.
GIT_SOURCE = "git"


class Provenance(Value):
    origin: Origin
    author: str | None = None
    host: str | None = None
    session: str | None = None
    branch: str | None = None
    commit: str | None = None
    source: str | None = None  #: the tool or file that an imported record came from
    place: str | None = None  #: the package, or the other repository, in which it was made

    @property
    def is_away(self) -> bool:
        return (self.place or "").startswith(AWAY)


class Version(Value):
    """The part of a record that decides when it holds: all that the resolver reads."""

    id: str
    slot: str
    value: str  #: equal for two versions that say the same
    valid_from: int
    recorded_at: int
    dated: bool = False
    proposed: bool = False
    saw: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()


#: Opens the source of a lesson that a model drew from a conversation. Its quote follows.
READING = "a model's reading of: "


class Reach(StrEnum):
    ALWAYS = "always"  #: it is in every digest
    TOPIC = "topic"  #: it comes when something calls it up


class Lesson(Value):
    """When a learned record is given, and the facts that it was made from."""

    reach: Reach
    words: tuple[str, ...] = ()  #: words and phrases of a prompt that call it up
    paths: tuple[str, ...] = ()  #: names, folders or globs of files that do
    commands: tuple[str, ...] = ()  #: how the commands begin that do
    error: str | None = None  #: the words of the error that does
    cure: str | None = None  #: the command that was seen to cure it
    habit: bool = False  #: it was asked for again and again, though never as a rule
    chosen: bool = False  #: a person chose its reach, so nothing else changes that


class Record(Value):
    """One immutable version of a memory."""

    id: str
    kind: Kind
    text: str
    valid_from: int
    recorded_at: int
    provenance: Provenance
    dated: bool = False  #: its author chose `valid_from`
    proposed: bool = False  #: written as a proposal; events say what became of it
    title: str | None = None
    tags: tuple[str, ...] = ()
    importance: int = DEFAULT_IMPORTANCE
    key: str | None = None
    triple: Triple | None = None
    multi: bool = False
    next: str | None = None  #: the next steps of a handoff or session note
    anchors: tuple[Anchor, ...] = ()
    saw: tuple[str, ...] = ()
    supersedes: tuple[str, ...] = ()
    ref: str | None = None  #: the source's own id, for an imported record
    #: For a shared record, a hash of its file's content: people edit files, so one id can
    #: have several revisions. Empty for a private record.
    revision: str = ""
    #: A captured record without one can be searched for, but is never given unasked.
    lesson: Lesson | None = None

    @property
    def shared(self) -> bool:
        return bool(self.revision)

    @property
    def is_candidate(self) -> bool:
        """Whether a hook proposed this: from what the person typed, or as a lesson."""
        return self.proposed and self.provenance.origin is Origin.HOOK

    @property
    def is_lesson(self) -> bool:
        """Whether it is what the work showed. Its `ref` may be its error's signature."""
        return self.is_candidate and self.ref is not None

    @property
    def about(self) -> str:
        """The place that it holds for, or "" for the whole project."""
        if not (place := self.provenance.place):
            return ""
        if self.provenance.is_away or self.is_lesson or self.kind is Kind.HANDOFF:
            return place
        said = f" {self.text[:2000]} {self.quote or ''} ".lower()
        said = "".join(char if char.isalnum() else " " for char in said)
        phrases = (f" {word}{part}" for word in _POINTING for part in _PARTS)
        return place if any(phrase in said for phrase in (*_HERE, *phrases)) else ""

    def holds_beside(self, other: Record) -> bool:
        """Whether `other` is about another place, so that this neither repeats nor ends it."""
        here = self.about or self.provenance.place
        return self.about != other.about and here not in (None, other.about)

    @property
    def quote(self) -> str | None:
        """If this is a model's reading, the words of the conversation that it rests on."""
        source = self.provenance.source or ""
        return source.removeprefix(READING) if source.startswith(READING) else None

    @property
    def slot(self) -> str:
        return slot_of(self.key, self.triple, self.multi) or f"id:{self.id}"

    def version(self) -> Version:
        return Version(
            self.id,
            self.slot,
            value_of(self.text, self.triple, self.next),
            self.valid_from,
            self.recorded_at,
            self.dated,
            self.proposed,
            self.saw,
            self.supersedes,
        )


class Event(Value):
    """An appended change to the state of the record `target`."""

    id: str
    action: Action
    target: str
    at: int
    origin: Origin = Origin.PERSON
    author: str | None = None
    reason: str | None = None
    #: JSON. `accept` has "saw", `confirm` "anchors", `distinct` "other", `purge` "hashes",
    #: and `guard` "patterns", "refuse" and "anchors".
    data: Mapping[str, Any] | None = None
    shared: bool = False  #: in view only where its file is


class State(Value):
    """What the resolver says about one record in one view."""

    status: Status
    valid_from: int  #: later than the record's own when it began as an undated proposal
    valid_to: int | None = None
    pinned: bool = False
    successors: tuple[str, ...] = ()  #: the records that directly end it
    rivals: tuple[str, ...] = ()  #: the current records it is in dispute with
    cyclic: bool = False  #: one of its `supersedes` links is part of a cycle, and is ignored


class Actor(Value):
    origin: Origin = Origin.PERSON
    host: str | None = None
    session: str | None = None
    #: No person is known to be present, so under `review = "required"` writes are proposals.
    unattended: bool = False
    #: It acts through the MCP tools, which under `review = "required"` decide nothing.
    through_tools: bool = False


def slot_of(key: str | None, triple: Triple | None, multi: bool = False) -> str | None:
    """What versions compete for, or None for a record that is its own slot."""
    if triple is not None:
        parts = [triple.subject, triple.relation] + ([triple.object] if multi else [])
        return "fact:" + "\t".join(map(plain, parts))
    return f"key:{plain(key)}" if key else None


def value_of(text: str, triple: Triple | None = None, next_steps: str | None = None) -> str:
    """A hash of what a record says, whatever its tags, title or importance."""
    return derived_id(" ".join((triple.object if triple else text).split()), next_steps or "")


def plain(name: str) -> str:
    """A name without regard to case or spacing."""
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())
