"""What one shared file holds."""

from __future__ import annotations

import json

from core.ids import derived_id, is_id
from core.records import Event, Record
from core.value import Value


class Content(Value):
    """A record or an event. A purge has both: the event, and its target's tombstone."""

    record: Record | None = None
    event: Event | None = None
    #: Its text was purged once and then saved again on purpose, so no tombstone keeps it out.
    after_purge: bool = False
    #: The file stops in the middle of a line.
    unterminated: bool = False

    @property
    def has_short_links(self) -> bool:
        """Whether it names another memory by file name, or by only the start of its id."""
        links = [*self.record.saw, *self.record.supersedes] if self.record else []
        return not all(map(is_id, [*links, self.event.target] if self.event else links))

    def sealed(self) -> Content:
        """With the record's revision and the event's id, which are hashes of what they say.

        So an edit makes a new one, while saving the file another way changes nothing.
        """
        record, event = self.record, self.event
        return self.replace(
            record=record and record.replace(revision=_digest(record.replace(revision=""))),
            event=event and event.replace(id=_digest(event.replace(id="")), shared=True),
        )


def _digest(value: Value) -> str:
    return derived_id(json.dumps(value, default=Value.as_dict, sort_keys=True))
