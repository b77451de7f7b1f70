"""A checkout, its branches and its author.

Every hook needs the branch, so refs are read from `.git` without running git. Git is run for the
author, and for the refs of a repository that keeps them in a reftable, which is a binary format.
"""

from __future__ import annotations

import os
from contextlib import suppress

from ..model.value import Value
from .files import read_small
from .git_program import configuration, try_asking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator

_HEADS = "refs/heads/"
_ORIGIN = "refs/remotes/origin/"
_TRUNKS = ("main", "master", "trunk", "develop")
_RENAMED = f"Branch: renamed {_HEADS}".encode()
_COMMITTED = (b"commit: ", b"commit (")
_BLOCK = 256 * 1024

#: For each question about a reftable, the lists of tables when it was asked, and git's answer.
_answers: dict[tuple[str, ...], tuple[list[str | None], str]] = {}


class Checkout(Value):
    root: str
    git_dir: str
    common_dir: str  #: the same for all worktrees of one repository

    @property
    def main_root(self) -> str:
        """The checkout that linked worktrees were made from; this one if that has none."""
        parent, name = os.path.split(self.common_dir)
        return parent if name == ".git" else self.root

    def branch(self) -> str | None:
        # A rebase detaches HEAD, and remembers the branch it will return to.
        for name in ("HEAD", "rebase-merge/head-name", "rebase-apply/head-name"):
            said = self._head() if name == "HEAD" else _first_line(self.git_dir, name)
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
        default = self._ref(f"{_ORIGIN}HEAD").partition(_ORIGIN)[2]
        return (default, *_TRUNKS) if default else _TRUNKS

    def is_only_begun(self, branch: str) -> bool:
        """Whether it is checked out and has no commit of its own, so that its work is in none."""
        if any(mark in block for block in self._log(branch) for mark in _COMMITTED):
            return False
        if self._has_reftable():
            listed = try_asking(self.root, "worktree", "list", "--porcelain", "-z") or ""
            return f"branch {_HEADS}{branch}" in listed.split("\0")
        folders = [self.common_dir]
        with suppress(OSError), os.scandir(os.path.join(self.common_dir, "worktrees")) as linked:
            folders += [each.path for each in linked]
        return any(_first_line(folder, "HEAD") == f"ref: {_HEADS}{branch}" for folder in folders)

    def commit(self) -> str | None:
        head = self._head()
        if not head.startswith("ref: "):
            return head or None
        return self._tip(head.removeprefix("ref: "))

    def author(self) -> str | None:
        """The name that git would give a commit made here. This runs git."""
        if name := os.environ.get("GIT_AUTHOR_NAME"):
            return name
        found = configuration(self.root) or {}
        return found.get("author.name") or found.get("user.name") or None

    def _head(self) -> str:
        """A commit, or "ref: " and a branch's full name."""
        if not self._has_reftable():
            return _first_line(self.git_dir, "HEAD")
        if branch := self._ask("symbolic-ref", "-q", "HEAD").strip():
            return f"ref: {branch}"
        return self._ask("rev-parse", "-q", "--verify", "HEAD").strip()

    def _tip(self, ref: str) -> str | None:
        if loose := self._ref(ref):
            return loose
        for block in _blocks(os.path.join(self.common_dir, "packed-refs")):
            before, found, _ = block.partition(f" {ref}\n".encode())
            if found:
                return before.rpartition(b"\n")[2].decode("ascii", "replace")
        return None

    def _ref(self, name: str) -> str:
        """What the ref's own file says, or would say: a commit, "ref: " and a name, or nothing."""
        if not self._has_reftable():
            return _first_line(self.common_dir, name)
        layout = "--format=%(refname) %(if)%(symref)%(then)ref: %(symref)%(else)%(objectname)%(end)"
        listed = self._ask("for-each-ref", layout, _HEADS, f"{_ORIGIN}HEAD")
        return f"\n{listed}".partition(f"\n{name} ")[2].partition("\n")[0]

    def _log(self, branch: str) -> Iterable[bytes]:
        """Blocks of whole lines, which hold the messages of the branch's reflog."""
        if not self._has_reftable():
            return _blocks(os.path.join(self.common_dir, "logs", _HEADS + branch))
        messages = ("log", "--walk-reflogs", "--no-show-signature", "--format=%gs")
        return [os.fsencode(self._ask(*messages, _HEADS + branch, "--"))]

    def _has_reftable(self) -> bool:
        return os.path.isdir(os.path.join(self.common_dir, "reftable"))

    def _ask(self, *arguments: str) -> str:
        """An answer holds until a ref changes, which always changes a list of tables."""
        folders = (self.common_dir, self.git_dir)
        tables = [read_small(os.path.join(each, "reftable", "tables.list")) for each in folders]
        question = (self.root, *arguments)
        if (known := _answers.get(question)) and known[0] == tables:
            return known[1]
        if (answer := try_asking(self.root, *arguments)) is not None:
            _answers[question] = tables, answer
        return answer or ""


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


def _blocks(path: str) -> Iterator[bytes]:
    """A file of any size, some whole lines at a time."""
    with suppress(OSError, ValueError), open(path, "rb") as file:
        while block := file.read(_BLOCK):
            yield block + file.readline()
