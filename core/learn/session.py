"""One live session: take in what it said and did, and keep its rolling note.

When a session turns to another task, the note names that one, with the one before it under "Asked
earlier". A command is listed as failed until it, or one that covers it, passes.
"""

from __future__ import annotations

import os
from collections.abc import Iterable

from ..hosts.items import Call, Item, Prompt, Reply, Result, Said
from ..lessons.errors import Error
from ..lessons.watching import may_have_failed
from ..model.limits import storable
from ..model.records import Action, Kind, Origin, Record, Scope, Status
from ..project.packages import package_of
from ..store import calls, contexts, lookup, rows, sessions
from ..store.commit import commit, new_event, replace_derived
from ..store.sessions import note_id
from ..store.workspace import Workspace
from ..text import sentences
from ..text.calls import outlines
from ..text.shell import Command
from ..work import next_steps, reports, tracking
from ..work.progress import NO_DETAILS, Progress
from .elsewhere import away_for
from .failures import Failures
from .harvest import Harvest, Kept
from .invitations import may_invite

_NOTE_IMPORTANCE = 2
_LONGEST_PATH = 240
_HOSTS_FOLDERS = (".claude/", ".codex/", ".copilot/", ".cursor/", ".gemini/", ".opencode/")
_HOSTS_NOTES = ("memory/", "/memories/", "/projects/", "/plans/", "/tmp/")


