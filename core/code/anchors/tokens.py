"""A file reduced to what it says: its tokens and their nesting, without layout or comments.

Whatever the usual formatters change (quotes, trailing commas, spare brackets, optional
semicolons) is left out, and everything else stays. Fingerprints hash this form, so a change to
these rules needs a new algorithm name in `fingerprints`.
"""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable
from typing import TYPE_CHECKING

from ...text.sentences import vocabulary
from ..languages import extension_of

if TYPE_CHECKING:
    from tree_sitter import Node


OPEN, CLOSE = b"\x01", b"\x02"
#: Stands for the name of the symbol itself, so that renaming it changes nothing.
OWN_NAME = b"\x03"

# A file that moves must declare another package, and is the same code for all that.
_SILENT = vocabulary(
    "comment line_comment block_comment html_comment line_continuation package_clause "
    "package_declaration"
)
# Their grammars leave some of their text outside any child node.
_WHOLE = vocabulary(
    "string_literal raw_string_literal interpreted_string_literal format_specifier regex "
    "template_literal_type"
)
#: Their brackets only group, which the nesting already shows.
_BRACKETS_OPTIONAL = vocabulary(
    "parenthesized_expression parenthesized_type formal_parameters import_from_statement "
    "with_clause"
)
_TUPLES = vocabulary("tuple tuple_pattern expression_list pattern_list tuple_expression tuple_type")
_MEMBER_LISTS = vocabulary("object_type interface_body")
_NUMBERS = vocabulary("number float integer")
_CLOSERS = vocabulary(") ] } >")

_STRING = rb""""(?:\\.|[^"\\\n])*"|'(?:\\.|[^'\\\n])*'"""
_BLOCK_COMMENT = rb"/\*[\s\S]*?(?:\*/|\Z)"
_HASH_COMMENT = rb"(?<!\S)#(?![!{\[])[^\n]*"
_WORD_OR_SIGN = rb"[\w\x80-\xff]+|\S"

#: Comment syntax by extension, for formats in which line breaks and indentation mean little.
_FREE_FORM = {
    extension: comment
    for comment, extensions in (
        (
            rb"(?<!:)//[^\n]*|" + _BLOCK_COMMENT,
            ".c .h .cc .cpp .cxx .hpp .cs .kt .kts .swift .scala .dart .php .m .mm .proto "
            ".gradle .groovy .zig .scss .less .json .jsonc .json5",
        ),
        (_BLOCK_COMMENT, ".css"),
        (rb"--[^\n]*|" + _BLOCK_COMMENT, ".sql .lua"),
        (rb"<!--[\s\S]*?(?:-->|\Z)", ".html .htm .xml .svg .vue .svelte .md .mdx"),
        (_HASH_COMMENT, ".toml .tf .graphql"),
        (rb"(?!)", ".txt .rst"),
    )
    for extension in extensions.split()
}
#: Formats with `#` comments that are read line by line.
_SCRIPTS = vocabulary(
    ".sh .bash .zsh .rb .pl .r .ex .exs .ps1 .cfg .conf .ini .properties .cmake dockerfile "
    "gemfile .gitignore .dockerignore"
)
_INDENTED = frozenset({".yaml", ".yml", ".mk", "makefile"})


def tokens(nodes: Iterable[Node], family: str, own_name: Node | None = None) -> list[bytes]:
    found: list[bytes] = []
    pending: list[Node | bytes] = [node for node in nodes if node.type not in _SILENT]
    pending.reverse()
    while pending:  # not recursion: generated expressions nest deeper than Python's stack
        node = pending.pop()
        if isinstance(node, bytes):
            found.append(node)
        elif node == own_name:
            found.append(OWN_NAME)
        elif node.child_count == 0 or node.type in _WHOLE:
            found.append(_leaf(node))
        else:
            parts = _parts(node, family)
            pending += parts if len(parts) == 1 else [CLOSE, *parts[::-1], OPEN]
    return found


def _leaf(node: Node) -> bytes:
    text = node.text or b""
    if node.type in _NUMBERS:
        text = text.lower().replace(b"e+", b"e") if text[:2].lower() != b"0x" else text.lower()
        whole, point, fraction = text.partition(b".")
        return (whole or b"0") + point + fraction.rstrip(b"0") if b"e" not in text else text
    return b" ".join(text.split()) if node.type == "jsx_text" else text


def _parts(node: Node, family: str) -> list[Node | bytes]:
    kind = node.type
    if kind in ("string", "concatenated_string"):
        return _python_string(node) if family == "python" else [_script_string(node)]
    children = [child for child in node.children if not _is_layout(child, kind, family)]
    if len(children) > 1 and kind != "subscript":
        children = _without_trailing_comma(children, kind)
    if kind in _BRACKETS_OPTIONAL or (family == "python" and kind in _TUPLES):
        children = [child for child in children if child.type not in ("(", ")")]
    elif kind == "subscript" and sum(child.type == "," for child in children) > 1:
        children = _without_trailing_comma(children, kind)
    elif family == "rust":
        children = _without_rust_layout(node, children)
    elif kind == "method_declaration" and (receiver := node.child_by_field_name("receiver")):
        # Go's spelling of "member of": the type's name is part of the method's qualified name.
        spelled = re.sub(rb"\w+\s*(\[.*\])?\s*\)$|\s", b"", receiver.text or b"")
        return [spelled if child == receiver else child for child in children]
    return list(children)


