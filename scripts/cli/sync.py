"""Catching up now with what otherwise catches up by itself."""

from __future__ import annotations

from core.memory import Memory
from scripts.cli import output
from scripts.cli.options import command


@command()
def sync(memory: Memory) -> None:
    """Catch up shared files, the code index and vectors now."""
    shared = memory.sharing.sync()
    memory.scopes.sync()
    with output.progress("Indexing code") as progress:
        code = memory.code.sync(progress)
    with output.progress("Embedding") as progress:
        vectors = memory.recall.embed_pending(None, progress)
    lines = [str(code), "Vectors: none, so search uses keywords."]
    if vectors.model:
        lines[1] = f"Vectors: {vectors.embedded:,} by {vectors.model}, {vectors.pending:,} pending."
    output.show(
        {"shared": shared.as_json(), "code": code.as_dict(), "vectors": vectors.as_json()},
        [str(shared), *lines],
    )
    output.warn(*filter(None, [vectors.problem]))
