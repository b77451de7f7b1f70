import json

import pytest

from core import hosts
from core.guards import refusals
from core.health.review import pending
from core.learn.capture import Capture
from core.learn.reflection import conversations, requests
from core.learn.reflection.answers import apply
from core.model.drafts import Draft
from core.model.records import Actor, Origin
from tests.core.learn.talk import append, tool, user

FILE, GUARD = "src/generated/api.ts", "edit:src/generated/**"
FIRST, SECOND = "no, leave api.ts alone, it is generated", "again! don't touch the generated client"
LESSON = "Do not edit the generated client; change the schema."


@pytest.fixture
def play(open_memory, project, tmp_path):
    """A session: each turn is a prompt, and then the files edited and the commands run."""

    def session(name, *turns):
        memory = open_memory(project, Actor(Origin.HOOK, "claude", name))
        for prompt, *made in turns:
            lines = [user(prompt)]
            for call in made:
                edit = {"file_path": str(project / call)}
                lines += tool("Bash", command=call) if " " in call else tool("Edit", **edit)
            Capture(memory.ws).prompt(prompt)
            Capture(memory.ws).turn(append(tmp_path / name, *lines), f"Done with {prompt[:9]}.")
        Capture(memory.ws).end()

    return session


@pytest.fixture
def read(open_memory, project):
    """Answers with the lesson, or its repeat, and returns the request."""

    def answer(quote, guard):
        memory = open_memory(project)
        part, *others = conversations.waiting(memory.ws)
        request = requests.prompt(memory.ws, part)
        lesson = {"text": LESSON, "kind": "constraint", "quote": quote, "guard": guard}
        known = [json.loads(line)["id"] for line in request.split("\n") if LESSON in line]
        repeated = [{"id": id, "quote": quote, "guard": guard} for id in known]
        lessons = [] if known else [{**lesson, "reach": "topic", "words": ["codegen"]}]
        answers = [{"id": part.id, "lessons": lessons, "repeated": repeated}]
        answers += [{"id": other.id, "lessons": []} for other in others]
        apply(memory.ws, "\n".join(map(json.dumps, answers)))
        return request

    return answer


@pytest.fixture
def told_twice(play, read):
    def tell(guard=GUARD, call=FILE):
        play("s1", ("Add the coupon field.", "cart.ts", call), (FIRST, FILE))
        read(FIRST, guard)
        play("s2", ("Add the tax field.", call), (SECOND,))
        read(SECOND, guard)

    return tell


@pytest.fixture
def edit(open_memory, project, clock):
    """Returns why the edit was refused, or nothing."""

    def attempt(session, text="b"):
        given = {"file_path": str(project / FILE), "old_string": "a", "new_string": text}
        raw = {"session_id": session, "tool_name": "Edit", "tool_input": given}
        memory = open_memory(project, Actor(Origin.HOOK, "claude", session), clock=clock)
        return refusals.rule_on(memory.ws, hosts.read("before-command", "claude", raw, {}))

    return attempt


def guards(backstory):
    return [g["pattern"] for each in backstory.json("guard")["results"] for g in each["guards"]]


def test_one_objection_only_ties_the_lesson_to_the_file(play, read, backstory, project):
    play("s1", ("Add the coupon field.", FILE, 'git commit -m "a secret plan"'), (FIRST,))
    request = read(FIRST, GUARD)
    assert f"edit:{FILE}; git commit -m" in request and "secret plan" not in request
    assert guards(backstory) == []
    opened = {"tool_name": "Read", "tool_input": {"file_path": str(project / FILE)}}
    assert LESSON in str(backstory.hook("file-touch", "s2", **opened))


def test_a_second_objection_stops_the_next_edit_and_is_announced_once(told_twice, backstory, edit):
    told_twice()
    payload = json.dumps({"session_id": "s3", "prompt": "Add the fee field."})
    said = json.loads(backstory("hook", "session-start", stdin=payload))["systemMessage"]
    assert "To undo" not in backstory("hook", "prompt", stdin=payload)
    assert LESSON in edit("s3") and edit("s3") == ""
    backstory(*said.partition("To undo: backstory ")[2].split()[:3])
    assert edit("s4") == ""


def test_a_learned_guard_ends_when_it_is_overridden_twice(told_twice, backstory, edit):
    told_twice()
    for session in ("s3", "s4"):
        assert guards(backstory) == [GUARD]
        assert edit(session) and not edit(session) and not edit(session, "c")
    assert guards(backstory) == [] and edit("s5") == ""


def test_each_edit_of_a_batch_is_refused_until_it_is_repeated(backstory, edit):
    backstory("note", LESSON, "--guard-path", "src/generated/**")
    assert "## Memories" in edit("s1", "b") and edit("s1", "c")
    assert not edit("s1", "b") and not edit("s1", "c")


def test_another_edit_goes_through_once_the_reason_has_been_read(backstory, edit, clock):
    note = backstory.json("note", LESSON)["id"]
    backstory("guard", note, "--path", "*.ts")
    assert edit("s1", "b")
    clock.advance(0.001)
    assert not edit("s1", "c")
    backstory("guard", note, "--path", "*.ts", "--enforce")
    assert edit("s1", "c") and edit("s1", "c")


def test_a_command_is_guarded_in_the_same_way(told_twice, backstory):
    told_twice("npm install*", "cd web && npm install left-pad")
    assert guards(backstory) == ["npm install*"]


@pytest.mark.parametrize("guard", ["edit:*.ts", "edit:docs/**", "npm install*", "*", "a; b", 7])
def test_a_pattern_that_the_history_does_not_bear_out_is_not_taken(
    play, told_twice, backstory, guard
):
    play("s0", ("Rename the cart's total.", "cart.ts"), ("Now rename its count as well.",))
    told_twice(guard)
    assert guards(backstory) == []


def test_a_learned_guard_is_not_shared_with_its_lesson(told_twice, backstory, project):
    told_twice()
    (lesson,) = backstory.json("guard")["results"]
    backstory("accept", lesson["id"])
    backstory("share", lesson["id"])
    shared = [path.read_text("utf-8") for path in (project / ".backstory").rglob("*.md")]
    assert LESSON in "".join(shared) and "edit:" not in "".join(shared)
    assert guards(backstory) == [GUARD]


def test_no_guard_is_suggested_for_a_command_that_was_let_pass(play, open_memory, project):
    play("s0", ("Set up the website.", "npm install"), ("Now start the website.", "npm start"))
    memory = open_memory(project)
    memory.write(Draft("Never run `npm install`."))
    memory.write(Draft("Never run `npm publish`."))
    assert [each.patterns for each in pending(memory.ws).guards] == [("npm publish*",)]
