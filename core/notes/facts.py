"""Saving a fact that may have come without its triple."""

from __future__ import annotations

from ..model.drafts import Draft
from ..model.entries import Receipt
from ..model.errors import quoted
from ..model.records import Kind
from ..store.workspace import Workspace
from .write import write

_UNVERSIONED = (
    "It is searchable but unversioned: without a triple, a later value will not replace it. "
    "Give triple {subject, relation, object} for a value that can change."
)


def write_fact(ws: Workspace, draft: Draft) -> Receipt:
    if not draft.triple and draft.text.strip() and ws.settings.llm_model:
        from .judge import extract_triple

        if triple := extract_triple(ws, draft.text):
            receipt = write(ws, draft.replace(triple=triple))
            read_as = " | ".join(map(quoted, triple.as_dict().values()))
            return receipt.replace(warnings=(*receipt.warnings, f"The LLM read it as {read_as}."))
    if draft.triple:
        return write(ws, draft)
    receipt = write(ws, draft.replace(kind=Kind.FACT, multi=False))
    return receipt.replace(warnings=(*receipt.warnings, _UNVERSIONED))
