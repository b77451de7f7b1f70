import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.health import doctor
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.errors import NotAllowed, StoreError
from core.model.records import Action, Actor, Event, Kind, Origin, Status, Triple
from core.recall import demand
from core.store import failures
from core.store import rows as records
from core.store.commit import commit, new_event
from core.store.hashes import hashes_of
from core.upkeep import backups, maintenance, schedule
from core.upkeep.purge import purging
from tests.core.learn import talk
from tests.core.upkeep.steps import arrive, files_holding, note, status, texts
from tests.scratch import git

WORD = "zq7quokka9x"
TEXT = f"The vault phrase is {WORD} for now"


@pytest.fixture(autouse=True)
def without_secure_delete(monkeypatch):
    """Some builds zero deleted rows by default, which would hide a purge that does too little."""
    connect = sqlite3.connect

    def plain_connect(*arguments, **options):
        connection = connect(*arguments, **options)
        connection.execute("PRAGMA secure_delete = OFF")
        return connection

    for module in ("sqlite3", "_sqlite3"):
        monkeypatch.setattr(f"{module}.connect", plain_connect)


def problems(memory):
    return [check for check in doctor.examine(memory.ws) if check.level == "problem"]


def test_every_field_of_every_earlier_version_leaves_every_file(memory, open_memory, project, home):
    arrive(memory, *(f"filler{n} about part{n}" for n in range(300)))
    note(memory, f"{'padding ' * 900} old{WORD}", key=f"k-{WORD}", tags=(f"t{WORD}",))
    entry = note(memory, TEXT, key=f"k-{WORD}", title=f"On {WORD}", pin=True)
    demand.get(memory.ws, [entry.id])
    memory.act(entry.id, Action.FORGET, f"it leaked {WORD}")
    with memory.ws.write() as db:
        db.run("INSERT INTO vectors VALUES (NULL, ?, 'm', '', 'h', ?)", (entry.seq, WORD.encode()))
    failures.log(str(home), memory.project.folder, "prompt", ValueError(f"bad: {TEXT}"))
    backups.back_up(memory.ws)
    idle = open_memory(project)  # so that closing is not what empties the WAL
    assert len(texts(idle)) == 300

    purged = purging.purge(memory.ws, entry.short_id)

    assert (len(purged.erased), len(purged.removed), purged.quoted_in) == (2, 1, ())
    assert (problems(memory), len(backups.existing(memory.project.folder)), len(texts(memory))) == (
        [],
        1,
        300,
    )
    assert files_holding(home, "quokka") == []


def test_check_fails_when_the_bytes_are_still_there(memory, monkeypatch):
    arrive(memory, *(f"filler{n}" for n in range(50)))
    entry = note(memory, "padding " * 3000 + TEXT)
    monkeypatch.setattr(maintenance, "squeeze", lambda db: True)
    with pytest.raises(StoreError, match="found again"):
        purging.purge(memory.ws, entry.id)


def test_open_reader_makes_it_fail_honestly_and_a_second_run_finishes(memory, home, monkeypatch):
    monkeypatch.setattr(maintenance, "_READER_WAIT", 20)
    entry = note(memory, TEXT)
    with closing(sqlite3.connect(memory.project.database, isolation_level=None)) as reader:
        reader.execute("BEGIN")
        reader.execute("SELECT * FROM records").fetchall()
        with pytest.raises(StoreError, match=r"still on disk\. Another process is reading"):
            purging.purge(memory.ws, entry.id)
        assert [c.level for c in doctor.examine(memory.ws) if c.name == "purge"] == ["warning"]
        reader.execute("COMMIT")
        purging.purge(memory.ws, entry.id)
        assert files_holding(home, WORD) == []


