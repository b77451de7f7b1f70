"""Whether a guard's pattern matches a command line. Pure.

A pattern may come from anyone who can commit. It is only ever a glob, which `fnmatch` matches in
time that is at most its length times the command's, and both are bounded.
"""

from __future__ import annotations

import re
from fnmatch import fnmatchcase

from core.text.sentences import vocabulary
from core.text.shell_words import QUOTED, commands_in

_LONGEST_SCRIPT, _LONGEST_COMMAND, _MOST_WRAPPERS = 200_000, 10_000, 12
_KEYWORDS = vocabulary("if then elif else while until do ! {")
#: They run what follows as it is. Beside each are its options that take a value.
#: `uv run` and `npx` are not among them: they are often the very cure that a guard asks for.
_WRAPPERS = {
    "env": "-u -C --unset --chdir",
    "sudo": "-u -g -h -p -C -D -U --user --group",
    "doas": "-u",
    "time": "-f -o",
    "timeout": "-k -s --kill-after --signal",
    "nice": "-n",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "xargs": "-a -d -E -I -L -n -P -s",
    "exec": "-a",
    **dict.fromkeys(("nohup", "setsid", "command", "builtin", "caffeinate"), ""),
}


class CommandLine:
    def __init__(self, line: str, *, powershell: bool = False) -> None:
        commands = commands_in(line[:_LONGEST_SCRIPT], powershell=powershell)
        spelled = (" ".join(form) for words in commands for form in _forms(words))
        self._forms = {
            form if len(form) <= _LONGEST_COMMAND else form[:_LONGEST_COMMAND] + QUOTED
            for form in spelled
        }

    def matches(self, pattern: str) -> bool:
        start = re.split(r"[*?[]", pattern, maxsplit=1)[0]  # which spares compiling most patterns
        return any(form.startswith(start) and fnmatchcase(form, pattern) for form in self._forms)


def _forms(words: list[str]) -> list[list[str]]:
    """A command as it is written, and after each thing that stands before its program."""
    forms = []
    for _ in range(_MOST_WRAPPERS):
        if not words:
            break
        program = _program(words[0])
        forms += [words, [program, *words[1:]]]
        if start := _end_of_assignments(words) or program in _KEYWORDS:
            words = words[start:]
        else:
            words = _wrapped(program, words) if program in _WRAPPERS else []
    return forms


def _program(word: str) -> str:
    """A relative path stays, since ./gradlew is run in order not to run gradlew."""
    path = word.replace("\\", "/")
    name = path.rpartition("/")[2] if path.startswith(("/", "~/")) or path[1:3] == ":/" else word
    return name.removesuffix(".exe").removesuffix(".cmd")


def _end_of_assignments(words: list[str]) -> int:
    are_others = ("=" not in word or not word.partition("=")[0].isidentifier() for word in words)
    return next((at for at, is_other in enumerate(are_others) if is_other), len(words))


def _wrapped(wrapper: str, words: list[str]) -> list[str]:
    if wrapper == "command" and words[1:2] in (["-v"], ["-V"]):
        return []  # it only looks the program up
    at, valued = 1, _WRAPPERS[wrapper].split()
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in valued else 1
    return words[at + (wrapper == "timeout") :]
