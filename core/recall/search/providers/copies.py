"""A provider's copy of one project's current records: keeping it up, and erasing it."""

from __future__ import annotations

import json
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from ....model import ids
from ....model.records import Record
from ....project.files import locked, write_atomically
from ....store import rows
from ....store.database import Database
from .. import eligible
from .provider import Found, Provider, ProviderError, Run, run_program

#: In the project's folder. The lock and the request to erase stand beside it, and outlive it.
_COPIES, _LOCK, _ERASE = "providers", "providers.lock", "providers.erase"
_ERASE_WAIT = 10.0

#: A record's id and revision, which fix its text.
Version = tuple[str, str]


def erase(project_folder: str) -> bool:
    """Delete every copy, and say whether there was one.

    An index keeps the bytes of what is dropped from it, so nothing less will do for a purge.
    """
    folder = Path(project_folder)
    if not ((folder / _LOCK).exists() or (folder / _COPIES).exists()):
        return False
    existed = (folder / _COPIES).exists()
    (folder / _ERASE).touch()
    with _alone(folder, _ERASE_WAIT):
        return existed


@contextmanager
def _alone(project_folder: Path, wait: float) -> Iterator[None]:
    """One run at a time: indexkit refuses a second, even to read."""
    with locked(str(project_folder / _LOCK), wait):
        if (project_folder / _ERASE).exists():
            _delete(project_folder / _COPIES)
            (project_folder / _ERASE).unlink()
        yield


@contextmanager
def opened(project_folder: str, db: Database, provider: Provider, wait: float) -> Iterator[Copy]:
    """Raises StoreBusy if another has it for `wait` seconds."""
    # The records are read under the lock, so a purge either precedes that or erases the result.
    with _alone(Path(project_folder), wait):
        yield Copy(Path(project_folder), db, provider)


class Copy:
    """One document for each record, and a list of those that the provider is known to hold."""

    def __init__(self, project_folder: Path, db: Database, provider: Provider) -> None:
        self._db, self._provider = db, provider
        self._erase = project_folder / _ERASE
        model = ids.derived_id(provider.model())[:8]
        self._folder = project_folder / _COPIES / f"{provider.name}-{model}"
        self._documents, self._list = self._folder / "documents", self._folder / "held.json"
        self._current = eligible.current_anywhere(db)
        #: By document name, and whether the index may still have others.
        self.held, self.has_leftovers = self._read_list()
        self._remove_outdated()

    @property
    def pending(self) -> list[Version]:
        held = set(self.held.values())
        return [version for version in self._current if version not in held]

    def add(self, count: int, seconds: float) -> None:
        """Have the provider index the next `count` pending records."""
        self._documents.mkdir(mode=0o700, parents=True, exist_ok=True)
        seqs = [self._current[version] for version in self.pending[:count]]
        added = {}
        for record in rows.by_seqs(self._db, seqs).values():
            # New at each try: after a failed run, indexkit skips files whose vectors it has lost.
            name = f"{ids.new_id()}.md"
            document = self._provider.document(_text(record))
            (self._documents / name).write_bytes(document.encode("utf-8", "replace"))
            added[name] = (record.id, record.revision)
        self._provider.add(self._runner(seconds), self._folder, self._documents)
        self.held |= added
        self._write_list()

    def drop_leftovers(self, seconds: float) -> None:
        self._provider.drop(self._runner(seconds), self._folder, self._documents)
        self.has_leftovers = False
        self._write_list()

    def search(self, text: str, limit: int, seconds: float) -> list[Found]:
        """Only documents of the list. What else the provider says is never used."""
        try:
            found = self._provider.search(self._runner(seconds), text, limit)
        except (ValueError, LookupError, TypeError, RecursionError):
            name = self._provider.name
            raise ProviderError(f"{name} gave an answer that cannot be read.") from None
        return [each for each in found if each.document in self.held]

    def delete_others(self) -> None:
        """Those of another provider or model."""
        for folder in self._folder.parent.glob("*/"):
            if folder != self._folder:
                _delete(folder)

    def _runner(self, seconds: float) -> Run:
        def run(*arguments: str) -> str:
            return run_program(self._provider, self._folder, arguments, seconds, self._erase.exists)

        return run

    def _remove_outdated(self) -> None:
        listed = len(self.held)
        present = {path.name for path in self._documents.glob("*.md")}
        self.held = {
            name: version
            for name, version in self.held.items()
            if version in self._current and name in present
        }
        if not self.held:
            _delete(self._folder)
            self.has_leftovers = False
        elif len(self.held) < max(listed, len(present)):
            self.has_leftovers = True
            self._write_list()
            for name in present - self.held.keys():
                (self._documents / name).unlink()

    def _read_list(self) -> tuple[dict[str, Version], bool]:
        with suppress(FileNotFoundError, ValueError, TypeError, AttributeError):
            held, has_leftovers = json.loads(self._list.read_bytes())
            return {name: (str(id), str(rev)) for name, (id, rev) in held.items()}, has_leftovers
        return {}, False

    def _write_list(self) -> None:
        write_atomically(str(self._list), json.dumps([self.held, self.has_leftovers]))


def _text(record: Record) -> str:
    return "\n".join(filter(None, (record.title or record.key, record.text, record.next)))


def _delete(folder: Path) -> None:
    if folder.exists():
        shutil.rmtree(folder)
