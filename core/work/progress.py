"""Where one session's work stands, and the note that says so. No clock or store is read here."""

from __future__ import annotations

from ..model.value import Value
from ..text import sentences
from . import tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..hosts.items import Call, Result


FILES, UNCOMMITTED = "Files changed", "Files changed, not committed"
#: The text of a note that has nothing to show but its next steps.
NO_DETAILS = "No details were kept."
#: Each quoted part of the note, with its label and its most characters. The labels put the
#: words in the past: they are what was said, which need not be what holds. "open" is a reader's.
#: The parts with no label serve later sessions: "request" is what the agent is working on, if
#: that can be told, "cause" the request for which it last changed or committed files, and
#: "account" the reply that ended the turn in which it last changed any.
_QUOTES = {
    "earlier": ("Asked earlier", 100),
    "goal": ("Asked", 200),
    "latest": ("Last asked", 640),
    "summary": ("Summary at compaction", 180),
    "reply": ("Last reply", 260),
    "question": ("", 200),
    "request": ("", 160),
    "cause": ("", 160),
    "account": ("", 200),
    "open": ("Task", 140),
}
#: More is kept of the latest prompt than is shown, since it is read again with the transcript.
_LATEST_SHOWN = 140
_FILES_WIDTH = 120
_COMMAND_WIDTH = 80
_MOST_FILES = 100
_MOST_FAILING = 2
_MOST_CALLS = 20
_PROMPTS_OF_WORK = 3
#: A reply that is longer than this has more to it than a goodbye or a nod.
_ASIDE = 160
_SHORTEST_QUESTION = 20
_SHORTEST_ACCOUNT = 40
_OFFERS = ("want me to", "like me to", "should i", "shall i")
_SHIPS = (
    "git commit",
    "git push",
    "git merge",
    "gh pr create",
    "gh pr merge",
    "jj commit",
    "jj git push",
)
_CHECKS = ("test", "spec", "lint", "check", "build", "tsc", "mypy", "clippy", "vet")
#: Stands for the name of a command that commits work or sends it on.
_SHIPPING = "git commit"


