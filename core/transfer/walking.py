"""Walk the folders of a repository that are its own."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from ..project.location import SHARED_FOLDER

#: Other people's files, invented ones, and copies that a build has made.
_NOT_OURS = frozenset({
    SHARED_FOLDER, ".git", ".cache", ".next", ".terraform", ".tox", "__fixtures__", "__pycache__",
    "__tests__", "_build", "_site", "build", "dist", "example", "examples", "fixtures",
    "node_modules", "site-packages", "skills", "target", "template", "templates", "test",
    "testdata", "tests", "third_party", "vendor",
})  # fmt: skip
#: The shallowest are read first, so that a huge tree costs a moment.
_MOST_FOLDERS = 20_000


def walk(root: Path) -> Iterator[tuple[Path, list[str], list[str]]]:
    """Like `os.walk`, but level by level, and never into another repository or an environment."""
    waiting = [root]
    for count, folder in enumerate(waiting):
        if count == _MOST_FOLDERS:
            break
        folders, files = _listed(folder)
        if not count or {".git", "pyvenv.cfg"}.isdisjoint((*folders, *files)):
            yield folder, folders, files
            waiting += (folder / name for name in folders if name.lower() not in _NOT_OURS)


def in_every_package(places: tuple[str, ...], rules: tuple[str, ...], root: Path) -> list[Path]:
    """The `places` at the root, and then the folders of `rules` wherever they are."""
    found = [root / place for place in places]
    for folder, folders, _ in walk(root):
        found += (folder / name for name in rules if name.partition("/")[0] in folders)
    return [path for path in dict.fromkeys(found) if path.exists()]


def _listed(folder: Path) -> tuple[list[str], list[str]]:
    """Its folders, without links to others, and all else."""
    folders: list[str] = []
    files: list[str] = []
    with suppress(OSError), os.scandir(folder) as entries:
        for entry in entries:
            (folders if entry.is_dir(follow_symlinks=False) else files).append(entry.name)
    return sorted(folders), files
