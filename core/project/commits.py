"""Reading a repository's history. A hook does so only to check a commit that it would show."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from .files import read_small
from .git_program import ask, try_asking

PATIENCE = 600
#: Whatever the user's configuration says. A partial clone must not go to the network for blobs.
_GIT = (
    *("-c", "protocol.allow=never", "-c", "log.showRoot=true", "-c", "core.quotePath=false"),
    "--literal-pathspecs",
)
_LOG = (
    *_GIT,
    "log",
    "-z",
    "--no-show-signature",
    "--no-color",
    "--no-relative",
    "--encoding=UTF-8",
)
_PATCH = (
    *("--no-ext-diff", "--no-textconv", "--no-color", "--inter-hunk-context=0"),
    *("--src-prefix=a/", "--dst-prefix=b/", "--submodule=short"),
)
#: Hashes or paths on one command line, which Windows keeps short.
_AT_ONCE = 200
_HASH = re.compile(r"(?m)(?:^|\0)([0-9a-f]{40,64})\b")


class Commit(NamedTuple):
    hash: str
    at: int  #: when its author made it, in seconds since 1970
    message: str


class Hunk(NamedTuple):
    path: str
    removed: list[str]
    added: list[str]


def since(root: str, head: str, known: Iterable[str], most: int) -> list[Commit] | None:
    """The commits up to `head` that none of `known` has, the latest first. None if git fails."""
    span = (f"--max-count={most}", "--ignore-missing", head, *(f"^{tip}" for tip in known), "--")
    listed = ask(root, *_LOG, "--format=%H %at %B", *span, timeout=PATIENCE)
    if listed is None:
        return None
    fields = (each.split(" ", 2) for each in listed.split("\0")[:-1])
    return [Commit(name, int(at) if at.isdigit() else 0, message) for name, at, message in fields]


def ancestry(root: str, most: int) -> set[str]:
    listed = ask(root, "rev-list", f"--max-count={most}", "HEAD", "--", timeout=PATIENCE)
    return set((listed or "").split())


def is_partial(root: str) -> bool:
    """Whether the clone was made with a filter, and so lacks old versions of files."""
    promised = r"^(remote\..*\.promisor|extensions\.partialclone)$"
    return bool(ask(root, "config", "--get-regexp", promised, timeout=PATIENCE))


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
    """The names at `head` of the files that were renamed in the commit `after` or since.

    Without old versions of files, only a file that was moved unchanged can be followed.
    """
    today: dict[str, str] = {}
    span = ("--diff-filter=R", head, "--not", f"{after}^@", "--")
    found = list(_changes(root, "-M", *span))
    for _, changes in found or (_changes(root, "-M100%", *span) if is_partial(root) else ()):
        today |= {old: today.get(new, new) for old, new in changes}
    return today


def of_file(root: str, path: str) -> dict[str, set[str]]:
    """The commits that changed a file, each with what the file was called in it."""
    found = _changes(root, "--follow", "--", path)
    return {name: {path for both in changes for path in both} for name, changes in found}


def _changes(root: str, *arguments: str) -> Iterator[tuple[str, list[tuple[str, str]]]]:
    """Each commit, with the names of its files before and after it."""
    listed = ask(root, *_LOG, "--format=%x00%H", "--name-status", *arguments, timeout=PATIENCE)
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
    listed = ask(root, *_LOG, "--format=%H", "--no-patch", *ranges, timeout=PATIENCE)
    return None if listed is None else set(_HASH.findall(listed))


def committed_text(root: str, path: str) -> str | None:
    return ask(root, "cat-file", "blob", f"HEAD:{path}", timeout=PATIENCE)


def committed_lines(
    root: str, paths: Sequence[str], patience: float
) -> dict[str, list[str]] | None:
    """The lines of each of these files that HEAD has. None if git cannot tell."""
    found: dict[str, list[str]] = {}
    for start in range(0, len(paths), _AT_ONCE):
        files = ("HEAD", "--", *paths[start : start + _AT_ONCE])
        every_line = ("grep", "-Iz", "--no-color", "--no-line-number", "--no-column", "-e", "")
        listed = try_asking(root, *_GIT, *every_line, *files, timeout=patience)
        # Finding no line is a failure too.
        if listed is None and try_asking(root, *_GIT, "ls-tree", *files, timeout=patience) is None:
            return None
        for line in (listed or "").split("\n"):
            name, _, text = line.partition("\0")
            found.setdefault(name.removeprefix("HEAD:"), []).append(text)
    return found


def hunks_of(root: str, hashes: Iterable[str], patience: float) -> dict[str, list[Hunk]]:
    """What these commits changed, if this clone can tell."""
    hashes = [name for name in hashes if _HASH.fullmatch(name)]
    patches = ("--format=%x00%H", "-p", "-U0", "-M", *_PATCH, "--no-walk", "--ignore-missing")
    listed = hashes and try_asking(root, *_LOG, *patches, *hashes, "--", timeout=patience)
    if not listed:
        return {}
    shown = re.split(r"\0([0-9a-f]{40,64})\0", listed)
    pairs = zip(shown[1::2], shown[2::2], strict=True)
    return {name: list(_hunks(patch)) for name, patch in pairs}


def shallow_edge(git_dir: str) -> set[str]:
    """The commits whose parents a shallow clone lacks. Each seems to have added every file."""
    return set((read_small(os.path.join(git_dir, "shallow")) or "").split())


def near_changes(root: str, path: str, patience: float) -> list[str]:
    """The committed lines of a file that have since been changed, and those beside them."""
    patch = try_asking(
        root, *_GIT, "diff-index", "-U2", *_PATCH, "HEAD", "--", path, timeout=patience
    )
    lines = (patch or "").partition("\n@@")[2].split("\n")[1:]
    return [line[1:] for line in lines if line.startswith(("-", " "))]


def _hunks(patch: str) -> Iterator[Hunk]:
    for file in f"\n{patch}".split("\ndiff --git ")[1:]:
        header, *hunks = file.split("\n@@")
        names = re.findall(r'(?m)^(?:--- "?a|\+\+\+ "?b)/(.*?)"?\t?$', header)
        for hunk in hunks if names else ():
            lines = hunk.split("\n")[1:]
            removed, added = ([x[1:] for x in lines if x[:1] == sign] for sign in "-+")
            yield Hunk(names[-1], removed, added)
