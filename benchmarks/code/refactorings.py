"""Scripted edits of real code. Each knows, from what it did, where the cited code went.

Definitions are located with the product's parser; the edits themselves are made on the text.
"""

from __future__ import annotations

import random
import shutil
import subprocess
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from tree_sitter import Node

from core.code.languages import family_of, language_of
from core.code.outline import Definition, Outline, outline, short_name

#: Each is told to use a style unlike the code's own.
FORMATTERS = {
    "python": "ruff format -q --isolated -n --line-length 60 --config format.quote-style='single'",
    "javascript": "prettier --write --no-config --no-semi --print-width 60 --arrow-parens avoid",
    "rust": "rustfmt --edition 2021 --config max_width=60,hard_tabs=true",
}
_OPERATORS = {b"==": b"!=", b"!=": b"==", b"===": b"!==", b"+": b"-", b"&&": b"||", b"and": b"or"}


class DoesNotApply(Exception):
    """This edit cannot be made to this code. Nothing was written."""


@dataclass
class Cited:
    id: str
    path: str
    symbol: str | None


@dataclass
class Tree:
    root: Path
    dice: random.Random
    cited: list[Cited] = field(default_factory=list)

    def sources(self) -> list[str]:
        paths = (path.relative_to(self.root).as_posix() for path in self.root.rglob("*.*"))
        return sorted(path for path in paths if language_of(path))

    def uncited(self) -> list[str]:
        return [path for path in self.sources() if all(path != each.path for each in self.cited)]

    def read(self, path: str) -> bytes:
        return (self.root / path).read_bytes()

    def outline(self, path: str) -> Outline:
        language = language_of(path)
        assert language
        return outline(self.read(path), language)

    def splice(self, path: str, edits: list[tuple[int, int, bytes]]) -> None:
        text = self.read(path)
        for start, end, new in sorted(edits, reverse=True):
            text = text[:start] + new + text[end:]
        (self.root / path).write_bytes(text)

    def new_name(self) -> str:
        return "reworked" + "".join(self.dice.choices("abcdefghij", k=5))

    def pick(self, choices: list[Node]) -> Node:
        if not choices:
            raise DoesNotApply
        return self.dice.choice(choices)

    def definitions(self, target: Cited) -> list[Definition]:
        if target.symbol is None:
            raise DoesNotApply
        found = self.outline(target.path).definitions
        return [each for each in found if each.name == target.symbol]

    def node(self, target: Cited) -> Node:
        return self.definitions(target)[0].node if target.symbol else self.outline(target.path).root


def rename_file(tree: Tree, target: Cited) -> None:
    _relocate(tree, target, Path(target.path).with_stem(tree.new_name()))


def move_file(tree: Tree, target: Cited) -> None:
    _relocate(tree, target, Path(tree.new_name(), "inner", Path(target.path).name))


def rename_folder(tree: Tree, target: Cited) -> None:
    old = Path(target.path).parent
    if not old.name:
        raise DoesNotApply
    new = old.with_name(tree.new_name())
    (tree.root / old).rename(tree.root / new)
    for each in tree.cited:
        if Path(each.path).is_relative_to(old):
            each.path = (new / Path(each.path).relative_to(old)).as_posix()


def move_symbol(tree: Tree, target: Cited) -> None:
    """To the end of another file, with the class that holds it if there is one."""
    statements = {_top_level(each.node) for each in tree.definitions(target)}
    names = {each.name for each in tree.outline(target.path).definitions}
    suffix = Path(target.path).suffix
    destination = tree.dice.choice([path for path in tree.uncited() if path.endswith(suffix)])
    if names.intersection(each.name for each in tree.outline(destination).definitions):
        raise DoesNotApply
    spans = sorted(_with_annotations(statement) for statement in statements)
    text, end = tree.read(target.path), len(tree.read(destination))
    tree.splice(destination, [(end, end, b"".join(b"\n\n" + text[a:b] + b"\n" for a, b in spans))])
    tree.splice(target.path, [(*span, b"") for span in spans])
    target.path = destination


def rename_symbol(tree: Tree, target: Cited) -> None:
    if target.symbol is None or not tree.definitions(target)[0].name_node:
        raise DoesNotApply
    old, new = short_name(target.symbol), tree.new_name()
    if target.symbol.split(".").count(old) > 1:  # a constructor
        raise DoesNotApply
    _rename(tree, target.path, old, new)
    target.symbol = target.symbol.removesuffix(old) + new


def rename_enclosing_type(tree: Tree, target: Cited) -> None:
    owner, _, name = (target.symbol or "").partition(".")
    bodies = [each.node.text or b"" for each in tree.definitions(target)]
    own_mentions = target.path.endswith(".go")  # the receiver
    if not name or any(body.count(owner.encode()) > own_mentions for body in bodies):
        raise DoesNotApply
    new = tree.new_name()
    _rename(tree, target.path, owner, new)
    target.symbol = f"{new}.{name}"


def rename_and_move_symbol(tree: Tree, target: Cited) -> None:
    if target.symbol is None or not tree.definitions(target)[0].name_node:
        raise DoesNotApply
    if len(set(parts := target.symbol.split("."))) < len(parts):
        raise DoesNotApply
    move_symbol(tree, target)
    rename_symbol(tree, target)


