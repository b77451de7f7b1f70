"""Shortening prose by dropping filler words, for the "squeeze" format.

Only whole words from short lists go, so code, paths, identifiers, URLs, numbers and negations
are never altered. When it is unclear whether a line is prose, it is kept as it is.
"""

import re

from ..text.english import NEGATIONS

_VERBATIM = re.compile(
    r"(```.*?(?:```|\Z)|`[^`]*`|\"[^\"\n]*\"|“[^”\n]*”|(?<!\w)'[^'\n]*'(?!\w))", re.S
)
_CODE = re.compile(r"^(?:\s|[$>#])|[={}|<>\\]|;\s*$|\w\(|&&|\s--?[a-z]")
_FILLER = re.compile(
    r"(?<!\S)(?:[Tt]he|[Pp]lease|[Bb]asically,?|[Aa]ctually,?|really|simply|very|quite"
    r"|[Ii]n order(?= to )|(?:[Pp]lease )?[Nn]ote that) (?=\S)"
    # "a" can be a name, as in "plan a or b", so it goes only between a link word and a noun.
    r"|(?:(?<=\bis )|(?<=\bas )|(?<=\bin )|(?<=\bon )|(?<=\bof )|(?<=\bfor )|(?<=\bwith ))"
    r"an? (?!few\b|little\b|and\b|then\b|but\b|not\b)(?=[a-z]{3})"
)
# "not very fast" and "not the cause" mean something else without their middle word.
_NEGATION = re.compile(rf"(?i)(?:\b(?:{'|'.join(sorted(NEGATIONS))}|nor|without)|n['’]t) $")


def squeeze(text: str) -> str:
    parts = _VERBATIM.split(text)
    parts[::2] = [_squeezed(part, continues=index > 0) for index, part in enumerate(parts[::2])]
    return "".join(parts)


def _squeezed(prose: str, *, continues: bool) -> str:
    """`continues` says that the first line began before a quoted span."""
    return "\n".join(
        line
        if _CODE.search(line.lstrip() if continues and not number else line)
        else _FILLER.sub(_dropped, line)
        for number, line in enumerate(prose.split("\n"))
    )


def _dropped(match: re.Match[str]) -> str:
    before = match.string[max(0, match.start() - 9) : match.start()]
    return match[0] if _NEGATION.search(before) else ""
