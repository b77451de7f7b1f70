"""Every hook event. The runner, `init`, `doctor`, the plugin and the docs' test read this table."""

from __future__ import annotations

from ..model.value import Value


class HookEvent(Value):
    name: str
    handler: str  #: the module of the hook front end whose `handle` does the work
    deadline: float = 4.0  #: seconds after which it stops itself
    timeout: int = 8  #: seconds that the host is told to wait, which allows for a slow start
    #: Which earlier events its answer must see: "all", those before this "turn", or "none".
    sees: str = "turn"
    #: Every wiring that fires must answer, since a host may heed any one of them.
    unanimous: bool = False


EVENTS = {
    event.name: event
    for event in (
        HookEvent("session-start", "session_start", sees="all"),
        HookEvent("prompt", "prompt"),
        HookEvent("file-touch", "file_touch"),
        HookEvent("before-command", "before_command", unanimous=True),
        HookEvent("after-command", "after_command"),
        HookEvent("subagent-start", "subagent_start", sees="all"),
        HookEvent("pre-compact", "pre_compact", sees="none"),
        HookEvent("post-compact", "post_compact", sees="none"),
        HookEvent("stop", "stop", sees="none"),
        # Hosts allow it 1.5 s.
        HookEvent("session-end", "session_end", deadline=1.2, timeout=3, sees="none"),
    )
}
