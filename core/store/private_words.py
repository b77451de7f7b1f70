"""Keeping out what a person marked private, even when the agent repeats it without the tags.

Only salted hashes are kept. In its own session, each telling word and each run of three words is
masked, since the agent rewords what it is told. In other sessions that would blot out ordinary
talk, so there only a short text as a whole and the words that look like codes are.
"""

from __future__ import annotations

import re
from contextlib import suppress

from ..model.ids import derived_id, new_id
from ..model.limits import storable
from ..model.records import Triple
from ..model.times import DAY
from ..text.redaction import MARK, redact, scrubbed_draft, without_private
from ..text.sentences import ends_of
from . import contexts, journal, meta
from .rows import AMONG, listed
from .tombstones import Tombstones

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any

    from ..model.drafts import Draft
    from .database import Database
    from .workspace import Workspace


EVERYWHERE = ""
_SALT = "private words salt"
#: Ends the id of a journal entry that holds a note for `add`.
ENTRY = "private"

LEFT_OUT = "Words that the user marked private were left out. Do not save them in other words."
_RUN = 3
_LONGEST_NOTED = 48_000
_SHORTEST, _SHORTEST_CODE, _MOST_WORDS = 3, 6, 2_000


def salt_of(db: Database) -> str | None:
    """None while nothing has been marked private."""
    found: str | None = meta.get(db, _SALT)
    return found


def add(db: Database, salt: str, hashes: dict[str, list[str]], live: str | None, now: int) -> None:
    """`hashes` are by the session that each is kept out of. The `live` one has just said them."""
    if not salt_of(db):
        meta.put(db, _SALT, salt)
    if live:
        contexts.touch(db, live, now)
    rows = [(session, each) for session, listed in hashes.items() for each in listed]
    db.run_many("INSERT OR IGNORE INTO private_words VALUES (?, ?)", rows)


def in_journal(folder: str | None) -> list[Sequence[Any]]:
    """The arguments of `add` that any session has waiting. Ask before the store."""
    found: list[Sequence[Any]] = []
    for entry in journal.waiting(folder):
        if entry.id.endswith(ENTRY):
            with suppress(OSError, ValueError, TypeError, KeyError):
                found += [marks for _, marks in entry.read()["notes"]]
    return found


def of(db: Database, sessions: Iterable[str | None]) -> set[str]:
    sql = f"SELECT hash FROM private_words WHERE session {AMONG}"
    return set(db.column(sql, [listed([EVERYWHERE, *filter(None, sessions)])]))


def open_since(db: Database, at: int) -> list[str]:
    """The sessions that have been active since then, and have not ended."""
    spoke = "SELECT session FROM turns WHERE role = 'user' AND at >= ?1"
    sql = f"SELECT context FROM contexts WHERE NOT ended AND (at >= ?1 OR context IN ({spoke}))"
    return db.column(sql, [at])


def remember(ws: Workspace, session: str | None, prompt: str, *, is_now: bool = False) -> None:
    """Learn what not to store if the agent repeats it."""
    if (public := without_private(prompt)) == prompt:
        return
    from ..text.redaction.private import contents
    from ..text.topics import telling, terms_of
    from .hashes import words_of

    said_openly, here, everywhere = {"private", *words_of(public)}, set(), set()
    for words in (words_of(text)[:_MOST_WORDS] for text in contents(prompt)):
        own = {word for word in words if len(word) >= _SHORTEST} - said_openly
        here |= {word for word in own if word.isdigit() or telling(terms_of(word))}
        here |= {" ".join(words[at : at + _RUN]) for at in range(max(len(words) - _RUN, 0) + 1)}
        everywhere |= {w for w in own if len(w) >= _SHORTEST_CODE and not w.isalpha()}
        if len(words) <= _RUN and len("".join(own)) >= _SHORTEST_CODE and telling(own):
            everywhere.add(" ".join(words))
    waiting = in_journal(ws.project.folder)
    salt = salt_of(ws.db) or (waiting[0][0] if waiting else new_id())
    hashes = {
        scope: [derived_id(salt, unit) for unit in units - said_openly - {""}]
        for scope, units in ((session or "", here), (EVERYWHERE, everywhere))
    }
    marks = salt, hashes, session if is_now else None, ws.now()
    if ws.notes is None:
        with ws.write() as db:
            add(db, *marks)
    else:
        ws.note(add, *marks)


