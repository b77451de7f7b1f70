"""A lesson goes to the team in one step, and reaches them as it reached its author."""

import pytest

from core.lessons.due import Lessons
from core.model.drafts import Draft
from core.model.errors import NotAllowed
from core.model.records import (
    READING,
    Actor,
    Kind,
    Lesson,
    Origin,
    Provenance,
    Reach,
    Record,
    Status,
)
from core.notes import saving, undoable
from core.notes.editing import edit
from core.share import checking
from core.store.commit import commit

ID, TEXT = "a" * 20, "When the ledger is locked, run `make unlock`."
CUES = Lesson(
    Reach.TOPIC,
    ("nightly billing", "true"),
    ("ledger/*.{sql,py}",),
    ("make settle",),
    "LedgerError: held by another process",
    "make unlock",
)


@pytest.fixture
def learned(dev):
    who = Provenance(Origin.HOOK, session="session-7", source=READING + "ugh, that lock again")
    record = Record(ID, Kind.GOTCHA, TEXT, 1, 1, who, proposed=True, ref="5eed", lesson=CUES)
    with dev.open() as memory:
        commit(memory.ws, [record])
    return record


def test_a_fresh_clone_is_given_a_shared_lesson_on_its_error_and_its_topic(dev, learned):
    assert dev.share(ID).entry.status is Status.CURRENT
    published = "".join(path.read_text(encoding="utf-8") for path in dev.files())
    assert "ugh" not in published
    assert "session-7" not in published
    dev.commit()
    mate = dev.clone("dev-b")
    assert mate.entry(ID).record.lesson == CUES
    with mate.open() as memory:
        lessons = Lessons(memory.ws)
        assert [one.id for one in lessons.on_error(["5eed"], "")] == [ID]
        assert [one.id for one in lessons.on_error([], f"x {CUES.error}")] == [ID]
        assert [one.id for one in lessons.on_prompt("Fix the nightly billing")] == [ID]
        assert checking.check(memory.project).ok


@pytest.mark.parametrize(
    "save",
    [
        lambda memory: edit(memory.ws, ID, Draft(f"{TEXT} It is safe.", share=True)),
        lambda memory: memory.revise(ID, Draft(f"{TEXT} It is safe.", share=True)),
        lambda memory: memory.write(Draft(f"{TEXT} It is safe.", supersedes=(ID,), share=True)),
        lambda memory: memory.write(Draft(TEXT, share=True)),
    ],
)
def test_a_new_wording_keeps_the_cues(dev, learned, save):
    with dev.open() as memory:
        record = save(memory).entry.record
    assert (record.shared, record.lesson, record.ref) == (True, CUES, "5eed")


def test_a_cure_that_is_edited_out_is_no_longer_the_cure(dev, learned):
    with dev.open() as memory:
        record = edit(memory.ws, ID, Draft("When the ledger is locked, wait.")).entry.record
    assert record.lesson == CUES.replace(cure=None)


def test_undoing_the_sharing_makes_it_a_candidate_again(dev, learned):
    with dev.open() as memory:
        undoable.share(memory.ws, ID)[1](memory.ws)
    entry = dev.entry(ID)
    assert (entry.status, entry.record, dev.files()) == (Status.PROPOSED, learned, [])


def test_an_agent_cannot_get_round_a_required_review_by_sharing(dev, learned):
    dev.put("config.toml", 'review = "required"\n')
    agent = Actor(Origin.AGENT, "claude", "s", unattended=True, through_tools=True)
    with dev.open(agent) as memory, pytest.raises(NotAllowed):
        saving.share(memory.ws, ID)
    assert (dev.entry(ID).status, dev.files()) == (Status.PROPOSED, [])


@pytest.mark.parametrize(
    "stated",
    [
        "{reach: everywhere}",
        "{words: [billing]}",
        "{reach: topic, words: [[nested]]}",
        f"{{reach: topic, paths: [{'x' * 301}]}}",
        f"{{reach: topic, commands: [{'make, ' * 33}]}}",
        f"{{reach: topic, error: {'x' * 3000}}}",
    ],
    ids=lambda stated: stated[:30],
)
def test_a_file_whose_cues_are_out_of_bounds_is_reported_and_not_used(dev, stated):
    dev.put("gotchas/lock.md", f"---\nformat: 1\nlesson: {stated}\n---\n{TEXT}\n")
    with dev.open() as memory:
        assert len(checking.check(memory.project).problems) == 1
    assert dev.entries() == []


def test_an_error_that_would_match_anything_is_no_cue(dev):
    dev.put("gotchas/lock.md", f"---\nformat: 1\nlesson: {{reach: topic, error: e}}\n---\n{TEXT}\n")
    assert [entry.record.lesson for entry in dev.entries()] == [Lesson(Reach.TOPIC)]


def test_a_proposal_in_a_file_is_not_given_as_the_users_wish(dev):
    dev.put(
        "notes/x.md", f"---\nformat: 1\nproposed: true\nlesson: {{reach: always}}\n---\n{TEXT}\n"
    )
    with dev.open() as memory:
        assert Lessons(memory.ws).live == []
