"""Real technical prose that every machine has: the standard library's docstrings."""

from __future__ import annotations

import ast
import functools
import random
import re
import sysconfig
import warnings
from collections.abc import Iterator
from pathlib import Path

_DOCUMENTED = (ast.Module, ast.ClassDef, ast.FunctionDef)
_NOT_LIBRARY = {"test", "tests", "site-packages", "idle_test"}


@functools.cache
def sentences() -> list[str]:
    """In reading order, so that neighbours are about one subject."""
    library = Path(sysconfig.get_path("stdlib"))
    files = (
        f for f in library.rglob("*.py") if not _NOT_LIBRARY & set(f.relative_to(library).parts)
    )
    return list(dict.fromkeys(text for file in sorted(files) for text in _sentences_in(file)))


def _sentences_in(file: Path) -> Iterator[str]:
    with warnings.catch_warnings(action="ignore"):
        tree = ast.parse(file.read_bytes())
    for node in ast.walk(tree):
        docstring = ast.get_docstring(node) if isinstance(node, _DOCUMENTED) else None
        for text in re.split(r"(?<=\.) ", " ".join((docstring or "").split())):
            if 6 <= text.count(" ") <= 40 and text[0].isupper() and ">>>" not in text:
                yield text


def memory(chance: random.Random) -> str:
    """Two sentences, about 30 words."""
    return " ".join(chance.sample(sentences(), 2))


def passage(chance: random.Random, words: int) -> str:
    start = chance.randrange(len(sentences()) - words)
    return " ".join(" ".join(sentences()[start : start + words]).split()[:words])
