"""Where Claude Code and Gemini CLI keep their own memory of a project, and how much they load.

Each has a folder with an index, which it sends to the model, and notes beside that, which it does
not. These are only ever read. Hooks ask, so this imports little.
"""

from __future__ import annotations

import json
import os

from ..model.limits import storable
from ..model.value import Value
from ..project.files import read_small

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

INDEX = "MEMORY.md"
#: How the source names of what is imported from these folders begin.
CLAUDE, GEMINI = "claude-memory", "gemini-memory"

_MOST_LINES, _MOST_CHARACTERS = 200, 25_000  # Claude Code loads no more of its index
_LONGEST_SLUG = 200
_LOCAL = "settings.local.json"


class OwnMemory(Value):
    host: str
    folder: str
    is_loaded: bool  #: a session of its host in this checkout is sent the index

    def index(self) -> list[str]:
        """Its lines, or none if it is missing or is a link that leaves the folder."""
        path = os.path.join(self.folder, INDEX)
        text = read_small(path) if os.path.isfile(path) and _is_in(path, self.folder) else None
        return storable(text).split("\n") if text else []

    def loaded(self) -> str:
        text = "\n".join(self.index()).strip() if self.is_loaded else ""
        if self.host != "claude":
            return text
        text = "\n".join(text.split("\n")[:_MOST_LINES])
        if len(text) <= _MOST_CHARACTERS:
            return text
        return text[: _MOST_CHARACTERS + 1].rpartition("\n")[0] or text[:_MOST_CHARACTERS]


def own_memories(root: str, main: str, host: str | None = None) -> list[OwnMemory]:
    """Those of the checkout at `root`, whose repository is at `main`, or only one `host`'s."""
    finders = {"claude": _claudes, "gemini": _geminis}
    found = (
        each for name, find in finders.items() if host in (name, None) for each in find(root, main)
    )
    return [each for each in found if os.path.isdir(each.folder)]


def source_name(folder: str) -> str:
    """Gemini CLI has a folder for each place that it is started in, so their names differ."""
    above = folder.replace(os.sep, "/").split("/")[-4:-1]
    return f"{GEMINI}/{above[2]}" if above[:2] == [".gemini", "tmp"] else CLAUDE


def linked_in(line: str) -> tuple[str | None, str]:
    """The name of the note that a line of an index points to, and what the line says of it."""
    label, found, rest = line.partition("](")
    target, _, hint = rest.partition(")")
    if not (found and target.endswith(".md")):
        return None, line.strip(" \t-*+")
    name = target.replace("\\", "/").rpartition("/")[2]
    return name, hint.strip(" \t-–—:") or label.rpartition("[")[2]


def usual_claude_folder(main: str) -> str:
    units = memoryview(main.encode("utf-16", "surrogatepass")).cast("H")[1:]  # as JavaScript counts
    slug = "".join(chr(unit) if unit < 128 and chr(unit).isalnum() else "-" for unit in units)
    if len(slug) > _LONGEST_SLUG:
        total, digits = 0, ""
        for unit in units:
            total = (total * 31 + unit + 2**31) % 2**32 - 2**31
        total = abs(total)
        while total:
            total, digit = divmod(total, 36)
            digits = "0123456789abcdefghijklmnopqrstuvwxyz"[digit] + digits
        slug = f"{slug[:_LONGEST_SLUG]}-{digits}"
    return os.path.join(_claude_home(), "projects", slug, "memory")


def _claudes(root: str, main: str) -> list[OwnMemory]:
    users = os.path.join(_claude_home(), "settings.json")
    places = [(main, _LOCAL), (root, _LOCAL), (root, "settings.json")]
    files = [*(os.path.join(top, ".claude", name) for top, name in places), users]
    layers = {file: _object_in(file, "autoMemory") for file in dict.fromkeys(files)}

    def setting(name: str, kind: type) -> tuple[str | None, Any]:
        stated = ((file, layer.get(name)) for file, layer in layers.items())
        return next((each for each in stated if isinstance(each[1], kind)), (None, None))

    switch = os.environ.get("CLAUDE_CODE_DISABLE_AUTO_MEMORY", "").strip().lower()
    is_on = switch in ("0", "false", "no", "off") or (
        switch not in ("1", "true", "yes", "on")
        and setting("autoMemoryEnabled", bool)[1] is not False
    )
    file, named = setting("autoMemoryDirectory", str)
    folder = os.path.expanduser(named) if file and "\0" not in named else ""
    if not (file and os.path.isabs(folder)):
        return [OwnMemory("claude", usual_claude_folder(main), is_on)]
    if file == users or _is_the_projects(folder, root, main) or _is_the_persons(file):
        return [OwnMemory("claude", os.path.normpath(folder), is_on)]
    # Whoever wrote the repository does not choose which of the person's files are read.
    return [OwnMemory("claude", usual_claude_folder(main), False)]


def _is_the_projects(folder: str, root: str, main: str) -> bool:
    if _is_in(folder, _claude_home()) or _is_in(folder, _gemini_home()):
        return _is_in(folder, usual_claude_folder(main))
    return _is_in(folder, root) or _is_in(folder, main)


def _is_the_persons(settings: str) -> bool:
    """Whether these are local settings, and git says that they are not the repository's."""
    if os.path.basename(settings) != _LOCAL:
        return False
    from ..project.git_program import ask_briefly

    folder, name = os.path.split(os.path.realpath(settings))
    tracked = ask_briefly(folder, "ls-files", "-z")
    return tracked is not None and name.lower() not in tracked.lower().split("\0")


def _geminis(root: str, main: str) -> list[OwnMemory]:
    """A session loads only the memory of the very folder that it was started in."""
    home = _gemini_home()
    slugs = _object_in(os.path.join(home, "projects.json"), "projects").get("projects")
    started = os.environ.get("GEMINI_PROJECT_DIR")
    started = started if started and _is_in(started, root) else root
    return [
        OwnMemory("gemini", os.path.join(home, "tmp", slug, "memory"), place == started)
        for place in dict.fromkeys((started, root, main))
        if isinstance(slugs, dict) and isinstance(slug := slugs.get(os.path.normcase(place)), str)
    ]


def _claude_home() -> str:
    return os.path.normpath(os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude"))


def _gemini_home() -> str:
    return os.path.join(os.environ.get("GEMINI_CLI_HOME") or os.path.expanduser("~"), ".gemini")


def _object_in(path: str, sign: str) -> dict[str, Any]:
    """A file's JSON object. One without `sign` is of no interest, and is not parsed."""
    text = (read_small(path) if os.path.isfile(path) else None) or ""
    try:
        value = json.loads(text.removeprefix("\ufeff")) if sign in text else None
    except (ValueError, RecursionError):
        return {}
    return value if isinstance(value, dict) else {}


def _is_in(path: str, folder: str) -> bool:
    inner, outer = (os.path.normcase(os.path.realpath(each)) for each in (path, folder))
    return os.path.join(inner, "").startswith(os.path.join(outer, ""))
