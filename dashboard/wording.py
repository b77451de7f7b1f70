"""Numbers, times and texts as a page shows them. Times are in the user's zone."""

from datetime import datetime

from core.health.views.versions import Overtaken
from core.model import dates, times
from core.model.records import Origin, Provenance
from core.text import wording
from core.text.quoting import printable

_MINUTE = 60 * times.SECOND
_UNDATED = "undated"
_ORIGINS = {
    Origin.AGENT: "the agent",
    Origin.PERSON: "a person",
    Origin.HOOK: "a hook",
    Origin.IMPORT: "an import",
}
#: Where the store's word for a status, a kind, a flag or a decision is not an everyday one.
_EVERYDAY = {
    "proposed": "unconfirmed",
    "superseded": "replaced",
    "evicted": "set aside",
    "rejected": "dismissed",
    "elsewhere": "on another branch",
    "episode": "message",
    "session": "session note",
    "stale": "code changed",
    "possible_duplicate": "possible duplicate",
    "cycle": "circular history",
    "anchors": "the code it cites",
    "next": "next steps",
    "accept": "kept",
    "reject": "dismissed",
    "lapse": "dropped",
    "pin": "pinned",
    "unpin": "unpinned",
    "confirm": "marked as still true",
    "distinct": "kept beside another",
    "forget": "forgotten",
    "evict": "set aside",
    "restore": "restored",
    "purge": "erased",
    "guard": "guards changed",
}


def everyday(word: str) -> str:
    return _EVERYDAY.get(word, str(word))


def fate(overtaken: Overtaken) -> str:
    entry, latest = overtaken.entry, overtaken.latest
    if latest and latest.id == entry.id:
        return "This memory's shared file was edited after you opened it."
    if latest:
        return "A newer version of this memory has been saved."
    gone = "replaced, and then withdrawn" if entry.state.successors else everyday(entry.status)
    return f"This memory is now {'erased' if entry.purged else gone}."


def number(value: float) -> str:
    return f"{round(value):,}"


def percent(part: float, whole: float) -> str:
    """Never rounded to none or all when it is neither."""
    share = round(100 * part / whole) if whole else 0
    if 0 < part < whole and share in (0, 100):
        return "under 1%" if share == 0 else "over 99%"
    return f"{share}%"


def local(moment: int) -> datetime:
    try:
        return dates.to_datetime(moment).astimezone()
    except OSError:  # Windows knows no zone before 1970
        return dates.to_datetime(moment)


def day_and_month(moment: int) -> str:
    when = local(moment)
    return f"{when.day} {when:%b}"


def date(moment: int) -> str:
    return _UNDATED if moment == times.UNDATED else f"{day_and_month(moment)} {local(moment).year}"


def date_and_time(moment: int) -> str:
    return _UNDATED if moment == times.UNDATED else f"{date(moment)}, {local(moment):%H:%M %Z}"


def ago(moment: int, now: int | None = None) -> str:
    """How long ago, or the date when that is over two weeks ago or still to come."""
    age = (times.now() if now is None else now) - moment
    return wording.ago(age) if -_MINUTE < age < 14 * times.DAY else date(moment)


def line(text: str, width: int) -> str:
    return wording.cut(" ".join(printable(text[: width * 4]).split()), width)


def author(who: Provenance) -> str:
    if who.origin is Origin.PERSON and who.author:
        return wording.cut(who.author, 40)
    return _ORIGINS[who.origin] + (f" ({wording.cut(who.author, 40)})" if who.author else "")
