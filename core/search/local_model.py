"""A sentence-embedding model run in this process by ONNX Runtime."""

from __future__ import annotations

import json
import os
import threading
import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from core.errors import quoted
from core.search.embedder import (
    POOLING_FILE,
    SET_UP,
    TOKENIZER_FILE,
    LocalModelError,
    network_file,
    prefix,
)

_MAX_TOKENS = 256
_MAX_THREADS = 4
_SAMPLE_BYTES = 1 << 20

_lock = threading.Lock()
_loaded: dict[tuple[str, int, int], LocalModel] = {}


def load(folder: str) -> LocalModel:
    """The model in `folder`, kept warm for as long as its file stays the same."""
    try:
        network = Path(network_file(folder) or folder)
        status = network.stat()
        key = (str(network), status.st_size, status.st_mtime_ns)
        with _lock:
            if key not in _loaded:
                _loaded.clear()
                _loaded[key] = LocalModel(Path(folder), network)
            return _loaded[key]
    except Exception as error:  # both libraries raise classes of their own, some private
        raise LocalModelError(
            f"The model in {folder} cannot be loaded: {quoted(error, 120)}. {SET_UP}"
        ) from error


class LocalModel:
    def __init__(self, folder: Path, network: Path) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = min(os.cpu_count() or 1, _MAX_THREADS)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(network, options, ["CPUExecutionProvider"])
        self._inputs = [each.name for each in self._session.get_inputs()]
        self._tokenizer = tokenizers.Tokenizer.from_file(str(folder / TOKENIZER_FILE)).compile()
        self._truncation = tokenizers.Truncation(_MAX_TOKENS)
        pooling = folder / POOLING_FILE
        self._first_token_only = pooling.is_file() and bool(
            json.loads(pooling.read_bytes()).get("pooling_mode_cls_token")
        )
        self.name = f"local:{folder.name.replace('--', '/')}@{_fingerprint(network)}"

    def embed(self, texts: Sequence[str], *, queries: bool, timeout: float) -> list[list[float]]:
        # One at a time: a quantised model gives a text another vector in each batch it is in.
        try:
            return [self._vector(prefix(self.name, queries=queries) + text) for text in texts]
        except Exception as error:
            raise LocalModelError(
                f"The local model failed: {quoted(error, 120)}. {SET_UP}"
            ) from error

    def _vector(self, text: str) -> list[float]:
        encoded = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        ids = np.array([encoded.ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        feed = {name: known.get(name, np.zeros_like(ids)) for name in self._inputs}
        output = self._session.run(None, feed)[0][0]
        if output.ndim == 2:  # a vector for each token
            output = output[0] if self._first_token_only else output.mean(axis=0)
        vector: list[float] = output.tolist()
        return vector


def _fingerprint(network: Path) -> str:
    """Tells apart two models in folders of one name, without reading all of the weights."""
    with network.open("rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(size // 2)
        return f"{zlib.crc32(file.read(_SAMPLE_BYTES), size & 0xFFFFFFFF):08x}"
