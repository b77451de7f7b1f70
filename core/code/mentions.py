"""The paths and identifiers that a piece of prose names. Every write passes through here."""

from __future__ import annotations

import re

from ..model.value import Value
from ..text.sentences import vocabulary

#: A name with no folder counts as a file only with one of these, unlike "e.g" or "user.name".
_FILE_ENDINGS = vocabulary(
    "py pyi js jsx mjs cjs ts tsx mts cts go rs java c h cc cpp hpp cs kt swift scala dart php "
    "rb ex exs lua zig sh ps1 sql proto vue svelte html css scss json yaml yml toml ini cfg "
    "conf xml md rst txt tf gradle lock"
)
_BARE_FILES = frozenset({"Makefile", "Dockerfile", "Gemfile", "Justfile", "Jenkinsfile"})
_EDGES = "`'\"“”‘’*<>{}"
_AFTER_PATH = r"(?<=..)(?:(?::|#L)(\d{1,9})(?:[-:]L?\d+)?|[:#]([^\W\d][\w$.]*)(?:\(\))?)$"


class Mention(Value):
    path: str
    symbol: str | None = None
    line: int | None = None


def read_mention(spec: str) -> Mention:
    """`path`, `path::Symbol` or `path:LINE`."""
    path, separator, symbol = spec.partition("::")
    if separator:
        return Mention(path.strip(), symbol.strip().removesuffix("()") or None)
    found = re.search(_AFTER_PATH, spec) if ":" in spec or "#" in spec else None
    if found is None:
        return Mention(spec)
    return Mention(spec[: found.start()], found[2], int(found[1]) if found[1] else None)


def paths_in(text: str) -> list[Mention]:
    """What could be a file of the project. Only the checkout can tell."""
    found: dict[Mention, None] = {}
    for word in text.replace("](", " ").replace("`", " ").split():
        if len(word) > 400 or "://" in word:
            continue
        word = word.lstrip(_EDGES + "([@").rstrip(_EDGES + ".,;:!?()]")
        if "." in word or "/" in word or word in _BARE_FILES:
            mention = read_mention(word.removesuffix("'s").removesuffix("’s").replace("\\", "/"))
            if "/" in mention.path.strip("/") or has_file_ending(mention.path):
                found[mention] = None
    return list(found)


def has_file_ending(path: str) -> bool:
    stem, _, ending = path.rpartition(".")
    return (bool(stem) and ending in _FILE_ENDINGS) or path in _BARE_FILES


def identifiers_in(text: str) -> list[str]:
    """Words that are written as code: quoted, called, dotted, in snake_case or in camelCase."""
    found = re.finditer(
        r"(?<![\w$/\\.-])(`?)([^\W\d][\w$]*(?:\.[^\W\d][\w$]*)*)(?![\w/\\])(\(?)", text
    )
    return list(
        dict.fromkeys(
            each[2]
            for each in found
            if (each[1] or each[3] or re.search(r"[_.]|[a-z][A-Z]", each[2]))
            and not has_file_ending(each[2])
        )
    )
