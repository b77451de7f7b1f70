"""Results as compact text, the one form that every host shows the model as it is."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence

from core.health.review import Review
from core.model.entries import Detail, Entry, Receipt
from core.recall.details import described
from core.recall.items import CUT, item
from core.recall.page import Digest
from core.recall.search.answers import Verdict
from core.recall.search.findings import Findings
from core.text.quoting import as_data, excerpt

#: Characters that Claude Code still shows inline, with some to spare for warnings.
ROOM = 36_000
REVIEW_ITEMS = 20

_EXCERPT = 400
_VERDICTS = {
    Verdict.HIT: "",
    Verdict.WEAK: " Nothing here is a sure match; check before relying on it.",
    Verdict.MISS: " Nothing is saved about this.",
}


def receipt(done: Receipt) -> str:
    return with_warnings(f"{done.action}: {done.summary()}", done.warnings)


def error(cause: Exception) -> str:
    return as_data(str(cause))


def with_warnings(text: str, warnings: Iterable[str]) -> str:
    return "\n".join([text, *(f"Note: {as_data(warning)}" for warning in warnings)])


def digest(result: Digest, *, changes: bool) -> str:
    nothing = "Nothing has changed." if changes else "No memories yet. Save with memory_note."
    if result.omitted:
        nothing = f"{result.omitted} left out: the budget is too small for any."
    return f"{result.text or nothing}\ncursor: {result.since}"


def findings(found: Findings) -> str:
    mode = f"{found.served_by}: {found.degraded}" if found.degraded else found.served_by
    lines = [
        item(hit.entry, text=hit.passage)
        + (f" (replaces {hit.via.short_id}, which matched)" if hit.via else "")
        + (CUT if hit.passage != hit.entry.record.text else "")
        for hit in found.hits
    ]
    lines += [as_data(f"- symbol: {symbol}") for symbol in found.symbols]
    heading = f"{found.verdict} ({mode}).{_VERDICTS[found.verdict]}"
    return "\n".join([heading, *_within_room(lines)])


def details(found: Sequence[Detail], problems: Sequence[str]) -> str:
    blocks = ["\n".join(described(detail)) for detail in found]
    return with_warnings("\n\n".join(_within_room(blocks)), problems[:REVIEW_ITEMS])


def review(waiting: Review) -> str:
    sections = {
        "Disputed (accept the true side, or save a new version)": waiting.disputes,
        "Proposed (accept or reject)": waiting.proposed,
        "May repeat or contradict (supersede one, or mark distinct)": waiting.duplicates,
        "Cited code changed (confirm, or supersede)": [[entry] for entry in waiting.stale],
    }
    lines = []
    for heading, groups in sections.items():
        lines += [f"{heading}:"] if groups else []
        lines += ["\n  versus ".join(map(_brief, group)) for group in groups[:REVIEW_ITEMS]]
        lines += ["More follow once these are settled."] if len(groups) > REVIEW_ITEMS else []
    lines += ["Suggested guards (only the user sets one; tell them):"] if waiting.guards else []
    lines += [as_data(f"- {each.command} ({each.why})") for each in waiting.guards[:REVIEW_ITEMS]]
    return "\n".join(_within_room(lines)) or "Nothing awaits a decision."


def _brief(entry: Entry) -> str:
    return item(entry, text=excerpt(entry.record.text, _EXCERPT))


def _within_room(blocks: Sequence[str]) -> Iterator[str]:
    """Whole blocks, the first whatever its size."""
    used = 0
    for count, block in enumerate(blocks):
        used += len(block) + 2
        if count and used > ROOM:
            yield f"{len(blocks) - count} more did not fit in one result; ask for fewer."
            return
        yield block
