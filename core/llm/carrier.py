"""A session's own model, reached through code in its host that carries requests and results.

The host starts this process. Each line of JSON on standard output has a `request`, with the fields
of Claude Code's `$.model.complete`, and a `resultFile`, to which the carrier writes that call's
result as one line. It is a file because early mods cannot write to a child that is running.
"""

from __future__ import annotations

import json
import os
import time
from contextlib import suppress
from pathlib import Path
from typing import IO, Any

from ..model.errors import quoted
from ..project.files import read_small
from ..text.redaction import redact
from .question import CutOff, Question, Refused, Reply, Unanswered, count_in, tokens_in

#: A model that always thinks spends from the same allowance.
_MOST_TOKENS = 8_000
_PAUSE_SECONDS = 0.05
_RESULT = "reflection-{}.result"
#: The host ends a slow call itself. One that is silent for this much longer is stuck or suspended.
_SPARE_SECONDS = 5


class Carrier:
    def __init__(self, requests: IO[bytes], folder: str) -> None:
        """`folder` is private, and has one carrier asking at a time."""
        self._requests, self._folder = requests, Path(folder)

    def is_listening(self) -> bool:
        """It skips an empty line, and writing one fails once the host has gone."""
        return self._send("")

    def ask(self, model: str, question: Question) -> Reply:
        """An empty `model` is the session's own."""
        request = {
            **({"model": model} if model else {}),
            "system": question.system,
            "prompt": question.prompt,
            "maxTokens": _MOST_TOKENS,
            "timeoutMs": round(question.seconds * 1000),
        }
        result = self._exchange({**request, "schema": question.schema}, question.seconds)
        if result.get("status") == 400:  # a gateway may take no schema
            result = self._exchange(request, question.seconds)
        if result.get("isAnswered") or result.get("reason") == "empty-reply":
            return Reply(str(result.get("text") or ""), *tokens_in(result))
        raise _failure(result, question.seconds)

    def _exchange(self, request: dict[str, Any], seconds: float) -> dict[str, Any]:
        file = self._folder / _RESULT.format(os.urandom(6).hex())
        due = time.monotonic() + seconds
        try:
            self._send(json.dumps({"request": request, "resultFile": str(file)}))
            while not (line := read_small(str(file)) or "").endswith("\n"):
                if time.monotonic() > due + _SPARE_SECONDS or not self.is_listening():
                    raise CutOff
                time.sleep(_PAUSE_SECONDS)
        finally:
            for each in self._folder.glob(_RESULT.format("*")):  # a killed run's too
                with suppress(OSError):
                    each.unlink()
        with suppress(ValueError, RecursionError):
            if isinstance(result := json.loads(line), dict):
                if result.get("reason") == "aborted" and time.monotonic() < due:
                    raise CutOff  # by the host, and not by our time limit
                return result
        raise Unanswered('The host\'s result could not be read. Run "backstory init" again.')

    def _send(self, line: str) -> bool:
        try:
            self._requests.write(f"{line}\n".encode())
            self._requests.flush()
        except OSError:
            return False
        return True


def _failure(result: dict[str, Any], seconds: float) -> Unanswered:
    if result.get("reason") == "aborted":
        return Unanswered(
            f"The session's model did not answer within {seconds:.0f} s. Raise reflect_seconds."
        )
    status, said = count_in(result, "status"), redact(str(result.get("error"))[:2_000])[0]
    kind = Refused if status in Refused.STATUSES else Unanswered
    return kind(
        f"The session's model gave the error {quoted(said, 120)}"
        f"{f' (HTTP {status})' if status else ''}. If reflect_model is set, check it."
    )
