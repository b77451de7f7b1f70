"""Search by meaning as the rest sees it: there, absent, or failing for a reason."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any

from ...llm import choosing
from ...llm.embedder import Embedder, EmbedderError, LocalModelError
from ...share.scopes.outer import around
from ...share.watching import read_afresh
from ...store.workspace import Workspace
from . import vectors
from .answers import Mode

if TYPE_CHECKING:
    from .embedding import Embedding
    from .matrix import Closeness

#: How long a search spends on pending vectors first, so that a new note can be found by meaning.
_HEALING_SECONDS = 1.0
_GLANCE_SECONDS, _FEW_PENDING = 0.2, 50


@dataclass(frozen=True)
class VectorStatus:
    mode: Mode  #: what serves a search that names none
    model: str | None = None
    embedded: int = 0  #: records with a vector from this model
    pending: int = 0
    problem: str | None = None  #: something that was set up does not work, and the remedy
    advice: str | None = None  #: nothing is wrong, but this would add search by meaning

    def as_json(self) -> dict[str, Any]:
        return asdict(self) | {"mode": self.mode.value}


def compare(ws: Workspace, text: str, *, asked: bool) -> tuple[Closeness | None, str | None]:
    """The records' closeness to a query, and what kept that from being whole."""
    try:
        embedder = choosing.choose(ws.settings, ws.project.home)
        near = _embedding(ws, embedder, hurried=True).closeness(text, _HEALING_SECONDS)
    except EmbedderError as error:
        return None, str(error) if asked or _is_problem(ws, error) else None
    if pending := vectors.count_pending(ws.db, embedder.name):
        return near, f'Memories still without a vector: {pending:,}. Run "backstory sync".'
    return near, None


def glance(ws: Workspace, text: str, *, may_lag: bool = False) -> Closeness | None:
    """As `compare`, for a hook: it makes pending vectors only when they are few."""
    embedder = choosing.choose(ws.settings, ws.project.home)
    embedding = _embedding(ws, embedder, hurried=True)
    is_few = 0 < vectors.count_pending(ws.db, embedder.name) <= _FEW_PENDING
    return embedding.closeness(text, _GLANCE_SECONDS, heal=is_few, may_lag=may_lag)


def status(ws: Workspace, *, probe: bool = True) -> VectorStatus:
    """How searches are served. Without `probe`, an embedder that once worked is not tried."""

    def work(embedder: Embedder) -> None:
        if probe or not vectors.scale(ws.db, embedder.name):  # or it has never been seen to work
            _embedding(ws, embedder, hurried=True).verify()

    return _status_after(ws, work, retry=False)


def embed_pending(
    ws: Workspace, seconds: float | None = 2.0, progress: Callable[[int, int], None] | None = None
) -> VectorStatus:
    """Make missing vectors for about `seconds`, or all of them when that is None.

    A failing embedder raises nothing: it is the status's `problem`.
    """

    def work(embedder: Embedder) -> None:
        if seconds is None or vectors.count_pending(ws.db, embedder.name):
            embedding = _embedding(ws, embedder, hurried=ws.db.path is None)
            if seconds is None:
                embedding.verify()
            embedding.catch_up(seconds, progress)

    # Someone who waits for all of it may just have mended Ollama.
    return _status_after(ws, work, retry=seconds is None)


def _status_after(ws: Workspace, work: Callable[[Embedder], None], *, retry: bool) -> VectorStatus:
    model = problem = None
    try:
        embedder = choosing.choose(ws.settings, ws.project.home, retry=retry)
        model = embedder.name
        work(embedder)
    except EmbedderError as error:
        if not _is_problem(ws, error):
            return VectorStatus(Mode.KEYWORD, advice=str(error))
        problem = str(error)
    model = model or vectors.latest_model(ws.db)
    counts = vectors.count(ws.db, model or ""), vectors.count_pending(ws.db, model or "")
    return VectorStatus(Mode.KEYWORD if problem else Mode.HYBRID, model, *counts, problem=problem)


def _embedding(ws: Workspace, embedder: Embedder, *, hurried: bool) -> Embedding:
    from .embedding import Embedding  # brings numpy

    return Embedding(ws, embedder, hurried=hurried)


def _is_problem(ws: Workspace, error: EmbedderError) -> bool:
    """An Ollama that happens to run here, without the model, is nobody's problem."""
    settings = ws.settings
    if settings.embedder != "auto":
        return settings.embedder != "none"
    return isinstance(error, LocalModelError) or bool(vectors.latest_model(ws.db))


def sync_others(ws: Workspace) -> None:
    """Read the personal folder and each link now, and make their vectors."""
    for outer in around(ws):
        with outer.spared():
            if outer.db.path and (outer.is_linked or outer.settings.share):
                read_afresh(outer)
            if outer.db.path:
                embed_pending(outer, None, None)
