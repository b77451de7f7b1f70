"""Running git, for what cannot be read from `.git`."""

from __future__ import annotations

import os
import subprocess
from contextlib import suppress

from ..model.errors import GitRefused

TYPE_CHECKING = False
if TYPE_CHECKING:
    from .git import Checkout


# Inside a git hook these name a repository, which need not be this one.
_FOREIGN = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")

_MOST_COMMITS = "--max-count=500"
#: A shorter subject, such as "wip", could be anybody's.
_TELLING = 12


def ask_briefly(root: str, *arguments: str) -> str | None:
    """For a hook, which goes on without the answer. Paths are taken literally."""
    with suppress(GitRefused, ValueError):
        return ask(root, "--literal-pathspecs", *arguments, timeout=0.5)
    return None


def ask(root: str, *arguments: str, timeout: float) -> str | None:
    """What git prints, or None when there is no git, it fails, or it takes too long."""
    try:
        done = subprocess.run(
            ["git", "--no-optional-locks", "-c", "core.fsmonitor=false", *arguments],
            cwd=root,
            env={name: value for name, value in os.environ.items() if name not in _FOREIGN},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=timeout,
            check=False,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    # The setting's name is the one part of the message that no translation changes.
    if done.returncode and b"safe.directory" in done.stderr:
        raise GitRefused(
            f"Git refuses to work in {root}, which belongs to another user. If you trust it, "
            'add it with "git config --global --add safe.directory".'
        )
    return None if done.returncode else os.fsdecode(done.stdout)


def is_merged(checkout: Checkout, tip: str, into: str) -> bool:
    """False also where git cannot tell."""

    def git(*arguments: str) -> str:
        return ask_briefly(checkout.root, *arguments) or ""

    base = git("merge-base", "--end-of-options", tip, into).strip()
    if base in ("", tip, into):
        return base == tip
    raw = ("--raw", "--no-abbrev", "--no-renames")
    theirs = _versions(git("diff-tree", "-r", *raw, base, tip))
    since = git("log", _MOST_COMMITS, "--format=%B", *raw, f"{base}..{into}")
    # A squash leaves the same files, except those that both sides changed.
    if len(theirs & _versions(since)) * 2 > len(theirs):
        return True
    subjects = git("log", _MOST_COMMITS, "--no-merges", "--format=%s", f"{base}..{tip}")
    telling = [subject for subject in subjects.splitlines() if len(subject) >= _TELLING]
    if telling and all(subject in since for subject in telling):
        return True
    paths = [path for _blob, path in theirs]
    if not paths or len(paths) > 50:
        return False
    wanted = _added(git("diff-tree", "-r", "-p", "-U0", base, tip))
    found = _added(git("diff-tree", "-r", "-p", "-U0", base, into, "--", *paths))
    return bool(wanted) and wanted <= found


def _versions(raw: str) -> set[tuple[str, str]]:
    """The blob and the path of each change in git's raw format."""
    rows = (line.partition("\t") for line in raw.splitlines() if line.startswith(":"))
    return {(about.split()[3], path) for about, _, path in rows if len(about.split()) == 5}


def _added(patch: str) -> set[str]:
    return {line for line in patch.splitlines() if line.startswith("+")}
