"""A hook's side of the journal: redact an event and note it, for the worker to learn from.

A hook waits for the worker only where its own answer depends on what is learned.
"""

from __future__ import annotations

import os
from contextlib import suppress
from zlib import crc32

from ..model.errors import StoreError
from ..model.records import Actor, Origin
from ..store import contexts, journal, logs
from ..store.workspace import Workspace, note_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any

    from ..hosts.host import Payload
    from ..learn.invitations import Heard
    from ..lessons.errors import Error, Ran
    from ..project.location import Project
    from ..store.private_words import Cleaner
    from ..text.shell import Command

#: The notes that a session's hooks read from the journal, so that they need not be applied first.
_READ_BY_HOOKS = (note_name(contexts.record), "guards.put")
#: The reasons for a start after which a context holds nothing.
_FRESH_STARTS = ("startup", "clear")
#: With more entries than this, the worker starts before the turn is over.
_MOST_LEFT_WAITING = 60


class Noting:
    """One hook's workspace, in which it can only read, and what it adds to the journal."""

    def __init__(
        self,
        project: Project,
        payload: Payload,
        deadline: float,
        ticket: str | None,
        sees: str,
    ) -> None:
        """An event that is noted twice under one `ticket` is applied once.

        `sees` is as in `HookEvent`.
        """
        catch_up, is_fresh = None, payload.source in _FRESH_STARTS
        self._sort_of_notes = journal.STARTED if is_fresh else journal.NOTES
        if sees != "none":
            from . import catching_up

            catch_up = catching_up.catch_up if sees == "all" else catching_up.within_a_turn
            catch_up = catching_up.at_a_fresh_start if is_fresh else catch_up
        actor = Actor(Origin.HOOK, payload.host, payload.session, unattended=True)
        ws = self.ws = Workspace(project, actor, deadline=deadline, on_open=catch_up)
        ws.notes = []
        ws.ticket = _plain(ticket) if ticket else os.urandom(8).hex()
        if not (payload.attended or ws.settings.learn_from_scripts):
            # Nobody attends this session, so its prompts are not the person's.
            off = ws.settings.replace(capture=False)
            ws.loaded_settings = ws.loaded_settings.replace(settings=off)
        #: Something was noted that the worker should not leave waiting.
        self.needs_worker = False

    def prompt(self, whole: str, typed: str, *, tells: bool) -> Heard:
        """`tells` promises that the person will hear the result."""
        from ..learn.invitations import Heard, is_invited, may_state_a_rule
        from ..store import private_words
        from ..text.redaction import without_private

        ws = self.ws
        if without_private(whole) != whole:  # this holds with capture off too
            with ws.catching_up():
                ws.create_store()
            with journal.taking_turns(ws.project.folder):
                held, ws.notes = ws.notes, []
                private_words.remember(ws, ws.actor.session, whole, is_now=True)
                self.keep_notes(private_words.ENTRY)
                ws.notes = held
        if not (typed and ws.settings.capture):
            return Heard()
        text = self._cleaner().for_journal(typed)
        if may_state_a_rule(ws, text):
            heard: Heard | None = self._apply_now("prompt", {"text": text}, tells=tells)
            return heard or Heard()
        invites = is_invited(ws, text)
        self._add("prompt", journal.QUIET, text=text, invites=invites)
        return Heard(invites)

    def command(self, line: str, ok: bool | None, output: str) -> Ran:
        from ..learn.elsewhere import away_for
        from ..lessons import watching
        from ..lessons.errors import Ran, cleaned_ends, errors_of
        from ..text.shell import Command

        if ok is None or not self.ws.settings.capture:
            return Ran.of(line, ok, output, errors_of(Command(line), output, ok=ok))
        clean = self._cleaner()
        command, printed = Command(clean.for_journal(line)), ""
        if not ok or watching.may_have_failed(command, output, sure=True):
            printed = cleaned_ends(output, clean)
        errors = errors_of(command, printed, ok=ok, clean=str)
        errors = [] if errors and away_for(self.ws.project, line) else errors
        ran = Ran.of(line, ok, output, errors)
        fields = {"line": command.line, "ok": ok, "output": printed, "signatures": ran.signatures}
        if errors or not ok:
            sort, waits = journal.FAILED, self._was_met(errors)
        else:
            is_news = watching.failed_last_time(self.ws.project, command)
            sort = journal.URGENT if is_news else journal.QUIET
            waits = (is_news and self._is_warned_of(command)) or self._may_end_a_trap(command)
        if waits:
            learned: Ran | None = self._apply_now("command", fields)
            return ran.replace(invites=bool(learned and learned.invites))
        self._add("command", sort, **fields)
        return ran

    def edit(self, paths: Sequence[str]) -> None:
        """Only while a failure is open, since the edit may be its cure."""
        from ..lessons.watching import has_failure_open

        if has_failure_open(self.ws.project, self.ws.actor.session) and self.ws.settings.capture:
            self._add("edit", journal.QUIET, paths=list(map(self._cleaner().for_journal, paths)))

    def turn(self, event: str, transcript: str | None, reply: str | None) -> None:
        """The `event` is "stop", "pre-compact" or "session-end"."""
        if self.ws.settings.capture:
            text = reply and self._cleaner().for_journal(reply)
            # A host may write a session's last lines late, and no turn comes after them.
            size = None if event == "session-end" else _size(transcript)
            self._add(event, journal.URGENT, transcript=transcript, size=size, text=text)
        elif event == "session-end" and self.ws.project.has_store:
            self._add(event, journal.URGENT, transcript=None, text=None, capture=False)
        self.needs_worker = self.ws.project.has_store  # for upkeep, in any case

    def summary(self, text: str) -> None:
        from ..project.sessions import is_withheld

        ws = self.ws
        if ws.settings.capture and not is_withheld(ws.project.home, ws.actor.session):
            self._add("summary", journal.URGENT, text=self._cleaner().for_journal(text))

    def answered(self, *, is_repeat: bool = False) -> None:
        """What a context was given is noted only now, in case the answer had not left.

        If this `is_repeat` of a server's run, that may have got as far as this before it failed.
        """
        ws, folder = self.ws, self.ws.project.folder
        if not folder or (is_repeat and self._was_noted(f"{ws.ticket}-notes")):
            return
        with suppress(OSError):  # a store that cannot be written can still be heard
            self.keep_notes("notes")
        for line in ws.unlogged:
            logs.append(folder, logs.ACTIVITY, line)

    def keep_notes(self, name: str) -> None:
        """Put the bookkeeping so far in the journal. A hook does so once under each `name`."""
        notes, self.ws.notes = self.ws.notes, []
        if notes and self.ws.project.has_store:
            is_urgent = any(change not in _READ_BY_HOOKS for change, _ in notes)
            self._write(
                name, journal.URGENT if is_urgent else self._sort_of_notes, {"notes": notes}
            )

    def _was_noted(self, id: str) -> bool:
        is_waiting = any(each.id == id for each in journal.waiting(self.ws.project.folder))
        return is_waiting or journal.was_applied(self.ws.db, id)

    def _was_met(self, errors: list[Error]) -> bool:
        """An error that comes back may make a lesson, or end one, which its answer must show."""
        from ..store import lessons, turns

        ws, signatures = self.ws, {error.signature for error in errors}
        waiting = journal.of_session(ws.project.folder, ws.actor.session, journal.FAILED)
        if any(signatures.intersection(entry["signatures"]) for entry in waiting):
            return True
        known = [one for one in lessons.live(ws.db, ws.view) if one.ref in signatures]
        if known:  # only a guess at a cure is ended by a failure
            return any(one.lesson.cure and not one.is_read for one in known)
        telling = (error.signature for error in errors if error.is_telling)
        met_in = (name for each in telling for name in turns.unread_sessions_with(ws.db, each))
        return any(name != ws.actor.session for name in met_in)

    def _is_warned_of(self, command: Command) -> bool:
        """Its success may end the warning, which its answer must then not give."""
        from ..lessons.due import Lessons

        return any(one.ref for one in Lessons(self.ws).on_command(command.line, failed=False))

    def _may_end_a_trap(self, command: Command) -> bool:
        """The agent is then invited to save the cure."""
        from ..lessons.watching import has_failure_open

        ws, session = self.ws, self.ws.actor.session
        if command.only_looks or not (command.is_sure and has_failure_open(ws.project, session)):
            return False
        from ..learn.invitations import may_invite

        if not may_invite(ws):
            return False
        from ..lessons.cures import ends_a_trap
        from ..store import turns

        waiting = [
            turns.Turn("", "", None, 0, turns.Role.FAILED, None, each["line"], each["output"])
            for each in journal.of_session(ws.project.folder, session, journal.FAILED)
        ]
        stored = turns.latest_steps(ws.db, session or "", turns.PATIENCE)
        return ends_a_trap([*stored, *waiting], command)

    def _cleaner(self) -> Cleaner:
        from ..store import private_words

        noted = private_words.in_journal(self.ws.project.folder)
        return private_words.Cleaner(self.ws.db, self.ws.actor.session, noted)

    def _add(self, event: str, sort: str, **fields: object) -> None:
        if self.ws.project.has_store:
            self._write("event", sort, self._entry(event, fields))
        else:
            self._apply_now(event, fields)

    def _apply_now(self, event: str, fields: dict[str, Any], *, tells: bool = False) -> Any:
        """What the worker makes of the event. If it cannot say in time, the event waits."""
        from . import applying

        ws, entry = self.ws, self._entry(event, fields)
        seconds = (ws.time_left() or 0) * 0.8
        if not ws.project.has_store:  # the journal lies beside a store, so the first event has none
            ws.project, outcome = applying.apply(ws.project, entry, seconds, tells=tells)
            ws.close()
            return outcome
        is_failure = bool(fields.get("signatures")) or fields.get("ok") is False
        return applying.add_and_apply(
            ws.project,
            lambda: self._write("event", journal.FAILED if is_failure else journal.QUIET, entry),
            seconds,
            tells=tells,
        )

    def _entry(self, event: str, fields: dict[str, Any]) -> dict[str, Any]:
        """With all that may have changed by the time that it is applied."""
        ws, project = self.ws, self.ws.project
        checkout = project.checkout
        who = {"host": ws.actor.host, "session": ws.actor.session, "at": ws.now()}
        where = {"root": project.root, "package": project.package, "away": project.away}
        head = {"branch": checkout and checkout.branch(), "commit": checkout and checkout.commit()}
        return {"event": event, **who, **where, **head, **fields}

    def _write(self, name: str, sort: str, entry: dict[str, Any]) -> journal.Waiting:
        ws, folder = self.ws, self.ws.project.folder
        assert folder
        if (waiting := len(journal.waiting(folder))) >= journal.MOST:
            raise StoreError(
                f'{waiting:,} events are waiting for the store. Run "backstory doctor".'
            )
        self.needs_worker |= sort == journal.URGENT or waiting > _MOST_LEFT_WAITING
        return journal.add(folder, f"{ws.ticket}-{name}", ws.actor.session, sort, entry)


def _size(path: str | None) -> int:
    try:
        return os.path.getsize(path) if path else 0
    except (OSError, ValueError):  # the worker reports a file that it cannot read
        return 0


def _plain(ticket: str) -> str:
    """Fit for a file's name, whatever a forwarder has sent."""
    letters = "".join(char for char in ticket if char.isascii() and char.isalnum())
    return f"{letters[:40]}{crc32(ascii(ticket).encode()):08x}"
