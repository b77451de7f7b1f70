"""Each tool's arguments: a small schema for the model, and leniency about what it sends."""

from __future__ import annotations

import json
from contextlib import suppress
from typing import Annotated, Any, ClassVar, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, Field, ValidationError, model_validator

from core.model.errors import BadInput
from core.model.records import SESSION_KINDS, Kind


def _unpacked(value: object) -> object:
    """Models often send a list or an object as a JSON string."""
    if isinstance(value, str) and value.lstrip()[:1] in ("[", "{"):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def _as_list(value: object) -> object:
    value = _unpacked(value)
    if isinstance(value, str):
        return [part.strip() for part in value.split(",") if part.strip()]
    return value


def _as_triple(value: object) -> object:
    value = _unpacked(value)
    if isinstance(value, list) and len(value) == 3:
        return dict(zip(("subject", "relation", "object"), value, strict=True))
    return value


def _as_text(value: object) -> object:
    """A list of steps reads as lines, and any other structure as JSON."""
    if isinstance(value, list) and all(isinstance(line, str) for line in value):
        return "\n".join(value)
    return json.dumps(value, ensure_ascii=False) if isinstance(value, bool | list | dict) else value


def _lowered(value: object) -> object:
    return value.strip().lower() if isinstance(value, str) else value


Text = Annotated[str, BeforeValidator(_as_text)]
Names = Annotated[list[str], BeforeValidator(_as_list)]
Decision = Literal[
    "accept", "reject", "confirm", "distinct", "pin", "unpin", "done", "restore", "share"
]

_KINDS = [kind.value for kind in Kind if kind not in SESSION_KINDS]


class Arguments(BaseModel):
    model_config = ConfigDict(coerce_numbers_to_str=True, extra="allow", defer_build=True)
    #: Other names that models use for a field.
    synonyms: ClassVar[dict[str, str]] = {}

    @model_validator(mode="before")
    @classmethod
    def _tidy(cls, sent: Any) -> Any:
        if not isinstance(sent, dict):
            return sent
        fields = cls.model_fields
        tidy = {}
        for name, value in sent.items():
            meant = name if cls.synonyms.get(name) in sent else cls.synonyms.get(name, name)
            optional = meant not in fields or not fields[meant].is_required()
            if value is not None and not (optional and value in ("", "null", [], {})):
                tidy[meant] = value
        return tidy

    @classmethod
    def read(cls, sent: dict[str, Any]) -> Self:
        try:
            return cls.model_validate(sent)
        except ValidationError as error:
            problems = [
                f"{'.'.join(map(str, each['loc']))}: {each['msg']}" for each in error.errors()[:3]
            ]
            names = ", ".join(cls.model_fields)
            raise BadInput(
                f"{'; '.join(problems)}. Call again; the arguments are {names}."
            ) from None

    @classmethod
    def input_schema(cls) -> dict[str, Any]:
        """Without titles, defaults, nulls and references, which cost tokens in every session."""
        schema = cls.model_json_schema()

        def lean(node: dict[str, Any]) -> dict[str, Any]:
            node = {**node.get("anyOf", [{}])[0], **node}
            if "$ref" in node:
                node = {**schema["$defs"][node["$ref"].rpartition("/")[2]], **node}
            kept = {key: node[key] for key in _SCHEMA_KEYS if key in node}
            if "properties" in node:
                kept["properties"] = {name: lean(each) for name, each in node["properties"].items()}
            return kept

        return lean(schema)


_SCHEMA_KEYS = ("type", "description", "enum", "items", "required")


class Note(Arguments):
    synonyms = {"text": "content", "note": "content", "type": "kind", "pinned": "pin"}

    content: Text
    kind: str | None = Field(None, description="|".join(_KINDS))
    key: str | None = Field(None, description="Topic name; saving it again replaces the old note")
    title: str | None = None
    tags: Names | None = None
    importance: int | None = Field(None, description="1-5, default 3")
    pin: bool = Field(False, description="Show in every session")
    append: bool = Field(False, description="Add to the note with this key")
    supersedes: Names = Field([], description="Ids this makes untrue")
    next: Text | None = Field(None, description="Next steps, for a handoff")
    anchors: Names = Field([], description="path or path::Symbol")
    share: bool | None = Field(None, description="Write to the repo for the team")
    personal: bool = Field(False, description="Only if the user wants it in all projects")


class TripleArguments(Arguments):
    synonyms = {"predicate": "relation", "value": "object"}

    subject: Text
    relation: Text
    object: Text


class Write(Arguments):
    synonyms = {"text": "content", "at": "valid_from"}

    content: Text = Field("", description="The fact as a sentence")
    triple: Annotated[TripleArguments | None, BeforeValidator(_as_triple)] = None
    valid_from: str | None = Field(None, description="Date it became true, if not now")
    multi: bool = Field(False, description="Keep other objects true too")
    importance: int | None = None
    anchors: Names = []
    share: bool | None = None
    personal: bool = False

    @model_validator(mode="before")
    @classmethod
    def _gather_triple(cls, sent: Any) -> Any:
        parts = TripleArguments.model_fields
        if isinstance(sent, dict) and not sent.get("triple") and sent.keys() >= parts.keys():
            rest = {name: value for name, value in sent.items() if name not in parts}
            return {**rest, "triple": {name: sent[name] for name in parts}}
        return sent


class Context(Arguments):
    synonyms = {"budget": "token_budget", "cursor": "since"}

    query: Text | None = Field(None, description="What to focus on")
    token_budget: int | None = None
    since: str | None = Field(None, description="An earlier cursor: only what changed")
    format: Annotated[str, BeforeValidator(_lowered)] = Field(
        "compact", description="full|compact|squeeze"
    )


class Search(Arguments):
    synonyms = {"q": "query", "limit": "k"}

    query: Text
    k: int = 8
    kind: str | None = None
    mode: Annotated[str | None, BeforeValidator(_lowered)] = Field(
        None, description="keyword|semantic|hybrid"
    )
    as_of: str | None = Field(None, description="What was true on this date")
    known_at: str | None = Field(None, description="What we believed on this date")


class Get(Arguments):
    synonyms = {"id": "ids"}

    ids: Names


class Review(Arguments):
    id: str | None = None
    action: Annotated[Decision | None, BeforeValidator(_lowered)] = None
    reason: Text | None = None
    content: Text | None = Field(None, description="With accept: better wording")


class Stats(Arguments):
    pass


class Forget(Arguments):
    id: str
    reason: Text | None = None
