"""Fetching the local model: the only code that reaches beyond this machine by itself."""

from __future__ import annotations

import os
from contextlib import suppress

from ..model.errors import quoted
from ..project.settings import Settings
from . import choosing, embedder
from .embedder import NETWORK_FILES, POOLING_FILE, TOKENIZER_FILE, LocalModelError


def ensure(settings: Settings, home: str) -> str | None:
    """The model's folder, after downloading the model unless it is there and loads."""
    if settings.embedder == "ollama":
        return None
    if lack := embedder.missing_packages():
        raise LocalModelError(lack)
    model, folder = settings.local_model, embedder.model_folder(settings, home)
    lack = embedder.missing_files(folder, model)
    if not embedder.is_folder(model):
        if lack is None:
            with suppress(LocalModelError):
                _try_out(folder)
                return folder
        _download(model, folder, afresh=lack is None)
    elif lack:
        raise LocalModelError(lack)
    _try_out(folder)
    return folder


def _try_out(folder: str) -> None:
    choosing.local(folder).embed(["ready"], queries=True, timeout=0)


def _download(model: str, folder: str, *, afresh: bool) -> None:
    """The hub's client draws the progress bars, and puts each file in place only when whole."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # read when the library loads
    from huggingface_hub import hf_hub_download
    from huggingface_hub.errors import RemoteEntryNotFoundError

    def fetch(name: str) -> bool:
        try:
            hf_hub_download(model, name, local_dir=folder, force_download=afresh, token=False)
        except RemoteEntryNotFoundError:
            return False
        return True

    try:
        os.makedirs(os.path.dirname(os.path.dirname(folder)), mode=0o700, exist_ok=True)
        whole = fetch(TOKENIZER_FILE) and any(map(fetch, NETWORK_FILES))
    except Exception as error:  # the client passes on those of its own HTTP library
        raise LocalModelError(
            f"Could not download {model}: {quoted(error, 160)}. "
            "Check the network, or set local_model to a folder that holds the model."
        ) from error
    if not whole:
        raise LocalModelError(f"{model} has no ONNX form. Set local_model to a model that has.")
    if model != Settings().local_model:
        with suppress(Exception):  # most models have none
            fetch(POOLING_FILE)
