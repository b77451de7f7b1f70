"""Recall by meaning on a prompt, in a session's server, with a stub for Ollama."""

import os

import pytest

from tests.serving import listening, paths_taken

pytestmark = [
    pytest.mark.usefixtures("ollama"),
    pytest.mark.skipif(os.name == "nt", reason="Windows has only the cold path"),
]

CAR, DOCTOR = "The car stays inside the garage", "Ring the doctor about knees"


@pytest.fixture(autouse=True)
def notes(ollama, note):
    note(CAR)
    note(DOCTOR)


def test_a_warm_prompt_finds_a_paraphrase_that_a_cold_one_cannot(backstory, project, ollama):
    assert backstory.hook("prompt", "s1", prompt="automobile parked?") == ""
    assert ollama.requests == []
    with listening(project):
        given = backstory.hook("prompt", "s2", prompt="automobile parked?")
        assert CAR in given and DOCTOR not in given
        assert backstory.hook("prompt", "s3", prompt="Rename the invoice module.") == ""
    assert paths_taken(project) == ["cold", "warm", "warm"]


def test_a_superseded_paraphrase_gives_way_to_its_successor(backstory, project, note):
    note("The doctor sees patients upstairs", key="clinic")
    note("Appointments moved downstairs", key="clinic")
    with listening(project):
        given = backstory.hook("prompt", prompt="physician sees patients upstairs?")
    assert "downstairs" in given and "upstairs" not in given


@pytest.mark.parametrize("fault", ["hangs", "fails"])
def test_keywords_answer_in_time_when_the_model_does_not(backstory, project, ollama, fault):
    ollama.hang, ollama.reply = fault == "hangs", (500, {"error": "out of memory"})
    with listening(project):
        assert DOCTOR in backstory.hook("prompt", prompt="Ring the doctor about the knees?")
    assert paths_taken(project) == ["warm"]
