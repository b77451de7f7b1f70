"""Asking the chosen model or the host's own, one run at a time and within the caps."""

from __future__ import annotations

import os
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from itertools import islice
from typing import IO

from ...llm import reflector
from ...llm.carrier import Carrier
from ...llm.question import CutOff, Question, Refused, Unanswered, answer_in
from ...llm.reflector import Reflector
from ...model import times
from ...model.errors import BadInput, StoreBusy
from ...project.files import locked, read_small, write_atomically
from ...project.settings import Settings, load
from ...store import failures
from ...store.workspace import Workspace
from . import answers, conversations, outcomes, readers, requests
from .answers import Outcome
from .conversations import Part
from .outcomes import Attempts

#: A request is sent by itself this often. Each wait is four times the one before.
MOST_TRIES, _FIRST_WAIT = 5, 10 * 60 * times.SECOND
RUN_SECONDS = 600
_LOCK, _CALLS = "reflection.lock", "reflection.calls"
#: Stands as an attempt's error until its end is known, so a run that is killed leaves it.
UNFINISHED = "The run is still going, or was stopped before the answer came."

#: Requests about past sessions in one run. The next run follows the next turn.
PAST_A_RUN = 5
#: While past sessions have to wait, only this many requests are looked at, the latest first.
_LOOKED_AT = 40


def run(ws: Workspace, *, by_itself: bool = False) -> Outcome:
    """Ask the named reader. Unless it runs `by_itself`, failed requests are retried at once."""
    outcome = Outcome()
    if not readers.is_named(ws.settings):
        where = "" if ws.settings.reflect_with else ", except where a host reads its own sessions"
        raise BadInput(
            f'Reflection is off{where}. "backstory config set reflect_with ollama" names a reader, '
            'as does claude, codex, gemini or a URL. "backstory reflect --dry-run" shows the '
            "requests."
        )
    if ws.project.has_store:
        with alone(ws, 0):
            _Run(ws, by_itself=by_itself).ask_all(outcome)
    outcome.waiting = 0 if by_itself else sum(1 for _ in conversations.waiting(ws))
    return outcome


def run_by_itself(ws: Workspace) -> None:
    if readers.is_named(ws.settings):
        with _logging_failures(ws):
            run(ws, by_itself=True)


def carry_for(ws: Workspace, host: str, session: str, to_host: IO[bytes]) -> None:
    """Have `host`'s own model read its sessions, through a carrier that runs in `session`.

    It waits for any other run, and does not ask again what that one asked.
    """
    ws.actor = ws.actor.replace(host=host)
    folder = ws.project.folder
    with _logging_failures(ws):
        if readers.is_left_to_hosts(ws.settings) and folder and ws.project.has_store:
            readers.mark_carried(ws, host, session)
            with alone(ws, RUN_SECONDS):
                _CarriedRun(ws, Carrier(to_host, folder), host, session).ask_all(Outcome())


def calls_today(ws: Workspace) -> int:
    """In all projects, since the quota is the person's."""
    day, _, count = (read_small(os.path.join(ws.project.home, _CALLS)) or "").partition(" ")
    with suppress(ValueError):
        return int(count) if day == times.day(ws.now()) else 0
    return 0


@contextmanager
def alone(ws: Workspace, wait: float) -> Iterator[None]:
    """One run at a time, so nothing is asked twice and each request shows the last one's lessons.

    The system drops the lock when its holder dies, so the next run never waits for a dead one.
    """
    with ExitStack() as held:
        try:
            held.enter_context(locked(os.path.join(ws.project.folder or "", _LOCK), wait))
        except StoreBusy:
            raise StoreBusy("Another reflection is running here. Let it finish.") from None
        yield


@contextmanager
def _logging_failures(ws: Workspace) -> Iterator[None]:
    """Nobody is watching, so what goes wrong is left where `doctor` finds it."""
    try:
        yield
    except StoreBusy:
        pass  # the other run, or the next, takes these sessions
    except Exception as error:
        failures.log(ws.project.home, ws.project.folder, "reflect", error)


