"""Claude Code."""

from __future__ import annotations

import os

from .fields import fields_in, string, text_in, text_of, time_of, worked
from .host import Host, session_in
from .items import PERSON, SCRIPT, Prompt, Remark, Reply, Result, Summary, UnknownLine, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping

    from .fields import Json, Raw
    from .host import Environ
    from .items import Item


# Several of these repeat prompts, so lines are chosen by type and never by role.
_BOOKKEEPING = (
    "api-request", "queue-operation", "last-prompt", "call-started", "tools-used", "cost-state",
    "mode", "permission-mode", "file-history", "atis-latch", "system", "summary", "progress",
    "custom-title", "ai-title", "agent-", "tag", "pr-link", "worktree-state",
)  # fmt: skip

_EDITORS = ("Edit", "MultiEdit", "Write", "NotebookEdit")
_SHELLS = ("Bash", "PowerShell")
_NOT_ENDED = (
    "Command running in background", "Command did not complete", "Command timed out",
    "Command was manually backgrounded", "Command was moved to the background", "Command killed",
    "Command was aborted", "[Request interrupted",
)  # fmt: skip
#: Older clients mark a refusal by these words alone.
_NOT_RUN = (
    "The user doesn't want", "Permission ", "<tool_use_error>", "PreToolUse:",
    "This command requires approval", "This Bash command contains multiple operations",
    "Claude requested permissions",
)  # fmt: skip
_REFUSALS = ("The user doesn't want to proceed", "Permission for this tool use was denied")
#: Fields of a shell's response that mean it was cut short, goes on, or only found no match.
_NO_VERDICT = ("interrupted", "backgroundTaskId", "timedOutAfterMs", "returnCodeInterpretation")

_SESSION_VARIABLE = "CLAUDE_CODE_SESSION_ID"
_GEMINI_EVENTS = ("BeforeAgent", "AfterAgent", "BeforeTool", "AfterTool", "PreCompress")


class Claude(Host):
    name, title, aliases = "claude", "Claude Code", ("claude-code",)
    settings_folder = ("CLAUDE_CONFIG_DIR", ".claude")
    has_local_files = True
    git_bash_variable = "CLAUDE_CODE_GIT_BASH_PATH"
    # Named, or installing Git later would hand the string to bash, whose syntax error exits 2.
    powershell_fields: Mapping[str, str] = {"shell": "powershell"}
    events: Mapping[str, str] = {**Host.events, "after-command": "PostToolUse PostToolUseFailure"}
    # The others are rare, and at a session's start and end there may be no server.
    carried = ("prompt", "file-touch", "before-command", "after-command", "stop")
    hook_files = (".claude/settings.local.json", ".claude/settings.json", "~/settings.json")
    tools: Mapping[str, str] = {
        "file-touch": "Read|Edit|MultiEdit|Write|NotebookEdit",
        "before-command": "|".join((*_SHELLS, *_EDITORS)),
        "after-command": "Bash|PowerShell",
    }
    context_limit = 10_000  # it swaps anything longer for a file's path
    instructions = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md", ".claude/rules/")
    follows_imports = True
    has_transcripts = True
    past_transcripts = ("projects/*/*.jsonl",)
    noise = tuple(f'{{"type":"{kind}'.encode() for kind in _BOOKKEEPING)

    def caller(self, raw: Raw, environ: Environ) -> str:
        """Other hosts also run the hooks in Claude Code's settings.

        The payload decides, because a client started from inside another inherits its variables.
        """
        if "cursor_version" in raw:
            return "cursor"
        if "timestamp" in raw:
            in_gemini = _is_in(raw, environ, "GEMINI_SESSION_ID")
            if in_gemini or raw.get("hook_event_name") in _GEMINI_EVENTS:
                return "gemini"
            return self.name if _is_in(raw, environ, _SESSION_VARIABLE) else "copilot"
        transcript = os.path.basename(text_in(raw, "transcript_path") or "")
        return "codex" if transcript.startswith("rollout-") else self.name

    def outcome(self, raw: Raw) -> tuple[bool | None, str] | None:
        response = fields_in(raw, "tool_response")
        if raw.get("is_interrupt") or any(map(response.get, _NO_VERDICT)):
            return None
        if error := text_in(raw, "error"):
            return (False, error) if _ran_and_failed(error) else None
        return True, "\n".join(text_in(response, name) or "" for name in ("stdout", "stderr"))

    def driven_by(self, raw: Raw, environ: Environ) -> str:
        if environ.get(_SESSION_VARIABLE) and not _is_in(raw, environ, _SESSION_VARIABLE):
            return PERSON  # the variables are those of a client further out
        if attended := environ.get("CLAUDE_CODE_SESSION_ATTENDED"):
            return SCRIPT if attended == "0" else PERSON
        return SCRIPT if environ.get("CLAUDE_CODE_ENTRYPOINT", "").startswith("sdk") else PERSON

    def start_dir(self, raw: Raw, environ: Environ) -> str | None:
        own = _is_in(raw, environ, _SESSION_VARIABLE)
        return (environ.get("CLAUDE_PROJECT_DIR") or None) if own else None

    def wiring_notice(self, main_root: str, environ: Environ) -> str | None:
        from .claude_state import lost_tools

        return lost_tools(main_root, environ)

    def tool_session(self, meta: Raw, environ: Environ) -> str | None:
        return environ.get(_SESSION_VARIABLE)

    def items(self, line: Json) -> Iterator[Item]:
        kind = line["type"]
        if line.get("isSidechain") or kind.startswith(_BOOKKEEPING):
            return
        if kind == "user":
            yield from _from_user(line)
        elif kind == "assistant":
            yield from _from_agent(line)
        elif kind == "attachment":
            attachment = line["attachment"]
            queued = attachment["type"] == "queued_command"
            if queued and attachment.get("commandMode", "prompt") == "prompt":
                text = text_of(attachment["prompt"])
                if _is_persons(attachment, text):
                    yield _prompt(text, line)
        else:
            raise UnknownLine

    def origin(self, line: Json) -> tuple[object, object]:
        # A fork's lines keep the id of the session that they were copied from.
        return line.get("cwd"), None


