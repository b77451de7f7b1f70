"""What every format is read into, before any store is consulted."""

from __future__ import annotations

import re
from dataclasses import dataclass, replace

from ..model.records import DEFAULT_IMPORTANCE, Action, Kind, Status, Triple, plain

# Other tools' words for our kinds.
_KIND_WORDS = {
    Kind.DECISION: "decision architecture adr design",
    Kind.GOTCHA: "gotcha bug bugfix pitfall caveat warning lesson troubleshooting correction"
    " security_alert",
    Kind.CONSTRAINT: "constraint requirement rule invariant",
    Kind.PREFERENCE: "preference convention style pattern feedback user",
    Kind.PROCEDURE: "procedure workflow command howto runbook technique",
    Kind.FACT: "fact discovery learning config",
    Kind.REFERENCE: "reference glossary link",
    Kind.PROGRESS: "progress feature change refactor",
    Kind.TODO: "todo task",
    Kind.HANDOFF: "handoff",
    Kind.EPISODE: "episode session session_summary",
}
_KINDS = {word: kind for kind, words in _KIND_WORDS.items() for word in words.split()}
_INSTRUCTION_FILE = re.compile(
    r"(?:^|/)(?:(?:claude|claude\.local|agents?|gemini|copilot-instructions)\.md|\.cursorrules)$"
    r"|(?:^|/)\.(?:claude/rules|cursor/rules|github/instructions)(?:/|$)",
    re.IGNORECASE,
)


@dataclass(frozen=True)
class Change:
    """Something that happened to a row in its source. It becomes an event."""

    action: Action
    at: str | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Row:
    """One memory as its source states it. Times are still text, as `dates.parse` reads."""

    where: str  #: the file and line, for messages
    text: str
    kind: Kind = Kind.NOTE
    ref: str | None = None  #: the source's own id
    #: What tells this row from the others when `ref` alone does not.
    identity: str | None = None
    #: One of several rows under `ref` that have no ids, so an edit is recognised by likeness.
    part: bool = False
    source: str | None = None  #: its own file's name, where the format has no name for all of them
    project: str | None = None  #: in a source that can hold several
    key: str | None = None
    triple: Triple | None = None
    multi: bool = False
    title: str | None = None
    tags: tuple[str, ...] = ()
    importance: int = DEFAULT_IMPORTANCE
    paths: tuple[str, ...] = ()  #: the files it cites
    at: str | None = None
    recorded_at: str | None = None
    proposed: bool = False
    #: Where a source restates a row's status each time, as an ADR does, that status.
    standing: Status | None = None
    #: The `identity` of a row in which an earlier release left this one's line as prose.
    absorbs: str | None = None
    supersedes: tuple[str, ...] = ()  #: other rows, each by `identity` or else `ref`
    changes: tuple[Change, ...] = ()
    session: str | None = None
    branch: str | None = None
    commit: str | None = None


@dataclass(frozen=True)
class Skip:
    """Part of a source that was not imported."""

    where: str
    reason: str
    fault: bool = True  #: False for what is left out on purpose, such as another project's rows


def kind_from(*words: str | None, default: Kind = Kind.NOTE) -> Kind:
    """The kind that the first telling word names, in the singular or the plural."""
    for word in words:
        name = plain(word or "").rstrip(".:")
        if kind := _KINDS.get(name) or _KINDS.get(name.removesuffix("s")):
            return kind
    return default


def is_instruction_file(name: str | None) -> bool:
    """Whether a host reads this file. People keep the same text in one for each host."""
    return bool(name and _INSTRUCTION_FILE.search(name))


def session_row(
    where: str, text: str, ref: str, session: str | None, project: str | None, at: str | None
) -> Row:
    """An episode from a local database. Every machine counts its rows from 1, so `ref` repeats."""
    row = Row(where, text, Kind.EPISODE, ref, identity=f"{ref}@{session}", project=project)
    return replace(row, session=session, at=at, recorded_at=at)


def paragraphs(*parts: str | None) -> str:
    return "\n\n".join(part for part in parts if part)
