"""How a change is answered: its receipt, the same in everyday words, and how to undo it."""

from fastapi import Response

from core.model.entries import Receipt
from core.notes.undoable import Undo
from dashboard import messages
from dashboard.encoding import as_response
from dashboard.rendering import Links
from dashboard.site import Visit


def answer(
    visit: Visit, receipt: Receipt, undo: Undo | None = None, verb: str | None = None
) -> Response:
    return as_response(
        {
            **receipt.as_json(),
            "summary": receipt.summary(),
            "message": messages.told(receipt, verb),
            "notes": receipt.warnings,
            "page": Links(visit).to("memories", receipt.entry.id),
            "undo": undo_address(visit, [undo] if undo else []),
        }
    )


def undo_address(visit: Visit, steps: list[Undo]) -> str | None:
    if not steps:
        return None
    return Links(visit).to("api", "undo", visit.site.undos.keep(visit.root(), steps))
