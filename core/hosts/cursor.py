"""Cursor. Its transcripts' format is undocumented, so only their text is read."""

from __future__ import annotations

import json
import os
from contextlib import suppress

from .fields import fields_in, objects_in, text_in, text_of, worked
from .host import Host
from .items import Prompt, Remark, UnknownLine, call

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from pathlib import Path

    from .fields import Json, Raw
    from .host import Environ, Payload
    from .items import Item


class Cursor(Host):
    name, title = "cursor", "Cursor"
    settings_folder = ("", ".cursor")
    events: Mapping[str, str] = {
        "session-start": "sessionStart",
        "prompt": "beforeSubmitPrompt",
        "file-touch": "postToolUse",
        "before-command": "preToolUse",
        "after-command": "postToolUse postToolUseFailure",
        "pre-compact": "preCompact",
        # Cursor's own `stop` does not carry the reply.
        "stop": "afterAgentResponse",
        "session-end": "sessionEnd",
    }
    tools: Mapping[str, str] = {
        "file-touch": "Read|Write",
        "before-command": "Shell|Write|Delete",
        "after-command": "Shell",
    }
    hook_files = (".cursor/hooks.json", "~/hooks.json")
    listens: Mapping[str, str] = {
        "session-start": "sessionStart",
        "prompt": "beforeSubmitPrompt",
        "file-touch": "postToolUse",
        "after-command": "postToolUse",
    }
    shows_notices = False
    pipes_payload = True
    drops_start_context = True
    instructions = ("AGENTS.md", ".cursorrules", ".cursor/rules/")
    has_transcripts = True
    past_transcripts = tuple(f"projects/*/agent-transcripts/{n}.jsonl" for n in ("*", "*/*"))

    def read(self, event: str, raw: Raw, environ: Environ) -> Payload | None:
        cwd = _native(text_in(raw, "cwd") or "")
        payload = super().read(event, {**raw, "cwd": cwd}, environ)
        if payload is None or len(roots := _roots(raw)) < 2:
            return payload
        attached = (
            text_in(each, "file_path", "filePath") for each in objects_in(raw, "attachments")
        )
        places = (*payload.paths, *(_native(path) for path in attached if path), cwd)
        root = next(filter(None, (_root_of(place, roots) for place in places)), None)
        if root is None:
            return payload.replace(cwd=payload.start_dir, in_root=False)
        return payload.replace(cwd=cwd if _root_of(cwd, roots) == root else root, in_root=True)

    def start_dir(self, raw: Raw, environ: Environ) -> str | None:
        """Of several roots, the one whose hook this is: a project's hooks run in its root."""
        roots = _roots(raw)
        places = (environ.get("PWD"), environ.get("CURSOR_PROJECT_DIR"), *roots)
        return next(filter(None, (_root_of(_native(x), roots) for x in places if x)), None)

    def outcome(self, raw: Raw) -> tuple[bool | None, str] | None:
        if raw.get("is_interrupt") or raw.get("failure_type") in ("permission_denied", "timeout"):
            return None
        if error := text_in(raw, "error_message"):
            return False, error
        result = fields_in(raw, "tool_output")
        output = text_in(raw, "tool_output") or ""
        with suppress(ValueError, RecursionError):  # it may be JSON in a string
            result = fields_in({"parsed": json.loads(output)}, "parsed")
        code = result.get("exitCode")
        said = "\n".join(text_in(result, name) or "" for name in ("output", "stdout", "stderr"))
        if code is None:
            return None, output
        return None if (ok := worked(code)) is None else (ok, said)

    def context_fields(self, payload: Payload, name: str, context: str) -> dict[str, object]:
        return {"additional_context": context}

    def filed_under(self, transcript: Path, root: str) -> str | None:
        """It names a folder after the workspace, with dashes for all but letters and digits."""
        name = next(up.parent.name for up in transcript.parents if up.name == "agent-transcripts")
        ours, theirs = (
            "".join(char if char.isalnum() else " " for char in each.lower()).split()
            for each in (root, name)
        )
        return root if ours == theirs else None

    def origin(self, line: Json) -> tuple[object, object]:
        return None, None

    def refusal_fields(self, payload: Payload, reason: str) -> dict[str, object]:
        return {"permission": "deny", "agent_message": reason, "user_message": reason}

    def items(self, line: Json) -> Iterator[Item]:
        role = line.get("role")
        if role not in ("user", "assistant"):
            raise UnknownLine
        content = line["message"]["content"]
        if text := text_of(content):
            yield Prompt(text) if role == "user" else Remark(text)
        if isinstance(content, list) and any(block.get("type") == "tool_use" for block in content):
            yield call("")


HOST = Cursor()


def _roots(raw: Raw) -> list[str]:
    roots = raw.get("workspace_roots")
    listed = roots if isinstance(roots, list) else ()
    return [_native(root) for root in listed if root and isinstance(root, str)]


def _native(path: str) -> str:
    """On Windows it writes a path as a URL has it, such as /c:/Users."""
    has_drive = path[:1] == "/" and path[1:2].isalpha() and path[2:4] in (":", ":/")
    return f"{path[1].upper()}:{path[3:] or '/'}" if has_drive else path


def _root_of(path: str, roots: list[str]) -> str | None:
    """The innermost root that holds `path`."""

    def as_folder(name: str) -> str:
        return os.path.join(os.path.normcase(os.path.normpath(name)), "")

    holders = [root for root in roots if as_folder(path).startswith(as_folder(root))]
    return max(holders, key=len, default=None)
