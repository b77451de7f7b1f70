"""Deciding on one memory or on several, and undoing that."""

from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict, Field

from core.api import Memory
from core.guards import decisions
from core.model.entries import Receipt
from core.model.errors import BadInput
from core.model.records import Action, Reach, Scope
from core.notes import saving, undoable
from core.notes.undoable import Undo
from dashboard import messages
from dashboard.encoding import as_response
from dashboard.pages.parameters import patterns_in
from dashboard.pages.receipts import answer, undo_address
from dashboard.site import ThisVisit

router = APIRouter()

#: Purging is left to the command line, since it cannot be undone.
Verb = Literal[
    "accept", "reject", "pin", "unpin", "done", "forget", "restore", "share", "unshare",
    "confirm", "distinct", "supersede", "personal", "project", "guard", "unguard",
    "always", "topic",
]  # fmt: skip


class Decision(BaseModel):
    model_config = ConfigDict(extra="forbid")

    reason: str | None = None
    other: str | None = None  #: the second record, for `distinct` and `supersede`
    patterns: str = ""  #: one a line, for `guard` and `unguard`
    enforce: bool = False


class Several(Decision):
    ids: list[str] = Field(min_length=1, max_length=200)


@router.post("/api/memories/{id}/{verb}")
def decide(visit: ThisVisit, id: str, verb: Verb, decision: Decision | None = None) -> Response:
    with visit.memory() as memory:
        receipt, undo = _decided(memory, id, verb, decision or Decision())
        return answer(visit, receipt, undo, verb)


@router.post("/api/several/{verb}")
def decide_several(visit: ThisVisit, verb: Verb, several: Several) -> Response:
    """One that is refused does not stop the others."""
    receipts, undos, refused, notes = [], [], [], list[str]()
    with visit.memory() as memory:
        for id in dict.fromkeys(several.ids):
            try:
                receipt, undo = _decided(memory, id, verb, several)
            except BadInput as error:
                refused.append({"id": id, "error": str(error)})
                continue
            receipts.append(receipt)
            undos += [undo] if undo else []
            notes += receipt.warnings
    if refused:
        notes.insert(0, f"{len(refused):,} could not be changed. {refused[0]['error']}")
    return as_response(
        {
            "results": [receipt.as_json() for receipt in receipts],
            "refused": refused,
            "message": messages.told_of_several(receipts, verb),
            "notes": list(dict.fromkeys(notes))[:3],
            "undo": undo_address(visit, undos),
        }
    )


@router.post("/api/undo/{ticket}")
def take_back(visit: ThisVisit, ticket: str) -> Response:
    steps, receipts = visit.site.undos.steps(visit.root(), ticket), []
    with visit.memory() as memory:
        while steps:  # a step that fails stays, to be tried again
            receipts.append(steps[-1](memory.ws))
            steps.pop()
        if len(receipts) == 1:
            return answer(visit, receipts[0].replace(action="undo", warnings=()))
    return as_response({"message": messages.told_of_several(receipts, "undo"), "notes": []})


def _decided(memory: Memory, id: str, verb: Verb, given: Decision) -> tuple[Receipt, Undo | None]:
    if verb in ("personal", "project"):
        return undoable.move(memory.ws, id, Scope(verb))
    if verb in ("always", "topic"):
        return undoable.set_reach(memory.ws, id, Reach(verb))
    if verb in ("share", "unshare"):
        return undoable.share(memory.ws, id) if verb == "share" else undoable.unshare(memory.ws, id)
    return undoable.decide(memory.ws, id, lambda: _carry_out(memory, id, verb, given))


def _carry_out(memory: Memory, id: str, verb: Verb, decision: Decision) -> Receipt:
    patterns = patterns_in(decision.patterns)
    if verb == "guard":
        return decisions.add(memory.ws, id, patterns, enforce=decision.enforce)
    if verb == "unguard":
        return decisions.remove(memory.ws, id, patterns)
    if verb == "confirm":
        return saving.confirm(memory.ws, id, decision.reason)
    if verb == "distinct":
        return saving.distinct(memory.ws, id, decision.other, decision.reason)
    if verb == "supersede":
        return saving.supersede(memory.ws, id, decision.other or "")
    return memory.act(id, Action(verb), decision.reason)
