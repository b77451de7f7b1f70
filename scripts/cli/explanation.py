"""What `context --explain` prints."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby
from typing import TYPE_CHECKING

from scripts.cli import output

if TYPE_CHECKING:
    from core.recall.explaining import Explanation
    from core.recall.page import Placed

_WIDTH = 98


def lines(found: Explanation) -> Iterator[str]:
    digest = found.digest
    if asked := found.asked:
        where = f'is in, under "{asked.section}"' if asked.section else "is out"
        yield output.cut(output.row(asked.entry, cut=False), _WIDTH)
        yield f"It {where}: {asked.why}."
        return
    items = output.count(len(digest.items), "item")
    yield f"The digest has {items} in about {digest.tokens:,} tokens; {digest.omitted:,} left out."
    order = list(dict.fromkeys(one.section for one in digest.items))
    by_section = sorted(digest.items, key=lambda one: order.index(one.section))
    for section, placed in groupby((*by_section, *found.misses), key=lambda one: one.section):
        yield f"\n{section or 'Nearest of those left out'}"
        for one in placed:
            yield from _item(one)
    if digest.omitted:
        yield '\n"backstory context --explain ID" says why any one is out.'


def _item(one: Placed) -> Iterator[str]:
    yield "  " + output.cut(output.row(one.entry, cut=False), _WIDTH)
    yield f"            why: {one.why}"
