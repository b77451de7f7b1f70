"""What has become of a checkout's work, as git tells it."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .git import Checkout


def uncommitted(checkout: Checkout, paths: Sequence[str]) -> list[str]:
    """Those of `paths` that have changes to commit. An ignored file has none."""
    if not paths:
        return []
    listed = _ask(checkout, "status", "--porcelain", "-z", "-uall", "--no-renames", "--", *paths)
    dirty = {line[3:] for line in (listed or "").split("\0")}
    return [path for path in paths if path in dirty]


def committed(checkout: Checkout, commit: str, tip: str, folder: str) -> set[str] | None:
    """The files in `folder` that differ between two commits, or None if git cannot tell."""
    options = ("--name-only", "-z", "--no-renames", "--end-of-options")
    listed = _ask(checkout, "diff-tree", "-r", *options, commit, tip, "--", folder or ".")
    return None if listed is None else set(filter(None, listed.split("\0")))


def _ask(checkout: Checkout, *arguments: str) -> str | None:
    from .git_program import ask_briefly

    return ask_briefly(checkout.root, *arguments)
