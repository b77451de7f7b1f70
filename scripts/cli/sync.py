"""Catching up now with what otherwise catches up by itself."""

from __future__ import annotations

from dataclasses import asdict

from core.recall.search import semantics
from core.recall.search.providers import asking
from core.share import watching
from core.store.workspace import Workspace
from core.symbols import syncing
from scripts.cli import output
from scripts.cli.options import command


@command()
def sync(ws: Workspace) -> None:
    """Catch up shared files, the code index, vectors and a recall provider's copy now."""
    shared = watching.read_afresh(ws)
    semantics.sync_others(ws)
    with output.progress("Indexing code") as progress:
        code = syncing.sync(ws, progress)
    with output.progress("Embedding") as progress:
        vectors = semantics.embed_pending(ws, None, progress)
    with output.progress("Copying to the recall provider") as progress:
        copy = asking.catch_up(ws, progress)
    lines = [str(code), "Vectors: none, so search uses keywords."]
    if vectors.model:
        lines[1] = f"Vectors: {vectors.embedded:,} by {vectors.model}, {vectors.pending:,} pending."
    output.show(
        {
            "shared": shared.as_json(),
            "code": asdict(code),
            "vectors": vectors.as_json(),
            "provider": asdict(copy) if copy else None,
        },
        [str(shared), *lines, *([str(copy)] if copy else [])],
    )
    output.warn(*filter(None, [vectors.problem, copy.problem if copy else None]))
