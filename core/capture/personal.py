"""Taking what the person says holds everywhere into the personal store, as candidates."""

from __future__ import annotations

from contextlib import closing

from core.capture.hearing import Hearing
from core.commit import commit
from core.commit.tombstones import Tombstones
from core.errors import StoreError
from core.project import scopes
from core.storage import sayings
from core.storage.sayings import Heard
from core.workspace import Workspace

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.records import Record, Scope

#: Having said that it holds everywhere makes it a clear rule, however it is worded.
_CUES = ("stated", "scoped", "general")
_LATEST = 20
#: Stands in for a prompt whose other words are the project's.
_TAKEN_BACK = "Scratch that."


class Personal:
    """Writes nothing until `store`."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        self._said: list[tuple[Record, bool]] = []

    def take(self, episode: Record, *, copy: bool) -> str:
        """The prompt less those sentences, so that purging one leaves none of it in a project."""
        from core.capture.statements.everywhere import found_in

        text = episode.text
        found = found_in(text)
        for sentence in found if found and self._latest() is not None else ():
            self._add(episode.replace(text=sentence), copy=copy)
            text = text.replace(sentence, "")
        return text.strip()

    def take_back(self, episode: Record, since: int) -> bool:
        """Withdraw what this session last said here, unless that was before `since`.

        True if it was after, so that the project has nothing to withdraw.
        """
        session, until = episode.provenance.session, episode.valid_from
        times = [h.at for h in self._latest() or () if h.session == session and h.at < until]
        if times and max(times) >= since:
            self._add(episode.replace(text=_TAKEN_BACK), copy=False)
        return max(times, default=since) > since

    def store(self) -> dict[str, tuple[str, Scope]]:
        """Returns the new `Hearing.rules`."""
        said, self._said = self._said, []
        if not said:
            return {}
        with closing(self._opened()) as own, own.write():
            records: dict[str, Record] = {}
            tombstones = Tombstones(own.db)
            hearing = Hearing(own, records, tombstones)
            for episode, copy in said:
                if tombstones.without(episode.text) == episode.text:
                    is_rule = episode.text != _TAKEN_BACK
                    hearing.take(episode, _CUES if is_rule else (), copy=copy)
            commit(own, records.values())
            hearing.store()
        return hearing.rules

    def _add(self, episode: Record, *, copy: bool) -> None:
        """A branch's name is the project's business."""
        who = episode.provenance.replace(branch=None, commit=None)
        self._said.append((episode.replace(provenance=who), copy))

    def _latest(self) -> list[Heard] | None:
        """None if the personal store cannot be used, and then the project keeps the words."""
        try:
            with closing(self._opened()) as own:
                rows = sayings.latest(own.db, own.view, _LATEST)
                return None if own.db.read_only else [Heard(*row) for row in rows]
        except StoreError:
            return None

    def _opened(self) -> Workspace:
        ws = self._ws
        place = scopes.personal(ws.project.home)
        return Workspace(place, ws.actor, clock=ws.now, deadline=ws.deadline)
