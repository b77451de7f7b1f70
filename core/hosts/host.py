"""What Backstory must know of an agent host. The defaults are what most hosts do."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from ..model.limits import storable
from ..model.value import Value
from ..project.files import read_small
from ..text.quoting import utf16_length
from .fields import text_in
from .items import AGENT, PERSON, UnknownLine

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterable, Iterator, Mapping
    from pathlib import Path
    from typing import BinaryIO

    from .fields import Json, Raw
    from .items import Item

    Environ = Mapping[str, str]


_FAILED = "PostToolUseFailure"
_AFTER_TOOLS = ("file-touch", "after-command")
_MOST_TOUCHED = 20
_SOURCES = ("startup", "resume", "compact", "clear", "fork")


class Payload(Value):
    host: str
    session: str | None = None
    cwd: str | None = None
    transcript: str | None = None
    #: When the host fired this, as it wrote it, if its transcript may not have got that far yet.
    ahead_since: str | None = None
    #: Why a session starts: startup, resume, compact, clear or fork.
    source: str | None = None
    prompt: str | None = None
    reply: str | None = None
    summary: str | None = None
    #: The subagent this is about. It has a context of its own but its parent's session.
    agent: str | None = None
    #: The files that a tool read, changed or is about to change. Absolute, given a `cwd`.
    paths: tuple[str, ...] = ()
    lines: range | None = None  #: those that a tool read, counted from 1, if it read only a part
    edited: bool = False  #: the tool changed `paths`, or is about to
    change: str = ""  #: a checksum that tells an edit which is to come from others of its files
    #: A shell command that is about to run, or has ended. `ok` is None where the host does not say.
    command: str | None = None
    ok: bool | None = None
    output: str = ""
    powershell: bool = False  #: that is the shell which is about to run it
    call: str | None = None  #: the host's id of that tool call
    #: Which of the installed hooks this is, when several may fire for one thing.
    wiring: str = "-"
    #: Where the session began, if the host says. `cwd` follows the agent's `cd`.
    start_dir: str | None = None
    #: With several workspace roots, whether this event shows that work is in `cwd`'s. Else None.
    in_root: bool | None = None
    #: The host's own name for the event, which some hosts want repeated in the answer.
    hook: str | None = None
    #: False if this event is a script's, as with `claude -p`, or the host cannot tell yet.
    #: It holds for this event alone. A transcript says the same in `Prompt.scripted`.
    attended: bool = True


#: The fields, in any host's answer, whose text reaches the model.
_REASONS = ("permissionDecisionReason", "reason", "agent_message")
_CONTEXTS = ("additionalContext", "additional_context")


def heard_in(answer: str) -> tuple[str, bool]:
    """What the model reads of `Host.answer`, and whether that refuses a call."""
    fields = json.loads(answer)
    fields.update(fields.get("hookSpecificOutput", {}))
    texts = dict.fromkeys(fields[name] for name in (*_REASONS, *_CONTEXTS) if name in fields)
    return "\n".join(filter(str.strip, texts)), any(name in fields for name in _REASONS)


class Host:
    """Hooks load a host's module. What `init` writes for it is in `wiring`, by the same name."""

    name: str
    title: str
    aliases: tuple[str, ...] = ()
    #: Words besides its name by which its MCP client introduces itself.
    client_names: tuple[str, ...] = ()

    #: The variable that moves its folder of user settings, what that stands for in the person's
    #: home when it is not set, and any folders below that.
    settings_folder: tuple[str, ...]
    #: False if it has no per-person project files, so that local scope borrows the shared ones.
    has_local_files = False
    #: The field of a hook's entry for a second command, which it runs on Windows, if it has one.
    windows_command: str | None = None
    #: If on Windows it runs hooks in Git Bash where it finds one, the variable that names that.
    git_bash_variable: str | None = None
    #: What an entry needs besides a command written for PowerShell.
    powershell_fields: Mapping[str, str] = {}
    #: True if on Windows it puts the command after a PowerShell pipe that carries the payload.
    pipes_payload = False

    #: For each of our events that `init` wires, its own names for it, separated by spaces.
    events: Mapping[str, str] = {
        "session-start": "SessionStart",
        "prompt": "UserPromptSubmit",
        "file-touch": "PostToolUse",
        "before-command": "PreToolUse",
        "after-command": "PostToolUse",
        "subagent-start": "SubagentStart",
        "pre-compact": "PreCompact",
        "post-compact": "PostCompact",
        "stop": "Stop",
        "session-end": "SessionEnd",
    }
    #: Those of our events whose command stands aside while its mod carries them.
    carried: tuple[str, ...] = ()
    #: The files that hold our hooks: under the project, or with "~/" under its settings folder.
    hook_files: tuple[str, ...] = ()
    #: How one of those shows that it has an event of ours.
    hook_mark = " hook {} --host"
    #: For our events around a tool call, a pattern of its tools' names. Of several, separated
    #: by spaces, each gets a hook of its own.
    tools: Mapping[str, str] = {}
    #: Our events on which it takes context, and what to call each in the answer. Any other gets
    #: no output: context on Claude Code's Stop, for one, forces another model turn.
    listens: Mapping[str, str] = {
        "session-start": "SessionStart",
        "prompt": "UserPromptSubmit",
        "file-touch": "PostToolUse",
        "after-command": "PostToolUse",
        "subagent-start": "SubagentStart",
    }
    #: UTF-16 units of context that reach the model whole. Codex has been seen to keep this many.
    context_limit = 9_500
    #: False if it shows the person nothing from a hook, so that a notice goes to the model.
    shows_notices = True
    #: False if it restores a conversation without what hooks had injected.
    resumes_with_context = True
    #: True if what a session's start is told may never reach the model. The next hook repeats it.
    drops_start_context = False

    #: What it loads at the start of every session. A final slash marks a folder of rules,
    #: of which it loads those that name their files once such a file is opened.
    #: Of names joined by "|", it loads the first that exists.
    instructions: tuple[str, ...] = ("AGENTS.md",)
    #: Whether `@path` in one of those pulls in another file.
    follows_imports = False

    #: Whether `items` can read the transcript that its hooks name.
    has_transcripts = False
    #: Where `mine` finds past ones, as patterns under its `past_folder`.
    past_transcripts: tuple[str, ...] = ()
    #: How lines begin that are not worth parsing.
    noise: tuple[bytes, ...] = ()
    #: Within how many of a transcript's first lines `driver` finds its answer, if it ever does.
    opening_lines = 0

    def caller(self, raw: Raw, environ: Environ) -> str:
        """The name of the host that is running a hook which was wired for this one."""
        return self.name

    def read(self, event: str, raw: Raw, environ: Environ) -> Payload | None:
        """None if this run has nothing to do. A field of the wrong type counts as absent."""
        session, agent = session_in(raw), text_in(raw, "agent_id", "agentId")
        driver = self.driven_by(raw, environ)
        if (agent or driver == AGENT) and event in ("prompt", "stop"):
            return None  # A subagent's prompt is a model's words, and its reply is not final.
        start_dir = self.start_dir(raw, environ)
        cwd = text_in(raw, "cwd") or start_dir
        payload = Payload(
            host=self.name,
            session=session and storable(session),
            cwd=cwd,
            transcript=text_in(raw, "transcript_path", "transcriptPath"),
            source=self._source(raw) if event == "session-start" else None,
            prompt=text_in(raw, "prompt"),
            reply=text_in(raw, "last_assistant_message", "prompt_response", "text"),
            summary=text_in(raw, "compact_summary"),
            agent=agent and storable(agent),
            start_dir=start_dir,
            hook=text_in(raw, "hook_event_name", "hookEventName"),
            attended=driver == PERSON,
        )
        if event == "before-command":
            return self._with_call(raw, payload, cwd or environ.get("PWD"))
        return self._with_tool(event, raw, payload) if event in _AFTER_TOOLS else payload

    def _with_call(self, raw: Raw, payload: Payload, cwd: str | None) -> Payload | None:
        """The edit or the command that is about to run. Not every host heeds a matcher."""
        from . import tool_calls

        call = text_in(raw, "tool_use_id")
        payload = payload.replace(call=call and storable(call))
        if tool_calls.edits(raw):
            paths = tool_calls.touched(raw, cwd)
            change = tool_calls.checksum(raw)
            return payload.replace(paths=paths, edited=True, change=change) if paths else None
        shell, command = tool_calls.shell_of(raw), tool_calls.command_of(raw)
        if not (shell and command):
            return None
        return payload.replace(command=command, powershell=shell == "powershell")

    def _with_tool(self, event: str, raw: Raw, payload: Payload) -> Payload | None:
        from . import tool_calls

        payload = payload.replace(
            paths=tool_calls.touched(raw, payload.cwd)[:_MOST_TOUCHED],
            lines=tool_calls.lines_read(raw),
            edited=tool_calls.edits(raw),
        )
        command = tool_calls.command_of(raw) if event == "after-command" else None
        if command and not tool_calls.in_background(raw) and (ended := self.outcome(raw)):
            return payload.replace(command=command, ok=ended[0], output=ended[1])
        return payload if payload.paths else None

    def outcome(self, raw: Raw) -> tuple[bool | None, str] | None:
        """Whether a command worked, and its output. None if it was stopped or is still running."""
        return None, text_in(raw, "tool_response") or ""

    def driven_by(self, raw: Raw, environ: Environ) -> str | None:
        """Who gives this hook's session its prompts, or None if that cannot be told yet."""
        return self.driver_in(text_in(raw, "transcript_path")) or PERSON

    def driver_in(self, transcript: str | None) -> str | None:
        if not (transcript and self.opening_lines):
            return None
        from .transcripts import open_transcript

        with suppress(OSError):  # capture reports a transcript that it cannot read
            if file := open_transcript(transcript):
                with file:
                    return self.driver_of(file)
        return None

    def driver_of(self, transcript: BinaryIO) -> str | None:
        """Who gives the session its prompts, if the transcript's opening says."""
        from .transcripts import MISSHAPEN, next_line, parsed

        transcript.seek(0)
        for _ in range(self.opening_lines):
            with suppress(*MISSHAPEN):
                if driver := self.driver(parsed(next_line(transcript)[0] or b"")):
                    return driver
        return None

    def start_dir(self, raw: Raw, environ: Environ) -> str | None:
        return None

    def _source(self, raw: Raw) -> str:
        source = text_in(raw, "source")
        if source == "resume" and not self.resumes_with_context:
            return "startup"
        return source if source is not None and source in _SOURCES else "startup"

    def room(self, event: str) -> int:
        """How much context an answer to this event can carry: 0 if the host is not listening."""
        return self.context_limit if event in self.listens else 0

    def shows_lines(self, event: str) -> bool:
        """Whether an answer to this event can tell the person something and not the model."""
        return self.shows_notices and event in self.listens

    def answer(self, event: str, payload: Payload, context: str | None, notice: str | None) -> str:
        """The hook's whole output: `context` is for the model and `notice` for the person."""
        name = self.listens.get(event)
        if name is None:
            return ""
        if event in _AFTER_TOOLS and payload.hook in ("PreToolUse", "BeforeTool", _FAILED):
            name = payload.hook
        if notice and not self.shows_notices:
            both = f"{context}\n{notice}" if context else notice
            context, notice = both if utf16_length(both) <= self.room(event) else context, None
        fields = self.context_fields(payload, name, context) if context else {}
        if notice:
            fields["systemMessage"] = notice
        return json.dumps(fields) + "\n" if fields else ""

    def refusal(self, payload: Payload, reason: str) -> str:
        """The whole output that stops a command or an edit. No output ever approves one."""
        return json.dumps(self.refusal_fields(payload, reason)) + "\n"

    def refusal_fields(self, payload: Payload, reason: str) -> dict[str, object]:
        decision = {"permissionDecision": "deny", "permissionDecisionReason": reason}
        return {"hookSpecificOutput": {"hookEventName": "PreToolUse", **decision}}

    def context_fields(self, payload: Payload, name: str, context: str) -> dict[str, object]:
        """No shape suits every host: Codex fails a hook that adds Copilot's field."""
        return {"hookSpecificOutput": {"hookEventName": name, "additionalContext": context}}

    def lacks(self, roots: Iterable[str], environ: Environ) -> list[str]:
        """What `init` would add to hooks which an earlier version wired."""
        own = os.path.expanduser(self._own_folder(environ))
        paths = {
            os.path.join(own, name[2:]) if name.startswith("~/") else os.path.join(root, name)
            for root in roots
            for name in self.hook_files
        }
        wired = "".join(filter(None, map(read_small, filter(os.path.isfile, paths))))
        present = [event for event in self.events if self.hook_mark.format(event) in wired]
        if "backstory" not in wired or "session-start" not in present:
            return []
        lacking = [event for event in self.events if event not in present]
        if "before-command" in present and self.edits_mark() not in wired:
            lacking.append("before-command for edits")
        return lacking

    def edits_mark(self) -> str:
        """How one of `hook_files` shows that a hook of ours runs before an edit."""
        return self.tools.get("before-command", "").rpartition(" ")[2]

    def wiring_notice(self, main_root: str, environ: Environ) -> str | None:
        """A line for the person at session start, if its wiring has come apart."""
        return None

    def tool_session(self, meta: Raw, environ: Environ) -> str | None:
        """The session that an MCP call with this `_meta` comes from, if the host tells."""
        return None

    def items_in(self, line: bytes | None) -> tuple[list[Item], str | None]:
        """What a line from `transcripts.next_line` holds, or else why it is skipped."""
        from .transcripts import MISSHAPEN, parsed

        if line is None:
            return [], "too long"
        if line.startswith(self.noise) or line.isspace():
            return [], None
        try:
            return list(self.items(parsed(line))), None
        except UnknownLine:
            return [], "unknown"
        except MISSHAPEN:
            return [], "unreadable"

    def items(self, line: Json) -> Iterator[Item]:
        """What one line of a transcript holds. Raises UnknownLine for a type it has not met."""
        raise NotImplementedError

    def driver(self, line: Json) -> str | None:
        """Who gives the session its prompts, if this line of its transcript's opening shows it."""
        return None

    def past_folder(self, environ: Environ) -> str:
        """Where it keeps past sessions. It may begin with "~"."""
        return self._own_folder(environ)

    def _own_folder(self, environ: Environ) -> str:
        variable, usual, *below = self.settings_folder
        return os.path.join(environ.get(variable) or f"~/{usual}", *below)

    def filed_under(self, transcript: Path, root: str) -> str | None:
        """The folder that a past session began in, if its lines do not say. `root` is a guess."""
        return None

    def origin(self, line: Json) -> tuple[object, object]:
        """The folder and the session that a line names. With no session, the file's name is it."""
        raise NotImplementedError


def session_in(raw: Raw) -> str | None:
    # Copilot gives a subagent a session of its own, and names the real one as its parent.
    return text_in(
        raw, "parentAgentId", "parent_agent_id", "session_id", "sessionId", "conversation_id"
    )
