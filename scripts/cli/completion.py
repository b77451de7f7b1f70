"""What a shell offers for an id or a kind. Click completes commands and options by itself."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeVar

import click
from click.shell_completion import CompletionItem

from core.model.errors import BackstoryError
from core.model.records import Kind, Status
from core.share.scopes import outer
from core.text.quoting import excerpt
from scripts.cli.options import workspace

F = TypeVar("F", bound=Callable[..., Any])

_MOST = 500
#: Commands that are about what is not current.
_STATUSES = {
    "accept": (Status.PROPOSED,),
    "reject": (Status.PROPOSED,),
    "restore": (Status.FORGOTTEN, Status.DONE, Status.EVICTED, Status.REJECTED),
}


def id_argument(name: str, **settings: Any) -> Callable[[F], F]:
    return click.argument(name, shell_complete=_ids, **settings)


def kinds(_ctx: click.Context, _param: click.Parameter, typed: str) -> list[str]:
    return [kind.value for kind in Kind if kind.startswith(typed)]


def _ids(ctx: click.Context, _param: click.Parameter, typed: str) -> list[CompletionItem]:
    statuses = _STATUSES.get(ctx.command.name or "")
    try:
        with workspace(ctx) as ws:
            found = outer.entries(ws, None, None, _MOST, include_all=bool(statuses))
    except (BackstoryError, OSError):
        return []
    offered: dict[str, str] = {}
    for entry in found:
        if not statuses or entry.status in statuses:
            key = entry.record.key or ""
            # Bash puts a completion on the line unquoted, and other people choose keys.
            is_plain = key[:1].isalnum() and all(c.isalnum() or c in "-_./" for c in key)
            for name in (key, entry.short_id) if is_plain else (entry.short_id,):
                if name.startswith(typed):
                    offered.setdefault(name, excerpt(entry.record.text, 60))
                    break
    return [CompletionItem(name, help=text) for name, text in offered.items()]
