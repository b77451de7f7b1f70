"""Limits on input, all well above real use, and the cleaning that every stored text gets."""

from __future__ import annotations

from .errors import BadInput

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Sized

#: Bytes of UTF-8 in a record's text.
TEXT = 100 * 1024
#: Bytes in a title, key, tag, ref, anchor or one part of a fact.
NAME = 2 * 1024
#: Bytes in a reason or in next steps.
REMARK = 10 * 1024
#: Tags, anchors or ids in one call.
ITEMS = 1000


def within(name: str, text: str, limit: int) -> str:
    """`text` as it can be stored, or BadInput naming the field and its limit."""
    if len(text) > limit or len(text.encode("utf-8", "replace")) > limit:
        raise BadInput(f"The {name} is over the limit of {limit // 1024} KB. Shorten or split it.")
    return storable(text).strip()


def few_enough(name: str, items: Sized) -> None:
    if len(items) > ITEMS:
        raise BadInput(f"{len(items):,} {name} are over the limit of {ITEMS:,} in one call.")


def storable(text: str) -> str:
    """Without what SQLite cannot hold or search: NULs and halves of surrogate pairs."""
    if not text.isascii():
        text = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return text.replace("\0", " ").replace("\r\n", "\n").removeprefix("\ufeff")
