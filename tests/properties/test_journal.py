"""What hooks leave for the worker, and the worker for hooks, torn or with any value in a field."""

import json
import os
import subprocess

import pytest

from core.model.drafts import Draft, guards_from
from core.store import journal
from tests.core.worker.steps import RULE, SESSION, episodes, folder_of, held, hook, waiting
from tests.properties.damage import WORDS, chances, damaged_json, damaged_text, saved
from tests.properties.outcomes import can_be_shown, given
from tests.scratch import LAUNCH, settle

posix_only = pytest.mark.skipif(os.name == "nt", reason="Windows has only the cold path")
GUARDED = {"tool_name": "Bash", "tool_input": {"command": "npm install"}}


@pytest.fixture
def entries(open_memory, project):
    """One of each kind that is written today, and a job of the second release. By name."""
    with open_memory(project) as memory:
        memory.write(Draft("Use pnpm.", guards=guards_from(["npm install*"], enforce=False)))
    with held(project):
        for event, fields in (*SESSION, ("before-command", GUARDED)):
            hook(project, event, seconds=0.1, **fields)
    found = {os.path.basename(each.path): each.read() for each in waiting(project)}
    episodes(project)
    who = {"root": str(project), "host": "claude", "session": "s1", "at": 1_700_000_000_000_000}
    start = {"source": "startup", "wiring": "claude/None", "ms": 5, "cursor": 1, "given": {}}
    checksum = next(iter(found)).split(".")[1]
    return found | {
        f"0-7b20.{checksum}": who
        | {"event": "stop", "text": RULE, "transcript": None, "branch": ""},
        f"0-a.{checksum}.started": who | start | {"event": "started", "text": "{}", "logged": []},
    }


def test_no_entry_holds_up_the_rest_or_spoils_the_store(entries, project, open_memory):
    for number, chance in enumerate(chances(120)):
        name, entry = chance.choice(list(entries.items()))
        text = json.dumps(entry)
        torn = text[: chance.randrange(len(text))] + chance.choice(["", "\0" * 50])
        wrong = json.dumps(damaged_json(chance, entry))
        text = chance.choice([wrong, wrong, wrong, torn, damaged_text(chance, text)])
        path = (
            folder_of(project) / journal.FOLDER / f"{number:020}-{number}{name.partition('-')[2]}"
        )
        path.write_bytes(saved(text))
        with given(name, text):
            episodes(project)
            assert waiting(project) == []
            if number % 20 == 19:
                assert "pnpm" in hook(project, "session-start", f"n{number}", source="startup")
    hook(project, "stop", last_assistant_message="That was the last of them.")
    assert "That was the last of them." in episodes(project)
    can_be_shown(open_memory(project))


def test_hooks_answer_beside_entries_that_were_torn(entries, project):
    """They read some entries themselves. A power cut leaves one short, or full of zeros."""
    with held(project):
        for number, chance in enumerate(chances(3)):
            for name, entry in entries.items():
                text = json.dumps(entry)
                torn = chance.choice(["", text[: chance.randrange(len(text))], "\0" * len(text)])
                (folder_of(project) / journal.FOLDER / f"{number}{name}").write_bytes(saved(torn))
        assert '"deny"' in hook(project, "before-command", seconds=0.1, agent_id="a", **GUARDED)
        for event, fields in SESSION:
            hook(project, event, seconds=0.1, **fields)
    assert RULE in episodes(project) and waiting(project) == []


def test_what_others_leave_in_the_journals_folder_is_passed_over(entries, project):
    (folder_of(project) / journal.FOLDER / "@eaDir").mkdir()
    hook(project, "stop", last_assistant_message="That was the last of them.")
    assert "That was the last of them." in episodes(project)
    assert waiting(project) == []


@posix_only
def test_no_damaged_file_of_a_prepared_start_is_believed():
    from scripts.hooks.prepared import packed, unpacked

    data = packed(value := {"answer": b"Use pnpm.", "paths": [(b"/shop", 1, (2, 3))]})
    assert unpacked(data) == value
    for chance in chances(300):
        at = chance.randrange(len(data))
        flipped = data[:at] + bytes([data[at] ^ 1 << chance.randrange(8)]) + data[at + 1 :]
        damaged = chance.choice([flipped, data[:at], bytes(len(data))])
        with given(damaged), pytest.raises((ValueError, EOFError)):
            unpacked(damaged)


@posix_only
def test_a_start_goes_the_long_way_past_damaged_files(backstory, project):
    backstory("note", "Use pnpm.")
    for number, chance in enumerate(chances(4)):
        assert "Use pnpm." in backstory.hook("session-start", f"session-{number}", source="startup")
        files = [*folder_of(project).glob("start-*"), *folder_of(project).glob("prepared-*")]
        assert files
        for path in files:
            data = path.read_bytes()
            path.write_bytes(chance.choice([data.replace(b"pnpm", b"yarn"), data[:40]]))
        backstory.hook("session-end", f"session-{number}")
    assert not (folder_of(project) / "failures.log").exists()


@posix_only
def test_the_relay_answers_each_line_once_whatever_it_holds(backstory, project):
    backstory("note", "Invoices are rounded half up.", "--kind", "decision")

    def line(number):
        fields = {"session_id": f"s{number}", "prompt": "How are invoices rounded?"}
        return ["prompt", f"t{number}", json.dumps(fields)]

    lines = [b"", b"prompt", b"prompt t"]
    for number, chance in enumerate(chances(12)):
        parts = line(number)
        parts[number % 3] = chance.choice([chance.choice(WORDS), damaged_text(chance, parts[2])])
        lines.append(saved(" ".join(parts).replace("\n", " ")))
    sent = b"\n".join([*lines, b"\xff \xff {}", saved(" ".join(line("last"))), b""])
    done = subprocess.run([*LAUNCH, "relay"], input=sent, capture_output=True, cwd=project)
    settle()
    *answers, rest = done.stdout.split(b"\0")
    assert (done.returncode, done.stderr, rest, len(answers)) == (0, b"", b"", len(lines) + 2)
    assert all(isinstance(json.loads(answer or "{}"), dict) for answer in answers)
    assert b"half up" in answers[-1]
