"""The agent hosts.

A new one is a line in `NAMES` and two modules of that name: one here, whose `HOST` is a `Host`,
and one in `wiring`, whose `wiring` says what `init` writes.
"""

from __future__ import annotations

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Mapping

    from .host import Host, Payload

NAMES = (
    "claude",
    "codex",
    "copilot",
    "cursor",
    "gemini",
    "opencode",
)
DEFAULT = "claude"


def load(name: str) -> Host:
    """One of `NAMES`. A hook pays only for the host that called it."""
    module = f"{__name__}.{name}"
    __import__(module)
    host: Host = sys.modules[module].HOST
    return host


def every() -> list[Host]:
    return list(map(load, NAMES))


def named(name: str | None) -> Host | None:
    """The host with this name or alias."""
    if name in NAMES:
        return load(name)
    return next((host for host in every() if name in host.aliases), None) if name else None


def read(
    event: str, name: str | None, raw: Mapping[str, object], environ: Mapping[str, str]
) -> Payload | None:
    """A hook's input in one shape, or None if this run has nothing to do.

    `name` is the host on the command line, which need not be the one that is calling.
    """
    wired = named(DEFAULT if name is None else name)
    if wired is None:
        raise ValueError(f"There is no host {name!r}. Choose from {', '.join(NAMES)}.")
    return load(wired.caller(raw, environ)).read(event, raw, environ)
