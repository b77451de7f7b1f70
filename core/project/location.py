"""Which project a folder belongs to, and where its store, the person's and those of links are.

A store's folder has a random name, and `ownership` finds the one that belongs to a project.

Personal and linked memory are each described as a `Project` too, so that all code which reads or
writes a store works on them.
"""

from __future__ import annotations

import os
from contextlib import suppress
from itertools import islice

from ..model import ids
from ..model.errors import BadInput
from ..model.records import Scope
from ..model.value import Value
from . import ownership
from .files import locked, read_small, write_atomically
from .git import Checkout, ancestors, find_checkout
from .home import find_home
from .packages import package_of

SHARED_FOLDER = ".backstory"
#: Beside the store: the offer that the next session's start is to make.
OFFER = "offer"
DATABASE = "memory.db"
BACKUPS = "backups"
STORE_PREFIX = ownership.STORE_PREFIX

#: One path a line, in the project's private folder. It is no setting, so no commit can add one.
_LINKS = "links"


class Project(Value):
    home: str
    root: str  #: this checkout, or the project's folder without git
    checkout: Checkout | None
    folder: str | None  #: holds the store, logs and private settings; None until one is made
    scope: Scope = Scope.PROJECT
    files: str | None = None  #: a folder of the person's that stands in for `.backstory/`
    package: str = ""  #: the one that the work is in, where a repository holds several
    away: str = ""  #: the place of another repository, into which the session has moved

    def place(self, path: str) -> str:
        """Where a shared file is. Its `path` starts at the checkout, and has forward slashes."""
        top, *rest = path.split("/")
        return os.path.join(self.files or os.path.join(self.root, top), *rest)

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


def locate(start: str | os.PathLike[str] | None = None, home: str | None = None) -> Project:
    """The project that holds `start`. No store is made."""
    home = find_home(home)
    given = start or os.environ.get("MEMORY_PROJECT_DIR") or os.getcwd()
    path = os.path.realpath(os.path.expanduser(given))
    if not os.path.isdir(path):
        raise BadInput(f"The project folder {given} does not exist. Name one that does.")
    checkout = find_checkout(path)
    if checkout and (checkout.root == path or checkout.root != _user_folder()):
        store, package = ownership.repository_store(home, checkout), package_of(checkout.root, path)
        return Project(home, checkout.root, checkout, store, package=package)
    for folder in ancestors(path):
        store = ownership.folder_store(home, folder)
        shared = os.path.join(folder, SHARED_FOLDER)
        shares = os.path.isdir(shared) and shared != home
        if not (store or shares):
            continue
        if folder == path or not _is_container(home, folder, shares=shares):
            return Project(home, folder, None, store)
    return Project(home, path, None, None)


def with_folder(project: Project) -> Project:
    """The same project, with its store's folder made if it had none."""
    if project.folder and project.scope is Scope.PROJECT:
        return project
    os.makedirs(project.home, mode=0o700, exist_ok=True)
    if project.folder:
        os.makedirs(project.folder, mode=0o700, exist_ok=True)
        return project
    with locked(os.path.join(project.home, "projects.lock"), wait=30):
        # Another process may have been first.
        project = locate(project.root, project.home).replace(
            package=project.package, away=project.away
        )
        if project.folder:
            return project
        # Keep a name that another home gave this repository, so that each home finds its own.
        name = ownership.named_store(project.checkout.common_dir) if project.checkout else None
        if name is None or os.path.exists(os.path.join(project.home, name)):
            name = f"{STORE_PREFIX}{_slug(project.name)}_{ids.new_id()[:12]}"
        os.mkdir(folder := os.path.join(project.home, name), mode=0o700)
        ownership.give(folder, project.main_root, project.checkout)
        return project.replace(folder=folder)


def link(project: Project, folder: str) -> Project:
    """Make the store in `folder` this project's own."""
    ownership.give(folder, project.main_root, project.checkout)
    ownership.unlist(project.home, ownership.WITHHELD, project.main_root)
    return project.replace(folder=folder)


def of_store(folder: str) -> Project:
    """Enough of a project to open the store in `folder`, wherever its checkout now is."""
    return Project(
        os.path.dirname(folder), ownership.record(folder).get("root", folder), None, folder
    )


def personal(home: str, files: str = "") -> Project:
    """`files` is the `personal_folder` setting."""
    folder = os.path.join(os.path.realpath(home), "personal")
    named = os.path.realpath(os.path.expanduser(files)) if files else None
    return Project(home, folder, None, folder, Scope.PERSONAL, named)


def has_personal(home: str) -> bool:
    return os.path.isdir(os.path.join(home, "personal"))


def linked(home: str, root: str) -> Project:
    """Its store is a cache of that checkout's shared files, apart from the checkout's own store."""
    folder = os.path.join(home, "linked", ids.derived_id(root))
    return Project(home, root, None, folder, Scope.LINKED)


def links(folder: str | None) -> list[str]:
    """The checkouts that the project with this store's folder reads."""
    text = read_small(os.path.join(folder, _LINKS)) if folder else None
    return [line for line in (text or "").split("\n") if line]


def set_links(folder: str, roots: list[str]) -> None:
    write_atomically(os.path.join(folder, _LINKS), "".join(f"{root}\n" for root in roots))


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
            os.path.lexists(os.path.join(each.path, ".git"))
            or ownership.listed(home, ownership.FOLDERS, each.path)
            for each in islice(found, ownership.MOST_CHILDREN)
            if each.is_dir(follow_symlinks=False) and not each.name.startswith(".")
        )
    return False


def _slug(name: str) -> str:
    slug = "".join(char if char in ownership.NAME_CHARACTERS else "-" for char in name.lower())
    return slug[:32].strip("-") or "project"