def masked(db: Database, session: str | None, text: str) -> str:
    return _masker(db, [session])(text)


def kept_from(ws: Workspace, text: str) -> str:
    """Text that an agent gives to a tool or a command. What a person types is left alone."""
    mask = _masker(ws.db, _sessions_of(ws))
    # Secrets go first, since one is no longer recognised once a word beside it is masked.
    return text if mask(text) == text else mask(redact(text)[0])


def without(ws: Workspace, draft: Draft) -> Draft:
    """As `kept_from`, for each field."""
    mask = _masker(ws.db, _sessions_of(ws))
    is_public = _masked_draft(ws, draft, mask) == draft
    return draft if is_public else _masked_draft(ws, scrubbed_draft(draft, []), mask)


def _sessions_of(ws: Workspace) -> list[str | None]:
    """A caller may not know its session, or name one that was cleared. Then all open ones count."""
    session = ws.actor.session
    if not (ws.actor.unattended and salt_of(ws.db)):
        return []
    if session and contexts.is_live(ws.db, session):
        return [session]
    return [session, *open_since(ws.db, ws.now() - DAY)]


def _masked_draft(ws: Workspace, draft: Draft, mask: Callable[[str], str]) -> Draft:
    def name(text: str) -> str:
        """Two names that are masked alike must not come to replace each other."""
        is_plain = (public := mask(text)) == text
        return text if is_plain else f"{public} {derived_id(salt_of(ws.db) or '', text)[:6]}"

    triple = draft.triple
    return draft.replace(
        text=mask(draft.text),
        key=draft.key and name(draft.key),
        title=draft.title and mask(draft.title),
        tags=draft.tags and tuple(map(mask, draft.tags)),
        triple=triple and Triple(name(triple.subject), name(triple.relation), mask(triple.object)),
        next=draft.next and mask(draft.next),
        anchors=tuple(anchor for anchor in draft.anchors if mask(anchor) == anchor),
        guards=tuple(guard for guard in draft.guards if mask(guard.pattern) == guard.pattern),
    )


def _masker(
    db: Database, sessions: list[str | None], noted: Sequence[Sequence[Any]] = ()
) -> Callable[[str], str]:
    """`noted` are the arguments of `add` that are still in the journal."""
    if not (sessions and (salt := noted[0][0] if noted else salt_of(db))):
        return str
    scopes = (EVERYWHERE, *sessions)
    known = of(db, sessions).union(*(marks[1].get(each, ()) for marks in noted for each in scopes))
    if not known:
        return str
    return lambda text: _masked(text, lambda unit: derived_id(salt, unit) in known)


def _masked(text: str, is_private: Callable[[str], bool]) -> str:
    from .hashes import matches, words_of

    words, found, hidden = words_of(text), list(matches(text)), set[int]()
    for length in range(1, _RUN + 1):
        for at in range(len(words) - length + 1):
            if is_private(" ".join(words[at : at + length])):
                hidden.update(range(at, at + length))
    kept, position = list[str](), 0
    for at, word in enumerate(found):
        if at in hidden or any(map(is_private, _parts(word[0]))):
            is_next = bool(kept) and not text[position : word.start()].strip(" -'’")
            kept += [] if is_next else [text[position : word.start()], MARK]
            position = word.end()
    return "".join(kept) + text[position:]


def _parts(word: str) -> list[str]:
    """The words in a name such as `pay_quillon` or `QuillonReport`, and a plural's singular."""
    if word.isalpha() and word[1:].islower():
        return [word[:-1].lower()] if word.endswith("s") else []
    return [part.lower() for part in re.findall(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+", word)]


class Cleaner:
    """What may be kept or sent of a conversation: no secret, and nothing private or purged."""

    def __init__(
        self, db: Database, session: str | None, noted: Sequence[Sequence[Any]] = ()
    ) -> None:
        self._db, self._session, self._noted = db, session, noted
        self.tombstones = Tombstones(db)

    def __call__(self, text: str) -> str:
        return self.tombstones.without(self.public(text))

    def public(self, text: str) -> str:
        return _masker(self._db, [self._session], self._noted)(redact(storable(text))[0])

    def for_journal(self, text: str) -> str:
        """Cut to its two ends, which are far longer than what the worker will keep of them."""
        return self(ends_of(without_private(text), _LONGEST_NOTED))
