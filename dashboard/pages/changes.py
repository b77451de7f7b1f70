"""Everything that writes: adding, editing and deciding. Each answers with its receipt."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict

from core.base import times
from core.drafts import Draft, kind_named, tags_from
from core.errors import BadInput
from core.memory import Memory
from core.records import Action, Triple
from core.records.receipts import Receipt
from dashboard.encoding import as_response
from dashboard.rendering import Links
from dashboard.site import ThisVisit, Visit

router = APIRouter()

#: Purging is left to the command line, since it cannot be undone.
Verb = Literal[
    "accept", "reject", "pin", "unpin", "done", "forget", "restore",
    "share", "confirm", "distinct", "supersede",
]  # fmt: skip
_UNDONE_BY_RESTORE = (Action.FORGET, Action.DONE, Action.REJECT)


class Form(BaseModel):
    """In an edit, a field that is left out keeps its value."""

    model_config = ConfigDict(extra="forbid")

    text: str | None = None
    kind: str | None = None
    key: str | None = None
    title: str | None = None
    tags: str | None = None  #: separated by commas
    importance: int | None = None
    subject: str | None = None
    relation: str | None = None
    object: str | None = None
    multi: bool = False
    at: str | None = None
    next: str | None = None
    anchors: str = ""  #: one a line
    pin: bool = False
    share: bool = False

    def draft(self) -> Draft:
        parts = (self.subject, self.relation, self.object)
        triple = None if parts == (None, None, None) else Triple(*(part or "" for part in parts))
        if self.text is not None and not self.text.strip() and not triple:
            raise BadInput("The text is empty. Say what should be remembered, or forget this.")
        return Draft(
            text=self.text or "",
            kind=kind_named(self.kind) if self.kind else None,
            key=self.key,
            title=self.title,
            tags=None if self.tags is None else tags_from([self.tags]),
            importance=self.importance,
            triple=triple,
            multi=self.multi,
            at=times.parse(self.at) if self.at else None,
            next=self.next,
            anchors=tuple(filter(None, map(str.strip, self.anchors.splitlines()))),
            pin=self.pin,
            share=self.share or None,
        )


class Decision(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reason: str | None = None
    other: str | None = None  #: the second record, for `distinct` and `supersede`


@router.post("/api/memories")
def add(visit: ThisVisit, form: Form) -> Response:
    with visit.memory() as memory:
        return _answer(visit, memory.write(form.draft()))


@router.post("/api/memories/{id}")
def edit(visit: ThisVisit, id: str, form: Form) -> Response:
    with visit.memory() as memory:
        return _answer(visit, memory.revise(id, form.draft()))


@router.post("/api/memories/{id}/{verb}")
def decide(visit: ThisVisit, id: str, verb: Verb, decision: Decision | None = None) -> Response:
    with visit.memory() as memory:
        return _answer(visit, _carry_out(memory, id, verb, decision or Decision()))


def _carry_out(memory: Memory, id: str, verb: Verb, decision: Decision) -> Receipt:
    if verb == "share":
        return memory.sharing.share(id)
    if verb == "confirm":
        return memory.code.confirm(id, decision.reason)
    if verb == "distinct":
        return memory.upkeep.distinct(id, decision.other, decision.reason)
    if verb == "supersede":
        return memory.upkeep.supersede(id, decision.other or "")
    return memory.act(id, Action(verb), decision.reason)


def _answer(visit: Visit, receipt: Receipt) -> Response:
    links, id = Links(visit), receipt.entry.id
    can_undo = receipt.action in _UNDONE_BY_RESTORE
    return as_response(
        {
            **receipt.as_json(),
            "summary": receipt.summary(),
            "page": links.to("memories", id),
            "undo": links.to("api", "memories", id, "restore") if can_undo else None,
        }
    )
