"""Whether work has since been committed or merged, as git tells it."""

from __future__ import annotations

from .git_program import ask_briefly

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from .git import Checkout

_MOST_COMMITS = "--max-count=500"
#: A shorter subject, such as "wip", could be anybody's.
_TELLING = 12


def uncommitted(checkout: Checkout, paths: Sequence[str]) -> list[str]:
    """Those of `paths` that have changes to commit. An ignored file has none."""
    if not paths:
        return []
    listed = ask_briefly(
        checkout.root, "status", "--porcelain", "-z", "-uall", "--no-renames", "--", *paths
    )
    dirty = {line[3:] for line in (listed or "").split("\0")}
    return [path for path in paths if path in dirty]


def committed(checkout: Checkout, commit: str, tip: str, folder: str) -> set[str] | None:
    """The files in `folder` that differ between two commits, or None if git cannot tell."""
    options = ("--name-only", "-z", "--no-renames", "--end-of-options")
    listed = ask_briefly(
        checkout.root, "diff-tree", "-r", *options, commit, tip, "--", folder or "."
    )
    return None if listed is None else set(filter(None, listed.split("\0")))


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
