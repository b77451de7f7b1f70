"""Which embedder to use, if any. Finding out imports neither numpy nor httpx."""

from __future__ import annotations

from ..project.settings import Settings
from .embedder import (
    Embedder,
    EmbedderError,
    LocalModelError,
    is_folder,
    missing_files,
    missing_packages,
    model_folder,
    network_file,
)
from .local_model import LocalModel


def choose(settings: Settings, home: str, *, retry: bool = False) -> Embedder:
    """With `retry`, a recent failure of Ollama is not held against it."""
    if settings.embedder == "none":
        raise EmbedderError('The embedder is set to "none". Set it to "auto" to search by meaning.')
    if settings.embedder != "ollama":
        folder = model_folder(settings, home)
        lack = missing_packages() or missing_files(folder, settings.local_model)
        if lack is None:
            return local(folder)
        if settings.embedder == "local" or is_folder(settings.local_model):
            raise LocalModelError(lack)
    from .ollama_model import connect  # slow to load, and every search loads this module

    return connect(home, settings.ollama_model, chosen=settings.embedder == "ollama", retry=retry)


def local(folder: str) -> Embedder:
    return LocalModel(folder, network_file(folder) or folder)
