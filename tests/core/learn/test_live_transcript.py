import json
import time
import tracemalloc
from pathlib import Path

import pytest

from core.model.drafts import Draft
from core.model.records import Kind
from core.store import entries, sessions
from core.work.last_state import where_work_stopped
from tests.core.learn.talk import agent, append, candidates, episodes, note, purge, tool, user

RECORDED = Path(__file__).parents[1] / "hosts/transcripts"


@pytest.fixture
def recorded(project, home, tmp_path):
    """A script's recorded transcript, as if it had been made in this project."""
    (home / "config.toml").write_text("learn_from_scripts = true\n", encoding="utf-8")

    def moved(name):
        text = (RECORDED / name).read_text(encoding="utf-8")
        text = text.replace("/home/dev/shop", project.as_posix())
        (tmp_path / name).write_text(text, encoding="utf-8")
        return str(tmp_path / name)

    return moved


def test_a_recorded_session_becomes_one_note_its_episodes_and_its_candidate(
    hooks, memory, recorded
):
    hooks().turn(recorded("claude-print.jsonl"), "Clamped the total at zero.")
    assert candidates(memory) == ["From now on, always store prices as integer cents."]
    assert len(episodes(memory)) == 7
    assert note(memory).next is None
    assert note(memory).text.splitlines() == [
        "Asked: Add a discount to the cart.",
        "Last asked: Now clamp it.",
        "Summary at compaction: Primary request: add a cart discount; prices are integer cents. "
        "Files: src/cart.py, tests/test_cart.py.",
        "Files changed: src/cart.py, tests/test_cart.py",
        "Failed when last run: `python3 -B -m tests.test_cart`",
        "Last reply: Clamped the total at zero.",
    ]


def test_another_hosts_transcript_is_read_in_its_own_format_and_names_it(hooks, memory, recorded):
    hooks(host="codex").turn(recorded("codex.jsonl"), "Wired in.")
    assert "src/discount.py" in note(memory).text
    assert {entry.record.provenance.host for entry in memory.entries(include_all=True)} == {"codex"}


def test_what_hooks_were_given_is_not_stored_again_from_the_transcript(hooks, memory, tmp_path):
    path = tmp_path / "s1.jsonl"
    summary = "Summary:\nTax is added.\n\nIf you need specific details, read the file."
    hooks().prompt("Add tax. Never round early.")
    hooks().turn(append(path, user("Add tax. Never round early.")), "Tax is in.")
    hooks().summary("<analysis>Thinking.</analysis><summary>\nTax is added.\n</summary>")
    append(path, agent("Tax is in."), user(f"Continued.\n{summary}", isCompactSummary=True))
    hooks().turn(str(path), None)
    assert episodes(memory) == ["Add tax. Never round early.", "Tax is in.", "Tax is added."]
    assert candidates(memory) == ["Never round early."]


def test_a_host_with_no_transcript_is_captured_from_its_payloads(hooks, memory, tmp_path):
    hooks(host="opencode").prompt("Add tax.")
    hooks(host="opencode").turn(str(tmp_path / "absent"), "Added. Next step: shipping.")
    assert note(memory).text == "Asked: Add tax.\nLast reply: Added."


def test_a_fork_adds_only_what_was_said_after_it(hooks, memory, tmp_path):
    shared = [user("Add tax. Never round early."), agent("Tax is in.")]
    hooks("s1").turn(append(tmp_path / "s1.jsonl", *shared), None)
    hooks("s2").turn(append(tmp_path / "s2.jsonl", *shared, user("Add shipping.")), None)
    assert episodes(memory) == ["Add tax. Never round early.", "Tax is in.", "Add shipping."]
    assert len(candidates(memory)) == 1


