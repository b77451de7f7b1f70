"""What one shared file holds, or what is wrong with it."""

from __future__ import annotations

import json

from ..model.drafts import Draft
from ..model.ids import derived_id, is_id
from ..model.records import Event, Record
from ..model.value import Value
from ..text.quoting import shown
from ..text.redaction import scrubbed, scrubbed_draft

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from ..project.location import Project
    from .folder import Listing


_NAMED = 5
_GUESSED = "its encoding is not UTF-8"


class Content(Value):
    """A record or an event. A purge has both: the event, and its target's tombstone."""

    record: Record | None = None
    event: Event | None = None
    #: The file seems to have lost its end.
    cut_short: bool = False

    @property
    def has_short_links(self) -> bool:
        """Whether it names another memory by file name, or by only the start of its id."""
        links = [*self.record.saw, *self.record.supersedes] if self.record else []
        return not all(map(is_id, [*links, self.event.target] if self.event else links))

    def redacted(self, found: list[str]) -> Content:
        record = self.record and redacted(self.record, found)
        return self.replace(record=record, event=scrubbed(self.event, found))

    def sealed(self) -> Content:
        """With the record's revision and the event's id, which are hashes of what they say.

        So an edit makes a new one, while saving the file another way changes nothing.
        """
        record, event = self.record, self.event
        return self.replace(
            record=record and record.replace(revision=_digest(record.replace(revision=""))),
            event=event and event.replace(id=_digest(event.replace(id="")), shared=True),
        )


def redacted(record: Record, found: list[str]) -> Record:
    """Without its secrets, those that only another of its fields gives away included."""
    fields = {name: getattr(record, name) for name in ("text", "key", "title", "tags", "triple")}
    named = scrubbed_draft(Draft(**fields), found)
    return scrubbed(record.replace(**{name: getattr(named, name) for name in fields}), found)


def _digest(value: Value) -> str:
    return derived_id(json.dumps(value, default=_stated, sort_keys=True))


def _stated(value: Value) -> dict[str, object]:
    """Blank fields are left out, so that a field added later changes no older file's hash."""
    return {name: field for name, field in value.as_dict().items() if field}


class Problem(Value):
    path: str
    cause: str

    @property
    def is_fault(self) -> bool:
        """A file in a legacy encoding is worth a warning, and has always passed `check`."""
        return not self.cause.startswith(_GUESSED)

    def __str__(self) -> str:
        return f"{shown(self.path)}: {self.cause}"


class Outcome(Value):
    """What came of reading the whole folder."""

    files: int
    problems: list[Problem]

    def __str__(self) -> str:
        return f"Shared files: {self.files:,} read, {len(self.problems):,} with problems."

    def as_json(self) -> dict[str, object]:
        return {"files": self.files, "problems": [each.as_dict() for each in self.problems]}


def guessed(encoding: str) -> str:
    return f"{_GUESSED}, so it was read as {encoding}; save it as UTF-8"


def located(causes: Mapping[str, str], listing: Listing) -> list[Problem]:
    """Problems from their causes by stamp."""
    paths = listing.paths_of(causes) if causes else {}
    found = [Problem(paths[stamp], cause) for stamp, cause in causes.items() if stamp in paths]
    return sorted(found, key=lambda problem: problem.path)


def warnings(project: Project, problems: list[Problem]) -> list[str]:
    """Files in `personal_folder` are named in full, since they lie outside any checkout."""
    lines = [
        str(problem.replace(path=project.place(problem.path)) if project.files else problem)
        for problem in problems[:_NAMED]
    ]
    if more := len(problems) - len(lines):
        lines.append(f'There is trouble in {more:,} more shared files. Run "backstory check".')
    return lines
