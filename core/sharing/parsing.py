"""From a shared file to what it holds, whether we wrote it or a person did.

The result depends on the file's path and text alone, so every clone reads it alike.
"""

from __future__ import annotations

import os
import posixpath
import re
import unicodedata
from typing import Any

from core import ids, limits, times
from core.errors import BadInput, quoted
from core.records import (
    DEFAULT_IMPORTANCE,
    SESSION_KINDS,
    Action,
    Event,
    Kind,
    Origin,
    Provenance,
    Record,
    Triple,
)
from core.sharing import fields, policy
from core.sharing.contents import Content
from core.sharing.folder import FORMAT
from core.transfer import front_matter
from core.transfer.front_matter import Document
from core.transfer.text import Unreadable, read_text
from core.writing.drafts import tags_from

#: Bytes in a file: room for the longest text in UTF-16, and for its front matter.
MAX_BYTES = 512 * 1024
#: The time of a file that states none. Its mtime would differ from clone to clone.
UNDATED = 0


def text_of(root: str, path: str) -> str:
    place = os.path.join(root, path)
    if os.path.islink(place):
        raise Unreadable("it is a symbolic link, and those are never followed")
    if os.path.isdir(place):
        raise Unreadable("it is a folder that cannot be listed, or that lies too deep")
    return read_text(place, limit=MAX_BYTES).text


def parse(path: str, text: str) -> Content:
    """What the file at `path` holds, not yet sealed. Raises BadInput with the cause."""
    document = front_matter.parse(text)
    if not document.fields and re.match(r"\s*-{1,3}[ \t]*(\n\w*)?\s*\Z", text):
        raise Unreadable("it is cut short in its front matter")
    if (format := fields.number(document, "format", FORMAT, 999_999)) > FORMAT:
        raise Unreadable(f"it has format {format}, and this version reads {FORMAT}; upgrade")
    if "target" in document.fields and "event" in document.fields:
        return _event(document)
    return Content(_record(path, document), unterminated=not text.endswith("\n"))


def _record(path: str, document: Document) -> Record:
    title, text = _title_and_text(document)
    triple = _triple(document, text)
    text = text or " ".join(triple.as_dict().values() if triple else ()) or title or ""
    if not text:
        raise Unreadable("it has no text")
    record = _dated(_id(path, document), document, _day_in_name(path)).replace(
        kind=_kind(path, document, triple),
        text=text,
        title=title,
        provenance=Provenance(
            _origin(document),
            author=fields.name(document, "author"),
            host=fields.name(document, "host"),
            branch=fields.name(document, "branch"),
            commit=fields.name(document, "commit"),
        ),
        tags=tags_from(document.items("tags", "tag")),
        importance=fields.number(document, "importance", DEFAULT_IMPORTANCE, 5),
        key=fields.name(document, "key"),
        triple=triple,
        multi=bool(triple) and fields.flag(document, "multi"),
        next=fields.remark(document, "next"),
        anchors=fields.anchors(document),
        ref=fields.name(document, "ref"),
    )
    if record.kind in SESSION_KINDS or record.is_candidate:
        raise Unreadable("session notes, episodes and candidates are never shared")
    return record


def _dated(id: str, document: Document, fallback: int = UNDATED) -> Record:
    """A record with only its times and links, which is all that a tombstone has."""
    chosen = fields.time(document, "valid_from", "at")
    stated = (fields.time(document, "recorded_at", "date", "created"), chosen, fallback)
    recorded_at = next(moment for moment in stated if moment is not None)
    starts = (chosen, fields.time(document, "began"), recorded_at)
    return Record(
        id,
        Kind.NOTE,
        "",
        next(moment for moment in starts if moment is not None),
        recorded_at,
        Provenance(Origin.PERSON),
        dated=chosen is not None,
        proposed=fields.flag(document, "proposed"),
        saw=fields.links(document, "saw"),
        supersedes=fields.links(document, "supersedes"),
    )


def _id(path: str, document: Document) -> str:
    """An id of another shape, such as ADR-7, is some other tool's field."""
    stated = (document.text("id") or "").lower()
    if ids.is_id(stated):
        return stated
    if stated and "format" in document.fields:
        raise Unreadable(f"its id {quoted(stated)} is not one of ours; restore it or remove it")
    return ids.derived_id("shared file", unicodedata.normalize("NFC", path))


def _title_and_text(document: Document) -> tuple[str | None, str]:
    title = fields.name(document, "title")
    text = limits.within("text", document.body.strip() or document.text("text") or "", limits.TEXT)
    by_hand = "format" not in document.fields
    if by_hand and not title and (heading := re.match(r"# +(\S.{0,200})(\n|$)", text)):
        return " ".join(heading[1].split()), text[heading.end() :].strip()
    return title, text


def _triple(document: Document, text: str) -> Triple | None:
    subject, relation = fields.name(document, "subject"), fields.name(document, "relation")
    if not (subject and relation):
        return None
    # With no field of its own, the object is in the text, so there is one place to edit it.
    said = " ".join(text.split()).removeprefix(f"{subject} {relation} ")
    object = fields.name(document, "object") or limits.within("object", said, limits.NAME)
    return Triple(subject, relation, object) if object else None


def _kind(path: str, document: Document, triple: Triple | None) -> Kind:
    folder = posixpath.basename(posixpath.dirname(path))
    return (
        fields.choice(document, "kind", Kind)
        or fields.option(document.text("type"), Kind)
        or (Kind.FACT if triple else fields.option(folder, Kind))
        or Kind.NOTE
    )


def _origin(document: Document) -> Origin:
    return fields.option(document.text("origin"), Origin) or Origin.PERSON


def _day_in_name(path: str) -> int:
    day = re.match(r"\d{4}-\d\d-\d\d", posixpath.basename(path))
    try:
        return times.parse(day[0], fixed=True) if day else UNDATED
    except BadInput:
        return UNDATED


def _event(document: Document) -> Content:
    action = fields.choice(document, "event", Action)
    if action not in policy.SHARED_ACTIONS or action is None:
        raise Unreadable(f"event must be one of {', '.join(policy.SHARED_ACTIONS)}")
    read_ids = fields.whole_ids if action is Action.PURGE else fields.links
    targets = read_ids(document, "target")
    if len(targets) != 1:
        raise Unreadable("target must name exactly one memory")
    reason = document.body.strip() or document.text("reason") or ""
    event = Event(
        "",
        action,
        targets[0],
        fields.time(document, "at", "date") or UNDATED,
        _origin(document),
        fields.name(document, "author"),
        limits.within("reason", reason, limits.REMARK) or None,
        _event_data(action, document),
    )
    return Content(_tombstone(event.target, document) if action is Action.PURGE else None, event)


def _event_data(action: Action, document: Document) -> dict[str, Any] | None:
    if action is Action.ACCEPT:
        return {"saw": list(fields.whole_ids(document, "saw"))}
    if action is Action.CONFIRM:
        return {"anchors": [anchor.as_dict() for anchor in fields.anchors(document)]}
    if action is Action.DISTINCT:
        if len(others := fields.whole_ids(document, "other")) != 1:
            raise Unreadable("other must name exactly one memory")
        return {"other": others[0]}
    if action is Action.PURGE:
        limits.few_enough("hashes", hashes := document.items("hashes"))
        return {"hashes": hashes}
    return None


def _tombstone(id: str, document: Document) -> Record:
    left = document.fields.get("tombstone")
    remains = Document(left if isinstance(left, dict) else {}, "")
    return _dated(id, remains).replace(
        saw=fields.whole_ids(remains, "saw"), supersedes=fields.whole_ids(remains, "supersedes")
    )
