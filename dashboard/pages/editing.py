"""Adding a memory, and editing one without overwriting what has changed meanwhile."""

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict

from core.api import Memory
from core.health.views import versions
from core.health.views.versions import Overtaken
from core.model import dates
from core.model.drafts import Draft, guards_from, kind_named, tags_from
from core.model.entries import Receipt
from core.model.errors import BadInput
from core.model.records import SESSION_KINDS, Action, Kind, Triple
from core.notes import saving, undoable
from core.text.redaction import without_private
from dashboard import wording
from dashboard.encoding import as_response
from dashboard.pages.parameters import patterns_in
from dashboard.pages.receipts import answer
from dashboard.rendering import Links, render, templates
from dashboard.site import ThisVisit, Visit

router = APIRouter()

_WRITABLE_KINDS = [kind for kind in Kind if kind not in SESSION_KINDS]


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
    personal: bool = False
    guards: str = ""  #: patterns, one a line
    enforce: bool = False
    revision: str | None = None  #: of the shared file that an edit began from

    def draft(self) -> Draft:
        parts = (self.subject, self.relation, self.object)
        triple = None if parts == (None, None, None) else Triple(*(part or "" for part in parts))
        if self.text is not None and not self.text.strip() and not triple:
            raise BadInput("The text is empty. Say what should be remembered, or forget this.")
        return Draft(
            text=self.text or "",
            kind=kind_named(self.kind) if self.kind else None,
            key=self.key or None,
            title=self.title,
            tags=None if self.tags is None else tags_from([self.tags]),
            importance=self.importance,
            triple=triple,
            multi=self.multi,
            at=dates.parse(self.at) if self.at else None,
            next=self.next,
            anchors=_lines(without_private(self.anchors)),
            pin=self.pin,
            share=self.share or None,
            personal=self.personal,
            guards=guards_from(patterns_in(self.guards), enforce=self.enforce),
        )


@router.get("/memories/new")
def new_page(visit: ThisVisit) -> Response:
    return render(visit, "editor.html", entry=None, overtaken=None, kinds=_WRITABLE_KINDS)


@router.get("/memories/{id}/edit")
def edit_page(visit: ThisVisit, id: str) -> Response:
    with visit.memory() as memory:
        entry, overtaken = memory.show(id).entry, versions.overtaken(memory.ws, id)
    return render(visit, "editor.html", entry=entry, overtaken=overtaken, kinds=_WRITABLE_KINDS)


@router.post("/api/memories")
def add(visit: ThisVisit, form: Form) -> Response:
    with visit.memory() as memory:
        receipt, undo = undoable.add(memory.ws, form.draft())
        return answer(
            visit, receipt, undo, "amended" if undo and receipt.action == "unchanged" else None
        )


@router.post("/api/memories/{id}")
def edit(visit: ThisVisit, id: str, form: Form) -> Response:
    if form.personal or form.guards:
        raise BadInput('An edit takes neither "personal" nor "guards". Each has its own verb.')
    with visit.memory() as memory:
        try:
            return answer(visit, *undoable.decide(memory.ws, id, lambda: _edited(memory, id, form)))
        except BadInput:
            if overtaken := versions.overtaken(memory.ws, id, form.revision):
                return _conflict(visit, overtaken)
            raise


def _edited(memory: Memory, id: str, form: Form) -> Receipt:
    receipt = saving.edit(memory.ws, id, form.draft(), revision=form.revision)
    if form.pin:
        return receipt.replace(entry=memory.act(receipt.entry.id, Action.PIN).entry)
    return receipt


def _conflict(visit: Visit, overtaken: Overtaken) -> Response:
    links, latest = Links(visit), overtaken.latest
    shown = templates.get_template("overtaken.html").render(overtaken=overtaken, links=links)
    return as_response(
        {
            "error": f"Nothing was saved. {wording.fate(overtaken)}",
            "conflict": {
                "latest": latest and latest.id,
                "revision": latest and latest.record.revision,
                "post": latest and links.to("api", "memories", latest.id),
                "pieces": overtaken.pieces,
                "fields": overtaken.fields,
                "html": shown,
            },
        },
        409,
    )


def _lines(text: str) -> tuple[str, ...]:
    return tuple(filter(None, map(str.strip, text.splitlines())))
