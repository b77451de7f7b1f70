"""One bounded slice of the work that happens by itself."""

from __future__ import annotations

from core.search.service import Recall
from core.upkeep.service import Upkeep

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.workspace import Workspace


def do_slice(ws: Workspace) -> bool:
    """Returns whether another slice would get further."""
    if not ws.project.has_store:
        return False
    more = Upkeep(ws).run_if_due()
    vectors = Recall(ws).embed_pending()
    return more or bool(vectors.pending and vectors.model and not vectors.problem)
