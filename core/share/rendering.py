"""From a record or an event to its file: a name and a text that read well in a pull request."""

from __future__ import annotations

import re
import unicodedata
from typing import Any

import yaml

from ..model import dates
from ..model.ids import SHORT_LENGTH
from ..model.records import DEFAULT_IMPORTANCE, Anchor, Event, Kind, Record
from ..project.location import SHARED_FOLDER
from ..text.front_matter import conflict_line
from ..text.redaction.values import is_machine_made
from .contents import Content, redacted
from .folder import FORMAT

EVENTS = f"{SHARED_FOLDER}/events"

_SLUG_LENGTH, _READ_LENGTH = 56, 300
_NO_WRAPPING = 10**9


class _Dumper(yaml.SafeDumper):
    """Writes each value on one line, and dates without quotes."""

    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)  # type: ignore[no-untyped-call]
        return self.DEFAULT_SCALAR_TAG if tag.endswith(":timestamp") else tag

    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, style if value.isprintable() else '"')


def record_path(record: Record) -> str:
    folder = record.kind.value if record.kind is Kind.PROGRESS else f"{record.kind.value}s"
    return f"{SHARED_FOLDER}/{folder}/{slug(record)}-{record.id[:SHORT_LENGTH]}.md"


def event_path(event: Event, target: Record) -> str:
    about = slug(target) if target.text else target.id[:SHORT_LENGTH]
    return f"{EVENTS}/{event.action}-{about}-{event.id[:SHORT_LENGTH]}.md"


def render(content: Content) -> str:
    if event := content.event:
        remains = content.record and _without_blanks(
            _times(content.record) | _links(content.record)
        )
        return _file(_event_fields(event) | {"tombstone": remains}, "reason", event.reason or "")
    assert content.record
    return _file(_record_fields(content.record), "text", content.record.text)


def _file(fields: dict[str, Any], body_field: str, body: str) -> str:
    # As a body, these would be taken for an unfinished merge or be tidied away when read.
    if conflict_line(body) or re.search("[\r\x1a\ufeff]", body):
        fields, body = fields | {body_field: body}, ""
    elif body_field == "text":  # so that a file that has lost its end can be told from an edit
        fields = fields | {"length": len(body.strip())}
    front = "".join(
        yaml.dump(
            {name: value},
            Dumper=_Dumper,
            default_flow_style=None if isinstance(value, list | dict) else False,
            allow_unicode=True,
            sort_keys=False,
            width=_NO_WRAPPING,
        )
        for name, value in _without_blanks({"format": FORMAT} | fields).items()
    )
    return f"---\n{front}---\n" + (f"\n{body}\n" if body else "")


def _record_fields(record: Record) -> dict[str, Any]:
    who, triple = record.provenance, record.triple.as_dict() if record.triple else {}
    if record.text == " ".join(triple.values()):
        del triple["object"]
    return {
        "id": record.id,
        "kind": record.kind.value,
        "title": record.title,
        "key": record.key,
        **triple,
        "multi": record.multi,
        "tags": list(record.tags),
        "importance": record.importance != DEFAULT_IMPORTANCE and record.importance,
        "next": record.next,
        "anchors": [_anchor(anchor) for anchor in record.anchors],
        **_times(record),
        "author": who.author,
        "origin": who.origin.value,
        "host": who.host,
        "branch": who.branch,
        "commit": who.commit,
        "place": record.about or None,
        "ref": record.ref,
        "lesson": record.lesson
        and _without_blanks(record.lesson.as_dict() | {"reach": record.lesson.reach.value}),
        **_links(record),
    }


def _times(record: Record) -> dict[str, Any]:
    start = dates.iso(record.valid_from)
    return {
        "recorded_at": dates.iso(record.recorded_at),
        "valid_from": record.dated and start,
        "began": not record.dated and record.valid_from != record.recorded_at and start,
        "proposed": record.proposed,
    }


def _links(record: Record) -> dict[str, Any]:
    return {"supersedes": list(record.supersedes), "saw": list(record.saw)}


def _event_fields(event: Event) -> dict[str, Any]:
    data = event.data or {}
    return {
        "event": event.action.written.value,
        "target": event.target,
        "guard": list(data.get("patterns", ())),
        "refuse": data.get("refuse"),
        "at": dates.iso(event.at),
        "author": event.author,
        "origin": event.origin.value,
        "anchors": [_anchor(Anchor(**anchor)) for anchor in data.get("anchors", ())],
        "other": data.get("other"),
        "saw": list(data.get("saw", ())),
        "hashes": list(data.get("hashes", ())),
    }


def _anchor(anchor: Anchor) -> dict[str, Any]:
    return _without_blanks(anchor.as_dict())


def _without_blanks(fields: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in fields.items() if value}


def slug(record: Record) -> str:
    """Lower-case ASCII, which every file system keeps as it is given.

    A name shows in every list of changed files, and stays when the file is corrected. So a jumble
    is left out even if nothing marks it as a secret, and an older record is redacted again.
    """
    record = redacted(record, [])
    words = f"{record.key or ''} {record.title or record.text[:_READ_LENGTH]}".split()
    said = " ".join(word for word in words if not is_machine_made(word))
    letters = unicodedata.normalize("NFKD", said.casefold())
    bare = "".join(char for char in letters if not unicodedata.combining(char) and char not in "'’")
    name = "-".join(dict.fromkeys(re.findall("[a-z0-9]+", bare)))
    if len(name) > _SLUG_LENGTH:
        name = name[: _SLUG_LENGTH + 1].rpartition("-")[0] or name[:_SLUG_LENGTH]
    return name or record.kind.value
