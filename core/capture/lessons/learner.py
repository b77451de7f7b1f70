"""Turn a session's commands into lessons, and keep count of how each lesson fares.

Hooks, a transcript and a later mining run may all show the same work, so nothing here counts twice.
"""

from __future__ import annotations

from core.base.ids import derived_id
from core.capture.lessons import recurring, trail, watching
from core.capture.lessons.causes import cause_in
from core.capture.lessons.errors import Sort, absence_of, errors_of, redacted
from core.capture.lessons.routines import identity, routine_of
from core.capture.lessons.trail import Cure, Failure
from core.commit import commit, new_event, replace_derived
from core.records import TRAP, Action, Kind, Record, Status
from core.storage import lessons, records
from core.storage.lessons import Fared
from core.text.shell import LONGEST, Command

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping, Sequence
    from typing import Any

    from core.capture.lessons.errors import Error
    from core.commit.tombstones import Tombstones
    from core.hosts.items import Call, Result
    from core.records import Provenance
    from core.workspace import Workspace


ROUTINE = "routine:"
CAUSE = "\nThe agent's account: "
_WAYS = 2
_ROUTINE_TEXT = "Seen working, to {}: `{}`"
#: Failures of one error before its cure counts as hard-won.
_HARD = 2
#: Errors that go away by waiting.
_PASSING = ("to connect", "connection re", "timed out", "timeouterror")
_DEAD_END = 0
_REPLY_READ = 8_000


