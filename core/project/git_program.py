"""Running git, for what cannot be read from `.git`."""

from __future__ import annotations

import os
from contextlib import suppress

from ..model.errors import GitRefused

# Inside a git hook these name a repository, which need not be this one.
_FOREIGN = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR")


def ask(root: str, *arguments: str, timeout: float | None) -> str | None:
    """What git prints, or None when there is no git, it fails, or it takes too long."""
    import subprocess  # most hooks run no git, and are spared this import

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


def try_asking(root: str, *arguments: str, timeout: float | None = 5) -> str | None:
    """As `ask`, for work that goes on without the answer where git refuses the folder."""
    with suppress(GitRefused, ValueError):  # the second is for a NUL in an argument
        return ask(root, *arguments, timeout=timeout)
    return None


def ask_briefly(root: str, *arguments: str) -> str | None:
    """For a hook, which cannot wait long. Paths are taken literally."""
    return try_asking(root, "--literal-pathspecs", *arguments, timeout=0.5)


def configuration(root: str, *options: str) -> dict[str, str] | None:
    """The last value of each of git's settings, by its dotted name. None if git cannot tell."""
    listed = try_asking(root, "config", "-z", "--list", *options)
    if listed is None:
        return None
    pairs = (each.partition("\n") for each in listed.split("\0")[:-1])
    return {name: value for name, _, value in pairs}
