"""The model that `reflect_with` names: Ollama, an endpoint or an agent client."""

from __future__ import annotations

from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from core.base.value import Value
from core.models import clients, endpoint, llm
from core.models.ollama import Ollama
from core.models.question import Question, Unanswered

if TYPE_CHECKING:
    from collections.abc import Callable

    from core.project import Project
    from core.project.settings import Settings

#: Tokens in the answer, and in all: Ollama's usual window would silently cut a request short.
_OLLAMA_OPTIONS = {"num_predict": 2_000, "num_ctx": 16_384}
_CLIENT_FOLDER = "reflecting"


class Reflector(Value):
    name: str
    ask: Callable[[Question], str]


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
    return Reflector(model, partial(llm.chat, server, options=_OLLAMA_OPTIONS))
