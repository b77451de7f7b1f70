"""Ids: 20 lower-case base32 characters, random or derived from where a record came from."""

from __future__ import annotations

import os

try:  # hashlib's own implementation, without the OpenSSL that importing hashlib would load
    from _blake2 import blake2b
except ImportError:
    from hashlib import blake2b

ALPHABET = "abcdefghijklmnopqrstuvwxyz234567"
LENGTH = 20
SHORT_LENGTH = 8
#: The two letters for each ten bits, the lower five first.
_PAIRS = [low + high for high in ALPHABET for low in ALPHABET]
_SHIFTS = tuple(range(0, 5 * LENGTH, 10))


def new_id() -> str:
    return _encode(os.urandom(13))


def derived_id(*parts: str) -> str:
    """The same id for the same parts, on any machine. Also serves as a content hash."""
    joined = "".join([f"{len(part)}:{part}" for part in parts])
    return _encode(blake2b(joined.encode("utf-8", "surrogatepass"), digest_size=13).digest())


def is_id(text: str) -> bool:
    return len(text) == LENGTH and not text.strip(ALPHABET)


def _encode(raw: bytes) -> str:
    number = int.from_bytes(raw)
    return "".join([_PAIRS[(number >> shift) & 1023] for shift in _SHIFTS])
