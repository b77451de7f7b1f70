"""Rewrite reStructuredText and AsciiDoc as Markdown, as far as headings, labels and links go.

Nothing is included or run, and all other markup stays as it was written.
"""

from __future__ import annotations

import re

_ASCIIDOC = (".adoc", ".asciidoc", ".asc")
SUFFIXES = (".rst", *_ASCIIDOC)

_RULE = r"""[=~^*#+"'`_.:-]"""
_RST_HEADING = re.compile(
    rf"^(?:({_RULE})\1{{2,}}\n *)?(?!{_RULE}{{3}})(\S.*)\n({_RULE})\3{{2,}}$", re.MULTILINE
)
_INDENTED = r"(?:\n+[ \t]+\S.*)*"
_RST = (
    (rf"^\.\. (?:toctree|contents|image|figure|raw|meta)::.*{_INDENTED}", ""),
    (r"^\.\. (?:note|warning|attention|important|caution|danger)::\s*", "> "),
    (r"^ *\.\. [\w:-]+::.*(?:\n +:[\w-]+:.*)*", ""),
    (rf"^\.\.(?: .*|$){_INDENTED}", ""),  # a comment, or the target of a link
    (r"^:([\w -]+):(?: +|\n +)", r"\1: "),
    (r":doc:`([^`<]*)<([^`>]+)>`", r"[\1](\2.rst)"),
    (r":doc:`([^`]+)`", r"[\1](\1.rst)"),
    (r"`([^`<]*)<([^`>]+)>`__?", r"[\1](\2)"),
    (r"`(\w[^`]*)`__?(?!\w)", r"\1"),
    (r"(?<![\w:]):(?:\w+:){1,2}(?=`)", ""),
    (r"(?<!`)``(?!`)", "`"),
    (r" \]\(", "]("),
    (r"^ {1,3}(?=#)", "    "),  # a comment in a code sample is no heading
)
_LISTING = re.compile(
    r"(?:(?<=\n\n)|(?<=[]:]\n))(-{4,}|\.{4,})\n(.*?)^\1$", re.MULTILINE | re.DOTALL
)
_ATTRIBUTE = re.compile(r"^:([\w-]+!?):(?: +(.*))?$", re.MULTILINE)
_LABELS = {"revdate": "date"} | {n: n for n in ("status", "date", "supersedes", "superseded-by")}
_TABLE = re.compile(r"^\|===+\n(.*?)^\|===+$", re.MULTILINE | re.DOTALL)
_ADOC = (
    (r"(?s)^////+$.*?^////+$", ""),
    (r"^(?://.*|\[.*\]|\w+::\S*\[.*\])\n", ""),
    (r"\n\n(?:={4,}|\*{4,}|_{4,})$", "\n"),
    (r"^(={1,6}) +", lambda heading: "#" * len(heading[1]) + " "),
    (r"^(?:={4,}|\*{4,}|_{4,})$", ""),
    (r"^(?:NOTE|WARNING|IMPORTANT|CAUTION): +", "> "),
    (r"^([\w *-]+)::(?: +|\n)", r"\1: "),
    (r"\[\.?line-through\]#([^#\n]+)#", r"~~\1~~"),
    (r"\b(?:link|xref):(?:\w+:(?!/))?([^\s[]+)\[([^]\n]*)\]", r"[\2](\1)"),
    (r"<<([^\s<>,]+)(?:, *([^<>\n]*))?>>", lambda link: f"[{link[2] or link[1]}]({link[1]})"),
)


def as_markdown(text: str, suffix: str) -> str:
    """Plain text is taken for reStructuredText, whose headings are how people underline."""
    text = "\n".join(line.rstrip() for line in text.split("\n"))
    return _from_asciidoc(text) if suffix.lower() in _ASCIIDOC else _from_rst(text)


def _from_rst(text: str) -> str:
    levels: dict[tuple[str | None, str], int] = {}

    def heading(found: re.Match[str]) -> str:
        level = levels.setdefault((found[1], found[3]), len(levels) + 1)
        return f"{'#' * min(level, 6)} {found[2]}"

    for pattern, replacement in _RST:
        text = re.sub(pattern, replacement, text, flags=re.MULTILINE)
    return _RST_HEADING.sub(heading, text)


def _from_asciidoc(text: str) -> str:
    values = dict(_ATTRIBUTE.findall(text))

    def prose(part: str) -> str:
        part = _ATTRIBUTE.sub(
            lambda a: f"{_LABELS[a[1]]}: {a[2]}" if a[1] in _LABELS and a[2] else "", part
        )
        part = re.sub(r"\{([\w-]+)\}", lambda name: values.get(name[1], name[0])[:200], part)
        part = _TABLE.sub(lambda table: _rows(table[1]), part)
        for pattern, replacement in _ADOC:
            part = re.sub(pattern, replacement, part, flags=re.MULTILINE)
        return part

    parts = _LISTING.split(text)
    listings = (f"```\n{code}```" for code in parts[2::3])
    return "".join(prose(part) + next(listings, "") for part in parts[::3])


def _rows(table: str) -> str:
    """A row may have a line for each cell, and then an empty line ends it."""
    table = re.sub(r"(?m)^[ahs]\|", "|", table)
    return re.sub(r"(?m)^(\|[^|\n]*)\n(?=\|[^|\n]*$)", r"\1 ", table)
