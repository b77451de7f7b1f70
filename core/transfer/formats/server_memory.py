"""The MCP reference memory server: a graph of entities and relations, with no ids or times."""

from __future__ import annotations

import re
from collections.abc import Iterator

from ...model.errors import Unreadable, quoted
from ...model.records import Kind, Triple
from ..rows import Row, kind_from
from ..source import Format, Item, Source

_FILES = ("memory.jsonl", "memory.json")
_CITATION = re.compile(r"(?:file|path): *(\S+)", re.IGNORECASE)


def detect(source: Source) -> bool:
    file = source.first_of(*_FILES)
    return file.has_fields("name", "observations") or file.has_fields("from", "to", "relationtype")


def read(source: Source) -> Iterator[Row]:
    for item in source.first_of(*_FILES).items():
        with source.skipping(item.where):
            match item.required("type").lower():
                case "entity":
                    yield from _entity(item)
                case "relation":
                    yield relation(item.where, *map(item.required, ("from", "relationtype", "to")))
                case other:
                    raise Unreadable(f"its type is {quoted(other)}, not entity or relation")


def relation(where: str, subject: str, verb: str, target: str) -> Row:
    """An edge of a graph. A subject may have many with one verb, so none replaces another."""
    text = f"{subject} {verb.replace('_', ' ')} {target}"
    return Row(where, text, Kind.FACT, ref=text, triple=Triple(subject, verb, target), multi=True)


def _entity(item: Item) -> Iterator[Row]:
    name, label = item.required("name"), item.text("entitytype")
    listed = isinstance(item.fields.get("observations"), list)
    observations = item.items("observations") if listed else [item.text("observations") or ""]
    cited = {text: match[1] for text in observations if (match := _CITATION.fullmatch(text))}
    statements = [text for text in observations if text and text not in cited]
    for text in statements or [f"{name} ({label})" if label else name]:
        yield Row(
            item.where,
            text,
            kind_from(label, default=Kind.FACT),
            ref=name,
            identity=f"{name}\n{text}",
            part=True,
            title=name,
            tags=(label,) if label else (),
            paths=tuple(cited.values()),
        )


FORMAT = Format("server-memory", detect, read, places=_FILES)
