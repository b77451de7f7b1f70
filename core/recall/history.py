"""Whether a mined commit still describes the code, and whether it bears on the lines in hand.

Git is asked each time, since any later commit or another branch may have undone it. That happens
only once such a commit is about to be given, and where git cannot tell, it is not given.
"""

from __future__ import annotations

import os
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from ..model.entries import Entry
from ..project import commits, paths
from ..project.commits import Hunk
from ..store import meta
from ..store.workspace import Workspace

REVERT_TAG = "revert"
#: In `meta`, the commits whose history has been mined.
TIPS = "history/tips"
#: How format 2 ended the text of a revert that explains nothing.
_NO_REASON = "No reason was given."
#: With more lines than this in hand, nobody is looking at those of one commit.
_MOST_IN_HAND = 120
#: The reasons of a commit that changed more files than this are seldom about any one line.
_FEW_FILES = 5
_MOST_GIVEN = 2
_HOOK_PATIENCE = 1.0
#: Commits whose changes are in memory at one time.
_AT_ONCE = 100
#: These go on describing a change long after the code has been changed back.
_NOT_CODE = re.compile(
    r"(?i)(?:^|[/_.-])(?:tests?|specs?|docs?|fixtures|changes|changelog|news)(?:$|[/_.-])"
    r"|\.(?:md|rst|adoc)$"
)
_COMMENT = re.compile(r"\s*(?:#(?![a-z])|//|/?\*\W|/\*|--\s|<!--)")
_WORD = re.compile(r"[a-z][a-z0-9]{3,}")


class Mined(NamedTuple):
    """What is remembered of a commit."""

    hash: str
    text: str
    is_revert: bool
    paths: tuple[str, ...]  #: of its files, under the names that they have since been given

    @staticmethod
    def of(entry: Entry) -> Mined:
        record, cited = entry.record, tuple(one.path for one in entry.sightings)
        return Mined(record.ref or "", record.text, REVERT_TAG in record.tags, cited)


class Judgement(NamedTuple):
    stands: bool | None  #: None if this clone cannot tell
    written: frozenset[str] = frozenset()  #: the lines that it added


def was_mined(ws: Workspace) -> bool:
    return meta.get(ws.db, TIPS) is not None


def still_true(ws: Workspace, mined: Sequence[Entry]) -> list[Entry]:
    judgements = judged(ws, [Mined.of(entry) for entry in mined])
    return [entry for entry, judgement in zip(mined, judgements, strict=True) if judgement.stands]


def bearing_on(
    ws: Workspace, mined: Sequence[Entry], files: Sequence[str], read: range | None
) -> list[Entry]:
    """The few that wrote lines which are in hand, and reverts, which warn of what is not there."""
    every = ((Mined.of(entry), entry) for entry in mined)
    entries = {one: entry for one, entry in every if one.is_revert or len(one.paths) <= _FEW_FILES}
    cited = {path for one in entries for path in one.paths}
    in_hand = {path: _in_hand(ws, path, read) for path in files if path in cited}
    asked = [one for one in entries if one.is_revert or any(map(in_hand.get, one.paths))]
    shared = {}
    for one, judgement in zip(asked, judged(ws, asked), strict=True):
        count = sum(len(judgement.written.intersection(in_hand.get(p, ()))) for p in one.paths)
        if judgement.stands and (count or (one.is_revert and not read)):
            shared[one] = (one.is_revert, count)
    best = sorted(shared, key=shared.__getitem__, reverse=True)
    return [entries[one] for one in best[:_MOST_GIVEN]]


def _in_hand(ws: Workspace, path: str, read: range | None) -> set[str]:
    """The lines around the file's uncommitted changes, and those that were read if they are few."""
    lines = os.fsdecode(paths.read_bytes(ws.project.root, path) or b"").split("\n")
    seen = lines[max(read.start - 1, 0) : read.stop - 1] if read else lines
    changed = commits.near_changes(ws.project.root, path, _patience(ws))
    held = _telling([*changed, *(seen if len(seen) <= _MOST_IN_HAND else ())])
    # A line that the file has several times does not show which of its places is meant.
    return held - {line for line, times in Counter(map(_bare, lines)).items() if times > 1}


def judged(ws: Workspace, mined: Sequence[Mined]) -> Iterator[Judgement]:
    """For each in turn, whether what it did still stands at HEAD."""
    root, checkout = ws.project.root, ws.project.checkout
    cut_off = commits.shallow_edge(checkout.common_dir) if checkout else set()
    for start in range(0, len(mined), _AT_ONCE):
        batch = mined[start : start + _AT_ONCE]
        changes = commits.hunks_of(root, {one.hash for one in batch} - cut_off, _patience(ws))
        files = {o: {*o.paths, *(hunk.path for hunk in changes.get(o.hash, ()))} for o in batch}
        texts = commits.committed_lines(root, sorted(set().union(*files.values())), _patience(ws))
        today = {path: set(map(_bare, lines)) for path, lines in (texts or {}).items()}
        for one in batch:
            if one.text.endswith(_NO_REASON):
                yield Judgement(False)
            elif (hunks := changes.get(one.hash)) is None or texts is None:
                yield Judgement(None)
            else:
                own = {path: today[path] for path in files[one] if path in today}
                written = _telling(line for hunk in hunks for line in hunk.added)
                yield Judgement(_stands(one, hunks, own), frozenset(written))


def _stands(one: Mined, hunks: list[Hunk], today: Mapping[str, set[str]]) -> bool:
    """None of it was changed back, and most of it is there, above all what its subject names.

    What a revert warns of holds until that is done again, whatever became of its own lines.
    """
    hunks = [hunk for hunk in hunks if not _NOT_CODE.search(hunk.path)] or hunks
    written = [line for hunk in hunks for line in hunk.added]
    added = _telling(line for line in written if not _COMMENT.match(line)) or _telling(written)
    removed = _telling(line for hunk in hunks for line in hunk.removed)
    added, removed = added - removed, removed - _telling(written)
    moved = set().union(*(today[path] for path in today if not _NOT_CODE.search(path)))
    kept, back = set(), set()
    for hunk in hunks:
        lines = today.get(hunk.path, moved)
        new, old = _telling(hunk.added) & added, _telling(hunk.removed) & removed
        if new and old and old <= lines and new.isdisjoint(lines):
            return False
        kept |= new & lines
        back |= old & lines
    if not added or one.is_revert:
        return 2 * len(back) <= len(removed) or bool(kept and kept == added)
    subject = one.text.partition(" (commit ")[0].lower().replace("-", "")
    before = " ".join(removed).lower()
    named = {word for word in _WORD.findall(subject) if word not in before}
    central = {line for line in added if any(word in line.lower() for word in named)}
    return all(2 * len(part & kept) >= len(part) for part in (added, central))


def _telling(lines: Iterable[str]) -> set[str]:
    """Without those, such as a lone bracket, that any code has."""
    return {bare for bare in map(_bare, lines) if any(map(str.isalnum, bare))}


def _bare(line: str) -> str:
    """Without what a formatter changes."""
    return "".join(line.split()).replace("'", '"').rstrip(",;")


def _patience(ws: Workspace) -> float:
    left = ws.time_left()
    return commits.PATIENCE if left is None else max(min(left / 3, _HOOK_PATIENCE), 0)
