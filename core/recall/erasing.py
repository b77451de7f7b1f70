"""Taking purged records out of the text that hooks gave to models."""

import re
from collections.abc import Callable, Iterable
from typing import Any

from ..model.ids import SHORT_LENGTH

_MARK = "[purged]"
#: An item is a line and the indented ones after it. It opens with its record's id.
_BETWEEN_ITEMS = re.compile(r"\n(?!  )")
_ITEM = re.compile(r"- \[(\w+)\] ")
_OBJECTION = re.compile(r"\n  Newer, and may replace this: [^\[\n]*\[(\w+)\]: ")


class Eraser:
    """By id, since an item may be cut or squeezed past recognition, and then `by_text`."""

    def __init__(self, ids: Iterable[str], by_text: Callable[[str], str] = str) -> None:
        self._ids, self._by_text = {id[:SHORT_LENGTH] for id in ids}, by_text
        self._done: dict[str, str] = {}

    def line(self, line: dict[str, Any]) -> dict[str, Any]:
        if not (self._ids and isinstance(text := line.get("text"), str)):
            return line
        items = _BETWEEN_ITEMS.split(text)
        if line.get("refused") and any(map(self._is_purged, items)):
            items[0] = _MARK  # it quotes the record's guard
        cleaned = {**line, "text": "\n".join(map(self._item, items))}
        if isinstance(about := line.get("about"), str):
            cleaned["about"] = self._item(about)
        return line if cleaned == line else {**cleaned, "purged": True}

    def _is_purged(self, item: str) -> bool:
        opening = _ITEM.match(item)
        return opening is not None and opening[1][:SHORT_LENGTH] in self._ids

    def _item(self, item: str) -> str:
        if item not in self._done:  # most digests repeat the one before
            self._done[item] = self._without(item)
        return self._done[item]

    def _without(self, item: str) -> str:
        if self._is_purged(item):
            return f"{item.partition('] ')[0]}] {_MARK}"
        said = list(_OBJECTION.finditer(item))
        ends = [*(each.start() for each in said[1:]), len(item)]
        for each, end in reversed(list(zip(said, ends, strict=False))):
            if each[1] in self._ids:
                item = item[: each.end()] + _MARK + item[end:]
        return self._by_text(item)
