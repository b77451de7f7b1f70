"""Finding cited code again from its anchor alone: in place, renamed, moved, changed or gone."""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import islice

from core.code import paths
from core.code.checkout import Checkout, SourceFile
from core.code.fingerprints import (
    LARGE,
    MAX_TWINS,
    PRESENCE,
    TINY,
    Fingerprint,
    digest,
    place_mark,
    read_fingerprint,
    word_marks,
)
from core.code.outline import short_name
from core.code.sightings import Condition, Sighting
from core.records import Anchor

#: In a larger family of files, a search reads the nearest and the newest this many.
FILES_SEARCHED = 2000
#: The share of its words that code must keep to be the same code, changed.
_RESEMBLANCE = 0.7


def take_fingerprint(checkout: Checkout, path: str, symbol: str | None) -> str:
    """Of a file or symbol that exists."""
    file = checkout.file(path)
    if file is None:
        return PRESENCE
    mark = file.fingerprint(symbol)
    anchor = Anchor(path, symbol)
    others = heapq.nsmallest(FILES_SEARCHED, checkout.family(path), key=_distance_from(path))
    if file.is_opaque:  # images and data are large, and only one of the same size can be equal
        others = [other for other in others if checkout.size(other) == len(file.raw)]
    twins: dict[Condition, list[int]] = {Condition.FRESH: [], Condition.CHANGED: []}
    for found in _matches(checkout, anchor, mark, [path, *others]):
        if found.moved:
            twins[found.condition].append(place_mark(found.path, found.symbol))
        if len(twins[Condition.FRESH]) > MAX_TWINS:
            return str(mark.replace(twins=None))
    listed = islice(twins[Condition.FRESH] + twins[Condition.CHANGED], MAX_TWINS)
    return str(mark.replace(twins=tuple(sorted(listed))))


def look_in_place(checkout: Checkout, anchor: Anchor, last: Sighting | None) -> Sighting | None:
    """The answer, if it can be had where the code was cited or was `last` seen."""
    unchecked = Sighting.unchecked(anchor)
    # An anchor in a shared file is someone else's text.
    if paths.within(checkout.root, anchor.path) is None:
        return unchecked
    if anchor.fingerprint == PRESENCE:
        present = checkout.exists(anchor.path)
        return unchecked.replace(condition=Condition.FRESH if present else Condition.GONE)
    mark = read_fingerprint(anchor.fingerprint)
    if mark is None:
        return unchecked
    places = [unchecked, *([last] if last and last.moved else [])]
    for place in places:
        file = checkout.file(place.path)
        if file and (place.symbol is None or place.symbol in file.symbols):
            return _compare(anchor, mark, file, place.symbol)
    return None


def look_elsewhere(
    checkout: Checkout, anchor: Anchor, last: Sighting | None, candidates: Iterable[str]
) -> Sighting:
    """Search `candidates`, likeliest first, for code that `look_in_place` did not find."""
    mark = read_fingerprint(anchor.fingerprint)
    lost = gone(anchor, last)
    if mark is None:
        return lost
    resembling = None
    for found in _matches(checkout, anchor, mark, [anchor.path, lost.path, *candidates]):
        if mark.could_be_at(found.path, found.symbol):
            if found.condition is Condition.FRESH:
                return found
            resembling = resembling or found
    home = checkout.file(lost.path)
    if home and lost.symbol and home.may_hide(lost.symbol):
        return lost.replace(condition=Condition.UNCHECKED)
    return resembling or lost


def gone(anchor: Anchor, last: Sighting | None) -> Sighting:
    place = last or anchor
    return Sighting(anchor, Condition.GONE, place.path, place.symbol)


def likely_files(
    checkout: Checkout, path: str, *, changed_since: int = 0, everywhere: bool = False
) -> list[str]:
    """Where to search for code that has left `path`, nearest first."""
    family = {other: at for other, at in checkout.family(path).items() if at >= changed_since}
    nearest = sorted(family, key=_distance_from(path))
    if everywhere or len(nearest) <= FILES_SEARCHED:
        return nearest
    newest = heapq.nlargest(FILES_SEARCHED, family, key=family.__getitem__)
    return list(dict.fromkeys(nearest[:FILES_SEARCHED] + newest))


def _distance_from(path: str) -> Callable[[str], tuple[bool, int, str]]:
    parts = path.split("/")

    def distance(other: str) -> tuple[bool, int, str]:
        theirs = other.split("/")
        return theirs[-1] != parts[-1], len(set(parts[:-1]) ^ set(theirs[:-1])), other

    return distance


def _matches(
    checkout: Checkout, anchor: Anchor, mark: Fingerprint, candidates: Iterable[str]
) -> Iterator[Sighting]:
    """Every place that holds the same code (fresh) or recognisably that code (changed)."""
    for path in dict.fromkeys(candidates):
        if file := checkout.file(path):
            if anchor.symbol is None:
                yield from _file_matches(anchor, mark, file)
            else:
                yield from _symbol_matches(anchor, anchor.symbol, mark, file)


def _file_matches(anchor: Anchor, mark: Fingerprint, file: SourceFile) -> Iterator[Sighting]:
    if mark.share_in(file.word_marks) < _RESEMBLANCE:
        return
    if not mark.words and len(file.word_marks) > 500:
        return  # the cited file held no code, and this is too long to be all comments
    theirs = file.fingerprint(None)
    if theirs.digest == mark.digest:
        yield Sighting(anchor, Condition.FRESH, file.path)
    # A big file holds most words somewhere. The same file also has them among its longest.
    elif mark.size == LARGE and mark.words and mark.share_in(theirs.words) >= 0.5:
        yield Sighting(anchor, Condition.CHANGED, file.path)


def _symbol_matches(
    anchor: Anchor, symbol: str, mark: Fingerprint, file: SourceFile
) -> Iterator[Sighting]:
    name = short_name(symbol)
    # Short code is often equal by chance, so it is followed through a rename or a move, not both.
    may_be_renamed = mark.size == LARGE or (mark.size != TINY and file.path == anchor.path)
    has_name = name.encode() in file.text or name == "default"
    if not (has_name or may_be_renamed):
        return
    share = mark.share_in(file.word_marks)
    if share < _RESEMBLANCE or (share < 1 and not has_name and len(mark.words) < 8):
        return
    for other in sorted(file.symbols, key=lambda other: (other != symbol, file.symbols[other])):
        if short_name(other) != name and not may_be_renamed:
            continue
        if mark.share_in(word_marks(file.source_of(other))) < _RESEMBLANCE:
            continue
        found = _compare(anchor, mark, file, other)
        if found.condition is Condition.FRESH or (other == symbol and mark.size != TINY):
            yield found


def _compare(anchor: Anchor, mark: Fingerprint, file: SourceFile, symbol: str | None) -> Sighting:
    if symbol is None or anchor.symbol is None:
        same = file.fingerprint(None).digest == mark.digest
    else:
        code, old, new = file.code(symbol), short_name(anchor.symbol), short_name(symbol)
        # After a rename, the new name in the body may be recursion or may always have been there.
        same = any(digest(code, names) == mark.digest for names in ({old}, {old, new}))
    condition = Condition.FRESH if same else Condition.CHANGED
    return Sighting(anchor, condition, file.path, symbol, file.symbols[symbol] if symbol else None)