def add_comments(tree: Tree, target: Cited) -> None:
    mark = b"#" if family_of(target.path) == "python" else b"//"
    text = tree.read(target.path)
    starts = [node.start_byte for node in _statements(tree.node(target))]
    lines = {text.rfind(b"\n", 0, start) + 1: start for start in reversed(starts)}
    edits = [
        (line, line, b"\n" + text[line:start] + mark + b" revisit this\n")
        for line, start in lines.items()
        if not text[line:start].strip()
    ]
    if not edits:
        raise DoesNotApply
    tree.splice(target.path, edits[:5])


def run_formatter(tree: Tree, target: Cited) -> None:
    command = FORMATTERS.get(family_of(target.path), "").split()
    if not command or not shutil.which(command[0]):
        raise DoesNotApply
    before = tree.read(target.path)
    subprocess.run([*command, target.path], cwd=tree.root, capture_output=True, check=False)
    if tree.read(target.path) == before:
        raise DoesNotApply


def change_a_neighbour(tree: Tree, target: Cited) -> None:
    spans = [_with_annotations(each.statement) for each in tree.definitions(target)]
    bodies = [each.body for each in tree.outline(target.path).definitions if each.kind != "class"]
    others = [
        leaf
        for body in filter(None, bodies)
        for leaf in _leaves(body)
        if leaf.type == "identifier" and not any(a <= leaf.start_byte < b for a, b in spans)
        if leaf.parent and leaf.parent.child_by_field_name("name") != leaf
    ]
    tree.splice(target.path, [(*tree.pick(others).byte_range, tree.new_name().encode())])


def change_an_identifier(tree: Tree, target: Cited) -> None:
    own = short_name(target.symbol or "").encode()
    used = [leaf for leaf in _code(tree, target) if leaf.type == "identifier" and leaf.text != own]
    tree.splice(target.path, [(*tree.pick(used).byte_range, tree.new_name().encode())])


def change_a_number(tree: Tree, target: Cited) -> None:
    leaf = tree.pick([leaf for leaf in _code(tree, target) if _is_number(leaf)])
    tree.splice(target.path, [(*leaf.byte_range, b"%d" % (int(leaf.text or b"") + 1))])


def change_an_operator(tree: Tree, target: Cited) -> None:
    leaf = tree.pick([leaf for leaf in _code(tree, target) if leaf.type.encode() in _OPERATORS])
    tree.splice(target.path, [(*leaf.byte_range, _OPERATORS[leaf.type.encode()])])


def delete_a_statement(tree: Tree, target: Cited) -> None:
    calls = [each for each in _statements(tree.node(target)) if (each.text or b"")[:1].isalpha()]
    tree.splice(target.path, [(*tree.pick(calls).byte_range, b"")])


def delete_the_code(tree: Tree, target: Cited) -> None:
    if target.symbol is None or tree.dice.random() < 0.3:
        (tree.root / target.path).unlink()
    else:
        spans = {_with_annotations(each.statement) for each in tree.definitions(target)}
        tree.splice(target.path, [(*span, b"") for span in spans])


def change_and_move(tree: Tree, target: Cited) -> None:
    change_an_identifier(tree, target)
    move_file(tree, target)


Edit = Callable[[Tree, Cited], None]
MOVES: list[Edit] = [
    rename_file, move_file, rename_folder, move_symbol, rename_symbol, rename_enclosing_type,
    rename_and_move_symbol,
]  # fmt: skip
HARMLESS: list[Edit] = [add_comments, run_formatter, change_a_neighbour]
CHANGES: list[Edit] = [
    change_an_identifier, change_a_number, change_an_operator, delete_a_statement,
    delete_the_code, change_and_move,
]  # fmt: skip


def _relocate(tree: Tree, target: Cited, new: Path) -> None:
    (tree.root / new).parent.mkdir(parents=True, exist_ok=True)
    (tree.root / target.path).rename(tree.root / new)
    target.path = new.as_posix()


def _rename(tree: Tree, path: str, old: str, new: str) -> None:
    named = (leaf for leaf in _leaves(tree.outline(path).root) if "identifier" in leaf.type)
    edits = [(*leaf.byte_range, new.encode()) for leaf in named if leaf.text == old.encode()]
    tree.splice(path, edits)


def _nodes(root: Node) -> Iterator[Node]:
    pending = [root]
    while pending:
        yield (node := pending.pop())
        if not node.is_extra and not node.type.startswith("package_"):
            pending += node.children[::-1]


def _leaves(root: Node) -> list[Node]:
    return [node for node in _nodes(root) if not node.child_count]


def _code(tree: Tree, target: Cited) -> list[Node]:
    return _leaves(tree.node(target))


def _is_number(leaf: Node) -> bool:
    return ("int" in leaf.type or leaf.type == "number") and (leaf.text or b"").isdigit()


def _statements(root: Node) -> list[Node]:
    return [
        node for node in _nodes(root) if node.type in ("expression_statement", "return_statement")
    ]


def _top_level(node: Node) -> Node:
    while node.parent and node.parent.parent:
        node = node.parent
    return node


def _with_annotations(statement: Node) -> tuple[int, int]:
    first = node = statement
    while (before := node.prev_sibling) and (before.is_extra or before.type == "attribute_item"):
        first, node = first if before.is_extra else before, before
    return first.start_byte, statement.end_byte
