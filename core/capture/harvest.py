"""Turn what was said into episodes and candidates, each once however often it is met.

An episode's id derives from its words. So a hook's payload, the transcript that repeats it, a
fork of that transcript and a later mining run all name the same record.
"""

from __future__ import annotations

from core.base.ids import derived_id
from core.base.value import Value
from core.commit import commit
from core.commit.tombstones import Tombstones
from core.hosts.items import Prompt, Reply, Summary
from core.records import Kind, Record
from core.storage import records, sayings
from core.text import sentences
from core.text.redaction import redact
from core.text.typed import typed_text, without_wrappers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.capture.statements import Statement
    from core.hosts.items import Said
    from core.records import Provenance
    from core.workspace import Workspace

#: For each thing that is said, its episode's tag and the most characters that are kept.
_FORMS = {Prompt: ("prompt", 8_000), Reply: ("reply", 8_000), Summary: ("summary", 24_000)}
_CUT = "\n[…]\n"
#: Enough beyond a cut for redaction to see the whole of a secret that straddles it.
_MARGIN = 8_000
_EPISODE_IMPORTANCE = 2
_FILLER = sentences.vocabulary(
    "ok okay k yes y yep yeah no n nope sure thanks thank you thx please continue go on ahead"
    " proceed do it done noted understood got great good nice cool lgtm hi hello sounds will"
)


class Kept(Value):
    """Something said, as it is stored."""

    id: str
    text: str
    task: str  #: the text less its lasting statements
    since: int | None  #: when it was first said, if it was stored already


class Harvest:
    """Collects records, reading the store but writing nothing until `store`."""

    def __init__(self, ws: Workspace, provenance: Provenance) -> None:
        self._ws = ws
        self._provenance = provenance
        self.tombstones = Tombstones(ws.db)
        self._sayings: list[tuple[str, str, str, int]] = []
        self.records: dict[str, Record] = {}
        #: By episode id, the tasks of prompts whose statements this session has taken already.
        self.tasks: dict[str, str] = {}

    def add(self, said: Said, *, live: bool = False) -> Kept | None:
        """None when nothing in it is worth keeping. It is `live` if it is being said now."""
        tag, limit = _FORMS[type(said)]
        text = _clean(said, limit)
        if len(text) < 40 and _FILLER.issuperset(sentences.words(text)):
            return None
        id = derived_id("episode", tag, " ".join(text.split()))
        if id in self.tombstones.ids or not (text := self.tombstones.without(text)):
            return None
        stored = self.records.get(id) or self._stored(id)
        task = text
        if stored and not live and id in self.tasks:
            task = self.tasks[id]
        elif isinstance(said, Prompt):
            text, task = self._take_statements(text, said, copy=bool(stored) and not live)
        if text and not stored:
            self.records[id] = self._record(id, Kind.EPISODE, text, said).replace(
                tags=(tag,), importance=_EPISODE_IMPORTANCE
            )
        return Kept(id, text, task, stored.valid_from if stored else None)

    def store(self) -> None:
        with self._ws.write() as db:
            commit(self._ws, self.records.values())
            sayings.add(db, self._sayings)

    def _stored(self, id: str) -> Record | None:
        return next(iter(records.revisions(self._ws.db, [id]).values()), None)

    def _quotes_purged(self, text: str) -> bool:
        if not self.tombstones.ids:
            return False
        from core.commit.hashes import Hashes

        return Hashes.MARK in text

    def _take_statements(self, text: str, said: Said, *, copy: bool) -> tuple[str, str]:
        """The text less dismissed statements, and less all of them."""
        from core.capture.statements import lasting

        task = text
        for statement in lasting(text):
            task = task.replace(statement.text, "")
            if self._quotes_purged(statement.text):
                continue
            if not self._propose(statement, said, copy=copy):
                text = text.replace(statement.text, "")
        return text.strip(), task.strip()

    def _propose(self, statement: Statement, said: Said, *, copy: bool) -> bool:
        """Link the statement to the record that stands for it. False if it was dismissed."""
        from core.capture import candidates, wordings

        ws, text = self._ws, statement.text
        key = wordings.key(text)
        known = candidates.earlier(ws, text)
        if entry := candidates.standing(ws, text, known):
            id = entry.id
        elif any(candidates.was_dismissed(ws, entry) for entry in known):
            return False
        elif any(copy or candidates.ended_at(ws, entry) >= self._at(said) for entry in known):
            return True  # it lapsed or was replaced after these words
        else:
            id = derived_id("candidate", key, *sorted({entry.id for entry in known}))
            if id in self.tombstones.ids:
                return False
            record = self._record(id, statement.kind, text, said).replace(proposed=True)
            self.records.setdefault(id, record)
        self._sayings.append((key, self._provenance.session or "", id, self._at(said)))
        return True

    def _at(self, said: Said) -> int:
        now = self._ws.now()
        return min(said.at or now, now)

    def _record(self, id: str, kind: Kind, text: str, said: Said) -> Record:
        provenance = self._provenance
        if said.branch and not provenance.branch:
            provenance = provenance.replace(branch=said.branch)
        return Record(id, kind, text, self._at(said), self._ws.now(), provenance)


def _clean(said: Said, limit: int) -> str:
    """Redacted before it is cut, since half a secret is no longer recognised."""
    text = typed_text(said.text) if isinstance(said, Prompt) else without_wrappers(said.text)
    if isinstance(said, Summary):
        text = text.rpartition("</analysis>")[2]
        text = text.replace("<summary>", "").replace("</summary>", "").strip()
    return _middle_cut(redact(_middle_cut(text, limit + 2 * _MARGIN))[0], limit)


def _middle_cut(text: str, limit: int) -> str:
    """People put the request before or after a long paste, and agents conclude at the end."""
    return text if len(text) <= limit else text[: limit // 2] + _CUT + text[-limit // 2 :]
