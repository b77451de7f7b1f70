"""`embeddings`: setting up search by meaning, and seeing how it stands."""

from __future__ import annotations

from collections.abc import Iterator

import click

from core.llm import download
from core.model.errors import BackstoryError
from core.recall.search import semantics
from core.recall.search.semantics import VectorStatus
from core.store.workspace import Workspace
from scripts.cli import output
from scripts.cli.options import command


@click.group()
def embeddings() -> None:
    """Set up search by meaning."""


@command()
def setup(ws: Workspace) -> None:
    """Download the local model, and give this project's memories their vectors.

    With the embedder set to "ollama", nothing is downloaded.
    """
    folder = download.ensure(ws.settings, ws.project.home)
    with output.progress("Embedding") as progress:
        state = semantics.embed_pending(ws, None, progress)
    if state.problem:
        raise BackstoryError(state.problem)
    where = [f"The model is in {folder}."] if folder else []
    output.show({**state.as_json(), "folder": folder}, [*where, *_describe(state)])


@command()
def status(ws: Workspace) -> None:
    """Say which model serves searches, and how many memories wait for a vector."""
    state = semantics.status(ws)
    output.show(state.as_json(), _describe(state))


def _describe(state: VectorStatus) -> Iterator[str]:
    yield f"Search mode: {state.mode}."
    if state.model:
        yield f"Vectors from {state.model}: {state.embedded:,} made, {state.pending:,} pending."
    yield from filter(None, (state.problem, state.advice))


embeddings.add_command(setup)
embeddings.add_command(status)
