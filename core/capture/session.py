"""One live session: take in what it said and did, and keep its rolling note."""

from __future__ import annotations

import os

from core.base.limits import storable
from core.capture.harvest import Harvest
from core.capture.last_state import note_id
from core.capture.progress import NO_DETAILS, Progress, command_name
from core.commit import commit, replace_derived
from core.hosts.items import Call, Prompt, Reply, Result
from core.reading import lookup
from core.records import Action, Kind, Origin, Record, Status
from core.storage import sessions
from core.text import sentences
from core.text.redaction import redact

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.capture.harvest import Kept
    from core.hosts.items import Item, Said
    from core.workspace import Workspace

_NOTE_IMPORTANCE = 2
_LONGEST_PATH = 120


class Session:
    """Use it inside one write: it loads the session's progress, and `save` stores it."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._provenance = ws.provenance().replace(origin=Origin.HOOK)
        self._note = note_id(self._provenance.session)
        self._harvest = Harvest(ws, self._provenance)
        self._saved = self._progress = Progress.from_json(sessions.progress(ws.db, self._note))

    def hear(self, said: Said) -> None:
        """Take in what a hook was given, which is being said now."""
        self._take(said.replace(at=self._ws.now()), live=True)

    def end_turn(self, reply: Said | None) -> None:
        if reply:
            self.hear(reply)
        self.save()

    def skip_ahead(self) -> None:
        """Note that what is read next comes after a gap."""
        self._progress = self._progress.replace(recent=())

    def read(self, items: Iterable[Item], *, opening: bool, in_gap: bool) -> None:
        """Take in a stretch of the transcript, which may be its `opening`."""
        known = self._progress
        if latest := known.quotes.get("latest"):
            self._harvest.tasks[latest[0]] = latest[1]
        # The hooks may have begun after the session did, so only the opening shows its goal.
        quotes = {} if opening else known.quotes
        self._progress = (Progress() if in_gap else known).replace(quotes=quotes)
        for item in items:
            if isinstance(item, Call):
                self._progress = self._progress.calling(self._tidied(item))
            elif isinstance(item, Result):
                self._progress = self._progress.finishing(item)
            else:
                self._take(item, live=False)
        read = self._progress
        merged = known.filled(read) if in_gap else read.replace(quotes=known.quotes | read.quotes)
        goal = {"goal": read.quotes["goal"]} if "goal" in read.quotes else {}
        self._progress = merged.replace(quotes=merged.quotes | goal)

    def save(self, *, with_note: bool = True) -> None:
        ws, progress = self._ws, self._progress
        self._harvest.store()
        old = next(iter(lookup.by_ids(ws, [self._note])), None)
        if old and old.purged:
            return
        if progress != self._saved:
            place = (self._provenance.branch, ws.now(), progress.worked)
            sessions.save(ws.db, self._note, *place, progress.as_dict())
        steps = progress.next or None
        text = progress.note() or (NO_DETAILS if steps else "")
        if with_note and text and (not old or (old.record.text, old.record.next) != (text, steps)):
            note = Record(self._note, Kind.SESSION, text, ws.now(), ws.now(), self._provenance)
            replace_derived(ws, note.replace(next=steps, importance=_NOTE_IMPORTANCE))
            if old and old.status is Status.EVICTED:
                from core.commit import new_event

                commit(ws, events=[new_event(ws, Action.RESTORE, old.id, "the session resumed")])

    def _take(self, said: Said, *, live: bool) -> None:
        if not (kept := self._harvest.add(said, live=live)):
            return
        if isinstance(said, Prompt):
            self._asked(kept)
            return
        from core.capture.next_steps import split

        rest, steps = split(kept.text)
        is_reply = isinstance(said, Reply)
        progress = self._progress.quoting("reply" if is_reply else "summary", kept.id, rest)
        # A summary retells what was said before, so it speaks only where no reply has.
        if steps is not None and (is_reply or progress.next is None):
            at = self._ws.now() if live or kept.since is None else kept.since
            progress = progress.stating(steps, at)
        self._progress = progress

    def _asked(self, kept: Kept) -> None:
        progress = self._progress
        # Lasting statements are left out: they are candidates, which can be dismissed.
        lines = [line for line in sentences.unfenced_lines(kept.task) if not line.startswith(">")]
        task = " ".join(line for line in lines if sentences.words(line[:80]))
        if task:
            progress = progress.quoting("latest", kept.id, task)
            if "goal" not in progress.quotes:
                progress = progress.quoting("goal", kept.id, task)
        self._progress = progress.replace(prompts=progress.prompts + (kept.since is None))

    def _tidied(self, call: Call) -> Call:
        """Progress is stored outside the records, so secrets and purged text are cut here."""

        def clean(text: str) -> str:
            return self._harvest.tombstones.without(redact(storable(text[:4000]))[0])

        root = self._ws.project.root + os.sep
        paths = filter(None, (clean(path.removeprefix(root)) for path in call.paths))
        command = call.command and command_name(clean(call.command))
        id = storable(call.id[:80])
        return Call(id, command, tuple(path[-_LONGEST_PATH:] for path in paths))
