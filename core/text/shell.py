"""Reading a shell line: its simple commands, their words, and what each of them runs."""

from __future__ import annotations

import os
import re
from itertools import pairwise

from .sentences import vocabulary

#: Stands for a quoted stretch. No guard's pattern can hold it, so only a wildcard passes over it.
QUOTED = "\0"

_LONGEST, _DEEPEST, _MOST_WRAPPERS = 200_000, 20, 12
# These are compiled when first used, since most hooks that load this module read no command.
_PLAIN = r"""[^\s;&|()<>'"`\\$]+"""
_IN_QUOTES = r'[^"`\\$]+'
_REDIRECTION = r"<<<|<<-?|&>>?|[<>][<>&|]?"
_JOINT = r"&&|\|[|&]?|[;&\n)]"

_KEYWORDS = vocabulary("if then elif else while until do ! {")
#: They run what follows as it is. Beside each are its options that take a value.
WRAPPERS = {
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
#: They run what follows in an environment of their own.
_RUNNERS = vocabulary("npx bunx uvx corepack xvfb-run")
#: These do so when "run" or "exec" follows, and the package managers only with "exec".
_MANAGERS = vocabulary("uv poetry pipenv pdm hatch bundle conda")
_RUNNERS_OPTIONS = (
    "-n -p -s --name --package --python --from --with --extra --group --project --directory"
    " --env-file"
)

#: They run the script that they are given.
INTERPRETERS = vocabulary("python node bash sh ruby tsx")
#: They prepare for the command that matters, or only frame it.
_PREPARING = vocabulary(
    "cd pushd export source . set unset sleep echo printf pwd true clear set-location"
    " for done fi esac }"
)
#: They look and change nothing, and some answer "no" with their exit code.
_LOOKING = vocabulary(
    "ls dir cat head tail less more nl wc grep egrep rg ag find fd tree stat file which where type"
    " test [ diff cmp sed awk jq sort uniq cut tr od xxd ps pgrep lsof du df date whoami printenv"
    " tee get-content get-childitem select-string test-path"
)
_GIT_LOOKING = vocabulary(
    "status diff log show branch remote rev-parse ls-files grep blame check-ignore"
)
_READING_TASKS = vocabulary("doc info list ls view help version search outdated why")
_ASKING = vocabulary("--help -h --version")


class Simple:
    """One simple command, without its redirections."""

    __slots__ = ("is_inner", "joint", "masked", "words")

    def __init__(self, *, is_inner: bool) -> None:
        self.words: list[str] = []  #: without their quotation marks
        self.masked: list[str] = []  #: the same, with `QUOTED` for what is quoted or substituted
        self.joint = ""  #: the operator that follows it
        self.is_inner = is_inner  #: it is run for what it prints, as in `$(date)`


def commands_in(script: str, *, powershell: bool = False) -> list[Simple]:
    """A substituted command comes before the one that it is part of."""
    found: list[Simple] = []
    text = script[:_LONGEST].replace("\r\n", "\n")
    _Reader(text, "`" if powershell else "\\", found).commands("", 0, is_inner=False)
    return found


def program_name(word: str) -> str:
    return word.replace("\\", "/").rpartition("/")[2].lower().removesuffix(".exe")


def layers(words: list[str], *, into_runners: bool) -> list[list[str]]:
    """A command as it is written, and after each thing that stands before its program."""
    found = [words]
    while len(found) < _MOST_WRAPPERS and (words := _within(words, into_runners=into_runners)):
        found.append(words)
    return found


def unwrapped(words: list[str]) -> list[str]:
    """A simple command from its real program on: `pytest -q` of `CI=1 uv run pytest -q`."""
    return layers(words, into_runners=True)[-1]


def is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def _within(words: list[str], *, into_runners: bool) -> list[str]:
    program, second = program_name(words[0]), "".join(words[1:2])
    if is_assignment(words[0]):
        return next((words[at:] for at, word in enumerate(words) if not is_assignment(word)), [])
    if program in _KEYWORDS:
        return words[1:]
    if program in WRAPPERS:
        only_looks_up = program == "command" and second in ("-v", "-V")
        rest = [] if only_looks_up else _after_options(words[1:], WRAPPERS[program])
        return rest[program == "timeout" :]
    is_asked_to = (
        (program in _MANAGERS and second in ("run", "exec"))
        or (program in ("npm", "pnpm", "yarn") and second == "exec")
        or (program.rstrip("0123456789.") in ("py", "python", "pypy") and second == "-m")
    )
    runs = into_runners and (is_asked_to or program in _RUNNERS)
    return _after_options(words[1 + is_asked_to :], _RUNNERS_OPTIONS) if runs else []


def _after_options(words: list[str], valued: str) -> list[str]:
    at, take_a_value = 0, valued.split()
    while at < len(words) and words[at].startswith("-"):
        at += 2 if words[at] in take_a_value else 1
    return words[at:]


class _Reader:
    def __init__(self, text: str, escape: str, found: list[Simple]) -> None:
        self._text, self._escape, self._found, self._at = text, escape, found, 0
        #: The here-documents that begin after this line: each one's last line, and if it is quoted.
        self._documents: list[tuple[str, bool]] = []

    def commands(self, closing: str, depth: int, *, is_inner: bool, run: bool = True) -> None:
        """Read up to `closing`. An array or a sum is not `run`, but its substitutions are."""
        text, found, first = self._text, self._found, len(self._found)
        command = Simple(is_inner=is_inner)
        if depth > _DEEPEST:
            self._at = len(text)
        while self._at < len(text) and (char := text[self._at]) != closing:
            if char == "#":
                self._skip_to("\n")
            elif redirection := re.compile(_REDIRECTION).match(text, self._at):
                self._redirect(redirection, closing, depth)
            elif char == "(":
                is_argument = bool(command.words) or text[self._at - 1 : self._at] in ("<", ">")
                self._bracketed(depth, is_inner=is_inner or is_argument, run=run)
            elif joint := re.compile(_JOINT).match(text, self._at):
                self._at = joint.end()
                if run and command.words:
                    found.append(command)
                    command = Simple(is_inner=is_inner)
                if len(found) > first:
                    found[-1].joint = found[-1].joint or joint[0]
                if char == "\n":
                    self._skip_documents(depth)
            elif char.isspace():
                self._at += 1
            else:
                self._add_word(command, closing, depth)
        self._at += 1
        found += [command] if run and command.words else []

    def _add_word(self, command: Simple, closing: str, depth: int) -> None:
        word, masked = self._word(closing, depth)
        is_stream = masked.isdecimal() and self._text.startswith(("<", ">"), self._at)
        if masked and not is_stream:
            # A program's path may need quotes, and is still the program.
            name = "" if command.words else program_name(word)
            command.masked.append(word if name and not set(" =\n") & set(name) else masked)
            command.words.append(word)

    def _word(self, closing: str, depth: int) -> tuple[str, str]:
        """The next word without its quotation marks, and masked."""
        text, bare, masked = self._text, [], list[str]()
        while self._at < len(text) and (char := text[start := self._at]) != closing:
            if plain := re.compile(_PLAIN).match(text, start):
                part = mask = plain[0]
                self._at = plain.end()
            elif char == self._escape:
                part = mask = text[start + 1 : start + 2].strip("\n")
                self._at += 2
            elif char in "'\"" or text.startswith("$'", start):
                part, mask = self._quoted(depth), QUOTED
            elif char in "$`\\":
                part = self._expansion(depth)
                mask = part if part == char else QUOTED
            elif char == "(" and masked and masked[-1].endswith("="):  # an array
                self._bracketed(depth, is_inner=True, run=False)
                part, mask = text[start : self._at], QUOTED
            else:
                break
            bare.append(part)
            masked.append(mask)
        return "".join(bare), "".join(masked)

    def _expansion(self, depth: int) -> str:
        """Returns it as it is written."""
        text, start = self._text, self._at
        self._at += 1
        if text[start] == "`":
            self.commands("`", depth + 1, is_inner=True)
        elif text.startswith("$(", start):
            self._bracketed(depth, is_inner=True)
        elif text.startswith("${", start):
            self._skip_to("}")
            self._at += 1
        return text[start : self._at]

    def _bracketed(self, depth: int, *, is_inner: bool, run: bool = True) -> None:
        is_sum, documents = self._text.startswith("((", self._at), len(self._documents)
        self._at += 1
        self.commands(")", depth + 1, is_inner=is_inner or is_sum, run=run)
        if is_sum:  # where << is a shift
            del self._documents[documents:]

    def _quoted(self, depth: int) -> str:
        text, opening = self._text, self._text[self._at]
        start = self._at = self._at + (2 if opening == "$" else 1)
        if opening == '"':
            return self._expanded('"', depth)
        while self._at < len(text) and text[self._at] != "'":
            self._at += 2 if opening == "$" and text[self._at] == self._escape else 1
        self._at += 1
        return text[start : self._at - 1]

    def _expanded(self, closing: str, depth: int) -> str:
        """Text in which only escapes and substitutions count."""
        text, parts = self._text, []
        while self._at < len(text) and (char := text[self._at]) != closing:
            if plain := re.compile(_IN_QUOTES).match(text, self._at):
                part, self._at = plain[0], plain.end()
            elif char == self._escape:
                part, self._at = text[self._at : self._at + 2], self._at + 2
                part = part[1:].strip("\n") if part[1:] in '"`\\$\n' else part
            else:
                part = self._expansion(depth)
            parts.append(part)
        self._at += 1
        return "".join(parts)

    def _redirect(self, sign: re.Match[str], closing: str, depth: int) -> None:
        self._at = sign.end()
        while self._text.startswith((" ", "\t"), self._at):
            self._at += 1
        start = self._at
        word, masked = self._word(closing, depth)
        if masked and sign[0] in ("<<", "<<-"):
            self._documents.append((word, word != self._text[start : self._at]))

    def _skip_documents(self, depth: int) -> None:
        text, documents, self._documents = self._text, self._documents, []
        for ending, is_quoted in documents:
            first = self._at
            while (start := self._at) < len(text):
                self._skip_to("\n")
                self._at += 1
                if text[start : self._at].strip("\t\n") == ending:
                    break
            if not is_quoted:
                _Reader(text[first:start], self._escape, self._found)._expanded("", depth + 1)

    def _skip_to(self, char: str) -> None:
        found = self._text.find(char, self._at)
        self._at = len(self._text) if found < 0 else found


def simple_commands(line: str) -> list[list[str]]:
    """The words of each, from its real program on."""
    return Command(line).parts


def is_path(word: str) -> bool:
    name, dot, ending = word.rpartition(".")
    return "/" in word or "\\" in word or bool(dot and name and ending.isidentifier())


class Command:
    def __init__(self, line: str) -> None:
        self.line = line
        self._simple = commands_in(line, powershell=os.name == "nt")
        #: The words of every simple command, from its real program on.
        self.parts = [unwrapped(each.words) for each in self._simple]
        real = [each for each in self._simple if not _prepares(unwrapped(each.words)[0])]
        doing = [each for each in real if not _only_looks(unwrapped(each.words))]
        #: It changes nothing, and so cures nothing.
        self.only_looks = not doing
        outer = [each for each in doing or real if not each.is_inner]
        #: The simple commands that it is run for.
        self.chief = outer or doing or real
        #: The words of those, from their real programs on.
        self.main = [unwrapped(each.words) for each in self.chief]
        #: Every word but those of a filter at its end, and of what only prints.
        self.words = [
            word
            for each in self._simple
            if not (outer and each.is_inner) and each.words[0] not in ("echo", "pwd")
            if self.only_looks or not _only_looks(each.words)
            for word in each.words
        ]

    @property
    def programs(self) -> list[str]:
        return [program_name(words[0]) for words in self.main]

    @property
    def jobs(self) -> list[tuple[str, ...]]:
        """Each program with its subcommand or script, such as ("npm", "test")."""
        return [_job(words) for words in self.main]

    @property
    def targets(self) -> set[str]:
        """The files and folders that it is given. "" stands for all of them."""
        given = (
            word for words in self.main for word in words[1:] if is_path(word) and " " not in word
        )
        return {word.partition("::")[0].rstrip("/.").removeprefix("./") for word in given}

    @property
    def is_sure(self) -> bool:
        """Whether its exiting 0 shows that it worked, as with `make | tail` it does not."""
        if not self.chief or (first := self.chief[0]).is_inner or first.words[0] == "!":
            return False
        rest = self._simple[self._simple.index(first) :]
        *joints, last = (each.joint for each in rest if not each.is_inner)
        return last != "&" and all(joint == "&&" for joint in joints)

    def runs(self, opening: str) -> bool:
        """Whether one of its simple commands has this program, and these words in this order."""
        program, *wanted = unwrapped(opening.split() or [""])
        for words in self.parts:
            given = iter(words[1:])
            if program_name(words[0]) == program_name(program) and all(w in given for w in wanted):
                return True
        return False


def _prepares(program: str) -> bool:
    return program_name(program) in _PREPARING or is_assignment(program)


def _job(words: list[str]) -> tuple[str, ...]:
    program = program_name(words[0]).rstrip("0123456789.")
    given = (word for before, word in pairwise(words) if before != "-C")  # which names a folder
    named = [word for word in given if word[:1] != "-" and word != "run" and " " not in word]
    if program in INTERPRETERS:
        return (program, *map(program_name, named[:1]))
    return (program, *[word for word in named if word[:1].isalpha() and not is_path(word)][:1])


def _only_looks(words: list[str]) -> bool:
    program = program_name(words[0])
    if program == "git":
        return not _GIT_LOOKING.isdisjoint(_job(words)[1:])
    if words[:2] == ["command", "-v"] or not _READING_TASKS.isdisjoint(_job(words)[1:]):
        return True
    in_place = program == "sed" and any(word.startswith("-i") for word in words)
    return (program in _LOOKING and not in_place) or not _ASKING.isdisjoint(words[1:3])
