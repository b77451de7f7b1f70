"""One POST to a model's server, bounded in time and size."""

from __future__ import annotations

import json
import time
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any, NamedTuple

if TYPE_CHECKING:
    import ssl

_LARGEST = 64_000_000


class Response(NamedTuple):
    status: int
    content: bytes
    headers: Mapping[str, str]


class Untrusted(ConnectionError):
    """The server's certificate was not accepted. The message says what to do."""


def post(
    url: str,
    body: dict[str, Any],
    timeout: float,
    connect: float,
    headers: Mapping[str, str] | None = None,
) -> Response:
    """Raises TimeoutError or ConnectionError. No redirect is followed."""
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
            verify=url.lower().startswith("https") and _authorities(),
        ) as response:
            for piece in response.iter_bytes():
                content += piece
                if time.monotonic() > deadline:  # httpx only limits each silence
                    raise TimeoutError
                if len(content) > _LARGEST:
                    raise ConnectionError
    except (httpx.ReadTimeout, httpx.WriteTimeout):
        raise TimeoutError from None
    except (httpx.HTTPError, httpx.InvalidURL, UnicodeError) as error:
        if "CERTIFICATE_VERIFY_FAILED" in str(error):
            reason = str(error).rpartition("failed: ")[2].partition(" (_ssl")[0].rstrip(".")
            raise Untrusted(
                f"The certificate of {httpx.URL(url).host} was not accepted: {reason}. "
                "If a private authority signed it, set SSL_CERT_FILE to that authority's file."
            ) from None
        raise ConnectionError from None
    return Response(response.status_code, bytes(content), response.headers)


def _authorities() -> ssl.SSLContext:
    """The public ones that httpx brings, the system's, and any in SSL_CERT_FILE or SSL_CERT_DIR."""
    import httpx

    context = httpx.create_ssl_context(trust_env=False)
    context.load_default_certs()
    return context