def _is_layout(child: Node, parent: str, family: str) -> bool:
    kind = child.type
    if kind in _SILENT or child.is_missing:
        return True
    if family == "python":
        is_docstring = kind == "expression_statement" and _is_plain_string(child)
        return kind == ";" or is_docstring
    if family == "javascript":
        return _is_script_layout(child, parent)
    return family == "go" and kind in (";", "\n") and parent != "for_clause"


def _is_plain_string(statement: Node) -> bool:
    only = statement.children[0]
    if statement.child_count > 1 or only.type != "string":
        return False
    return all(part.type != "interpolation" for part in only.children)


def _is_script_layout(child: Node, parent: str) -> bool:
    kind = child.type
    if kind == ";":
        return parent != "for_statement"
    if kind == "empty_statement":
        return parent in ("program", "statement_block")
    if kind in ("jsx_text", "jsx_expression"):
        return not (child.text or b"").strip() or child.text in (b'{" "}', b"{' '}")
    if kind == "arguments" and parent == "new_expression":
        return child.named_child_count == 0
    return (kind == "," and parent in _MEMBER_LISTS) or (kind == "|" and parent == "union_type")


def _without_trailing_comma(children: list[Node], kind: str) -> list[Node]:
    last = len(children) - (2 if children[-1].type in _CLOSERS else 1)
    if children[last].type != "," or children[last - 1].type in (",", "["):  # `[a, ,]` has a hole
        return children
    makes_a_tuple = kind in _TUPLES and sum(child.type == "," for child in children) == 1
    return children if makes_a_tuple else children[:last] + children[last + 1 :]


def _without_rust_layout(node: Node, children: list[Node]) -> list[Node]:
    """rustfmt adds or drops the braces around an arm or a closure, to fit the line."""
    holder = node.parent.type if node.type == "block" and node.parent else None
    if holder in ("match_arm", "closure_expression") and len(children) == 3:
        return children[1:2]
    return children


def _script_string(node: Node) -> bytes:
    content = _unescape_quotes((node.text or b"")[1:-1])
    parent = node.parent
    is_key = parent and node in (parent.child_by_field_name(field) for field in ("key", "name"))
    return content if is_key else b'"' + content


def _python_string(node: Node) -> list[Node | bytes]:
    """The text and interpolations of a literal, however it is quoted or split."""
    strings = [node] if node.type == "string" else node.named_children
    parts: list[Node | bytes] = []
    said, prefix = b"", b""
    for string in (each for each in strings if each.type == "string"):
        text, opening = string.text or b"", string.children[0].text or b""
        prefix = opening.rstrip(b"'\"").lower()
        position = len(opening)
        for hole in (each for each in string.children if each.type == "interpolation"):
            said += _python_text(text[position : hole.start_byte - string.start_byte], prefix)
            parts += [b'"' + said, hole]
            said, position = b"", hole.end_byte - string.start_byte
        said += _python_text(text[position : len(text) - len(opening) + len(prefix)], prefix)
    return [*parts, (b'b"' if b"b" in prefix else b'"') + said]


def _python_text(content: bytes, prefix: bytes) -> bytes:
    if b"f" in prefix:
        content = content.replace(b"{{", b"{").replace(b"}}", b"}")
    return content.replace(b"\\", b"\\\\") if b"r" in prefix else _unescape_quotes(content)


def _unescape_quotes(content: bytes) -> bytes:
    if b"\\" not in content:
        return content
    return re.sub(rb"\\(['\"])|(\\.)", lambda found: found[1] or found[2], content)


def plain_tokens(source: bytes, path: str) -> list[bytes]:
    kind = extension_of(path) or posixpath.basename(path).lower()
    if kind in _FREE_FORM:
        pattern = b"(%s)|%s|(%s)" % (_STRING, _FREE_FORM[kind], _WORD_OR_SIGN)
        if kind in (".md", ".mdx", ".txt", ".rst"):  # an apostrophe in prose opens no string
            pattern = pattern.replace(_STRING, rb"(?!)", 1)
        return [text or word for text, word in re.findall(pattern, source) if text or word]
    if kind in _SCRIPTS or kind in _INDENTED or source.startswith(b"#!"):
        source = re.sub(b"(%s)|%s" % (_STRING, _HASH_COMMENT), rb"\1", source)
    lines = [line.rstrip() for line in source.split(b"\n") if line.strip()]
    return [line.lstrip() for line in lines] if kind in _SCRIPTS else lines
