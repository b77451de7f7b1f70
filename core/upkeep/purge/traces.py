"""Recognising what is left of a purged text, in what sessions were given too.

The purge that erases a text still knows it, and so finds more than its hashes can later.
"""

from __future__ import annotations

import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import AbstractContextManager, suppress

from ...model.ids import SHORT_LENGTH, is_id
from ...project.files import locked, remove_unfinished
from ...recall import given
from ...recall.erasing import Eraser
from ...store import logs
from ...store.hashes import Hashes, sentences
from ...store.tombstones import Tombstones
from ...store.workspace import Workspace

#: A shorter piece of text turns up in any large file by chance.
_SHORTEST_PIECE = 8
#: A quote may be cut short, so a sentence is known by its opening.
_OPENING = 60
_MOST_PIECES = 100
_SHORTEST_WORD = 6


class Traces:
    def __init__(self, by_hash: Callable[[str], str], texts: Iterable[str] = ()) -> None:
        """`by_hash` is a `Tombstones.without`. `texts` are the purged ones, if they are known."""
        texts, self._by_hash = list(texts), by_hash
        found = dict.fromkeys(piece for text in texts for piece in _pieces(text))
        wholes = list(found)[:_MOST_PIECES]
        #: The openings of its sentences, and the words that could be secrets.
        self.pieces = list(dict.fromkeys(whole[:_OPENING].strip() for whole in wholes))
        self._flat = {flat for piece in self.pieces if len(flat := _flat(piece)) > 3}
        self._words = {w for text in texts for w in _flat(text).split() if len(w) >= _SHORTEST_WORD}
        patterns = map(_pattern, sorted(wholes, key=len, reverse=True))
        self._pattern = re.compile("|".join(patterns) or "(?!)", re.IGNORECASE)

    def are_in(self, text: str) -> bool:
        """Whether it has a piece, whatever its case, spacing and punctuation."""
        return any(map(_flat(text).__contains__, self._flat))

    def without(self, text: str) -> str:
        if not text.strip() or is_id(text):  # a text may well name another record
            return text
        text = self._by_hash(text) or Hashes.MARK
        return self._pattern.sub(Hashes.MARK, text) if self.are_in(text) else text

    def touch(self, text: str) -> bool:
        """Whether it has so much as a longer word of the text, any of which may be the secret."""
        return not self._words.isdisjoint(_flat(text).split()) or self.without(text) != text


def _pieces(text: str) -> Iterator[str]:
    coded = re.findall(r"\b(?=\w*\d)(?=\w*[^\W\d])\w+", text)
    for piece in (*coded, *sentences(text)):
        if len(piece := piece.rstrip(".!? ")) >= _SHORTEST_PIECE:
            yield piece


def _pattern(whole: str) -> str:
    """Its opening, and as much after that as could be the rest of it."""
    words = re.findall(r"[^\W_]+", whole[:_OPENING]) or [whole]
    return r"[\W_]+".join(map(re.escape, words)) + f".{{0,{max(len(whole) - _OPENING, 0)}}}"


def _flat(text: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", text.casefold()))


def erase_from_given(
    ws: Workspace, traces: Traces | None = None, readers: Iterable[str] = ()
) -> None:
    """From every project's log in this home: memory is also given outside its own project.

    `readers` are the folders of the stores whose sessions may have repeated it. Any other project
    may hold the same words in a record of its own, so there only ids count.
    """
    home, tombstones = ws.project.home, Tombstones(ws.db)
    own = [*given.folders(ws.project), *(os.path.join(each, given.FOLDER) for each in readers)]
    thorough = Eraser(tombstones.ids, (traces or Traces(tombstones.without)).without)
    by_id = Eraser(tombstones.ids)
    given.note_purged(home, (id[:SHORT_LENGTH] for id in tombstones.ids), ws.db.wait)
    others = (os.path.join(home, name, given.FOLDER) for name in os.listdir(home))
    with _lock(ws):
        for folder in dict.fromkeys((*own, *others)):
            remove_unfinished(folder)
            for path in given.paths(folder):
                with suppress(FileNotFoundError):  # it has just expired
                    _rewrite(path, thorough if folder in own else by_id)


def _lock(ws: Workspace) -> AbstractContextManager[None]:
    """Two stores' purges rewrite the same files, and one would put back what the other took out."""
    return locked(os.path.join(ws.project.home, f"{given.FOLDER}.lock"), ws.db.wait)


def _rewrite(path: str, eraser: Eraser) -> None:
    written = os.stat(path).st_mtime_ns
    if logs.rewrite(path, eraser.line):
        os.utime(path, ns=(written, written))  # which orders the sessions
