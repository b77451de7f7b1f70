"""Find the error in a command's output, and know it again whatever its paths, numbers and times."""

from __future__ import annotations

import re
from enum import IntEnum

from ..model.ids import derived_id
from ..model.limits import storable
from ..model.value import Value
from ..text.quoting import uncoloured
from ..text.redaction import redact, without_private
from ..text.sentences import shortened
from ..text.shell import Command, is_path, program_name
from . import watching

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable


_WIDTH = 140
_MOST = 3
#: Characters of a line that are looked at.
_READ = 600


class Sort(IntEnum):
    """The higher, the more an error tells about the project and not about one change."""

    TEST = 1  #: a test disagrees with the code
    SLIP = 2  #: a compiler or a linter does
    OTHER = 3
    SETUP = 4  #: something is missing, refused or out of place
    UNSUPPORTED = 5  #: this machine or this tool does not do that


#: The first sort that has a phrase in a line is the sort of that line.
_SIGNS = {
    Sort.UNSUPPORTED: (
        "command not found", ": not found", "is not recognized as", "illegal option",
        "invalid option", "unknown option", "unrecognized ", "unknown flag", "unknown command",
        "unexpected argument", "no such option", "no such command", "bad option", "accepts at most",
        "missing script", "no rule to make target", "not a valid statement", "parsererror",
        "parameterbindingexception", "commandnotfoundexception", "externally-managed",
        "no matches found", "fullyqualifiederrorid",
    ),
    Sort.SETUP: (
        "no module named", "cannot find module", "cannot find package", "could not resolve",
        "permission denied", "not permitted", "eacces", "eperm", "enoent", "no such file",
        "eaddrinuse", "already in use", "econnrefused", "connection refused", "failed to connect",
        "could not connect", "cannot connect", "unable to ", "could not read", "cannot open",
        "is not set", "not installed", "variable is required", "missing env",
        "is invalid",
        "authentication failed", "unauthorized", "are ignored by", "not a git repository",
        "no such table", "no such column",
        "does not exist\n", "improperlyconfigured", "unicodeencodeerror", "unicodedecodeerror",
        "requires python", "eresolve", "certificate verify", "self-signed", "local issuer",
        "out of memory", "no space left", "is locked",
        "cannot be loaded", "can only install", "importerror", "enotfound", "error connecting",
        "cannot lock",
    ),
    Sort.TEST: (
        "assert", "expected:", "expect(received", "--- fail", "tests failed", "test failed",
        "failed tests",
    ),
    Sort.SLIP: (
        "syntaxerror", "indentationerror", "nameerror", "referenceerror", "error ts", "error[e",
        "error cs", "undefined:", "is unused", "not used", "formatted", "formatter",
        "lint/", "cannot find symbol",
        "would reformat",
    ),
    Sort.OTHER: (
        "error", "fatal", "exception", "panic", "failed", "cannot", "can't", "could not", "denied",
        "not found", "invalid", "timed out", "missing", "refused", "must ", "requires ", "err!",
    ),
}  # fmt: skip
#: Lines that only say that something failed, or where.
_EMPTY = (
    "exit code", "exited with", "exit status", "traceback (most", "complete log", "command failed",
    "errors were emitted", "elifecycle", "for more information", "make: ***", "error errno",
    "error syscall", "during handling", "the above exception", "short test summary", "0 errors",
    "0 failed", "lifecycle script",
)  # fmt: skip
#: How the lines begin that surround an error and are not one.
_ASIDES = (
    "at ", 'file "', "warn", "[warn", "npm warn", "hint:", "note:", "debug", "$ ",
    "+ categoryinfo",
    "> ", "raise ", "throw ", "usage:", "=== run", "--- pass", "(pass)", "✓", "✔", "ok ",
)  # fmt: skip
_MISSING_PROGRAM = (
    r"command not found: (\S+)|(\S+?): (?:command )?not found$|'(\S+)' is not recognized as"
)
_TEST_OPENINGS = ("assert", "fail ", "fail:", "(fail)", "not ok ")
#: A line that only counts failures.
_COUNT = r"^\W*(?:tests?:? |found )?\d+ (?:fail|error|problem)|^\W*(?:errors?|fail\w*)\W*$"
_ABSENT = ("no such file", "cannot find module", "does not exist", "not found")
_FEW_WORDS = 4


class Error(Value):
    line: str  #: as it was printed, cut short
    sort: Sort
    signature: str

    @property
    def is_a_trap(self) -> bool:
        """Whether it lies in the tools or the set-up, where another task could meet it."""
        return self.sort >= Sort.SETUP

    @property
    def is_telling(self) -> bool:
        """Whether meeting it twice points to one cause, as "the task failed" does not."""
        return self.is_a_trap or (self.sort is Sort.OTHER and "fail" not in self.line.lower())


class Ran(Value):
    """A shell command that has ended, as recall needs it."""

    line: str
    signatures: list[str]  #: of its errors, the most telling first
    output: str  #: empty unless it failed, or seems to have
    invites: bool = False  #: the agent should be invited to save how it got past a trap

    @classmethod
    def of(cls, line: str, ok: bool | None, output: str, errors: list[Error]) -> Ran:
        printed = bounded(output, watching.EDGE) if errors or ok is False else ""
        return cls(line, [error.signature for error in errors], printed)


