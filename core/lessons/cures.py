"""Whether a command that worked is shown to be the cure of one that failed. Pure.

Mere order shows nothing: most successes after a failure are other work, or follow an edit. So a
cure is the same command changed in one way, or unchanged after one step that sets something up.
"""

from __future__ import annotations

import re
from collections.abc import Sequence

from ..model.value import Value
from ..store.turns import Role, Turn
from ..text.checks import PICKING, covers, skips_a_check
from ..text.sentences import vocabulary
from ..text.shell import Command, is_path
from .errors import Error, Sort, errors_in

#: A command of more characters is about its arguments, so only its change is shown.
_WIDTH = 110
#: These push past a refusal.
_FORCING = ("--force", "--ignore", "--no-verify", "--allow", "sudo")
_SETTING_UP = vocabulary(
    "install i ci add sync restore generate migrate up start build chmod mkdir login init source"
    " export tidy download"
)
#: Errors that go away by waiting.
_PASSING = (
    "connect",
    "timed out",
    "timeout of",
    "timeouterror",
    "resolve host",
    "rate limit",
    "fetch failed",
)


class Cure(Value):
    failure: Turn
    error: Error
    command: str  #: what someone who follows this would run
    account: str  #: what happened, as a sentence


def shown_by(steps: Sequence[Turn], worked: str) -> Cure | None:
    """The cure that the command which `worked` shows. `steps` came before it, the latest last."""
    between: list[str] = []
    for step in reversed(steps):
        if step.role == Role.FAILED:
            if cure := _cure(step, between, worked):
                return cure
        elif step.role == Role.WORKED and not between:
            between.append(step.text)
        elif step.role != Role.REFUSED:
            return None
    return None


def ends_a_trap(steps: Sequence[Turn], worked: Command) -> bool:
    """Whether this is the first success of a job that had failed on its tools or its set-up."""
    for step in reversed(steps):
        if step.role != Role.EDITED and covers(worked, earlier := Command(step.text)):
            found = errors_in(step.output or "", "".join(earlier.programs[:1]))
            return step.role == Role.FAILED and any(error.is_a_trap for error in found[:1])
    return False


def recurring(command: str, error: Error) -> str:
    """The text of a lesson on an error that has no known cure."""
    return f'In several sessions, `{_named(command, 40)}` has failed with "{error.line}".'


def _cure(failure: Turn, between: list[str], line: str) -> Cure | None:
    failed, worked = Command(failure.text), Command(line)
    found = errors_in(failure.output or "", "".join(failed.programs[:1]))
    if not found or any(map(skips_a_check, (line, *between))):
        return None
    if "<<" in line and "<<" not in failure.text:
        return None  # the here-document may have mended a file
    error = found[0]
    if failed.only_looks and error.sort < Sort.UNSUPPORTED:
        return None  # a file that is not there is an answer
    opening = f'`{_named(failure.text, _WIDTH)}` failed with "{error.line}".'
    if not between:
        change = _change(failed, worked, error)
        return Cure(failure, error, line, f"{opening} {change}") if change else None
    step = _plain(between[0])
    sets_up = not _SETTING_UP.isdisjoint(Command(step).words[:4]) and len(step) <= _WIDTH
    if failed.words == worked.words and error.sort >= Sort.SETUP and sets_up:
        return Cure(failure, error, step, f"{opening} It worked after `{step}`.")
    return None


def _change(failed: Command, worked: Command, error: Error) -> str | None:
    """How the two differ, if that is in one place and has to do with the error."""
    before, after, said = failed.words, worked.words, error.line.lower()
    while before and after and before[-1] == after[-1]:
        before, after = before[:-1], after[:-1]
    is_in_front = not before
    while before and after and before[0] == after[0]:
        before, after = before[1:], after[1:]
    is_one_place = set(before).isdisjoint(after) and len(before) < len(failed.words)
    if not (is_one_place and (before or after)) or any(map(said.__contains__, _PASSING)):
        return None
    if any(word in PICKING or word.startswith(_FORCING) for word in after):
        return None
    if error.sort < Sort.OTHER and not (is_in_front and "=" in after[-1]):
        return None  # a variable may mend a test, but anything else has changed the code
    if before:  # another file or another name is other work, or mends a typo
        names = [word.partition("=")[0].lower() for word in (*before, *after[:1])]
        blamed = set(re.findall(r"[\w.-]*\w", said)).intersection(names)
        if not blamed or any(map(is_path, before)) or len(before) > 2 or len(after) > 4:
            return None
    elif not (is_in_front or after[0].startswith("-")):
        return None
    if len(whole := _plain(worked.line)) <= _WIDTH:
        return f"`{whole}` worked."
    new = whole.removesuffix(_plain(failed.line)).strip() if is_in_front else " ".join(after)
    if len(new) > _WIDTH:
        return None
    if not before:
        return f"It worked with `{new}` {'in front' if is_in_front else 'added'}."
    old = " ".join(before)
    return f"It worked with `{new}` in place of `{old}`." if new else f"It worked without `{old}`."


def _plain(line: str) -> str:
    line = re.sub(r"\s*2>&1|\s*\| *(?:head|tail)\b[^|&;]*$", "", line.strip())
    return " ".join(line.replace("`", "'").split())


def _named(line: str, width: int) -> str:
    """The whole command, or of a long one the jobs that it does."""
    if len(whole := _plain(line)) <= width:
        return whole
    return " … ".join(dict.fromkeys(" ".join(job) for job in Command(line).jobs[:3])) + " …"
