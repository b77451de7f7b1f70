"""One POST to a model's server, bounded in time and size."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from typing import Any

_LARGEST = 64_000_000


def post(
    url: str,
    body: dict[str, Any],
    timeout: float,
    connect: float,
    headers: Mapping[str, str] | None = None,
) -> tuple[int, bytes]:
    """The status and the content, or TimeoutError or ConnectionError. No redirect is followed."""
    import httpx

    deadline = time.monotonic() + timeout
    content = bytearray()
    try:
        with httpx.stream(
            "POST",
            url,
            content=json.dumps(body),
            headers={"Content-Type": "application/json", **(headers or {})},
            timeout=httpx.Timeout(timeout, connect=min(timeout, connect)),
            trust_env=False,  # memories must not travel through a proxy set for other traffic
            verify=url.startswith("https"),  # plain HTTP need not load certificates
        ) as response:
            for piece in response.iter_bytes():
                content += piece
                if time.monotonic() > deadline:  # httpx only limits each silence
                    raise TimeoutError
                if len(content) > _LARGEST:
                    raise ConnectionError
    except (httpx.ReadTimeout, httpx.WriteTimeout):
        raise TimeoutError from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError):
        raise ConnectionError from None
    return response.status_code, bytes(content)
