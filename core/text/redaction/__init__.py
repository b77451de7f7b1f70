"""Take secrets out of text before it is stored.

Every write passes through here, hooks included. So each pattern, and each module that few texts
need, sits behind a substring check, and nothing can take more than linear time.

Nothing is kept of a secret, not even a hash. So a note that held one is a new version each time it
is written, and an import cannot tell that a row's secret alone has changed. A password that is a
plain word is recognised only where it is assigned, or ends a clause such as "the password is".
"""

from __future__ import annotations

from enum import Enum
from functools import lru_cache

from ...model.limits import storable
from ...model.value import Value
from . import names, shapes
from .spans import MARK, SHORTEST_TOKEN, Span
from .values import looks_random

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import Any, TypeVar

    from ...model.drafts import Draft

    T = TypeVar("T")


__all__ = [
    "MARK",
    "notice",
    "public_items",
    "redact",
    "scrubbed",
    "scrubbed_draft",
    "without_private",
]

_PRIVATE = "private text"
#: Every token has a long run of letters, digits, "_" and "-". This table makes each an "a".
_RUNS = bytes.maketrans(b"bcdefghijklmnopqrstuvwxyz0123456789_-", b"a" * 37)
_LONG_RUN = b"a" * (SHORTEST_TOKEN - 1)
#: Signs of a command that takes a secret without any flag.
_IN_COMMANDS = (
    "chpasswd", " login ", " unseal ", "secret ", "secrets ", " config ", "mc alias ", "wpa_",
    "-cli ", " env add ", "cloudflared ",
)  # fmt: skip
#: Of the secrets in one text, so many are also looked for where no name gives them away.
_MOST_REPEATED = 32

# Removing one secret can bring a name next to another. Each pass leaves fewer, and two suffice
# for real text; the limit keeps contrived text linear.
_PASSES = 4


def redact(text: str) -> tuple[str, list[str]]:
    """The text with each secret replaced by a mark, and the kinds of secret that were found."""
    return _redact(text, [])


def _redact(text: str, removed: list[str]) -> tuple[str, list[str]]:
    """Also adds the secrets themselves to `removed`."""
    if len(text) < SHORTEST_TOKEN and text.isalnum():  # most tags, names and branches
        return text, []
    public = without_private(text)
    kinds: dict[str, None] = {} if public == text else {_PRIVATE: None}
    text = public
    for _ in range(_PASSES):
        # Unlike str.lower(), this keeps every character at its index.
        lowered = text.encode("ascii", "replace").lower().decode("ascii")
        spans = list(_spans(text, lowered))
        if not spans:
            break
        pieces, position = [], 0
        for start, end, kind in sorted(spans, key=lambda span: span[0]):
            if start >= position:
                pieces += [text[position:start], MARK]
                kinds[kind] = None
                removed.append(text[start:end])
            position = max(position, end)
        text = _without("".join(pieces) + text[position:], removed)
    return text, list(kinds)


def _without(text: str, secrets: list[str]) -> str:
    """Without these secrets, except those that could as well be ordinary words."""
    for secret in secrets[:_MOST_REPEATED]:
        if secret in text and looks_random(secret, 8):
            text = text.replace(secret, MARK)
    return text


def without_private(text: str) -> str:
    """The text with a mark for what is in <private> tags. Call it before the text is cut up."""
    if "<" not in text or "private" not in text.lower():
        return text
    from . import private

    return private.hidden(text)


def public_items(items: tuple[str, ...], found: list[str]) -> tuple[str, ...]:
    """Less private text that was split at its commas, whose middle pieces bear no sign of it."""
    joined = "\n".join(items)
    if (public := without_private(joined)) == joined:
        return items
    found.append(_PRIVATE)
    return tuple(dict.fromkeys(public.split("\n")))


def _spans(text: str, lowered: str) -> Iterator[Span]:
    if _LONG_RUN in lowered.encode().translate(_RUNS) or "PRIVATE KEY" in text:
        from . import tokens

        yield from tokens.find(text)
    yield from shapes.find(text, lowered)
    if " -" in text or any(map(lowered.__contains__, _IN_COMMANDS)):
        from . import commands

        yield from commands.find(text, lowered)
    found = list(names.find(text, lowered))
    if found or ("login" in lowered or "log in " in lowered or "sign in " in lowered):
        from . import named

        yield from named.find(text, lowered, found)


