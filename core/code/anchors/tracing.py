"""Finding cited code again from its anchor alone: in place, renamed, moved, changed or gone.

Copies that existed when the code was cited are remembered as twins, so deleting the original is not
taken for a move. Any other copy is taken for one. Very short or much-repeated code follows its file
and its two neighbours, since following it further would take any equal snippet for it.
"""

from __future__ import annotations

import heapq
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple

from ...model.entries import Condition, Sighting
from ...model.records import Anchor
from ...project import paths
from ..outline import short_name
from .fingerprints import (
    PRESENCE,
    Fingerprint,
    Radius,
    code_hash,
    mark_of,
    read_fingerprint,
    share,
    word_marks,
)
from .sampling import remains, sample
from .working_tree import SourceFile, WorkingTree

#: The share of its words that code must keep to be the same code, changed.
RESEMBLANCE = 0.7


#: In a larger family of files, a search reads the nearest and the newest this many.
FILES_SEARCHED = 2000
_READ_FIRST = 30
#: A write waits for this search, so it reads no more than this of the nearest files.
_BYTES_FOR_TWINS = 8 << 20
_MAX_TWINS = 20
#: Code whose words are all in more files than this is too plain to be known without its name.
_MAX_FILES_WITH_ITS_WORDS = 25


class Match(NamedTuple):
    sighting: Sighting
    #: It is in the file that was cited, whatever that is called now.
    in_its_file: bool
    #: Tell it from its twins: by its path, and by what stays the same when its file moves.
    marks: tuple[int, ...]

    @property
    def is_equal(self) -> bool:
        return self.sighting.condition is Condition.FRESH


def matches(
    tree: WorkingTree, anchor: Anchor, mark: Fingerprint, candidates: Iterable[str]
) -> Iterator[Match]:
    """Every place within reach that holds the same code, or recognisably that code changed."""
    for path in dict.fromkeys(candidates) if mark.radius else ():
        if file := tree.file(path):
            if anchor.symbol is None:
                yield from _file_matches(anchor, mark, file)
            else:
                yield from _symbol_matches(anchor, anchor.symbol, mark, file)


def compare(anchor: Anchor, mark: Fingerprint, file: SourceFile, symbol: str | None) -> Sighting:
    if symbol is None or anchor.symbol is None:
        same = file.whole.code_hash == mark.code_hash
    else:
        code, old, new = file.code(symbol), short_name(anchor.symbol), short_name(symbol)
        # After a rename, the new name in the body may be recursion or may always have been there.
        same = any(code_hash(code, names) == mark.code_hash for names in ({old}, {old, new}))
    condition = Condition.FRESH if same else Condition.CHANGED
    return Sighting(anchor, condition, file.path, symbol, file.symbols[symbol] if symbol else None)


def is_its_file(mark: Fingerprint, file: SourceFile) -> bool:
    words = mark.file_words
    if not words:
        return not file.sketch
    # A big file holds most words somewhere. The same file also has them among its longest.
    return share(words, file.word_marks) >= RESEMBLANCE and share(words, file.sketch) >= 0.5


def _file_matches(anchor: Anchor, mark: Fingerprint, file: SourceFile) -> Iterator[Match]:
    if is_its_file(mark, file):
        found = compare(anchor, mark, file, None)
        if found.condition is Condition.FRESH or len(mark.words) >= 4:
            yield Match(found, True, (mark_of(file.path), mark_of(file.whole.code_hash)))


def _symbol_matches(
    anchor: Anchor, symbol: str, mark: Fingerprint, file: SourceFile
) -> Iterator[Match]:
    name = short_name(symbol)
    at_home = file.path == anchor.path or is_its_file(mark, file)
    # A member that moved with its class or block still stands between the same two names.
    has_neighbours = at_home or share(mark.neighbours, file.word_marks) == 1
    if not has_neighbours and not _is_worth_parsing(symbol, mark, file):
        return
    any_name = mark.radius >= (Radius.BY_NAME_OR_FILE if at_home else Radius.ANYWHERE)
    for other in sorted(file.symbols, key=lambda other: other != symbol):
        is_namesake = at_home and other == symbol
        if not (any_name or short_name(other) == name or has_neighbours):
            continue
        if not is_namesake and share(mark.words, word_marks(file.source_of(other))) < RESEMBLANCE:
            continue
        neighbours = file.neighbours(other)
        if not (any_name or short_name(other) == name or neighbours == mark.neighbours):
            continue
        found = compare(anchor, mark, file, other)
        is_alike = other == symbol and mark.radius >= Radius.BY_NAME_OR_FILE
        if found.condition is Condition.FRESH or is_namesake or is_alike:
            context = mark_of(other, neighbours, file.sketch[:1])
            yield Match(found, at_home, (mark_of(file.path, other), mark_of(other), context))


def _is_worth_parsing(symbol: str, mark: Fingerprint, file: SourceFile) -> bool:
    if mark.radius >= Radius.BY_NAME and all(
        part in file.text for part in symbol.encode().split(b".")
    ):
        return share(mark.words, file.word_marks) >= RESEMBLANCE
    return mark.radius is Radius.ANYWHERE and share(mark.words, file.word_marks) == 1


