"""Turning read models into pages. Every value is escaped, so stored text stays text."""

import os
import re
from pathlib import Path
from urllib.parse import quote, urlencode

import jinja2
from markupsafe import Markup
from starlette.responses import HTMLResponse

from core.lessons.reach import can_choose, reach_of, when_given
from core.model import dates
from core.model.errors import BackstoryError
from core.project.files import size
from core.text.quoting import printable
from core.text.wording import count, cut
from dashboard import messages, wording
from dashboard.site import Visit

#: Splitting given text by it leaves each item's id at an odd place.
_ITEM_ID = re.compile(r"(?<=^- \[)(\w+)(?=\] )", re.MULTILINE)


def _shown(value: object) -> object:
    """Without the control characters that would reorder what a reader sees."""
    return printable(value) if isinstance(value, str) and not isinstance(value, Markup) else value


templates = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).with_name("templates")),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    finalize=_shown,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.filters |= {
    "ago": wording.ago,
    "author": wording.author,
    "can_choose": can_choose,
    "counted": count,
    "cut": cut,
    "date": wording.date,
    "date_and_time": wording.date_and_time,
    "everyday": wording.everyday,
    "fate": wording.fate,
    "folder_name": lambda path: os.path.basename(path) or path,
    "iso": dates.iso,
    "line": wording.line,
    "named": messages.named,
    "number": wording.number,
    "percent_of": wording.percent,
    "reach": reach_of,
    "size": size,
    "when_given": when_given,
    "with_ids": _ITEM_ID.split,
}


class Links:
    """Addresses that stay in the visit's project, so that any of them can be bookmarked."""

    def __init__(self, visit: Visit) -> None:
        self._visit = visit

    def to(self, *path: str, **query: object) -> str:
        address = "/" + "/".join(quote(part, safe="") for part in path)
        return _with_query(address, {**query, "project": self._visit.project})

    def here(self, **changes: object) -> str:
        request = self._visit.request
        query = {**request.query_params, **changes, "token": None}
        return _with_query(quote(request.scope["path"]), query)


def render(visit: Visit, template: str, status: int = 200, **values: object) -> HTMLResponse:
    site = visit.site
    try:
        projects = site.projects()
    except (BackstoryError, OSError):  # the page that reports this needs its menu too
        projects = {}
    page = templates.get_template(template).render(
        links=Links(visit),
        site=site,
        project=visit.project,
        projects=projects,
        root=projects.get(visit.project or "", site.root),
        asked=visit.request.query_params,
        **values,
    )
    return HTMLResponse(page.encode("utf-8", "replace"), status)


def _with_query(address: str, query: dict[str, object]) -> str:
    given = {name: value for name, value in query.items() if value not in (None, "")}
    return f"{address}?{urlencode(given)}" if given else address