class _Run:
    """Puts what is waiting to the reader that `reflect_with` names."""

    def __init__(self, ws: Workspace, *, by_itself: bool) -> None:
        self.ws, self._by_itself = ws, by_itself
        self.asked: dict[str, Part] = {}

    def is_on(self, settings: Settings) -> bool:
        return readers.is_named(settings)

    def model(self, settings: Settings) -> Reflector:
        return reflector.chosen(self.ws.project, settings, retry=not self._by_itself)

    def waiting(self, settings: Settings) -> Iterator[Part]:
        return conversations.waiting(self.ws)

    def ask_all(self, outcome: Outcome) -> None:
        ws, stop_at = self.ws, time.monotonic() + RUN_SECONDS
        # Both are read afresh: a session may end meanwhile, and the person may turn it off.
        while self.is_on(settings := load(ws.project).settings) and (part := self._next(settings)):
            if self.asked and time.monotonic() + settings.reflect_seconds > stop_at:
                ws.warnings.append(f"A run ends within {RUN_SECONDS // 60} minutes. Run it again.")
                return
            self.asked[part.start] = part
            try:
                model = self.model(settings)
            except Unanswered as error:  # nothing was sent, so it costs neither a try nor a call
                outcome.problems.append(str(error))
                return
            if not _spend_call(ws, settings):
                ws.warnings.append(
                    f"Today's calls are spent (reflect_calls = {settings.reflect_calls}). "
                    "The rest wait until tomorrow."
                )
                return
            if not _ask(ws, model, part, settings, outcome):
                return

    def _next(self, settings: Settings) -> Part | None:
        """What has failed comes last, and in turns, so that no request can hold up the others."""
        failed = []
        for part in self.waiting(settings):
            made = outcomes.attempts(self.ws.db, part.start)
            if part.start in self.asked or (self._by_itself and not _is_due(made, self.ws.now())):
                continue
            if not made.tries or made.error == UNFINISHED:
                return part
            failed.append((made.at, part))
        return min(failed, key=lambda each: each[0])[1] if failed else None


class _CarriedRun(_Run):
    """Puts what is waiting to the host's own model.

    Past sessions, which are those that no carrier ran in, get half of a day's calls.
    """

    def __init__(self, ws: Workspace, carrier: Carrier, host: str, session: str) -> None:
        super().__init__(ws, by_itself=True)
        self._carrier, self._host, self._session = carrier, host, session

    def is_on(self, settings: Settings) -> bool:
        return readers.is_left_to_hosts(settings) and self._carrier.is_listening()

    def model(self, settings: Settings) -> Reflector:
        name = settings.reflect_model
        return Reflector(name or "The session's model", partial(self._carrier.ask, name))

    def waiting(self, settings: Settings) -> Iterator[Part]:
        parts = conversations.waiting(self.ws, host=self._host, live=self._session)
        if (
            sum(map(self._is_past, self.asked.values())) < PAST_A_RUN
            and calls_today(self.ws) < settings.reflect_calls / 2
        ):
            return parts
        return (part for part in islice(parts, _LOOKED_AT) if not self._is_past(part))

    def _is_past(self, part: Part) -> bool:
        return not readers.is_carried(self.ws, part.turns[-1].session)


def _ask(ws: Workspace, model: Reflector, part: Part, settings: Settings, outcome: Outcome) -> bool:
    """False if the model could not be reached, so that the next request would fare no better."""
    with ws.write() as db:
        before = outcomes.attempts(db, part.start)
        made = Attempts(before.tries + 1, ws.now(), UNFINISHED)
        outcomes.save_attempts(db, part.start, made)
        outcomes.count(db, calls=1)
    try:
        prompt = requests.prompt(ws, part)
        reply = model.ask(
            Question(requests.SYSTEM, prompt, requests.SCHEMA, settings.reflect_seconds)
        )
        with ws.write() as db:
            outcomes.count(db, input_tokens=reply.input_tokens, output_tokens=reply.output_tokens)
        if (answer := answers.parsed(answer_in(reply.text, requests.SCHEMA["properties"]))) is None:
            raise Refused(
                f"{model.name} did not answer in the form it was asked for. "
                "Try another reflect_model."
            )
        answers.take(ws, part.id, answer, outcome)
    except CutOff:
        return False
    except Exception as error:
        # Being cut off is no fault of a request's, so it uses up none of its tries.
        tries = 1 if before.error == UNFINISHED else made.tries
        with ws.write() as db:
            outcomes.save_attempts(db, part.start, Attempts(tries, made.at, str(error)))
        if not isinstance(error, Unanswered | OSError):
            raise
        outcome.problems.append(str(error))
        return isinstance(error, Refused)
    return True


def _is_due(made: Attempts, now: int) -> bool:
    """What was cut off is asked again at once, unless one short session after another cuts it."""
    if made.error == UNFINISHED:
        return made.tries < MOST_TRIES or not 0 <= now - made.at < _FIRST_WAIT
    if not made.tries:
        return True
    return made.tries < MOST_TRIES and not 0 <= now - made.at < _FIRST_WAIT * 4 ** (made.tries - 1)


def _spend_call(ws: Workspace, settings: Settings) -> bool:
    path = os.path.join(ws.project.home, _CALLS)
    with locked(f"{path}.lock", 10):
        if (spent := calls_today(ws)) >= settings.reflect_calls:
            return False
        write_atomically(path, f"{times.day(ws.now())} {spent + 1}")
    return True
