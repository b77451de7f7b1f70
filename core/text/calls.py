"""Whether a guard's pattern matches a command or an edit.

A pattern may come from anyone who can commit. It is only ever a glob, which `fnmatch` matches in
time that is at most its length times the command's, and both are bounded.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from fnmatch import fnmatchcase
from itertools import pairwise

from ..model.guards import EDIT
from .globs import names
from .shell import INTERPRETERS, QUOTED, WRAPPERS, commands_in, layers

_LONGEST_COMMAND = 10_000
#: Options that are known to take no value. Any other may take the word after it.
_SWITCHES = ("--no-", "--quiet", "--silent", "--verbose")

_LONGEST_OUTLINE = 160


class CommandLine:
    def __init__(self, line: str, *, powershell: bool = False) -> None:
        # `uv run` and `npx` are not looked into: they are often the cure that a guard asks for.
        spelled = (
            " ".join([program, *words[1:]])
            for command in commands_in(line, powershell=powershell)
            for words in layers(command.masked, into_runners=False)
            for program in (words[0], _program(words[0]))
        )
        self._forms = {
            form if len(form) <= _LONGEST_COMMAND else form[:_LONGEST_COMMAND] + QUOTED
            for form in spelled
        }

    def matches(self, pattern: str) -> bool:
        start = re.split(r"[*?[]", pattern, maxsplit=1)[0]  # which spares compiling most patterns
        program = "".join(start.partition(" ")[:2])
        return any(
            form.startswith(start) and fnmatchcase(form, pattern)
            for written in self._forms
            if written.startswith(program)
            for form in (written, _rearranged(written, start))
        )


def _program(word: str) -> str:
    """A relative path stays, since ./gradlew is run in order not to run gradlew."""
    path = word.replace("\\", "/")
    name = path.rpartition("/")[2] if path.startswith(("/", "~/")) or path[1:3] == ":/" else word
    return name.removesuffix(".exe").removesuffix(".cmd")


def _rearranged(command: str, start: str) -> str:
    """The same command, with its options moved so that it opens with `start` if it can.

    For "git push --force", `git -C web push origin --force` is `git push --force origin`: the
    options before a subcommand are the program's own, and are left out.
    """
    program, _, wanted = start.partition(" ")
    # The later options of these belong to what they run.
    if not wanted or program in WRAPPERS or program.rstrip("0123456789.") in INTERPRETERS:
        return command
    words, asked = _spread(command)[1:], _spread(wanted)
    taken: list[int] = []
    for count, want in enumerate(asked, 1):
        is_cut = count == len(asked) and not start.endswith(" ")
        fits = [word.startswith(want) if is_cut else word == want for word in words]
        at = next((at for at in _places(words, taken, want) if fits[at]), None)
        if at is None:
            return command
        taken.append(at)
    first = next((at for at in taken if not words[at].startswith("-")), 0)
    rest = [word for at, word in enumerate(words) if at >= first and at not in taken]
    return " ".join([start.rstrip() + words[taken[-1]][len(asked[-1]) :], *rest])


def _spread(text: str) -> list[str]:
    """Its words, with `-rf` as `-r` and `-f`."""
    return re.sub(r"(?<!\S)-([a-zA-Z]{2,4})(?!\S)", lambda m: "-" + " -".join(m[1]), text).split()


def _places(words: list[str], taken: list[int], want: str) -> Iterator[int]:
    """Where the next word of a pattern may stand, now that the earlier ones are `taken`."""
    if want.startswith("-"):
        end = words.index("--") + 1 if "--" in words else len(words)
        yield from (at for at in range(end) if at not in taken)
        return
    if taken and words[taken[-1]].startswith("-") and taken[-1] + 1 < len(words):
        yield taken[-1] + 1  # as the value of that option
    for at, (before, word) in enumerate(pairwise(["", *words])):
        if at not in taken and not word.startswith(("-", "+")):
            yield at
            is_switch = "=" in before or before.startswith(_SWITCHES) or at - 1 in taken
            if is_switch or not before.startswith("-"):
                return


def matcher(
    command: str, files: Sequence[str] = (), *, powershell: bool = False
) -> Callable[[str], bool]:
    """Tells whether a pattern matches the call. `files` are from the root, with slashes."""
    if not command:
        return lambda it: it.startswith(EDIT) and any(names(it[len(EDIT) :], f) for f in files)

    return CommandLine(command, powershell=powershell).matches


def outlines(command: str | None, files: Sequence[str]) -> list[str]:
    """As much of a call as a pattern can match, which leaves out all that is quoted."""
    if not command:
        return [EDIT + path for path in files]
    spelled = (" ".join(each.masked)[:_LONGEST_OUTLINE] for each in commands_in(command))
    return [each.replace(QUOTED, '"…"') for each in spelled if each]


def fits(pattern: str, outline: str) -> bool:
    is_edit = outline.startswith(EDIT)
    if is_edit != pattern.startswith(EDIT):
        return False
    return (matcher("", [outline[len(EDIT) :]]) if is_edit else matcher(outline))(pattern)
