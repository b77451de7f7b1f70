"""Which project a folder belongs to, and where that project's store is.

A store's folder has a random name. A repository keeps that name in its git common directory,
so it follows a move and covers every worktree. A folder without git is listed by its path
under `<home>/folders`.
"""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from itertools import islice

from core.base import ids
from core.base.files import read_small, write_atomically
from core.base.locks import locked
from core.base.value import Value
from core.errors import BadInput
from core.project.git import Checkout, ancestors, find_checkout

SHARED_FOLDER = ".backstory"
DATABASE = "memory.db"
STORE_PREFIX = "proj_"

_ID_FILE = "backstory-id"
_OWNER_FILE = "project.json"
_MOST_CHILDREN = 500
_NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789-"


class Project(Value):
    home: str
    root: str  #: this checkout, or the project's folder without git
    checkout: Checkout | None
    folder: str | None  #: holds the store, logs and private settings; None until one is made

    @property
    def name(self) -> str:
        return os.path.basename(self.main_root) or self.main_root

    @property
    def main_root(self) -> str:
        return self.checkout.main_root if self.checkout else self.root

    @property
    def database(self) -> str | None:
        return os.path.join(self.folder, DATABASE) if self.folder else None

    @property
    def has_store(self) -> bool:
        return self.database is not None and os.path.lexists(self.database)

    @property
    def identity(self) -> str:
        """Equal for all subdirectories and worktrees of one project."""
        return self.checkout.common_dir if self.checkout else self.root


def find_home(given: str | None = None) -> str:
    """The folder for stores, logs and user settings."""
    if chosen := given or os.environ.get("BACKSTORY_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local")
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Application Support")
    else:
        base = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(base, "backstory")


def locate(start: str | os.PathLike[str] | None = None, home: str | None = None) -> Project:
    """The project that holds `start`. No store is made."""
    home = find_home(home)
    given = start or os.environ.get("MEMORY_PROJECT_DIR") or os.getcwd()
    path = os.path.realpath(os.path.expanduser(given))
    if not os.path.isdir(path):
        raise BadInput(f"The project folder {given} does not exist. Name one that does.")
    checkout = find_checkout(path)
    if checkout and (checkout.root == path or checkout.root != _user_folder()):
        return Project(home, checkout.root, checkout, _repository_store(home, checkout))
    for folder in ancestors(path):
        store = _listed_store(home, folder)
        shared = os.path.join(folder, SHARED_FOLDER)
        shares = os.path.isdir(shared) and shared != home
        if not (store or shares):
            continue
        if folder == path or not _is_container(home, folder, shares=shares):
            return Project(home, folder, None, store)
    return Project(home, path, None, None)


def with_folder(project: Project) -> Project:
    """The same project, with its store's folder made if it had none."""
    if project.folder:
        return project
    os.makedirs(project.home, mode=0o700, exist_ok=True)
    with locked(os.path.join(project.home, "projects.lock"), wait=30):
        project = locate(project.root, project.home)  # another process may have been first
        if project.folder:
            return project
        # Keep a name that another home gave this repository, so that each home finds its own.
        name = _named_store(project.checkout.common_dir) if project.checkout else None
        if name is None or os.path.exists(os.path.join(project.home, name)):
            name = f"{STORE_PREFIX}{_slug(project.name)}_{ids.new_id()[:12]}"
        os.mkdir(os.path.join(project.home, name), mode=0o700)
        return link(project, os.path.join(project.home, name))


def link(project: Project, folder: str) -> Project:
    """Make the store in `folder` this project's own."""
    _remember_owner(folder, project.main_root, project.checkout)
    if not (project.checkout and _write_id(project.checkout, folder)):
        listing = _listing(project.home, project.main_root)
        os.makedirs(os.path.dirname(listing), mode=0o700, exist_ok=True)
        write_atomically(listing, os.path.basename(folder) + "\n")
    return project.replace(folder=folder)


def owner(folder: str) -> dict[str, str]:
    """The `root`, and with git the `git_dir` and `inode`, that a store last belonged to."""
    with suppress(ValueError):
        if isinstance(
            found := json.loads(read_small(os.path.join(folder, _OWNER_FILE)) or ""), dict
        ):
            return found
    return {}


