"""Find the folders of a repository that may hold ADRs, wherever they are."""

from __future__ import annotations

import os
import re
from pathlib import Path

from ....project.files import read_small
from ...walking import walk

#: Looked in below any folder that is named, be it a repository or not.
USUAL = tuple(
    f"{parent}{name}"
    for parent in ("", "doc*/", "doc*/architecture/")
    for name in ("adr", "adrs", "decisions", "decision-records")
)
_NAME = re.compile(r"(?:.*[-_. ])?(?:m?adrs?|decisions|decision[-_ ]?(?:records?|logs?))")
_FILE = re.compile(r"(?:adr[-_ ]?\d.*|\d+-record-architecture-decisions)\.(?:md|adoc|rst)")


def is_named_for_them(folder: Path) -> bool:
    return bool(_NAME.fullmatch(folder.name.lower()))


def under(root: Path) -> list[Path]:
    """The usual places first, then the rest from the top down."""
    found = [path for pattern in USUAL for path in sorted(root.glob(pattern)) if path.is_dir()]
    for folder, folders, files in walk(root):
        if folder != root and is_named_for_them(folder):
            found.append(folder)
            folders.clear()
            continue
        if any(_FILE.fullmatch(name.lower()) for name in files):
            found.append(folder)
        if ".adr-dir" in files:  # where adr-tools was told to keep them
            named = (read_small(str(folder / ".adr-dir")) or "").strip().replace("\0", "")
            found += [Path(os.path.normpath(folder / named))] if named else []
    return [path for path in dict.fromkeys(found) if root in path.parents]