def errors_of(
    command: Command, output: str, *, ok: bool | None, clean: Callable[[str], str] | None = None
) -> list[Error]:
    """`ok` is None where the host does not say how a command ended."""
    if ok is not False and not watching.may_have_failed(command, output, sure=bool(ok)):
        return []
    text = cleaned_ends(output, clean or _redacted)
    found = errors_in(bounded(text, watching.EDGE), "".join(command.programs[:1]))
    if command.only_looks:  # a file that is not there is an answer
        return [error for error in found if error.sort is Sort.UNSUPPORTED]
    # Behind a pipe, a line that merely has "error" in it may be anything.
    return [e for e in found if not ok or e.sort is not Sort.OTHER or "rror:" in e.line]


def errors_in(output: str, program: str) -> list[Error]:
    """The most telling lines, best first. `program` tells apart those that say little."""
    found: dict[str, Error] = {}
    lines = uncoloured(output).splitlines()
    for raw, following in zip(lines, [*lines[1:], ""], strict=False):
        line = " ".join(raw[:_READ].split()).lstrip("×✘✖✗❌●-*> ").removeprefix("E ")
        if sort := _sort_of(line.lower(), raw):
            signature = _signature(line, sort, program)
            whole = f"{line} {following[:_READ].strip()}".strip() if line.endswith(":") else line
            found.setdefault(signature, Error(_shown(whole), sort, signature))
    errors = list(found.values())
    if "Traceback (most" in output:  # there the last line is the one that ended it
        errors.reverse()
    # Beside a failed test, other errors are what the tests print.
    is_test = any(error.sort is Sort.TEST for error in errors)
    telling = [e for e in errors if not (is_test and e.sort is Sort.OTHER)]
    return sorted(telling, key=lambda e: -_rank(e))[:_MOST]


def cleaned_ends(output: str, clean: Callable[[str], str]) -> str:
    """More than is read of each end, since a secret that is cut in half is no longer recognised."""
    return clean(bounded(without_private(output), 3 * watching.EDGE))


def bounded(output: str, edge: int) -> str:
    """About `edge` characters from each end, without a line that the cut would change."""
    if len(output) <= 2 * edge:
        return output
    head, tail = output[:edge], output[-edge:]
    whole, _, cut = head.rpartition("\n")
    return (head if len(cut) >= _READ else whole) + "\n" + tail.partition("\n")[2]


def _redacted(text: str) -> str:
    return redact(storable(text))[0]


def _rank(error: Error) -> float:
    wordy = min(len(error.line.split()), 8) / 100
    return (Sort.OTHER + 0.5 if error.sort is Sort.SLIP else error.sort) + wordy


def _sort_of(line: str, raw: str) -> Sort | None:
    is_quoted_code = re.match(r"\s*>?\s*\d+\s*[|│]", raw) or line.endswith(("{", ";", "(", "|"))
    if is_quoted_code or line.startswith(_ASIDES) or any(sign in line for sign in _EMPTY):
        return None
    is_summary = line.startswith("failed ") and "::" in line and "error" not in line
    if (
        is_summary
        or "assertionerror" in line
        or (line.startswith(_TEST_OPENINGS) and "error" not in line)
    ):
        return Sort.TEST
    if re.search(_COUNT, line):
        return None
    said = f"{line}\n"
    return next(
        (sort for sort, signs in _SIGNS.items() if any(map(said.__contains__, signs))), None
    )


def _shown(line: str) -> str:
    """Long paths lose their folders, so that the message has the room."""
    if len(line) > _WIDTH:
        line = re.sub(r"(?<![\w:/])(?:[A-Za-z]:)?(?:[/\\]?[\w.@~-]+[/\\]){2,}", "…/", line)
    return shortened(line, _WIDTH)


def _signature(line: str, sort: Sort, program: str) -> str:
    lowered = line.lower()
    if missing := re.search(_MISSING_PROGRAM, lowered):
        # Each shell has its own words for a program that is not found.
        return derived_id("no program", program_name(next(filter(None, missing.groups()))))
    lowered = re.sub(r"^failed \S+ - ", "", lowered)  # pytest's summary of the same error
    if sort is Sort.SLIP and re.search(r"error.?(?:ts|cs|e)\d+", lowered):
        lowered = re.sub(r"'[^']*'|`[^`]*`", " ", lowered)
    # Which file is absent is the whole of that error; where it was looked for is not.
    keeps_names = any(sign in lowered for sign in _ABSENT)
    kept = []
    for word in lowered.split():
        bare = word.strip("'\"`:,;()[]<>.")
        bare = bare[2:] if bare[1:3] in (":/", ":\\") else bare  # a drive
        if is_path(bare.partition(":")[0].partition("(")[0]) and not bare.endswith(
            ("error", "exception")
        ):
            is_the_subject = keeps_names and not re.search(r"[:(]\d", bare)
            bare = program_name(bare) if is_the_subject else ""
        if not re.fullmatch(r"(?:0x)?[\da-f-]*\d[\da-f-]*", bare):
            kept += re.findall(r"[^\W\d]{2,}", bare)
    return derived_id("error", *kept, program if len(kept) < _FEW_WORDS else "")
