"""What changed between two texts, word by word."""

import re
from dataclasses import dataclass
from difflib import SequenceMatcher
from typing import Literal

#: Matching is quadratic at worst, so a longer changed stretch is shown as replaced whole.
_MAX_WORDS = 1_000
_RIVAL = 800
#: A piece takes room to mark up, however short it is.
_PIECE_COST = 12
_WORD = re.compile(r"\s+|\w+|[^\w\s]")


@dataclass(frozen=True)
class Piece:
    change: Literal["same", "removed", "added"]
    text: str


def difference(before: str, after: str) -> list[Piece]:
    """Without what was added the pieces spell `before`; without what was removed, `after`."""
    old, new = _WORD.findall(before), _WORD.findall(after)
    pieces: list[Piece] = []
    removed = added = ""
    for same, old_part, new_part in _stretches(old, new):
        # A lone space between two changes would chop one rewritten phrase into confetti.
        if not same or ((removed or added) and old_part.isspace()):
            removed, added = removed + old_part, added + new_part
        else:
            pieces += [Piece("removed", removed), Piece("added", added), Piece("same", old_part)]
            removed = added = ""
    pieces += [Piece("removed", removed), Piece("added", added)]
    return [piece for piece in pieces if piece.text]


def contrast(first: str, second: str) -> tuple[list[Piece], list[Piece]]:
    """Two rivals, each short enough to show, with the words that only it has picked out."""
    pieces = difference(first, second)
    of_first = [piece for piece in pieces if piece.change != "added"]
    of_second = [piece for piece in pieces if piece.change != "removed"]
    return abridged(of_first, _RIVAL), abridged(of_second, _RIVAL)


def abridged(pieces: list[Piece], most: int) -> list[Piece]:
    """About `most` characters. Long stretches lose their middle, so that the changes remain."""
    if sum(len(piece.text) + _PIECE_COST for piece in pieces) <= most:
        return pieces
    end = most // 8
    kept: list[Piece] = []
    for piece in pieces:
        is_long = len(piece.text) > 3 * end
        text = f"{piece.text[:end]} … {piece.text[-end:]}" if is_long else piece.text
        if (most := most - len(text) - _PIECE_COST) < 0:
            return [*kept, Piece("same", " …")]
        kept.append(Piece(piece.change, text))
    return kept


def _stretches(old: list[str], new: list[str]) -> list[tuple[bool, str, str]]:
    head = _shared(old, new)
    tail = _shared(old[head:][::-1], new[head:][::-1])
    start, end = "".join(old[:head]), "".join(old[len(old) - tail :])
    old, new = old[head : len(old) - tail], new[head : len(new) - tail]
    if max(len(old), len(new)) > _MAX_WORDS:
        middle = [(False, "".join(old), "".join(new))]
    else:
        middle = [
            (tag == "equal", "".join(old[a:b]), "".join(new[c:d]))
            for tag, a, b, c, d in SequenceMatcher(None, old, new).get_opcodes()
        ]
    return [(True, start, start), *middle, (True, end, end)]


def _shared(first: list[str], second: list[str]) -> int:
    """How many words the two lists open with in common."""
    differing = (i for i, (a, b) in enumerate(zip(first, second, strict=False)) if a != b)
    return next(differing, min(len(first), len(second)))
