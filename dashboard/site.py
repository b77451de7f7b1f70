"""What one launch serves, and which project a request is about."""

import os
from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import quote

from fastapi import Depends, Request

from core.api import Memory
from core.health import stores
from core.model.errors import NotFound, quoted
from core.model.ids import derived_id
from dashboard.examining import Examiner, Wiring
from dashboard.undos import Undos


@dataclass(frozen=True)
class Site:
    root: str  #: the project that it was started in
    home: str
    is_demo: bool = False
    wiring: Wiring | None = None
    undos: Undos = field(default_factory=Undos)
    examiners: dict[str, Examiner] = field(default_factory=dict)  #: by project folder

    @property
    def mark(self) -> str:
        """By this a tab says which project it was opened for. It ends in that project's name."""
        root, home = map(os.fsencode, (self.root, self.home))
        return f"{derived_id(root.hex(), home.hex())}.{quote(os.path.basename(root))}"

    def projects(self) -> dict[str, str]:
        """The folder of each project in this home, by its store's name."""
        with Memory(self.root, self.home) as memory:
            return stores.reachable(memory.ws)


@dataclass(frozen=True)
class Visit:
    """One request. It holds no connection, since FastAPI may build it on another thread."""

    request: Request
    project: str | None = None

    @property
    def site(self) -> Site:
        site: Site = self.request.app.state.site
        return site

    def root(self) -> str:
        """A request names a store that is known here, and never a path."""
        if not self.project:
            return self.site.root
        if root := self.site.projects().get(self.project):
            return root
        raise NotFound(f"There is no project {quoted(self.project)}. Choose one from the menu.")

    def memory(self) -> Memory:
        return Memory(self.root(), self.site.home)

    def examiner(self) -> Examiner:
        return self.site.examiners.setdefault(self.root(), Examiner(self.site.wiring))


async def visit_of(request: Request) -> Visit:
    return Visit(request, request.query_params.get("project") or None)


ThisVisit = Annotated[Visit, Depends(visit_of)]