HOST = Claude()


def _is_in(raw: Raw, environ: Environ, variable: str) -> bool:
    session = session_in(raw)
    return session is not None and environ.get(variable) == session


def _place(line: Json) -> tuple[int | None, str | None]:
    return time_of(line), string(line.get("gitBranch"))


def _prompt(text: str, line: Json, *, refusing: bool = False) -> Prompt:
    # An editor's extension also sends its prompts through the SDK, but has its own entry point.
    entry = line.get("entrypoint") or line.get("promptSource") or ""
    return Prompt(text, *_place(line), refusing=refusing, scripted=entry.startswith("sdk"))


def _is_persons(line: Json, text: str) -> bool:
    """The client marks a chat channel's message as not typed. `typed_text` looks at its sender."""
    origin = (line.get("origin") or {}).get("kind", "human")
    if origin == "channel" or (origin == "human" and text.startswith("<channel ")):
        return True
    return origin == "human" and not line.get("isMeta") and line.get("promptSource") != "system"


def _ran_and_failed(error: str) -> bool:
    first, _, rest = error.partition("\n")
    if first.startswith("Exit code "):
        return worked(first.rpartition(" ")[2]) is False and not rest.startswith(_NOT_ENDED)
    return not error.startswith(_NOT_RUN + _NOT_ENDED)


def _from_result(block: Json, line: Json) -> Iterator[Item]:
    identifier, output = str(block.get("tool_use_id")), text_of(block.get("content"))
    if not block.get("is_error"):
        response = fields_in(line, "toolUseResult")
        ended = not (any(map(response.get, _NO_VERDICT)) or output.startswith(_NOT_ENDED))
        yield Result(identifier, ended or None, output)
        return
    decision = fields_in(line, "permissionDecision").get("decision")
    refused = decision == "reject" or line.get("toolDenialKind")
    yield Result(identifier, False if _ran_and_failed(output) and not refused else None, output)
    # A tool that was allowed to run could have written these words itself.
    if decision != "accept" and output.startswith(_REFUSALS):
        preamble, _, words = output.partition("\n")
        if preamble.endswith("he user said:"):
            words = words.partition("\n\nNote: The user's next message")[0]
            yield _prompt(words, line, refusing=True)


def _from_user(line: Json) -> Iterator[Item]:
    content = line["message"]["content"]
    blocks = content if isinstance(content, list) else ()
    if results := [block for block in blocks if block.get("type") == "tool_result"]:
        for block in results:
            yield from _from_result(block, line)
    elif line.get("isCompactSummary"):
        text = text_of(content)
        body = text.partition("\nSummary:")[2] or text
        yield Summary(body.partition("\n\nIf you need specific details")[0], *_place(line))
    elif _is_persons(line, text := text_of(content)):
        yield _prompt(text, line)


def _from_agent(line: Json) -> Iterator[Item]:
    message = line["message"]
    if line.get("isApiErrorMessage") or message.get("model") == "<synthetic>":
        return
    content, stop = message["content"], message.get("stop_reason")
    if stop != "tool_use" and (text := text_of(content)):
        yield (Reply if stop else Remark)(text, *_place(line))
    for block in content if isinstance(content, list) else ():
        if block.get("type") == "tool_use":
            name, given = block["name"], block.get("input") or {}
            command = given.get("command") if name in _SHELLS else None
            path = given.get("file_path", given.get("notebook_path")) if name in _EDITORS else None
            yield call(block.get("id"), command, path)
