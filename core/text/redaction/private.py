"""Text that its writer put in <private> tags."""

from __future__ import annotations

import re

from .spans import MARK

# An attribute has "=", which tells a tag from a placeholder such as <private key>.
_TAG = r"(?i)<(\\?/)? ?private(?:\s{1,8}[\w-]{1,40}=[^<>]{0,200}|\s{0,8})>"
_ABOUT = (" tag", " element", " block", " marker")


def hidden(text: str) -> str:
    kept, position = [], 0
    for start, end in _spans(text):
        kept += [text[position:start], MARK]
        position = end
    return "".join(kept) + text[position:]


def contents(text: str) -> list[str]:
    """What `hidden` takes out, less the tags."""
    return [re.sub(_TAG, " ", text[start:end]) for start, end in _spans(text)]


def _spans(text: str) -> list[tuple[int, int]]:
    """Tags nest. One that is never closed runs to the end, and one never opened from the start."""
    tags = [tag for tag in re.finditer(_TAG, text) if not _is_quoted(text, tag)]
    last_closing = max((tag.start() for tag in tags if tag[1]), default=-1)
    spans: list[tuple[int, int]] = []
    start = depth = 0
    for tag in tags:
        if tag[1]:
            if depth == 1:
                spans.append((start, tag.end()))
            elif not depth:
                spans = [(0, tag.end())]
            depth = max(depth - 1, 0)
        elif tag.start() < last_closing or not _is_mention(text, tag):
            start = start if depth else tag.start()
            depth += 1
    return [*spans, (start, len(text))] if depth else spans


def _is_quoted(text: str, tag: re.Match[str]) -> bool:
    before = text[tag.start() - 1 : tag.start()]
    return before in ("`", '"', "'") and text.startswith(before, tag.end())


def _is_mention(text: str, tag: re.Match[str]) -> bool:
    """As in the type `Key<Private>`, or in "the <private> tag"."""
    is_type = tag[0] == "<Private>" and text[tag.start() - 1 : tag.start()].isalnum()
    return is_type or text.startswith(_ABOUT, tag.end())
