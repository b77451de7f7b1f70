"""From a shared file to what it holds, whether we wrote it or a person did.

The result depends on the file's path and text alone, so every clone reads it alike.
"""

from __future__ import annotations

import os
import posixpath
import re
import unicodedata
from typing import Any

from ..model import dates, ids, limits, times
from ..model.drafts import tags_from
from ..model.errors import BadInput, Unreadable, quoted
from ..model.guards import MODES, ONCE, checked_patterns
from ..model.ids import ALPHABET, LENGTH, SHORT_LENGTH, is_id
from ..model.records import (
    SESSION_KINDS,
    Action,
    Anchor,
    Event,
    Kind,
    Lesson,
    Origin,
    Provenance,
    Reach,
    Record,
    Triple,
)
from ..project.decoding import Text, read_text
from ..project.location import Project
from ..text import front_matter
from ..text.fields import Fields, option
from ..text.front_matter import Document, Field
from . import policy
from .contents import Content
from .folder import FORMAT, SUFFIXES

_OUTSIDE = re.compile(r"^[/~]|^[a-z]:|://|(^|/)\.\.(/|$)", re.IGNORECASE)

#: Bytes in a file: room for the longest text in UTF-16, and for its front matter.
MAX_BYTES = 512 * 1024
_MOST_CUES, _LONGEST_CUE, _SHORTEST_ERROR = 32, 300, 6
# What is left of front matter that has lost its first "---", or is fenced in another way.
_MISFENCED = re.compile(
    r"\s*(?:[-+–—]+[ \t]*\n)?(?:format|id|kind|key|title|tags|event) *[:=].*\n(?:.+\n)*?"
    r"[-+–—]+[ \t]*$",
    re.IGNORECASE | re.MULTILINE,
)


def text_of(project: Project, path: str) -> Text:
    place = project.place(path)
    if os.path.islink(place):
        raise Unreadable("it is a symbolic link, and those are never followed")
    if os.path.isdir(place):
        raise Unreadable("it is a folder that cannot be listed, or that lies too deep")
    return read_text(place, limit=MAX_BYTES)


def parse(path: str, text: str) -> Content:
    """What the file at `path` holds, not yet sealed. Raises BadInput with the cause."""
    document = front_matter.parse(text)
    if not document.fields and re.match(r"\s*-{1,3}[ \t]*(\n\w*)?\s*\Z", text):
        raise Unreadable("it is cut short in its front matter")
    if not document.fields and _MISFENCED.match(text):
        raise Unreadable('its front matter must open and close with a line of "---"')
    if (format := document.whole_number("format", FORMAT, 999_999)) > FORMAT:
        raise Unreadable(f"it has format {format}, and this version reads {FORMAT}; upgrade")
    if "target" in document.fields and "event" in document.fields:
        return _event(document)
    return Content(_record(path, document), cut_short=_is_cut_short(document))


def _is_cut_short(document: Document) -> bool:
    """An edit may leave less text than was written, but an editor keeps the last line's end."""
    length, body = document.fields.get("length"), document.body
    if "format" not in document.fields or not re.fullmatch(r"[0-9]{1,6}", str(length)):
        return False
    text = body.strip()
    return len(text) < int(str(length)) and not (text and body.endswith("\n"))


def _record(path: str, document: Document) -> Record:
    title, text = _title_and_text(document)
    triple = _triple(document, text)
    text = text or str(triple or title or "")
    if not text:
        raise Unreadable("it has no text")
    record = _dated(_id(path, document), document, _day_in_name(path)).replace(
        kind=_kind(path, document, triple),
        text=text,
        title=title,
        provenance=Provenance(
            _origin(document),
            author=document.line("author"),
            host=document.line("host"),
            branch=document.line("branch"),
            commit=document.line("commit"),
            place=document.line("place") if "format" in document.fields else None,
        ),
        tags=tags_from(document.items("tags", "tag")),
        importance=document.importance(),
        key=document.line("key"),
        triple=triple,
        multi=bool(triple) and document.flag("multi"),
        next=_remark("next", document.text("next")),
        anchors=_anchors(document),
        ref=document.line("ref"),
        lesson=_lesson(document.within("lesson")) if "format" in document.fields else None,
    )
    if record.kind in SESSION_KINDS or record.is_candidate:
        raise Unreadable("session notes, episodes and candidates are never shared")
    return record


