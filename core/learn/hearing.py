"""What is learned from a prompt with no model: plain rules, and what is said in several sessions.

These are guesses, and they go once a model has read the conversation.
"""

from __future__ import annotations

from ..lessons import candidates, changes_of_mind
from ..lessons.reach import with_chosen_reach
from ..model.ids import derived_id
from ..model.records import Kind, Lesson, Reach, Record
from ..store import lessons, lookup, sayings
from ..store.commit import commit, replace_derived
from ..store.tombstones import Tombstones
from ..store.workspace import Workspace
from ..text import likeness, rules
from ..text.clarity import is_clear, is_cut
from ..text.topics import terms_of

#: Sessions after which an instruction counts as a rule, and any other order as a habit.
_FOR_A_RULE, _FOR_A_HABIT = 2, 3
_RULE = {"kind": Kind.CONSTRAINT, "importance": 3, "lesson": Lesson(Reach.ALWAYS)}
_HABIT = {"kind": Kind.PREFERENCE, "importance": 2, "lesson": Lesson(Reach.ALWAYS, habit=True)}


class Hearing:
    """Use it inside a write. In a dry run it only collects `learned`."""

    def __init__(self, ws: Workspace, tombstones: Tombstones, *, dry_run: bool = False) -> None:
        self._ws, self._tombstones, self._dry_run = ws, tombstones, dry_run
        self.learned: dict[str, Record] = {}

    def take(self, prompt: Record, *, copy: bool) -> tuple[str, str]:
        """The prompt less its dismissed rules, and less all rules. A `copy` was heard before."""
        text = task = prompt.text
        stated = rules.plain_rules(text)
        if not (copy or self._dry_run):
            stated += self._change_mind(prompt, stated)
            self._count_repeats(prompt, stated)
        for rule in stated:
            task = task.replace(rule, "")
            if not self.rule(prompt.replace(text=rule), copy=copy):
                text = text.replace(rule, "")
        return text.strip(), task.strip()

    def rule(self, said: Record, *, copy: bool, is_habit: bool = False) -> bool:
        """Link a rule to the record that stands for it. False if it was dismissed."""
        ws, at, key = self._ws, said.valid_from, likeness.key(said.text)
        wishes = changes_of_mind.wishes(ws)
        known = candidates.earlier(ws, said.text)
        known += lookup.by_ids(ws, (wish.id for wish in wishes if _restates(said.text, wish)))
        known = [entry for entry in known if entry.record.about in ("", said.about)]
        form = _HABIT if is_habit else _RULE
        if entry := candidates.standing(ws, said.text, known):
            id, had = entry.id, entry.record.lesson
            # A habit, or a guess that was never given, becomes the rule that it now is.
            is_less = not entry.record.quote and (not had or (had.habit and not is_habit))
            if is_less and not (entry.is_current or copy or self._dry_run):
                replace_derived(ws, entry.record.replace(text=said.text, **form))
        elif any(candidates.was_dismissed(ws, entry) for entry in known):
            return False
        else:
            # What it overturns may have the same key, and must not have the same id.
            filed = candidates.filed_under(ws, said.text)
            known += [e for e in filed if e.record.about in ("", said.about) and e not in known]
            if any(copy or candidates.ended_at(ws, entry) >= at for entry in known):
                return True  # it lapsed or was replaced after these words
            id = derived_id("candidate", key + said.about, *sorted(e.id for e in known))
            if id in self._tombstones.ids:
                return False
            self._add(said.replace(id=id, **form), wishes)
        if not self._dry_run:
            sayings.add(ws.db, [(key, said.provenance.session or "", id, at)])
            sayings.prove(ws.db, key, id)
        return True

    def take_back(self, session: str, since: int) -> bool:
        """Withdraw the rules that a session has given from then on. False if there were none."""
        guesses = lessons.guesses_in(self._ws.db, self._ws.view, session)
        last = [each for _, each, _ in guesses if each.valid_from >= since and not each.is_lesson]
        changes_of_mind.retire(self._ws, last, "withdrawn by the user")
        return bool(last)

    def _add(self, said: Record, wishes: list[Record]) -> None:
        ws, at = self._ws, said.valid_from
        clashes = changes_of_mind.clashing(wishes, said.text, at)
        opposed = changes_of_mind.contradicted(ws, said.text)
        clashes, opposed = (
            [r for r in rs if not said.holds_beside(r)] for rs in (clashes, opposed)
        )
        # A transcript can be mined after what came later has been heard.
        if any(other.valid_from > at for other in (*clashes, *opposed)):
            return
        ended = tuple(other.id for other in (*clashes, *opposed))
        record = with_chosen_reach(said.replace(proposed=True, tags=(), supersedes=ended), clashes)
        if self._dry_run or commit(ws, [record]).added:
            self.learned[record.id] = record
        if record.id in self.learned and not self._dry_run:
            changes_of_mind.retire(ws, clashes, f"replaced by {record.id}")

    def _change_mind(self, prompt: Record, stated: list[str]) -> list[str]:
        """Retire what the prompt takes back. Returns its sentences that put a rule in its place."""
        ws, at = self._ws, prompt.valid_from
        others = (each for each in rules.said_in(prompt.text) if each not in stated)
        if not (changes := [each for each in others if rules.changes_mind(each)]):
            return []
        found = []
        earlier = [wish for wish in changes_of_mind.wishes(ws) if wish.valid_from < at]
        earlier = [wish for wish in earlier if not prompt.holds_beside(wish)]
        for sentence in changes:
            unsaid = (wish for wish in earlier if not _restates(sentence, wish))
            clashes = changes_of_mind.clashing(unsaid, sentence, at)
            stands_alone = is_clear(sentence) and not rules.lifts(sentence)
            if (clashes and stands_alone) or (
                not is_cut(sentence) and changes_of_mind.contradicted(ws, sentence)
            ):
                found.append(sentence)
                continue
            # A rule that may have been lifted does more harm than one that is missing.
            if rules.lifts(sentence):
                terms = terms_of(sentence) - {"use"}
                clashes += [w for w in earlier if not w.quote and len(terms & terms_of(w.text)) > 1]
            changes_of_mind.retire(ws, clashes, "withdrawn by the user")
            earlier = [wish for wish in earlier if wish not in clashes]
        return found

    def _count_repeats(self, prompt: Record, stated: list[str]) -> None:
        db, session = self._ws.db, prompt.provenance.session or ""
        for order in rules.orders_in(prompt.text):
            is_habit = not rules.instructs(order)
            if len(terms_of(order)) < 2 + is_habit or any(rule in order for rule in stated):
                continue
            key = likeness.key(order)
            sayings.add(db, [(key, session, sayings.UNPROVEN, prompt.valid_from)])
            enough = _FOR_A_HABIT if is_habit else _FOR_A_RULE
            if len(sayings.sessions_with_gist(db, key)) >= enough:
                self.rule(prompt.replace(text=order), copy=False, is_habit=is_habit)


def _restates(text: str, lesson: Record) -> bool:
    """Whether `text` gives again the instruction that a model wrote this lesson from.

    The model's wording can look like its opposite, as "Keep emojis out" does beside "Never use
    emojis". A quote that is only a complaint does not show which way the person leans.
    """
    if not (quote := lesson.quote) or terms_of(text).isdisjoint(terms_of(quote)):
        return False
    is_alike = likeness.rewords(text, quote) or likeness.rewords(quote, text)
    return likeness.same(text, quote) or (is_alike and rules.instructs(quote))