def _as_setting(name: str) -> str:
    return "_".join(name.split()) + ": "


def _labelled(label: str, value: str, removed: list[str]) -> tuple[str, list[str]]:
    """Redact a value that is stored apart from its name, as if it followed `label`."""
    clean, kinds = _redact(label + value, removed)
    return (clean[len(label) :], kinds) if clean.startswith(label) else _redact(value, removed)


_LONGEST_NAME = 64
#: Fields that hold only ids and hashes of our own making.
_OWN = frozenset({"id", "saw", "supersedes", "revision", "target", "fingerprint", "hashes"})


class Redacted(str):
    """Text from `scrubbed`, which need not be searched again. Any edit gives a plain str."""

    __slots__ = ()


def scrubbed(value: T, found: list[str]) -> T:
    """`value` with secrets redacted at any depth. Their kinds are added to `found`."""
    clean: Any = value
    if type(value) is str:  # an enum needs no look, and `Redacted` text has had one
        if len(clean) > _LONGEST_NAME or not _is_harmless(clean):
            clean, kinds = redact(storable(clean))
            found += kinds
    elif isinstance(value, Value):
        fields = _scrubbed_fields(value.__dict__, found)
        clean = value.replace(**fields) if fields else value
    elif isinstance(value, dict):
        clean = value | _scrubbed_fields(value, found)
    elif isinstance(value, tuple | list):
        clean = type(value)([scrubbed(item, found) for item in value])
    elif hasattr(value, "__dataclass_fields__"):
        import dataclasses  # whoever made the value has loaded it already

        held = {field.name: getattr(value, field.name) for field in dataclasses.fields(clean)}
        clean = dataclasses.replace(clean, **_scrubbed_fields(held, found))
    return clean  # type: ignore[no-any-return]


def _scrubbed_fields(fields: dict[str, Any], found: list[str]) -> dict[str, Any]:
    """Those that come out different."""
    return {
        name: clean
        for name, item in fields.items()
        if item and name not in _OWN and not isinstance(item, (int, Enum, Redacted))
        if (clean := scrubbed(item, found)) != item
    }


@lru_cache(maxsize=256)
def _is_harmless(name: str) -> bool:
    """The same author, branch and source are in thousands of records."""
    return redact(storable(name)) == (name, [])


def scrubbed_draft(draft: Draft, found: list[str]) -> Draft:
    """Also catches a secret whose name is in another field, or that another field repeats."""
    tags = draft.tags and public_items(draft.tags, found)
    draft = draft.replace(tags=tags, anchors=public_items(draft.anchors, found))
    text, triple, removed = draft.text, draft.triple, list[str]()
    if triple:
        label = _as_setting(f"{triple.subject} {triple.relation}")
        clean, kinds = _labelled(label, triple.object, removed)
        text, triple = text.replace(triple.object, clean), triple.replace(object=clean)
        found += kinds
    labels = [_as_setting(draft.key)] if draft.key else []
    if text.split(None, 1)[1:]:
        labels += [f"{draft.title.rstrip(':.?')} - "] if draft.title else []
    else:  # A lone word is a value even if it is a plain one, and a tag can be its name too.
        names = (draft.title, *(draft.tags or ())[:_MOST_REPEATED])
        labels += [f"{name.rstrip(':.?')} is " for name in names if name]
    for label in labels or [""]:
        text, kinds = _labelled(label, text, removed)
        found += kinds
    if removed:
        text = _without(text, removed)
        key, title = (name and _without(name, removed) for name in (draft.key, draft.title))
        tags = draft.tags and tuple(_without(tag, removed) for tag in draft.tags)
        draft = draft.replace(key=key, title=title, tags=tags)
    return scrubbed(draft.replace(text=text, triple=triple), found)


def notice(found: list[str]) -> list[str]:
    """What to tell the writer, if anything was redacted."""
    kinds = ", ".join(dict.fromkeys(found))
    return [f"Redacted what looked like a secret ({kinds}); it was not stored."] if found else []
