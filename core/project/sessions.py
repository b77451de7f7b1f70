"""What is remembered of a session outside any store: its project, and whether Backstory was off."""

from __future__ import annotations

import os
import re
import time
from contextlib import suppress

from .files import read_small, write_atomically
from .location import Project, locate
from .packages import away_in, package_of

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping
    from typing import BinaryIO


_FOLDER = "sessions"
_KEEP_SECONDS = 30 * 86_400

#: The folder of empty files, one for each session that ran with Backstory off. None is cleared
#: away, since a host may keep a transcript for ever.
_WITHHELD = "off"
#: How a transcript names its own session, and the one that it was forked from.
_NAMED = rb'"(?:sessionId|requestSessionId|forked_from_id)": ?"([\w-]+)"'
_OPENING_BYTES = 1 << 20


def project_of(home: str, session: str | None, cwd: str | None, start_dir: str | None) -> Project:
    """The session's project, seen from `cwd` while that is one of its checkouts."""
    started = (session and read_small(_path(home, session))) or start_dir
    if not (started and os.path.isdir(started)):
        return locate(cwd, home)
    if not (cwd and os.path.isdir(cwd)):
        return locate(started, home)
    here = locate(cwd, home)
    if here.root == started:
        return here
    first = locate(started, home)
    if here.identity == first.identity:
        return here
    package = package_of(first.root, os.path.realpath(cwd))
    return first.replace(package=package, away=away_in(first.root, first.identity, cwd))


def is_remembered(home: str, session: str | None) -> bool:
    return bool(session and os.path.exists(_path(home, session)))


def remember(project: Project, session: str | None) -> None:
    """A project without a store leaves no trace."""
    if session and project.folder:
        path = _path(project.home, session)
        if read_small(path) != project.root:
            with suppress(OSError, UnicodeError):
                os.makedirs(os.path.dirname(path), mode=0o700, exist_ok=True)
                write_atomically(path, project.root, durable=False)


def forget_old(home: str) -> None:
    with suppress(OSError), os.scandir(os.path.join(home, _FOLDER)) as files:
        for file in files:
            if time.time() - file.stat().st_mtime > _KEEP_SECONDS:
                os.remove(file.path)


def file_name(session: str) -> str:
    name = "".join(char if char.isascii() and char.isalnum() else "-" for char in session[:100])
    return f"s-{name}"


def _path(home: str, session: str) -> str:
    return os.path.join(home, _FOLDER, file_name(session))


def is_off(environ: Mapping[str, str]) -> bool:
    return environ.get("BACKSTORY_OFF", "").strip().lower() not in ("", "0", "false", "no")


def withhold(home: str, session: str | None) -> None:
    if session:
        for folder in (home, os.path.join(home, _WITHHELD)):
            os.makedirs(folder, mode=0o700, exist_ok=True)
        os.close(os.open(_mark(home, session), os.O_WRONLY | os.O_CREAT, 0o600))


def is_withheld(home: str, session: str | None, transcript: BinaryIO | None = None) -> bool:
    """Whether this session, or one that its transcript copies, ever ran with Backstory off."""
    if not os.path.isdir(os.path.join(home, _WITHHELD)):
        return False
    sessions = {session}
    if transcript:
        transcript.seek(0)
        sessions.update(map(bytes.decode, re.findall(_NAMED, transcript.read(_OPENING_BYTES))))
    return any(os.path.exists(_mark(home, each)) for each in sessions if each)


def _mark(home: str, session: str) -> str:
    return os.path.join(home, _WITHHELD, file_name(session))
