"""Text that its writer put in <private> tags."""

from __future__ import annotations

import re

from core.text.redaction import MARK

# An attribute has "=", which tells a tag from a placeholder such as <private key>.
_TAG = r"(?i)<(\\?/)? ?private(?:\s{1,8}[\w-]{1,40}=[^<>]{0,200}|\s{0,8})>"
_ABOUT = (" tag", " element", " block", " marker")


def hidden(text: str) -> str:
    """Tags nest. One that is never closed runs to the end, and one never opened from the start."""
    tags = [tag for tag in re.finditer(_TAG, text) if not _is_quoted(text, tag)]
    last_closing = max((tag.start() for tag in tags if tag[1]), default=-1)
    kept: list[str] = []
    position = depth = 0
    for tag in tags:
        if tag[1]:
            kept = kept if depth else [MARK]
            position, depth = tag.end(), max(depth - 1, 0)
        elif tag.start() < last_closing or not _is_mention(text, tag):
            kept += [] if depth else [text[position : tag.start()], MARK]
            depth += 1
    return "".join(kept) + ("" if depth else text[position:])


def _is_quoted(text: str, tag: re.Match[str]) -> bool:
    before = text[tag.start() - 1 : tag.start()]
    return before in ("`", '"', "'") and text.startswith(before, tag.end())


def _is_mention(text: str, tag: re.Match[str]) -> bool:
    """As in the type `Key<Private>`, or in "the <private> tag"."""
    is_type = tag[0] == "<Private>" and text[tag.start() - 1 : tag.start()].isalnum()
    return is_type or text.startswith(_ABOUT, tag.end())
