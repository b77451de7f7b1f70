"""A request to remember something, and the checks it passes before the store is touched."""

from __future__ import annotations

from . import limits
from .errors import BadInput, quoted
from .guards import Guard, checked_patterns
from .records import SESSION_KINDS, Kind, Triple
from .value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable


class Draft(Value):
    """What is left as None is taken from the version it replaces, or else is the default."""

    text: str = ""  #: may be empty for a fact, which then reads as its triple
    kind: Kind | None = None
    key: str | None = None
    title: str | None = None
    tags: tuple[str, ...] | None = None
    importance: int | None = None
    triple: Triple | None = None
    multi: bool = False
    at: int | None = None  #: when it became true, if not now
    next: str | None = None
    supersedes: tuple[str, ...] = ()  #: ids, or unique prefixes of them
    anchors: tuple[str, ...] = ()  #: "path" or "path::Symbol"
    infer_anchors: bool = True  #: from the paths that the text names, when none are given
    pin: bool = False
    append: bool = False
    share: bool | None = None
    guards: tuple[Guard, ...] = ()  #: added to those that it takes from what it replaces
    personal: bool = False  #: for the person's own store, which all their projects read


def kind_named(name: str) -> Kind:
    """A kind, in any case and in the plural too."""
    spelled = name.strip().lower()
    for kind in Kind:
        if spelled in (kind.value, kind.value + "s"):
            return kind
    raise BadInput(f"There is no kind {quoted(name)}. Use one of: {', '.join(Kind)}.")


def tags_from(given: Iterable[str]) -> tuple[str, ...]:
    """Tags from a list whose items may themselves be separated by commas."""
    tags = [tag for item in given for tag in item.split(",") if tag.strip()]
    limits.few_enough("tags", tags)
    names = [_name("tag", tag) or "" for tag in tags]
    # Redaction has yet to pair each <private> with its end, so none may go as a repeat.
    return tuple(names if any("<" in name for name in names) else dict.fromkeys(names))


def guards_from(patterns: Iterable[str], *, enforce: bool) -> tuple[Guard, ...]:
    guards = tuple(Guard(pattern, enforce) for pattern in checked_patterns(patterns))
    if enforce and not guards:
        raise BadInput("There is no guard to enforce. Give a pattern, such as 'npm install*'.")
    return guards


def checked(draft: Draft) -> Draft:
    """The draft with its text tidied, or BadInput saying what to correct."""
    limits.few_enough("ids to supersede", draft.supersedes)
    limits.few_enough("anchors", draft.anchors)
    draft = draft.replace(
        text=limits.within("text", draft.text, limits.TEXT),
        key=_name("key", draft.key),
        title=_name("title", draft.title),
        tags=None if draft.tags is None else tags_from(draft.tags),
        triple=draft.triple and _whole(draft.triple),
        next=limits.within("next step", draft.next or "", limits.REMARK) or None,
        anchors=tuple(limits.within("anchor", spec, limits.NAME) for spec in draft.anchors),
    )
    if not draft.text and not draft.triple:
        raise BadInput("The text is empty. Say what should be remembered.")
    if draft.importance is not None and not 1 <= draft.importance <= 5:
        raise BadInput(f"Importance runs from 1 to 5, so {quoted(draft.importance)} will not do.")
    if draft.append and not draft.key:
        raise BadInput("Appending needs a key, to say which note to add to.")
    if draft.multi and not draft.triple:
        raise BadInput("Only a fact with a subject, relation and object can be multi-valued.")
    if draft.guards and draft.kind in SESSION_KINDS:
        raise BadInput("Session notes and episodes carry no guard. Save it as another kind.")
    if draft.share and draft.kind in SESSION_KINDS:
        raise BadInput("Session notes and episodes are never shared. Save it as another kind.")
    return draft


def _name(field: str, text: str | None) -> str | None:
    return " ".join(limits.within(field, text or "", limits.NAME).split()) or None


def _whole(triple: Triple) -> Triple:
    parts = {field: _name(field, text) or "" for field, text in triple.as_dict().items()}
    if missing := [field for field, text in parts.items() if not text]:
        raise BadInput(f"The fact's {missing[0]} is empty. Give a subject, relation and object.")
    return Triple(**parts)
