"""Failures as answers: a status that fits, and the cause in one line."""

import base64
import hashlib

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse, Response

from core.model import errors
from dashboard.encoding import as_response
from dashboard.rendering import render, templates
from dashboard.site import Visit

# A request from a wrong address or another site cannot load the style sheet either.
_BARE_STYLE = (
    ":root{color-scheme:light dark}body{font:16px/1.6 system-ui,sans-serif;max-width:32rem;"
    "margin:20vh auto;padding:0 1.25rem}h1{font:500 1.9rem/1.2 Georgia,serif}"
)
BARE_STYLE_HASH = base64.b64encode(hashlib.sha256(_BARE_STYLE.encode()).digest()).decode()

#: The first that matches applies.
_KINDS: tuple[tuple[type[Exception], int, str], ...] = (
    (errors.NotFound, 404, "Not found"),
    (errors.NotAllowed, 403, "Not allowed"),
    (errors.BadInput, 400, "That cannot be done as asked"),
    (errors.StoreBusy, 503, "The store is busy"),
    (errors.StoreDamaged, 500, "This project's memory is damaged"),
    (errors.NewerFormat, 500, "This memory needs a newer Backstory"),
    (Exception, 500, "Memory could not be read or written"),
)


def problem(
    request: Request, status: int, title: str, message: str, *, bare: bool = False
) -> Response:
    """A `bare` page tells nothing of the project, for a visitor who was not let in."""
    if request.scope["path"].startswith("/api/"):
        return as_response({"error": message}, status)
    if bare or is_static(request):
        page = templates.get_template("refused.html")
        return HTMLResponse(page.render(title=title, message=message, style=_BARE_STYLE), status)
    project = request.query_params.get("project")
    visit = Visit(request, project if project and _is_known(Visit(request, project)) else None)
    return render(visit, "problem.html", status, title=title, message=message, code=status)


def is_static(request: Request) -> bool:
    """Anyone may ask for these files, so not even a failure may tell of the project."""
    return bool(request.scope["path"].startswith("/static/"))


def handle_in(app: FastAPI) -> None:
    app.add_exception_handler(errors.BackstoryError, _failed)
    app.add_exception_handler(OSError, _failed)
    app.exception_handler(RequestValidationError)(_invalid)
    app.exception_handler(HTTPException)(_unrouted)


def _failed(request: Request, error: Exception) -> Response:
    status, title = next(kind[1:] for kind in _KINDS if isinstance(error, kind[0]))
    return problem(request, status, title, str(error))


def _invalid(request: Request, error: RequestValidationError) -> Response:
    first = error.errors()[0]
    names = [part for part in first["loc"] if isinstance(part, str)]
    message = f"{errors.quoted(names[-1])} is not usable: {first['msg']}."
    return problem(request, 422, "That cannot be done as asked", message)


def _unrouted(request: Request, error: HTTPException) -> Response:
    place = errors.quoted(request.scope["path"])
    message = f"Nothing is at {place}." if error.status_code == 404 else f"{error.detail}: {place}."
    return problem(request, error.status_code, str(error.detail).capitalize(), message)


def _is_known(visit: Visit) -> bool:
    try:
        visit.root()
    except (errors.BackstoryError, OSError):
        return False
    return True
