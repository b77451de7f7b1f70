"""An embedding model served by Ollama."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import Any

from core.models.embedder import SET_UP, EmbedderError, prefix
from core.models.ollama import CONNECT_SECONDS, InputRefused, Ollama, OllamaError

_SHORTEST_CUT = 32
#: Windows takes two seconds to refuse a connection, and most people run no Ollama.
_GLANCE_SECONDS = 0.3


def connect(home: str, model: str, *, chosen: bool, retry: bool) -> OllamaModel:
    """Unless it was `chosen`, Ollama is usually absent, so that is found out the cheap way."""
    try:
        client = Ollama(home, model)
    except OllamaError as error:
        raise EmbedderError(str(error)) from None
    if retry:
        client.reset()
    if failure := client.recent_failure():
        raise EmbedderError(failure)
    if not client.is_listening(CONNECT_SECONDS if chosen else _GLANCE_SECONDS):
        neither = f"No local model is set up, and Ollama is not at {client.url}. {SET_UP}"
        raise EmbedderError(client.unreachable() if chosen else neither)
    return OllamaModel(client)


class OllamaModel:
    def __init__(self, client: Ollama) -> None:
        self._client = client
        self.name = f"ollama:{client.model.removesuffix(':latest')}"

    def embed(self, texts: Sequence[str], *, queries: bool, timeout: float) -> list[list[float]]:
        try:
            return self._fitted(texts, prefix(self.name, queries=queries), timeout)
        except OllamaError as error:
            raise EmbedderError(str(error)) from None

    def _fitted(self, texts: Sequence[str], lead: str, timeout: float) -> list[list[float]]:
        """Some versions refuse a long text although told to truncate it: find it and cut it."""
        try:
            return self._request([lead + text for text in texts], timeout)
        except InputRefused as error:
            if half := len(texts) // 2:
                parts = texts[:half], texts[half:]
                return [vector for part in parts for vector in self._fitted(part, lead, timeout)]
            if len(texts[0]) <= _SHORTEST_CUT:
                raise self._client.trip(str(error)) from None
            return self._fitted([texts[0][: len(texts[0]) // 2]], lead, timeout)

    def _request(self, texts: list[str], timeout: float) -> list[list[float]]:
        reply = self._client.post("/api/embed", {"input": texts, "truncate": True}, timeout=timeout)
        vectors = reply.get("embeddings")
        if not isinstance(vectors, list) or len(vectors) != len(texts):
            count = len(vectors) if isinstance(vectors, list) else 0
            fault = f"{count} vectors for {len(texts)} texts"
        elif not all(map(_is_vector, vectors)) or len(set(map(len, vectors))) > 1:
            fault = "malformed vectors"
        else:
            return vectors
        raise self._client.trip(
            f"Ollama returned {fault}. Check that {self._client.model} is an embedding model."
        )


def _is_vector(value: Any) -> bool:
    try:
        return isinstance(value, list) and bool(value) and all(map(math.isfinite, value))
    except (TypeError, OverflowError):
        return False
