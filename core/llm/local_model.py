"""A sentence-embedding model run in this process by ONNX Runtime."""

from __future__ import annotations

import json
import os
import threading
import zlib
from collections.abc import Sequence
from functools import lru_cache

from ..model.errors import quoted
from .embedder import POOLING_FILE, SET_UP, TOKENIZER_FILE, LocalModelError, prefix

_MAX_TOKENS = 256
_MAX_THREADS = 4
_SAMPLE_BYTES = 1 << 18

_loading = threading.Lock()


class LocalModel:
    """The model in `folder`. It is loaded when first used, and then stays warm."""

    replaceable = False

    def __init__(self, folder: str, network: str) -> None:
        self._folder = folder
        self._network = network
        try:
            fingerprint = _fingerprint(network)
        except OSError as error:
            raise self._failed(error) from error
        self.name = f"local:{os.path.basename(folder).replace('--', '/')}@{fingerprint}"

    def embed(self, texts: Sequence[str], *, queries: bool, timeout: float) -> list[list[float]]:
        lead = prefix(self.name, queries=queries)
        try:
            with _loading:
                runner = _runner(self._folder, self._network, self.name)
            # One at a time: a quantised model gives a text another vector in each batch it is in.
            return [runner.vector(lead + text) for text in texts]
        except Exception as error:  # both libraries raise classes of their own, some private
            raise self._failed(error) from error

    def _failed(self, error: Exception) -> LocalModelError:
        cause = quoted(error, 120)
        return LocalModelError(f"The model in {self._folder} does not work: {cause}. {SET_UP}")


@lru_cache(maxsize=1)
def _runner(folder: str, network: str, _name: str) -> _Runner:
    """The name is part of the key, so that a replaced file is loaded anew."""
    return _Runner(folder, network)


class _Runner:
    def __init__(self, folder: str, network: str) -> None:
        os.environ["ORT_DISABLE_TELEMETRY"] = "1"  # read when the library loads
        import onnxruntime
        import tokenizers

        onnxruntime.disable_telemetry_events()
        options = onnxruntime.SessionOptions()
        options.log_severity_level = 4
        options.intra_op_num_threads = min(os.cpu_count() or 1, _MAX_THREADS)
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self._session = onnxruntime.InferenceSession(
            network, options, ["CPUExecutionProvider"], enable_fallback=False
        )
        self._inputs = [each.name for each in self._session.get_inputs()]
        tokenizer = tokenizers.Tokenizer.from_file(os.path.join(folder, TOKENIZER_FILE))
        self._tokenizer = tokenizer.compile()
        self._truncation = tokenizers.Truncation(_MAX_TOKENS)
        self._first_token_only = _pools_first_token(folder)

    def vector(self, text: str) -> list[float]:
        import numpy as np

        encoded = self._tokenizer.encode(text, padding=None, truncation=self._truncation)
        ids = np.array([encoded.ids], dtype=np.int64)
        known = {"input_ids": ids, "attention_mask": np.ones_like(ids)}
        feed = {name: known.get(name, np.zeros_like(ids)) for name in self._inputs}
        output = self._session.run(None, feed)[0][0]
        if output.ndim == 2:  # a vector for each token
            output = output[0] if self._first_token_only else output.mean(axis=0)
        vector: list[float] = output.tolist() if np.isfinite(output).all() else [0.0] * len(output)
        return vector


def _pools_first_token(folder: str) -> bool:
    try:
        with open(os.path.join(folder, POOLING_FILE), "rb") as file:
            return bool(json.load(file).get("pooling_mode_cls_token"))
    except FileNotFoundError:
        return False


def _fingerprint(network: str) -> str:
    """Tells apart two models in folders of one name, without reading all of the weights."""
    with open(network, "rb") as file:
        size = file.seek(0, os.SEEK_END)
        file.seek(size // 2)
        return f"{zlib.crc32(file.read(_SAMPLE_BYTES), size & 0xFFFFFFFF):08x}"
