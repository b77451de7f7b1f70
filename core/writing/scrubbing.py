"""Redacting every text in a value, so that a new field cannot be overlooked."""

from __future__ import annotations

from core.capture.redaction import redact, redact_value
from core.limits import storable
from core.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, TypeVar

    from core.writing.drafts import Draft

    T = TypeVar("T")

#: Fields that hold only ids and hashes of our own making.
_OWN = frozenset({"id", "saw", "supersedes", "revision", "target", "fingerprint", "hashes"})


def scrubbed(value: T, found: list[str]) -> T:
    """`value` with secrets redacted at any depth. Their kinds are added to `found`."""
    clean: Any = value
    if type(value) is str:
        clean, kinds = redact(storable(clean))
        found += kinds
    elif isinstance(value, Value):
        fields = scrubbed(value.__dict__, found)
        clean = value if fields == value.__dict__ else value.replace(**fields)
    elif isinstance(value, dict):
        clean = {
            name: scrubbed(item, found) if item and name not in _OWN else item
            for name, item in value.items()
        }
    elif isinstance(value, tuple | list):
        clean = type(value)(scrubbed(item, found) for item in value)
    return clean  # type: ignore[no-any-return]


def scrubbed_draft(draft: Draft, found: list[str]) -> Draft:
    """Also catches a secret whose name is in another field: a key, or a subject and relation."""
    text, triple = draft.text, draft.triple
    if triple:
        clean, kinds = redact_value(f"{triple.subject} {triple.relation}", triple.object)
        text, triple = text.replace(triple.object, clean), triple.replace(object=clean)
        found += kinds
    if draft.key:
        text, kinds = redact_value(draft.key, text)
        found += kinds
    return scrubbed(draft.replace(text=text, triple=triple), found)


def notice(found: list[str]) -> list[str]:
    """What to tell the writer, if anything was redacted."""
    kinds = ", ".join(dict.fromkeys(found))
    return [f"Redacted what looked like a secret ({kinds}); it was not stored."] if found else []
