"""What reaches the model at each moment, through the real hook process."""

import json
import subprocess

import pytest

from core.health.review import pending
from core.model.drafts import Draft
from core.model.records import Action, Kind
from core.text.quoting import utf16_length
from tests.scratch import LAUNCH, git, make_repository

DECISION = "Invoices are rounded half to even, as the tax office requires"
INSTRUCTION = "From now on, always store prices as integer cents."
QUESTION = "How are invoices rounded?"


@pytest.fixture
def memory(open_memory, project):
    """On the real clock, which the hook processes use."""
    opened = open_memory(project)
    opened.write(Draft(DECISION, Kind.DECISION, "rounding"))
    return opened


def test_session_start_gives_the_digest_in_the_one_shape_claude_code_reads(memory, backstory):
    payload = {"session_id": "s1", "cwd": str(backstory.folder), "source": "startup"}
    answer = json.loads(backstory("hook", "session-start", stdin=json.dumps(payload)))
    assert list(answer) == ["hookSpecificOutput", "systemMessage"]
    assert answer["hookSpecificOutput"]["hookEventName"] == "SessionStart"
    assert DECISION in answer["hookSpecificOutput"]["additionalContext"]


def test_session_start_without_a_store_is_silent_and_creates_nothing(backstory, home):
    assert backstory.hook("session-start", source="startup") == ""
    assert {path.name for path in home.glob("*")} <= {"run"}


def test_digest_stays_under_the_hosts_cap_and_a_subagents_is_smaller(memory, backstory):
    for number in range(30):
        memory.write(Draft(f"{number} " + "🙂" * 200))
    whole = backstory.hook("session-start", source="startup", env={"BACKSTORY_BUDGET": "50000"})
    smaller = backstory.hook("subagent-start", agent_id="a1")
    assert DECISION in smaller
    assert len(smaller) < len(whole) and utf16_length(whole) <= 10_000


@pytest.mark.parametrize(("source", "session"), [("resume", "s1"), ("fork", "s2")])
def test_resume_and_fork_give_only_what_changed(memory, backstory, source, session):
    old = memory.write(Draft("Deploy on Friday", key="day")).entry
    backstory.hook("session-start", source="startup")
    backstory.hook("stop", last_assistant_message="Done. Next I will clamp the total.")
    assert backstory.hook("session-start", session, source=source) == ""
    memory.write(Draft("Deploy on Tuesday", key="day"))
    changes = backstory.hook("session-start", session, source=source)
    assert "Tuesday" in changes and f"[{old.short_id}]" in changes
    assert not any(text in changes for text in (DECISION, "Friday", "clamp"))
    assert backstory.hook("session-start", session, source="resume") == ""


def test_instruction_survives_compaction_and_reaches_the_next_session_unconfirmed(
    memory, backstory
):
    assert INSTRUCTION not in backstory.hook("prompt", prompt=f"Add a discount. {INSTRUCTION}")
    backstory.hook("stop", last_assistant_message="Added it; next I will clamp it at zero.")
    backstory.hook("stop", last_assistant_message="OK.")
    for session, source in (("s1", "compact"), ("s2", "startup")):
        given = backstory.hook("session-start", session, source=source)
        assert f"(unconfirmed): {INSTRUCTION}" in given
        assert "clamp it at zero" in given and DECISION in given

    (candidate,) = pending(memory.ws).proposals
    memory.act(candidate.id, Action.REJECT)
    for session, source in (("s1", "compact"), ("s3", "startup")):
        assert "integer cents" not in backstory.hook("session-start", session, source=source)


def test_what_was_said_in_this_session_is_not_given_back_to_it(memory, backstory):
    backstory.hook("prompt", prompt=INSTRUCTION)
    assert backstory.hook("prompt", prompt="How do we store prices, as integer cents?") == ""


