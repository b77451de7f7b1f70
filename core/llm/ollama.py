"""A small client for Ollama's HTTP API.

A server that failed is left alone for a minute. That breaker is a file, so it also holds for
the next short-lived process.
"""

from __future__ import annotations

import contextlib
import json
import os
import socket
import time
import zlib
from typing import Any

from ..model.errors import quoted
from . import http
from .question import Question, Refused, Reply, Unanswered, count_in

BREAKER_SECONDS = 60
CONNECT_SECONDS = 2.0
_DEFAULT_PORT = 11434
_SCHEME_PORTS = {"http": 80, "https": 443}


class OllamaError(Unanswered):
    """Ollama gave no usable reply. The message says what to do."""


class InputFailed(OllamaError):
    """The input may be to blame, so the breaker has been left closed."""


class InputRefused(InputFailed, Refused):
    """Ollama works, but not for this input, which is usually too long."""


def address(setting: str | None) -> tuple[str, str, int, str]:
    """The scheme, host, port and path in an OLLAMA_HOST value, read as Ollama's clients do."""
    scheme, separator, rest = (setting or "").strip().strip("\"'").rpartition("://")
    scheme = scheme.lower() if separator else "http"
    place, _, path = rest.partition("/")
    if place.startswith("["):
        host, _, port = place[1:].partition("]")
    else:
        host, _, port = (place, "", "") if place.count(":") > 1 else place.partition(":")
    usual = _SCHEME_PORTS.get(scheme) if separator else _DEFAULT_PORT
    port = port.removeprefix(":") or str(usual)
    if (
        scheme not in _SCHEME_PORTS
        or not port.isdecimal()
        or len(port) > 5
        or not 0 < int(port) < 65536
    ):
        raise OllamaError(
            f"OLLAMA_HOST is {quoted(setting)}, which is not an address. "
            f"Write it like 127.0.0.1:{_DEFAULT_PORT}."
        )
    # People set the address that the server listens on, which Windows cannot connect to.
    host = {"": "127.0.0.1", "0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return scheme, host, int(port), f"/{path}".rstrip("/")


class Ollama:
    """One model on the server at OLLAMA_HOST. `home` is where the breaker is kept."""

    def __init__(self, home: str, model: str) -> None:
        scheme, self._host, self._port, path = address(os.environ.get("OLLAMA_HOST"))
        host = f"[{self._host}]" if ":" in self._host else self._host
        self.url = f"{scheme}://{host}:{self._port}{path}"
        self.model = model
        name = zlib.crc32(f"{self.url} {model}".encode(errors="replace"))
        self._breaker = os.path.join(home, f"ollama-{name:08x}.failed")

    def is_listening(self, timeout: float) -> bool:
        """Whether anything accepts connections there. Far cheaper than importing httpx."""
        try:
            socket.create_connection((self._host, self._port), timeout).close()
        except ConnectionRefusedError:
            return False
        except (OSError, UnicodeError):
            self.trip(self.unreachable())  # this one was slow to find out
            return False
        return True

    def post(
        self, path: str, body: dict[str, Any], *, timeout: float, suspect_input: bool = False
    ) -> dict[str, Any]:
        """Send `body`, with the model's name added, and return the JSON object in reply.

        With `suspect_input`, the caller finds out whether an internal error is the server's.
        """
        if failure := self.recent_failure():
            raise OllamaError(failure)
        status, content, _ = self._exchange(path, {"model": self.model, **body}, timeout)
        try:
            reply = json.loads(content)
        except ValueError:
            reply = None
        if not isinstance(reply, dict):
            raise self.trip(
                f"{self.url} did not answer as Ollama does (HTTP {status}). "
                "Check OLLAMA_HOST, and update Ollama if it is old."
            )
        if status == 200:
            return reply
        if status == 404:
            raise self.trip(f'Ollama has no model {self.model}. Run "ollama pull {self.model}".')
        error = str(reply.get("error"))
        if status in (400, 413, 500) and any(
            sign in error for sign in ("length", "too l", "context size")
        ):
            raise InputRefused(f"Ollama refused the input: {quoted(error, 120)}. Shorten it.")
        problem = f"Ollama answered {quoted(error, 120)} (HTTP {status}). Check its log."
        raise InputFailed(problem) if suspect_input and status == 500 else self.trip(problem)

    def recent_failure(self) -> str | None:
        """What went wrong within the last minute, in this process or another."""
        try:
            if abs(time.time() - os.path.getmtime(self._breaker)) < BREAKER_SECONDS:
                with open(self._breaker, encoding="utf-8", errors="replace") as file:
                    return file.read() or None
        except OSError:
            pass
        return None

    def trip(self, problem: str) -> OllamaError:
        """Open the breaker, and return the error to raise."""
        with (
            contextlib.suppress(OSError),  # without the file, the next call merely tries again
            open(self._breaker, "w", encoding="utf-8", errors="replace") as file,
        ):
            file.write(problem)
        return OllamaError(problem)

    def reset(self) -> None:
        """Close the breaker, for a person who asks to try again now."""
        with contextlib.suppress(OSError):
            os.remove(self._breaker)

    def _exchange(self, path: str, body: dict[str, Any], timeout: float) -> http.Response:
        try:
            return http.post(self.url + path, body, timeout, CONNECT_SECONDS)
        except TimeoutError:
            raise self.trip(
                f"Ollama at {self.url} did not answer within {timeout:.3g} s. "
                "Check that it is not overloaded."
            ) from None
        except http.Untrusted as error:
            raise self.trip(str(error)) from None
        except ConnectionError:
            raise self.trip(self.unreachable()) from None

    def unreachable(self) -> str:
        return f'Ollama is not answering at {self.url}. Run "ollama serve", or set OLLAMA_HOST.'


def chat(server: Ollama, question: Question, options: dict[str, int]) -> Reply:
    """What the model says, unchecked."""
    body = {
        "messages": question.messages,
        "format": question.schema,
        "stream": False,
        "think": False,
        "truncate": False,  # or it drops in silence what does not fit the window
        "options": {"temperature": 0, **options},
    }
    said = server.post("/api/chat", body, timeout=question.seconds)
    message = said.get("message")
    text = str(message.get("content")) if isinstance(message, dict) else ""
    return Reply(text, count_in(said, "prompt_eval_count"), count_in(said, "eval_count"))
