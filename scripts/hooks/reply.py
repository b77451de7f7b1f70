"""What a hook has to say."""

from __future__ import annotations

from core import hosts
from core.model.value import Value
from core.text.quoting import as_data, utf16_length

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.hosts.host import Payload
    from core.project.location import Project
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

    def worded(self, event: str, payload: Payload, project: Project) -> str:
        """As the host that sent `payload` reads it."""
        host, notice = hosts.load(payload.host), self.notice
        if self.refusal:
            return host.refusal(payload, self.refusal)
        if host.shows_lines(event) and (notice or self.line or self.failure):
            from core.health import notices

            failed = notices.failure_line(project, payload.session, event) if self.failure else None
            notice = _lines(self.line, notice, failed) if notices.announces(project) else None
        context = self.context
        if self.must_tell and host.shows_lines(event):
            notice = _lines(self.must_tell, notice)
        elif self.must_tell:
            context = _lines(context, f"Tell the user: {as_data(self.must_tell)}")
        return host.answer(event, payload, context, notice)


def warnings_of(ws: Workspace) -> list[str]:
    return [f"Backstory: {warning}" for warning in list(dict.fromkeys(ws.warnings))[:_WARNINGS]]


def with_notices(context: str, notices: Iterable[str | None]) -> Reply:
    """Notices go to both: the model should know when its memory is incomplete."""
    notice = "\n".join(as_data(notice) for notice in notices if notice)[: NOTICE_ROOM - 1]
    if utf16_length(notice) >= NOTICE_ROOM:
        notice = notice[: NOTICE_ROOM // 2 - 1]
    return Reply(_lines(context, notice), notice)


def _lines(*parts: str | None) -> str:
    return "\n".join(filter(None, parts))
