"""Which hosts are in use here, and which are wired."""

import shutil
from contextlib import suppress
from importlib import import_module

from core import hosts
from core.hosts.host import Host
from core.hosts.wiring.json_text import Unreadable
from core.hosts.wiring.pieces import Piece
from core.hosts.wiring.site import SCOPES, Site, Wiring
from scripts.hosts.settings_file import SettingsFile

HOSTS = {host.name: host for host in hosts.every()}


def wiring_of(site: Site, host: Host, scope: str) -> Wiring:
    """What `init` writes for a host in this scope, and `uninstall` removes."""
    wiring: Wiring = import_module(f"core.hosts.wiring.{host.name}").wiring(site, scope)
    return wiring


def pieces_of(site: Site, host: Host, scope: str) -> tuple[Piece, ...]:
    """Those of its wiring, and what keeps shared files out of git where local scope uses them."""
    wiring = wiring_of(site, host, scope)
    borrowed = scope == "local" and not host.has_local_files
    return (*wiring.pieces, *(site.exclusions(*wiring.files) if borrowed else ()))


def detected(site: Site) -> list[Host]:
    path = site.environ.get("PATH", "")
    return [
        host
        for host in HOSTS.values()
        if site.folder(*host.settings_folder).is_dir() or shutil.which(host.name, path=path)
    ]


def every_piece(site: Site) -> list[Piece]:
    return [x for host in HOSTS.values() for scope in SCOPES for x in pieces_of(site, host, scope)]


def is_wired(site: Site, host: Host, scope: str) -> bool:
    hooks = wiring_of(site, host, scope).hooks
    via = site.launcher(scope).via
    return any(found.via == via for found in SettingsFile.peek(hooks))


def harms_done(site: Site, host: Host, scope: str) -> list[str]:
    """What the pieces of this wiring that are on disk take away from the person."""
    found = []
    for piece in wiring_of(site, host, scope).extras:
        with suppress(OSError, Unreadable):
            text = SettingsFile.read(piece.path).text or ""
            if piece.remove(text) != text and (harm := piece.harm()):
                found.append(harm)
    return found


def wired(site: Site) -> list[tuple[Host, str]]:
    return [
        (host, scope) for host in HOSTS.values() for scope in SCOPES if is_wired(site, host, scope)
    ]
