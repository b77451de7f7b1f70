"""What an embedder is, and where a local model's files are."""

from __future__ import annotations

import os
from collections.abc import Sequence
from importlib.util import find_spec
from typing import Protocol

from ..model.errors import BackstoryError
from ..project.settings import Settings

#: Where a model's folder may keep its network, the smallest first.
NETWORK_FILES = (
    "onnx/model_quantized.onnx",
    "model_quantized.onnx",
    "onnx/model.onnx",
    "model.onnx",
)
TOKENIZER_FILE = "tokenizer.json"
POOLING_FILE = "1_Pooling/config.json"
SET_UP = 'Run "backstory embeddings setup".'


class EmbedderError(BackstoryError):
    """No vectors can be made just now. The message says what to do."""


class LocalModelError(EmbedderError):
    """The local model was set up or asked for, and cannot be used."""


class Embedder(Protocol):
    #: Vectors are stored under this, and compared only with others of the same name.
    name: str
    #: Whether other weights can come to have the same name.
    replaceable: bool

    def embed(
        self, texts: Sequence[str], *, queries: bool, timeout: float
    ) -> Sequence[Sequence[float]]:
        """One vector for each text, all zeros where the model fails on it, or an EmbedderError."""


def is_folder(model: str) -> bool:
    """Whether the `local_model` setting is a path, and not a name on the model hub."""
    return os.path.isabs(model) or model.startswith(("~", "."))


def model_folder(settings: Settings, home: str) -> str:
    model = settings.local_model
    if is_folder(model):
        return os.path.abspath(os.path.expanduser(model))
    return os.path.join(home, "models", model.replace("/", "--"))


def network_file(folder: str) -> str | None:
    paths = (os.path.join(folder, *name.split("/")) for name in NETWORK_FILES)
    return next(filter(os.path.isfile, paths), None)


def missing_packages() -> str | None:
    if all(map(find_spec, ("onnxruntime", "tokenizers"))):
        return None
    return (
        'The local model needs the "semantic" extra. '
        'In Backstory\'s checkout, run: uv tool install --force --python 3.14 ".[semantic]"'
    )


def missing_files(folder: str, model: str) -> str | None:
    if network_file(folder) and os.path.isfile(os.path.join(folder, TOKENIZER_FILE)):
        return None
    if is_folder(model):
        return f"{folder} needs {TOKENIZER_FILE} and model.onnx. Correct the local_model setting."
    return f"The local model {model} is not downloaded. {SET_UP}"


def prefix(model: str, *, queries: bool) -> str:
    """What some models were trained to see before a query, or before a stored text."""
    name = model.lower()
    if "nomic-embed" in name:
        return "search_query: " if queries else "search_document: "
    if "e5-" in name:
        return "query: " if queries else "passage: "
    return ""
