"""How a change is answered: its receipt, the same in everyday words, and how to undo it."""

from collections.abc import Iterator
from contextlib import contextmanager

from fastapi import Response

from core.errors import BadInput
from core.memory import Memory
from core.memory.undoing import Undo
from core.records.receipts import Receipt
from dashboard import messages
from dashboard.encoding import as_response
from dashboard.rendering import Links
from dashboard.site import Visit


@contextmanager
def changing(visit: Visit) -> Iterator[Memory]:
    """The visit's memory. A refusal comes out of it in everyday words."""
    with visit.memory() as memory:
        try:
            yield memory
        except BadInput as error:
            raise type(error)(messages.plain(memory, str(error))) from None


def answer(
    visit: Visit,
    memory: Memory,
    receipt: Receipt,
    verb: str | None = None,
    undo: Undo | None = None,
) -> Response:
    return as_response(
        {
            **receipt.as_json(),
            "summary": receipt.summary(),
            "message": messages.told(receipt, verb),
            "notes": [messages.plain(memory, warning) for warning in receipt.warnings],
            "page": Links(visit).to("memories", receipt.entry.id),
            "undo": undo_address(visit, [undo] if undo else []),
        }
    )


def undo_address(visit: Visit, steps: list[Undo]) -> str | None:
    if not steps:
        return None
    return Links(visit).to("api", "undo", visit.site.undos.keep(visit.root(), steps))
