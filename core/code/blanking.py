"""Blanking out the strings and comments of source code, at a fraction of a parser's cost."""

from __future__ import annotations

import re

_QUOTED = rb""""[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"?|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'?"""
_TRIPLE_QUOTED = rb'"""[\s\S]*?(?:(?<!\\)"""|\Z)|' + rb"'''[\s\S]*?(?:(?<!\\)'''|\Z)"
_SLASH_COMMENTS = rb"//[^\n]*|/\*[\s\S]*?(?:\*/|\Z)"
_REGEX_LITERAL = rb"(?<=[(=,:]) ?/(?![/*])(?:\\.|[^/\\\n])+/"
_PROSE = {
    "python": (_TRIPLE_QUOTED, _QUOTED, rb"#[^\n]*"),
    "javascript": (_QUOTED, rb"`(?:\\[\s\S]|[^`\\])*`?", _SLASH_COMMENTS, _REGEX_LITERAL),
    "go": (_QUOTED, rb"`[^`]*`?", _SLASH_COMMENTS),
    "rust": (rb'r(#+)"[\s\S]*?(?:"\1|\Z)|"(?:\\[\s\S]|[^"\\])*"?|' + rb"'\\?.'", _SLASH_COMMENTS),
    "java": (_TRIPLE_QUOTED, _QUOTED, _SLASH_COMMENTS),
}


def without_prose(text: bytes, family: str | None) -> bytes:
    """Every other byte keeps its position. Of an unknown language, only strings are known."""
    pattern = b"|".join(_PROSE[family]) if family else _QUOTED
    return re.sub(pattern, lambda prose: bytes(len(prose[0])), text)
