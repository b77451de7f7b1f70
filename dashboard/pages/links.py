"""Linked repositories, whose shared memory this project reads."""

from dataclasses import asdict
from typing import Literal

from fastapi import APIRouter, Response
from pydantic import BaseModel, ConfigDict

from core.share.scopes import linking
from dashboard.encoding import as_response
from dashboard.site import ThisVisit, Visit

router = APIRouter()


class Named(BaseModel):
    model_config = ConfigDict(extra="forbid")

    #: To link, a project from /api/projects, so that no request names a path. To unlink, a link.
    name: str


@router.get("/api/links")
def links_json(visit: ThisVisit) -> Response:
    with visit.memory() as memory:
        return as_response({"results": linking.listed(memory.ws)})


@router.post("/api/links/{change}")
def change_link(visit: ThisVisit, change: Literal["link", "unlink"], named: Named) -> Response:
    with visit.memory() as memory:
        if change == "link":
            link = linking.link(memory.ws, Visit(visit.request, named.name).root())
        else:
            link = linking.unlink(memory.ws, named.name)
    message = f"{change.capitalize()}ed {link.name}."
    return as_response({**asdict(link), "message": message, "notes": []})