def test_it_says_which_other_records_hold_the_text(memory):
    entry = note(memory, TEXT, key="k")
    later = memory.write(Draft("Ask ops.", key="k", append=True)).entry
    (episode,) = arrive(memory, f"try {WORD.upper()}", kind=Kind.EPISODE)
    purged = purging.purge(memory.ws, entry.id)
    assert {each.id for each in purged.quoted_in} == {later.id, episode}
    assert later.short_id in "".join(purged.lines()) and "transcripts" in purged.lines()[-1]
    assert status(memory, later.id) is Status.CURRENT


def test_purging_a_proposal_leaves_the_current_version_alone(
    memory, open_memory, project, monkeypatch
):
    note(memory, "the true one", key="k")
    monkeypatch.setenv("BACKSTORY_REVIEW", "required")
    agent = open_memory(project, Actor(Origin.AGENT, unattended=True, through_tools=True))
    proposal = note(agent, TEXT, key="k")
    with pytest.raises(NotAllowed):
        purging.purge(agent.ws, proposal.id)
    assert purging.purge(memory.ws, proposal.id).erased == (proposal.id,)
    assert texts(memory) == ["the true one"]


def test_teammates_purge_does_not_revive_the_version_before_and_upkeep_scrubs(memory, home):
    before = note(memory, "my earlier value", key="k")
    entry = note(memory, TEXT, key="k")
    backups.back_up(memory.ws)
    event = new_event(memory.ws, Action.PURGE, entry.id, data={"hashes": hashes_of([TEXT])})
    commit(memory.ws, events=[event])
    assert status(memory, before.id) is Status.SUPERSEDED
    schedule.run_slice(memory.ws)
    memory.close()
    assert files_holding(home, WORD) == []


def test_record_that_arrives_after_its_purge_ends_the_one_before_and_has_no_text(memory, clock):
    before = note(memory, "my earlier value", key="k")
    late = before.record.replace(id="a" * 20, text=TEXT, valid_from=clock(), saw=(before.id,))
    commit(memory.ws, [late], [Event("b" * 20, Action.PURGE, late.id, clock())])
    assert (memory.show(late.id).entry.purged, texts(memory)) == (True, [])


def test_shared_record_loses_its_file_and_git_history_is_named(memory, project):
    entry = note(memory, TEXT, share=True)
    commit(memory.ws, [entry.record.replace(revision="edited", text=f"edited {WORD}")])
    assert "Git history" in "".join(purging.purge(memory.ws, entry.id).lines())
    assert {each.text for each in records.revisions(memory.ws.db, [entry.id]).values()} == {""}
    assert files_holding(project / ".backstory", WORD) == []


def test_import_cannot_bring_it_back_even_inside_a_longer_row(backstory, memory, tmp_path, home):
    purging.purge(memory.ws, note(memory, TEXT).id)
    memory.close()
    rows = [{"text": TEXT.upper()}, {"text": f"Note that {TEXT}, said ops", "title": TEXT}]
    (tmp_path / "rows.jsonl").write_text("\n".join(map(json.dumps, rows)), encoding="utf-8")
    backstory("import", tmp_path / "rows.jsonl")
    assert files_holding(home, WORD) == []
    assert texts(memory) == ["Note that [purged], said ops"]


def test_transcript_read_again_does_not_bring_it_back(memory, open_memory, project, tmp_path, home):
    purging.purge(memory.ws, note(memory, TEXT).id)
    transcript = tmp_path / "session.jsonl"
    talk.append(
        transcript,
        talk.user(f"Please log in, where {TEXT.lower()} and then fix the checkout page"),
        talk.tool("Bash", failed=True, command=f"echo '{TEXT}' | login"),
        talk.agent(f"Done. I was told: {TEXT}.\n\nNext steps:\n- check that {TEXT} in the docs"),
    )
    hook = open_memory(project, Actor(Origin.HOOK, "claude", "s1"))
    Capture(hook.ws).turn(str(transcript), None)
    assert any("fix the checkout page" in e.record.text for e in memory.entries(Kind.EPISODE))
    hook.close()
    memory.close()
    assert files_holding(home, WORD) == []


