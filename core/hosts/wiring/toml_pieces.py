"""Our entries in a host's TOML settings, as Codex has them."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError
from tomlkit.items import InlineTable

from .json_pieces import refuse_foreign_server, server_launcher
from .json_text import Unreadable
from .launcher import NAME, Launcher
from .pieces import Piece

_SERVERS = "mcp_servers"
GRACE = "mcp_optional_startup_grace_ms"
_GRACE_LINE = f"{GRACE} = 10000 # Backstory: wait for its tools before the first turn."


@dataclass(frozen=True)
class TomlServer(Piece):
    entry: Mapping[str, object]
    label = "MCP server"

    def add(self, text: str) -> str:
        document = _parse(text)
        servers: Any = document.get(_SERVERS, {})
        refuse_foreign_server(servers.get(NAME))
        if NAME in servers:
            for key, value in self.entry.items():
                if servers[NAME].get(key) != value:
                    servers[NAME][key] = value
        elif isinstance(servers, InlineTable):
            servers[NAME] = self.entry
        else:
            # At the very end, so that no comment is parted from the table it describes.
            table = ("\n" if text else "") + tomlkit.dumps({_SERVERS: {NAME: self.entry}})
            return text + (table.replace("\n", "\r\n") if "\r\n" in text else table)
        return tomlkit.dumps(document)

    def remove(self, text: str) -> str:
        if not self.launchers(text):
            return text
        return _without_our_tables(text) if f"[{_SERVERS}.{NAME}]" in text else _without_key(text)

    def launchers(self, text: str) -> list[Launcher]:
        found = server_launcher(_parse(text).unwrap().get(_SERVERS, {}).get(NAME))
        return [found] if found else []


@dataclass(frozen=True)
class StartupGrace(Piece):
    """Codex begins a turn without the tools of a server that takes over a second to start.

    Marking ours `required` would also make it wait, but then Codex fails where we are absent.
    """

    label = "start-up wait"

    def add(self, text: str) -> str:
        if GRACE in _parse(text):
            return text
        # A top-level key must come before any table, and a `#:schema` directive before that.
        position = text.find("\n") + 1 if text.startswith("#:") else 0
        newline = "\r\n" if "\r\n" in text else "\n"
        return text[:position] + _GRACE_LINE + newline + text[position:]

    def remove(self, text: str) -> str:
        return re.sub(rf"(?m)^{re.escape(_GRACE_LINE)}\r?\n", "", text)


def _parse(text: str) -> tomlkit.TOMLDocument:
    try:
        document = tomlkit.parse(text)
    except TOMLKitError as error:
        raise Unreadable(f"it is not valid TOML: {error}") from None
    if not isinstance(document.get(_SERVERS, {}), Mapping):
        raise Unreadable(f'"{_SERVERS}" is not a table')
    return document


def _without_key(text: str) -> str:
    document: Any = _parse(text)
    del document[_SERVERS][NAME]
    return tomlkit.dumps(document)


def _without_our_tables(text: str) -> str:
    """Cut by lines, because tomlkit would also take the comments above the next table."""
    kept: list[str] = []
    ours = False
    for line in text.splitlines(keepends=True):
        if line.startswith("["):
            ours = line.startswith((f"[{_SERVERS}.{NAME}]", f"[{_SERVERS}.{NAME}."))
            if ours and kept:
                kept[-1] = "" if kept[-1].isspace() else kept[-1]
        if not ours or line.isspace() or line.startswith("#"):
            kept.append(line)
    cut, exact = "".join(kept), _without_key(text)
    try:
        return cut if _settings(cut) == _settings(exact) else exact
    except Unreadable:
        return exact


def _settings(text: str) -> dict[str, object]:
    return {_SERVERS: {}, **_parse(text).unwrap()}
