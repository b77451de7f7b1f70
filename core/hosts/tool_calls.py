"""Which files a tool call read or changed."""

from __future__ import annotations

import json
import os

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

_PATH_FIELDS = ("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path")
_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
# Programs that show or edit the files they are given. Some agents have no other way to read.
_READERS = frozenset(
    {"awk", "bat", "cat", "grep", "head", "less", "more", "nl", "rg", "sed", "tail", "get-content"}
)
_MOST_PATHS = 20
# Beyond this a command is a here-document, and splitting it would cost more than the hook may.
_LONGEST_COMMAND = 2000


def touched(raw: Mapping[str, object], cwd: str | None) -> tuple[str, ...]:
    arguments = _arguments(raw)
    base = cwd or ""
    workdir = arguments.get("workdir") or arguments.get("dir_path")
    if isinstance(workdir, str):
        base = os.path.join(base, workdir)
    paths = (
        os.path.normpath(os.path.join(base, name))
        for name in _names(arguments, base)
        if name and "\0" not in name
    )
    return tuple(dict.fromkeys(paths))[:_MOST_PATHS]


def _arguments(raw: Mapping[str, object]) -> Mapping[str, object]:
    """The tool's arguments. Cursor's file events have them at the top level."""
    arguments = raw.get("tool_input", raw.get("toolArgs", raw))
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            return {"input": arguments}
    return arguments if isinstance(arguments, dict) else {}


def _names(arguments: Mapping[str, object], base: str) -> Iterator[str]:
    for field in _PATH_FIELDS:
        if isinstance(name := arguments.get(field), str):
            yield name
    for field in ("command", "patchText", "input"):
        text = arguments.get(field)
        if not isinstance(text, str):
            continue
        if "*** Begin Patch" in text:
            lines = text.splitlines()
            yield from (x.partition(": ")[2].strip() for x in lines if x.startswith(_PATCH_HEADERS))
        elif field == "command":
            yield from _read_by_shell(text[:_LONGEST_COMMAND], base)


def _read_by_shell(command: str, base: str) -> Iterator[str]:
    lowered = command.lower()
    if not any(reader in lowered for reader in _READERS):
        return
    folder = base
    for program, *words in _simple_commands(command):
        if program == "cd" and words:
            # Claude Code reports the directory after the command, and so after this `cd`.
            entered = os.path.join(folder, words[0])
            folder = entered if os.path.isdir(entered) else folder
        elif os.path.basename(program).lower() in _READERS:
            candidates = (os.path.abspath(os.path.join(folder, word)) for word in words)
            yield from filter(os.path.isfile, candidates)


def _simple_commands(command: str) -> list[list[str]]:
    import shlex

    lexer = shlex.shlex(command, posix=True, punctuation_chars="();&|\n")
    lexer.whitespace, lexer.whitespace_split, lexer.commenters = " \t\r", True, ""
    if os.name == "nt":
        lexer.escape = ""
    commands: list[list[str]] = [[]]
    try:
        for word in lexer:
            if word and not word.strip(lexer.punctuation_chars):
                commands.append([])
            else:
                commands[-1].append(word)
    except ValueError:
        pass  # An unclosed quote: the words before it still count.
    return [words for words in commands if words]
