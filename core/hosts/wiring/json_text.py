"""Edit JSON, with or without comments, as text: whatever is not edited keeps every byte."""

import json
import re
from dataclasses import dataclass
from typing import Any

Keys = tuple[str | int, ...]

_STRING = r'"(?:[^"\\]|\\.)*"'
_COMMENT = re.compile(rf"{_STRING}|(//[^\r\n]*|/\*.*?\*/)", re.DOTALL)
_TRAILING_COMMA = re.compile(rf"{_STRING}|(,)(?=\s*[\]}}])")
_SPACE = re.compile(r"\s*")
_INDENT = re.compile(r'^([ \t]+)"', re.MULTILINE)
_DECODER = json.JSONDecoder()


class Unreadable(ValueError):
    """A file is not in the form its host expects. The message says where."""


@dataclass(frozen=True)
class _Member:
    key: str | int
    start: int
    value_start: int
    end: int
    comma: int | None


class Document:
    def __init__(self, text: str, *, comments: bool = False) -> None:
        self._comments = comments
        self._newline = "\r\n" if "\r\n" in text else "\n"
        self._load(text)
        if not self._bare.strip():
            self._load(f"{text}{self._newline if text.strip() else ''}{{}}{self._newline}")
        if not isinstance(self.value, dict):
            raise Unreadable("it is not a JSON object")

    def get(self, *keys: str | int) -> Any:
        """The value at `keys`, or None."""
        node = self.value
        for key in keys:
            if not isinstance(node, dict if isinstance(key, str) else list):
                return None
            node = node.get(key) if isinstance(node, dict) else node[int(key)]
        return node

    def put(self, keys: Keys, value: object) -> None:
        """Set a value, making the objects above it as needed."""
        if self.get(*keys) == value:
            return
        parent = self.get(*keys[:-1])
        if parent is None:
            self.put(keys[:-1], {keys[-1]: value})
        elif not isinstance(parent, dict if isinstance(keys[-1], str) else list):
            raise Unreadable(f'"{keys[-2]}" is not an object')
        elif isinstance(parent, list) or keys[-1] in parent:
            member = self._find(keys)
            text = self._format(value, self._indent_at(member.start))
            self._splice((member.value_start, member.end, text))
        else:
            self._insert(keys[:-1], json.dumps(keys[-1], ensure_ascii=False) + ": ", value)

    def append(self, keys: Keys, value: object) -> None:
        items = self.get(*keys)
        if items is None:
            self.put(keys, [value])
        elif isinstance(items, list):
            self._insert(keys, "", value)
        else:
            raise Unreadable(f'"{keys[-1]}" is not a list')

    def delete(self, keys: Keys) -> None:
        """Remove a value, and each container above it that then holds nothing at all."""
        opening, members, closing = self._container(keys[:-1])
        member = self._find(keys)
        start = len(self.text[: member.start].rstrip())
        rest_of_line = self.text[member.end :].partition("\n")[0]
        if "\n" in self.text[start : member.start] and rest_of_line.strip(", \t\r"):
            start = member.start  # The line break may be what ends a comment above.
        comma = member.comma
        if comma is None and len(members) > 1:
            comma = members[-2].comma
        self._splice((start, member.end, ""), *([(comma, comma + 1, "")] if comma else []))

        opening, _, closing = self._container(keys[:-1])
        if not self.text[opening + 1 : closing].strip():
            if keys[:-1]:
                self.delete(keys[:-1])
            else:
                self._splice((opening + 1, closing, ""))

    def _load(self, text: str) -> None:
        # Two copies of the same length, so that an offset in one holds in all three.
        self.text = self._bare = self._plain = text
        if self._comments:
            self._bare = _COMMENT.sub(_blank, text)
            self._plain = _TRAILING_COMMA.sub(_blank, self._bare)
        try:
            self.value: Any = json.loads(self._plain) if self._bare.strip() else {}
        except json.JSONDecodeError as error:
            raise Unreadable(f"it is not valid JSON at line {error.lineno}: {error.msg}") from None
        except RecursionError:
            raise Unreadable("it is nested too deeply") from None
        except ValueError:
            raise Unreadable("it holds a number that is too long") from None

    def _splice(self, *edits: tuple[int, int, str]) -> None:
        text = self.text
        for start, end, replacement in sorted(edits, reverse=True):
            text = text[:start] + replacement + text[end:]
        self._load(text)

    def _skip(self, position: int) -> int:
        space = _SPACE.match(self._bare, position)
        return space.end() if space else position

    def _find(self, keys: Keys) -> _Member:
        # Of two equal keys the last counts, as it does for the hosts.
        return [member for member in self._container(keys[:-1])[1] if member.key == keys[-1]][-1]

    def _container(self, keys: Keys) -> tuple[int, list[_Member], int]:
        """Where an object or list opens, its members, and where it closes."""
        opening = self._find(keys).value_start if keys else self._skip(0)
        members: list[_Member] = []
        position = self._skip(opening + 1)
        while self._bare[position] not in "]}":
            key, value_start = len(members), position
            if self._bare[opening] == "{":
                key, after = _DECODER.raw_decode(self._plain, position)
                value_start = self._skip(self._skip(after) + 1)
            end = _DECODER.raw_decode(self._plain, value_start)[1]
            after = self._skip(end)
            comma = after if self._bare[after] == "," else None
            members.append(_Member(key, position, value_start, end, comma))
            position = self._skip(after + 1) if comma else after
        return opening, members, position

    def _insert(self, keys: Keys, label: str, value: object) -> None:
        opening, members, closing = self._container(keys)
        end = len(self.text[:closing].rstrip())
        if not members:
            outer = self._line_indent(opening)
            indent = outer + self._indent_unit()
            entry = f"{self._newline}{indent}{label}{self._format(value, indent)}"
            self._splice((end, closing, f"{entry}{self._newline}{outer}"))
            return
        last = members[-1]
        own_line = self._indent_at(last.start)
        if own_line is None and "\n" in self.text[last.end : closing]:
            own_line = self._line_indent(last.start)
        gap = " " if own_line is None else self._newline + own_line
        entry = f"{gap}{label}{self._format(value, own_line)}"
        if last.comma:
            self._splice((end, end, f"{entry},"))
        else:
            self._splice((last.end, end, f",{self.text[last.end : end]}{entry}"))

    def _format(self, value: object, indent: str | None) -> str:
        if indent is None:
            return json.dumps(value, ensure_ascii=False)
        text = json.dumps(value, ensure_ascii=False, indent=self._indent_unit())
        return text.replace("\n", self._newline + indent)

    def _indent_unit(self) -> str:
        first = _INDENT.search(self._bare)
        return first[1] if first else "  "

    def _indent_at(self, position: int) -> str | None:
        """The indent of something that begins its line; None if it does not."""
        before = self.text[:position].rpartition("\n")[2]
        return None if before.strip() else before

    def _line_indent(self, position: int) -> str:
        before = self.text[:position].rpartition("\n")[2]
        return before[: len(before) - len(before.lstrip())]


def _blank(match: re.Match[str]) -> str:
    return re.sub(r"[^\r\n]", " ", match[0]) if match[1] else match[0]
