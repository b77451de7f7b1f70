"""A hook as one string for a shell, and back. Every form ends in success and hides errors.

Exit status 2 would block a prompt or a compaction, and Python uses it for usage errors.
"""

import re
import shlex
from collections.abc import Sequence

_POSIX = "{} 2>/dev/null || true"
# A POSIX shell takes the default, /dev/null. PowerShell reads an unset variable, and discards too.
_EITHER = "{} 2>${{null-/dev/null}}; exit 0"
_POWERSHELL = "try {{ & {} 2>$null }} catch {{}}; exit 0"
# Windows PowerShell would pass the payload on as ASCII.
_PIPED = (
    "& {{ try {{ $global:OutputEncoding = [Text.Encoding]::UTF8; $input | & {} 2>$null }} "
    "catch {{}} }}; exit 0"
)
#: While Claude Code's mod carries an event, this holds the client's process id. A hook's shell
#: then starts nothing, unless it is the child of another client, which only inherited the variable.
CARRIER = "BACKSTORY_CARRIER"
_UNLESS_CARRIED = f'[ "${CARRIER}" = $PPID ] || '
# The same for both shells, in a form that earlier releases still know for a hook of ours. A POSIX
# shell skips a command whose redirection fails, and nothing can be opened below /dev/null.
_EITHER_UNLESS_CARRIED = f' 3>${{null-/dev/null$([ "${CARRIER}" != $PPID ]||echo /carried)}}'
# PowerShell also ends a string at a typographic quote.
_QUOTES = "['‘’‚‛]"


def posix(words: Sequence[str], *, carried: bool = False) -> str:
    return (_UNLESS_CARRIED if carried else "") + _POSIX.format(shlex.join(words))


def either(words: Sequence[str], *, carried: bool = False) -> str:
    """For a POSIX shell and for PowerShell, after a pipe too. No word may need quoting."""
    command, semicolon, rest = _EITHER.format(" ".join(words)).rpartition(";")
    return command + (_EITHER_UNLESS_CARRIED if carried else "") + semicolon + rest


def powershell(words: Sequence[str], *, piped: bool = False) -> str:
    """With `piped`, the payload comes down PowerShell's pipeline and not on standard input."""
    quoted = ("'" + re.sub(_QUOTES, r"\g<0>\g<0>", word) + "'" for word in words)
    return (_PIPED if piped else _POWERSHELL).format(" ".join(quoted))


def words_of(command: str) -> list[str]:
    """The words that a string runs. A person's own pipeline has none, since it is theirs."""
    if inner := _inside(command, _POWERSHELL) or _inside(command, _PIPED):
        quoted = re.findall(r"'((?:[^']|'')*)'", inner)
        return [re.sub(f"({_QUOTES})\\1", r"\1", word) for word in quoted]
    command = command.removeprefix(_UNLESS_CARRIED).replace(_EITHER_UNLESS_CARRIED, "")
    try:
        words = shlex.split(_inside(command, _POSIX) or _inside(command, _EITHER) or command)
    except ValueError:
        return []
    return [] if {"&&", "||", "|", ";"} & set(words) else words


def _inside(command: str, form: str) -> str | None:
    before, after = form.format("\0").split("\0")
    fits = command.startswith(before) and command.endswith(after)
    return command[len(before) : -len(after)] if fits else None
