"""The sources that memory follows, as the store remembers them."""

from __future__ import annotations

import json
import os
from collections.abc import Iterator
from dataclasses import asdict, dataclass, field
from itertools import islice
from pathlib import Path

from ..store import meta
from ..store.workspace import Workspace
from .source import Source, pulled_in_by
from .stamps import HOOK_STAMPS, MOST_FOR_HOOKS, STAMPS, name_of, stamp

#: A larger source is an archive, and is read only when it is imported.
MOST_BYTES, MOST_PATHS = 5_000_000, 2_000

_FOLLOWED = "imports/followed"


@dataclass
class Followed:
    format: str
    path: str  #: relative to the repository if it is inside, so that it outlasts a move
    name: str | None = None
    project: str | None = None
    all_projects: bool = False
    encoding: str | None = None
    alongside: list[str] = field(default_factory=list)
    learned: bool = False  #: `init --learn` was the first to import it
    unasked: bool = False  #: a host's own memory, which nobody has imported
    stamps: dict[str, str] = field(default_factory=dict)
    lineages: list[str] = field(default_factory=list)  #: of what it held when last read
    within: str | None = None  #: its path within the linked worktree that holds it, if one does

    @property
    def key(self) -> str:
        return f"{self.format}:{self.path}"

    def is_copy_of(self, other: Followed) -> bool:
        """Whether the two are one source, in the same checkout or in two."""
        places = {(one.format, one.within or one.path) for one in (self, other)}
        return self.key == other.key or len(places) == 1

    def source(self, ws: Workspace) -> Source:
        root = Path(ws.project.main_root)
        source = Source(root / self.path, self.encoding)
        source.alongside = (self.alongside and [root / name for name in self.alongside]) or None
        return source


def located(ws: Workspace, format_name: str, path: Path) -> Followed:
    root = ws.project.root
    is_linked = root != ws.project.main_root and path.is_relative_to(root)
    within = path.relative_to(root).as_posix() if is_linked else None
    return Followed(format_name, name_of(ws, path), within=within)


def stamps_of(ws: Workspace, path: Path) -> dict[str, str]:
    """Of the source and, up to just past the limit, of all that it holds or pulls in."""

    def within() -> Iterator[Path]:
        yield path
        yield from pulled_in_by(path).values()
        for folder, folders, names in os.walk(path):
            folders[:] = [name for name in folders if name[0] != "." and name != "node_modules"]
            yield from (Path(folder, name) for name in (*folders, *names) if name[0] != ".")

    names = (name_of(ws, each) for each in islice(within(), MOST_PATHS + 1))
    return {name: stamp(ws, name) for name in names}


def size(ws: Workspace, stamps: dict[str, str]) -> int:
    paths = (Path(ws.project.main_root, name) for name in stamps)
    return sum(path.stat().st_size for path in paths if path.is_file())


def load(ws: Workspace) -> dict[str, Followed]:
    every = (Followed(**fields) for fields in json.loads(meta.get(ws.db, _FOLLOWED) or "[]"))
    return {one.key: one for one in every}


def save(ws: Workspace, followed: dict[str, Followed]) -> None:
    every = followed.values()
    stamps = {name: was for one in every for name, was in one.stamps.items()}
    roots = {one.path for one in every}
    # The sources themselves, and then whatever changed last, which is likeliest to change again.
    likeliest = sorted(stamps, key=lambda n: (n in roots, stamps[n].split()[-1]), reverse=True)
    few = {name: stamps[name] for name in likeliest[:MOST_FOR_HOOKS]}
    with ws.write() as db:
        meta.put(db, _FOLLOWED, json.dumps([asdict(one) for one in every]))
        meta.put(db, STAMPS, json.dumps(stamps) if stamps else None)
        meta.put(db, HOOK_STAMPS, json.dumps(few) if few else None)
