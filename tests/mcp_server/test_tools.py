"""The tools, through the SDK's own client."""

import json
import re

import anyio
import mcp
import pytest

from mcp_server.server import Server
from mcp_server.tools import INSTRUCTIONS

TOOLS = {
    "memory_note": "content kind key title tags importance pin append supersedes next anchors "
    "share",
    "memory_write": "content triple valid_from multi importance anchors share",
    "memory_context": "query token_budget since",
    "memory_search": "query k kind mode as_of known_at",
    "memory_get": "ids",
    "memory_review": "id action reason",
    "memory_stats": "",
    "memory_forget": "id reason",
}


@pytest.fixture
def with_client(project):
    def run(use):
        async def connected():
            async with mcp.Client(Server(str(project))) as client:
                return await use(client)

        return anyio.run(connected)

    return run


@pytest.fixture
def call(with_client):
    def call_tool(name, fails=False, **arguments):
        result = with_client(lambda client: client.call_tool(name, arguments))
        (block,) = result.content
        assert (result.is_error, result.structured_content) == (fails, None), block.text
        return block.text

    return call_tool


def id_in(reply):
    return re.search(r"Saved \w+ ([a-z2-7]{8})", reply)[1]


def test_tools_have_their_arguments_annotations_and_fit_the_budget(with_client):
    tools = with_client(lambda client: client.list_tools()).tools
    assert [tool.name for tool in tools] == list(TOOLS)
    for tool in tools:
        assert set(TOOLS[tool.name].split()) <= tool.input_schema["properties"].keys()
        assert (tool.meta, tool.output_schema) == ({"anthropic/alwaysLoad": True}, None)
        assert (tool.annotations.destructive_hint, tool.annotations.open_world_hint) == (
            False,
            False,
        )
    reading = {tool.name for tool in tools if tool.annotations.read_only_hint}
    assert reading == {"memory_context", "memory_search", "memory_get", "memory_stats"}
    as_sent = [tool.model_dump(by_alias=True, exclude_none=True) for tool in tools]
    assert len(json.dumps(as_sent)) < 5500
    assert len(INSTRUCTIONS) < 1000


def test_both_saving_tools_take_personal_and_results_name_the_scope(call):
    id = id_in(call("memory_note", content="Sign every commit", personal=True, share=False))
    call("memory_write", triple=["editor", "is", "vim"], personal="true")
    assert "(personal): editor is vim" in call("memory_search", query="editor")
    assert "current, personal" in call("memory_get", ids=[id])
    assert "in personal memory" in call("memory_forget", id=id)


def test_note_is_saved_found_replaced_and_shown_with_its_history(call):
    old = id_in(call("memory_note", content="Queue is LIFO", key="queue", kind="Decision"))
    reply = call("memory_note", content="Queue is FIFO", key="queue")
    assert reply.startswith("superseded") and old in reply
    found = call("memory_search", query="queue")
    assert found.startswith("HIT (keyword)") and "FIFO" in found and "LIFO" not in found
    details = call("memory_get", ids=[id_in(reply), "zzzzzzzz"])
    assert all(part in details for part in ("by agent", "LIFO", 'No memory starts with "zzzzzzzz"'))
    assert call("memory_search", query="kubernetes").startswith("MISS")
    assert "decision" in call("memory_stats")


def test_fact_answers_on_both_time_axes(call):
    for value, since in (("5s", "2020-01-01"), ("30s", "1 March 2022")):
        triple = {"subject": "api", "relation": "timeout", "object": value}
        call("memory_write", triple=triple, valid_from=since)
    assert "5s" in call("memory_search", query="api timeout", as_of="2021-06-01")
    assert call("memory_search", query="api timeout", known_at="2021-06-01").startswith("MISS")
    assert "unversioned" in call("memory_write", content="The cache is warmed at boot")


def test_what_models_really_send_is_understood(call, open_memory, project):
    first = id_in(call("memory_note", text="one", tags='["a", "b"]', pin="true", importance="4"))
    call("memory_note", content="two", tags="c, d", supersedes=f"[{first}]", key=None, anchors="[]")
    call("memory_note", content={"port": 80}, kind="", next=["test", "ship"])
    call("memory_write", triple='{"subject": "db", "predicate": "port", "object": 5432}')
    call("memory_write", subject="db", relation="engine", object="pg")
    fact, port, handoff, note = (entry.record for entry in open_memory(project).entries())
    assert (note.text, note.tags, note.importance) == ("two", ("c", "d"), 4)
    assert (handoff.kind, handoff.text, handoff.next) == ("handoff", '{"port": 80}', "test\nship")
    assert (port.text, fact.text) == ("db port 5432", "db engine pg")
    assert "one" in call("memory_get", ids=json.dumps([first]))


