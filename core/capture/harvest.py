"""Turn what was said into episodes and candidates, each once however often it is met.

An episode's id derives from its words. So a hook's payload, the transcript that repeats it, a
fork of that transcript and a later mining run all name the same record.
"""

from __future__ import annotations

from core.base.ids import derived_id
from core.base.times import SECOND
from core.base.value import Value
from core.capture.evidence import agrees
from core.commit import commit
from core.commit.tombstones import Tombstones
from core.hosts.items import Prompt, Reply, Summary
from core.records import Kind, Record
from core.storage import records
from core.text import sentences
from core.text.redaction import redact
from core.text.typed import typed_text, without_wrappers

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.capture.hearing import Hearing
    from core.hosts.items import Said
    from core.records import Provenance, Scope
    from core.workspace import Workspace


#: For each thing that is said, its episode's tag and the most characters that are kept.
_FORMS = {Prompt: ("prompt", 8_000), Reply: ("reply", 8_000), Summary: ("summary", 24_000)}
_CUT = "\n[…]\n"
#: Enough beyond a cut for redaction to see the whole of a secret that straddles it.
_MARGIN = 8_000
_EPISODE_IMPORTANCE = 2
_SAME_MOMENT = 10 * SECOND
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
    corrects: bool = False  #: it puts the agent right, in a way that may last


class Harvest:
    """Collects records, reading the store but writing nothing until `store`."""

    def __init__(self, ws: Workspace, provenance: Provenance) -> None:
        self._ws = ws
        self._provenance = provenance
        self._hearing: Hearing | None = None
        self.tombstones = Tombstones(ws.db)
        self.records: dict[str, Record] = {}
        #: By episode id, the tasks of prompts whose statements this session has taken already.
        self.tasks: dict[str, str] = {}
        #: The episode and time of the prompt that awaits its reply.
        self.asking: tuple[str, int] | None = None

    @property
    def hearing(self) -> Hearing:
        if self._hearing is None:
            from core.capture.hearing import Hearing

            self._hearing = Hearing(self._ws, self.records, self.tombstones)
        return self._hearing

    @property
    def rules(self) -> dict[str, tuple[str, Scope]]:
        """By id, the words of the candidates that have become clear rules here."""
        return self._hearing.rules if self._hearing else {}

    def add(self, said: Said, *, live: bool = False) -> Kept | None:
        """None when nothing in it is worth keeping. It is `live` if it is being said now."""
        tag, limit = _FORMS[type(said)]
        text = _clean(said, limit)
        if isinstance(said, Reply):
            self._answer(text)
        if len(text) < 40 and _FILLER.issuperset(sentences.words(text)):
            return None
        id = derived_id("episode", tag, " ".join(text.split()))
        if id in self.tombstones.ids or not (text := self.tombstones.without(text)):
            return None
        stored = self._known(id)
        episode = self._episode(id, text, said).replace(tags=(tag,))
        kept = Kept(id, text, text, stored.valid_from if stored else None)
        if stored and not live and id in self.tasks:
            return kept.replace(task=self.tasks[id])
        if isinstance(said, Prompt):
            kept = self._hear(kept, episode, copy=not live and _is_copy(episode, said, stored))
        if kept.text and not stored:
            self.records[id] = episode.replace(text=kept.text)
        return kept

    def store(self) -> None:
        with self._ws.write():
            commit(self._ws, self.records.values())
            if self._hearing:
                self._hearing.store()

    def _known(self, id: str) -> Record | None:
        stored = records.revisions(self._ws.db, [id]).values()
        return self.records.get(id) or next(iter(stored), None)

    def _hear(self, kept: Kept, episode: Record, *, copy: bool) -> Kept:
        interrupted = self.asking is not None and self.asking[0] != episode.id
        taken = self.hearing.take(episode, ["interrupted"] if interrupted else [], copy=copy)
        if not copy:
            self.asking = episode.id, episode.valid_from
        return kept.replace(**taken.as_dict())

    def _answer(self, reply: str) -> None:
        """A reply that agrees is evidence for the prompt before it."""
        asking, self.asking = self.asking, None
        if asking and agrees(reply) and (prompt := self._known(asking[0])) and prompt.text:
            said = prompt.replace(valid_from=asking[1], provenance=self._provenance)
            self.hearing.take(said, ["agreed"])

    def _episode(self, id: str, text: str, said: Said) -> Record:
        provenance, now = self._provenance, self._ws.now()
        if said.branch and not provenance.branch:
            provenance = provenance.replace(branch=said.branch)
        at = min(said.at or now, now)
        return Record(id, Kind.EPISODE, text, at, now, provenance, importance=_EPISODE_IMPORTANCE)


def outdate_statements(ws: Workspace, record: Record) -> None:
    """Retire the earlier statements that a deliberate record has just contradicted."""
    harvest = Harvest(ws, record.provenance)
    harvest.hearing.outdate(record)
    harvest.store()


def _is_copy(episode: Record, said: Said, stored: Record | None) -> bool:
    """A transcript repeats a hook, and a fork its parent. A later session says it anew."""
    if stored is None:
        return False
    elsewhere = stored.provenance.session != episode.provenance.session
    return not (elsewhere and said.at and said.at > stored.valid_from + _SAME_MOMENT)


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