def test_deliberate_write_brings_it_back_and_survives_export(backstory, memory, tmp_path):
    purging.purge(memory.ws, memory.write(Draft(triple=Triple("vault", "phrase", WORD))).entry.id)
    again = memory.write(Draft(triple=Triple("vault", "phrase", WORD))).entry
    assert again.is_current
    (tmp_path / "all.jsonl").write_text(backstory("export"), encoding="utf-8")
    other = {"BACKSTORY_HOME": str(tmp_path / "other")}
    backstory("import", tmp_path / "all.jsonl", env=other)
    assert [row["id"] for row in backstory.json("list", env=other)["results"]] == [again.id]


def test_corrected_version_keeps_the_sentences_it_shares_with_a_purged_one(memory):
    kept = "Deploys need the blue runner today."
    purging.purge(memory.ws, note(memory, f"{kept} {TEXT}.").id)
    arrive(memory, kept)
    assert texts(memory) == [kept]


def test_purging_a_private_override_leaves_the_teams_file_and_does_not_revive_it(memory, project):
    note(memory, "the team value", key="k", share=True)
    override = note(memory, TEXT, key="k", share=False)
    assert purging.purge(memory.ws, override.id).erased == (override.id,)
    assert (len(files_holding(project / ".backstory", "the team value")), texts(memory)) == (1, [])


def test_later_version_with_the_same_text_goes_too(memory, home):
    first = note(memory, TEXT, key="k", share=True)
    second = note(memory, TEXT, key="k", tags=("ops",), share=True)
    purged = purging.purge(memory.ws, first.id)
    assert (purged.erased, purged.quoted_in) == ((first.id, second.id), ())
    memory.close()
    assert files_holding(home, TEXT) + files_holding(memory.project.root, TEXT) == []


def test_text_that_a_later_version_went_back_to_stays_current(memory, open_memory, project):
    good = "Deploys go out through the blue runner"
    _, leak, _ = (note(memory, text, key="k", share=True) for text in (good, TEXT, good))
    assert len(purging.purge(memory.ws, leak.id).erased) == 2
    git(project, "add", "--all")
    git(project, "commit", "-m", "Share")
    git(project, "clone", project, project.parent / "clone")
    for folder in (project, project.parent / "clone"):
        reader = open_memory(folder, clock=memory.ws.now)
        assert (texts(reader), reader.warnings) == ([good], [])


def test_second_run_still_names_the_records_that_quote_it(memory, monkeypatch):
    entry = note(memory, TEXT)
    (episode,) = arrive(memory, f"I heard: {TEXT}", kind=Kind.EPISODE)
    with monkeypatch.context() as patch:
        patch.setattr(maintenance, "squeeze", lambda db: False)
        with pytest.raises(StoreError, match=episode[:8]):
            purging.purge(memory.ws, entry.id)
    assert [each.id for each in purging.purge(memory.ws, entry.id).quoted_in] == [episode]


def test_one_plain_word_of_it_takes_a_failed_command_and_its_backup(backstory, home):
    backstory("note", "My door code is wombatfig", "--key", "door")
    for command in ("./unlock wombatfig", "./build --all"):
        failure = {"hook_event_name": "PostToolUseFailure", "error": "Exit code 1\nError: X unset"}
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        backstory.hook("after-command", **call, **failure)
    backstory("backup")
    backstory("forget", "door", "--purge", "--yes")
    assert files_holding(home, "wombatfig") == []


def test_table_and_file_that_are_on_no_list_are_cleared_or_named(memory):
    entry = note(memory, TEXT)
    with memory.ws.write() as db:
        db.run("CREATE TABLE novel (id TEXT, said TEXT)")
        db.run("INSERT INTO novel VALUES (?, ?)", (entry.id, f"run {WORD} twice"))
    (stray := Path(memory.project.folder, "novel.txt")).write_text(TEXT, encoding="utf-8")
    assert str(stray) in purging.purge(memory.ws, entry.id).warnings[0]
    assert memory.ws.db.rows("SELECT * FROM novel") == [(entry.id, "run [purged] twice")]
