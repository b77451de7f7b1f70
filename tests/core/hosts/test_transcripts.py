import io
import json
import os
from collections import Counter
from pathlib import Path

import pytest

from core import hosts
from core.hosts import transcripts
from core.hosts.batches import read_batch
from core.hosts.items import Call, Prompt, Reply, Result, Summary
from core.hosts.transcripts import open_transcript
from core.text.typed import typed_text

HERE = Path(__file__).with_name("transcripts")


def read(data, host="claude", offset=0):
    file, items, skipped = io.BytesIO(data), [], Counter()
    while True:
        batch = read_batch(file, host, offset, len(data))
        items, offset = items + batch.items, batch.offset
        skipped.update(batch.skipped)
        if batch.last:
            return items, offset, dict(skipped)


def texts(items, kind):
    return [text for item in items if type(item) is kind and (text := typed_text(item.text))]


def user(text):
    return json.dumps({"type": "user", "message": {"content": text}}).encode() + b"\n"


def agent(*blocks):
    return json.dumps({"type": "assistant", "message": {"content": blocks}}).encode() + b"\n"


@pytest.mark.parametrize(
    ("name", "prompts", "last_reply"),
    [
        (
            "claude-print",
            [
                "Add a discount to the cart. From now on, always store prices as integer cents.",
                "rounding",
                "Now clamp it.",
            ],
            ["Clamped the total at zero."],
        ),
        (
            "claude-interactive",
            [
                "We use pnpm here, not npm.",
                "Wait for the build.",
                "Also, use tabs.",
                "Wait for the deploy.",
                "Explain this:",
                "What is next?",
            ],
            ["Next is the deploy."],
        ),
        (
            "claude-background",
            ["Plan the checkout work."],
            ["Shipping must be written from scratch."],
        ),
        ("claude-subagent", [], []),
        (
            "codex",
            [
                "Add a discount to the cart. Always store prices as integer cents.",
                "Now wire it in.",
            ],
            ["Wired in."],
        ),
        ("copilot", ["Use pnpm."], ["Done."]),
        ("gemini", ["Use pnpm."], ["Done."]),
    ],
)
def test_recorded_transcripts_give_exactly_what_was_typed(name, prompts, last_reply):
    items, _, skipped = read((HERE / f"{name}.jsonl").read_bytes(), name.split("-")[0])
    assert texts(items, Prompt) == prompts
    assert texts(items, Reply)[-1:] == last_reply
    assert skipped == {}


def test_a_compaction_summary_comes_without_the_hosts_framing():
    items, _, _ = read((HERE / "claude-print.jsonl").read_bytes())
    (summary,) = texts(items, Summary)
    assert summary.startswith("1. Primary request")
    assert summary.endswith("clamp the total at zero.")


def test_words_between_tool_calls_are_not_replies_even_across_batches():
    turn = (
        user("Go.")
        + agent({"type": "text", "text": "Reading."})
        + agent({"type": "tool_use", "id": "1", "name": "Read"})
        + agent({"type": "text", "text": "Done."})
    )
    items, _, _ = read(user("Hello.") * 2 + turn * 200)
    assert texts(items, Reply) == ["Done."] * 200


def test_cursor_lines_give_the_query_and_the_last_words():
    said = [("user", "<user_query>\nUse tabs.\n</user_query>"), ("assistant", "Done.")]
    data = "".join(
        json.dumps({"role": role, "message": {"content": [{"type": "text", "text": text}]}}) + "\n"
        for role, text in said
    )
    items, _, _ = read(data.encode(), "cursor")
    assert (texts(items, Prompt), texts(items, Reply)) == (["Use tabs."], ["Done."])


def test_a_half_written_last_line_is_read_once_it_is_whole():
    data = user("One.") + user("Two.")
    items, offset, skipped = read(data[:-9])
    assert (texts(items, Prompt), skipped) == (["One."], {})
    assert texts(read(data, offset=offset)[0], Prompt) == ["Two."]


def test_a_byte_order_mark_crlf_and_no_final_newline_change_nothing():
    data = b"\xef\xbb\xbf" + (user("One.") + b"\n" + user("Two.")).replace(b"\n", b"\r\n").rstrip()
    items, _, skipped = read(data)
    assert (texts(items, Prompt), skipped) == (["One.", "Two."], {})


@pytest.mark.parametrize("host", [h.name for h in hosts.every() if h.has_transcripts])
def test_lines_of_any_other_shape_are_counted_and_never_fatal(host):
    odd = [b"not json", b"[1]", b"null", b"\xff\x00", b"[" * 100_000, b'{"type": "user"}']
    odd += [b'{"type": "brand-new", "payload": {}}', b'{"type": 7, "role": "user", "message": 1}']
    items, _, skipped = read(b"\n".join(odd) + b"\n", host)
    assert items == []
    assert sum(skipped.values()) == len(odd)


def test_a_line_too_long_to_hold_is_passed_over_and_counted():
    items, _, skipped = read(user("x" * transcripts.LONGEST) + user("After."))
    assert (texts(items, Prompt), skipped) == (["After."], {"too long": 1})


def test_the_tail_reaches_back_past_a_line_too_long_to_read():
    old, recent = user("Old.") * 50, user("Recent.") + user("x" * transcripts.LONGEST)
    assert transcripts.tail_start(io.BytesIO(old + recent), 0, 2, 1000) == len(old)
    assert transcripts.tail_start(io.BytesIO(old), 0, 100, 10_000) == 0


@pytest.mark.skipif(not hasattr(os, "mkfifo"), reason="needs named pipes")
def test_only_a_regular_file_is_opened(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    for path in (tmp_path / "pipe", tmp_path, tmp_path / "absent", "nul\0byte"):
        assert open_transcript(str(path)) is None


def outcomes(host, *written):
    items, _, _ = read("".join(json.dumps(line) + "\n" for line in written).encode(), host)
    tools = [item for item in items if isinstance(item, Call | Result)]
    return [item.replace(output="") if isinstance(item, Result) else item for item in tools]


@pytest.mark.parametrize("code", [0, 1])
def test_other_hosts_commands_fail_by_their_exit_code(code):
    given, expected = {"command": "make"}, [Call("c", "make"), Result("c", code == 0)]
    start = {"toolCallId": "c", "toolName": "bash", "arguments": given}
    end = {"toolCallId": "c", "success": True, "result": {"content": f"<exit code {code}>"}}
    copilot = [("tool.execution_start", start), ("tool.execution_complete", end)]
    assert outcomes("copilot", *({"type": t, "data": data} for t, data in copilot)) == expected
    tool = {"id": "c", "name": "run_shell_command", "args": given, "status": "success"}
    tool["result"] = [{"functionResponse": {"response": {"output": f"Exit Code: {code}"}}}]
    assert outcomes("gemini", {"type": "gemini", "toolCalls": [tool]}) == expected
    item = {"type": "CommandExecution", "id": "c", "command": ["sh", "-lc", "make"]}
    event = {"type": "item_completed", "item": item | {"exit_code": code}}
    assert outcomes("codex", {"type": "event_msg", "payload": event}) == expected
