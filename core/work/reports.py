"""What a reply reports as done: a next step that was open, or a commit."""

from __future__ import annotations

import re

from ..model.records import Status
from ..store import sessions
from ..store.workspace import Workspace
from ..text import sentences
from ..text.topics import terms_of
from . import finished_steps, tasks

#: A sentence with one of these denies something or looks ahead, and so reports nothing.
_AHEAD = sentences.vocabulary(
    "not no nothing never yet still will ill well todo need needs cant cannot couldnt didnt"
    " havent hasnt isnt wont unable fails failed failing should would could next once before"
    " started began partly partially tried"
)
_OVER = sentences.vocabulary("done now complete finished works passes pass")
_IRREGULAR_PAST = sentences.vocabulary("was were did ran made took found wrote sent built been")
#: Words of a step that its report need not repeat.
_UNSAID = frozenset({"next", "step", "need", "still", "ill", "then"})
_SHIPPED = frozenset({"committed", "pushed", "merged"})
_MADE = frozenset({"created", "opened", "applied", "updated", "succeeded"})
_SENT_ON = ({"pr", "ready", "merge"}, {"pr", "is", "open"}, {"branch", "has", "commits"})
_SENDING = frozenset({"commit", "push", "release", "publish"})
#: Words that are seldom said of work until it has been committed.
_TRACES = _SHIPPED | {"commits", "released", "published", "tagged"}
_HASH = re.compile(r"(?<![\w#-])(?=[a-f]*\d)(?=\d*[a-f])[0-9a-f]{7,10}(?![\w-])")
_UNCOMMITTED = re.compile(r"uncommitted|(?:\bnot|n['’]t|nothing)(?: \w+){0,2} commit", re.I)
#: The handoffs, and the sessions, whose steps are looked at.
_LATEST = 4


def close_reported_steps(ws: Workspace, asked: str, reply: str, at: int) -> None:
    """Mark the branch's open steps that a reply, less its own next steps, reports as done."""
    handoffs = sessions.handoffs(ws.db, ws.view, ws.branches, Status.CURRENT.value, _LATEST)
    stated = [record.next for _, record, _ in handoffs]
    stated += [row[3].get("next") for row in sessions.working(ws.db, ws.branches, 0, _LATEST)]
    if steps := [step for each in stated if each for step in finished_steps.steps_in(each)]:
        reports = _reports(asked, reply)
        finished_steps.close(ws, (step for step in steps if _is_reported(step, reports)), at)


def tells_of_a_commit(asked: str, reply: str) -> bool:
    """Whether a reply says that work was committed, or speaks of what only a commit can make."""
    told = [set(sentences.words(report)) for report in _reports("", reply)]
    if told and tasks.is_shipping(asked) and _AHEAD.isdisjoint(sentences.words(reply[:100])):
        return True
    stated = [set(sentences.words(sentence)) for sentence in _statements(reply)]
    return any(
        said & _SHIPPED or (said & _MADE and said & {"pr", "commit"}) for said in told
    ) or any(said >= words for said in stated for words in _SENT_ON)


def may_follow_a_commit(asked: str, reply: str) -> bool:
    """Whether the files that were edited so far may have been committed out of sight.

    If they are dirty later, that may then be somebody else's work. A reply that says plainly that
    something is uncommitted settles it the other way.
    """
    said = [(sentence, set(sentences.words(sentence))) for sentence in sentences.sentences(reply)]
    if any(_UNCOMMITTED.search(sentence) for sentence, _ in said):
        return False
    was_asked = not _SENDING.isdisjoint(sentences.words(asked[:400])) and "?" not in asked
    return was_asked or any(
        words & _TRACES or words >= {"tree", "clean"} or _HASH.search(sentence)
        for sentence, words in said
        if not sentence.endswith("?")
    )


def _statements(reply: str) -> list[str]:
    """The sentences that neither ask, deny nor look ahead."""
    said = sentences.sentences(reply[:2_000])
    return [s for s in said if not s.endswith("?") and _AHEAD.isdisjoint(sentences.words(s))]


def _reports(asked: str, reply: str) -> list[str]:
    """The sentences that tell of finished work. "Done." tells of what was asked."""
    found = []
    for sentence in _statements(reply):
        said = sentences.words(sentence)
        if len(said) <= 3 and not _OVER.isdisjoint(said) and reply.startswith(sentence):
            found.append(asked)
        elif not _OVER.isdisjoint(said) or any(map(_is_past, said)):
            found.append(sentence)
    return found


def _is_past(word: str) -> bool:
    return word in _IRREGULAR_PAST or (word.endswith("ed") and not word.endswith(("eed", "embed")))


def _is_reported(step: str, reports: list[str]) -> bool:
    wanted = terms_of(step) - _UNSAID
    enough = min(len(wanted), max(2, 0.66 * len(wanted)))
    return bool(wanted) and any(len(wanted & terms_of(report)) >= enough for report in reports)
