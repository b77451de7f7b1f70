"""Every host, and which of them are in use or wired here."""

import shutil

from scripts.hosts import claude, codex, copilot, cursor, gemini, opencode
from scripts.hosts.files import SettingsFile
from scripts.hosts.pieces import Piece
from scripts.hosts.wiring import SCOPES, Host, Site

HOSTS = {
    module.HOST.name: module.HOST for module in (claude, codex, copilot, cursor, gemini, opencode)
}


def detected(site: Site) -> list[Host]:
    path = site.environ.get("PATH", "")
    return [
        host
        for host in HOSTS.values()
        if host.folder(site).is_dir() or shutil.which(host.name, path=path)
    ]


def every_piece(site: Site) -> list[Piece]:
    return [x for host in HOSTS.values() for scope in SCOPES for x in host.pieces(site, scope)]


def is_wired(site: Site, host: Host, scope: str) -> bool:
    hooks = host.wiring(site, scope).hooks
    via = site.launcher(scope).via
    return any(found.via == via for found in SettingsFile.peek(hooks))


def wired(site: Site) -> list[tuple[Host, str]]:
    return [
        (host, scope) for host in HOSTS.values() for scope in SCOPES if is_wired(site, host, scope)
    ]
