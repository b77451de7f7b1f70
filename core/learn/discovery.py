"""Find the transcripts that hosts have kept of one project's sessions.

A session is matched by the folder that it records. A folder that is gone, after a move or with a
worktree, counts as this project's if the hooks captured a session there.
"""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, TypeGuard

from .. import hosts
from ..hosts import opencode_sessions, transcripts
from ..hosts.host import Host
from ..model.errors import BadInput
from ..project.git import find_checkout
from ..project.location import Project, locate

#: A transcript names its folder within this many lines.
_OPENING_LINES = 200
#: OpenCode keeps all sessions in one such file.
_DATABASE = ".db"


@dataclass(frozen=True)
class Transcript:
    host: str
    path: Path
    session: str
    size: int  #: 0 for a session in a database
    start: Path  #: the folder that the session began in
    written: float  #: when its file last changed

    def open(self) -> BinaryIO:
        if self.path.suffix == _DATABASE:
            return BytesIO(opencode_sessions.transcript(self.path, self.session))
        return self.path.open("rb")


def minable() -> dict[str, Host]:
    return {host.name: host for host in hosts.every() if host.past_transcripts}


def past(host: Host, root: str, unreadable: list[str]) -> Iterator[Transcript]:
    """Those of every project, as far as can be told from `root`. Failures go in `unreadable`."""
    base = Path(host.past_folder(os.environ)).expanduser()
    for path in sorted(path for pattern in host.past_transcripts for path in base.glob(pattern)):
        try:
            if path.suffix == _DATABASE:
                for id, start, changed in opencode_sessions.sessions(path):
                    if _is_folder(start):
                        folder = Path(os.path.realpath(start))
                        yield Transcript(host.name, path, id, 0, folder, changed / 1000)
            elif origin := _origin(host, path, host.filed_under(path, root)):
                status, folder = path.stat(), Path(os.path.realpath(origin[0]))
                named = origin[1] or path.stem
                yield Transcript(host.name, path, named, status.st_size, folder, status.st_mtime)
        except OSError as error:
            unreadable.append(f"{path}: {error.strerror}")
        except BadInput:
            unreadable.append(f"{path}: it is not a database of sessions as we know it")


def of_project(
    project: Project, found: Sequence[Transcript], former: Collection[Path]
) -> list[Transcript]:
    """Those that began inside the project, where it is now or in one of its `former` folders."""
    root = Path(project.root)

    def is_ours(start: Path) -> bool:
        moved = (root / start.relative_to(old) for old in former if start.is_relative_to(old))
        return any(_is_inside(project, folder) for folder in (start, *moved))

    ours = set(filter(is_ours, {transcript.start for transcript in found}))
    return [transcript for transcript in found if transcript.start in ours]


def _is_folder(start: object) -> TypeGuard[str]:
    return isinstance(start, str) and os.path.isabs(start) and "\0" not in start


def _origin(host: Host, path: Path, filed_under: str | None) -> tuple[str, str | None] | None:
    if not (file := transcripts.open_transcript(str(path))):
        return None
    with file:
        for _ in range(_OPENING_LINES):
            line, ended = transcripts.next_line(file)
            with suppress(*transcripts.MISSHAPEN):
                start, session = host.origin(transcripts.parsed(line or b""))
                if _is_folder(start := start or filed_under):
                    return start, session if isinstance(session, str) else None
            if not ended:
                break
    return None


def _is_inside(project: Project, folder: Path) -> bool:
    """Subdirectories and worktrees are; a repository nested in this one is not."""
    while not os.path.isdir(folder) and folder != folder.parent:  # it has been deleted since
        folder = folder.parent
    if checkout := find_checkout(str(folder)):
        return checkout.common_dir == project.identity
    if project.checkout or not folder.is_relative_to(project.root):
        return False
    other = locate(str(folder), project.home)
    return other.folder is None or other.folder == project.folder
