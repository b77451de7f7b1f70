"""Placing a timeline's spans on a shared axis. Positions are percentages of its width."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.health.views.timeline import Lane, Span
from core.model import dates, times
from core.model.records import Status
from dashboard.wording import local

_MINUTE = 60 * times.SECOND
_HOUR = 60 * _MINUTE
_SHORT_STEPS = (
    *(minutes * _MINUTE for minutes in (2, 5, 15, 30)),
    *(hours * _HOUR for hours in (1, 3, 6, 12)),
    *(days * times.DAY for days in (1, 2, 7, 14)),
)
_MONTH_STEPS = (1, 2, 3, 6, *(12 * years for years in (1, 2, 5, 10, 25, 100, 500, 2000)))
_MOST_TICKS = 6
_THINNEST = 0.6
_LATEST = dates.parse("9998-12-31T00:00Z")


@dataclass(frozen=True)
class Tick:
    at: int
    label: str


@dataclass(frozen=True)
class Axis:
    start: int
    end: int
    moment: int  #: the time that was asked about

    def place(self, at: int) -> float:
        return round(100 * min(max((at - self.start) / (self.end - self.start), 0), 1), 2)

    @property
    def ticks(self) -> list[Tick]:
        """Round times, clear of the edges so that their labels fit."""
        return [tick for tick in _ticks(self.start, self.end) if 4 < self.place(tick.at) < 96]


@dataclass(frozen=True)
class Bar:
    span: Span
    x: float
    width: float
    track: int  #: rivals overlap in time, so each gets a line of its own
    is_cut: bool  #: it began before the axis does


@dataclass(frozen=True)
class Row:
    lane: Lane
    bars: Sequence[Bar]

    @property
    def tracks(self) -> int:
        return max(bar.track for bar in self.bars) + 1

    @property
    def holding(self) -> list[Span]:
        return [span for span in self.lane.spans if span.status is Status.CURRENT]


def axis_for(lanes: Sequence[Lane], now: int, asked: int | None) -> Axis:
    """Wide enough for every change. One value that began long ago does not squeeze the rest."""
    moment = now if asked is None else asked
    starts = [span.starts_at for lane in lanes for span in lane.spans]
    changes = [span.starts_at for lane in lanes for span in lane.spans[1:]] or starts
    changes = [at for at in changes if at != times.UNDATED]
    last = max(now, moment, *starts)
    first_change = min(moment, now, *changes)
    start = max(min(moment, now, *starts), first_change - (last - first_change) // 2)
    # In whole minutes, so that a page at rest is not redrawn at every refresh.
    start, last = start - start % _MINUTE, last - last % _MINUTE + _MINUTE
    moment = moment if asked is not None else min(last, now - now % _MINUTE + _MINUTE)
    return Axis(start, last + max((last - start) // 6, 5 * _MINUTE), moment)


def row(lane: Lane, axis: Axis) -> Row:
    bars = []
    free_from: list[float] = []
    for span in lane.spans:
        x = axis.place(span.starts_at)
        right = 100 if span.ends_at is None else axis.place(span.ends_at)
        track = next((i for i, edge in enumerate(free_from) if edge <= x), len(free_from))
        free_from[track : track + 1] = [right]
        bars.append(
            Bar(span, x, round(max(right - x, _THINNEST), 2), track, span.starts_at < axis.start)
        )
    return Row(lane, bars)


def _ticks(start: int, end: int) -> Iterator[Tick]:
    end = min(end, _LATEST)
    first = local(start).replace(tzinfo=None, hour=0, minute=0, second=0, microsecond=0)
    least = (end - start) / _MOST_TICKS
    if step := next((step for step in _SHORT_STEPS if step >= least), None):
        # Stepping on the wall clock keeps ticks at midnight across a change of summer time.
        while (at := dates.from_datetime(first)) < end:
            is_day = step >= times.DAY or not (first.hour or first.minute)
            yield Tick(at, f"{first.day} {first:%b}" if is_day else f"{first:%H:%M}")
            first += timedelta(microseconds=step)
        return
    months = next(months for months in _MONTH_STEPS if months * 30 * times.DAY >= least)
    for month in range(first.year * 12 + first.month, local(end).year * 12 + local(end).month):
        if month % months == 0:
            day = datetime(month // 12, month % 12 + 1, 1)
            yield Tick(dates.from_datetime(day), f"{day:%b}" if month % 12 else str(day.year))
