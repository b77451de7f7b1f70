"""Who has seen whom, directly or through others."""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping, Sequence


class Ancestry:
    """The transitive closure of links between ids. People edit files, so cycles are allowed."""

    def __init__(self, links: Mapping[str, Sequence[str]]) -> None:
        self._bit = {id: 1 << position for position, id in enumerate(links)}
        self._seen: dict[str, int] = {}
        for cycle in _cycles_from_the_roots(links):
            seen = 0
            for id in cycle:
                for parent in links[id]:
                    seen |= self._bit.get(parent, 0) | self._seen.get(parent, 0)
            self._seen.update(dict.fromkeys(cycle, seen))

    def saw(self, id: str, other: str) -> bool:
        return bool(self._seen[id] & self._bit[other])

    def related(self, id: str, other: str) -> bool:
        return self.saw(id, other) or self.saw(other, id)

    def cover(self, ids: Iterable[str]) -> list[str]:
        """Those of `ids` that no earlier one has seen: naming them names all the rest."""
        chosen, covered = [], 0
        for id in ids:
            if not covered & self._bit[id]:
                chosen.append(id)
                covered |= self._seen[id]
        return chosen

    def seers_first(self, ids: Sequence[str]) -> list[str]:
        """Repeatedly take the first of `ids` that none of the others left has seen."""
        left = list(ids)
        # `seen_from[n]` is all that `left[n:]` has seen, so the usual case takes one pass.
        seen_from = [0] * (len(left) + 1)
        for position in reversed(range(len(left))):
            seen_from[position] = seen_from[position + 1] | self._seen[left[position]]
        if not any(self._bit[id] & seen_from[n + 1] for n, id in enumerate(left)):
            return left
        ordered = []
        while left:
            seen = 0
            for id in left:
                seen |= self._seen[id]
            ordered.append(next((id for id in left if not seen & self._bit[id]), left[0]))
            left.remove(ordered[-1])
        return ordered


def _cycles_from_the_roots(links: Mapping[str, Sequence[str]]) -> Iterator[list[str]]:
    """Tarjan's strongly connected components, each after all it links to, with no recursion."""
    lowest: dict[str, int] = {}
    open_ids: list[str] = []
    closed = len(links)
    for root in links:
        if root in lowest:
            continue
        lowest[root] = 0
        open_ids.append(root)
        path = [(root, 0, iter(links[root]))]
        while path:
            id, depth, parents = path[-1]
            parent = next((p for p in parents if p in links and p not in lowest), None)
            if parent is not None:
                lowest[parent] = len(open_ids)
                path.append((parent, len(open_ids), iter(links[parent])))
                open_ids.append(parent)
                continue
            path.pop()
            lowest[id] = min([depth, *(lowest[p] for p in links[id] if p in links)])
            if lowest[id] == depth:
                cycle = open_ids[depth:]
                del open_ids[depth:]
                lowest.update(dict.fromkeys(cycle, closed))
                yield cycle
