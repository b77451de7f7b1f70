"""What a project's memory shows after an import."""

from core.model import dates
from core.store import lookup


def statuses(memory):
    return {e.record.text: e.status.value for e in reversed(memory.entries(include_all=True))}


def current(memory):
    return sorted(e.record.text for e in memory.entries(include_all=True) if e.is_current)


def entry(memory, words):
    """The latest record whose text has these words."""
    found = [e for e in memory.entries(include_all=True) if words in e.record.text]
    return max(found, key=lambda e: e.seq)


def true_on(memory, date):
    ids = [e.id for e in memory.entries(include_all=True)]
    then = lookup.by_ids(memory.ws, ids, as_of=dates.parse(date, question=True))
    return sorted(e.record.text for e in then if e.is_current)


def disputed(memory):
    return sorted(e.record.text for e in memory.entries() if "disputed" in e.flags)


def counts(report):
    """New, changed, already there, skipped."""
    return report.created, report.updated, report.unchanged, len(report.skips)
