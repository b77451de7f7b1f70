"""The model that `reflect_with` names: Ollama, an endpoint or an agent client."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from ..project.location import Project
from ..project.settings import Settings
from . import clients, endpoint
from .ollama import Ollama, chat
from .question import Question, Reply, Unanswered

#: In tokens. Ollama loads a model again for each size of window, so there are few sizes.
_OLLAMA_ANSWER, _SMALLEST_WINDOW, _WINDOW_STEP = 2_000, 16_384, 8_192
_CLIENT_FOLDER = "reflecting"


@dataclass(frozen=True)
class Reflector:
    name: str
    ask: Callable[[Question], Reply]


def destination(project: Project, settings: Settings) -> str:
    """Where text goes, in words for the person."""
    where = settings.reflect_with
    if where in clients.CLIENTS:
        return f"the provider that your {clients.CLIENTS[where].title} is signed in to"
    if where == "ollama":
        return f"Ollama at {Ollama(project.home, '').url}"
    return f"{where}, unencrypted" if where.startswith("http:") else where


def chosen(project: Project, settings: Settings, *, retry: bool = False) -> Reflector:
    """Raises Unanswered for what can be seen to be missing without a call."""
    where, model = settings.reflect_with, settings.reflect_model
    if client := clients.CLIENTS.get(where):
        clients.program(where)
        folder = Path(project.folder or project.home, _CLIENT_FOLDER)
        return Reflector(where, partial(clients.ask, where, model or client.model, folder=folder))
    if not (model := model or (settings.llm_model if where == "ollama" else "")):
        raise Unanswered(f'{where} needs a model. Run "backstory config set reflect_model NAME".')
    if where != "ollama":
        return Reflector(model, partial(endpoint.ask, where, model))
    server = Ollama(project.home, model)
    if retry:
        server.reset()
    return Reflector(model, partial(_ask_ollama, server))


def _ask_ollama(server: Ollama, question: Question) -> Reply:
    """Its usual window is too small. A token is seldom under two bytes, in any script."""
    needed = len((question.system + question.prompt).encode(errors="replace")) // 2 + _OLLAMA_ANSWER
    window = max(math.ceil(needed / _WINDOW_STEP) * _WINDOW_STEP, _SMALLEST_WINDOW)
    return chat(server, question, {"num_predict": _OLLAMA_ANSWER, "num_ctx": window})
