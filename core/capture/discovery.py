"""Find the transcripts that hosts have kept of one project's sessions."""

from __future__ import annotations

import os
from collections.abc import Collection, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from core import hosts
from core.hosts import transcripts
from core.hosts.host import Host
from core.project import Project, locate
from core.project.git import find_checkout

#: A transcript names its folder within this many lines.
_OPENING_LINES = 200


@dataclass(frozen=True)
class Transcript:
    host: str
    path: Path
    session: str
    size: int
    start: Path  #: the folder that the session began in
    written: float  #: when its file last changed


def minable() -> dict[str, Host]:
    return {host.name: host for host in hosts.every() if host.past_transcripts}


def past(host: Host, unreadable: list[str]) -> Iterator[Transcript]:
    """Those of every project. Files that fail go in `unreadable`."""
    variable, folder = host.settings_folder
    base = Path(os.environ.get(variable) or Path.home() / folder).expanduser()
    for path in sorted(path for pattern in host.past_transcripts for path in base.glob(pattern)):
        try:
            start, session = _origin(host, path)
            if start:
                named = session or path.stem
                status, folder = path.stat(), os.path.realpath(start)
                yield Transcript(
                    host.name, path, named, status.st_size, Path(folder), status.st_mtime
                )
        except OSError as error:
            unreadable.append(f"{path}: {error.strerror}")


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


def _origin(host: Host, path: Path) -> tuple[str | None, str | None]:
    if not (file := transcripts.open_transcript(str(path))):
        return None, None
    with file:
        for _ in range(_OPENING_LINES):
            line, ended = transcripts.next_line(file)
            with suppress(*transcripts.MISSHAPEN):
                start, session = host.origin(transcripts.parsed(line or b""))
                if isinstance(start, str) and os.path.isabs(start) and "\0" not in start:
                    return start, session if isinstance(session, str) else None
            if not ended:
                break
    return None, None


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