def test_prompt_gets_its_memory_once_until_a_compaction_drops_it(memory, backstory):
    tiny = {"BACKSTORY_BUDGET": "50"}
    memory.write(
        Draft("Something that matters more, and fills the whole of a small digest", pin=True)
    )
    assert DECISION in backstory.hook("prompt", prompt=QUESTION)
    assert backstory.hook("prompt", prompt=QUESTION) == ""
    assert DECISION not in backstory.hook("session-start", source="compact", env=tiny)
    assert DECISION in backstory.hook("prompt", prompt=QUESTION)


def test_prompt_does_not_repeat_the_digest(memory, backstory):
    backstory.hook("session-start", source="startup")
    assert backstory.hook("prompt", prompt=QUESTION) == ""


def test_prompt_gets_at_most_three_matches_in_about_300_tokens(memory, backstory):
    for number in range(6):
        fact = f"Refund batches are settled in mode {number}."
        memory.write(Draft(f"{'Unrelated words. ' * 60}{fact}", title="Settling refund batches"))
    given = backstory.hook("prompt", prompt="How are refund batches settled?")
    assert given.count("- [") == given.count("are settled in mode") == 3
    assert len(given) <= 1200


@pytest.mark.parametrize(
    "prompt",
    ["thanks!", "What is the weather?", f"<task-notification>{QUESTION}</task-notification>"],
)
def test_small_talk_and_machine_prompts_get_nothing(memory, backstory, prompt):
    assert backstory.hook("prompt", prompt=prompt) == ""


@pytest.mark.stays_cold
def test_recall_on_a_prompt_can_be_turned_off(memory, backstory):
    assert (
        backstory.hook("prompt", prompt=QUESTION, env={"BACKSTORY_RECALL_ON_PROMPT": "off"}) == ""
    )


def test_being_injected_is_not_being_used(memory, backstory):
    backstory.hook("session-start", source="startup")
    backstory.hook("prompt", "s2", prompt=QUESTION)
    assert memory.show(memory.entries(Kind.DECISION)[0].id).uses == 0


def test_session_stays_in_its_project_after_a_cd_into_a_submodule(memory, backstory, open_memory):
    inner = make_repository(backstory.folder / "vendor/lib")
    backstory.hook("session-start", source="startup")
    backstory.hook("stop", cwd=inner, last_assistant_message="Patched the vendored parser.")
    assert "vendored parser" in memory.entries(Kind.SESSION)[0].record.text
    assert not open_memory(inner).project.has_store


def test_session_that_enters_a_worktree_takes_its_branch(memory, backstory, tmp_path):
    git(backstory.folder, "worktree", "add", "-q", "-b", "side", tmp_path / "side")
    backstory.hook("session-start", source="startup")
    backstory.hook("stop", cwd=tmp_path / "side", last_assistant_message="Moved the parser.")
    assert memory.entries(Kind.SESSION)[0].record.provenance.branch == "side"


@pytest.mark.parametrize("event", ["session-start", "prompt", "stop", "file-touch"])
@pytest.mark.stays_cold
def test_usual_path_imports_nothing_heavy(memory, backstory, event):
    payload = {
        "session_id": "s1",
        "cwd": str(backstory.folder),
        "prompt": QUESTION,
        "last_assistant_message": "Done.",
        "tool_name": "Read",
        "tool_input": {"file_path": str(backstory.folder / "cart.py")},
    }
    command = [LAUNCH[0], "-X", "importtime", *LAUNCH[1:], "hook", event]
    done = subprocess.run(command, input=json.dumps(payload), capture_output=True, encoding="utf-8")
    after_site = done.stderr.rpartition("| site\n")[2]
    imported = {line.rpartition("|")[2].strip() for line in after_site.splitlines()}
    assert "core.worker.noting" in imported
    heavy = {"typing", "dataclasses", "pathlib", "tomllib", "subprocess", "logging", "hashlib"}
    assert not imported & (heavy | {"click", "mcp", "pydantic", "numpy", "httpx", "yaml"})
