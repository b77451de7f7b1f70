"""Validating the shared folder as a fresh clone would see it, with no store."""

from __future__ import annotations

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass
from typing import Any

from ..model.entries import Entry
from ..model.errors import BadInput
from ..model.records import Actor
from ..project import settings
from ..project.location import SHARED_FOLDER, Project
from ..store import entries, lookup, shared
from ..store.workspace import Workspace
from ..text.redaction import redact
from . import parsing
from .contents import Problem
from .folder import Listing
from .watching import read_afresh

# A memory's key is a name, though elsewhere "key:" would announce a secret.
_KEY_LABEL = re.compile(r"^key:", re.MULTILINE | re.IGNORECASE)


@dataclass(frozen=True)
class Side:
    path: str
    entry: Entry

    def as_json(self) -> dict[str, Any]:
        return {**self.entry.as_json(), "path": self.path}


@dataclass(frozen=True)
class Report:
    files: int
    problems: tuple[Problem, ...]
    disputes: tuple[tuple[Side, ...], ...]

    @property
    def ok(self) -> bool:
        return not self.problems and not self.disputes

    def as_json(self) -> dict[str, Any]:
        return {
            "ok": self.ok,
            "files": self.files,
            "problems": [problem.as_dict() for problem in self.problems],
            "disputes": [[side.as_json() for side in sides] for sides in self.disputes],
        }


class _InMemory(Workspace):
    """Reads the files by the same rules as any checkout, and keeps nothing."""

    def create_store(self) -> None:
        pass


def check(project: Project) -> Report:
    with closing(_InMemory(project.replace(folder=None), Actor())) as ws:
        outcome = read_afresh(ws)
        listing = Listing(project)
        faults = [problem for problem in outcome.problems if problem.is_fault]
        problems = [*faults, *_secrets(project, listing), *_settings(ws.project)]
        problems.sort(key=lambda problem: problem.path)
        return Report(outcome.files, tuple(problems), tuple(_disputes(ws, listing)))


def _secrets(project: Project, listing: Listing) -> Iterator[Problem]:
    """In the whole text, so that comments, unknown fields and broken files are covered too."""
    for path in listing.files:
        kinds: list[str] = []
        try:
            text = parsing.text_of(project, path).text
            kinds += redact(_KEY_LABEL.sub("", text))[1]
            parsing.parse(path, text).redacted(kinds)
        except BadInput:
            pass  # it is reported as a bad file
        if kinds:
            named = ", ".join(dict.fromkeys(kinds))
            yield Problem(
                path, f"it holds what looks like a secret ({named}); remove and change it"
            )


def _settings(project: Project) -> Iterator[Problem]:
    prefix = settings.layer_files(project)["committed"] + ": "
    for message in settings.load(project).problems:
        if message.startswith(prefix):
            yield Problem(f"{SHARED_FOLDER}/{settings.FILE}", message.removeprefix(prefix))


def _disputes(ws: Workspace, listing: Listing) -> Iterator[tuple[Side, ...]]:
    readings = shared.readings(ws.db, ws.view)
    paths = {
        (readings[stamp].id, readings[stamp].revision): path
        for stamp, path in listing.stamps().items()
        if stamp in readings
    }
    left = {each.id: each for each in lookup.to_entries(ws, entries.disputed(ws.db, ws.view))}
    while left:
        sides = [left.pop(min(left))]
        for side in sides:
            sides += [left.pop(id) for id in side.state.rivals if id in left]
        yield tuple(Side(paths.get((e.id, e.record.revision), SHARED_FOLDER), e) for e in sides)
