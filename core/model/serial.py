"""Records and events as JSON objects, and back again without loss."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from datetime import datetime
from typing import Any, TypeVar

from . import dates, limits
from .errors import Unreadable, quoted
from .guards import MODES, checked_patterns
from .ids import is_id
from .records import Action, Anchor, Event, Kind, Lesson, Origin, Provenance, Reach, Record, Triple
from .value import Value

_Built = TypeVar("_Built", bound=Value)
_Reader = Callable[[Any], Any]
_TIMES = frozenset({"valid_from", "recorded_at", "at"})


def to_json(value: Value) -> dict[str, Any]:
    """The fields of a record or an event, without those that have no value."""
    return {
        name: dates.iso(field) if name in _TIMES else _plain(field)
        for name, field in value.as_dict().items()
        if field is not None and field != ()
    }


def record_from(found: Mapping[str, Any]) -> Record:
    return _build(Record, _RECORD, found)


def event_from(found: Mapping[str, Any]) -> Event:
    event = _build(Event, _EVENT, found)
    is_guard = event.action is Action.CONFIRM and "patterns" in (event.data or {})
    return event.replace(action=Action.GUARD) if is_guard else event


def _plain(field: object) -> object:
    if isinstance(field, Value):
        return to_json(field)
    if isinstance(field, Action):
        return field.written
    return [_plain(item) for item in field] if isinstance(field, tuple) else field


def _build(shape: type[_Built], readers: Mapping[str, _Reader], found: object) -> _Built:
    """Unknown fields are ignored, and any other mistake is named."""
    fields = {}
    for name, value in _of(dict)(found).items():
        if name in readers and value is not None:
            try:
                fields[name] = readers[name](value)
            except (ValueError, OverflowError):
                raise Unreadable(f"{quoted(name)} cannot be {quoted(value)}") from None
    for name in readers.keys() - fields.keys():
        if not hasattr(shape, name):  # only a field with a default is a class attribute
            raise Unreadable(f"{quoted(name)} is missing")
    return shape(**fields)


def _of(wanted: type, sound: Callable[[Any], bool] | None = None) -> _Reader:
    def read(value: Any) -> Any:
        if type(value) is not wanted or (sound and not sound(value)):
            raise ValueError
        return value

    return read


def _each(reader: _Reader) -> _Reader:
    return lambda values: tuple(map(reader, _list(values)))


def _nested(shape: type[Value], readers: Mapping[str, _Reader]) -> _Reader:
    return lambda found: _build(shape, readers, found)


def _time(value: object) -> int:
    moment = datetime.fromisoformat(_text(value))
    if not 1 < moment.year < 9999:  # some zone could not show it
        raise ValueError
    return dates.from_datetime(moment)


def _event_data(found: object) -> dict[str, Any]:
    """The parts that the resolver relies on must have their shape; the rest is carried as is."""
    data: dict[str, Any] = _of(dict)(found)
    for name in data.keys() & _EVENT_DATA.keys():
        _EVENT_DATA[name](data[name])
    return data


_text, _flag, _list, _id = _of(str), _of(bool), _of(list), _of(str, is_id)
_hash = _of(str, lambda text: text == limits.storable(text))
_anchors = _each(
    _nested(Anchor, {"path": _text, "symbol": _text, "fingerprint": _hash, "inferred": _flag})
)
_PROVENANCE = {
    "origin": Origin,
    **dict.fromkeys(("author", "host", "session", "branch", "commit", "source", "place"), _text),
}
_LESSON: dict[str, _Reader] = {
    "reach": Reach,
    **dict.fromkeys(("words", "paths", "commands"), _each(_text)),
    **dict.fromkeys(("error", "cure"), _text),
    **dict.fromkeys(("habit", "chosen"), _flag),
}
_RECORD: dict[str, _Reader] = {
    "id": _id,
    "kind": Kind,
    "provenance": _nested(Provenance, _PROVENANCE),
    "triple": _nested(Triple, dict.fromkeys(("subject", "relation", "object"), _text)),
    "importance": _of(int, lambda number: 1 <= number <= 5),
    "tags": _each(_text),
    "anchors": _anchors,
    "lesson": _nested(Lesson, _LESSON),
    **dict.fromkeys(("text", "title", "key", "next", "ref"), _text),
    "revision": _hash,
    **dict.fromkeys(("valid_from", "recorded_at"), _time),
    **dict.fromkeys(("dated", "proposed", "multi"), _flag),
    **dict.fromkeys(("saw", "supersedes"), _each(_id)),
}
_EVENT_DATA: dict[str, _Reader] = {
    "saw": _each(_id),
    "anchors": _anchors,
    "other": _id,
    "hashes": _each(_hash),
    "patterns": lambda given: checked_patterns(_each(_text)(given)),
    "refuse": _of(str, MODES.__contains__),
    "learned": _flag,
}
_EVENT: dict[str, _Reader] = {
    "id": _id,
    "action": Action,
    "target": _id,
    "at": _time,
    "origin": Origin,
    "author": _text,
    "reason": _text,
    "data": _event_data,
    "shared": _flag,
}
