"""Telling that a command or an edit works in another repository, whose lessons are not ours."""

from __future__ import annotations

import os

from ..project.packages import away_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from ..project.location import Project


def away_for(project: Project, command: str | None, paths: Sequence[str] = ()) -> str:
    """The place of the other repository that the call works in, or "" if it works in this one."""
    folders = [os.path.dirname(path) for path in paths]
    if command and command.lstrip("( ").startswith(("cd ", "git -C ")):
        from ..text.shell import simple_commands

        words = next(iter(simple_commands(command)), [])
        folders += words[1:2] if words[:1] == ["cd"] else words[2:3]
    if not any(map(os.path.isabs, folders)) and project.away:
        return project.away
    start = os.path.join(project.root, project.package)
    whole = (os.path.join(start, os.path.expanduser(f.replace("\0", ""))) for f in folders)
    places = [away_in(project.root, project.identity, folder) for folder in whole]
    return places[0] if places and all(places) else ""
