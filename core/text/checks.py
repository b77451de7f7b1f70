"""What a shell command checks: whether it skips a check, or covers another command. Pure."""

from __future__ import annotations

import re

from .sentences import vocabulary
from .shell import Command

#: With one of these, a command passes because it checks less.
_SKIPPING = (
    r"(?i)--no-(?:verify|gpg-sign|checks?|tests?|lint|hooks?)\b|-D\S*skip|--skip|\b\w*SKIP\w*="
    r"|\b(?:HUSKY|LEFTHOOK)=0|core\.hooksPath|\bgit commit(?: -\w+)* -[a-z]*n[a-z]*\b|--deselect"
    r"|\s(?:-x|--exclude-task)[ =]\W?\w*(?:test|check|lint)|--ignore[ =]|--passWithNoTests"
    r"|\|\| *(?:true|:)|--insecure|REJECT_UNAUTHORIZED=0|SSL_?(?:NO_)?VERIFY=|--exit-zero"
)
#: These options pick some of the tests.
PICKING = vocabulary("-k -t -m -n -run -f --grep --filter --only")


def skips_a_check(text: str) -> bool:
    return re.search(_SKIPPING, text) is not None


def covers(worked: Command, failed: Command) -> bool:
    """Whether a success takes in what failed: the same job, on the same files or on all."""
    targets, added = worked.targets - {""}, set(worked.words) - set(failed.words)
    within = any(path.startswith(tuple(targets)) for path in failed.targets)
    # The "-m" of `python -m pytest` picks no tests.
    options = added.intersection(word for words in worked.main for word in words)
    checks_less = not PICKING.isdisjoint(options) or (bool(added) and skips_a_check(worked.line))
    same_job = not set(worked.jobs).isdisjoint(failed.jobs)
    return same_job and (within or not targets) and not checks_less
