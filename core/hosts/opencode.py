"""OpenCode, whose hooks are a JavaScript plugin."""

from __future__ import annotations

from .fields import string, text_in, worked
from .host import Host
from .items import PERSON, SCRIPT, Prompt, Remark, Result, Summary, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from .fields import Json, Raw
    from .host import Environ, Payload
    from .items import Item


_REFUSAL = (
    "The user rejected permission to use this specific tool call with the following feedback: "
)


class OpenCode(Host):
    name, title = "opencode", "OpenCode"
    settings_folder = ("XDG_CONFIG_HOME", ".config", "opencode")
    events: Mapping[str, str] = {name: "" for name in Host.events if name != "session-end"}
    hook_files = (".opencode/plugins/backstory.js", "~/plugins/backstory.js")
    hook_mark = '"{}"'
    instructions = ("AGENTS.md|CLAUDE.md|CONTEXT.md",)
    past_transcripts = ("opencode.db",)

    def edits_mark(self) -> str:
        return "EDIT_TOOLS"

    def outcome(self, raw: Raw) -> tuple[bool | None, str] | None:
        ok = worked(raw.get("exit_code"))
        return None if ok is None else (ok, text_in(raw, "tool_response") or "")

    def read(self, event: str, raw: Raw, environ: Environ) -> Payload | None:
        """The plugin passes on a tool's error as a prompt, since a refusal's words are in it."""
        if error := text_in(raw, "tool_error"):
            if not (words := _refused_with(error)):
                return None
            raw = {**raw, "prompt": words}
        return super().read(event, raw, environ)

    def driven_by(self, raw: Raw, environ: Environ) -> str:
        return SCRIPT if raw.get("attended") is False else PERSON

    def past_folder(self, environ: Environ) -> str:
        return f"{environ.get('XDG_DATA_HOME') or '~/.local/share'}/opencode"

    def items(self, line: Json) -> Iterator[Item]:
        """`line` is a part of a message, as `opencode_sessions.transcript` writes it out."""
        at = line["at"] * 1000
        if line["type"] == "tool":
            state = line["state"]
            given, code = state.get("input") or {}, (state.get("metadata") or {}).get("exit")
            command = given.get("command") if line["tool"] == "bash" else None
            edited = given.get("filePath") if line["tool"] in ("edit", "write") else None
            yield (made := call(line["callID"], command, edited))
            ok = (not command or worked(code)) if state["status"] == "completed" else None
            yield Result(made.id, ok, str(state.get("output") or ""))
            if words := _refused_with(string(state.get("error")) or ""):
                yield Prompt(words, at, refusing=True)
        elif not line.get("synthetic") and (text := string(line["text"])):
            if line["role"] != "user":
                yield Summary(text, at) if line["summary"] else Remark(text, at)
            else:  # `opencode run` puts its argument in quotes
                is_quoted = text[0] == text[-1] == '"' and text.count('"') == 2
                yield Prompt(text[1:-1] if is_quoted else text, at, scripted=bool(line.get("run")))


HOST = OpenCode()


def _refused_with(error: str) -> str | None:
    before, found, words = error.partition(_REFUSAL)
    return words if found and before in ("", "Error: ") else None
