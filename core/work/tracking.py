"""How a session's progress changes with each prompt, reply and tool call. Pure."""

from __future__ import annotations

from collections.abc import Sequence

from ..hosts.items import Call, Result
from ..text import sentences
from ..text.checks import covers
from ..text.shell import Command
from . import tasks
from .progress import LONGEST_QUESTION, Progress

_COMMAND_WIDTH = 80
_MOST_FILES = 100
_MOST_FAILING = 2
_MOST_CALLS = 20
#: A reply that is longer than this has more to it than a goodbye or a nod.
_ASIDE = 160
_SHORTEST_QUESTION = 20
_SHORTEST_ACCOUNT = 40
_OFFERS = ("want me to", "like me to", "should i", "shall i")
_SHIPS = (
    "git commit",
    "git push",
    "git merge",
    "gh pr create",
    "gh pr merge",
    "jj commit",
    "jj git push",
)
_CHECKS = ("test", "spec", "lint", "check", "build", "tsc", "mypy", "clippy", "vet")
#: Stands for the name of a command that commits work or sends it on.
_SHIPPING = "git commit"


def after_prompt(before: Progress, episode: str, task: str) -> Progress:
    """The goal is the first real task, until a prompt turns to another."""
    goal = before.quotes.get("goal")
    progress = before.quoting("latest", episode, task).replace(editing=False)
    if episode != before.episode_of("latest") and not task.endswith("?"):
        progress = progress.without("account")  # the prompt may dispute it, or lead past it
    if request := tasks.request_in(task, is_first=not goal or goal[0] == episode):
        progress = progress.quoting("request", episode, request)
    elif not tasks.follows_up(task):
        progress = progress.without("request")
    if not before.seen and (tasks.is_order(request) or not before.ordered):
        # With no transcript, a request is the only sign that files were changed.
        progress = _with_cause(progress)
    if tasks.is_order(task):
        progress = _moved_on(progress).replace(stuck=None, ordered=not before.seen)
    keeps_goal = goal and (goal[0] == episode or not tasks.is_new(task, goal[1]))
    if keeps_goal or tasks.is_shipping(task):
        return progress
    # The first prompt may well ask for a change in words that are not known here.
    is_work = tasks.is_task(task) and not before.seen
    return _with_goal(progress, episode, task).replace(ordered=progress.ordered or is_work)


def after_reply(before: Progress, episode: str, text: str, last_line: str) -> Progress:
    """Only a short aside keeps the next steps that an earlier reply stated."""
    is_aside = len(text) <= _ASIDE and before.next_by_reply
    progress = (before if is_aside else _moved_on(before)).without("question")
    if question := _question_in(last_line):
        progress = progress.quoting("question", episode, question)
    if before.editing and len(text) > _SHORTEST_ACCOUNT:
        progress = progress.quoting("account", episode, text)
    return progress.quoting("reply", episode, text).replace(editing=False)


def after_next_steps(before: Progress, steps: str, at: int, *, by_reply: bool) -> Progress:
    progress = before.updating("next").without("open").replace(judged=False)
    return progress.replace(
        next=steps, next_at=max(at, before.next_at or 0), next_by_reply=by_reply
    )


def after_commit(before: Progress) -> Progress:
    done = _with_cause(_moved_on(before)).without("request")
    return done.replace(loose=(), stuck=None, ordered=False, waiting=False, shipped=True)


def after_call(before: Progress, call: Call) -> Progress:
    """The call's command is as `command_name` gives it."""
    if not (call.command or call.paths):
        return before
    return before.replace(calls=(*before.calls, [call.id, call.command, call.paths])[-_MOST_CALLS:])


def after_result(before: Progress, result: Result) -> Progress:
    made = [call for call in before.calls if call[0] == result.id]
    if not made:
        return before
    _, command, paths = made[-1]
    progress = before.replace(calls=tuple(call for call in before.calls if call not in made))
    if result.ok and paths:
        progress = _after_edit(progress, paths)
    if command == _SHIPPING:
        return progress if result.ok is False else after_commit(progress)
    if not command or result.ok is None:
        return progress
    failing = tuple(other for other in before.failing if not _settles(command, other, result.ok))
    stuck = None
    if not result.ok and any(check in command.replace("checkout", "") for check in _CHECKS):
        failing, stuck = (*failing, command)[-_MOST_FAILING:], command
    return _moved_on(progress).replace(failing=failing, stuck=stuck, acted=True)


