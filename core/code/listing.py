"""Which files a checkout holds, which of them may be read, and their text."""

from __future__ import annotations

import os
import posixpath
import re
import time
from typing import TYPE_CHECKING

from ..project.decoding import decode
from ..project.git_program import try_asking
from ..project.paths import read_bytes
from ..text.sentences import vocabulary
from .languages import EXTENSIONS, extension_of

if TYPE_CHECKING:
    from pathspec import GitIgnoreSpec


_NOT_OURS = vocabulary(
    ".git .hg .svn .backstory node_modules bower_components site-packages __pycache__ .venv "
    ".tox .nox .mypy_cache .pytest_cache .ruff_cache .next .nuxt .gradle"
)
#: Left out only where git cannot say whether they are the project's own.
_USUAL_OUTPUT = frozenset({"build", "dist", "target", "venv"})
_SOURCE = EXTENSIONS | vocabulary(
    ".c .h .cc .cpp .cxx .hpp .cs .kt .swift .scala .dart .php .m .mm .rb .pl .ex .exs .lua "
    ".zig .groovy .sh .bash .ps1 .sql .proto .vue .svelte"
)
_SECRET = (
    r"(?:^|/)(?:\.env(?!\.(?:example|sample|template)$)(?:\.[^/]*)?|\.envrc|\.n(?:et|pm)rc"
    r"|\.pypirc|\.htpasswd|id_(?:rsa|dsa|ecdsa|ed25519)|credentials"
    r"|\.?(?:secrets?|credentials)\.(?:json|ya?ml|toml|ini|txt|sh)|secrets\.(?:py|[jt]s)"
    r"|[^/]*\.(?:pem|key|p12|pfx|jks|keystore|tfvars|env))$|(?:^|/)\.(?:ssh|aws|gnupg|secrets)/"
)
_GENERATED_NAME = (
    r"(?:[.-]min\.js|\.bundle\.js|_pb2(?:_grpc)?\.pyi?|\.pb(?:\.gw)?\.go|[._]generated\.\w+)$"
    r"|(?:^|/)(?:vendor|__generated__)/|^dist/"
)
_GENERATED_HEADER = (
    rb"(?im)^\W*(?:@generated\b|.*\bgenerated\b.*\bdo not (?:edit|modify)"
    rb"|.*\bdo not (?:edit|modify)\b.*generated\b|(?:this file (?:is|was) )?auto-?generated\b)"
)


def list_files(root: str, deadline: float | None = None) -> list[str]:
    """Every file that is not ignored. Some may be deleted and not yet staged.

    Raises TimeoutError at `deadline`, a `time.monotonic()` value: half a list would pass for
    deletions.
    """
    paths = _ask_git(root, deadline) if os.path.exists(f"{root}/.git") else None
    if paths is None:
        paths = _walk(root, deadline)
    return [path for path in paths if _NOT_OURS.isdisjoint(path.split("/"))]


def rest_after(seconds: float) -> float:
    """How long to wait before listing a tree again, so that a huge one takes 5% of the time."""
    return 0.0 if seconds < 0.25 else 20 * seconds


def is_secret(path: str) -> bool:
    return re.search(_SECRET, path.lower()) is not None


def is_source(path: str) -> bool:
    """Whether the name is that of a program's source, written by hand and safe to index."""
    if extension_of(path) not in _SOURCE:
        return False
    return not is_secret(path) and re.search(_GENERATED_NAME, path) is None


def is_test(path: str) -> bool:
    *folders, name = path.split("/")
    in_tests = not {"tests", "__tests__", "testdata"}.isdisjoint(folders) or folders[:1] == ["test"]
    return in_tests or re.search(r"^test_|_test\.|\.(test|spec)\.|Tests?\.java$", name) is not None


def read_source(root: str, path: str) -> bytes | None:
    """The text of a file worth indexing: not a link, binary, huge, minified or generated."""
    raw = read_bytes(root, path)
    text = as_text(raw) if raw is not None else None
    if text is None or len(text) > 5000 + 300 * text.count(b"\n"):
        return None
    head = text[:600]
    return None if b"enerated" in head.lower() and re.search(_GENERATED_HEADER, head) else text


def as_text(raw: bytes) -> bytes | None:
    """UTF-8 with plain line ends, however the file was saved. None for a binary file."""
    if not raw.isascii():
        raw = decode(raw).text.encode()
    if b"\0" in raw[:8000]:
        return None
    return raw.replace(b"\r\n", b"\n").replace(b"\r", b"\n")


def _ask_git(root: str, deadline: float | None) -> list[str] | None:
    left = None if deadline is None else max(deadline - time.monotonic(), 0)
    listed = try_asking(root, "ls-files", "-zco", "--exclude-standard", timeout=left)
    if listed is None:
        return None
    names = dict.fromkeys(os.fsencode(listed).decode("utf-8", "replace").split("\0"))
    return [name for name in names if name and not name.endswith("/")]


def _walk(root: str, deadline: float | None) -> list[str]:
    found: list[str] = []
    pending: list[tuple[str, list[tuple[str, GitIgnoreSpec]]]] = [("", [])]
    while pending:
        if deadline is not None and time.monotonic() > deadline:
            raise TimeoutError
        folder, rules = pending.pop()
        entries = _entries(posixpath.join(root, folder))
        if folder and ("pyvenv.cfg" in entries or ".git" in entries):
            continue
        if ".gitignore" in entries:
            rules = [(folder, _rules(root, folder + ".gitignore")), *rules]
        for name, is_folder in entries.items():
            path = f"{folder}{name}/" if is_folder else folder + name
            if _is_ignored(path, rules):
                continue
            if not is_folder:
                found.append(path)
            elif name not in _NOT_OURS and name not in _USUAL_OUTPUT:
                pending.append((path, rules))
    return sorted(found)


def _entries(folder: str) -> dict[str, bool]:
    """Whether each name is a folder. Names that are not valid Unicode cannot be stored."""
    try:
        with os.scandir(folder) as entries:
            named = (entry for entry in entries if entry.name.isprintable())
            return {entry.name: entry.is_dir(follow_symlinks=False) for entry in named}
    except OSError:
        return {}


def _rules(root: str, path: str) -> GitIgnoreSpec:
    from pathspec import GitIgnoreSpec

    rules = GitIgnoreSpec.from_lines([])
    text = as_text(read_bytes(root, path) or b"") or b""
    for line in text.decode().split("\n"):
        try:
            rules += GitIgnoreSpec.from_lines([line])
        except (ValueError, re.error):
            continue  # git, too, passes over a pattern that it cannot read
    return rules


def _is_ignored(path: str, rules: list[tuple[str, GitIgnoreSpec]]) -> bool:
    for folder, spec in rules:  # the nearest .gitignore that has an opinion decides
        ignored = spec.check_file(path.removeprefix(folder)).include
        if ignored is not None:
            return ignored
    return False
