"""Syntax trees, and a cheaper way to skip strings and comments. Each grammar loads on first use."""

from __future__ import annotations

import re
from functools import cache
from importlib import import_module
from itertools import pairwise
from typing import TYPE_CHECKING

from .languages import Language

if TYPE_CHECKING:
    import tree_sitter
    from tree_sitter import Node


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


def parse(source: bytes, language: Language) -> Node:
    from tree_sitter import Parser

    # A parser belongs to the thread that made it, and the server calls from many.
    return Parser(_grammar(*language.grammar)).parse(source).root_node


def parse_in_pieces(source: bytes, language: Language) -> list[Node]:
    """A tree for each unindented paragraph, with positions as in the whole file.

    One unclosed bracket makes a parser misread all that follows. This confines the damage.
    """
    from tree_sitter import Parser, Range

    starts = [0, *(found.end() for found in re.finditer(rb"\n[ \t]*\n(?=[\w@#/])", source))]
    roots, row = [], 0
    for start, end in pairwise([*starts, len(source)]):
        last_row = row + source.count(b"\n", start, end)
        column = end - source.rfind(b"\n", 0, end) - 1
        piece = Range((row, 0), (last_row, column), start, end)
        parser = Parser(_grammar(*language.grammar), included_ranges=[piece])
        roots.append(parser.parse(source).root_node)
        row = last_row
    return roots


def text_of(node: Node | None) -> str:
    return (node.text or b"").decode("utf-8", "replace") if node else ""


@cache
def _grammar(module: str, function: str) -> tree_sitter.Language:
    import tree_sitter

    return tree_sitter.Language(getattr(import_module(module), function)())