def _lesson(stated: Fields) -> Lesson | None:
    """Every hook tries a lesson's cues, so there are only a few, and each is short."""
    if not stated.fields:
        return None
    if not (reach := stated.choice("reach", Reach)):
        raise Unreadable(f"a lesson's reach must be one of {', '.join(Reach)}")

    def cues(name: str) -> tuple[str, ...]:
        found = stated.items(name)
        if len(found) > _MOST_CUES or any(len(cue) > _LONGEST_CUE for cue in found):
            raise Unreadable(
                f"a lesson may have {_MOST_CUES} {name}, of up to {_LONGEST_CUE} characters each"
            )
        return tuple(" ".join(limits.storable(cue).split()) for cue in found)

    error = stated.line("error")
    return Lesson(
        reach,
        cues("words"),
        cues("paths"),
        cues("commands"),
        # A shorter one would be found in nearly every prompt and output.
        error=error if error and len(error) >= _SHORTEST_ERROR else None,
        cure=_remark("cure", stated.text("cure")),
        habit=stated.flag("habit"),
        chosen=stated.flag("chosen"),
    )


def _dated(id: str, document: Document, fallback: int = times.UNDATED) -> Record:
    """A record with only its times and links, which is all that a tombstone has."""
    chosen = _time(document, "valid_from", "at")
    stated = (_time(document, "recorded_at", "date", "created"), chosen, fallback)
    recorded_at = next(moment for moment in stated if moment is not None)
    starts = (chosen, _time(document, "began"), recorded_at)
    return Record(
        id,
        Kind.NOTE,
        "",
        next(moment for moment in starts if moment is not None),
        recorded_at,
        Provenance(Origin.PERSON),
        dated=chosen is not None,
        proposed=document.flag("proposed"),
        saw=_links(document, "saw"),
        supersedes=_links(document, "supersedes"),
    )


def _id(path: str, document: Document) -> str:
    """An id of another shape, such as ADR-7, is some other tool's field."""
    stated = (document.text("id") or "").lower()
    if ids.is_id(stated):
        return stated
    if stated and "format" in document.fields:
        raise Unreadable(f"its id {quoted(stated)} is not one of ours; restore it or remove it")
    return id_of_path(path)


def id_of_path(path: str) -> str:
    return ids.derived_id("shared file", unicodedata.normalize("NFC", path))


def _title_and_text(document: Document) -> tuple[str | None, str]:
    title = document.line("title")
    text = limits.within("text", document.body.strip() or document.text("text") or "", limits.TEXT)
    by_hand = "format" not in document.fields
    if by_hand and not title and (heading := re.match(r"# +(\S.{0,200})(\n|$)", text)):
        return " ".join(heading[1].split()), text[heading.end() :].strip()
    return title, text


def _triple(document: Document, text: str) -> Triple | None:
    subject, relation = document.line("subject"), document.line("relation")
    if not (subject and relation):
        return None
    # With no field of its own, the object is in the text, so there is one place to edit it.
    said = " ".join(text.split()).removeprefix(f"{subject} {relation} ")
    object = document.line("object") or limits.within("object", said, limits.NAME)
    return Triple(subject, relation, object) if object else None


def _kind(path: str, document: Document, triple: Triple | None) -> Kind:
    folder = posixpath.basename(posixpath.dirname(path))
    return (
        document.choice("kind", Kind)
        or option(document.text("type"), Kind)
        or (Kind.FACT if triple else option(folder, Kind))
        or Kind.NOTE
    )


def _time(document: Document, *keys: str) -> int | None:
    value = document.text(*keys)
    return None if value is None else dates.parse(value, fixed=True)


def _remark(name: str, text: str | None) -> str | None:
    return limits.within(name, text or "", limits.REMARK) or None


def _origin(document: Document) -> Origin:
    return option(document.text("origin"), Origin) or Origin.PERSON


def _day_in_name(path: str) -> int:
    day = re.match(r"\d{4}-\d\d-\d\d", posixpath.basename(path))
    try:
        return dates.parse(day[0], fixed=True) if day else times.UNDATED
    except BadInput:
        return times.UNDATED


