"""Take in the sentences of a prompt: score each, propose the best, and retire what they replace."""

from __future__ import annotations

from core.base.ids import derived_id
from core.base.value import Value
from core.capture import evidence
from core.capture.pool import Pool
from core.commit import commit, new_event
from core.project.scopes import has_personal
from core.records import HINT, RULE, Action, Record, Scope
from core.storage import sayings
from core.storage.sayings import Heard
from core.text.english import STOP_WORDS
from core.text.sentences import words

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence

    from core.capture.changes_of_mind import Clash
    from core.capture.personal import Personal
    from core.capture.statements import Statement
    from core.commit.tombstones import Tombstones
    from core.workspace import Workspace


#: What saying a candidate again in another session adds to its score.
_AGAIN = 0.8
_MOST_REMARKS = 8
_CHANGING = frozenset({"changed", "correction", "withdrawal"})
_PASSING = frozenset({"question", "temporary", "doubt", "document"})
_TAKING_BACK = ("scratch that", "forget that", "ignore that", "i take that back", "disregard that")


class Taken(Value):
    text: str  #: the prompt less its dismissed statements
    task: str  #: and less all that became candidates
    corrects: bool  #: one of those puts the agent right


class Hearing:
    """Adds candidates to `records`, and writes nothing until `store`."""

    def __init__(self, ws: Workspace, records: dict[str, Record], tombstones: Tombstones) -> None:
        self._ws, self._records, self._tombstones = ws, records, tombstones
        self._pool = Pool(ws, records)
        self._sayings: dict[tuple[str, str], tuple[str, int]] = {}
        self._lapses: dict[str, str] = {}
        #: By id, the words of the candidates that have become clear rules here.
        self.rules: dict[str, tuple[str, Scope]] = {}
        self._personal: Personal | None = None

    def take(self, episode: Record, cues: Sequence[str] = (), *, copy: bool = False) -> Taken:
        """`episode` is the prompt as it is said now. A `copy` has been taken in before."""
        from core.capture.statements import CORRECTING, may_hold_everywhere, scored

        text = episode.text
        if self._ws.project.scope is Scope.PROJECT and may_hold_everywhere(text):
            text = self._own().take(episode, copy=copy)
        task = text
        found = [one for one in scored(text) if not self._quotes_purged(one.text)]
        if not copy:
            self._take_back(episode)
        remarks, corrects = [], False
        for statement in self._with_evidence(found, episode, cues):
            clashes, opposed = ([], []) if copy else self._collisions(statement, episode)
            replaces = any(clash.heard.is_candidate for clash in clashes)
            if "withdrawal" in statement.cues and replaces and not opposed:
                self._retire(clashes, "withdrawn by the user")
            elif statement.score >= HINT or replaces or opposed:
                task = task.replace(statement.text, "")
                if self._propose(statement, episode, clashes, opposed, copy=copy):
                    corrects |= not CORRECTING.isdisjoint(statement.cues)
                else:
                    text = text.replace(statement.text, "")
            else:
                self._retire(clashes, "")
                remarks.append(statement)
        text = text.strip()
        if not copy:
            self._remark(remarks, episode.replace(text=text))
        return Taken(text, task.strip(), corrects)

    def outdate(self, record: Record) -> None:
        """Retire the statements that a later, deliberate record contradicts."""
        from core.capture import changes_of_mind

        for claim in changes_of_mind.claims(record):
            clashes = changes_of_mind.among(self._pool, claim, record.valid_from)
            earlier = [each for each in clashes if each.heard.at <= record.valid_from]
            self._retire(
                [each for each in earlier if each.heard.id != record.id], f"outdated by {record.id}"
            )

    def store(self) -> None:
        """Call it once the records are stored."""
        ws = self._ws
        if self._personal:
            self.rules |= self._personal.store()
        if lapses := [new_event(ws, Action.LAPSE, id, why) for id, why in self._lapses.items()]:
            commit(ws, events=lapses)
        self._pool.store()
        sayings.add(ws.db, [(*key, *said) for key, said in self._sayings.items()])
        if hints := [r.text for r in self._records.values() if r.proposed and r.importance < 3]:
            from core.capture.lessons import watching

            named = (word for text in hints for word in words(text) if word not in STOP_WORDS)
            watching.watch(ws.project.folder, "word", named)

    def _own(self) -> Personal:
        from core.capture.personal import Personal

        self._personal = self._personal or Personal(self._ws)
        return self._personal

    def _quotes_purged(self, text: str) -> bool:
        if not self._tombstones.ids:
            return False
        from core.commit.hashes import Hashes

        return Hashes.MARK in text

    def _with_evidence(
        self, found: list[Statement], episode: Record, cues: Sequence[str]
    ) -> list[Statement]:
        earlier = [heard for heard in self._pool if heard.at < episode.valid_from]
        own = episode.provenance.session or ""
        weighed = []
        for statement in found:
            terms = evidence.terms_of(statement.text)
            near = (heard for heard in earlier if not terms.isdisjoint(heard.terms))
            sessions = (h.session or "" for h in near if evidence.is_repeat(terms, h.terms))
            weighed.append(
                statement.given(*cues, *evidence.of_repeats(sessions, own, alone=len(found) == 1))
            )
        return weighed

    def _collisions(
        self, statement: Statement, episode: Record
    ) -> tuple[list[Clash], list[Record]]:
        """The statements and the deliberate records that it is at odds with."""
        # A passing order, such as "use npm for this one", replaces no rule.
        changes = statement.cues & _CHANGING and not statement.cues & _PASSING
        if "temporary" in statement.cues or not (changes or statement.score >= HINT):
            return [], []
        from core.capture import changes_of_mind

        opposed = list(changes_of_mind.contradicted(self._ws, self._pool, statement.text))
        found = changes_of_mind.among(self._pool, statement.text, episode.valid_from)
        # Two sentences of one prompt are meant together.
        return [clash for clash in found if clash.heard.at != episode.valid_from], opposed

    def _take_back(self, episode: Record) -> None:
        """A prompt that opens with "scratch that" withdraws what the one before it said."""
        opening = episode.text[:40].lower().removeprefix("actually").removeprefix("no").strip(", ")
        if not opening.startswith(_TAKING_BACK):
            return
        session = episode.provenance.session
        said = [h for h in self._pool if h.session == session and h.at < episode.valid_from]
        last = max((heard.at for heard in said), default=0)
        project = self._ws.project
        may_be_personal = project.scope is Scope.PROJECT and has_personal(project.home)
        if may_be_personal and self._own().take_back(episode, last):
            return
        for heard in (heard for heard in said if heard.at == last):
            self._drop(heard, "withdrawn by the user")

    def _propose(
        self,
        statement: Statement,
        episode: Record,
        clashes: list[Clash],
        opposed: list[Record],
        *,
        copy: bool,
    ) -> bool:
        """Link the statement to the record that stands for it. False if it was dismissed."""
        from core.capture import candidates, wordings

        ws, text, at = self._ws, statement.text, episode.valid_from
        key, session = wordings.key(text), episode.provenance.session or ""
        known = candidates.earlier(ws, text)
        if entry := candidates.standing(ws, text, [e for e in known if e.id not in self._lapses]):
            id = entry.id
        elif any(candidates.was_dismissed(ws, entry) for entry in known):
            return False
        elif any(copy or candidates.ended_at(ws, entry) >= at for entry in known):
            return True  # it lapsed or was replaced after these words
        else:
            ended = {entry.id for entry in known}
            while (id := derived_id("candidate", key, *sorted(ended))) in self._lapses:
                ended.add(id)
            if id in self._tombstones.ids:
                return False
            if id not in self._records:
                self._add(id, statement, episode, clashes, opposed)
        if (heard := self._pool.get(id)) and not copy:
            heard_in = {
                *sayings.sessions_with_gist(ws.db, key),
                *(s for k, s in self._sayings if k == key),
            }
            is_again = bool(heard_in) and session not in heard_in
            was_rule = heard.score >= RULE and id not in self._records
            heard.score = max(heard.score + (_AGAIN if is_again else 0), statement.score)
            heard.at, heard.session = max(heard.at, at), session
            self._pool.put(heard)
            if heard.score >= RULE and not (was_rule or (entry and entry.is_current)):
                self.rules[id] = text, ws.project.scope
        self._sayings[key, session] = id, at
        return True

    def _add(
        self,
        id: str,
        statement: Statement,
        episode: Record,
        clashes: list[Clash],
        contradicted: list[Record],
    ) -> None:
        at = episode.valid_from
        earlier = [clash for clash in clashes if clash.heard.at < at]
        replaced = [clash.heard for clash in earlier if clash.heard.is_candidate]
        opposed = [record.id for record in contradicted if record.valid_from <= at]
        score = max(statement.score, HINT, *(heard.score for heard in replaced))
        record = episode.replace(
            id=id,
            kind=statement.kind,
            text=statement.text,
            tags=(),
            supersedes=(*(heard.id for heard in replaced), *opposed),
        )
        heard = self._candidate(record, max(score, RULE) if opposed else score)
        self._retire(earlier, f"replaced by {id}")
        # Transcripts can be mined after what came later has been heard.
        later = [clash for clash in clashes if clash.heard.at > at]
        if later:
            self._retire([later[0].replace(heard=heard)], f"replaced by {later[0].heard.id}")
        elif len(opposed) < len(contradicted):
            self._drop(heard, "outdated by a later record")

    def _candidate(self, record: Record, score: float) -> Heard:
        self._records[record.id] = record.replace(
            proposed=True, importance=3 if score >= RULE else 2
        )
        terms = " ".join(evidence.terms_of(record.text))
        heard = Heard(
            record.id, 0, None, score, record.valid_from, record.provenance.session, terms
        )
        self._pool.put(heard)
        return heard

    def _retire(self, clashes: Sequence[Clash], reason: str) -> None:
        for clash in clashes:
            heard = clash.heard
            if clash.left and heard.is_candidate:  # only a part of it has changed
                old = self._pool.record_of(heard)
                rest = old.replace(id=derived_id("rest", old.id, clash.left), text=clash.left)
                self._candidate(rest.replace(supersedes=(old.id,)), heard.score)
            self._drop(heard, reason)

    def _drop(self, heard: Heard, reason: str) -> None:
        self._pool.drop(heard)
        if heard.is_candidate:
            self._lapses[heard.id] = reason

    def _remark(self, remarks: list[Statement], episode: Record) -> None:
        """The rest stay in the episode. Their scores are kept, for a repeat or for spare room."""
        for heard in self._pool:
            if heard.id == episode.id:
                self._pool.drop(heard)
        for statement in sorted(remarks, key=lambda one: -one.score)[:_MOST_REMARKS]:
            start, terms = episode.text.find(statement.text), evidence.terms_of(statement.text)
            if start >= 0 and len(terms) >= evidence.FEWEST_TERMS - 1:
                place = episode.id, start, len(statement.text)
                when = episode.valid_from, episode.provenance.session
                self._pool.put(Heard(*place, statement.score, *when, " ".join(terms)))
