"""An embedding model served by Ollama."""

from __future__ import annotations

import math
import re
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from .embedder import SET_UP, EmbedderError, prefix
from .ollama import CONNECT_SECONDS, InputFailed, InputRefused, Ollama, OllamaError

_SHORTEST_CUT = 32
#: A model that can embed neither of these is broken, whatever it is given.
_CONTROLS = ("ready", "This is a test.")
#: Windows takes two seconds to refuse a connection, and most people run no Ollama.
_PROBE_SECONDS = 0.3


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
    if not client.is_listening(CONNECT_SECONDS if chosen else _PROBE_SECONDS):
        neither = f"No local model is set up, and Ollama is not at {client.url}. {SET_UP}"
        raise EmbedderError(client.unreachable() if chosen else neither)
    return OllamaModel(client)


class OllamaModel:
    replaceable = True

    def __init__(self, client: Ollama) -> None:
        self._client = client
        self.name = f"ollama:{client.model.removesuffix(':latest')}"

    def embed(self, texts: Sequence[str], *, queries: bool, timeout: float) -> list[list[float]]:
        try:
            return self._fitted(texts, queries, timeout)
        except OllamaError as error:
            raise EmbedderError(str(error)) from None

    def _fitted(self, texts: Sequence[str], queries: bool, timeout: float) -> list[list[float]]:
        """One text fails its whole request, so it is found by halving.

        Some versions refuse a long text although told to truncate it, and that one is cut. Some
        models give NaN for an ordinary sentence, each time, and Ollama then answers 500.
        """
        lead = prefix(self.name, queries=queries)
        try:
            return self._request([lead + text for text in texts], timeout)
        except InputFailed as error:
            too_long = isinstance(error, InputRefused)
            if queries and not too_long and not re.search(r"NaN|Inf\b", str(error)):
                raise self._client.trip(str(error)) from None  # no queue waits behind a query
            if half := len(texts) // 2:
                parts = texts[:half], texts[half:]
                return [row for part in parts for row in self._fitted(part, queries, timeout)]
            if too_long and len(texts[0]) > _SHORTEST_CUT:
                return self._fitted([texts[0][: len(texts[0]) // 2]], queries, timeout)
            for control in _CONTROLS:
                with suppress(InputFailed):
                    return [[0.0] * len(self._request([lead + control], timeout)[0])]
            raise self._client.trip(str(error)) from None

    def _request(self, texts: list[str], timeout: float) -> list[list[float]]:
        body = {"input": texts, "truncate": True}
        reply = self._client.post("/api/embed", body, timeout=timeout, suspect_input=True)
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
