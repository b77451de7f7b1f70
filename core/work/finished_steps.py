"""Notice that a next step has been done, and leave it out from then on."""

from __future__ import annotations

from ..model.ids import derived_id
from ..model.records import Status
from ..store import sessions
from ..text import sentences
from . import tasks

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..store.workspace import Workspace

_AHEAD = sentences.vocabulary(
    "not no nothing never yet still will ill well todo need needs cant cannot couldnt didnt"
    " havent hasnt isnt wont unable fails failed failing should would could next once before"
    " started began partly partially tried"
)
_OVER = sentences.vocabulary("done now complete finished works passes pass")
_IRREGULAR_PAST = sentences.vocabulary("was were did ran made took found wrote sent built been")
_UNSAID = frozenset({"next", "step", "need", "still", "ill", "then"})
_SHIPPED = frozenset({"committed", "pushed", "merged"})
_MADE = frozenset({"created", "opened", "applied", "updated", "succeeded"})
_SENT_ON = ({"pr", "ready", "merge"}, {"pr", "is", "open"}, {"branch", "has", "commits"})
_STATING = 4


def left_of(ws: Workspace, steps: str | None, stated_at: int) -> str | None:
    """The steps less those that were done after they were stated."""
    if not steps:
        return None
    parts = {_key(step): step for step in _parts(steps)}
    done = sessions.finished(ws.db, parts, stated_at)
    if not done:
        return steps
    return "; ".join(step for key, step in parts.items() if key not in done) or None


def notice(ws: Workspace, asked: str, reply: str, at: int) -> None:
    """Mark the branch's open steps that a reply, less its own next steps, reports as done."""
    handoffs = sessions.handoffs(ws.db, ws.view, ws.branches, Status.CURRENT.value, _STATING)
    stated = [record.next for _, record, _ in handoffs]
    stated += [row[3].get("next") for row in sessions.working(ws.db, ws.branches, 0, _STATING)]
    if steps := [step for each in stated if each for step in _parts(each)]:
        reports = _reports(asked, reply)
        sessions.finish(ws.db, (_key(step) for step in steps if _is_reported(step, reports)), at)


def tells_of_a_commit(asked: str, reply: str) -> bool:
    """Whether a reply says that work was committed, or speaks of what only a commit can make."""
    told = [set(sentences.words(report)) for report in _reports("", reply)]
    if told and tasks.is_shipping(asked) and _AHEAD.isdisjoint(sentences.words(reply[:100])):
        return True
    stated = [set(sentences.words(sentence)) for sentence in _statements(reply)]
    return any(
        said & _SHIPPED or (said & _MADE and said & {"pr", "commit"}) for said in told
    ) or any(said >= words for said in stated for words in _SENT_ON)


def close(ws: Workspace, steps: str, at: int) -> None:
    sessions.finish(ws.db, map(_key, _parts(steps)), at)


def _parts(steps: str) -> list[str]:
    lines = (sentences.list_item(line) or line for line in steps.split("\n"))
    parts = (
        part for line in lines for said in sentences.sentences(line) for part in said.split("; ")
    )
    return [part for part in parts if part.strip()]


def _key(step: str) -> str:
    return derived_id("step", *sentences.words(sentences.without_next_label(step)))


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
    from ..text.topics import terms_of

    wanted = terms_of(step) - _UNSAID
    enough = min(len(wanted), max(2, 0.66 * len(wanted)))
    return bool(wanted) and any(len(wanted & terms_of(report)) >= enough for report in reports)
