"""Everything one piece of work needs: the project, its store, its settings, who acts and when."""

from __future__ import annotations

import os
import time
from contextlib import contextmanager, suppress
from functools import cached_property

from ..model import times
from ..model.errors import StoreError
from ..model.records import Actor, Origin, Provenance
from ..project import location as projects
from ..project import settings as layered
from . import contexts, entries, journal, logs, loss
from .database import DEFAULT_WAIT, Database

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterator, Sequence
    from typing import Any

    from ..hosts.instructions import HostLoaded
    from ..model.entries import Entry
    from ..model.records import Record

    #: The name of a function that changes the store, and its arguments.
    Note = tuple[str, Sequence[Any]]


#: Seconds that bookkeeping waits for the write lock before it is skipped.
BRIEF_WAIT = 0.25


class Workspace:
    """Lives for one command, hook run, tool call or request, on one thread."""

    #: It is a hook's, in the session's server, where a model and the store can stay open.
    is_warm = False
    #: Opening it reads the imported files that have changed. An import does that itself.
    follows_sources = True
    #: It answers a subagent, and not every kind of those is sent the host's own memory.
    is_for_subagent = False

    def __init__(
        self,
        project: projects.Project,
        actor: Actor,
        *,
        clock: Callable[[], int] = times.now,
        deadline: float | None = None,
        on_open: Callable[[Workspace], None] | None = None,
    ) -> None:
        self.project = project
        self.actor = actor
        self.now = clock
        #: Things the caller should hear of, whatever it asked: unread files, ignored settings.
        self.warnings: list[str] = []
        #: The personal store and the links, by their roots, once they have been asked for.
        self.others: dict[str, Workspace] = {}
        self.deadline = deadline
        self._on_open = on_open
        self._db: Database | None = None
        self._view: int | None = None
        #: In a hook, which only reads: what it has yet to put in the journal. Otherwise None.
        self.notes: list[Note] | None = None
        #: In a hook: lines for the activity log, which are true only once it has answered.
        self.unlogged: list[dict[str, object]] = []
        #: Each entry that has been put into an answer for a model, with its heading.
        self.given: list[tuple[str, Entry]] = []
        #: Names a hook's event, however often it is run.
        self.ticket = ""
        #: The branch and commit of an earlier moment, if that is what is being worked on.
        self.head: tuple[str | None, str | None] | None = None

    @property
    def db(self) -> Database:
        """The store, caught up. A project without one reads as empty, and nothing is made."""
        if self._db is None:
            self._db = self._connect(self.project.database if self.project.has_store else None)
            if self._db.path is None and (gone := loss.gone(self.project)):
                self.warnings.append(gone)
            if self._on_open:
                with self.catching_up():
                    self._on_open(self)
        return self._db

    @property
    def view(self) -> int:
        """This checkout's view. Its rows in `states` are those of this view and of view 0."""
        db = self.db
        if self._view in (None, entries.BARE_VIEW):  # a checkout can gain its own at any time
            self._view = entries.view_of(db, self.project.root)
        return self._view or entries.BARE_VIEW

    @contextmanager
    def write(self) -> Iterator[Database]:
        """One atomic, durable transaction, in a store that is made if there is none."""
        assert self.notes is None, "A hook only notes and reads."
        self.create_store()
        with self.db.write(self._wait()) as db:
            yield db

    @contextmanager
    def catching_up(self) -> Iterator[None]:
        """Around the worker's work that an answer has to wait for, which may write."""
        notes, self.notes = self.notes, None
        try:
            yield
        finally:
            self.notes = notes

    def note(self, change: Callable[..., None], *arguments: object) -> None:
        """Have `change(db, *arguments)` done, as bookkeeping that comes of a read.

        A hook leaves it to the worker, which must list `change`. The arguments go through JSON.
        """
        if self.notes is None:
            self.write_if_free(lambda db: change(db, *arguments))
        else:
            self.notes.append((note_name(change), arguments))

    def noted(self, change: Callable[..., None]) -> list[Sequence[Any]]:
        """In a hook, the arguments of this session's notes that the store may not have yet."""
        if self.notes is None:
            return []
        waiting = journal.of_session(
            self.project.folder, self.actor.session, journal.NOTES, journal.STARTED, journal.URGENT
        )
        # A server may have noted this very event, and then failed to answer.
        others = (entry for entry in waiting if not entry["id"].startswith(self.ticket))
        notes = [*(note for entry in others for note in entry.get("notes", ())), *self.notes]
        return [arguments for name, arguments in notes if name == note_name(change)]

    def write_if_free(self, change: Callable[[Database], None]) -> None:
        """Do bookkeeping that a read should neither wait for nor fail on."""
        assert self.notes is None, "A hook only notes and reads."
        if self.db.path:
            with suppress(StoreError, OSError), self.db.write(BRIEF_WAIT) as db:
                change(db)

    def create_store(self) -> None:
        if self.db.path is None:
            self.project = projects.with_folder(self.project)
            self.close()
            self._db = self._connect(self.project.database)

    @cached_property
    def loaded_settings(self) -> layered.Loaded:
        loaded = layered.load(self.project)
        self.warnings += loaded.problems
        return loaded

    @property
    def settings(self) -> layered.Settings:
        return self.loaded_settings.settings

    @property
    def follows_own_memories(self) -> bool:
        """As `capture` is set. A script's session turns that off, but only for what it says."""
        return self.settings.capture or layered.load(self.project).settings.capture

    def provenance(self) -> Provenance:
        return self._provenance

    @cached_property
    def _provenance(self) -> Provenance:
        from . import sessions  # a hook that only notes and reads has no use for it

        actor, checkout = self.actor, self.project.checkout
        author = checkout and checkout.author()
        session = actor.session
        # A host tells the server its session once, and not again after a clear or a resume.
        if session and actor.through_tools and not contexts.is_live(self.db, session):
            session = None
        # The server does not see the agent change folder.
        away = session and actor.through_tools and sessions.away(self.db, session)
        branch, commit = self.head or (
            (checkout.branch(), checkout.commit()) if checkout else (None, None)
        )
        return Provenance(
            origin=actor.origin,
            author=author or os.environ.get("USER") or os.environ.get("USERNAME"),
            host=actor.host,
            session=session,
            branch=branch,
            commit=commit,
            place=away or self.project.away or self.project.package or None,
        )

    @cached_property
    def branches(self) -> list[str | None]:
        """The names that work on this branch may be filed under, today's first."""
        return self.project.checkout.branch_names() if self.project.checkout else [None]

    def host_loads(self, record: Record, *, in_full: bool = False) -> bool:
        """Whether the acting host gives the model this itself, from its instructions or memory.

        The copy of a host's note also counts if one of our records says the same, or something
        newer. With `in_full` that is not enough, nor is a line of the index that gives its gist.
        """
        if self.actor.host is None:
            return False
        if record.provenance.origin is Origin.IMPORT and record.id in self._set_aside:
            is_outdated = self._set_aside[record.id]
            if is_outdated or not in_full:
                return True
        return self._host_files.repeats(record, in_full=in_full)

    def host_loads_on_touch(self, rule: Record) -> bool:
        return self._host_files.loads_on_touch(rule)

    @cached_property
    def _set_aside(self) -> dict[str, bool]:
        from . import own_memory

        return dict(own_memory.load(self.db).get("aside", ()))

    @cached_property
    def _host_files(self) -> HostLoaded:
        from ..hosts.instructions import HostLoaded

        project = self.project
        return HostLoaded(
            self.actor.host, project.root, project.main_root, with_memory=not self.is_for_subagent
        )

    def time_left(self) -> float | None:
        """Seconds until a hook must have answered, or None outside hooks."""
        return None if self.deadline is None else self.deadline - time.monotonic()

    def log(self, what: str, **details: object) -> None:
        """Add to the activity log that `stats` and the dashboard read. Redact text first."""
        if self.project.folder:
            line = {"at": self.now(), "what": what, **details}
            if self.notes is None:
                logs.append(self.project.folder, logs.ACTIVITY, line)
            else:
                self.unlogged.append(line)

    def close(self) -> None:
        for other in self.others.values():
            other.close()
        if self._db is not None:
            self._db.close()
        self._db = self._view = None

    def _connect(self, path: str | None) -> Database:
        opened = Database
        if self.is_warm:
            from .at_rest import Resting

            opened = Resting
        # What a hook captures is acknowledged to nobody and can be read again from the transcript.
        return opened(path, wait=self._wait(), durable=self.actor.origin is not Origin.HOOK)

    def _wait(self) -> float:
        left = self.time_left()
        return DEFAULT_WAIT if left is None else max(left / 3, 0)


def note_name(change: Callable[..., None]) -> str:
    return f"{change.__module__.rpartition('.')[2]}.{change.__name__}"
