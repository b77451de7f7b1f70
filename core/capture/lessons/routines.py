"""The way that a project is tested, checked, built and run, from commands that worked. Pure."""

from __future__ import annotations

from core.text.sentences import vocabulary
from core.text.shell import Command, is_path, program_name, unwrapped

#: For each purpose: the programs that serve it alone, and the tasks that do under a task runner.
_PURPOSES = {
    "test": (
        vocabulary("pytest unittest tox nox jest vitest mocha rspec phpunit ctest"),
        ("test",),
    ),
    "check": (
        vocabulary("ruff mypy pyright eslint tsc golangci-lint rubocop flake8 biome"),
        ("lint", "typecheck", "type-check", "check", "clippy", "vet"),
    ),
    "build": (vocabulary(""), ("build", "compile", "package")),
    "run": (vocabulary("uvicorn"), ("dev", "start", "serve", "runserver")),
}
_TASK_RUNNERS = vocabulary(
    "npm pnpm yarn bun deno make just task cargo go dotnet mvn mvnw gradle gradlew mix swift"
    " flutter rake rails manage.py composer"
)
_SELECTING = ("-k", "-t", "-run", "--grep", "--filter", "--")
_SETTING_UP = ("cd", "source", ".", "export")
_LONGEST = 100


def routine_of(command: Command, root: str) -> tuple[str, str] | None:
    """Its purpose, and the command without what picks the files or tests of the moment."""
    if len(command.main) != 1 or command.only_looks or not (purpose := purpose_of(command.main[0])):
        return None
    import shlex

    kept = []
    for words in command.parts:
        if words[0] in _SETTING_UP and words[1:] != [root]:
            kept.append(shlex.join(word.removeprefix(f"{root}/") for word in words))
        elif unwrapped(words) == command.main[0]:
            lead = len(words) - len(command.main[0]) + 1
            kept.append(shlex.join([*words[:lead], *_general(words[lead:])]))
    line = " && ".join(kept)
    return (purpose, line) if len(line) <= _LONGEST else None


def identity(line: str) -> list[str]:
    """What two spellings of one routine have in common: where it runs, and the job."""
    command = Command(line)
    folders = [program_name(words[-1]) for words in command.parts if words[0] == "cd"]
    return [*folders, *next(iter(command.jobs), [line])]


def purpose_of(words: list[str]) -> str | None:
    if program_name(words[0]).startswith("python"):
        words = words[1:] or words
    program = program_name(words[0])
    task = next((word for word in words[1:] if word[:1] != "-" and word != "run"), "")
    for purpose, (programs, tasks) in _PURPOSES.items():
        if program in programs or (program in _TASK_RUNNERS and task in tasks):
            return purpose
    return None


def _general(arguments: list[str]) -> list[str]:
    kept: list[str] = []
    for word in arguments:
        if word in _SELECTING:
            break
        is_value = bool(kept) and kept[-1].startswith("-") and kept[-1] not in ("-q", "-v", "-x")
        if word in ("./...", "manage.py") or is_value or not (is_path(word) or "::" in word):
            kept.append(word)
    return kept
