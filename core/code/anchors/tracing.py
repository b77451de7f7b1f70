"""Finding cited code again from its anchor alone: in place, renamed, moved, changed or gone.

A sample is 16-bit marks: how many words the memory quotes from the file, those words, and then
two marks for each of the file's runs of tokens that hash lowest. In a short file no
change is small, and only additions at the end are let pass: its sample is
`_WHOLE` and the number and hash of its tokens.

Copies that existed when the code was cited are remembered as twins, so deleting the original is not
taken for a move. Any other copy is taken for one. Very short or much-repeated code follows its file
and its two neighbours, since following it further would take any equal snippet for it.
"""

from __future__ import annotations

import heapq
import re
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import NamedTuple
from zlib import crc32

from ...model.entries import Condition, Sighting
from ...model.records import Anchor
from ...project import paths
from ..mentions import identifiers_in
from ..outline import short_name
from .fingerprints import (
    PRESENCE,
    Fingerprint,
    Reach,
    digest,
    mark_of,
    read_fingerprint,
    share,
    word_marks,
)
from .tokens import CLOSE, OPEN
from .working_tree import SourceFile, WorkingTree

#: The share of its words that code must keep to be the same code, changed.
RESEMBLANCE = 0.7

_RUN = 3
_SAMPLED = 32
_SHORT = 120
_WHOLE = 0xFFFF
_MOST_QUOTED = 12
#: The share of its sampled runs that a file may lose.
_SMALL_EDIT = 0.25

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
    checkout: WorkingTree, anchor: Anchor, mark: Fingerprint, candidates: Iterable[str]
) -> Iterator[Match]:
    """Every place within reach that holds the same code, or recognisably that code changed."""
    for path in dict.fromkeys(candidates) if mark.reach else ():
        if file := checkout.file(path):
            if anchor.symbol is None:
                yield from _file_matches(anchor, mark, file)
            else:
                yield from _symbol_matches(anchor, anchor.symbol, mark, file)


def compare(anchor: Anchor, mark: Fingerprint, file: SourceFile, symbol: str | None) -> Sighting:
    if symbol is None or anchor.symbol is None:
        same = file.whole.digest == mark.digest
    else:
        code, old, new = file.code(symbol), short_name(anchor.symbol), short_name(symbol)
        # After a rename, the new name in the body may be recursion or may always have been there.
        same = any(digest(code, names) == mark.digest for names in ({old}, {old, new}))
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
            yield Match(found, True, (mark_of(file.path), mark_of(file.whole.digest)))


def _symbol_matches(
    anchor: Anchor, symbol: str, mark: Fingerprint, file: SourceFile
) -> Iterator[Match]:
    name = short_name(symbol)
    at_home = file.path == anchor.path or is_its_file(mark, file)
    # A member that moved with its class or block still stands between the same two names.
    has_neighbours = at_home or share(mark.neighbours, file.word_marks) == 1
    if not has_neighbours and not _is_worth_parsing(symbol, mark, file):
        return
    any_name = mark.reach >= (Reach.BY_NAME_OR_FILE if at_home else Reach.ANYWHERE)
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
        is_alike = other == symbol and mark.reach >= Reach.BY_NAME_OR_FILE
        if found.condition is Condition.FRESH or is_namesake or is_alike:
            context = mark_of(other, neighbours, file.sketch[:1])
            yield Match(found, at_home, (mark_of(file.path, other), mark_of(other), context))


def _is_worth_parsing(symbol: str, mark: Fingerprint, file: SourceFile) -> bool:
    if mark.reach >= Reach.BY_NAME and all(
        part in file.text for part in symbol.encode().split(b".")
    ):
        return share(mark.words, file.word_marks) >= RESEMBLANCE
    return mark.reach is Reach.ANYWHERE and share(mark.words, file.word_marks) == 1


def sample(file: SourceFile, text: str) -> tuple[int, ...]:
    """Empty for data, which is compared whole."""
    if file.is_opaque:
        return ()
    every = _runs(file)
    if len(every) <= _SHORT:
        length = len(file.tokens) - (file.tokens[-1:] == [CLOSE])
        return _opening(file, length) if 0 < length < _WHOLE else ()
    runs = heapq.nsmallest(_SAMPLED, every)
    said = " ".join([*identifiers_in(text), *re.findall(r"\b(?:\d+|[A-Z][A-Z\d]{2,})\b", text)])
    quoted = sorted(word_marks(said.encode(errors="replace")) & _words(file))[:_MOST_QUOTED]
    return (len(quoted), *quoted, *(half for run in runs for half in divmod(run, 1 << 16)))


def remains(marks: tuple[int, ...], file: SourceFile) -> bool:
    """Whether it has every name and number that was quoted, and most of the rest."""
    count = marks[0] if marks else 0
    if count == _WHOLE:
        return len(marks) > 1 and marks == _opening(file, marks[1])
    quoted, halves = marks[1 : count + 1], marks[count + 1 :]
    if file.is_opaque or len(halves) != 2 * _SAMPLED or not _words(file).issuperset(quoted):
        return False
    sampled = {high << 16 | low for high, low in zip(halves[::2], halves[1::2], strict=True)}
    return len(sampled - _runs(file)) <= _SMALL_EDIT * _SAMPLED