def test_lines_are_read_once_and_those_skipped_are_counted(hooks, memory, tmp_path):
    path = append(tmp_path / "s1.jsonl", {"type": "brand-new"}, "just a string", user("Add tax."))
    hooks().turn(path, None)
    hooks().turn(append(tmp_path / "s1.jsonl", agent("Tax is in.")), None)
    assert sessions.skipped(memory.ws.db) == {"unknown": 1, "unreadable": 1}


def test_a_replaced_transcript_is_read_from_its_start(hooks, memory, tmp_path):
    path = tmp_path / "s1.jsonl"
    hooks().turn(append(path, user("First file.")), None)
    path.unlink()
    hooks().turn(append(path, user("Other file."), user("And it is longer.")), None)
    path.unlink()
    hooks().turn(append(path, user("Short.")), None)
    assert episodes(memory) == ["First file.", "Other file.", "And it is longer.", "Short."]


def test_the_note_is_replaced_in_place_and_only_when_it_changes(hooks, memory):
    for number in range(5):
        hooks().turn(None, f"Finished part {number}.")
    before = note(memory), entries.cursor(memory.ws.db)
    hooks().turn(None, "OK.")
    assert len(memory.entries(Kind.SESSION, include_all=True)) == 1
    assert (note(memory), entries.cursor(memory.ws.db)) == before
    assert before[0].text == "Last reply: Finished part 4."


def test_the_note_lists_edits_that_happened_and_commands_that_still_fail(
    hooks, memory, project, tmp_path
):
    path = tmp_path / "s1.jsonl"
    lint_call, lint_result = tool("Bash", True, command="make lint")
    append(path, *tool("Edit", file_path=str(project / "a.py")))
    append(path, *tool("Edit", True, file_path=str(project / "b.py")))
    append(path, *tool("Bash", True, command="pytest -q"), *tool("Bash", True, command="grep x y"))
    append(path, *tool("Bash", True, "The user doesn't want to proceed", command="make deploy"))
    hooks().turn(append(path, lint_call), None)
    hooks().turn(append(path, lint_result, *tool("Bash", command="pytest -q 2>&1 | tail")), None)
    assert note(memory).text == "Files changed: a.py\nFailed when last run: `make lint`"


def test_the_note_stays_compact_however_much_happened(hooks, memory, tmp_path):
    lines = [user("Rework the module. " * 300), user("Then the other one. " * 300)]
    for number in range(150):
        lines += tool("Write", file_path=f"/src/module_{number}.py")
        lines += tool("Bash", True, command=f"make {'target' * 30}{number}")
    hooks().summary("It went on for long. " * 2000)
    hooks().turn(append(tmp_path / "s1.jsonl", *lines), "Much was done. " * 2000)
    assert len(note(memory).text) <= 300 * 4


def test_our_own_injections_and_search_results_are_never_captured(hooks, memory, tmp_path):
    memory.write(Draft(text="Deploys always go out on Tuesday."))
    block = "<backstory-memory>\nWe always deploy on Tuesday.\n</backstory-memory>"
    injected = {"type": "attachment", "attachment": {"type": "hook_success", "content": block}}
    search = tool("mcp__backstory__memory_search", output="We always deploy on Tuesday.")
    for session in "abcde":
        hooks(session).prompt(block)
        hooks(session).turn(append(tmp_path / session, injected, user(block), *search), block)
    (only,) = memory.entries(include_all=True)
    assert memory.show(only.id).uses == 0


def test_a_secret_reaches_no_file_from_any_part_of_a_session(hooks, memory, home, tmp_path):
    token = "ghp_" + "a1B2" * 9
    hooks().prompt(
        f"Never print the token {token} in CI logs. " + "x " * 3980 + token + " y" * 9000
    )
    unanswered = tool("Bash", command=f"push {token}")[0]
    lines = [*tool("Bash", True, token, command=f"{'x' * 60} {token}"), unanswered]
    lines = tool("Write", file_path=f"/tmp/{token}") + lines
    hooks().turn(append(tmp_path / "s1.jsonl", *lines), f"Next step: rotate {token}.")
    hooks().summary(token + " was used")
    assert episodes(memory)[0].startswith("Never print the token [REDACTED] in CI logs.")
    stored = b"".join(path.read_bytes() for path in home.rglob("*") if path.is_file())
    assert b"a1b2a1b2" not in stored.lower()