def with_gap(known: Progress, gap: Progress) -> Progress:
    """Take in a stretch of the transcript that was skipped, except where later words are known."""
    files = (*(path for path in gap.files if path not in known.files), *known.files)
    kept = (*known.recent, "goal", "question", "request", "cause", "account")
    quotes = {part: quote for part, quote in gap.quotes.items() if part not in kept}
    stated = gap if gap.next is not None and "next" not in kept else known
    return known.replace(
        quotes=known.quotes | quotes,
        prompts=gap.prompts + known.prompts,
        files=files[-_MOST_FILES:],
        next=stated.next,
        next_at=stated.next_at,
    )


def command_name(command: str) -> str | None:
    """A command less what varies between runs of it, or None if its failing means nothing."""
    parsed = Command(command)
    if any(map(parsed.runs, _SHIPS)):
        return _SHIPPING
    line = command.strip().partition("\n")[0]
    if line.startswith("cd ") and " && " in line:
        line = line.partition(" && ")[2]
    line = line.partition(" | ")[0].partition(" 2>")[0].strip()
    if parsed.only_looks or Command(line).only_looks:
        return None
    return sentences.shortened(line, _COMMAND_WIDTH)


def _after_edit(before: Progress, paths: Sequence[str]) -> Progress:
    """The first change after a commit belongs to the prompt that led to it."""
    progress, latest = _with_cause(_moved_on(before)), before.quotes.get("latest")
    is_other = latest and latest[0] != before.episode_of("goal")
    if before.shipped and latest and is_other and tasks.is_task(latest[1]):
        progress = _with_goal(progress, *latest)
    is_same_cause = progress.episode_of("cause") == before.episode_of("cause")
    files, loose, caused = (
        (*(path for path in known if path not in paths), *paths)[-_MOST_FILES:]
        for known in (before.files, before.loose, before.caused if is_same_cause else ())
    )
    away = before.away if before.moved else ""
    progress = progress.without("account").replace(editing=True, stuck=None, shipped=False)
    return progress.replace(files=files, loose=loose, caused=caused, away=away)


def _moved_on(progress: Progress) -> Progress:
    """Work has gone on, so what was said to be open before it is in doubt."""
    return progress.updating("next").without("open").replace(next=None, judged=False)


def _with_cause(progress: Progress) -> Progress:
    """The current request is what the files are being changed for."""
    request = progress.quotes.get("request")
    return progress.quoting("cause", *request) if request else progress.without("cause")


def _with_goal(progress: Progress, episode: str, task: str) -> Progress:
    goal = progress.quotes.get("goal")
    if goal and goal[0] != episode and tasks.is_substantial(goal[1]):
        progress = progress.quoting("earlier", *goal)
    return progress.quoting("goal", episode, task)


def _question_in(last_line: str) -> str:
    """The question that a reply ends with, if it can be understood alone."""
    said = sentences.sentences(last_line[-600:])
    if not (said and said[-1].endswith(("?", "\uff1f"))) or _is_offer(said[-1]):
        return ""
    # A short question needs the sentence before it.
    is_whole = len(said[-1]) > 60 and not said[-1].startswith("Or ")
    question = said[-1] if is_whole else " ".join(said[-2:])
    return question if _SHORTEST_QUESTION <= len(question) <= LONGEST_QUESTION else ""


def _is_offer(question: str) -> bool:
    """An offer of more work that nobody took up is not waiting for an answer."""
    said = f" {' '.join(sentences.words(question))} "
    return " or " not in said and any(f" {offer} " in said for offer in _OFFERS)


def _settles(command: str, failed: str, ok: bool) -> bool:
    """Whether running `command` outdates the failure of another, which it may spell differently."""
    return command == failed or (ok and covers(Command(command), Command(failed)))
