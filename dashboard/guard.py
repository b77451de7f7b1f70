"""Who may ask: only the browser that was given this launch's token, from our own pages.

Loopback alone keeps out neither the machine's other users nor a web page open in the same
browser, which can send requests here or point a name of its own at 127.0.0.1.
"""

import secrets
from collections.abc import Awaitable, Callable
from urllib.parse import unquote

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from core.errors import quoted
from dashboard.problems import BARE_STYLE_HASH, problem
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


class Guard:
    """The middleware in front of every route, static files included."""

    def __init__(self, port: int) -> None:
        self.port = port
        self.token = secrets.token_urlsafe(24)
        # Not the token itself, which stays in the browser's history and the terminal.
        self._pass = secrets.token_urlsafe(24)
        # Browsers do not keep cookies apart by port, so two dashboards need two names.
        self._cookie = f"backstory-{port}"
        names = (ADDRESS, "localhost")
        self._hosts = {f"{name}:{port}" for name in names}.union(names if port == 80 else ())

    @property
    def launch_url(self) -> str:
        return f"http://{ADDRESS}:{self.port}/?token={self.token}"

    async def __call__(
        self, request: Request, proceed: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        response = self._refusal(request) or await self._admitted(request, proceed)
        response.headers.update(_HEADERS)
        lasting = request.scope["path"].startswith("/static/") and response.status_code < 400
        response.headers["Cache-Control"] = "no-cache" if lasting else "no-store"
        return response

    def _refusal(self, request: Request) -> Response | None:
        host = request.headers.get("host", "").lower()
        if host not in self._hosts:
            message = f"The dashboard answers only at http://{ADDRESS}:{self.port}."
            return problem(request, 403, "Wrong address", message, bare=True)
        if _from_another_site(request, host):
            message = "The dashboard answers only its own pages."
            return problem(request, 403, "Request from another site", message, bare=True)
        if not (self._has_token(request) or _same(request.cookies.get(self._cookie), self._pass)):
            message = (
                "The dashboard on this port was started anew, perhaps for another project. "
                'Open the link that "backstory dashboard" printed; then bookmarks work again.'
            )
            return problem(request, 401, "This browser is not signed in", message, bare=True)
        return _for_another_project(request)

    async def _admitted(
        self, request: Request, proceed: Callable[[Request], Awaitable[Response]]
    ) -> Response:
        is_page = request.method in _READS and not request.scope["path"].startswith("/api/")
        if is_page and "token" in request.query_params:
            response: Response = RedirectResponse(request.url.remove_query_params("token"), 303)
        else:
            response = await proceed(request)
        if _same(request.query_params.get("token"), self.token):
            # Strict would drop the cookie when the link is followed from a web-based terminal.
            response.set_cookie(self._cookie, self._pass, httponly=True, samesite="lax")
        return response

    def _has_token(self, request: Request) -> bool:
        bearer = request.headers.get("authorization", "").removeprefix("Bearer ")
        return _same(bearer, self.token) or _same(request.query_params.get("token"), self.token)


def _for_another_project(request: Request) -> Response | None:
    """The cookie cannot tell, as opening a new launch's link renews it for every tab."""
    site: Site = request.app.state.site
    mark = request.headers.get("backstory-tab") or request.query_params.get("tab")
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
