"""Who may ask: only the browser that was given this launch's token, from our own pages.

Loopback alone keeps out neither the machine's other users nor a web page open in the same
browser, which can send requests here or point a name of its own at 127.0.0.1.

No cookie is set, because a browser sends a cookie to every port, and so to any other local server.
A navigation gets an empty page instead, whose script fetches the real one with the token.
"""

import secrets
from collections.abc import Awaitable, Callable
from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import HTMLResponse, Response

from core.model.errors import quoted
from dashboard.problems import BARE_STYLE_HASH, is_static, problem
from dashboard.rendering import templates
from dashboard.site import Site

ADDRESS = "127.0.0.1"

_HEADERS = {
    "Content-Security-Policy": (
        f"default-src 'none'; script-src 'self'; style-src 'self' 'sha256-{BARE_STYLE_HASH}'; "
        "img-src 'self'; font-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; "
        "frame-ancestors 'none'"
    ),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}
_READS = ("GET", "HEAD")


class Gate:
    """The middleware in front of every route. Only the static files need no token."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.token = secrets.token_urlsafe(24)
        names = (ADDRESS, "localhost")
        self._hosts = {f"{name}:{port}" for name in names}.union(names if port == 80 else ())

    @property
    def launch_url(self) -> str:
        return f"http://{ADDRESS}:{self.port}/?token={self.token}"

    async def __call__(
        self, request: Request, proceed: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        response = self._in_its_place(request) or await proceed(request)
        response.headers.update(_HEADERS)
        lasting = is_static(request) and response.status_code < 400
        response.headers["Cache-Control"] = "no-cache" if lasting else "no-store"
        return response

    def _in_its_place(self, request: Request) -> Response | None:
        """The answer to a request that may not reach its route."""
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:
            message = f"The dashboard answers only at http://{ADDRESS}:{self.port}."
            return problem(request, 403, "Wrong address", message, bare=True)
        if _from_another_site(request, host):
            message = "The dashboard answers only its own pages."
            return problem(request, 403, "Request from another site", message, bare=True)
        if is_static(request):
            return None
        if _is_navigation(request):
            return HTMLResponse(templates.get_template("entrance.html").render())
        if not self._has_token(request):
            message = (
                "The dashboard on this port was started anew, perhaps for another project. "
                'Open the link that "backstory dashboard" printed; then bookmarks work again.'
            )
            return problem(request, 401, "This browser is not signed in", message, bare=True)
        return _for_another_project(request)

    def _has_token(self, request: Request) -> bool:
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        return _same(bearer, self.token) or _same(request.query_params.get("token"), self.token)


def _is_navigation(request: Request) -> bool:
    is_page = request.method in _READS and not request.scope["path"].startswith("/api/")
    wants_html = request.headers.get("accept", "").startswith("text/html")
    return is_page and wants_html and "authorization" not in request.headers


def _for_another_project(request: Request) -> Response | None:
    """The token cannot tell, as opening a new launch's link renews it for every tab."""
    site: Site = request.app.state.site
    mark = request.headers.get("backstory-tab")
    if mark in (None, site.mark):
        return None
    message = (
        f"This tab was opened for {quoted(unquote(str(mark).partition('.')[2]))}, but the "
        f"dashboard on this port now serves {site.root}. Nothing was read or changed. Start the "
        "first project's dashboard again, or open the link that this one printed."
    )
    return problem(request, 421, "This tab belongs to another project", message, bare=True)


def _from_another_site(request: Request, host: str) -> bool:
    if request.headers.get("origin", f"http://{host}").lower() != f"http://{host}":
        return True
    # Images and scripts are fetched without an Origin. Following a link here is harmless.
    follows_link = request.method in _READS and request.headers.get("sec-fetch-dest") == "document"
    site = request.headers.get("sec-fetch-site", "none")
    return site not in ("same-origin", "none") and not follows_link


def _same(given: str | None, secret: str) -> bool:
    return secrets.compare_digest((given or "").encode("utf-8", "replace"), secret.encode())
