"""Showing stored text as data: it can neither close our wrapper nor pose as the host."""

from __future__ import annotations

import re

OPENING = "<backstory-memory>"
CLOSING = "</backstory-memory>"

# How the tags begin that hosts and models give a meaning to. Others, such as <div>, stay as typed.
_RESERVED = (
    r"(?i)[<＜](?=[\s/\u200b-\u200f\u2060\ufeff]{0,20}(?:\||backstory|system|antml|function|invoke|"
    r"tool[-_]|hook|task-not|command-|local-command|bash-|pasted|environment_|"
    r"(?:user|human|assistant|developer|instructions)(?:[\s>-]|_(?:instr|query|prompt|mess))))"
)
_LINE_BREAKS = "\r\v\f\x85\u2028\u2029"
_BIDI_OVERRIDES = (*range(0x202A, 0x202F), *range(0x2066, 0x206A))
_UNPRINTABLE = {
    **dict.fromkeys((*range(0x09), *range(0x0E, 0x20), *range(0x7F, 0xA0), *_BIDI_OVERRIDES)),
    **dict.fromkeys(map(ord, _LINE_BREAKS), "\n"),
}


def uncoloured(text: str) -> str:
    """Without a terminal's escape sequences, which come with pasted output."""
    return re.sub(r"\x1b\[[0-9;?]*[A-Za-z]", "", text) if "\x1b" in text else text


def printable(text: str) -> str:
    """Without the characters that move a terminal's cursor or reorder what a reader sees."""
    return text if text.isprintable() else uncoloured(text).translate(_UNPRINTABLE)


def as_data(text: str) -> str:
    """With reserved tags escaped and later lines indented, so none starts an item or a heading."""
    text = printable(text)
    if "<" in text or "＜" in text:
        text = re.sub(_RESERVED, "&lt;", text)
    return text.replace("\n", "\n  ")


def estimate_tokens(characters: int) -> int:
    return -(-characters // 4)


def utf16_length(text: str) -> int:
    """The length as JavaScript hosts count it against their caps."""
    return len(text) if text.isascii() else len(text.encode("utf-16-le", "replace")) // 2


def excerpt(text: str, width: int | None) -> str:
    """The start of a text on one line, as data."""
    line = " ".join(text.split())
    return as_data(line if width is None or len(line) <= width else line[:width] + "…")


def shown(path: str) -> str:
    """Other people choose these names, and they go into one-line messages."""
    return "".join(char if char.isprintable() else "?" for char in path)
