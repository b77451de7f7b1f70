"""When a piece of ours would take something of the person's away. It is then left out.

Several hosts read only the first file that exists of a few, so a new file can hide an old one.
"""

import os
import subprocess
import tomllib
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from ...project.files import program_on_path, read_small
from .json_text import Unreadable
from .launcher import NAME
from .pieces import Instructions, Piece
from .site import Site
from .toml_pieces import GRACE, StartupGrace

#: What OpenCode reads where there is no AGENTS.md. Codex reads those that its settings name.
_FALLBACKS = ("CLAUDE.md", "CONTEXT.md")


def agents_file(site: Site) -> Piece:
    """The block in the project's AGENTS.md, which any host may read, whichever it is for."""
    return instructions(site, site.root / "AGENTS.md", lambda: _fallbacks(site))


def instructions(site: Site, path: Path, fallbacks: Callable[[], Iterable[Path]]) -> Piece:
    """A block that goes into a file of the person's, but makes none that would hide another."""

    def harm() -> str | None:
        hidden = None if _is_theirs(piece) else next(filter(Path.is_file, fallbacks()), None)
        if hidden is None:
            return None
        return f"{site.show(path)} would keep agents from reading {site.show(hidden)}"

    piece = Instructions(path, harm=harm)
    return piece


def startup_grace(site: Site, path: Path, scope: str) -> Piece:
    def harm() -> str | None:
        if scope == "project":
            return f"{GRACE} would apply to every teammate's MCP servers"
        for settings in _codex_settings(site):
            servers = settings.get("mcp_servers")
            if GRACE in settings:
                return f"{GRACE} would override your own"
            if isinstance(servers, dict) and servers.keys() - {NAME}:
                return f"{GRACE} would make Codex wait for your other MCP servers too"
        return None

    return StartupGrace(path, harm=harm)


def hides_copilots_servers(site: Site, server: Piece) -> bool:
    """Whether `server`, in .mcp.json, is all that keeps Copilot from reading its own list."""
    return (site.root / ".github" / "mcp.json").is_file() and not _is_theirs(server)


def withdrawn(site: Site, server: Piece) -> tuple[Piece, ...]:
    """The server in one of those two files, and its git exclusion, as pieces to be taken out."""
    harm = ".mcp.json would keep Copilot from reading .github/mcp.json"
    return tuple(replace(x, harm=lambda: harm) for x in (server, *site.exclusions(server.path)))


def _is_theirs(piece: Piece) -> bool:
    """Whether its file would be there without it."""
    try:
        return piece.path.is_symlink() or bool(piece.remove(read_small(str(piece.path)) or ""))
    except Unreadable:
        return True


def _fallbacks(site: Site) -> Iterator[Path]:
    """A session that starts in a subfolder looks for them from there up to the repository."""
    names = list(_FALLBACKS)
    for settings in _codex_settings(site):
        if isinstance(listed := settings.get("project_doc_fallback_filenames"), list):
            names += [name for name in listed if isinstance(name, str) and name.isprintable()]
    folders = [site.root, *(() if site.git_dir else site.root.parents)]
    yield from (folder / name for folder in folders for name in names)
    if site.git_dir and (git := program_on_path("git")):
        patterns = [f":(glob)**/{name}" for name in _FALLBACKS]
        command = [git, "ls-files", "-z", "--", *patterns, ":(glob,exclude)**/.claude/**"]
        found = subprocess.run(command, cwd=site.root, capture_output=True, check=False).stdout
        yield from (site.root / os.fsdecode(name) for name in found.split(b"\0"))


def _codex_settings(site: Site) -> Iterator[dict[str, Any]]:
    """The person's and the project's, without our own line."""
    for folder in (site.folder("CODEX_HOME", ".codex"), site.root / ".codex"):
        path = folder / "config.toml"
        with suppress(ValueError, RecursionError):
            yield tomllib.loads(StartupGrace(path).remove(read_small(str(path)) or ""))
