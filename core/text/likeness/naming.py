"""Naming conventions: what the names of which kind of thing begin or end with. Pure."""

from __future__ import annotations

import re

from core.text.sentences import vocabulary, words

#: A quoted token, such as 'm_' or `test_`. An apostrophe inside a word opens none.
LITERAL = r"(?<!\w)['\"`‘“]([^\s'\"`’”]+?)[.,]?['\"`’”](?!\w)"

_SIDES = {
    **dict.fromkeys(vocabulary("start starts starting begin begins beginning"), "prefix"),
    **dict.fromkeys(vocabulary("prefix prefixes prefixed prefixing"), "prefix"),
    **dict.fromkeys(vocabulary("end ends ending suffix suffixes suffixed suffixing"), "suffix"),
}
_THINGS = vocabulary(
    "function method class variable argument attribute parameter constant field property module"
    " package file folder branch commit tag table column index interface type enum component hook"
    " test fixture migration endpoint route queue bucket event"
)
_EXAMPLES = (" for example", " for instance", " e.g", " such as", " as in ", " like '")


def literals(text: str) -> set[str]:
    return set(re.findall(LITERAL, text)) if any(mark in text for mark in "'\"`‘“") else set()


def affixes(text: str) -> dict[tuple[str, str], str]:
    """For each kind of thing and each side of its names, the affix that the text asks for."""
    if _SIDES.keys().isdisjoint(words(text)):
        return {}
    for opening in _EXAMPLES:
        text = text.partition(opening)[0]
    pieces = re.split(LITERAL, text)
    found: dict[tuple[str, str], str] = {}
    things: list[str] = []
    side = None
    for before, literal, after in zip(pieces[::2], pieces[1::2], pieces[2::2], strict=False):
        if before.rstrip().endswith(("instead of", "rather than", "not", "from")):
            continue
        said, following = words(before), words(after.partition(" and ")[0])
        sides = [_SIDES[word] for word in (*said, *following[:1]) if word in _SIDES]
        side = sides[-1] if sides else side
        things = _things(said) or things or _things(following)
        if side and ("_" in literal[0] + literal[-1]) and literal[0] != literal[-1]:
            side = "suffix" if literal[0] == "_" and literal[1:] else "prefix"
        found |= {(thing, side): literal for thing in things if side}
    return found


def _things(said: list[str]) -> list[str]:
    """The last that is named, with any joined to it by "and". "Function argument" is one."""
    plain = [*map(_singular, said), ""]
    found: list[str] = []
    for at, word in enumerate(plain[:-1]):
        if word in _THINGS and plain[at + 1] not in _THINGS:
            is_listed = at > 1 and plain[at - 1] in ("and", "or") and plain[at - 2] in found
            found = [*found, word] if is_listed else [word]
    return found


def _singular(word: str) -> str:
    forms = (word, word.removesuffix("s"), word.removesuffix("es"), word.removesuffix("ies") + "y")
    return next((form for form in forms if form in _THINGS), word)
