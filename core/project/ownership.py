"""The pointer files that lead from a project to its store, and whether that store is its own.

A repository has a pointer in its git common directory. The home lists, by path, each folder without
git, and each repository so that a fresh clone in its place can be known.

Pointers get copied, and paths get used again. So a store keeps a record of its owner. While
nothing has changed, comparing with it costs one small read and a `stat` or two.

The store keeps a hard link to the repository's id file and counts its links, so a copy is known as
one wherever the original has moved. Across disks a copy is told by its inode. A folder without git
is known by its creation time, or by its path alone where the file system keeps none. A new project
at an old one's path starts empty, and the old store stays.
"""

from __future__ import annotations

import json
import os
import sys
from contextlib import suppress
from itertools import islice

from ..model import ids
from .files import read_small, write_atomically
from .git_program import configuration, try_asking

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .git import Checkout


STORE_PREFIX = "proj_"
NAME_CHARACTERS = "abcdefghijklmnopqrstuvwxyz0123456789-"
#: The home's lists. The last holds stores that were kept from a newcomer, until it is told.
FOLDERS, REPOSITORIES, WITHHELD = "folders", "repositories", "withheld"

_CURRENT_FOLDER, _WANT_BIRTH = -100, 0x800
_STATX_SIZE, _BIRTH_AT = 256, 80

#: Entries of a folder that are looked at, for other projects beside or beneath one.
MOST_CHILDREN = 500
_RECORD = "project.json"
#: A hard link to the repository's id file. Its count of links says whether that still exists,
#: wherever it has moved.
_WITNESS = "project.witness"
#: Stands for the remotes where git could not list them. No other repository has it in common.
_UNKNOWN = "unknown"


def id_file(common_dir: str) -> str:
    return os.path.join(common_dir, "backstory-id")


def named_store(common_dir: str) -> str | None:
    return _store_name(id_file(common_dir))


def write_id(common_dir: str, folder: str) -> bool:
    try:
        write_atomically(id_file(common_dir), os.path.basename(folder) + "\n", mode=0o666)
    except OSError:
        return False
    return True


def listed(home: str, among: str, root: str) -> str | None:
    """The folder of the store that is listed for this path."""
    if not os.path.isdir(os.path.join(home, among)):
        return None
    name = _store_name(_entry(home, among, root))
    return folder if name and os.path.isdir(folder := os.path.join(home, name)) else None


def enlist(folder: str, among: str, root: str) -> None:
    home, name = os.path.split(folder)
    os.makedirs(os.path.join(home, among), mode=0o700, exist_ok=True)
    write_atomically(_entry(home, among, root), name + "\n")


def unlist(home: str, among: str, root: str) -> None:
    with suppress(OSError):
        os.remove(_entry(home, among, root))


def _entry(home: str, among: str, root: str) -> str:
    return os.path.join(home, among, ids.derived_id(os.path.normcase(root)))


def _store_name(path: str) -> str | None:
    """The name in a pointer file, if it is one of ours and so cannot lead out of the home."""
    name = (read_small(path) or "").strip()
    valid = name.startswith(STORE_PREFIX) and not name.strip(NAME_CHARACTERS + "_")
    return name if valid else None


def birth(path: str) -> str:
    """When a folder was made, or "" where the system or the file system does not keep that."""
    if sys.platform != "linux":
        status = os.stat(path)
        made = status.st_ctime if sys.platform == "win32" else ""
        return str(getattr(status, "st_birthtime", made))
    with suppress(ImportError, AttributeError):  # Python has no call for it, nor has an old libc
        import ctypes

        answer = ctypes.create_string_buffer(_STATX_SIZE)
        failed = ctypes.CDLL(None).statx(_CURRENT_FOLDER, os.fsencode(path), 0, _WANT_BIRTH, answer)
        if not failed and int.from_bytes(answer.raw[:4], sys.byteorder) & _WANT_BIRTH:
            return answer.raw[_BIRTH_AT : _BIRTH_AT + 12].hex()
    return ""


def record(folder: str) -> dict[str, str]:
    """What was last known of the store's owner, such as its `root` and its `git_dir`."""
    with suppress(ValueError):
        found = json.loads(read_small(os.path.join(folder, _RECORD)) or "")
        if isinstance(found, dict):
            return {name: value for name, value in found.items() if isinstance(value, str)}
    return {}


