"""The web application: every page and its JSON, behind the gate."""

import mimetypes
from pathlib import Path

from fastapi import FastAPI
from starlette.staticfiles import StaticFiles

from dashboard import problems
from dashboard.gate import Gate
from dashboard.pages import (
    decisions,
    editing,
    guards,
    health,
    learned,
    links,
    memories,
    review,
    sessions,
    timeline,
)
from dashboard.site import Site


def create_app(site: Site, gate: Gate) -> FastAPI:
    # Windows takes types from its registry, and browsers refuse a module served as plain text.
    mimetypes.add_type("text/javascript", ".js")
    # The generated API pages would load scripts from elsewhere.
    app = FastAPI(openapi_url=None)
    app.state.site = site
    app.middleware("http")(gate)
    problems.handle_in(app)
    # The editor comes first, or "/memories/new" would be taken for an id.
    pages = (editing, memories, decisions, learned, health, guards, links)
    for module in (*pages, timeline, review, sessions):
        app.include_router(module.router)
    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
    return app
