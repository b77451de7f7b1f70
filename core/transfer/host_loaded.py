"""Tell which imported memories a host has already put in front of the model by itself.

The digest asks this on the hook path, so nothing is read until it meets an imported record.
"""

from __future__ import annotations

import os

from core.records import Origin
from core.transfer.text import Unreadable, read_text

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.records import Record

#: The source name of Claude Code's auto-memory, which lives outside the project.
AUTO_MEMORY = "claude-memory"

_AUTO_INDEX = f"{AUTO_MEMORY}/MEMORY.md"
_AUTO_INDEX_LINES = 200  # the host loads no more
_MAX_BYTES = 200_000
_MAX_FILES = 100
_FOLLOW_IMPORTS = ("claude", "gemini")
#: What each host loads at the start of every session. A final slash marks a folder of rules.
_INSTRUCTIONS = {
    "claude": ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/"),
    "codex": ("AGENTS.md",),
    "copilot": ("AGENTS.md", ".github/copilot-instructions.md"),
    "cursor": ("AGENTS.md", ".cursorrules", ".cursor/rules/"),
    "gemini": ("GEMINI.md",),
    "opencode": ("AGENTS.md",),
}


class HostLoaded:
    """The instruction files of `host` in the checkout at `root`, whose repository is at `main`."""

    def __init__(self, host: str | None, root: str, main: str | None = None) -> None:
        self._host = host
        self._root = root
        self._main = main or root
        self._files: dict[str, str] | None = None
        self._words = ""

    def repeats(self, record: Record) -> bool:
        """Whether the host loads this record's text, or a later wording of the same section.

        A section that has been taken out of the file is ours to show again.
        """
        source = record.provenance.source
        if record.provenance.origin is not Origin.IMPORT or not source:
            return False
        if self._files is None:
            self._files = self._read_all()
            self._words = f" {' '.join(' '.join(self._files.values()).split())} "
        if source.startswith(AUTO_MEMORY) and f"{record.ref})" in self._files.get(_AUTO_INDEX, ""):
            return True
        heading = (record.title or "").rpartition(" / ")[2]
        if heading and f"# {heading}\n" in self._files.get(source, ""):
            return True
        return f" {' '.join(record.text.split())} " in self._words

    def _read_all(self) -> dict[str, str]:
        files: dict[str, str] = {}
        waiting = list(_INSTRUCTIONS.get(self._host or "", ()))
        for name in waiting:
            if len(files) == _MAX_FILES:
                break
            path = os.path.join(self._root, name)
            if name.endswith("/"):
                waiting += _rules_in(self._root, path)
            elif name not in files and (text := _read(path)) and _always_loaded(name, text):
                files[name] = text
                if self._host in _FOLLOW_IMPORTS:
                    waiting += _imported_by(name, text)
        if self._host == "claude":
            index = _read(os.path.join(auto_memory_folder(self._main), "MEMORY.md"))
            files[_AUTO_INDEX] = "\n".join(index.split("\n")[:_AUTO_INDEX_LINES])
        return files


def auto_memory_folder(main: str) -> str:
    """Where Claude Code keeps its own notes on the repository at `main`."""
    settings = os.environ.get("CLAUDE_CONFIG_DIR") or os.path.expanduser("~/.claude")
    slug = "".join(char if char.isascii() and char.isalnum() else "-" for char in main)
    return os.path.join(settings, "projects", slug, "memory")


def _read(path: str) -> str:
    try:
        return read_text(path, limit=_MAX_BYTES).text + "\n"
    except Unreadable:
        return ""


def _rules_in(root: str, folder: str) -> list[str]:
    return sorted(
        os.path.relpath(os.path.join(inside, name), root).replace(os.sep, "/")
        for inside, _, names in os.walk(folder)
        for name in names
        if name.endswith((".md", ".mdc"))
    )


def _always_loaded(name: str, text: str) -> bool:
    """A rule that is scoped to some files is loaded only once the agent opens one of them."""
    front = text[3:].partition("\n---")[0] if text.startswith("---") else ""
    lines = front.lower().replace(" ", "").split("\n")
    if name.startswith(".cursor/rules/"):
        return "alwaysapply:true" in lines
    return not any(line.startswith("paths:") for line in lines)


def _imported_by(name: str, text: str) -> list[str]:
    """The project's own Markdown files that `@path` pulls in."""
    return [
        os.path.normpath(os.path.join(os.path.dirname(name), word[1:])).replace(os.sep, "/")
        for word in text.split()
        if word.startswith("@")
        and word.endswith(".md")
        and word[1] not in "/~"
        and ".." not in word
    ]
