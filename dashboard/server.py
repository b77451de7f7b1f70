"""Taking a loopback port and serving on it."""

import errno
import os
import socket

import uvicorn
from fastapi import FastAPI

from core.model.errors import BadInput
from dashboard.gate import ADDRESS

DEFAULT_PORT = 7420
_PORTS_TRIED = 20
# Windows reports a port that another program holds exclusively as forbidden.
_TAKEN = (errno.EADDRINUSE, errno.EACCES)


def listen(port: int | None, first: int = DEFAULT_PORT) -> socket.socket:
    """A socket that already queues connections, so its URL works the moment it is printed.

    With no port named, the first free one from `first` on, and failing those any.
    """
    if port is not None:
        if listener := _bound(port):
            return listener
        raise BadInput(
            f"Port {port} is in use or reserved. Name another with --port, "
            "or leave --port out to take the next free one."
        )
    candidates = (*range(first, min(first + _PORTS_TRIED, 65_536)), 0)
    if listener := next(filter(None, map(_bound, candidates)), None):
        return listener
    raise BadInput(f"No port is free on {ADDRESS}. Close a program that holds many, and try again.")


def server_for(app: FastAPI) -> uvicorn.Server:
    """Call its `run([listener])`. It logs no requests, since their URLs hold tokens and queries."""
    return uvicorn.Server(
        uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            server_header=False,
            proxy_headers=False,
            ws="none",
            lifespan="off",
            timeout_graceful_shutdown=2,
        )
    )


def _bound(port: int) -> socket.socket | None:
    # Naming the protocol makes asyncio switch off Nagle's algorithm, worth 40 ms a request.
    listener = socket.socket(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":  # on Windows this would share a port that is in use
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((ADDRESS, port))
        listener.listen()
    except OSError as error:
        listener.close()
        if error.errno in _TAKEN:
            return None
        raise
    return listener
