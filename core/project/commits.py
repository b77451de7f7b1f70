"""Reading a repository's history. Only commands and tools do, never a hook."""

from __future__ import annotations

import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from core.project.asking import ask

_PATIENCE = 600
#: Whatever the user's configuration says. A partial clone must not go to the network for blobs.
_LOG = (
    *("-c", "protocol.allow=never", "-c", "log.showRoot=true"),
    *("log", "-z", "--no-show-signature", "--no-color", "--no-relative", "--encoding=UTF-8"),
)
#: Hashes on one command line, which Windows keeps short.
_AT_ONCE = 400
_HASH = re.compile(r"(?m)(?:^|\0)([0-9a-f]{40,64})\b")


class Commit(NamedTuple):
    hash: str
    at: int  #: when its author made it, in seconds since 1970
    message: str


def since(root: str, head: str, known: Iterable[str], most: int) -> list[Commit] | None:
    """The commits up to `head` that none of `known` has, the latest first. None if git fails."""
    span = (f"--max-count={most}", "--ignore-missing", head, *(f"^{tip}" for tip in known), "--")
    listed = ask(root, *_LOG, "--format=%H %at %B", *span, timeout=_PATIENCE)
    if listed is None:
        return None
    fields = (each.split(" ", 2) for each in listed.split("\0")[:-1])
    return [Commit(name, int(at) if at.isdigit() else 0, message) for name, at, message in fields]


def files_of(root: str, hashes: Sequence[str]) -> dict[str, list[str]]:
    """The files that each of these commits changed."""
    return {
        name: [path for _, path in changes]
        for start in range(0, len(hashes), _AT_ONCE)
        for name, changes in _changes(
            root, "--no-renames", "--no-walk", *hashes[start : start + _AT_ONCE], "--"
        )
    }


def renames(root: str, after: str, head: str) -> dict[str, str]:
    """The names at `head` of the files that were renamed in the commit `after` or since."""
    today: dict[str, str] = {}
    for _, changes in _changes(root, "-M", "--diff-filter=R", head, "--not", f"{after}^@", "--"):
        today |= {old: today.get(new, new) for old, new in changes}
    return today


def of_file(root: str, path: str) -> dict[str, set[str]]:
    """The commits that changed a file, each with what the file was called in it."""
    found = _changes(root, "--follow", "--", f":(literal){path}")
    return {name: {path for both in changes for path in both} for name, changes in found}


def _changes(root: str, *arguments: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each commit, with the names of its files before and after it."""
    listed = ask(root, *_LOG, "--format=%x00%H", "--name-status", *arguments, timeout=_PATIENCE)
    # With -z no field is empty, so two NULs in a row can only open a commit.
    for commit in f"\0{listed}".split("\0\0")[1:] if listed else ():
        fields = iter(commit.split("\0"))
        name, changes = next(fields), []
        for status in fields:
            if before := next(fields, ""):
                is_pair = status.strip()[:1] in ("R", "C")
                changes.append((before, next(fields, before) if is_pair else before))
        yield name, changes


def of_lines(root: str, path: str, spans: Iterable[tuple[int, int]]) -> set[str] | None:
    """The commits that changed these lines of the committed file. None if git cannot tell."""
    ranges = [f"-L{first},{last}:{path}" for first, last in spans]
    if not ranges:
        return None
    listed = ask(root, *_LOG, "--format=%H", "--no-patch", *ranges, timeout=_PATIENCE)
    return None if listed is None else set(_HASH.findall(listed))


def committed_text(root: str, path: str) -> str | None:
    return ask(root, "cat-file", "blob", f"HEAD:{path}", timeout=_PATIENCE)