def test_purged_words_do_not_come_back_from_a_transcript(hooks, memory, tmp_path):
    purge(memory, memory.write(Draft(text="The vault code is tangerine.")).entry)
    lines = user("Remember: the vault code is tangerine. Add tax."), agent("It is added.")
    lines += (*tool("Bash", True, command="notify The vault code is tangerine"),)
    hooks().turn(append(tmp_path / "s1.jsonl", *lines), "Fine. The vault code is tangerine.")
    assert "tangerine" not in str([entry.record for entry in memory.entries(include_all=True)])
    assert "tangerine" not in str(memory.ws.db.rows("SELECT * FROM sessions"))
    assert episodes(memory)[0].endswith("Add tax.")
    assert candidates(memory) == []


def test_purging_an_episode_drops_the_progress_that_quotes_it(hooks, memory):
    hooks().prompt("Look into the tangerine contract.")
    hooks().turn(None, "It is signed.")
    purge(memory, memory.entries(Kind.EPISODE)[-1])
    assert where_work_stopped(memory.ws, session=None) == []
    assert "tangerine" not in str(memory.ws.db.rows("SELECT * FROM sessions"))


def huge_transcript(path):
    noise = json.dumps({"type": "api-request-blob", "body": "x" * 20_000}, separators=(",", ":"))
    append(path, user("Rework the importer."))
    with path.open("a", encoding="utf-8") as file:
        file.writelines(noise + "\n" for _ in range(2400))
    append(path, user("We decided to keep SQLite."), *tool("Read", output="y" * 12_000_000))
    return str(path)


def test_a_huge_transcript_is_read_whole_in_little_memory(hooks, memory, tmp_path):
    path = huge_transcript(tmp_path / "s1.jsonl")
    tracemalloc.start()
    hooks().turn(path, None)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert candidates(memory) == ["We decided to keep SQLite."]
    assert note(memory).text == "Asked: Rework the importer."
    assert sessions.skipped(memory.ws.db) == {"too long": 1}
    assert peak < 20_000_000


def test_with_no_time_left_the_end_is_read_first_and_the_rest_later(hooks, memory, tmp_path):
    path = huge_transcript(tmp_path / "s1.jsonl")
    hooks(deadline=time.monotonic()).turn(path, "Kept it.")
    assert episodes(memory) == ["We decided to keep SQLite.", "Kept it."]
    hooks().turn(path, None)
    assert note(memory).text == "Asked: Rework the importer.\nLast reply: Kept it."


def test_a_gap_that_is_read_late_yields_to_what_came_after_it(hooks, memory, tmp_path):
    path, noise = tmp_path / "s1.jsonl", [{"type": "mode"}] * 3000
    hooks().turn(append(path, user("Add tax."), agent("Added. Next, ship.")), None)
    append(path, agent("Shipped. Next, test."), *noise, agent("Tested. Next, tag."), *noise)
    append(path, user("Is it green?"), agent("It is."))
    hooks(deadline=time.monotonic()).turn(str(path), None)
    assert note(memory).next == "ship."
    hooks().turn(str(path), None)
    assert note(memory).text == "Asked: Add tax.\nLast asked: Is it green?\nLast reply: It is."
    assert note(memory).next == "tag."


def test_nothing_is_captured_when_capture_is_off(hooks, memory, home):
    (home / "config.toml").write_text("capture = false\n", encoding="utf-8")
    hooks().prompt("Never round early.")
    hooks().turn(str(RECORDED / "claude-print.jsonl"), "Tax is in.")
    assert memory.entries(include_all=True) == []
