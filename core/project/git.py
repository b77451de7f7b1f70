"""What a checkout's `.git` says, read without running git."""

from __future__ import annotations

import os

from core.base.files import read_small
from core.base.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_HEADS = "refs/heads/"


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
            ref = _first_line(self.git_dir, name).removeprefix("ref: ")
            if ref.startswith(_HEADS) and ref != _HEADS + ".invalid":  # reftable's stand-in
                return ref.removeprefix(_HEADS)
        return None

    def branch_names(self) -> list[str | None]:
        """This branch's name, and those that it had before a rename and that are free now."""
        if not (branch := self.branch()):
            return [None]
        log = read_small(os.path.join(self.common_dir, "logs", _HEADS + branch)) or ""
        renames = log.split(f"Branch: renamed {_HEADS}")[1:]
        former = (rest.partition(" ")[0] for rest in renames)
        return [branch, *(name for name in former if not self.has_branch(name))]

    def has_branch(self, name: str) -> bool:
        return self._tip(_HEADS + name) is not None

    def commit(self) -> str | None:
        head = _first_line(self.git_dir, "HEAD")
        if not head.startswith("ref: "):
            return head or None
        return self._tip(head.removeprefix("ref: "))

    def _tip(self, ref: str) -> str | None:
        if loose := _first_line(self.common_dir, ref):
            return loose
        packed = read_small(os.path.join(self.common_dir, "packed-refs")) or ""
        before, found, _ = packed.partition(f" {ref}\n")
        return before.rpartition("\n")[2] if found else None

    def author(self) -> str | None:
        """`user.name`, from the files that git reads it from. Includes are not followed."""
        xdg = os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config")
        paths = (
            os.path.join(self.common_dir, "config"),
            os.environ.get("GIT_CONFIG_GLOBAL") or os.path.expanduser("~/.gitconfig"),
            os.path.join(xdg, "git", "config"),
        )
        return os.environ.get("GIT_AUTHOR_NAME") or next(filter(None, map(_user_name, paths)), None)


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


def _user_name(path: str) -> str | None:
    section, name = "", None
    for line in map(str.strip, (read_small(path) or "").splitlines()):
        key, _, value = line.partition("=")
        if line.startswith("["):
            section = line.lower()
        elif section.startswith("[user]") and key.strip().lower() == "name":
            name = value.strip().strip('"')
    return name
