"""Which of a project's files each source file imports, and which outside packages."""

from __future__ import annotations

import posixpath
import re
import sys
from collections.abc import Iterable, Iterator

from ..code.languages import family_of

_STANDARD = frozenset(sys.stdlib_module_names) | {"std", "core", "alloc", "java", "javax"}
#: File names that stand for their folder.
_ENTRY_POINTS = ("__init__", "index", "mod", "lib")


class Imports:
    """Resolves import statements against a list of source files."""

    def __init__(self, sources: Iterable[str]) -> None:
        #: By family and by every ending of a module's path, since source roots are not declared.
        self._modules: dict[tuple[str, str], list[str]] = {}
        for path in sorted(sources):
            parts = _module_of(path).split("/")
            endings = {"/".join(parts[start:]) for start in range(len(parts))}
            for name in endings | {"/" + "/".join(parts)}:
                self._modules.setdefault((family_of(path), name), []).append(path)

    def of(self, path: str, text: str) -> tuple[set[str], set[str]]:
        """The project's files and the outside packages that this file imports."""
        family = family_of(path)
        inside, outside = set(), set()
        for package, spellings in _READERS[family](path, text) if family in _READERS else ():
            known = next(filter(None, (self._modules.get((family, s)) for s in spellings)), None)
            if known:
                inside.add(max(known, key=lambda other: len(posixpath.commonpath([path, other]))))
            elif package and package not in _STANDARD:
                outside.add(package)
        return inside - {path}, outside


def _module_of(path: str) -> str:
    folder, name = posixpath.split(posixpath.splitext(path)[0])
    return folder if name in _ENTRY_POINTS or path.endswith(".go") else posixpath.join(folder, name)


def _from_root(path: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join("/" + posixpath.dirname(path), relative))


#: For each import: its outside package if it is not the project's, and the modules it may mean.
Found = Iterator[tuple[str | None, list[str]]]


def _python(path: str, text: str) -> Found:
    statement = (
        r"(?m)^[ \t]*(?:from (\.*)([\w.]*) import (\([^)]*\)|.*)|import ([\w., ]+?)[ \t]*(?:#.*)?$)"
    )
    for dots, source, names, plain in re.findall(statement, text):
        for name in re.findall(r"(?:^|[,(])\s*([\w.*]+)", plain or names):
            module = f"{source}.{name}".strip(".").replace(".", "/")
            spellings = [module, posixpath.dirname(module)]
            package = module.partition("/")[0]
            if dots:
                up = "../" * (len(dots) - 1)
                yield None, [_from_root(path, up + spelling) for spelling in spellings]
            else:
                nested = [] if package in _STANDARD else spellings
                yield (
                    package,
                    ["/" + each for each in spellings if each] + list(filter(None, nested)),
                )


def _javascript(path: str, text: str) -> Found:
    for name in re.findall(r"""(?:\bfrom|\bimport|\brequire)\s*\(?\s*["']([^"'\s]+)["']""", text):
        bare = re.sub(r"\.[cm]?[jt]sx?$", "", name).removesuffix("/index")
        if name.startswith("."):
            yield None, [_from_root(path, bare)]
        elif name.startswith(("@/", "~/")):
            yield None, [bare[2:]]
        elif not name.startswith("node:"):
            yield "/".join(name.split("/")[: 1 + name.startswith("@")]), []


def _go(_path: str, text: str) -> Found:
    for block in re.findall(r"(?m)^import\s*(\([^)]*\)|.*)", text):
        for name in re.findall(r'"([^"\s]+)"', block):
            parts = name.split("/")
            hosted = "." in parts[0]
            endings = ["/" + "/".join(parts[start:]) for start in range(1, len(parts))]
            yield "/".join(parts[:3]) if hosted else None, endings


def _rust(path: str, text: str) -> Found:
    module = _module_of(path)
    crate = module.rpartition("src")[0] + "src" if "src" in module.split("/") else ""
    starts = {"crate": crate, "self": module, "super": posixpath.dirname(module)}
    for used, declared in re.findall(r"(?m)^\s*(?:pub\S* )?(?:use ([\w:]+)|mod (\w+);)", text):
        first, *rest = (used or f"self::{declared}").strip(":").split("::")
        base = starts.get(first)
        parts = [first, *rest] if base is None else rest
        folder = "/" + (module if base is None else base)
        spellings = [posixpath.join(folder, *parts[:end]) for end in range(len(parts), 0, -1)]
        yield first if base is None and first.islower() else None, spellings


def _java(_path: str, text: str) -> Found:
    for name in re.findall(r"(?m)^import (?:static )?([\w.]+)", text):
        parts = name.strip(".").split(".")
        package = parts[0] if parts[0] in _STANDARD else ".".join(parts[:2])
        yield package, ["/".join(parts), "/".join(parts[:-1])]


_READERS = {"python": _python, "javascript": _javascript, "go": _go, "rust": _rust, "java": _java}
