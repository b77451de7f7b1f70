"""One bounded slice of the work that happens by itself."""

from __future__ import annotations

from core.search.service import Recall

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.workspace import Workspace


def do_slice(ws: Workspace) -> bool:
    """Returns whether another slice would get further."""
    if not ws.project.has_store:
        return False
    vectors = Recall(ws).embed_pending()
    return bool(vectors.pending and vectors.model and not vectors.problem)
