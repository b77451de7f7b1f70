"""Reading the same from the project's store, personal memory and each link."""

from collections.abc import Callable
from typing import TypeVar

from ...model.records import Scope
from ...share.scopes import outer
from ...store.workspace import Workspace

T = TypeVar("T")


def in_each(ws: Workspace, read: Callable[[Workspace], T], *wanted: Scope | None) -> list[T]:
    """The project's first. With no scope named, all are read."""
    among = set(filter(None, wanted)) or set(Scope)
    found = [read(ws)] if Scope.PROJECT in among else []
    for other in outer.around(ws):
        if other.project.scope in among:
            with other.spared():
                found.append(read(other))
    return found
