"""Turn what was said into episodes and turns, each once however often it is met.

An episode's id derives from its words. So a hook's payload, the transcript that repeats it, a
fork of that transcript and a later mining run all name the same record.
"""

from __future__ import annotations

from ..hosts.items import Prompt, Reply, Said, Summary
from ..model.ids import derived_id
from ..model.records import Kind, Provenance, Record, Scope
from ..model.times import SECOND
from ..model.value import Value
from ..store import private_words, rows, turns
from ..store.commit import commit
from ..store.private_words import Cleaner
from ..store.turns import Role, Turn
from ..store.workspace import Workspace
from ..text import everywhere, rules, sentences
from ..text.typed import typed_text, without_wrappers
from . import personal_rules
from .hearing import Hearing

#: For each thing that is said, its episode's tag and the most characters that are kept.
_FORMS = {Prompt: ("prompt", 8_000), Reply: ("reply", 8_000), Summary: ("summary", 24_000)}
_ROLES = {Prompt: Role.USER, Reply: Role.AGENT}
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
    task: str  #: the text less its rules
    since: int | None  #: when it was first said, if it was stored already


class Harvest:
    """Use it inside a write, and end with `store`. In a dry run it only collects."""

    def __init__(self, ws: Workspace, provenance: Provenance, *, dry_run: bool = False) -> None:
        self._ws, self._provenance, self._dry_run = ws, provenance, dry_run
        self._session = provenance.session or ""
        self._turns: list[Turn] = []
        self.clean = Cleaner(ws.db, provenance.session)
        self.hearing = Hearing(ws, self.clean.tombstones, dry_run=dry_run)
        self.episodes: dict[str, Record] = {}
        #: The rules that have gone to the personal store.
        self.personal: list[Record] = []
        #: By episode id, the tasks of prompts whose rules this session has taken already.
        self.tasks: dict[str, str] = {}
        #: The episode and time of the prompt that awaits its reply.
        self.asking: tuple[str, int] | None = None
        #: When the latest thing was said, by which the work that follows it is dated.
        self.at: int | None = None
        #: The latest prompt is a fork's copy of its parent's, and so is the work that follows it.
        self.is_inherited = False

    def add(self, said: Said, *, live: bool = False, may_cross: bool = False) -> Kept | None:
        """None when nothing in it is worth keeping. It is `live` if it is being said now.

        A rule `may_cross` to the personal store only where the person will be told of that.
        """
        tag, limit = _FORMS[type(said)]
        if isinstance(said, Prompt) and not self._dry_run:
            private_words.remember(self._ws, self._session, said.text)
        if isinstance(said, Reply):
            self.asking = None
        text = self._cleaned(said, limit)
        if len(text) < 40 and _FILLER.issuperset(sentences.words(text)):
            return None
        id, tombstones = derived_id("episode", tag, " ".join(text.split())), self.clean.tombstones
        if id in tombstones.ids or not (text := tombstones.without(text)):
            return None
        stored = self.episodes.get(id) or next(
            iter(rows.revisions(self._ws.db, [id]).values()), None
        )
        episode = self._episode(id, text, said).replace(tags=(tag,))
        kept = Kept(id, text, text, stored.valid_from if stored else None)
        copy = not live and _is_copy(episode, said, stored)
        # What is said while working in another repository is no lesson of this one.
        is_away = (stored if stored and copy else episode).provenance.is_away
        self.at = stored.valid_from if stored and copy else episode.valid_from
        if isinstance(said, Prompt):
            self.is_inherited = bool(copy and stored and stored.provenance.session != self._session)
            if stored and not live and id in self.tasks:
                self.is_inherited = False
                return kept.replace(task=self.tasks[id])
            text, task = self._hear(episode, copy=copy, may_cross=may_cross, is_away=is_away)
            kept = kept.replace(text=text, task=task)
            self.asking = self.asking if copy else (id, episode.valid_from)
        if kept.text and not stored:
            self.episodes[id] = episode.replace(text=kept.text)
        if kept.text and not (copy or is_away) and type(said) in _ROLES:
            place = self._session, self._provenance.host, episode.valid_from
            turn = Turn(derived_id("turn", self._session, id), *place, _ROLES[type(said)], id)
            self._turns.append(turn)
        return kept

    def store(self) -> None:
        commit(self._ws, self.episodes.values())
        self.store_turns()

    def store_turns(self) -> None:
        """Call it before any work is noted, so that the two stay in order."""
        if self._turns and self._session and not self._dry_run:
            turns.add(self._ws.db, self._turns)
        self._turns = []

    def _hear(
        self, prompt: Record, *, copy: bool, may_cross: bool, is_away: bool
    ) -> tuple[str, str]:
        """Learn from a prompt. Returns its text as it is to be kept, and its task.

        A personal rule is cut out, so that purging it leaves none of it in a project.
        """
        ws, text = self._ws, prompt.text
        wide = everywhere.found_in(text) if ws.project.scope is Scope.PROJECT else []
        takes_back = not (copy or is_away or self._dry_run) and rules.takes_back(text)
        if takes_back:
            self._take_back()
        for rule in wide:
            new = None
            if may_cross:
                said = prompt.replace(text=rule)
                new = personal_rules.take(ws, said, copy=copy, dry_run=self._dry_run)
            self.personal += new or ()
            if new is not None or personal_rules.has_heard(ws, rule):
                text = text.replace(rule, "").strip("; \n")
        return (text, text) if is_away else self.hearing.take(prompt.replace(text=text), copy=copy)

    def _take_back(self) -> None:
        """Withdraw the rules of the prompt before this one."""
        ws = self._ws
        self.store_turns()
        last = turns.prompts_in(ws.db, ws.view, self._session, 1)
        since = last[0].at if last else 0
        # A prompt that was all personal left no turn, so the last turn may be older.
        if not personal_rules.take_back(ws, self._session, since + 1):
            personal_rules.take_back(ws, self._session, since)
            self.hearing.take_back(self._session, since)

    def _cleaned(self, said: Said, limit: int) -> str:
        """Redacted before it is cut, since half a secret is no longer recognised."""
        text = typed_text(said.text) if isinstance(said, Prompt) else without_wrappers(said.text)
        if isinstance(said, Summary):
            text = text.rpartition("</analysis>")[2]
            text = text.replace("<summary>", "").replace("</summary>", "").strip()
        public = self.clean.public(sentences.ends_of(text, limit + 2 * _MARGIN))
        return (rules.cut_down if isinstance(said, Prompt) else sentences.ends_of)(public, limit)

    def _episode(self, id: str, text: str, said: Said) -> Record:
        provenance, now = self._provenance, self._ws.now()
        if said.branch and not provenance.branch:
            provenance = provenance.replace(branch=said.branch)
        at = min(said.at or now, now)
        return Record(id, Kind.EPISODE, text, at, now, provenance, importance=_EPISODE_IMPORTANCE)


def _is_copy(episode: Record, said: Said, stored: Record | None) -> bool:
    """A transcript repeats a hook, and a fork its parent. A later session says it anew."""
    if stored is None:
        return False
    elsewhere = stored.provenance.session != episode.provenance.session
    return not (elsewhere and said.at and said.at > stored.valid_from + _SAME_MOMENT)
