"""What a hook has to say."""

from __future__ import annotations

from core.model.value import Value
from core.text.quoting import as_data, utf16_length

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.store.workspace import Workspace

#: UTF-16 units that notices may take beside a digest.
NOTICE_ROOM = 1_000
_WARNINGS = 3


class Reply(Value):
    context: str | None = None  #: for the model
    notice: str | None = None  #: for the person
    line: str | None = None  #: for the person alone, so it is dropped where they cannot see it
    must_tell: str | None = None  #: for the person, whatever the settings and the host
    refusal: str | None = None  #: why the command that is about to run must not
    failure: Exception | None = None  #: of work that the answer does not depend on


def warnings_of(ws: Workspace) -> list[str]:
    return [f"Backstory: {warning}" for warning in list(dict.fromkeys(ws.warnings))[:_WARNINGS]]


def with_notices(context: str, notices: Iterable[str | None]) -> Reply:
    """Notices go to both: the model should know when its memory is incomplete."""
    notice = "\n".join(as_data(notice) for notice in notices if notice)[: NOTICE_ROOM - 1]
    if utf16_length(notice) >= NOTICE_ROOM:
        notice = notice[: NOTICE_ROOM // 2 - 1]
    return Reply("\n".join(filter(None, (context, notice))), notice)
