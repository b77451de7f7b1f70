"""Where one session's work stands, and the note that says so. No clock or store is read here."""

from __future__ import annotations

from ..model.value import Value
from ..text import sentences
from . import tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


#: A line of a note: its label, and its words if it has any.
Line = tuple[str, str | None]

FILES, UNCOMMITTED = "Files changed", "Files changed, not committed"
EARLIER_FILES = "Also not committed, from other requests"
FAILING, PACKAGE = "Failed when last run", "Package"
#: The lines that name paths, and so quote nothing that was said.
VERBATIM = (FILES, UNCOMMITTED, EARLIER_FILES, PACKAGE)
LONGEST_QUESTION = 200
#: The text of a note that has nothing to show but its next steps.
NO_DETAILS = "No details were kept."
#: Each quoted part of the note, with its label and its most characters. The labels are in the
#: past tense, since what was said may no longer hold. Only a reader writes the part "open".
#: The parts with no label serve later sessions: "request" is what the agent is working on, if
#: that can be told, "cause" the request for which it last changed or committed files, and
#: "account" the reply that ended the turn in which it last changed any.
_QUOTES = {
    "earlier": ("Asked earlier", 100),
    "goal": ("Asked", 200),
    "latest": ("Last asked", 640),
    "summary": ("Summary at compaction", 180),
    "reply": ("Last reply", 260),
    "question": ("", LONGEST_QUESTION),
    "request": ("", 160),
    "cause": ("", 160),
    "account": ("", 200),
    "open": ("Task", 140),
}
#: More is kept of the latest prompt than is shown, since it is read again with the transcript.
_LATEST_SHOWN = 140
_FILES_WIDTH = 120
_PROMPTS_OF_WORK = 3


class Progress(Value):
    """It is stored as JSON, under these names. `tracking` brings it up to date."""

    #: By part of the note: the id of an episode and the words that are quoted from it.
    quotes: dict[str, list[str]] = {}  # noqa: RUF012 (never changed in place)
    prompts: int = 0
    files: tuple[str, ...] = ()  #: the latest last
    loose: tuple[str, ...] = ()  #: the files that were changed since its last commit
    caused: tuple[str, ...] = ()  #: the files that were changed for the request in "cause"
    failing: tuple[str, ...] = ()
    stuck: str | None = None  #: a check that failed, with nothing changed, run or asked for since
    waiting: bool = False  #: its last prompt is a request, and has had no reply
    editing: bool = False  #: it has changed files in a turn that has not ended
    acted: bool = False  #: it has run a command that does more than look
    seen: bool = False  #: its transcript is read, so its edits and commits are known
    ordered: bool = False  #: with no transcript: a change was asked for, and not committed since
    shipped: bool = False  #: it has committed, and changed nothing since
    judged: bool = False  #: a reader has said what is open, and no work has followed
    #: Where it last worked: the checkout, that checkout's commit, and the package.
    root: str | None = None
    commit: str | None = None
    package: str = ""
    away: str = ""  #: the place of the other repository in which it last worked
    moved: bool = False  #: its working folder is there too, and so will show when it is back
    #: Calls that await their result: an id, a command or None, and paths.
    calls: tuple[Any, ...] = ()
    next: str | None = None  #: "" once it is said that nothing is left
    next_by_reply: bool = False  #: a reply stated them, and not a summary of what came before
    next_at: int | None = None  #: for ordering, so it may be ahead of the clock
    began: int | None = None
    hooked: bool = False  #: hooks report its commands, so the transcript's are not learned from
    invitations: int = 0  #: times that the agent has been asked to save a lesson
    scripted: bool = False  #: its latest prompt was a script's
    #: The parts, and "next", that were set after the transcript's unread gap.
    recent: tuple[str, ...] = ()

    @classmethod
    def from_json(cls, saved: dict[str, Any]) -> Progress:
        known = {name: value for name, value in saved.items() if name in cls._known}
        tuples = {name: tuple(value) for name, value in known.items() if isinstance(value, list)}
        return cls(**known).replace(**tuples)

    @property
    def worked(self) -> bool:
        """Whether the session was more than a passing question."""
        busy = self.files or self.failing or self.next is not None or "summary" in self.quotes
        busy = busy or self.ordered or self.shipped or self.acted or self.waiting
        busy = busy or not self.quotes.keys().isdisjoint(("open", "request"))
        busy = busy or tasks.is_task(self.quoted.get("goal", ""))
        return bool(busy) or self.prompts >= _PROMPTS_OF_WORK

    @property
    def quoted(self) -> dict[str, str]:
        """The words of each part."""
        return {part: words for part, (_episode, words) in self.quotes.items()}

    def episode_of(self, part: str) -> str:
        return self.quotes[part][0] if part in self.quotes else ""

    def quoting(self, part: str, episode: str, text: str) -> Progress:
        words = sentences.shortened(" ".join(text[:2000].split()), _QUOTES[part][1])
        return self.updating(part).replace(quotes={**self.quotes, part: [episode, words]})

    def without(self, *parts: str) -> Progress:
        return self.replace(quotes={k: quote for k, quote in self.quotes.items() if k not in parts})

    def updating(self, part: str) -> Progress:
        """Mark a part as newer than anything in the transcript's unread gap."""
        return self if part in self.recent else self.replace(recent=(*self.recent, part))

    def lines(self) -> list[Line]:
        """Next steps are not among them, so that they can be cleared."""
        quoted = self.quoted
        latest = quoted.pop("latest", "")
        if latest and self.episode_of("latest") != self.episode_of("goal"):
            quoted["latest"] = sentences.shortened(latest, _LATEST_SHOWN)
        said = {part: (label, quoted.get(part)) for part, (label, _) in _QUOTES.items() if label}
        ending = said.pop("reply"), said.pop("open")
        failing = ", ".join(f"`{command}`" for command in self.failing)
        return [*said.values(), (FILES, listed(self.files)), (FAILING, failing), *ending]

    def note(self) -> str:
        """The text of the session's note, which has about 250 tokens at most."""
        return as_text(self.lines())


def as_text(lines: Sequence[Line]) -> str:
    return "\n".join(f"{label}: {words}" for label, words in lines if words)


def listed(files: Sequence[str]) -> str:
    """The latest files that fit on a line, and a count of the others."""
    shown: list[str] = []
    for path in reversed(files):
        if sum(map(len, shown)) + 2 * len(shown) + len(path) > _FILES_WIDTH:
            break
        shown.insert(0, path)
    more = len(files) - len(shown)
    return ", ".join([*shown, f"{more} more"] if more else shown)
