"""One page of a longer list."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    results: Sequence[T]
    number: int  #: from 1
    more: bool
    total: int | None = None  #: None where counting would mean reading everything


@dataclass(frozen=True)
class Window:
    """Which page is wanted."""

    number: int
    size: int

    @property
    def offset(self) -> int:
        return (self.number - 1) * self.size

    @property
    def limit(self) -> int:
        """One more than fits, which tells whether there is a next page."""
        return self.size + 1

    def within(self, total: int | None) -> "Window":
        """The last page, if the list has become too short for this one."""
        last = self.number if total is None else max((total - 1) // self.size + 1, 1)
        return Window(min(self.number, last), self.size)

    def page(self, fetched: Sequence[T], total: int | None = None) -> Page[T]:
        """`fetched` starts at `offset`."""
        return Page(fetched[: self.size], self.number, len(fetched) > self.size, total)


def paged(whole: Sequence[T], number: int, size: int) -> Page[T]:
    window = Window(number, size).within(len(whole))
    return window.page(whole[window.offset :], len(whole))