def give(folder: str, root: str, checkout: Checkout | None) -> None:
    """Make the store in `folder` that of the project at `root`."""
    if checkout and write_id(checkout.common_dir, folder):
        _remember_repository(folder, checkout)
        unlist(os.path.dirname(folder), FOLDERS, root)
    else:
        _remember_folder(folder, root)
        enlist(folder, FOLDERS, root)


def folder_store(home: str, root: str) -> str | None:
    """The store listed for this path, unless the folder there now is another."""
    if not (folder := listed(home, FOLDERS, root)):
        return None
    known = record(folder)
    if known.get("changed") == _changed(root):
        return folder

    # A store that was made anew as well came with its project, out of a backup or an image.
    if known.get("born") and known["born"] != birth(root) and known.get("store") == birth(folder):
        _withhold(folder, root, FOLDERS)
        return None
    with suppress(OSError):
        _remember_folder(folder, root)
    return folder


def repository_store(home: str, checkout: Checkout) -> str | None:
    name, root = named_store(checkout.common_dir), checkout.main_root
    if name and os.path.isdir(folder := os.path.join(home, name)) and _owns(checkout, folder):
        return folder
    # The store dates from before `git init`, or the git directory could not be written.
    found = folder_store(home, root) or (None if name else _earlier_clones(home, checkout))
    if found and os.access(checkout.common_dir, os.W_OK):
        with suppress(OSError):
            give(found, root, checkout)
    return found


def notice(home: str, root: str, checkout: Checkout | None) -> str | None:
    """A line for a project that may expect a memory which it was not given."""
    if folder := listed(home, WITHHELD, root):
        unlist(home, WITHHELD, root)
        return (
            "Backstory: this seems to be a new project, so it has a new memory. If it is the one "
            f'that was at {record(folder).get("root", root)}, run "backstory projects link '
            f'{os.path.basename(folder)}".'
        )
    name = checkout and named_store(checkout.common_dir)
    if name and not os.path.isdir(os.path.join(home, name)):
        return (
            f"Backstory: this repository's memory, {name}, is not in {home}, so it starts empty. "
            "If it is elsewhere, set BACKSTORY_HOME."
        )
    return None


def _owns(checkout: Checkout, folder: str) -> bool:
    """Whether a repository that names this store is its owner, and no copy of it."""
    known, here = record(folder), checkout.common_dir
    in_place, inode = known.get("git_dir") == here, _inode(here)
    # A disk can come back from a restart under another number.
    was = known.get("inode", "")
    same = was == inode or (in_place and was.partition(":")[2] == inode.partition(":")[2])
    if same and in_place and _is_up_to_date(known, checkout):
        return True
    if not same and known.get("git_dir"):
        lives = _lives_elsewhere(folder, known, here)
        # With nothing to say where the original is: a move within a disk keeps the inode.
        if lives or (lives is None and not in_place and _on_one_disk(known, here)):
            with suppress(OSError):  # so that it cannot pass for the original later
                os.remove(id_file(here))
            if not os.path.isdir(known["git_dir"]):  # it may be meant to take its place
                _withhold(folder, checkout.main_root, REPOSITORIES)
            return False
    with suppress(OSError):
        _remember_repository(folder, checkout)
    return True


def _earlier_clones(home: str, checkout: Checkout) -> str | None:
    """The store of a deleted repository at this path, if this is a clone of the same one."""
    root, here = checkout.main_root, checkout.common_dir
    if not (folder := listed(home, REPOSITORIES, root)):
        return None
    known = record(folder)
    if known.get("git_dir") != here:  # the store has followed its repository elsewhere
        unlist(home, REPOSITORIES, root)
    elif not _lives_elsewhere(folder, known, here) and _is_clone(checkout, known):
        return folder
    else:
        _withhold(folder, root, REPOSITORIES)
    return None


def _is_clone(checkout: Checkout, known: dict[str, str]) -> bool:
    """It has a remote in common, or, where the old one had none, that one's commit."""
    remotes = _remotes(checkout) - {_UNKNOWN}
    if known.get("remotes") or not (remotes and known.get("commit", "").isalnum()):
        return not remotes.isdisjoint(known.get("remotes", "").split())
    # A partial clone would try to fetch what it lacks.
    question = ("-c", "protocol.allow=never", "cat-file", "-e", known["commit"])
    return try_asking(checkout.root, *question) is not None


