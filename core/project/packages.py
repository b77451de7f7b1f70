"""Where in a repository work goes on: in which package, or in another repository altogether."""

from __future__ import annotations

import os

from ..model.records import AWAY
from .git import find_checkout

_MANIFESTS = (
    "package.json", "pyproject.toml", "setup.py", "Cargo.toml", "go.mod", "pom.xml",
    "build.gradle", "build.gradle.kts", "Gemfile", "composer.json", "mix.exs", "pubspec.yaml",
    "Package.swift", "deno.json", "project.json", ".git",
)  # fmt: skip


def package_of(root: str, folder: str) -> str:
    """The innermost package below `root` that holds `folder`, with forward slashes, or ""."""
    while folder.startswith(root + os.sep):
        name = os.path.basename(folder)
        if any(os.path.exists(os.path.join(folder, m)) for m in (*_MANIFESTS, f"{name}.csproj")):
            return folder[len(root) + 1 :].replace(os.sep, "/")
        folder = os.path.dirname(folder)
    return ""


def away_in(root: str, identity: str, folder: str) -> str:
    """The place of the repository outside `root` that holds `folder`, or ""."""
    folder = os.path.realpath(folder.replace("\0", ""))
    if f"{folder}{os.sep}".startswith(root + os.sep):
        return ""
    other = find_checkout(folder)
    # The user's own folder may be a repository, and holds much that is no part of it.
    if not other or other.common_dir == identity or root.startswith(other.root + os.sep):
        return ""
    return AWAY + os.path.basename(other.main_root)


def overlap(one: str, other: str) -> bool:
    """Whether either package holds the other. "" is the whole of this repository."""
    short, long = sorted((one, other), key=len)
    return f"{long}/".startswith(f"{short}/") if short else not long.startswith(AWAY)
