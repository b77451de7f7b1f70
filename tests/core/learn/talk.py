"""Lines of a Claude Code transcript, and what a store made of them."""

import json

from core.model.records import Kind, Status
from core.store import lookup
from core.upkeep.purge import purging


def user(content, **fields):
    return {"type": "user", "message": {"role": "user", "content": content}, **fields}


def agent(text):
    content = [{"type": "text", "text": text}]
    return {"type": "assistant", "message": {"content": content, "stop_reason": "end_turn"}}


def tool(name, failed=False, output="", **given):
    call = {"type": "tool_use", "id": "t1", "name": name, "input": given}
    result = {"type": "tool_result", "tool_use_id": "t1", "content": output, "is_error": failed}
    return [{"type": "assistant", "message": {"content": [call]}}, user([result])]


def append(path, *lines):
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("a", encoding="utf-8") as file:
        file.writelines(json.dumps(line) + "\n" for line in lines)
    return str(path)


def episodes(memory):
    return [entry.record.text for entry in reversed(memory.entries(Kind.EPISODE))]


def proposed(memory):
    return list(reversed(lookup.newest(memory.ws, [Status.PROPOSED])))


def candidates(memory):
    return [entry.record.text for entry in proposed(memory)]


def note(memory):
    (entry,) = memory.entries(Kind.SESSION)
    return entry.record


def purge(memory, entry):
    purging.purge(memory.ws, entry.id)