def _event(document: Document) -> Content:
    action = document.choice("event", Action)
    if action is Action.CONFIRM and "guard" in document.fields:
        action = Action.GUARD
    if action not in policy.SHARED_ACTIONS or action is None:
        raise Unreadable(f"event must be one of {', '.join(policy.SHARED_ACTIONS)}")
    read_ids = _whole_ids if action is Action.PURGE else _links
    targets = read_ids(document, "target")
    if len(targets) != 1:
        raise Unreadable("target must name exactly one memory")
    event = Event(
        "",
        action,
        targets[0],
        _time(document, "at", "date") or times.UNDATED,
        _origin(document),
        document.line("author"),
        _remark("reason", document.body.strip() or document.text("reason")),
        _event_data(action, document),
    )
    return Content(_tombstone(event.target, document) if action is Action.PURGE else None, event)


def _event_data(action: Action, document: Document) -> dict[str, Any] | None:
    if action is Action.ACCEPT:
        return {"saw": list(_whole_ids(document, "saw"))}
    if action is Action.CONFIRM:
        return {"anchors": [anchor.as_dict() for anchor in _anchors(document)]}
    if action is Action.GUARD:
        return _guard_data(document) | (_event_data(Action.CONFIRM, document) or {})
    if action is Action.DISTINCT:
        if len(others := _whole_ids(document, "other")) != 1:
            raise Unreadable("other must name exactly one memory")
        return {"other": others[0]}
    limits.few_enough("hashes", hashes := document.items("hashes"))
    return {"hashes": hashes} if hashes or action is Action.PURGE else None


def _guard_data(document: Document) -> dict[str, Any]:
    is_list = isinstance(document.fields.get("guard"), list)  # else a comma is the command's own
    patterns = document.items("guard") if is_list else [document.required("guard")]
    if (refuse := (document.text("refuse") or ONCE).lower()) not in MODES:
        raise Unreadable(f"refuse must be one of {', '.join(MODES)}, not {quoted(refuse)}")
    return {"patterns": list(checked_patterns(patterns)), "refuse": refuse}


def _tombstone(id: str, document: Document) -> Record:
    left = document.fields.get("tombstone")
    remains = Document(left if isinstance(left, dict) else {}, "")
    return _dated(id, remains).replace(
        saw=_whole_ids(remains, "saw"),
        supersedes=_whole_ids(remains, "supersedes"),
    )


def _whole_ids(document: Document, key: str) -> tuple[str, ...]:
    found = _links(document, key)
    if short := [link for link in found if not is_id(link)]:
        raise Unreadable(f"{key} needs a whole id of {LENGTH} characters, not {quoted(short[0])}")
    return found


def _links(document: Document, key: str) -> tuple[str, ...]:
    """Other memories, each by its id, the start of its id, or its file's name."""
    found = []
    for item in document.items(key):
        if item.lower().endswith(SUFFIXES):
            found.append(item)
            continue
        for id in item.lower().split():
            if id.strip(ALPHABET) or not SHORT_LENGTH <= len(id) <= LENGTH:
                raise Unreadable(f"{key} must give ids or file names, not {quoted(item)}")
            found.append(id)
    limits.few_enough(f"ids in {key}", found)
    return tuple(dict.fromkeys(found))


def _anchors(document: Document) -> tuple[Anchor, ...]:
    given = document.fields.get("anchors") or document.fields.get("anchor") or []
    if not isinstance(given, list):
        given = list[Field](given.split(",")) if isinstance(given, str) else [given]
    limits.few_enough("anchors", given)
    return tuple(_anchor(item) for item in given if item)


def _anchor(item: Field) -> Anchor:
    parts = Document(item if isinstance(item, dict) else {"path": item}, "")
    spec = limits.within("anchor", parts.text("path") or "", limits.NAME)
    path, _, symbol = spec.partition("::")
    path = path.strip().replace("\\", "/").removeprefix("./")
    if not path or _OUTSIDE.search(path):
        raise BadInput(f"the anchor {quoted(spec)} must be a path inside the repository")
    return Anchor(
        path,
        parts.line("symbol") or symbol.strip() or None,
        parts.line("fingerprint"),
        parts.flag("inferred"),
    )
