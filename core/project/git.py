"""What a checkout's `.git` says, read without running git."""

from __future__ import annotations

import os
from contextlib import suppress

from ..model.value import Value
from .files import read_small

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_HEADS = "refs/heads/"
_ORIGIN = "refs/remotes/origin/"
_TRUNKS = ("main", "master", "trunk", "develop")
_RENAMED = f"Branch: renamed {_HEADS}".encode()
_COMMITTED = (b"commit: ", b"commit (")
_BLOCK = 256 * 1024


class Checkout(Value):
    root: str
    git_dir: str
    common_dir: str  #: the same for all worktrees of one repository

    @property
    def main_root(self) -> str:
        """The checkout that linked worktrees were made from; this one if that has none."""
        parent, name = os.path.split(self.common_dir)
        return parent if name == ".git" else self.root

    def head(self) -> str:
        """A commit, or "ref: " and a branch's full name."""
        return _ref(self.git_dir, "HEAD")

    def branch(self) -> str | None:
        # A rebase detaches HEAD, and remembers the branch it will return to.
        for name in ("HEAD", "rebase-merge/head-name", "rebase-apply/head-name"):
            said = self.head() if name == "HEAD" else _first_line(self.git_dir, name)
            if (ref := said.removeprefix("ref: ")).startswith(_HEADS):
                return ref.removeprefix(_HEADS)
        return None

    def branch_names(self) -> list[str | None]:
        """This branch's name, and those that it had before a rename and that are free now."""
        if not (branch := self.branch()):
            return [None]
        renames = []
        for block in self._log(branch):
            for rest in block.split(_RENAMED)[1:]:
                old, _, new = rest.partition(b"\n")[0].decode("utf-8", "replace").partition(" to ")
                renames.append((old, new.removeprefix(_HEADS)))
        names = [branch]
        for name in names:
            names += dict.fromkeys(old for old, new in renames if new == name and old not in names)
        return [branch, *(name for name in names[1:] if not self.has_branch(name))]

    def has_branch(self, name: str) -> bool:
        return self.tip(name) is not None

    def tip(self, branch: str) -> str | None:
        return self._tip(_HEADS + branch)

    def trunks(self) -> tuple[str, ...]:
        """The branches whose work is everybody's: the remote's default, and the usual names."""
        default = _ref(self.common_dir, f"{_ORIGIN}HEAD").partition(_ORIGIN)[2]
        return (default, *_TRUNKS) if default else _TRUNKS

    def is_only_begun(self, branch: str) -> bool:
        """Whether it is checked out and has no commit of its own, so that its work is in none."""
        if any(mark in block for block in self._log(branch) for mark in _COMMITTED):
            return False
        folders = [self.common_dir]
        with suppress(OSError), os.scandir(os.path.join(self.common_dir, "worktrees")) as linked:
            folders += [each.path for each in linked]
        return any(_ref(folder, "HEAD") == f"ref: {_HEADS}{branch}" for folder in folders)

    def commit(self) -> str | None:
        head = self.head()
        if not head.startswith("ref: "):
            return head or None
        return self._tip(head.removeprefix("ref: "))

    def author(self) -> str | None:
        """The name that git would give a commit made here."""
        from .git_config import settings

        if name := os.environ.get("GIT_AUTHOR_NAME"):
            return name
        found = settings(self)
        return found.get("author.name") or found.get("user.name") or None

    def _tip(self, ref: str) -> str | None:
        if loose := _ref(self.common_dir, ref):
            return loose
        for block in _blocks(os.path.join(self.common_dir, "packed-refs")):
            before, found, _ = block.partition(f" {ref}\n".encode())
            if found:
                return before.rpartition(b"\n")[2].decode("ascii", "replace")
        return None

    def _log(self, branch: str) -> Iterator[bytes]:
        if _has_reftable(self.common_dir):
            from . import reftable

            return reftable.logs(self.common_dir)
        return _blocks(os.path.join(self.common_dir, "logs", _HEADS + branch))


def find_checkout(start: str) -> Checkout | None:
    """The innermost checkout that holds the real path `start`."""
    for folder in ancestors(start):
        git_dir = os.path.join(folder, ".git")
        if os.path.isfile(git_dir):
            git_dir = os.path.join(folder, _first_line(git_dir).removeprefix("gitdir:").strip())
        if os.path.isfile(os.path.join(git_dir, "HEAD")):
            common_dir = os.path.join(git_dir, _first_line(git_dir, "commondir"))
            return Checkout(folder, os.path.realpath(git_dir), os.path.realpath(common_dir))
    return None


def ancestors(folder: str) -> Iterator[str]:
    """A folder, then each one above it."""
    yield folder
    while (parent := os.path.dirname(folder)) != folder:
        yield (folder := parent)


def _first_line(*path: str) -> str:
    return (read_small(os.path.join(*path)) or "").partition("\n")[0].strip()


def _ref(git_dir: str, name: str) -> str:
    if _has_reftable(git_dir):  # the files in it are then stand-ins, for older gits
        from . import reftable

        return reftable.read(git_dir, name)
    return _first_line(git_dir, name)


def _has_reftable(git_dir: str) -> bool:
    return os.path.isdir(os.path.join(git_dir, "reftable"))


def _blocks(path: str) -> Iterator[bytes]:
    """A file of any size, some whole lines at a time."""
    with suppress(OSError, ValueError), open(path, "rb") as file:
        while block := file.read(_BLOCK):
            yield block + file.readline()