def test_argument_that_is_not_ours_is_reported_and_cannot_choose_the_project(call, tmp_path):
    assert '"project" is not an argument' in call("memory_note", content="x", project=str(tmp_path))
    assert ": x" in call("memory_context")


@pytest.mark.parametrize(
    ("name", "arguments", "advice"),
    [
        ("memory_note", {}, "content: Field required"),
        ("memory_note", {"content": " "}, "empty"),
        ("memory_note", {"content": "x", "kind": "idea"}, "Use one of: decision"),
        ("memory_note", {"content": "x", "importance": "high"}, "importance"),
        ("memory_write", {"triple": {"subject": "a"}}, "triple.relation"),
        ("memory_write", {"content": "x", "valid_from": "2031-02-30"}, "like 2031-03-09"),
        ("memory_search", {"query": "x", "mode": "fuzzy"}, "keyword"),
        ("memory_get", {"ids": ["a"] * 1001}, "limit of 1,000"),
        ("memory_forget", {"id": "zzzz"}, "memory_search"),
        ("memory_review", {"id": "zzzz"}, "both id and action"),
        ("memory_review", {"id": "zzzz", "action": "purge"}, "'accept'"),
    ],
)
def test_error_tells_the_model_how_to_correct_the_call(call, name, arguments, advice):
    message = call(name, fails=True, **arguments)
    assert advice in message and "\n" not in message


@pytest.mark.parametrize("query", ['19"rails', '"', "", "a AND (", "\0", "*"])
def test_no_query_raises(call, query):
    call("memory_note", content='The rack needs 19"rails.')
    assert ("rack" in call("memory_search", query=query)) == ("rails" in query)


def test_forget_is_undone_through_review(call):
    id = id_in(call("memory_note", content="Ship on Tuesday"))
    call("memory_forget", id=id, reason="wrong")
    assert "Tuesday" not in call("memory_context")
    call("memory_review", id=id, action="Restore")
    assert "Tuesday" in call("memory_context")


def test_context_hands_out_a_cursor_for_what_changes_later(call):
    call("memory_note", content="before")
    cursor = call("memory_context").rpartition("cursor: ")[2]
    assert call("memory_context", since=int(cursor)).startswith("Nothing has changed")
    call("memory_note", content="after")
    changes = call("memory_context", since=cursor)
    assert ": after" in changes and ": before" not in changes


def test_candidate_is_listed_and_kept_in_better_words(call, backstory):
    backstory.hook("prompt", prompt="From now on, always store prices as integer cents.")
    id = re.search(r"\[(\w+)\]", call("memory_review"))[1]
    call("memory_review", id=id, action="accept", content="Prices are integer cents.")
    assert call("memory_review") == "Nothing awaits a decision."
    assert "unconfirmed" not in call("memory_context")


def test_with_required_review_the_agent_cannot_accept_its_own_write(call, backstory, monkeypatch):
    monkeypatch.setenv("BACKSTORY_REVIEW", "required")
    id = id_in(call("memory_note", content="Ship on Tuesday"))
    assert "person" in call("memory_review", fails=True, id=id, action="accept")
    assert "Tuesday" not in call("memory_context")
    backstory("accept", id)
    assert "Tuesday" in call("memory_context")


def test_long_result_is_cut_to_its_passage_and_memory_get_has_the_rest(call):
    text = "Filler sentence. " * 500 + "The flange needs a gasket. " + "More filler. " * 500
    id = id_in(call("memory_note", content=text))
    found = call("memory_search", query="flange gasket")
    assert "needs a gasket" in found and "memory_get" in found and len(found) < 1500
    assert text.strip() in call("memory_get", ids=id)


def test_an_unknown_tool_is_a_protocol_error_that_names_the_real_ones(with_client):
    async def ask(client):
        with pytest.raises(mcp.MCPError, match="memory_search") as refusal:
            await client.call_tool("memory_find", {})
        return refusal.value.code

    assert with_client(ask) == mcp.types.INVALID_PARAMS


def test_a_key_works_wherever_a_tool_takes_an_id(call):
    first = id_in(call("memory_note", content="Deploy on Friday", key="deploy day"))
    assert first in call("memory_get", ids=["deploy day"])
    assert first in call("memory_review", id="deploy day", action="pin")
    assert first in call("memory_forget", id="deploy day")
    assert first in call("memory_review", id="deploy day", action="restore")
    assert first in call("memory_note", content="Ship when it is green", supersedes="deploy day")