def _lives_elsewhere(folder: str, known: dict[str, str], here: str) -> bool | None:
    """Whether the store's repository still exists, other than `here`. None if nothing tells."""
    name, previous = os.path.basename(folder), known["git_dir"]
    if named_store(previous) == name and not os.path.samefile(previous, here):
        return True
    with suppress(OSError):
        witness = os.stat(os.path.join(folder, _WITNESS))
        if str(witness.st_ino) == known.get("witness"):
            ours = 0
            with suppress(OSError):
                ours = os.path.samestat(witness, os.stat(id_file(here)))
            return witness.st_nlink - ours > 1
    with suppress(OSError), os.scandir(os.path.dirname(known.get("root", ""))) as found:
        for other in (os.path.join(each.path, ".git") for each in islice(found, MOST_CHILDREN)):
            if named_store(other) == name and _inode(other) == known.get("inode"):
                return True
    return None


def _withhold(folder: str, root: str, among: str) -> None:
    """The store stays as it is, for `projects link`."""
    with suppress(OSError):
        enlist(folder, WITHHELD, root)
    unlist(os.path.dirname(folder), among, root)


def _is_up_to_date(known: dict[str, str], checkout: Checkout) -> bool:
    """Remotes and a first commit come after `git init`, and a later clone is known by them."""
    if known.get("config") != _changed(os.path.join(checkout.common_dir, "config")):
        return False
    if known.get("commit") and known.get("remotes") != _UNKNOWN:
        return True
    return known.get("commit", "") == (checkout.commit() or "")


def _remember_repository(folder: str, checkout: Checkout) -> None:
    here, witness = checkout.common_dir, os.path.join(folder, _WITNESS)
    known = {
        "root": checkout.main_root,
        "git_dir": here,
        "inode": _inode(here),
        "config": _changed(os.path.join(here, "config")),
        "remotes": " ".join(sorted(_remotes(checkout))),
        "commit": checkout.commit() or "",
    }
    with suppress(FileNotFoundError):
        os.remove(witness)
    with suppress(OSError):  # the store is on another disk, or another process was first
        os.link(id_file(here), witness)
    with suppress(OSError):
        known["witness"] = str(os.stat(witness).st_ino)
    _write(folder, known)
    if listed(os.path.dirname(folder), REPOSITORIES, known["root"]) != folder:
        enlist(folder, REPOSITORIES, known["root"])


def _remember_folder(folder: str, root: str) -> None:
    known = {"root": root, "changed": _changed(root), "born": birth(root), "store": birth(folder)}
    # A folder's time moves with every file made in it, which is too often to wait for the disk.
    _write(folder, known, durable=record(folder).get("born") != known["born"])


def _write(folder: str, known: dict[str, str], *, durable: bool = True) -> None:
    write_atomically(os.path.join(folder, _RECORD), json.dumps(known) + "\n", durable=durable)


def _remotes(checkout: Checkout) -> set[str]:
    """Hashes, since an address may hold a password. SSH and HTTPS spell one remote alike."""

    def place(url: str) -> str:
        host_and_path = url.rpartition("://")[2].rpartition("@")[2].replace(":", "/")
        return host_and_path.rstrip("/").removesuffix(".git").rstrip("/")

    # Git reads a file that it is given even in a folder where it refuses to work.
    found = configuration(checkout.root, "--file", os.path.join(checkout.common_dir, "config"))
    if found is None:
        return {_UNKNOWN}
    urls = {
        name: url
        for name, url in found.items()
        if name.startswith("remote.") and name.endswith(".url")
    }
    # Two projects made from one template may both keep it as a second remote.
    chosen = [urls["remote.origin.url"]] if "remote.origin.url" in urls else urls.values()
    return {ids.derived_id(place(url)) for url in chosen}


def _inode(path: str) -> str:
    """A rename keeps it, and a copy does not."""
    status = os.stat(path)
    return f"{status.st_dev}:{status.st_ino}"


def _on_one_disk(known: dict[str, str], path: str) -> bool:
    return known.get("inode", "").startswith(f"{os.stat(path).st_dev}:")


def _changed(path: str) -> str:
    with suppress(OSError):
        status = os.stat(path)
        return f"{status.st_ino}:{status.st_ctime_ns}:{status.st_mtime_ns}"
    return ""
