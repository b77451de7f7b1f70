"""One memory with the hosts' own, as sessions meet it."""

import json
import os
import shutil
import subprocess
import time
from pathlib import Path

import pytest

from core.hosts.own_memory import usual_claude_folder
from core.store import meta
from core.store.own_memory import COMPARED
from core.transfer import own_memory, sources
from core.transfer.importing import Options
from tests.scratch import LAUNCH, commit

RULE, WHY = "Use pnpm here, never npm.", "**Why:** the lockfile is pnpm's."


@pytest.fixture
def folder(project):
    return Path(usual_claude_folder(str(project)))


@pytest.fixture
def remember(folder, save):
    def write(rule=RULE, hint="use pnpm, never npm", age=3_600, where=folder):
        note = f"---\nname: pm\nmetadata:\n  type: feedback\n---\n\n{rule}\n\n{WHY}\n"
        for name, text in {"pm.md": note, "MEMORY.md": f"- [Tools](pm.md) — {hint}\n"}.items():
            os.utime(save(where / name, text), (time.time() - age,) * 2)

    return write


@pytest.fixture
def start(backstory, project):
    def given(host="claude", **options):
        payload = json.dumps({"session_id": os.urandom(4).hex(), "cwd": str(project)})
        return backstory("hook", "session-start", "--host", host, stdin=payload, **options)

    return given


def test_it_is_followed_unasked_and_given_to_whoever_does_not_load_it(remember, start, folder):
    remember()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert "pnpm" not in start()
    assert start("codex").count(RULE) == 1
    assert start(env={"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"}).count(RULE) == 1
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    remember("Use bun here.", "use bun")
    given = start("codex")
    assert ("Use bun here." in given, RULE in given) == (True, False)
    shutil.rmtree(folder)
    assert "bun" not in start("codex")


def test_a_note_and_a_lesson_that_say_the_same_arrive_once(remember, start, backstory):
    remember()
    backstory.hook("prompt", prompt="From now on, use pnpm here, not npm.")
    assert "pnpm" not in start()
    assert start("codex").count("npm.") == 1
    backstory("note", "Always use pnpm instead of npm.", "--kind", "constraint")
    assert "pnpm" not in start()
    assert RULE not in start("codex")


def test_a_note_whose_line_does_not_give_its_gist_is_given(remember, start):
    remember(hint="see the note")
    assert RULE in start()


@pytest.mark.parametrize("replaces", ["by key", "the copy", "in words"])
def test_the_agent_is_told_to_mend_a_file_that_is_older(
    remember, start, backstory, folder, replaces
):
    remember()
    start()
    [copy] = backstory.json("list")["results"]
    if replaces == "by key":
        backstory("note", RULE, "--key", "pm")
    options = {"by key": ["--key", "pm"], "the copy": ["--supersedes", copy["id"]]}
    new = "Use bun here." if replaces == "in words" else "Nothing is installed: all is vendored."
    backstory("note", new, *options.get(replaces, ()))
    for given in (start(), start("codex")):
        assert f"{json.dumps(str(folder / 'pm.md'))[1:-1]} and line 1" in given
        assert "is older than" in given
        assert RULE not in given
    remember(new, new, age=0)
    assert "disagree" not in start()


def test_the_agent_is_told_to_replace_a_note_that_is_older(remember, start, backstory):
    id = backstory.json("note", "Use yarn here.", "--kind", "constraint")["id"]
    remember(age=0)
    assert f"replace {id[:8]} with memory_note" in start()


def test_without_capture_nothing_more_is_taken(remember, start, backstory, home):
    remember()
    start()
    (home / "config.toml").write_text("capture = false\n", encoding="utf-8")
    remember("Use bun here.", "use bun")
    start()
    assert "bun" not in backstory("list")
    (home / "config.toml").unlink()
    assert "Use bun here." in start("codex")


@pytest.mark.stays_cold
def test_an_unchanged_folder_loads_neither_the_importer_nor_the_comparison(
    remember, start, project
):
    remember()
    start(), start()
    command = [LAUNCH[0], "-X", "importtime", *LAUNCH[1:], "hook", "session-start"]
    payload = json.dumps({"session_id": "s", "cwd": str(project)})
    ran = subprocess.run(command, input=payload, capture_output=True, encoding="utf-8", check=True)
    done = {line.rpartition("|")[2].strip() for line in ran.stderr.splitlines()}
    assert "core.transfer.own_memory" in done
    assert not {"core.transfer.following", "core.text.likeness.opposition", "yaml"} & done


def test_a_committed_folder_is_found_and_kept_apart_from_the_hosts(memory, project, remember):
    remember()
    files = {"AGENTS.md": "Read `team/brain/MEMORY.md`.", "tests/data/MEMORY.md": "A sample."}
    for place in ("team/brain", ".agents/memory"):
        files |= {f"{place}/MEMORY.md": "- [A](pm.md)", f"{place}/pm.md": f"It is in {place}."}
    commit(project, "Add notes", files)
    sources.import_discovered(memory.ws, Options())
    assert {entry.record.provenance.source for entry in memory.entries()} == {
        "AGENTS.md",
        "claude-memory/pm.md",
        "team/brain/pm.md",
        ".agents/memory/pm.md",
    }


def test_a_hosts_folder_that_links_into_the_repository_is_taken_once(
    memory, project, folder, remember
):
    remember(where=project / ".agents/memory")
    folder.parent.mkdir(parents=True)
    folder.symlink_to(project / ".agents/memory")
    own_memory.meet(memory.ws)
    sources.import_discovered(memory.ws, Options())
    assert len(memory.entries()) == 1


def test_a_scripts_session_follows_it_too(remember, start):
    remember()
    scripted = {"CLAUDE_CODE_ENTRYPOINT": "sdk-cli", "CLAUDE_CODE_SESSION_ATTENDED": "0"}
    assert RULE in start(env=scripted | {"CLAUDE_CODE_DISABLE_AUTO_MEMORY": "1"})


def test_a_prompt_on_its_subject_gets_what_the_index_leaves_out(remember, backstory):
    remember()
    assert WHY not in backstory.hook("session-start", source="startup")
    assert WHY in backstory.hook("prompt", prompt="Whose is the lockfile, pnpm or npm?")


def test_a_folder_that_the_person_stopped_following_is_left_alone(
    remember, start, backstory, folder
):
    remember()
    start()
    backstory("import", folder, "--no-follow")
    remember("Use bun here.", "use bun")
    assert "bun" not in start("codex")


def test_an_empty_folder_is_compared_with_nothing(folder, start, backstory, memory):
    folder.mkdir(parents=True, exist_ok=True)
    backstory("note", "Use pnpm here, not npm.")
    assert "pnpm" in start()
    assert meta.get(memory.ws.db, COMPARED) is None
