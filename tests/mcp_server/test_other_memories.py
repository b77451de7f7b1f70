from pathlib import Path

from core.hosts.own_memory import usual_claude_folder
from core.model.records import Kind, Origin, Provenance, Record
from core.store.commit import commit
from tests.mcp_server import test_tools

call, with_client = test_tools.call, test_tools.with_client


def test_saving_a_rule_names_the_hosts_file_that_has_the_old_one(call, project):
    (folder := Path(usual_claude_folder(str(project)))).mkdir(parents=True)
    (folder / "MEMORY.md").write_text("# Notes\n- Deploys go out on Tuesday.\n", encoding="utf-8")
    assert "MEMORY.md" not in call("memory_note", content="The queue is FIFO.")
    told = call("memory_note", content="Deploys go out on Friday.")
    assert f"line 2 of {folder / 'MEMORY.md'}, is older than" in told


def test_one_call_shares_a_lesson(call, memory, project):
    who = Provenance(Origin.HOOK)
    commit(memory.ws, [Record("a" * 20, Kind.GOTCHA, "Unlock it.", 1, 1, who, proposed=True)])
    call("memory_review", id="aaaaaaaa", action="share")
    assert len(list(project.glob(".backstory/gotchas/*.md"))) == 1
