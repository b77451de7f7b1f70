"""Telling which of the projects in another tool's store is meant."""

import hashlib
import os
import re
from collections.abc import Collection
from pathlib import Path, PureWindowsPath

from ..model.errors import BadInput, quoted

_LISTED = 8


def ours(names: Collection[str], folders: Collection[Path]) -> set[str]:
    """The names by which a source knows the project that is checked out in `folders`.

    A whole path is sure. A bare name, or `owner/name`, counts only when no other has it too.
    """
    paths = {str(folder) for folder in folders}
    digests = tuple(f"_{hashlib.sha1(os.fsencode(path)).hexdigest()[:8]}" for path in paths)
    sure = {
        name
        for name in names
        if name.endswith(digests) or (os.path.isabs(name) and os.path.realpath(name) in paths)
    }
    if sure:
        return sure
    wanted = {folder.name.casefold() for folder in folders}
    # A folder that exists here and is not ours is another project, whatever it is called.
    alike = {
        name
        for name in names
        if _last_part(name) in wanted and not (os.path.isabs(name) and os.path.exists(name))
    }
    return alike if len({name.casefold() for name in alike}) == 1 else set()


def named(names: Collection[str], wanted: str) -> set[str]:
    """The project that the user asked for, in full or by its last part."""
    found = {name for name in names if name.casefold() == wanted.casefold()}
    found = found or {name for name in names if _last_part(name) == wanted.casefold()}
    if len(found) != 1:
        raise BadInput(
            f"{quoted(wanted)} does not name one project of this source, which has {listed(names)}."
        )
    return found


def listed(names: Collection[str]) -> str:
    shown = [quoted(name, 120) for name in sorted(names)[:_LISTED]]
    more = f" and {len(names) - _LISTED} more" if len(names) > _LISTED else ""
    return ", ".join(shown) + more if shown else "no project names"


def _last_part(name: str) -> str:
    dataset = re.fullmatch(r"proj_(.+)_[0-9a-f]{8}", name)
    return (dataset[1] if dataset else PureWindowsPath(name).name).casefold()
