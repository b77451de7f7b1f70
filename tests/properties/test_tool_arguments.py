import json

import anyio
import pytest

from core.model.drafts import Draft
from mcp_server.server import Server
from mcp_server.tools import TOOLS
from tests.properties.damage import chances, damaged_json
from tests.properties.outcomes import can_be_shown, given


def sound_calls(id):
    return {
        "memory_note": {"content": "Use cents.", "kind": "decision", "key": "money", "title": "T"}
        | {"tags": ["a", "b"], "importance": 4, "pin": True, "append": False, "next": "Test."}
        | {"supersedes": [id], "anchors": ["cart.py::total"], "share": True, "personal": False},
        "memory_write": {"content": "It is 80.", "valid_from": "2025-03-09", "multi": True}
        | {"triple": {"subject": "api", "relation": "port", "object": "80"}, "importance": 2}
        | {"anchors": ["cart.py"], "share": False, "personal": False},
        "memory_context": {"query": "cart", "token_budget": 500, "since": "0", "format": "full"},
        "memory_search": {"query": "cart", "k": 3, "kind": "note", "mode": "keyword"}
        | {"as_of": "2999-01-01", "known_at": "2999-01-01"},
        "memory_get": {"ids": [id, id[:8]]},
        "memory_review": {"id": id, "action": "pin", "reason": "It matters.", "content": "Better."},
        "memory_stats": {},
        "memory_forget": {"id": id, "reason": "It is wrong."},
    }


@pytest.mark.parametrize("tool", TOOLS)
def test_any_arguments_get_an_answer_or_a_correction(tool, open_memory, project):
    (project / "cart.py").write_text("def total():\n    return 0\n", "utf-8")
    memory, server = open_memory(project), Server(str(project))
    sound = sound_calls(memory.write(Draft("The cart is empty.")).entry.id)[tool]
    assert sound.keys() == TOOLS[tool].arguments.model_fields.keys()

    async def call_many():
        assert not (await server.call_tool(tool, sound)).is_error
        for chance in chances(60 if sound else 0):
            with given(sent := damaged_json(chance, sound)):
                result = await server.call_tool(tool, sent)
                assert "Backstory failed" not in result.content[0].text
                assert not result.is_error or len(result.content[0].text) < 1000
                result.model_dump_json()

    anyio.run(call_many)
    can_be_shown(memory)


@pytest.mark.parametrize("tool", TOOLS)
def test_arguments_sent_as_strings_mean_the_same(tool):
    read, sound = TOOLS[tool].arguments.read, sound_calls("a" * 20)[tool]
    for chance in chances(30):
        sent = {name: chance.choice(spellings(value)) for name, value in sound.items()}
        with given(sent):
            assert read(sent) == read(sound)


def spellings(value):
    if isinstance(value, str):
        return [value]
    return [value, json.dumps(value), *([", ".join(value)] if isinstance(value, list) else [])]
