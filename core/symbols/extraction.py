"""What the index keeps of a source file: for each symbol, how to show it and how to find it.

Secrets are written in literals and comments. Of those, only signatures and documentation are
kept, and they are redacted first.
"""

from __future__ import annotations

import posixpath
import re
from typing import TYPE_CHECKING, NamedTuple

from ..code.identifiers import code_terms, name_terms, prose_terms
from ..code.languages import language_of
from ..code.outline import Definition, outline
from ..code.parsing import text_of, without_prose
from ..text.redaction import redact
from ..text.wording import cut

if TYPE_CHECKING:
    from tree_sitter import Node

FILE = "file"

_SIGNATURE_LENGTH = 160
_SUMMARY_LENGTH = 120
_DOC_LENGTH = 1000
#: Text is redacted before it is cut to those lengths: half a secret may not look like one.
_READ_LENGTH = 8000

_COMMENT_MARKS = re.compile(
    r"(?m)^[ \t/*#]*[-=~*/#]{4,}[ \t*/]*$|^[ \t]*(?:/\*+|\*+/?|//[/!]?|#:?)[ \t]?|\*+/$"
)
_HARMLESS_VALUE = re.compile(rb"[\d_.]{1,8}|[Tt]rue|[Ff]alse|None|null")
_END_OF_HEADER = re.compile(rb"\s*\{\n|(?<=:)\s*#")


class Symbol(NamedTuple):
    name: str
    kind: str
    line: int
    signature: str
    summary: str
    #: Terms, separated by spaces.
    name_terms: str
    place_terms: str
    doc_terms: str
    body_terms: str


def symbols_in(path: str, text: bytes) -> list[Symbol]:
    """One entry for the file itself, then one for each definition."""
    language = language_of(path)
    if language is None:
        head = redact(text[:_READ_LENGTH].decode("utf-8", "replace"))[0][: _READ_LENGTH // 2]
        return [_file_entry(path, "", without_prose(head.encode(), None))]
    found = outline(text, language)
    listed = [each for each in found.definitions if each.kind != "variable" or "." not in each.name]
    signatures = _redacted([_signature(each, text) for each in listed])
    file_doc, *docs = _redacted([_file_doc(found.root), *map(_doc, listed)])
    bodies = _bodies(listed, text, language.family)
    place = prose_terms(posixpath.splitext(path)[0])
    top_names = " ".join(each.name for each in listed if "." not in each.name)
    symbols = [_file_entry(path, file_doc, top_names.encode())]
    for each, signature, doc, body in zip(listed, signatures, docs, bodies, strict=True):
        scope, _, name = each.name.rpartition(".")
        shown = each.name, each.kind, each.line, cut(signature, _SIGNATURE_LENGTH), _summary(doc)
        where = f"{place} {name_terms(scope)}"
        symbols.append(
            Symbol(*shown, name_terms(name), where, prose_terms(doc[:_DOC_LENGTH]), body)
        )
    return symbols


def _file_entry(path: str, doc: str, body: bytes) -> Symbol:
    folder, name = posixpath.split(path)
    indexed = (
        name_terms(name),
        prose_terms(folder),
        prose_terms(doc[:_DOC_LENGTH]),
        code_terms(body),
    )
    return Symbol(name, FILE, 1, name, _summary(doc), *indexed)


def _redacted(texts: list[str]) -> list[str]:
    """Nearly every file is clean, and one pass over all its texts shows that soonest."""
    if not redact("\n\n".join(filter(None, texts)))[1]:
        return texts
    return [redact(text)[0] for text in texts]


def _bodies(definitions: list[Definition], text: bytes, family: str) -> list[str]:
    """The terms of each one's own identifiers. A class does not hold those of its methods."""
    code = bytearray(without_prose(text, family))
    bodies = []
    for each in reversed(definitions):
        start, end = each.statement.byte_range
        bodies.append(code_terms(bytes(code[start:end])))
        code[start:end] = bytes(end - start)
    return bodies[::-1]


def _signature(definition: Definition, text: bytes) -> str:
    node, statement, body = definition.node, definition.statement, definition.body
    start = node.start_byte if statement.type == "decorated_definition" else statement.start_byte
    end = body.start_byte if body else node.end_byte
    if (
        definition.kind == "variable"
        and body
        and _HARMLESS_VALUE.fullmatch(text, end, node.end_byte)
    ):
        end = node.end_byte
    if header := _END_OF_HEADER.search(text, start, min(end, start + _READ_LENGTH)):
        end = header.start()
    written = text[start : min(end, start + _READ_LENGTH)].decode("utf-8", "replace")
    return " ".join(written.split()).replace("( ", "(").replace(", )", ")").rstrip(":=; ")


def _doc(definition: Definition) -> str:
    if definition.body and (said := _docstring(definition.body)):
        return said
    comments: list[str] = []
    below = definition.statement
    above = below.prev_sibling
    while above and (above.is_extra or above.type in ("attribute_item", "decorator")):
        if above.end_point[0] + 1 < below.start_point[0]:
            break
        comments += [text_of(above).rstrip()] if above.is_extra else []
        below, above = above, above.prev_sibling
    return _without_marks("\n".join(reversed(comments))) if comments else ""


def _docstring(block: Node) -> str:
    """A Python body's opening string."""
    first = block.child(0) if block.type in ("block", "module") and block.child_count else None
    while first and first.is_extra:
        first = first.next_sibling
    string = first.child(0) if first and first.type == "expression_statement" else None
    if string is None or string.type != "string":
        return ""
    return text_of(string)[:_READ_LENGTH].lstrip("rRuU").strip("\"'").strip()


def _file_doc(root: Node) -> str:
    comments = []
    for child in root.children:
        if not child.is_extra:
            break
        comments.append(text_of(child).rstrip())
    blocks = "\n".join(comments).split("*/")
    kept = (each for each in blocks if not re.search(r"(?i)copyright|licen[sc]e|^#!", each))
    return _docstring(root) or _without_marks("\n".join(kept))


def _without_marks(comment: str) -> str:
    return _COMMENT_MARKS.sub("", comment[:_READ_LENGTH]).strip()


def _summary(doc: str) -> str:
    sentence, stop, _ = " ".join(doc.partition("\n\n")[0].split()).partition(". ")
    return cut(sentence + stop.strip(), _SUMMARY_LENGTH)
