"""The files that an instruction file pulls in with `@path`, as far as they are the project's."""

from __future__ import annotations

import os
import re

from ..project.files import read_small

#: Claude Code and Gemini CLI both stop after this many steps.
_DEEPEST = 5
_MOST = 100
_LONGEST_PATH = 1_000
#: Only prose is followed, so that `@.env` or a link to it never reaches memory.
_PROSE = (".md", ".mdc", ".markdown", ".mdx", ".txt")
#: Code and comments come first, so that a path inside one is passed over with it.
_TOKEN = re.compile(
    r"^[ \t>]*(`{3,}(?=[^`\n]*$)|~{3,}).*?(?:^[ \t>]*\1|\Z)|<!--.*?(?:-->|\Z)"
    r"|(?<!`)(`{1,3})(?!`)[^\n]*?(?<!`)\2(?!`)|(?<![^\s*(])@(?P<path>(?:\\ |[^\s*`])+)",
    re.MULTILINE | re.DOTALL,
)


def pulled_in(root: str, file: str, *, as_meant: bool = False) -> list[str]:
    """Their real paths from `root`, the nearest first, whether or not they exist yet.

    A host takes a full stop after a path for a part of it. With `as_meant` it is dropped.
    """
    top = os.path.join(os.path.realpath(root), "")
    waiting = [os.path.realpath(file)]
    depths = {waiting[0]: 0}
    for path in waiting:
        text = read_small(path) if depths[path] < _DEEPEST and os.path.isfile(path) else None
        for token in _TOKEN.finditer(text.lstrip("\ufeff")) if text and "@" in text else ():
            name = (token["path"] or "").replace("\\ ", " ").partition("#")[0]
            name = name.rstrip(".,;:!?)") if as_meant else name
            if not _may_be_followed(name) or len(waiting) > _MOST:
                continue
            real = os.path.realpath(os.path.join(os.path.dirname(path), name))
            if real.startswith(top) and real.lower().endswith(_PROSE) and real not in depths:
                depths[real] = depths[path] + 1
                waiting.append(real)
    return [path.removeprefix(top).replace(os.sep, "/") for path in waiting[1:]]


def _may_be_followed(name: str) -> bool:
    """On Windows, even to resolve a path with two slashes in front would call another machine."""
    is_elsewhere = name.replace("\\", "/").startswith(("~", "//"))
    is_path = name.isprintable() and len(name) < _LONGEST_PATH
    return is_path and not is_elsewhere and name.lower().endswith(_PROSE)
