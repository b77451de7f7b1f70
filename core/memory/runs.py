"""What a hook run needs with no store open: its project, its wiring, and the log of how it went."""

from __future__ import annotations

import os
from contextlib import suppress

from core.base.files import read_small, write_atomically
from core.project import find_home, locate, ownership
from core.project.sessions import forget_old, is_remembered, project_of, remember
from core.storage import failures, loss
from core.storage.failures import log, log_run

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from core.hosts.host import Host
    from core.project import Project

__all__ = [
    "find_home",
    "forget_old",
    "is_remembered",
    "locate",
    "log",
    "log_run",
    "notice",
    "project_of",
    "remember",
]


def notice(project: Project) -> str | None:
    """What has gone wrong that a starting session should be told of."""
    withheld = ownership.notice(project.home, project.main_root, project.checkout)
    lines = (loss.notice(project), withheld, failures.notice(project))
    return "\n".join(filter(None, lines)) or None


def command_matters(
    project: Project, session: str | None, command: str, output: str, *, sure: bool
) -> bool:
    from core.capture.lessons.watching import matters

    return matters(project, session, command, output, sure=sure)


def newer_hooks(project: Project, host: Host, environ: Mapping[str, str]) -> str | None:
    """A line, once for each project and host, if `init` would add hooks to its wiring."""
    lacking = ", ".join(host.lacks({project.root, project.main_root}, environ))
    if not (lacking and project.folder):
        return None
    told = os.path.join(project.folder, f"wiring-{host.name}.told")
    if read_small(told) == lacking:
        return None
    with suppress(OSError):
        write_atomically(told, lacking, durable=False)
    return f'Backstory: "backstory init --agent {host.name}" would add new hooks ({lacking}).'
