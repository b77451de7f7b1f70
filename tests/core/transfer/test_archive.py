import contextlib
import json
import random
import shutil
from pathlib import Path

import pytest
from markdown_it import MarkdownIt

from core.model import times
from core.model.drafts import Draft
from core.model.errors import BadInput, NotAllowed
from core.model.records import Action, Actor, Kind, Status, Triple
from core.store import lookup, rows
from core.transfer import archive, document, sources
from tests.core.transfer.made import purge
from tests.core.transfer.seen import counts, current, statuses
from tests.scratch import make_repository

ACTIONS = [
    Action(name) for name in ("accept", "reject", "pin", "unpin", "done", "forget", "restore")
]


@pytest.fixture
def empty(open_memory, tmp_path, clock):
    return open_memory(make_repository(tmp_path / "empty"), clock=clock)


def exported(memory):
    return "\n".join(archive.lines(memory.ws)) + "\n"


def live_a_while(rng, person, agent, clock):
    """Random writes and decisions over some months. Returns the times at which they were made."""
    moments = []
    for step in range(40):
        clock.advance(rng.choice([0, 0.5, 7]))
        ids = [e.id for e in person.entries(include_all=True)]
        at = rng.choice([None, None, clock.now + rng.randint(-60, 30) * times.DAY])
        draft = Draft(
            f"text {step} é\u2028“{rng.randrange(3)}”",
            kind=rng.choice([Kind.TODO, Kind.DECISION, Kind.HANDOFF]),
            key=rng.choice([None, "a", "b"]),
            tags=("x",),
            next=rng.choice([None, "ship"]),
            at=at,
            share=rng.random() < 0.3,
            supersedes=tuple(rng.sample(ids, min(len(ids), rng.choice([0, 0, 1, 2])))),
        )
        fact = Draft(triple=Triple("api", "uses", rng.choice("xyz")), multi=step % 2 == 0, at=at)
        with contextlib.suppress(BadInput):
            if ids and rng.random() < 0.35:
                person.act(rng.choice(ids), rng.choice(ACTIONS), "a reason")
            elif ids and rng.random() < 0.05:
                purge(person, person.show(rng.choice(ids)).entry.record.text)
            else:
                rng.choice([person, person, agent]).write(rng.choice([draft, draft, fact]))
        moments.append(clock.now)
    return moments


@pytest.mark.parametrize("seed", range(4))
def test_an_imported_export_answers_every_question_about_time_alike(
    seed, project, open_memory, empty, clock, save
):
    save(project / ".backstory/config.toml", 'review = "required"\n')
    person = open_memory(project, clock=clock)
    person.ws.create_store()
    agent = open_memory(project, Actor(unattended=True), clock=clock)
    rng = random.Random(seed)
    moments = live_a_while(rng, person, agent, clock)
    sources.import_path(empty.ws, save("export.jsonl", exported(person)))

    assert exported(empty).splitlines()[1:] == exported(person).splitlines()[1:]
    # Opening catches up on the shared files, and on what has come due.
    person, empty = (open_memory(m.project.root, clock=clock) for m in (person, empty))
    assert shared_files(empty) == shared_files(person) != {}
    entries = person.entries(include_all=True)
    assert [e.as_json() for e in empty.entries(include_all=True)] == [e.as_json() for e in entries]
    assert len({e.status for e in entries}) >= 3
    ids = [e.id for e in entries]
    asked = [None, *moments, *(e.record.valid_from + step for e in entries for step in (-1, 0))]
    for _ in range(60):
        question = ids, rng.choice(asked), rng.choice(asked)
        assert lookup.states_at(empty.ws, *question) == lookup.states_at(person.ws, *question)


def test_importing_an_export_again_adds_nothing(memory, save):
    memory.write(Draft("A", pin=True))
    report = sources.import_path(memory.ws, save("export.jsonl", exported(memory)))
    assert (counts(report), report.events) == ((0, 0, 1, 0), 0)


def test_a_purge_travels_with_an_export_and_holds_against_an_older_one(memory, empty, save):
    memory.write(Draft("the door code"))
    older = save("older.jsonl", exported(memory))
    purge(memory, "door")
    assert "door" not in exported(memory)
    sources.import_path(empty.ws, save("newer.jsonl", exported(memory)))
    sources.import_path(empty.ws, older)
    sources.import_path(empty.ws, save("rows.jsonl", [{"text": "the door code"}]))
    assert [e.purged for e in empty.entries(include_all=True)] == [True]


