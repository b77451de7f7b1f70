"""Whether a prompt sets a new task, or only carries on with the last. Pure."""

from __future__ import annotations

from core.text import sentences
from core.text.english import STOP_WORDS

_FOLLOWING = sentences.vocabulary(
    "no yes yeah also still and but that thats it its this why what how where is are does did"
    " same again continue commit push run rerun try"
)
_SLIGHT = STOP_WORDS | sentences.vocabulary(
    "please pls now ok okay thanks great hi hello lets next"
)
_POINTING = sentences.vocabulary("it that this them those too again")
_FEWEST = 3


def is_substantial(task: str) -> bool:
    return len(_subject(task)) >= _FEWEST or (not task.isascii() and len(task) > 12)


def is_new(task: str, goal: str) -> bool:
    said = sentences.words(task[:400])
    if not (said and is_substantial(task)):
        return False
    if len(_subject(goal)) < _FEWEST - 1 and not is_substantial(goal):
        return True
    if task.rstrip().endswith("?") or said[0] in _FOLLOWING or not _POINTING.isdisjoint(said[:8]):
        return False
    # An order begins with its verb, which any two tasks may share.
    subject = _subject(" ".join(said[1:]))
    return goal.rstrip().endswith("?") or set(subject).isdisjoint(_subject(goal))


def _subject(task: str) -> list[str]:
    return [word[:5] for word in sentences.words(task[:400]) if word not in _SLIGHT]
