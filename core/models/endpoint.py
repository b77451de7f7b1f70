"""A chat model behind an OpenAI-compatible endpoint."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from core.errors import quoted
from core.models import http
from core.models.question import Question, Unanswered
from core.text.redaction import MARK, redact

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


def ask(address: str, model: str, question: Question) -> str:
    key = os.environ.get(KEY, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise Unanswered(f"{KEY} holds characters that no key has. Set it again.")
    form = {"name": "answer", "strict": True, "schema": question.schema}
    body = {"model": model, "messages": question.messages}
    try:
        status, content = http.post(
            address.rstrip("/").removesuffix(_ROUTE) + _ROUTE,
            {**body, "response_format": {"type": "json_schema", "json_schema": form}},
            question.seconds,
            _CONNECT_SECONDS,
            {"Authorization": f"Bearer {key}"} if key else None,
        )
    except TimeoutError:
        raise Unanswered(
            f"{address} did not answer within {question.seconds:.0f} s. Raise reflect_seconds."
        ) from None
    except ConnectionError:
        raise Unanswered(f"{address} is not answering. Check that it is running.") from None
    text = content.decode(errors="replace")
    if status == 200:
        with suppress(ValueError, LookupError, TypeError, RecursionError):
            return _without(key, str(json.loads(text)["choices"][0]["message"]["content"]))
        raise Unanswered(f"{address} did not answer as an OpenAI-compatible endpoint does.")
    with suppress(ValueError, LookupError, TypeError, RecursionError):
        text = str(json.loads(text)["error"]["message"])
    said = quoted(redact(_without(key, text)[:2_000])[0], 120)
    raise Unanswered(
        f"{address} answered {said} (HTTP {status}). {_ADVICE.get(status, '')}".strip()
    )


def _without(key: str, text: str) -> str:
    """Some servers repeat the key. One as short as "none" is a placeholder, and a word too."""
    return text.replace(key, MARK) if len(key) >= 8 else text
