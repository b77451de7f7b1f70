"""memorykit: immutable Markdown records, with their review kept apart as JSON events."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace

from ...model.errors import Unreadable
from ...model.records import Action
from ..rows import Change, Row, kind_from
from ..source import Format, Item, Page, Source
from . import sections

_SCHEMA = "context-kit/memory-v"
_ACTIONS = {"accepted": Action.ACCEPT, "rejected": Action.REJECT, "revoked": Action.FORGET}


def detect(source: Source) -> bool:
    return any(map(_is_record, _records(source).sample_pages))


def read(source: Source) -> Iterator[Row]:
    records: list[tuple[Row, list[Item]]] = []
    for page in _records(source).pages():
        with source.skipping(page.where):
            if not _is_record(page):
                raise Unreadable("it is not a memorykit record")
            states = [page, *_states(source, page)]
            records.append((_row(page, states), states))
    replaced = {name for row, _ in records for name in row.supersedes}
    for row, states in records:
        last = states[-1]
        if _freshness(last) == "superseded" and row.identity not in replaced:
            ended = Change(Action.DONE, last.date("timestamp"), "superseded in memorykit")
            yield replace(row, changes=(*row.changes, ended))
        else:
            yield row


def _records(source: Source) -> Source:
    folder = source.path / "records"
    return source.at(folder) if folder.is_dir() else source


def _is_record(page: Page) -> bool:
    return str(page.fields.get("schema")).startswith(_SCHEMA)


def _states(source: Source, page: Page) -> list[Item]:
    """Its events, from `states/<project>/<id>/` beside `records/<project>/<id>.md`."""
    project = page.path.resolve().parent
    folder = project.parent.parent / "states" / project.name / page.path.stem
    states = [item for path in folder.glob("*.json") for item in source.at(path).items()]
    return sorted(states, key=lambda state: state.number("sequence") or 0)


def _freshness(state: Item) -> str:
    return (state.text("effective_freshness", "freshness") or "").lower()


def _row(page: Page, states: list[Item]) -> Row:
    parts = {section.name: section.text for section in sections.split(page.body)}
    if not parts.get("primary_memory"):
        raise Unreadable('it has no "Primary Memory" section')
    ref, project = page.required("id"), page.text("repository")
    cues = _listed(parts.get("cue_anchors", ""))
    evidence = _listed(parts.get("evidence", ""))
    return Row(
        page.where,
        parts["primary_memory"].strip(),
        kind_from(page.text("type")),
        ref=ref,
        identity=f"{project}/{ref}",
        project=project,
        title=cues[0] if cues else None,
        tags=tuple(cues[1:]),
        paths=tuple(path for path in evidence if " " not in path and "://" not in path),
        at=page.date("observed_at", "captured_at"),
        recorded_at=page.date("captured_at"),
        proposed=(page.text("review") or "").lower() != "accepted",
        supersedes=tuple(f"{project}/{old}" for old in _listed(parts.get("supersedes", ""))),
        changes=tuple(_changes(states)),
        branch=page.text("branch"),
        commit=page.text("head"),
    )


def _changes(states: list[Item]) -> Iterator[Change]:
    before = {"accepted"} if states[0].text("review") == "accepted" else set()
    for state in states:
        now = {(state.text("effective_review", "review") or "").lower(), _freshness(state)}
        for name, action in _ACTIONS.items():
            if name in now - before:
                yield Change(action, state.date("timestamp", "captured_at"), state.text("reason"))
        before = now


def _listed(text: str) -> list[str]:
    found = (bullet.strip("` ") for bullet in sections.bullets(text))
    return [bullet for bullet in found if bullet.lower().rstrip(".") != "none"]


FORMAT = Format("memorykit", detect, read, places=("~/.local/share/context-kit/memory",))
