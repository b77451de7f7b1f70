"""Saving a fact that may have come without its triple."""

from __future__ import annotations

from core.records import Kind
from core.writing.write import write

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.workspace import Workspace
    from core.writing.drafts import Draft
    from core.writing.receipts import Receipt

_UNVERSIONED = (
    "It is searchable but unversioned: without a triple, a later value will not replace it. "
    "Give triple {subject, relation, object} for a value that can change."
)


def write_fact(ws: Workspace, draft: Draft) -> Receipt:
    if draft.triple:
        return write(ws, draft)
    receipt = write(ws, draft.replace(kind=Kind.FACT, multi=False))
    return receipt.replace(warnings=(*receipt.warnings, _UNVERSIONED))
