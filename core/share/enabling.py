"""Turning on sharing by default, for everyone who clones the repository."""

from __future__ import annotations

import os
from dataclasses import dataclass

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ..model.errors import BadInput, Unreadable
from ..model.records import LASTING_KINDS, Kind
from ..project import settings
from ..project.decoding import read_text
from ..project.location import SHARED_FOLDER, Project
from . import outgoing

_PATH = f"{SHARED_FOLDER}/{settings.FILE}"


@dataclass(frozen=True)
class Enabled:
    path: str
    changed: bool
    notes: tuple[str, ...]


def enable(project: Project, *, dry_run: bool = False) -> Enabled:
    place = outgoing.safe_place(project, _PATH)
    try:
        before = read_text(place, limit=settings.LARGEST).text if os.path.lexists(place) else ""
        document = tomlkit.parse(before)
    except Unreadable as error:
        raise BadInput(f"{_PATH} cannot be read, so it was left alone: {error}.") from None
    except TOMLKitError as error:
        raise BadInput(f"{_PATH} is not valid TOML ({error}). Mend it, and try again.") from None
    changed = document.get("share") is not True
    if changed and not dry_run:
        document["share"] = True
        outgoing.write(project, _PATH, tomlkit.dumps(document))
    kinds = ", ".join(kind for kind in Kind if kind in LASTING_KINDS)
    notes = [
        f"New memories of these kinds go to {SHARED_FOLDER}/ for the team: {kinds}. "
        "Commit that folder with your code."
    ]
    if project.checkout is None:
        notes.append("This folder is not in a git repository, so nothing carries them yet.")
    return Enabled(place, changed, tuple(notes))
