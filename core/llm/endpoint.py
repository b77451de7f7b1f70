"""A chat model behind an OpenAI-compatible endpoint."""

from __future__ import annotations

import json
import os
import time
from collections.abc import Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime
from typing import Any

from ..model.errors import quoted
from ..text.redaction import MARK, redact
from . import http
from .question import Question, Refused, Reply, Unanswered, count_in

#: Only ever read from the environment. A general key is not borrowed, as it may be another's.
KEY = "BACKSTORY_REFLECT_KEY"
_CONNECT_SECONDS = 10.0
_ROUTE = "/chat/completions"
_ADVICE = {
    401: f"Check {KEY}.",
    403: f"Check {KEY}.",
    404: "Check reflect_model, and that the address ends as its API's does, often in /v1.",
    429: "That is a rate limit, or the quota is spent.",
}
#: Statuses with which a server may say when to come back, and how often that is waited out.
_BUSY, _MOST_WAITS = (429, 502, 503, 529), 3
_UNEXPECTED = (ValueError, LookupError, TypeError, AttributeError, RecursionError)


def ask(address: str, model: str, question: Question) -> Reply:
    key = os.environ.get(KEY, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise Unanswered(f"{KEY} holds characters that no key has. Set it again.")
    deadline = time.monotonic() + question.seconds

    def post(**fields: Any) -> tuple[int, str]:
        return _post(address, key, {"model": model, "stream": False, **fields}, deadline)

    form = {"name": "answer", "strict": True, "schema": question.schema}
    try:
        status, text = post(
            messages=question.messages, response_format={"type": "json_schema", "json_schema": form}
        )
        if status in (400, 422) or (
            status != 200 and any(sign in text for sign in ("response_format", "schema"))
        ):
            # Some take no schema, and some no system message. Every one takes this.
            whole = f"{question.system}\n\n{question.prompt}"
            status, text = post(messages=[{"role": "user", "content": whole}])
    except TimeoutError:
        raise Unanswered(
            f"{address} did not answer within {question.seconds:.0f} s. Raise reflect_seconds."
        ) from None
    except http.Untrusted as error:
        raise Unanswered(str(error)) from None
    except ConnectionError:
        raise Unanswered(f"{address} is not answering. Check that it is running.") from None
    if status == 200:
        with suppress(*_UNEXPECTED):
            return _reply(json.loads(text))
    raise _failure(address, status, text)


def _post(address: str, key: str, body: dict[str, Any], deadline: float) -> tuple[int, str]:
    """A wait that the server asks for is made, if there is time for it."""
    url = address.rstrip("/").removesuffix(_ROUTE) + _ROUTE
    signed = {"Authorization": f"Bearer {key}"} if key else None
    for waits in range(_MOST_WAITS + 1):
        if (left := deadline - time.monotonic()) <= 0:
            raise TimeoutError
        status, content, headers = http.post(url, body, left, _CONNECT_SECONDS, signed)
        wait = _asked_wait(headers) if status in _BUSY and waits < _MOST_WAITS else None
        if wait is None or not time.monotonic() + wait < deadline:
            break
        time.sleep(wait)
    return status, _without(key, content.decode("utf-8-sig", errors="replace"))


def _asked_wait(headers: Mapping[str, str]) -> float | None:
    """Retry-After holds seconds or a date."""
    with suppress(KeyError, ValueError):
        return max(float(headers["retry-after-ms"]) / 1000, 0)
    with suppress(KeyError, ValueError):
        return max(float(headers["retry-after"]), 0)
    with suppress(KeyError, ValueError, OverflowError):
        return max(parsedate_to_datetime(headers["retry-after"]).timestamp() - time.time(), 0)
    return None


def _reply(said: Any) -> Reply:
    """Content is text, a list of chunks of which some are thinking, or null after a refusal."""
    content = said["choices"][0]["message"].get("content") or ""
    if isinstance(content, list):
        chunks = (each if isinstance(each, dict) else {"text": each} for each in content)
        content = "".join(
            x["text"] for x in chunks if x.get("type") in (None, "text", "output_text")
        )
    return Reply(
        content if isinstance(content, str) else json.dumps(content),
        count_in(said, "usage", "prompt_tokens"),
        count_in(said, "usage", "completion_tokens"),
    )


def _failure(address: str, status: int, text: str) -> Unanswered:
    """A router reports its provider's error with status 200."""
    try:
        text = str(json.loads(text)["error"]["message"])
    except _UNEXPECTED:
        if status == 200:
            return Unanswered(f"{address} did not answer as an OpenAI-compatible endpoint does.")
    kind, said = Refused if status in Refused.STATUSES else Unanswered, redact(text[:2_000])[0]
    return kind(
        f"{address} answered {quoted(said, 120)} (HTTP {status}). {_ADVICE.get(status, '')}".strip()
    )


def _without(key: str, text: str) -> str:
    """Some servers repeat the key. One as short as "none" is a placeholder, and a word too."""
    return text.replace(key, MARK) if len(key) >= 8 else text