def test_text_saved_again_after_its_purge_is_restored(memory, empty, save):
    memory.write(Draft("the door code"))
    purge(memory, "door")
    memory.write(Draft("the door code"))
    sources.import_path(empty.ws, save("export.jsonl", exported(memory)))
    assert current(empty) == ["the door code"]


def shared_files(memory):
    root = Path(memory.project.root)
    return {path.relative_to(root): path.read_bytes() for path in root.glob(".backstory/*/*.md")}


def test_shared_records_get_their_files_back_unless_they_were_on_another_branch(
    memory, project, empty, save, open_memory, clock
):
    memory.write(Draft("On a branch", share=True))
    shutil.rmtree(project / ".backstory")
    memory = open_memory(project, clock=clock)
    memory.write(Draft("For the team", key="k", share=True, pin=True))
    path = save("export.jsonl", exported(memory))
    assert "2 of these were shared" in sources.import_path(empty.ws, path).warnings[0]
    assert shared_files(empty) == shared_files(memory)
    assert statuses(empty) == {"On a branch": "elsewhere", "For the team": "current"}
    assert counts(sources.import_path(empty.ws, path)) == (0, 0, 2, 0)


def test_a_hand_written_shared_file_is_restored_under_its_id(
    project, empty, save, open_memory, clock
):
    save(project / ".backstory/decisions/queue.md", "# Queue\nIt is FIFO.\n")
    memory = open_memory(project, clock=clock)
    path = save("export.jsonl", exported(memory))
    sources.import_path(empty.ws, path)
    reopened = open_memory(empty.project.root, clock=clock)
    assert [e.as_json() for e in reopened.entries()] == [e.as_json() for e in memory.entries()]
    assert counts(sources.import_path(reopened.ws, path)) == (0, 0, 1, 0)


def changed(line, **fields):
    return json.dumps(json.loads(line) | fields)


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda head, record, event: [head, record], "cut short"),
        (lambda head, record, event: [head, record[:50], event], "line 2: it is not valid JSON"),
        (lambda head, record, event: [record, event], "header line"),
        (lambda head, *rest: [changed(head, version=2), *rest], "upgrade Backstory"),
        (lambda h, record, e: [h, changed(record, id="../x"), e], 'line 2: "id" cannot be'),
        (lambda h, record, e: [h, changed(record, kind=None), e], '"kind" is missing'),
        (lambda h, record, e: [h, changed(record, text="x" * 300_000), e], "limit"),
        (lambda h, record, e: [h, changed(record, text=""), e], "has no text"),
        (lambda h, r, event: [h, r, changed(event, at="soon")], 'line 3: "at" cannot be'),
        (lambda h, r, event: [h, r, changed(event, data={"saw": 1})], '"data" cannot be'),
    ],
)
def test_a_damaged_export_is_refused_whole(memory, empty, save, damage, message):
    memory.write(Draft("A", pin=True))
    path = save("export.jsonl", "\n".join(damage(*exported(memory).splitlines())))
    with pytest.raises(BadInput, match=message):
        sources.import_path(empty.ws, path)
    assert rows.after(empty.ws.db, 0, 1) == {}


def test_with_review_required_only_a_person_restores_an_export(memory, project, open_memory, save):
    path = save("export.jsonl", exported(memory))
    save(project / ".backstory/config.toml", 'review = "required"\n')
    with pytest.raises(NotAllowed, match="terminal"):
        sources.import_path(open_memory(project, Actor(unattended=True)).ws, path)


def test_markdown_shows_what_is_current_and_history_on_request(memory):
    memory.write(Draft("Use npm", kind=Kind.DECISION, key="installer"))
    memory.write(Draft("Use pnpm", key="installer", pin=True))
    page = "\n".join(document.lines(memory.ws))
    assert "## Decisions\n\n### installer" in page
    assert ("> Use pnpm" in page, "pinned" in page, "Use npm" in page) == (True, True, False)
    whole = "\n".join(document.lines(memory.ws, include_all=True))
    assert "> Use npm" in whole and Status.SUPERSEDED in whole


def test_a_records_text_cannot_reshape_the_markdown_document(memory):
    memory.write(Draft("<script>x</script>\n```\n![a](b.png)", title="<b>bold</b> [a](b)"))
    memory.write(Draft("```\nan open fence"))
    memory.write(Draft("last"))
    html = MarkdownIt().render("\n".join(document.lines(memory.ws)))
    assert html.count("<h3>") == 3
    assert not any(tag in html for tag in ("<script", "<img", "<b>", "<a "))
