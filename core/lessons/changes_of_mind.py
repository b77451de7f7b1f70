"""What a new statement replaces, withdraws or contradicts, as far as its wording shows.

A deliberate record is never retired by talk, but one that is saved later retires what was learned.
"""

from __future__ import annotations

from collections.abc import Iterable

from ..model.records import LASTING_KINDS, Action, Origin, Record, Status
from ..store import entries, lessons, sayings, turns
from ..store.workspace import Workspace
from ..text import likeness
from ..text.likeness.opposition import alternatives
from ..text.sentences import sentences
from ..text.topics import telling, terms_of

_MOST_RECORDS = 12
_READ = 1_200


def wishes(ws: Workspace) -> list[Record]:
    """The lessons in force that rest on the person's words, and that nobody has accepted."""
    seqs = [one.seq for one in lessons.live(ws.db, ws.view) if not (one.ref or one.is_accepted)]
    return [record for _, record, _ in entries.by_seqs(ws.db, ws.view, seqs)] if seqs else []


def clashing(among: Iterable[Record], text: str, at: int) -> list[Record]:
    """Those that `text`, which was said at `at`, replaces. A later one replaces it instead."""
    near = terms_of(text) | alternatives(text)
    return [
        record
        for record in among
        if not near.isdisjoint(terms_of(record.text))
        and (
            likeness.replaces(text, record.text)
            if record.valid_from < at
            else record.valid_from > at and likeness.replaces(record.text, text)
        )
    ]


def contradicted(ws: Workspace, text: str) -> list[Record]:
    """Current records that `text` seems to contradict."""
    terms = terms_of(text)
    rivals = alternatives(text)
    asked = sorted((telling(terms) or terms) | rivals)
    seqs = sayings.touching(ws.db, asked, _MOST_RECORDS) if asked else []
    return [
        record
        for _, record, state in entries.by_seqs(ws.db, ws.view, seqs)
        if state.status is Status.CURRENT
        and record.kind in LASTING_KINDS
        and any(
            not terms_of(claim).isdisjoint(terms | rivals) and likeness.replaces(text, claim)
            for claim in _claims(record)
        )
    ]


def give_way(ws: Workspace, saved: Record) -> None:
    """Retire the lessons that a deliberate record contradicts, and the guesses that it rewords."""
    if not lessons.exist(ws.db):
        return
    among = [wish for wish in wishes(ws) if not saved.holds_beside(wish)]
    clashes = (old for claim in _claims(saved) for old in clashing(among, claim, saved.valid_from))
    outdated = [old for old in clashes if old.valid_from < saved.valid_from]
    retire(ws, outdated, f"outdated by {saved.id}")
    guesses = (old for old in among if not old.quote)
    reworded = [old for old in guesses if likeness.rewords(saved.text, old.text, closely=True)]
    retire(ws, {*reworded, *_invited(ws, saved)}.difference(outdated), f"saved as {saved.id}")


def retire(ws: Workspace, records: Iterable[Record], reason: str) -> None:
    if ids := dict.fromkeys(record.id for record in records):
        from ..store.commit import commit, new_event  # a prompt's hook only asks what clashes

        commit(ws, events=[new_event(ws, Action.LAPSE, id, reason) for id in ids])


def _invited(ws: Workspace, saved: Record) -> list[Record]:
    """The guesses from the turn in which the agent saved this, if it is about the same."""
    session = saved.provenance.session
    if not (session and saved.provenance.origin is Origin.AGENT):
        return []
    since = max((turn.at for turn in turns.prompts_in(ws.db, ws.view, session, 1)), default=0)
    guesses = lessons.guesses_in(ws.db, ws.view, session)
    fresh = [record for _, record, _ in guesses if record.valid_from >= since]
    about = telling(terms_of(saved.text))
    topics = ((record, telling(terms_of(record.text))) for record in fresh)
    alike = [record for record, own in topics if own and 2 * len(own & about) >= len(own)]
    # The agent may have put it in English.
    return alike or [record for record in fresh if len(fresh) == 1 and not record.text.isascii()]


def _claims(record: Record) -> list[str]:
    """A record's first sentences, cut where they go on to something else."""
    said = [part for line in record.text[:_READ].split("\n") for part in sentences(line)]
    return [part for sentence in said[:8] for part in sentence.split("; ")]
