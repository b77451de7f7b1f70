"""Text in <private> tags, on each way into a store."""

from pathlib import Path

import pytest

from benchmarks.learning.agent import Agent
from core.learn.capture import Capture
from core.learn.reflection.requests import waiting
from core.model.drafts import Draft, guards_from
from core.model.records import Action, Actor, Kind, Origin, Triple
from core.notes import saving
from core.notes.facts import write_fact
from core.recall.search.answers import Query
from core.transfer import learning, sources
from tests.core.learn import talk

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
        Capture(memory.ws).summary(f"<summary>The export was fixed. {private}</summary>")
    told = agent.restart()
    told += agent.command("npm test", "sh: jest: command not found", failed=True)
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
    assert learning.mine_sessions(memory.ws, write=True).episodes == 2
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
    Capture(memory.ws).prompt(f"<private>{HIDDEN}</private>\n")
    assert memory.entries(Kind.EPISODE) == []


@WRAPPED
def test_an_imported_page_loses_it_before_it_is_cut_into_sections(memory, home, save, private):
    private = private.replace("\n\nNever", "\n\n## Quillon\n\n- Quillon\n\n## More\n\nNever")
    sources.import_path(
        memory.ws, str(save("NOTES.md", f"# Payroll\n\nRuns monthly.\n\n{private}"))
    )
    assert memory.entries() and b"quillon" not in stored(home)


MARKED = "Draft the notice. <private>Quillon is leaving; the code is 4471-zx</private>"
REPEATS = ["Quillon", "QUILLON's", "pay_quillon.py", "QuillonReport.tsx", "quillon2", "4471-zx"]


def holds_it(*folders):
    return any(word in stored(folder) for word in (b"quillon", b"4471-zx") for folder in folders)


@pytest.mark.parametrize("warm", [False, True], ids=["cold", "warm"])
def test_it_stays_out_when_the_agent_repeats_it_without_the_tags(tmp_path, home, warm):
    agent = Agent(tmp_path / "played", warm=warm)
    agent.start()
    agent.prompt(MARKED)
    for word in REPEATS:
        agent.command(f"make notice WHO={word}", f"Error: no such file: {word}", failed=True)
        agent.edit(f"notices/{word}")
        agent.command(f"make notice WHO={word} -B", f"Wrote {word}", failed=False)
        agent.reply(f"I drafted the notice for {word}. Next I will mail {word}.")
        agent.prompt(f"Never mail {word}. How is the notice for {word}?")
    with agent.memory(Actor(Origin.HOOK, "claude", agent.session)) as memory:
        Capture(memory.ws).summary(f"<summary>The notice is for {' '.join(REPEATS)}.</summary>")
    told = agent.restart()
    with agent.memory() as memory:
        told += (requests := str(waiting(memory.ws)))
    assert "drafted the notice" in requests and "quillon" not in told.lower()
    assert not holds_it(tmp_path / "played" / "data")


def test_mining_leaves_out_a_repeat_and_a_file_that_is_named_for_it(memory, project, home):
    talk.append(
        Path.home() / ".claude/projects/any/a.jsonl",
        talk.user(MARKED, cwd=str(project)),
        *talk.tool("Write", file_path=str(project / "quillon_notice.md")),
        talk.agent("I drafted the notice for Quillon."),
    )
    assert learning.mine_sessions(memory.ws, write=True).episodes == 2 and not holds_it(home)


@pytest.mark.parametrize("session", ["own", "one that was cleared", None])
def test_it_stays_out_of_what_the_agent_saves_or_searches_for(agent, tmp_path, session):
    agent.prompt(MARKED)
    actor = Actor(Origin.AGENT, "claude", agent.session if session == "own" else session, True)
    with agent.memory(actor) as memory:
        assert memory.search(Query("where is Quillon")).verdict == "MISS"
        draft = Draft("Mail Quillon the notice.", key="quillon", title="Quillon", tags=("quillon",))
        receipt = memory.write(draft.replace(share=True, anchors=("quillon.md",)))
        memory.write(Draft("Half way", Kind.HANDOFF, next="Call Quillon."))
        memory.write(Draft("Send no mail.", guards=guards_from(["mail quillon*"], enforce=False)))
        memory.write(Draft("Be kind to Quillon.", personal=True))
        saving.save(memory.ws, Draft(triple=Triple("Quillon", "code", "4471-zx")), write_fact)
        revised = memory.revise(receipt.entry.id, Draft("Phone Quillon."))
        memory.act(revised.entry.id, Action.FORGET, "Quillon has left")
    assert "marked private" in receipt.warnings[0]
    assert receipt.entry.record.text == "Mail [REDACTED] the notice."
    assert not holds_it(tmp_path / "played" / "data", agent.project / ".backstory")


def test_notes_under_two_private_keys_do_not_replace_each_other(agent):
    agent.prompt("Draft both. <private>Quillon, Zarnak</private>")
    with agent.memory(Actor(Origin.AGENT, "claude", agent.session, True)) as memory:
        keys = ("quillon", "zarnak", "zarnak")
        done = [memory.write(Draft(f"Desk {n} is free.", key=key)) for n, key in enumerate(keys)]
    assert [receipt.action for receipt in done] == ["created", "created", "superseded"]


def test_a_person_can_save_it_and_a_later_session_can_use_its_plain_words(agent):
    agent.prompt("Draft the notice. <private>the payroll clerk is leaving in spring</private>")
    with agent.memory() as memory:
        assert memory.write(Draft("Ask the payroll clerk.")).warnings == ()
    agent.restart()
    with agent.memory(Actor(Origin.AGENT, "claude", agent.session, True)) as memory:
        assert memory.write(Draft("Payroll is monthly.")).entry.record.text == "Payroll is monthly."


def test_masking_a_word_does_not_hide_the_secret_beside_it(agent, tmp_path):
    agent.prompt("Draft it. <private>quillon postgres</private>")
    with agent.memory(Actor(Origin.AGENT, "claude", agent.session, True)) as memory:
        text = "Connect to postgres://app:hunter2xyz@db/shop"
        memory.act(memory.write(Draft(text)).entry.id, Action.FORGET, text)
    assert b"hunter2xyz" not in stored(tmp_path / "played" / "data")


def test_a_command_with_no_terminal_leaves_it_out_and_says_so(backstory, memory, home, project):
    memory.ws.create_store()
    backstory.hook("prompt", prompt=MARKED)
    saved = backstory.run("note", "Mail Quillon the notice.", "--share")
    assert "marked private" in saved.stderr
    backstory.run("search", "who is Quillon")
    backstory("edit", backstory.json("list")["results"][0]["id"], "--text", "Phone Quillon.")
    assert not holds_it(home, project / ".backstory")
