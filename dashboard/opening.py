"""The address at which a browser is opened.

It becomes an argument of the browser, which the machine's other users can see for as long as that
runs. So it is not the launch link: it leads there once, and not for another user's connection.
"""

import os
import secrets
from contextlib import suppress
from pathlib import Path

from fastapi import FastAPI
from starlette.middleware.base import RequestResponseEndpoint
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from dashboard.gate import ADDRESS, Gate

_SOCKET_TABLES = (Path("/proc/net/tcp"), Path("/proc/net/tcp6"))


def one_time_url(app: FastAPI, gate: Gate) -> str:
    """Call it before the app is served. Any other request goes on to the gate."""
    unused = {ticket := secrets.token_urlsafe(24)}

    @app.middleware("http")
    async def redeem(request: Request, proceed: RequestResponseEndpoint) -> Response:
        given, peer = request.query_params.get("ticket"), request.client
        if given in unused and peer and not _is_another_users(peer.port, gate.port):
            unused.clear()
            return RedirectResponse(gate.launch_url, headers={"Cache-Control": "no-store"})
        return await proceed(request)

    return f"http://{ADDRESS}:{gate.port}/?ticket={ticket}"


def _is_another_users(from_port: int, to_port: int) -> bool:
    """Linux lists each socket's owner. Root may be a relay, as in WSL, and can read all anyway."""
    ports = [f"{from_port:04X}", f"{to_port:04X}"]
    for table in _SOCKET_TABLES:
        with suppress(OSError):
            for row in map(str.split, table.read_text("ascii").splitlines()[1:]):
                is_this_one = [address[-4:] for address in row[1:3]] == ports
                if is_this_one and int(row[7]) not in (0, os.stat("/proc/self").st_uid):
                    return True
    return False