def _opening(file: SourceFile, length: int) -> tuple[int, ...]:
    return _WHOLE, length, *divmod(crc32(b"\0".join(file.tokens[:length])), 1 << 16)


def _words(file: SourceFile) -> set[int]:
    return word_marks(b" ".join(file.tokens))


def _runs(file: SourceFile) -> set[int]:
    # Some formats are read by the line, and one of a few lines would weigh too much.
    tokens = b" ".join(each for each in file.tokens if each not in (OPEN, CLOSE)).split()
    return {crc32(b" ".join(tokens[at : at + _RUN])) for at in range(len(tokens) - _RUN + 1)}


def take_fingerprint(checkout: WorkingTree, path: str, symbol: str | None, text: str = "") -> str:
    """Of a file or symbol that exists. Whatever would pass for it today is listed as a twin."""
    file = checkout.file(path)
    if file is None:
        return PRESENCE
    mark = file.fingerprint(symbol)
    others = heapq.nsmallest(FILES_SEARCHED, checkout.family(path), key=_distance_from(path))
    if file.is_opaque:  # images and data are large, and only one of the same size can be equal
        others = [other for other in others if checkout.size(other) == len(file.raw)]
    read = accumulate(checkout.size(other) or 0 for other in others)
    others = [other for other, size in zip(others, read, strict=True) if size <= _BYTES_FOR_TWINS]
    mark, others = _shortlist(checkout, mark, list(dict.fromkeys([path, *others])))
    if symbol is None:
        mark = mark.replace(neighbours=sample(file, text))
    for reach in (mark.reach, Reach.WITH_ITS_FILE):
        twins = _twins(checkout, Anchor(path, symbol), mark.replace(reach=reach), others)
        if twins is not None:
            return str(mark.replace(reach=reach, twins=twins))
    return str(mark.replace(reach=Reach.NOWHERE))


def look_in_place(checkout: WorkingTree, anchor: Anchor, last: Sighting | None) -> Sighting | None:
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
            return _allowing_edits(checkout, mark, compare(anchor, mark, file, place.symbol))
    return None


def look_elsewhere(
    checkout: WorkingTree, anchor: Anchor, last: Sighting | None, candidates: Iterable[str]
) -> Sighting:
    """Search `candidates`, likeliest first, for code that `look_in_place` did not find."""
    mark = read_fingerprint(anchor.fingerprint)
    lost = gone(anchor, last)
    if mark is None:
        return lost
    home = checkout.file(lost.path)
    found: list[Match] = []
    for match in matches(checkout, anchor, mark, [anchor.path, lost.path, *candidates]):
        if set(match.marks).isdisjoint(mark.twins):
            # If its file has gone, an equal elsewhere may yet lose to the original in that file.
            if match.is_equal and (match.in_its_file or home):
                return match.sighting
            found.append(match)
    if home and lost.symbol and home.may_hide(lost.symbol):
        return lost.replace(condition=Condition.UNCHECKED)
    found.sort(key=lambda match: (not match.in_its_file, not match.is_equal))
    return _allowing_edits(checkout, mark, found[0].sighting) if found else lost


def _allowing_edits(checkout: WorkingTree, mark: Fingerprint, found: Sighting) -> Sighting:
    """A whole file is still the one that was cited after a small edit."""
    if found.condition is Condition.CHANGED and found.anchor.symbol is None:
        file = checkout.file(found.path)
        if file and remains(mark.neighbours, file):
            return found.replace(condition=Condition.FRESH)
    return found


def gone(anchor: Anchor, last: Sighting | None) -> Sighting:
    place = last or anchor
    return Sighting(anchor, Condition.GONE, place.path, place.symbol)


def likely_files(
    checkout: WorkingTree, path: str, *, changed_since: int = 0, everywhere: bool = False
) -> list[str]:
    """Where to search for code that has left `path`, likeliest first."""
    family = {other: at for other, at in checkout.family(path).items() if at >= changed_since}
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
    checkout: WorkingTree, mark: Fingerprint, candidates: list[str]
) -> tuple[Fingerprint, list[str]]:
    """The files worth a closer look, and the fingerprint with a reach that suits their number."""
    is_symbol = bool(mark.neighbours)
    shares = {
        path: 1.0
        if is_its_file(mark, file)
        else (share(mark.words, file.word_marks) if is_symbol else 0.0)
        for path in candidates
        if (file := checkout.file(path))
    }
    if is_symbol and sum(each == 1 for each in shares.values()) > _MAX_FILES_WITH_ITS_WORDS:
        mark = mark.replace(reach=min(mark.reach, Reach.BY_NAME_OR_FILE))
    return mark, [path for path, each in shares.items() if each >= RESEMBLANCE]


def _twins(
    checkout: WorkingTree, anchor: Anchor, mark: Fingerprint, candidates: list[str]
) -> tuple[int, ...] | None:
    """None if too many equal it. Of those that only resemble it, the nearest are enough."""
    equal: list[Match] = []
    alike: list[Match] = []
    own: tuple[int, ...] = ()
    for match in matches(checkout, anchor, mark, candidates):
        if match.sighting.moved:
            (equal if match.is_equal else alike).append(match)
        else:
            own = match.marks
        if len(equal) > _MAX_TWINS:
            return None
    marks = {each for match in (equal + alike)[:_MAX_TWINS] for each in match.marks}
    return tuple(sorted(marks.difference(own)))