class Progress(Value):
    #: By part of the note: the id of an episode and the words that are quoted from it.
    quotes: dict[str, list[str]] = {}  # noqa: RUF012 (never changed in place)
    prompts: int = 0
    files: tuple[str, ...] = ()  #: the latest last
    loose: tuple[str, ...] = ()  #: the files that were changed since its last commit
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
        busy = busy or tasks.is_task(self.quotes.get("goal", ["", ""])[1])
        return bool(busy) or self.prompts >= _PROMPTS_OF_WORK

    def quoting(self, part: str, episode: str, text: str) -> Progress:
        words = sentences.shortened(" ".join(text[:2000].split()), _QUOTES[part][1])
        return self._setting(part).replace(quotes={**self.quotes, part: [episode, words]})

    def stating(self, steps: str, at: int) -> Progress:
        return self._setting("next").replace(next=steps, next_at=max(at, self.next_at or 0))

    def asking(self, episode: str, task: str) -> Progress:
        """The goal is the first real task, until a prompt turns to another."""
        progress, goal = self.quoting("latest", episode, task), self.quotes.get("goal")
        progress = progress.replace(editing=False)
        if request := tasks.request_in(task, is_first=not goal or goal[0] == episode):
            progress = progress.quoting("request", episode, request)
        elif not tasks.follows_up(task):
            progress = progress.without("request")
        if not self.seen and (tasks.is_order(request) or not self.ordered):
            # With no transcript, a request is the only sign that files were changed.
            progress = progress._caused()
        if tasks.is_order(task):
            progress = progress.moving_on().replace(stuck=None, ordered=not self.seen)
        if tasks.is_shipping(task) or (
            goal and (goal[0] == episode or not tasks.is_new(task, goal[1]))
        ):
            return progress
        # The first prompt may well ask for a change in words that are not known here.
        is_work = tasks.is_task(task) and not self.seen
        return progress._turning(episode, task).replace(ordered=progress.ordered or is_work)

    def replying(self, episode: str, text: str, ending: str) -> Progress:
        """Only an aside leaves standing what an earlier reply said is to come."""
        is_aside = len(text) <= _ASIDE and self.next_by_reply
        progress = (self if is_aside else self.moving_on()).without("question")
        said = sentences.sentences(ending[-600:])
        if said and said[-1].endswith(("?", "\uff1f")) and not _is_offer(said[-1]):
            # A short question leans on the sentence before it, and with none is of no use.
            is_whole = len(said[-1]) > 60 and not said[-1].startswith("Or ")
            question = said[-1] if is_whole else " ".join(said[-2:])
            if _SHORTEST_QUESTION <= len(question) <= _QUOTES["question"][1]:
                progress = progress.quoting("question", episode, question)
        if self.editing and len(text) > _SHORTEST_ACCOUNT:
            progress = progress.quoting("account", episode, text)
        return progress.quoting("reply", episode, text).replace(editing=False)

    def moving_on(self) -> Progress:
        """Work has gone on, so what was said to be open before it is in doubt."""
        return self._setting("next").without("open").replace(next=None, judged=False)

    def committing(self) -> Progress:
        done = self.moving_on()._caused().without("request")
        return done.replace(loose=(), stuck=None, ordered=False, waiting=False, shipped=True)

    def without(self, *parts: str) -> Progress:
        return self.replace(quotes={k: quote for k, quote in self.quotes.items() if k not in parts})

    def _caused(self) -> Progress:
        request = self.quotes.get("request")
        return self.quoting("cause", *request) if request else self.without("cause")

    def _turning(self, episode: str, task: str) -> Progress:
        goal = self.quotes.get("goal")
        is_kept = goal and goal[0] != episode and tasks.is_substantial(goal[1])
        progress = self.quoting("earlier", *goal) if goal and is_kept else self
        return progress.quoting("goal", episode, task)

    def _editing(self, paths: Sequence[str]) -> Progress:
        """The first change after a commit belongs to the prompt that led to it."""
        progress, latest = self.moving_on()._caused(), self.quotes.get("latest")
        is_other = latest and latest[0] != self.quotes.get("goal", [""])[0]
        if self.shipped and latest and is_other and tasks.is_task(latest[1]):
            progress = progress._turning(*latest)
        files, loose = (
            (*(path for path in known if path not in paths), *paths)[-_MOST_FILES:]
            for known in (self.files, self.loose)
        )
        away = self.away if self.moved else ""
        progress = progress.without("account").replace(editing=True, stuck=None, shipped=False)
        return progress.replace(files=files, loose=loose, away=away)

    def _setting(self, part: str) -> Progress:
        return self if part in self.recent else self.replace(recent=(*self.recent, part))

    def calling(self, call: Call) -> Progress:
        if not (call.command or call.paths):
            return self
        return self.replace(calls=(*self.calls, [call.id, call.command, call.paths])[-_MOST_CALLS:])

    def finishing(self, result: Result) -> Progress:
        made = [call for call in self.calls if call[0] == result.id]
        if not made:
            return self
        _, command, paths = made[-1]
        progress = self.replace(calls=tuple(call for call in self.calls if call not in made))
        if result.ok and paths:
            progress = progress._editing(paths)
        if command == _SHIPPING:
            return progress if result.ok is False else progress.committing()
        if not command or result.ok is None:
            return progress
        failing = tuple(other for other in self.failing if not _settles(command, other, result.ok))
        stuck = None
        if not result.ok and any(check in command.replace("checkout", "") for check in _CHECKS):
            failing, stuck = (*failing, command)[-_MOST_FAILING:], command
        return progress.moving_on().replace(failing=failing, stuck=stuck, acted=True)

    def filled(self, gap: Progress) -> Progress:
        """With a stretch of the gap taken in, except where something later is known."""
        files = (*(path for path in gap.files if path not in self.files), *self.files)
        kept = (*self.recent, "goal", "question", "request", "cause", "account")
        quotes = {part: quote for part, quote in gap.quotes.items() if part not in kept}
        stated = gap if gap.next is not None and "next" not in kept else self
        return self.replace(
            quotes=self.quotes | quotes,
            prompts=gap.prompts + self.prompts,
            files=files[-_MOST_FILES:],
            next=stated.next,
            next_at=stated.next_at,
        )

    def note(self) -> str:
        """About 250 tokens at most. Next steps are not in it, so that they can be cleared."""
        quoted = {part: words for part, (_episode, words) in self.quotes.items()}
        latest = quoted.pop("latest", "")
        if latest and self.quotes["latest"][0] != self.quotes.get("goal", [""])[0]:
            quoted["latest"] = sentences.shortened(latest, _LATEST_SHOWN)
        shown = {part: (label, quoted.get(part)) for part, (label, _limit) in _QUOTES.items()}
        ending = shown.pop("reply"), shown.pop("open")
        failing = ", ".join(f"`{command}`" for command in self.failing)
        lines = *shown.values(), (FILES, listed(self.files)), ("Failed when last run", failing)
        return "\n".join(
            f"{label}: {words}" for label, words in (*lines, *ending) if label and words
        )


def command_name(command: str) -> str | None:
    """A command less what varies between runs of it, or None if its failing means nothing."""
    from ..text.shell import Command

    parsed = Command(command)
    if any(map(parsed.runs, _SHIPS)):
        return _SHIPPING
    line = command.strip().partition("\n")[0]
    if line.startswith("cd ") and " && " in line:
        line = line.partition(" && ")[2]
    line = line.partition(" | ")[0].partition(" 2>")[0].strip()
    return (
        None
        if parsed.only_looks or Command(line).only_looks
        else sentences.shortened(line, _COMMAND_WIDTH)
    )


def _is_offer(question: str) -> bool:
    """An offer of more work that nobody took up is not waiting for an answer."""
    said = f" {' '.join(sentences.words(question))} "
    return " or " not in said and any(f" {offer} " in said for offer in _OFFERS)


def _settles(command: str, failed: str, ok: bool) -> bool:
    """Whether running `command` outdates the failure of another, which it may spell differently."""
    if command == failed or not ok:
        return command == failed
    from ..lessons.cures import covers
    from ..text.shell import Command

    return covers(Command(command), Command(failed))


def listed(files: Sequence[str]) -> str:
    shown: list[str] = []
    for path in reversed(files):
        if sum(map(len, shown)) + 2 * len(shown) + len(path) > _FILES_WIDTH:
            break
        shown.insert(0, path)
    more = len(files) - len(shown)
    return ", ".join([*shown, f"{more} more"] if more else shown)