def _user_folder() -> str:
    return os.path.realpath(os.path.expanduser("~"))


def _is_container(home: str, folder: str, *, shares: bool) -> bool:
    """The user's folder, one above it, or a parent of projects that `shares` nothing itself."""
    if folder in ancestors(_user_folder()):
        return True
    if shares:
        return False
    with suppress(OSError), os.scandir(folder) as found:
        return any(
            os.path.lexists(os.path.join(each.path, ".git")) or _listed_store(home, each.path)
            for each in islice(found, _MOST_CHILDREN)
            if each.is_dir(follow_symlinks=False) and not each.name.startswith(".")
        )
    return False


def _repository_store(home: str, checkout: Checkout) -> str | None:
    name = _named_store(checkout.common_dir)
    if name and os.path.isdir(folder := os.path.join(home, name)):
        known = owner(folder)
        if known.get("git_dir") == checkout.common_dir and known.get("inode") == _inode(
            checkout.common_dir
        ):
            return folder
        if not _is_copy(checkout, name, known):
            with suppress(OSError):  # it was moved, or its inode is not on record yet
                _remember_owner(folder, checkout.main_root, checkout)
            return folder
        with suppress(OSError):  # so that it cannot pass for the original once that has moved
            os.remove(os.path.join(checkout.common_dir, _ID_FILE))
    # The store dates from before `git init`, or the git directory could not be written.
    listed = _listed_store(home, checkout.main_root)
    if listed and _write_id(checkout, listed):
        with suppress(OSError):
            _remember_owner(listed, checkout.main_root, checkout)
            os.remove(_listing(home, checkout.main_root))
    return listed


def _is_copy(checkout: Checkout, name: str, known: dict[str, str]) -> bool:
    """Whether the store's repository is another: where it was, or renamed in the same folder."""
    previous, inode = known.get("git_dir"), known.get("inode")
    if not previous or inode == _inode(checkout.common_dir):
        return False
    if _named_store(previous) == name and not os.path.samefile(previous, checkout.common_dir):
        return True
    with suppress(OSError), os.scandir(os.path.dirname(known.get("root", ""))) as found:
        beside = (os.path.join(each.path, ".git") for each in islice(found, _MOST_CHILDREN))
        return any(_named_store(other) == name and _inode(other) == inode for other in beside)
    return False


def _inode(path: str) -> str:
    """A rename keeps it, and a copy does not."""
    status = os.stat(path)
    return f"{status.st_dev}:{status.st_ino}"


def _listed_store(home: str, root: str) -> str | None:
    if not os.path.isdir(os.path.join(home, "folders")):
        return None
    name = _store_name(_listing(home, root))
    return folder if name and os.path.isdir(folder := os.path.join(home, name)) else None


def _listing(home: str, root: str) -> str:
    return os.path.join(home, "folders", ids.derived_id(os.path.normcase(root)))


def _named_store(common_dir: str) -> str | None:
    return _store_name(os.path.join(common_dir, _ID_FILE))


def _store_name(path: str) -> str | None:
    """The name in a pointer file, if it is one of ours and so cannot lead out of the home."""
    name = (read_small(path) or "").strip()
    valid = name.startswith(STORE_PREFIX) and not name.strip(_NAME_CHARACTERS + "_")
    return name if valid else None


def _write_id(checkout: Checkout, folder: str) -> bool:
    try:
        path = os.path.join(checkout.common_dir, _ID_FILE)
        write_atomically(path, os.path.basename(folder) + "\n", mode=0o666)
    except OSError:
        return False
    return True


def _remember_owner(folder: str, root: str, checkout: Checkout | None) -> None:
    known = {"root": root}
    if checkout:
        known |= {"git_dir": checkout.common_dir, "inode": _inode(checkout.common_dir)}
    write_atomically(os.path.join(folder, _OWNER_FILE), json.dumps(known) + "\n")


def _slug(name: str) -> str:
    slug = "".join(char if char in _NAME_CHARACTERS else "-" for char in name.lower())
    return slug[:32].strip("-") or "project"