class Session:
    """Use it inside one write: it loads the session's progress, and `save` stores it."""

    def __init__(self, ws: Workspace) -> None:
        self._ws = ws
        project, who = ws.project, ws.provenance()
        self._name, self._note = who.session or "", note_id(who.session)
        self._saved = self._progress = Progress.from_json(sessions.progress(ws.db, self._note))
        if project.away or self._saved.moved:
            self._progress = self._saved.replace(away=project.away, moved=bool(project.away))
        place = self._progress.away or project.package or self._progress.package or None
        self._provenance = who.replace(origin=Origin.HOOK, place=place)
        self._harvest = Harvest(ws, self._provenance)
        self._asking = self._harvest.asking = sessions.asking(ws.db, self._name)
        self._failures: Failures | None = None

    @property
    def failures(self) -> Failures:
        """What was said is stored first, so that turns and commands stay in order."""
        if self._failures is None:
            # It is told only of commands that ran here.
            who = self._provenance.replace(place=self._ws.project.package or None)
            self._failures = Failures(self._ws, who, self._harvest.clean)
        self._harvest.store_turns()
        return self._failures

    def hear(self, said: Said, *, may_cross: bool = False) -> None:
        """Take in what a hook was given, which is being said now."""
        if isinstance(said, Prompt):
            self._progress = self._progress.replace(scripted=False)
        if not self._progress.scripted:
            self._take(said.replace(at=self._ws.now()), live=True, may_cross=may_cross)

    def ran(self, command: str, ok: bool, output: str) -> list[Error]:
        """Take in a command that a hook reports, and return its errors."""
        self._progress = self._progress.replace(hooked=True)
        return [] if away_for(self._ws.project, command) else self.failures.ran(command, ok, output)

    def noted(self) -> tuple[tuple[str, str, Scope], ...]:
        """The short id, words and scope of each rule that has just been learned."""
        learned = self._harvest.hearing.learned.values()
        rules = [(rule, Scope.PERSONAL) for rule in self._harvest.personal]
        rules += [
            (rule, Scope.PROJECT) for rule in learned if rule.lesson and not rule.lesson.habit
        ]
        return tuple((rows.short_id(self._ws.db, r.id), r.text, scope) for r, scope in rules)

    def invites(self) -> bool:
        """Whether to ask the agent to save a lesson now. Each yes counts towards the limit."""
        if not may_invite(self._ws, self._progress.invitations):
            return False
        self._progress = self._progress.replace(invitations=self._progress.invitations + 1)
        return True

    def end_turn(self, reply: Said | None, *, over: bool = True) -> None:
        """A turn that a compaction cuts into is not `over`."""
        progress = self._progress
        if not progress.seen and progress.root and progress.commit != self._provenance.commit:
            self._progress = tracking.after_commit(progress)
        if reply:
            self.hear(reply)
        if over:
            self._harvest.asking = None
        self.save()

    def skip_ahead(self) -> None:
        """Note that what is read next comes after a gap."""
        self._progress = self._progress.replace(recent=())

    def read(self, items: Iterable[Item], *, opening: bool, in_gap: bool) -> None:
        """Take in a stretch of the transcript, which may be its `opening`."""
        known = self._progress
        if latest := known.quotes.get("latest"):
            self._harvest.tasks[latest[0]] = latest[1]
        # The hooks may have begun after the session did, so only the opening shows its goal.
        quotes = {} if opening else known.quotes
        self._progress = (Progress() if in_gap else known).replace(
            quotes=quotes, seen=True, ordered=False
        )
        made: dict[str, Call] = {}
        has_edited, asked = False, latest[0] if latest else ""
        for item in items:
            if isinstance(item, Prompt):
                has_edited = False
                is_left_out = item.scripted and not self._ws.settings.learn_from_scripts
                self._progress = self._progress.replace(scripted=is_left_out)
            if self._progress.scripted:
                continue
            if isinstance(item, Call) and (
                away := away_for(self._ws.project, item.command, item.paths)
            ):
                if item.paths and not has_edited:
                    self._progress = self._progress.replace(away=away)
            elif isinstance(item, Call):
                has_edited = has_edited or any(map(self._inside, item.paths))
                made[item.id] = item
                self._progress = tracking.after_call(self._progress, self._keep_call(item, asked))
            elif isinstance(item, Result):
                result = _without_false_success(item, made.get(item.id))
                self._progress = tracking.after_result(self._progress, result)
                if item.id in made and not (known.hooked or in_gap or self._harvest.is_inherited):
                    self.failures.at = self._harvest.at or self._ws.now()
                    self.failures.finished(made[item.id], item)
            else:
                kept = self._take(item, live=False)
                asked = kept.id if kept and isinstance(item, Prompt) else asked
                is_new = kept and kept.since is None
                if is_new and isinstance(item, Prompt) and item.refusing and made:
                    self.failures.at = (self._harvest.at or 1) - 1
                    self.failures.refused([*made.values()][-1])
        read = self._progress
        lasting = known.without("question", "open", "request", "cause", "account").quotes
        merged = (
            tracking.with_gap(known, read) if in_gap else read.replace(quotes=lasting | read.quotes)
        )
        # Of a gap, only the opening can tell the goal, and only if no later task has.
        keeps = in_gap and "earlier" in known.quotes
        goal = {"goal": read.quotes["goal"]} if "goal" in read.quotes and not keeps else {}
        self._progress = merged.replace(quotes=merged.quotes | goal)

    def save(self, *, with_note: bool = True) -> None:
        ws, progress = self._ws, self._progress
        self._harvest.store()
        if self._harvest.asking != self._asking:
            sessions.set_asking(ws.db, self._name, self._harvest.asking)
        if self._failures:
            self._failures.watch()
        old = next(iter(lookup.by_ids(ws, [self._note])), None)
        if old and old.purged:
            return
        if progress != self._saved:
            at = sessions.next_moment(ws.db, ws.now())
            if progress.began is None and self._name:
                contexts.begin(ws.db, self._name, ws.now())
            progress = self._placed(progress).replace(began=progress.began or at)
            place = (self._provenance.branch, at, progress.worked)
            sessions.save(ws.db, self._note, *place, progress.as_dict())
        steps = progress.next or None
        text = progress.note() or (NO_DETAILS if steps else "")
        if with_note and text and (not old or (old.record.text, old.record.next) != (text, steps)):
            who = self._provenance.replace(place=progress.package or None)
            note = Record(self._note, Kind.SESSION, text, ws.now(), ws.now(), who)
            replace_derived(ws, note.replace(next=steps, importance=_NOTE_IMPORTANCE))
            if old and old.status is Status.EVICTED:
                commit(ws, events=[new_event(ws, Action.RESTORE, old.id, "the session resumed")])

    def _placed(self, progress: Progress) -> Progress:
        """Its package is the one that holds all that it changed, or else the one it is in."""
        project, package = self._ws.project, progress.package
        if progress.files != self._saved.files:
            folders = {
                os.path.dirname(os.path.join(project.root, *path.split("/")))
                for path in progress.files
            }
            holding = {package_of(project.root, folder) for folder in folders}
            package = holding.pop() if len(holding) == 1 else ""
        elif not progress.files:
            package = project.package or package
        return progress.replace(root=project.root, commit=self._provenance.commit, package=package)

    def _take(self, said: Said, *, live: bool, may_cross: bool = False) -> Kept | None:
        kept = self._harvest.add(said, live=live, may_cross=may_cross)
        if isinstance(said, Prompt):
            if kept:
                self._asked(kept, live=live)
            return kept
        ws, is_reply = self._ws, isinstance(said, Reply)
        rest, steps = next_steps.split(kept.text) if kept else (said.text[:40], None)
        heard_at = None if live or kept is None else kept.since
        at = heard_at or sessions.next_moment(ws.db, ws.now())
        asked = self._progress.quoted.get("latest", "")
        if is_reply and not heard_at:
            self._progress = self._progress.replace(waiting=False)
        if is_reply and not self._progress.away and (live or (kept and not heard_at)):
            reports.close_reported_steps(ws, asked, rest, at)
        if not kept or (heard_at and self._progress.judged):
            return kept
        progress = self._progress
        if is_reply:
            # A commit may be made where the transcript does not show it, as by a subagent.
            if reports.tells_of_a_commit(asked, rest):
                progress = tracking.after_commit(progress)
            elif progress.loose and reports.may_follow_a_commit(asked, kept.text):
                progress = progress.replace(loose=())
            last_line = kept.text.rstrip("* ").rpartition("\n")[2]
            progress = tracking.after_reply(progress, kept.id, rest, last_line)
        else:
            progress = progress.quoting("summary", kept.id, rest)
        # A summary retells what was said before, so its steps count only if no reply gave any.
        if steps is not None and (is_reply or progress.next is None):
            progress = tracking.after_next_steps(progress, steps, at, by_reply=is_reply)
        self._progress = progress
        return kept

    def _asked(self, kept: Kept, *, live: bool) -> None:
        progress = self._progress.without("question")
        # Rules are left out: they are records of their own, which can be dismissed.
        lines = [line for line in sentences.unfenced_lines(kept.task) if not line.startswith(">")]
        if task := " ".join(line for line in lines if sentences.words(line[:80])):
            progress = tracking.after_prompt(progress, kept.id, task)
        if live or kept.since is None:
            progress = progress.replace(waiting=progress.episode_of("request") == kept.id)
        self._progress = progress.replace(prompts=progress.prompts + (kept.since is None))

    def _keep_call(self, call: Call, prompt: str) -> Call:
        """Note the call. It is stored outside the records, so secrets and purged text are cut."""

        def clean(text: str) -> str:
            return self._harvest.clean(text[:4000])

        inside = filter(None, (clean(self._inside(path)) for path in call.paths))
        paths = tuple(path[-_LONGEST_PATH:] for path in inside)
        command = call.command and clean(call.command)
        if not self._harvest.is_inherited:
            calls.add(self._ws.db, (self._name, prompt), outlines(command, paths))
        return Call(storable(call.id[:80]), command and tracking.command_name(command), paths)

    def _inside(self, path: str) -> str:
        """From the checkout's root, or "" for a file outside it, such as the host's own notes."""
        root = self._ws.project.root + os.sep
        path = os.path.normpath(os.path.join(root, path))
        if not path.startswith(root) and "\0" not in path:
            path = os.path.realpath(path)
        inside = path[len(root) :].replace(os.sep, "/") if path.startswith(root) else ""
        is_the_hosts = inside.startswith(_HOSTS_FOLDERS) and any(
            folder in inside for folder in _HOSTS_NOTES
        )
        # A host's memory folder can be moved anywhere, and is known by its index.
        index = os.path.join(os.path.dirname(path), "MEMORY.md")
        is_memory = "/" in inside and path.endswith(".md") and os.path.exists(index)
        return "" if is_the_hosts or is_memory else inside


def _without_false_success(result: Result, call: Call | None) -> Result:
    """Behind a pipe a failure exits 0, so output that reads like one leaves the result unknown."""
    if not (result.ok and call and call.command and "|" in call.command):
        return result
    hidden = may_have_failed(Command(call.command), result.output, sure=True)
    passed = "0 fail" in result.output or (
        " passed" in result.output
        and " fail" not in result.output
        and " error" not in result.output
    )
    return result.replace(ok=None) if hidden and not passed else result
