"""Follow a session's commands from a failure to what cured it. No clock or store is read here."""

from __future__ import annotations

import re

from core.base.ids import derived_id
from core.base.value import Value
from core.capture.lessons.errors import Error, Sort
from core.capture.lessons.routines import purpose_of
from core.text.shell import Command, program_name

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sequence
    from typing import Any


#: Commands after which a failure is taken to have been left, and a success to be about another.
_PATIENCE = 12
_MOST_OPEN, _MOST_STEPS, _MOST_EDITS = 4, 2, 3
_WIDTH = 90
_KEPT = 400
#: With one of these, a command passes because it checks less.
_DODGING = (
    "-k",
    "-t",
    "-run",
    "--deselect",
    "--ignore",
    "--grep",
    "--no-verify",
    "--skip",
    "--filter",
)
_BYSTANDERS = (("git", "add"), ("git", "commit"), ("git", "push"), ("curl",))
_FEW = 3


class Failure(Value):
    command: str
    line: str
    sort: int
    signature: str
    steps: Sequence[str] = ()  #: commands that have worked since
    edits: Sequence[str] = ()
    age: int = 0  #: commands since it last failed
    tries: int = 1


class Cure(Value):
    failure: Failure
    variant: str | None = None  #: the command that worked, if it was not the same one

    @property
    def advice(self) -> str | None:
        """The command that someone who follows this would run."""
        return self.variant or (self.failure.steps[-1] if self.failure.steps else None)

    @property
    def text(self) -> str:
        failure = self.failure
        failed, worked = _apart(failure.command, self.variant or "")
        between = [f"`{brief(step)}`" for step in failure.steps]
        between += [f"edits to {', '.join(failure.edits)}"] if failure.edits else []
        after = f" after {' and '.join(between)}" if between else ""
        if self.variant:
            return f"{_failed(failed, failure)} {_difference(failed, worked)}{after}."
        return f"{_failed(failed, failure)} It worked{after or ' when it was run again'}."


def dead_end(failure: Failure) -> str:
    return f"{_failed(_apart(failure.command, failure.command)[0], failure)} No cure was seen."


def failing(open: Sequence[Failure], command: Command, error: Error) -> list[Failure]:
    """The open failures, once this one has been added."""
    new = Failure(command.line[:_KEPT], error.line, error.sort, error.signature)
    for failure in open:
        if failure.signature == error.signature:  # so what was tried in between was no cure
            new = new.replace(tries=failure.tries + 1)
    others = [failure for failure in open if failure.signature != error.signature]
    return [*_aged(others), new][-_MOST_OPEN:]


def succeeding(open: Sequence[Failure], command: Command) -> tuple[list[Failure], list[Cure]]:
    """The failures that stay open, and those that this success has cured."""
    left, cured = [], []
    for failure in open:
        failed = Command(failure.command)
        mended = failure.edits and failure.sort <= Sort.OTHER and _covers(command, failed)
        if mended or _effective(failed) == _effective(command):
            cured.append(Cure(failure))
        elif _is_variant(failure, failed, command):
            cured.append(Cure(failure, command.line[:_KEPT]))
        elif _is_bystander(command) or same_job(failed, command):
            left.append(failure)
        else:
            steps = dict.fromkeys((*failure.steps, command.line[:_KEPT]))
            left.append(failure.replace(steps=list(steps)[-_MOST_STEPS:]))
    return _aged(left), cured


def editing(open: Sequence[Failure], paths: Sequence[str]) -> list[Failure]:
    return [f.replace(edits=list(dict.fromkeys((*f.edits, *paths)))[-_MOST_EDITS:]) for f in open]


def same_job(one: Command, other: Command) -> bool:
    """Whether they are two ways to ask for one thing, as `pytest` and `uv run pytest -q` are."""
    if one.only_looks != other.only_looks or not (one.main and other.main):
        return False
    if not set(one.jobs).isdisjoint(other.jobs):
        return True
    named = [{word.rpartition("/")[2] for word in each.words} for each in (one, other)]
    return any(len(job) > 1 and named[1].issuperset(job) for job in one.jobs) or any(
        len(job) > 1 and named[0].issuperset(job) for job in other.jobs
    )


def covers(worked: str, failed: str) -> bool:
    """Whether a success takes in what failed: the same job, on the same files or on all."""
    return _covers(Command(worked), Command(failed))


