"""Text in <private> tags, on each way into a store."""

from pathlib import Path

import pytest

from core.drafts import Draft
from core.records import Kind, Triple
from tests.core.capture import talk

#: Of several sentences, lines and lengths, since text is split and cut on its way in.
HIDDEN = "Quillon is leaving.\n\nNever tell Quillon. Always use quillon for builds.\n"
FILLER = "Nothing happens here.\n" * 2_000
WRAPPED = pytest.mark.parametrize(
    "private",
    [
        f"<private>{HIDDEN}</private>",
        f"<private>{HIDDEN}",
        f"{FILLER}<private>{FILLER}Error: quillon not found\n{HIDDEN}",
    ],
    ids=["closed", "unclosed", "long"],
)


def stored(folder):
    files = (path for path in folder.rglob("*") if path.is_file())
    return b"".join(path.read_bytes() for path in files).lower()


@WRAPPED
def test_no_hook_stores_it_and_no_later_session_is_told(agent, tmp_path, private):
    agent.prompt(f"Fix the payroll export. {private}")
    agent.command("npm test", f"sh: jest: command not found\n{private}", failed=True)
    agent.command(f"npm install --message '{private}'", "", failed=False)
    agent.command("npm test", "", failed=False)
    agent.reply(f"Fixed it. It failed because jest was missing.\nNext steps: {private}")
    with agent.memory() as memory:
        memory.capture.summary(f"<summary>The export was fixed. {private}</summary>")
    told = agent.restart()
    assert "jest" in told and "quillon" not in told.lower()
    assert b"quillon" not in stored(tmp_path / "played" / "data")


@WRAPPED
def test_mining_does_not_store_it(memory, project, home, private):
    talk.append(
        Path.home() / ".claude/projects/any/a.jsonl",
        talk.user(f"Fix the payroll export. {private}", cwd=str(project)),
        *talk.tool("Bash", True, f"Exit code 1\n{private}", command="make"),
        *talk.tool("Bash", command="make -B"),
        talk.agent(f"The export works again. {private}"),
    )
    assert memory.capture.mine(write=True).episodes == 2
    assert b"quillon" not in stored(home)


@WRAPPED
def test_no_note_fact_imported_row_or_search_stores_it(
    memory, project, home, load, search, private
):
    receipt = memory.write(Draft(f"Payroll runs monthly. {private}", share=True))
    assert "private text" in receipt.warnings[0]
    memory.write(Draft("Half way", Kind.HANDOFF, next=f"<private>{HIDDEN}"))
    memory.write(Draft(triple=Triple("payroll", "owner", "<private>Quillon</private>")))
    load(f"Invoices go out weekly. {private}")
    assert search(f"zebra <private>{HIDDEN}").verdict == "MISS"
    assert b"quillon" not in stored(home) + stored(project / ".backstory")


def test_a_prompt_that_is_all_private_leaves_no_trace(memory):
    memory.capture.prompt(f"<private>{HIDDEN}</private>\n")
    assert memory.entries(Kind.EPISODE) == []


@WRAPPED
def test_an_imported_page_loses_it_before_it_is_cut_into_sections(memory, home, save, private):
    private = private.replace("\n\nNever", "\n\n## Quillon\n\n- Quillon\n\n## More\n\nNever")
    memory.transfer.import_path(str(save("NOTES.md", f"# Payroll\n\nRuns monthly.\n\n{private}")))
    assert memory.entries() and b"quillon" not in stored(home)
