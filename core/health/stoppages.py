"""What keeps prompts from being stored while leaving no failed hook on record.

A full disk has no room for the log of failures either. The status line asks this many times a
turn, so it imports little.
"""

from __future__ import annotations

import os
from contextlib import suppress

from ..project import settings
from ..store import loss

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.location import Project

#: About what storing one prompt adds to the store's journal.
_TRIAL_BYTES = 256_000


def stoppages(project: Project) -> list[str]:
    """A sentence or two for each, or none if all is well."""
    return [*filter(None, [unwritable(project)]), *settings.load(project).closures]


def unwritable(project: Project) -> str | None:
    """Why the store cannot be written. Only a real write also meets a quota."""
    folder = loss.nearest_folder(project)
    if not (os.path.isdir(folder) and os.access(folder, os.W_OK | os.X_OK)):
        return f"{folder} is not a folder you can write to."
    if project.database and loss.is_read_only(project.database):
        return f"{project.database} is read-only, so nothing can be saved."
    trial = os.path.join(folder, f".trial.{os.urandom(4).hex()}.tmp")
    try:
        with open(trial, "xb") as file:
            file.write(os.urandom(_TRIAL_BYTES))  # some disks store zeros in no room
    except OSError as error:
        return f"Nothing can be saved in {folder}: {error.strerror}."
    finally:
        with suppress(OSError):
            os.remove(trial)
    return None
