"""Looking for the secret beside each name. Cheap tests come first, and most mentions fail them."""

from __future__ import annotations

from . import listed, spoken
from .names import Name
from .spans import Span
from .values import is_commit

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator

_FIELDS = (
    "value:", "value=", 'value"', "value'", "value =", "value>", "-value", "default =", "default=",
    "<string>", "-string", "-body",
)  # fmt: skip
_ASSIGNING = ("=", ">", "?=", "[", "string =")
#: What leads from a name to a string: another argument, a fallback, a field to fill, or a list.
_LEADS = ("(", ",", "||", "??", "or ", ".fill(", ".type(", "= [", ": [")


def find(text: str, lowered: str, names: list[Name]) -> Iterator[Span]:
    # What lies in a secret or a table that has been read is not read again, which keeps it linear.
    secret_end = table_end = 0
    names.sort(key=lambda name: name.end)
    starts = {name.start for name in names}
    for name in names:
        if name.end <= secret_end or name.end in starts:
            continue
        after = lowered[name.end : name.end + 96]
        if _may_be_assigned(name, text[name.end : name.end + 96]):
            from . import assigned

            if span := assigned.find(text, name):
                yield from _unless_commit(text, name, span)
                secret_end = span[1]
                continue
        for span in (*spoken.find(text, name), *listed.below(text, name)):
            yield from _unless_commit(text, name, span)
            secret_end = max(secret_end, span[1])
        if _may_follow_its_value(lowered[max(0, name.start - 400) : name.start]):
            from . import paired

            yield from paired.field_before(text, name)
        if form := _pairing(after):
            from . import paired

            yield from paired.FORMS[form](text, name)
        if name.end > table_end and _may_head_a_column(lowered, name, after):
            from . import tables

            spans, table_end = tables.read(text, name, names)
            yield from spans
    yield from spoken.logins(text, lowered)


def _unless_commit(text: str, name: Name, span: Span) -> list[Span]:
    return [] if is_commit(text, name, span[0], span[1]) else [span]


def _may_be_assigned(name: Name, after: str) -> bool:
    rest = after.lstrip("\\\"'`]* \t")
    if rest.startswith((":", "\uff1a")):
        value, *more = rest[1:].partition("\n")[0].lstrip("* ").split(None, 2) or [""]
        is_word = value.isalpha() and value[1:].islower() and len(value) <= 15
        return bool(value) and (name.is_password or not is_word or more[:1] == ["="])
    return rest.startswith(_ASSIGNING) or (name.text.startswith("-") and after.startswith(" "))


def _may_follow_its_value(before: str) -> bool:
    return "value" in before and before.rstrip("\"' :=").endswith(("name", "key"))


def _pairing(after: str) -> str | None:
    if after.startswith((")", ",")) and ") values" in after:
        return "row"
    is_prose = after[:1] == " " and after[1:2].isalpha()
    if not is_prose and any(map(after.__contains__, _FIELDS)):
        return "field"
    rest = after.lstrip("\"']) ")
    is_call = any(
        rest.startswith(lead) and rest[len(lead) :].lstrip().startswith(("'", '"'))
        for lead in _LEADS
    )
    return "argument" if is_call else None


def _may_head_a_column(lowered: str, name: Name, after: str) -> bool:
    rest = after.lstrip('"*`')
    if rest.startswith(("|", " |", "\t", "  ")):
        return True
    if rest.startswith((",", ";")):
        return rest[1:2] != " "
    before = lowered[max(0, name.start - 24) : name.start]
    return rest.startswith(("\n", "\r")) and any(map(before.__contains__, (",", ";", "\t", "  ")))