def take_fingerprint(tree: WorkingTree, path: str, symbol: str | None, text: str = "") -> str:
    """Of a file or symbol that exists. Whatever would pass for it today is listed as a twin."""
    file = tree.file(path)
    if file is None:
        return PRESENCE
    mark = file.fingerprint(symbol)
    others = heapq.nsmallest(FILES_SEARCHED, tree.family(path), key=_distance_from(path))
    if file.is_opaque:  # images and data are large, and only one of the same size can be equal
        others = [other for other in others if tree.size(other) == len(file.raw)]
    read = accumulate(tree.size(other) or 0 for other in others)
    others = [other for other, size in zip(others, read, strict=True) if size <= _BYTES_FOR_TWINS]
    mark, others = _shortlist(tree, mark, list(dict.fromkeys([path, *others])))
    if symbol is None:
        mark = mark.replace(neighbours=sample(file, text))
    for radius in (mark.radius, Radius.WITH_ITS_FILE):
        twins = _twins(tree, Anchor(path, symbol), mark.replace(radius=radius), others)
        if twins is not None:
            return str(mark.replace(radius=radius, twins=twins))
    return str(mark.replace(radius=Radius.NOWHERE))


def look_in_place(tree: WorkingTree, anchor: Anchor, last: Sighting | None) -> Sighting | None:
    """The answer, if it can be had where the code was cited or was `last` seen."""
    unchecked = Sighting.unchecked(anchor)
    # An anchor in a shared file is someone else's text.
    if paths.within(tree.root, anchor.path) is None:
        return unchecked
    if anchor.fingerprint == PRESENCE:
        present = tree.exists(anchor.path)
        return unchecked.replace(condition=Condition.FRESH if present else Condition.GONE)
    mark = read_fingerprint(anchor.fingerprint)
    if mark is None:
        return unchecked
    places = [unchecked, *([last] if last and last.moved else [])]
    for place in places:
        file = tree.file(place.path)
        if file and (place.symbol is None or place.symbol in file.symbols):
            return _allowing_edits(tree, mark, compare(anchor, mark, file, place.symbol))
    return None


def look_elsewhere(
    tree: WorkingTree, anchor: Anchor, last: Sighting | None, candidates: Iterable[str]
) -> Sighting:
    """Search `candidates`, likeliest first, for code that `look_in_place` did not find."""
    mark = read_fingerprint(anchor.fingerprint)
    lost = gone(anchor, last)
    if mark is None:
        return lost
    home = tree.file(lost.path)
    found: list[Match] = []
    for match in matches(tree, anchor, mark, [anchor.path, lost.path, *candidates]):
        if set(match.marks).isdisjoint(mark.twins):
            # If its file has gone, an equal elsewhere may yet lose to the original in that file.
            if match.is_equal and (match.in_its_file or home):
                return match.sighting
            found.append(match)
    if home and lost.symbol and home.may_hide(lost.symbol):
        return lost.replace(condition=Condition.UNCHECKED)
    found.sort(key=lambda match: (not match.in_its_file, not match.is_equal))
    return _allowing_edits(tree, mark, found[0].sighting) if found else lost


def _allowing_edits(tree: WorkingTree, mark: Fingerprint, found: Sighting) -> Sighting:
    """A whole file is still the one that was cited after a small edit."""
    if found.condition is Condition.CHANGED and found.anchor.symbol is None:
        file = tree.file(found.path)
        if file and remains(mark.neighbours, file):
            return found.replace(condition=Condition.FRESH)
    return found


def gone(anchor: Anchor, last: Sighting | None) -> Sighting:
    place = last or anchor
    return Sighting(anchor, Condition.GONE, place.path, place.symbol)


def likely_files(
    tree: WorkingTree, path: str, *, changed_since: int = 0, everywhere: bool = False
) -> list[str]:
    """Where to search for code that has left `path`, likeliest first."""
    family = {other: at for other, at in tree.family(path).items() if at >= changed_since}
    nearest = sorted(family, key=_distance_from(path))
    newest = sorted(family, key=family.__getitem__, reverse=True)
    limit = None if everywhere else FILES_SEARCHED
    first = nearest[:_READ_FIRST] + newest[:_READ_FIRST]
    return list(dict.fromkeys(first + nearest[:limit] + newest[:limit]))


def _distance_from(path: str) -> Callable[[str], tuple[bool, int, str]]:
    parts = path.split("/")

    def distance(other: str) -> tuple[bool, int, str]:
        theirs = other.split("/")
        return theirs[-1] != parts[-1], len(set(parts[:-1]) ^ set(theirs[:-1])), other

    return distance


def _shortlist(
    tree: WorkingTree, mark: Fingerprint, candidates: list[str]
) -> tuple[Fingerprint, list[str]]:
    """The files worth a closer look, and the fingerprint with a radius that suits their number."""
    is_symbol = bool(mark.neighbours)
    shares = {
        path: 1.0
        if is_its_file(mark, file)
        else (share(mark.words, file.word_marks) if is_symbol else 0.0)
        for path in candidates
        if (file := tree.file(path))
    }
    if is_symbol and sum(each == 1 for each in shares.values()) > _MAX_FILES_WITH_ITS_WORDS:
        mark = mark.replace(radius=min(mark.radius, Radius.BY_NAME_OR_FILE))
    return mark, [path for path, each in shares.items() if each >= RESEMBLANCE]


def _twins(
    tree: WorkingTree, anchor: Anchor, mark: Fingerprint, candidates: list[str]
) -> tuple[int, ...] | None:
    """None if too many equal it. Of those that only resemble it, the nearest are enough."""
    equal: list[Match] = []
    alike: list[Match] = []
    own: tuple[int, ...] = ()
    for match in matches(tree, anchor, mark, candidates):
        if match.sighting.moved:
            (equal if match.is_equal else alike).append(match)
        else:
            own = match.marks
        if len(equal) > _MAX_TWINS:
            return None
    marks = {each for match in (equal + alike)[:_MAX_TWINS] for each in match.marks}
    return tuple(sorted(marks.difference(own)))