def _covers(worked: Command, failed: Command) -> bool:
    targets = worked.targets - {""}
    within = any(path.startswith(tuple(targets)) for path in failed.targets)
    return same_job(worked, failed) and (within or not targets) and not _dodges(worked, failed)


def _dodges(worked: Command, failed: Command) -> bool:
    """Whether it checks less, or picks other tests."""
    picks = any(word.startswith(_DODGING) for word in worked.words)
    return picks and not set(worked.words) <= set(failed.words)


def fingerprint(line: str) -> str:
    return derived_id(*_effective(Command(line)))


def brief(line: str) -> str:
    """A command on one line, without what says nothing about why it worked."""
    line = re.sub(r"\s*2>&1|\s*\| *(?:head|tail)\b[^|&;]*$", "", line.strip())
    line = re.sub(
        r"""(?s)"[^"]{45,}(?:"|$)|(?<=\s)'[^']{45,}(?:'|$)""", '"…"', line.partition("<<")[0]
    )
    line = " ".join(line.replace("`", "'").replace('"$(cat', '"…"').split())
    if len(line) > _WIDTH * 2 // 3:  # but where `cd` leads may be the whole lesson
        line = re.sub(
            r"(?<!cd )(?<!\S)(?:[A-Za-z]:)?(?:[/\\][\w.@-]+){2,}(?=[/\\][^/\\ ]+[/\\])", "…", line
        )
    return line if len(line) <= _WIDTH else f"{line[: _WIDTH * 2 // 3]}…{line[-_WIDTH // 3 :]}"


def as_json(open: Sequence[Failure]) -> list[dict[str, Any]]:
    return [failure.as_dict() for failure in open]


def _failed(command: str, failure: Failure) -> str:
    return f'`{brief(command)}` failed with "{failure.line}".'


def _difference(failed: str, worked: str) -> str:
    """The command that worked, or of a long one what had changed."""
    if len(shown := brief(worked)) > _WIDTH * 2 // 3:
        before, after = Command(failed).words, Command(worked).words
        removed = [word for word in before if word not in after]
        if 0 < len(removed) <= _FEW and set(after) <= set(before):
            return f"It worked without `{brief(' '.join(removed))}`"
        if worked.endswith(failed):
            return f"It worked with `{brief(worked.removesuffix(failed))}` in front"
    return f"`{shown}` worked"


def _is_bystander(command: Command) -> bool:
    """Whether it can have had no part in a cure, as running the tests cannot."""
    if (
        command.only_looks
        or command.jobs[0][:2] in _BYSTANDERS
        or command.jobs[0][:1] in _BYSTANDERS
    ):
        return True
    return purpose_of(command.main[0]) in ("test", "check") and "fix" not in command.line


def _apart(failed: str, worked: str) -> tuple[str, str]:
    """The two without the `cd` that both begin with."""
    start = failed.partition(" && ")[0] + " && "
    if start.startswith("cd ") and (not worked or worked.startswith(start)):
        return failed.removeprefix(start), worked.removeprefix(start)
    return failed, worked


def _aged(open: Sequence[Failure]) -> list[Failure]:
    return [failure.replace(age=failure.age + 1) for failure in open if failure.age < _PATIENCE]


def _effective(command: Command) -> list[str]:
    return Command(command.line[:_KEPT]).words if len(command.line) > _KEPT else command.words


def _is_variant(failure: Failure, failed: Command, worked: Command) -> bool:
    before, after = set(failed.words), set(worked.words)
    if failure.sort <= Sort.OTHER and _dodges(worked, failed):
        return False
    if same_job(failed, worked):
        # Another file is other work, unless the error was about the one that has gone.
        mine, theirs = ({program_name(path) for path in each.targets} for each in (failed, worked))
        misnamed = failure.sort >= Sort.SETUP and any(
            name in failure.line for name in mine - theirs
        )
        other_file = theirs - mine - {""} and not misnamed and failure.sort != Sort.UNSUPPORTED
        alike = failed.main == worked.main or 2 * len(before & after) >= min(
            len(before), len(after)
        )
        return alike and not other_file
    # Another program, with what the first was given.
    if failure.sort < Sort.SETUP or (worked.only_looks and not failed.only_looks):
        return False
    given = [word for words in failed.main for word in words[1:] if word[:1] != "-"]
    return len(before - after) <= 2 and bool(given) and after.issuperset(given)
