"""The repository's structure and imports, in as much detail as a token budget allows."""

from __future__ import annotations

import posixpath
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

from ..code import listing
from ..code.languages import extension_of
from ..model.drafts import Draft
from ..model.errors import BadInput
from ..model.records import Kind
from ..store.workspace import Workspace
from ..text.quoting import estimate_tokens
from .imports import Imports
from .index import PATIENT, Index, Progress, catch_up, with_index

KEY = "repository-map"
DEFAULT_BUDGET = 1000
SMALLEST_BUDGET, LARGEST_BUDGET = 50, 20_000

_NAMES_SHOWN = 4
_TESTS_WEIGHT = 0.2


class Source(NamedTuple):
    symbols: Sequence[str]
    imports: Collection[str]
    packages: Collection[str]


def draft(ws: Workspace, budget: int, progress: Progress | None = None) -> Draft:
    if not SMALLEST_BUDGET <= budget <= LARGEST_BUDGET:
        raise BadInput(f"The budget runs from {SMALLEST_BUDGET} to {LARGEST_BUDGET:,} tokens.")
    root = ws.project.root
    listed = [path for path in listing.list_files(root) if not listing.is_secret(path)]
    if not listed:
        raise BadInput(f"There are no files to map in {root}. Run this inside a project.")
    ws.create_store()

    def outlines(index: Index) -> dict[str, list[str]]:
        catch_up(index, progress)
        return index.top_level_names()

    names = with_index(ws, outlines, PATIENT)
    imports = Imports(names)
    sources = {
        path: Source(symbols, *imports.of(path, (listing.read_source(root, path) or b"").decode()))
        for path, symbols in names.items()
    }
    text = draw(ws.project.name, sources, listed, budget)
    return Draft(text, Kind.REFERENCE, KEY, "Repository map", importance=2, infer_anchors=False)


def draw(name: str, sources: Mapping[str, Source], listed: Iterable[str], budget: int) -> str:
    """Start from the top folders, and open the largest for as long as the text still fits."""
    head = _heading(name, sources, listed)

    def fits(lines: list[str]) -> bool:
        return estimate_tokens(len("\n".join(lines))) <= budget

    units = _opened("", list(sources))
    too_big: dict[str, float] = {}

    def weight(unit: str) -> float:
        return len(units[unit]) * (_TESTS_WEIGHT if listing.is_test(unit) else 1)

    while closed := [unit for unit in units if unit not in sources and unit not in too_big]:
        largest = max(closed, key=lambda unit: (weight(unit), unit))
        # Detail in a corner, while the main folder stays shut, would mislead.
        if weight(largest) < max(too_big.values(), default=0) / 4:
            break
        finer = {unit: members for unit, members in units.items() if unit != largest}
        finer |= _opened(largest, units[largest])
        if fits(head + _lines(finer, sources)):
            units = finer
        else:
            too_big[largest] = weight(largest)
    lines = head + _lines(units, sources)
    shown = len(lines)
    while not fits(
        text := lines[:shown] + ([f"… and {len(lines) - shown} more"] if shown < len(lines) else [])
    ):
        shown -= 1
    return "\n".join(text)


def _opened(unit: str, members: list[str]) -> dict[str, list[str]]:
    """A folder opens into its subfolders and `folder/*`, which opens into its files."""
    if unit.endswith("*") or len(members) == 1:
        return {path: [path] for path in members}
    units: dict[str, list[str]] = {}
    for path in members:
        name, slash, _ = path.removeprefix(unit).partition("/")
        units.setdefault(unit + (name + slash if slash else "*"), []).append(path)
    if len(units) == 1 and unit + "*" in units:
        return _opened(unit + "*", members)
    return {(held[0] if len(held) == 1 else name): held for name, held in units.items()}


def _heading(name: str, sources: Mapping[str, Source], listed: Iterable[str]) -> list[str]:
    kinds = Counter(map(extension_of, sources)).most_common(_NAMES_SHOWN)
    counted = ", ".join(f"{count:,} {extension}" for extension, count in kinds)
    with_source = {_top(path) for path in sources}
    others = sorted({_top(path) for path in listed if not path.startswith(".")} - with_source)
    packages = Counter(package for source in sources.values() for package in source.packages)
    return [
        f"Map of {name[:60]}. Source files: {counted or 'none'}.",
        *([f"Also at the top: {_some(others, 12)}."] if others else []),
        *([f"Outside packages: {_some(_commonest(packages), 12)}."] if packages else []),
    ]


def _lines(units: Mapping[str, list[str]], sources: Mapping[str, Source]) -> list[str]:
    unit_of = {path: unit for unit, members in units.items() for path in members}
    imported = Counter(target for source in sources.values() for target in source.imports)
    lines = []
    for unit, members in sorted(units.items()):
        used = Counter(unit_of[target] for path in members for target in sources[path].imports)
        del used[unit]
        if unit in sources:
            label, names = unit, list(sources[unit].symbols)
        else:
            label = f"{unit} ({len(members):,} file{'s' if len(members) > 1 else ''})"
            central = sorted(members, key=lambda path: (-imported[path], path))
            folder = posixpath.dirname(unit) + "/"
            telling = [
                path.removeprefix(folder)
                for path in central
                if sources[path].symbols and not path.endswith("__init__.py")
            ]
            names = telling[: _NAMES_SHOWN - 1]
        if names or used or unit not in sources or not unit.endswith("__init__.py"):
            uses = (
                f"imports {_some(_commonest(used), _NAMES_SHOWN - (unit not in sources))}"
                if used
                else ""
            )
            details = "; ".join(filter(None, [_some(names, _NAMES_SHOWN), uses]))
            lines.append(f"{label}: {details}" if details else label)
    return lines


def _top(path: str) -> str:
    return "".join(path.partition("/")[:2])


def _commonest(counts: Counter[str]) -> list[str]:
    return sorted(counts, key=lambda name: (-counts[name], name))


def _some(names: Sequence[str], limit: int) -> str:
    return ", ".join(names[:limit]) + (f" +{len(names) - limit}" if len(names) > limit else "")
