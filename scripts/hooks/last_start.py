"""How a project's last session was started, kept so that the worker can prepare the next start."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from zlib import crc32

from core.learn.reflection import readers
from core.project.files import read_small_bytes, write_atomically
from scripts.hooks.prepared import SESSION, packed, session_in, unpacked

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.hosts.host import Payload
    from core.project.location import Project
    from core.store.workspace import Workspace

#: Fields that hold nobody's words. A host may also send the first prompt, or a title.
_NAMES = ("session_id", "hook_event_name", "source", "model", "permission_mode", "agent_type")


def can_be_prepared(ws: Workspace, payload: Payload) -> bool:
    """Any later start has a server, and a named reader is started by the hook."""
    is_new = payload.source == "startup"
    return is_new and ws.project.has_store and not readers.is_named(ws.settings)


def save(ws: Workspace, payload: Payload, arguments: list[str], cwd: str, data: bytes) -> bool:
    """`data` is the payload as the host sent it. Returns whether it was kept."""
    if can_be_prepared(ws, payload) and (session := session_in(data)) and _has_no_words(data):
        asked = packed((arguments, cwd, data.replace(session, SESSION)))
        with suppress(OSError):
            write_atomically(_path(ws.project, payload.host), asked, durable=False)
            return True
    return False


def load(project: Project, host: str) -> tuple[list[str], str, bytes] | None:
    """The hook's arguments, folder and payload, with a stand-in for the session's id."""
    with suppress(EOFError, ValueError, TypeError):
        arguments, cwd, data = unpacked(read_small_bytes(_path(project, host)) or b"")
        return arguments, cwd, data
    return None


def _has_no_words(data: bytes) -> bool:
    return all(
        name in _NAMES
        or name.endswith(("cwd", "_path", "_dir"))
        or not isinstance(value, str | list | dict)
        for name, value in json.loads(data.decode("utf-8-sig", "replace")).items()
    )


def _path(project: Project, host: str) -> str:
    name = crc32(ascii((project.root, host)).encode())
    return os.path.join(project.folder or project.home, f"start-{name:08x}")
