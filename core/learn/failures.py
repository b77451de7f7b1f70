"""A session's failures and what followed them, and what those show with no model."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from ..hosts.items import Call, Result
from ..lessons import changes_of_mind, cures, watching
from ..lessons.cures import Cure
from ..lessons.due import Lessons
from ..lessons.errors import Error, Sort, cleaned_ends, errors_of
from ..model.ids import derived_id, new_id
from ..model.records import Action, Kind, Lesson, Provenance, Reach, Record, Status
from ..store import entries, guards, lessons, rows, sayings, turns
from ..store.commit import commit
from ..store.lessons import Live
from ..store.private_words import Cleaner
from ..store.turns import Role, Turn
from ..store.workspace import Workspace
from ..text.quoting import uncoloured
from ..text.shell import QUOTED, Command

_READ, _KEPT_COMMAND, _KEPT_PATH = 4_000, 600, 160
#: Characters of a failure's output that are kept from its start and from its end.
_HEAD, _TAIL = 400, 600


class Failures:
    """Learns from one session's commands, inside a write. A dry run only collects `learned`."""

    def __init__(
        self, ws: Workspace, provenance: Provenance, clean: Cleaner, *, dry_run: bool = False
    ) -> None:
        self._ws, self._provenance, self._clean = ws, provenance, clean
        self._session, self._dry_run = provenance.session or "", dry_run
        self._steps = turns.latest_steps(ws.db, self._session, turns.PATIENCE)
        self.at = ws.now()
        self.learned: dict[str, Record] = {}
        #: The last command got past a trap, and only the agent can say how.
        self.is_unexplained = False

    def ran(self, line: str, ok: bool, output: str) -> list[Error]:
        """Take in a command, and return its errors."""
        command = Command(self._clean(line[:_READ]))
        errors = errors_of(command, output, ok=ok, clean=self._clean)
        # A search that finds nothing exits 1 too, and prints no more than that.
        if errors or not (ok or (command.only_looks and len(output.split()) <= 3)):
            self._failed(command, errors, _excerpt(output, errors, self._clean))
        elif ok and command.is_sure:
            self._worked(command)
        elif ok and self._is_open() and not command.only_looks:
            self._add_step(Role.RAN, command.line)
        return errors

    def edited(self, paths: Sequence[str]) -> None:
        for path in map(self._relative, paths if self._is_open() else ()):
            if self._steps[-1].text != path:
                self._add_step(Role.EDITED, path)

    def finished(self, call: Call, result: Result) -> None:
        """Take in a tool call from a transcript."""
        if call.command and result.ok is not None:
            self.ran(call.command, result.ok, result.output)
        elif result.ok:
            self.edited(call.paths)

    def refused(self, call: Call) -> None:
        """Keep a call that the person refused, since their words about it mean little alone."""
        edits = ", ".join(map(self._relative, call.paths))
        if what := self._clean((call.command or "")[:_READ]) or (edits and f"edit {edits}"):
            self._add_step(Role.REFUSED, what)

    def watch(self) -> None:
        """While a failure is open, hooks pass on the session's successes too."""
        self._watch("session", self._session, on=self._is_open())

    def _is_open(self) -> bool:
        return any(step.role == Role.FAILED for step in self._steps)

    def _watch(self, sort: str, name: str, *, on: bool) -> None:
        if not self._dry_run:
            watching.watch(self._ws.project.folder, sort, [name], on=on)

    def _relative(self, path: str) -> str:
        return self._clean(path).removeprefix(self._ws.project.root).lstrip("/\\")[-_KEPT_PATH:]

    def _add_step(
        self, role: Role, text: str, output: str | None = None, signature: str | None = None
    ) -> None:
        place = self._session, self._provenance.host, self.at
        step = Turn(new_id(), *place, role, None, text[:_KEPT_COMMAND], output, signature)
        self._steps = [*self._steps, step][-turns.PATIENCE :]
        if not self._dry_run:
            turns.add(self._ws.db, [step])

    def _failed(self, command: Command, errors: list[Error], output: str) -> None:
        self._add_step(Role.FAILED, command.line, output, errors[0].signature if errors else None)
        if self._dry_run:
            return
        ws = self._ws
        known = Lessons(ws).on_error([error.signature for error in errors], output)
        sayings.add(ws.db, [("error", self._session, one.id, self.at) for one in known])
        refuted = (one for one in known if one.lesson.cure and self._was_tried(one.lesson.cure))
        self._retire_guesses(refuted, "it failed again")
        if not errors or errors[0].sort < Sort.OTHER:
            return
        first = errors[0]
        if part := _blamed(command, first):
            guards.note_failure(ws.db, part, first.signature, self._session, first.line, self.at)
        self._watch("failed", " ".join(command.words), on=True)
        for error in () if known else errors:
            if error.is_telling and self._others_that_met(error):
                jobs = tuple(" ".join(job) for job in command.jobs[:1] if error.is_a_trap)
                lesson = Lesson(Reach.TOPIC, commands=jobs, error=error.line)
                self._teach(error, cures.recurring(command.line, error), lesson)
                break

    def _retire_guesses(self, among: Iterable[Live], reason: str) -> None:
        ws = self._ws
        if seqs := [one.seq for one in among if not (one.is_read or one.is_accepted)]:
            guesses = (record for _, record, _ in entries.by_seqs(ws.db, ws.view, seqs))
            changes_of_mind.retire(
                ws, (each for each in guesses if each.valid_from <= self.at), reason
            )

    def _has_stopped_failing(self, command: Command) -> Iterator[Live]:
        """The warnings with no cure about the very command that has now worked at the first try."""
        db = self._ws.db
        for one in lessons.live(db, self._ws.view):
            if one.ref and not one.lesson.cure and any(map(command.runs, one.lesson.commands)):
                failed = map(Command, turns.commands_with(db, one.ref))
                if any(each.words == command.words for each in failed):
                    yield one

    def _others_that_met(self, error: Error) -> set[str]:
        return set(turns.unread_sessions_with(self._ws.db, error.signature)) - {self._session}

    def _was_tried(self, cure: str) -> bool:
        """Whether that was the command which has just failed, or the one before it."""
        return any(Command(step.text).words == Command(cure).words for step in self._steps[-2:])

    def _worked(self, command: Command) -> None:
        if not self._dry_run:
            guards.note_success(self._ws.db, _parts(command), self.at)
            self._watch("failed", " ".join(command.words), on=False)
        failures = [step for step in self._steps if step.role == Role.FAILED]
        if not (failures or self._dry_run):
            self._retire_guesses(self._has_stopped_failing(command), "the command works again")
        if not failures or (command.only_looks and not Command(failures[-1].text).only_looks):
            return
        if cure := cures.shown_by(self._steps, command.line):
            self._cured(cure)
        elif not command.only_looks:  # finding a file at the second try teaches nothing
            self.is_unexplained = cures.ends_a_trap(self._steps, command)
        self._add_step(Role.WORKED, command.line)

    def _cured(self, cure: Cure) -> None:
        known = Lessons(self._ws).on_error([cure.error.signature], cure.failure.output or "")
        if not any(one.is_read or one.is_accepted or one.lesson.cure for one in known):
            lesson = Lesson(Reach.TOPIC, error=cure.error.line, cure=cure.command[:_KEPT_COMMAND])
            self._teach(cure.error, cure.account, lesson)

    def _teach(self, error: Error, text: str, lesson: Lesson) -> None:
        """Add a lesson, in place of any guess on its error."""
        ws = self._ws
        past = lessons.on_error(ws.db, ws.view, error.signature)
        # A person has decided on such a lesson, or it was withdrawn after this work was done.
        events = rows.events_on(ws.db, [record.id for _, record, _ in past])
        if any(event.action is not Action.LAPSE or event.at > self.at for event in events):
            return
        if derived_id("lesson", error.signature, text) in self._clean.tombstones.ids:
            return
        live = [record for _, record, state in past if state.status is Status.PROPOSED]
        id = derived_id("lesson", error.signature, text, *sorted(each.id for _, each, _ in past))
        record = Record(id, Kind.GOTCHA, text, self.at, ws.now(), self._provenance).replace(
            proposed=True, supersedes=tuple(r.id for r in live), ref=error.signature, lesson=lesson
        )
        if self._dry_run:
            self.learned[id] = record
        elif commit(ws, [record]).added:
            self.learned[id] = record
            changes_of_mind.retire(ws, live, f"replaced by {id}")
            met = {*self._others_that_met(error), self._session}
            sayings.add(ws.db, [("error", session, id, self.at) for session in met])


def _parts(command: Command) -> dict[str, str]:
    """Each simple command that the line is run for, with its program."""
    spelled = (" ".join(each.masked).replace(QUOTED, "*") for each in command.chief)
    return dict(zip(spelled, command.programs, strict=True))


def _blamed(command: Command, error: Error) -> str | None:
    """The simple command that failed, if that can be told."""
    parts = _parts(command)
    blamed = [part for part, program in parts.items() if len(parts) == 1 or program in error.line]
    return blamed[0] if len(blamed) == 1 else None


def _excerpt(output: str, errors: list[Error], clean: Cleaner) -> str:
    """The two ends of a failure's output, and its errors if they lie between."""
    text = uncoloured(cleaned_ends(output, clean)).strip()
    if len(text) <= _HEAD + _TAIL:
        return text
    head, tail = text[:_HEAD], text[-_TAIL:]
    shown = " ".join(f"{head} {tail}".split())
    missed = [error.line for error in errors if error.line not in shown]
    return "\n[…]\n".join([head, *missed, tail])
