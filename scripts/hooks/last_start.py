"""How a project's last session was started, kept so that the worker can prepare the next start."""

from __future__ import annotations

import marshal
import os
from contextlib import suppress
from zlib import crc32

from core.learn.reflection import readers
from core.project.files import read_small_bytes, write_atomically
from scripts.hooks.prepared import SESSION, session_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.project.location import Project
    from core.store.workspace import Workspace


def can_be_prepared(ws: Workspace, payload: Payload) -> bool:
    """A resumed session has a past of its own, and a named reader is started by the hook."""
    is_new = payload.source in ("startup", "clear")
    return is_new and ws.project.has_store and not readers.is_named(ws.settings)


def save(ws: Workspace, payload: Payload, arguments: list[str], cwd: str, data: bytes) -> bool:
    """`data` is the payload as the host sent it. Returns whether it was kept."""
    if can_be_prepared(ws, payload) and (session := session_in(data)):
        asked = marshal.dumps((arguments, cwd, data.replace(session, SESSION)))
        with suppress(OSError):
            write_atomically(_path(ws.project, payload.host), asked, durable=False)
            return True
    return False


def load(project: Project, host: str) -> tuple[list[str], str, bytes] | None:
    """The hook's arguments, folder and payload, with a stand-in for the session's id."""
    with suppress(EOFError, ValueError, TypeError):
        arguments, cwd, data = marshal.loads(read_small_bytes(_path(project, host)) or b"")
        return arguments, cwd, data
    return None


def _path(project: Project, host: str) -> str:
    name = crc32(ascii((project.root, host)).encode())
    return os.path.join(project.folder or project.home, f"start-{name:08x}")
