"""The chosen provider as the rest sees it: a ranking of ids, or a line that says why not."""

from __future__ import annotations

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path

from ....llm.ollama import BREAKER_SECONDS, OllamaError
from ....model import limits
from ....model.errors import StoreBusy
from ....model.records import SESSION_KINDS, Scope
from ....project.files import read_small, write_atomically
from ....store.private_words import kept_from
from ....store.workspace import Workspace
from ....text.redaction import scrubbed
from ..answers import Mode, Query
from . import copies
from .copies import Copy
from .joining import Opinion
from .provider import Provider, ProviderError, TooSlow, chosen, executable

#: Pending records that a search indexes first, and that one run in the background does.
_FEW, _BATCH = 20, 50
_QUERY_CHARACTERS = 500
#: In passages, of which a long record has several.
_DEPTH, _MOST = 32, 100
#: Where nobody waits, a run gets `provider_seconds` so many times, and more for each record.
_TO_START, _FOR_NEW, _FOR_HELD = 6, 0.5, 0.01
_SYNC = 'Run "backstory sync".'


@dataclass(frozen=True)
class ProviderStatus:
    name: str
    held: int = 0  #: records in its copy
    pending: int = 0
    problem: str | None = None

    def __str__(self) -> str:
        return f"Copy in {self.name}: {self.held:,} held, {self.pending:,} pending."


def ask(ws: Workspace, query: Query) -> Opinion | None:
    """None where no provider is set, or it has no part in such a query."""
    provider = _provider(ws)
    if not (provider and _is_for_a_provider(query) and ws.db.path):
        return None
    seconds = ws.settings.provider_seconds
    try:
        _raise_if_resting(ws, provider)
        with _copy(ws, provider, wait=seconds / 2) as copy:
            if 0 < len(copy.pending) <= _FEW:
                copy.add(_FEW, seconds)
            return _opinion(copy, provider, replace(query, text=kept_from(ws, query.text)), seconds)
    except ProviderError as error:
        return Opinion(provider.name, problem=f"Built-in results only, since {error}")


def catch_up_a_little(ws: Workspace) -> bool:
    """One run, in the background. Returns whether another would get further."""
    provider = _provider(ws)
    if provider and ws.db.path:
        with suppress(ProviderError):  # the next search or `doctor` meets it too, and says so
            _raise_if_resting(ws, provider)
            with _copy(ws, provider, wait=0) as copy:
                return _step(ws, copy, _BATCH)
    return False


def catch_up(
    ws: Workspace, progress: Callable[[int, int], None] | None = None
) -> ProviderStatus | None:
    """All that is pending. Copies that are no longer in use are deleted."""
    provider = _provider(ws)
    if provider is None:
        if ws.project.folder:
            copies.erase(ws.project.folder)
        return None

    def work(copy: Copy) -> None:
        copy.delete_others()
        # Each run looks at every document, so the batches grow with the copy.
        while _step(ws, copy, max(_BATCH, len(copy.held))):
            if progress:
                progress(len(copy.held), len(copy.held) + len(copy.pending))

    return _status_after(ws, provider, work, wait=_patience(ws, _BATCH, 0))


def status(ws: Workspace, *, rebuild: bool = False) -> ProviderStatus | None:
    """How the provider stands, after a trial search. `rebuild` first makes the copy afresh."""
    provider = _provider(ws)
    if provider is None:
        return None
    if rebuild and ws.project.folder:
        copies.erase(ws.project.folder)
        if (built := catch_up(ws)) and built.problem:
            return built
    seconds = ws.settings.provider_seconds

    def work(copy: Copy) -> None:
        if copy.pending and not copy.held:
            copy.add(1, _patience(ws, 1, 0))
        if copy.held:
            copy.search("ready", 1, seconds)

    return _status_after(ws, provider, work, wait=_patience(ws, 0, 0))


def _provider(ws: Workspace) -> Provider | None:
    """Personal memory and linked repositories are never copied."""
    return chosen(ws.settings) if ws.project.scope is Scope.PROJECT else None


def _is_for_a_provider(query: Query) -> bool:
    """Its copy has neither the past nor conversation."""
    return (
        query.as_of is None
        and query.known_at is None
        and query.kind not in SESSION_KINDS
        and (query.mode or "").strip().lower() != Mode.KEYWORD
        and any(map(str.isalnum, query.text))
    )


def _opinion(copy: Copy, provider: Provider, query: Query, seconds: float) -> Opinion:
    ranking: dict[str, float | None] = {}
    if copy.held:
        text = " ".join(scrubbed(query.text[: limits.REMARK], []).split())
        # A leading dash would make an option of it.
        text = text.lstrip("- ")[:_QUERY_CHARACTERS]
        for found in copy.search(text, min(_DEPTH + max(query.k, 0), _MOST), seconds):
            ranking.setdefault(copy.held[found.document][0], found.similarity)
    pending = copy.pending
    behind = f"Memories that {provider.name} does not have yet: {len(pending):,}. {_SYNC}"
    held = frozenset(id for id, _revision in copy.held.values())
    return Opinion(provider.name, ranking, held, behind if pending else None)


def _step(ws: Workspace, copy: Copy, batch: int) -> bool:
    """Returns whether there was anything to do."""
    if count := min(len(copy.pending), batch):
        copy.add(count, _patience(ws, count, len(copy.held)))
    elif copy.has_leftovers:
        copy.drop_leftovers(_patience(ws, 0, len(copy.held)))
    else:
        return False
    return True


def _patience(ws: Workspace, new: int, held: int) -> float:
    return ws.settings.provider_seconds * (_TO_START + _FOR_NEW * new + _FOR_HELD * held)


def _status_after(
    ws: Workspace, provider: Provider, work: Callable[[Copy], None], wait: float
) -> ProviderStatus:
    copy = problem = None
    try:
        executable(provider)
        if ws.db.path:
            _breaker(ws, provider).unlink(missing_ok=True)
            with _copy(ws, provider, wait) as copy:
                work(copy)
    except ProviderError as error:
        problem = str(error)
    counts = (len(copy.held), len(copy.pending)) if copy else (0, 0)
    return ProviderStatus(provider.name, *counts, problem=problem)


@contextmanager
def _copy(ws: Workspace, provider: Provider, wait: float) -> Iterator[Copy]:
    """Whatever goes wrong with the provider or its folder is a ProviderError."""
    assert ws.project.folder
    executable(provider)
    try:
        with copies.opened(ws.project.folder, ws.db, provider, wait) as copy:
            yield copy
    except TooSlow as error:
        advice = f'{error} Run "backstory sync", or raise provider_seconds.'
        with suppress(OSError):
            write_atomically(str(_breaker(ws, provider)), advice, durable=False)
        raise ProviderError(advice) from None
    except StoreBusy:
        raise ProviderError(f"{provider.name} is busy with other work on its copy.") from None
    except (OSError, OllamaError) as error:
        raise ProviderError(f"{provider.name} could not be run: {error}") from None


def _breaker(ws: Workspace, provider: Provider) -> Path:
    return Path(ws.project.folder or "", f"{provider.name}.slow")


def _raise_if_resting(ws: Workspace, provider: Provider) -> None:
    """One that was too slow is left alone for a while, so that not every search waits for it."""
    path = _breaker(ws, provider)
    with suppress(OSError):
        if abs(time.time() - path.stat().st_mtime) < BREAKER_SECONDS:
            raise ProviderError(read_small(str(path)))
