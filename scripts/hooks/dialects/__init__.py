"""Each host's way of calling a hook and of hearing its answer, normalised at the edge."""

from scripts.hooks.dialects.answers import answer, room
from scripts.hooks.dialects.once import is_first
from scripts.hooks.dialects.payloads import Payload, read

__all__ = ["Payload", "answer", "is_first", "read", "room"]