class Learner:
    """Use it inside one write. In a dry run it only collects `learned`."""

    def __init__(
        self,
        ws: Workspace,
        provenance: Provenance,
        tombstones: Tombstones,
        state: Mapping[str, Any],
        *,
        dry_run: bool = False,
    ) -> None:
        self._ws, self._provenance, self._tombstones = ws, provenance, tombstones
        self._dry_run = dry_run
        self._open = [Failure(**fields) for fields in state.get("open", ())]
        #: The lessons of this turn, which its reply may explain.
        self._fresh: list[str] = list(state.get("fresh", ()))
        #: Fingerprints of what has worked since the last failure.
        self._tried: list[str] = list(state.get("tried", ()))
        self.at = ws.now()
        self.learned: dict[str, Record] = {}
        self.hard_won = False

    @property
    def state(self) -> dict[str, Any]:
        parts = {"open": trail.as_json(self._open), "fresh": self._fresh, "tried": self._tried}
        return {name: part for name, part in parts.items() if part}

    def ran(self, line: str, ok: bool, output: str) -> list[Error]:
        """Take in a command, and return its errors."""
        command = Command(self._clean(line[: 2 * LONGEST]))
        errors = errors_of(command, output, ok=ok, clean=self._clean)
        if errors:
            self._failed(command, errors)
        elif ok and command.parts:
            self._worked(command)
        return errors

    def finished(self, call: Call, result: Result) -> None:
        """Take in a tool call from a transcript."""
        if call.command and result.ok is not None:
            self.ran(call.command, result.ok, result.output)
        elif result.ok:
            self.edited(call.paths)

    def watch(self) -> None:
        """While a failure is open, hooks pass on the session's successes too."""
        self._watch("session", [self._provenance.session], on=bool(self._open))

    def _watch(self, sort: str, names: Sequence[str | None], *, on: bool = True) -> None:
        if not self._dry_run:
            watching.watch(self._ws.project.folder, sort, names, on=on)

    def edited(self, paths: Sequence[str]) -> None:
        root = self._ws.project.root
        names = [self._clean(path).removeprefix(root).lstrip("/\\")[-80:] for path in paths]
        self._open = trail.editing(self._open, names)

    def end_turn(self, reply: str | None) -> None:
        """What this machine cannot do is worth knowing even when no way round it was found."""
        for failure in self._open:
            if failure.sort == Sort.UNSUPPORTED and not self._live(failure.signature):
                self._teach(failure.signature, trail.dead_end(failure), TRAP, None, _DEAD_END)
                self._watch("word", Command(failure.command).programs)
        if reply and self._fresh and not self._dry_run:
            self._explain(self._clean(reply[: 2 * _REPLY_READ])[:_REPLY_READ])
        self._fresh = []

    def _clean(self, text: str) -> str:
        return self._tombstones.without(redacted(text))

    def _failed(self, command: Command, errors: list[Error]) -> None:
        error, session = errors[0], self._provenance.session or ""
        followed = {trail.fingerprint(command.line), *self._tried}
        is_news = not self._dry_run and lessons.meet(self._ws.db, error.signature, session)
        for row in self._live(*(each.signature for each in errors)):
            if row.cure in followed and row.at <= self.at:
                self._fare(row.replace(standing=row.standing - 1), "it failed again")
            elif is_news:
                self._fare(row.replace(score=row.score + 1))
        if error.sort >= Sort.SETUP and (routine := routine_of(command, self._ws.project.root)):
            for row in self._live(ROUTINE + routine[0]):
                if row.at <= self.at and f"`{routine[1]}`" in self._record(row).text:
                    self._fare(row.replace(standing=0), "it no longer works")
                    self._watch("routine", [routine[1]], on=False)
        passes = any(map(error.line.lower().__contains__, _PASSING))
        if error.sort >= Sort.OTHER and not (passes or self._dry_run):
            recurring.failed(self._ws.db, command, error, session, self.at)
            self._watch("failed", [" ".join(command.words)])
        self._open, self._tried = trail.failing(self._open, command, error), []

    def _worked(self, command: Command) -> None:
        if not self._dry_run:
            recurring.worked(self._ws.db, command, self.at)
            self._watch("failed", [" ".join(command.words)], on=False)
        if self._open and not command.only_looks:
            self._tried = [*self._tried, trail.fingerprint(command.line)][-5:]
        self._open, cures = trail.succeeding(self._open, command)
        for cure in cures:
            self._cured(cure)
        self._tried = self._tried if self._open else []
        for row in self._live(*map(absence_of, command.programs)):
            if row.standing == _DEAD_END and row.at <= self.at:
                self._fare(row, "the program is there now")
        if routine := routine_of(command, self._ws.project.root):
            self._routine(*routine)

    def _cured(self, cure: Cure) -> None:
        failure = cure.failure
        sessions = lessons.sessions_that_met(self._ws.db, failure.signature)
        if (score := _worth(cure, recurs=sessions > 1)) is None:
            return
        self.hard_won |= failure.tries >= _HARD
        advice = cure.advice and trail.fingerprint(cure.advice)
        for row in self._live(failure.signature):
            if row.at > self.at or row.id in self._fresh:
                return
            # A lesson stays as it is worded until it fails, unless it named no command to run.
            if row.standing > _DEAD_END and (row.cure or not advice):
                record = self._record(row)
                is_again = (
                    row.cure == advice and record.provenance.session != self._provenance.session
                )
                self._fare(row.replace(at=self.at, standing=min(row.standing + is_again, 3)))
                return
        self._teach(failure.signature, cure.text, score + max(sessions - 1, 0), advice, 1)

    def _routine(self, purpose: str, line: str) -> None:
        known = self._live(topic := ROUTINE + purpose)
        self._watch("routine", [line])
        way = derived_id(*identity(line))
        for row in known:
            if row.cure == way:  # the simplest spelling of it is kept
                if len(self._record(row).text) <= len(_ROUTINE_TEXT.format(purpose, line)):
                    return
                self._fare(row.replace(standing=0), "a simpler command does the same")
        if all(row.at <= self.at for row in known):
            self._teach(topic, _ROUTINE_TEXT.format(purpose, line), 0, way, 1, keep=_WAYS - 1)

    def _teach(
        self, topic: str, text: str, score: float, cure: str | None, standing: int, keep: int = 0
    ) -> None:
        """Add a lesson, in place of all but `keep` of those on its topic."""
        ws = self._ws
        past = lessons.on(ws.db, ws.view, [topic])
        live = [row for row, status in past if status == Status.PROPOSED]
        ended = [row for row, status in past if status != Status.PROPOSED]
        if self._is_settled(ended, cure, routine=bool(keep)):
            return
        id = derived_id("lesson", topic, text, *sorted(row.id for row in ended))
        if derived_id("lesson", topic, text) in self._tombstones.ids:
            return
        record = Record(
            id,
            Kind.PROCEDURE if keep else Kind.GOTCHA,
            text,
            self.at,
            ws.now(),
            self._provenance,
            proposed=True,
            tags=("lesson",),
            importance=3 if score >= TRAP else 2,
            supersedes=tuple(row.id for row in live[keep:]),
            ref=topic,
        )
        if self._dry_run or commit(ws, [record]).added:
            self.learned[id] = record
        if id in self.learned and not self._dry_run:
            lessons.save(ws.db, Fared(id, topic, score, self.at, cure, standing))
            self._fresh += [] if keep or standing == _DEAD_END else [id]
            for row in live[keep:]:
                self._fare(row.replace(standing=0), f"replaced by {id}")

    def _is_settled(self, ended: list[Fared], cure: str | None, *, routine: bool) -> bool:
        """A person has decided on such a lesson, or it was withdrawn after this work was done."""
        same = [row.id for row in ended if not routine or row.cure == cure]
        events = records.events_on(self._ws.db, same)
        return any(event.action is not Action.LAPSE or event.at > self.at for event in events)

    def _record(self, row: Fared) -> Record:
        return next(iter(records.revisions(self._ws.db, [row.id]).values()))

    def _live(self, *topics: str) -> list[Fared]:
        found = lessons.on(self._ws.db, self._ws.view, topics)
        return [row for row, status in found if status == Status.PROPOSED]

    def _fare(self, row: Fared, why: str | None = None) -> None:
        if self._dry_run:
            return
        lessons.save(self._ws.db, row)
        if why and row.standing <= 0:
            commit(self._ws, events=[new_event(self._ws, Action.LAPSE, row.id, why)])

    def _explain(self, reply: str) -> None:
        for record in records.revisions(self._ws.db, self._fresh).values():
            cause = cause_in(reply, record.text, is_only=len(self._fresh) == 1)
            if cause and record.text and CAUSE not in record.text:
                replace_derived(self._ws, record.replace(text=record.text + CAUSE + cause))


def _worth(cure: Cure, *, recurs: bool) -> float | None:
    """A new lesson's score, or None when the failure was an ordinary part of the work."""
    failure = cure.failure
    if cure.variant and trail.brief(cure.variant) == trail.brief(failure.command):
        return None  # what changed is inside a long argument, and cannot be shown
    if not failure.steps and any(map(failure.line.lower().__contains__, _PASSING)):
        return 0 if cure.variant or failure.edits else None
    if failure.sort >= Sort.SETUP:
        return TRAP if cure.advice or not failure.edits else 0
    if not failure.edits and cure.advice:  # the code was right, and the way of running it was not
        return TRAP
    if failure.sort == Sort.OTHER:
        return 0 if failure.edits else None
    return 0 if failure.sort == Sort.SLIP and recurs else None
