"""What a tool call does: the files that it reads or changes, and the command that it runs."""

from __future__ import annotations

import json
import os
from zlib import crc32

from .fields import command_line, objects_in, text_in

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

    from .fields import Raw

_PATH_FIELDS = ("file_path", "filePath", "notebook_path", "absolute_path", "target_file", "path")
_PATCH_HEADERS = ("*** Add File: ", "*** Update File: ", "*** Delete File: ", "*** Move to: ")
# Programs that show or edit the files they are given. Some agents have no other way to read.
_READERS = frozenset(
    {"awk", "bat", "cat", "grep", "head", "less", "more", "nl", "rg", "sed", "tail", "get-content"}
)
_BACKGROUND_FIELDS = ("run_in_background", "is_background", "isBackground")
# Every host's own tools that change files. Other tools have such verbs in their names too.
_EDITORS = frozenset({
    "edit", "multiedit", "write", "notebookedit", "apply_patch", "replace", "write_file", "delete",
    "create", "insert", "str_replace", "str_replace_editor", "create_file", "editfiles",
    "insert_edit_into_file", "replace_string_in_file", "multi_replace_string_in_file",
    "edit_notebook_file",
})  # fmt: skip


def touched(raw: Raw, cwd: str | None) -> tuple[str, ...]:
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
    return tuple(dict.fromkeys(paths))


def lines_read(raw: Raw) -> range | None:
    arguments = _arguments(raw)
    first, count = arguments.get("offset") or 1, arguments.get("limit")
    if isinstance(first, int) and isinstance(count, int):
        return range(first, first + count)
    return None


def command_of(raw: Raw) -> str | None:
    return command_line(_arguments(raw).get("command"))


def in_background(raw: Raw) -> bool:
    arguments = _arguments(raw)
    return any(arguments.get(name) is True for name in _BACKGROUND_FIELDS)


def shell_of(raw: Raw) -> str | None:
    """Its language, or None for another tool, since not every host heeds a matcher."""
    name = (text_in(raw, "tool_name", "toolName") or "shell").lower()
    if not any(word in name for word in ("bash", "shell", "terminal", "exec_command")):
        return None
    is_powershell = name == "powershell" or (os.name == "nt" and name != "bash")
    return "powershell" if is_powershell else "posix"


def edits(raw: Raw) -> bool:
    """Whether the tool changes the files that it names."""
    name = str(raw.get("tool_name") or raw.get("toolName")).lower()
    # Copilot's `str_replace_editor` also shows files.
    return name in _EDITORS and _arguments(raw).get("command") != "view"


def checksum(raw: Raw) -> str:
    return f"{crc32(json.dumps(_arguments(raw), sort_keys=True).encode()):08x}"


def _arguments(raw: Raw) -> Raw:
    """The tool's arguments. Cursor's file events have them at the top level."""
    arguments = raw.get("tool_input", raw.get("toolArgs", raw))
    if isinstance(arguments, str):
        try:
            arguments = json.loads(arguments)
        except ValueError:
            return {"input": arguments}
    return arguments if isinstance(arguments, dict) else {}


def _names(arguments: Raw, base: str) -> Iterator[str]:
    # VS Code's tool for many edits at once names a file in each.
    for edit in (arguments, *objects_in(arguments, "replacements")):
        yield from filter(None, (text_in(edit, field) for field in _PATH_FIELDS))
    if isinstance(files := arguments.get("files"), list):
        yield from (name for name in files if isinstance(name, str))
    for field in ("command", "patchText", "input"):
        text = arguments.get(field)
        if not isinstance(text, str):
            continue
        if "*** Begin Patch" in text:
            lines = text.split("\n")
            yield from (x.partition(": ")[2].strip() for x in lines if x.startswith(_PATCH_HEADERS))
        elif field == "command":
            yield from _read_by_shell(text, base)


def _read_by_shell(command: str, base: str) -> Iterator[str]:
    lowered = command.lower()
    if not any(reader in lowered for reader in _READERS):
        return
    from ..text.shell import simple_commands

    folder = base
    for program, *words in simple_commands(command):
        if program == "cd" and words:
            # Claude Code reports the directory after the command, and so after this `cd`.
            entered = os.path.join(folder, words[0])
            folder = entered if os.path.isdir(entered) else folder
        elif os.path.basename(program).lower() in _READERS:
            candidates = (os.path.abspath(os.path.join(folder, word)) for word in words)
            yield from filter(os.path.isfile, candidates)
