"""The relay answers event after event as the command would, whatever becomes of the server."""

import json
import os
import signal
import subprocess
import uuid
from contextlib import contextmanager

import pytest

from tests.scratch import LAUNCH
from tests.serving import listening, paths_taken

pytestmark = pytest.mark.skipif(os.name == "nt", reason="Windows has only the cold path")

DECISION = "Invoices are rounded half up, per line."
ASKING = "How are invoices rounded? From now on, never use floats for money."


@pytest.fixture(autouse=True)
def decision(backstory):
    backstory("note", DECISION, "--kind", "decision")


@contextmanager
def relay(project):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*LAUNCH, "relay", "--host", "claude"], cwd=project, **pipes) as process:

        def ask(session, ticket=None, payload=None):
            fields = {"session_id": session, "cwd": str(project), "prompt": ASKING}
            line = f"prompt {ticket or uuid.uuid4()} {payload or json.dumps(fields)}\n"
            process.stdin.write(line.encode())
            process.stdin.flush()
            output = b""
            while not output.endswith(b"\0"):
                block = process.stdout.read1()
                assert block
                output += block
            return output[:-1].decode()

        yield ask
    assert process.returncode == 0


def prompts_kept(backstory):
    return [x["text"] for x in backstory.json("list", "--kind", "episode")["results"]].count(ASKING)


def test_it_goes_on_as_servers_come_hang_and_go(backstory, project):
    with relay(project) as ask:
        answers = [ask("none")]
        with listening(project) as server:
            server.send_signal(signal.SIGSTOP)
            answers.append(ask("hung"))
        answers.append(ask("dead"))
        with listening(project):
            answers.append(ask("awake"))
            ask("last", payload="{}")  # by then the server has finished with the one before
    assert [answer.count(DECISION) for answer in answers] == [1] * 4
    assert paths_taken(project)[:4] == ["cold", "cold", "cold", "warm"]


def test_a_payload_that_is_no_json_does_not_end_it(project):
    with relay(project) as ask:
        assert ask("s1", payload="{ nonsense") == ""
        assert DECISION in ask("s1")


def test_the_command_does_not_repeat_what_a_server_did_under_its_ticket(backstory, project):
    payload = json.dumps({"session_id": "s1", "cwd": str(project), "prompt": ASKING})
    with relay(project) as ask, listening(project):
        assert DECISION in ask("s1", "t1")
    backstory("hook", "prompt", "--ticket=t1", stdin=payload)
    assert prompts_kept(backstory) == 1


def test_the_command_answers_under_a_ticket_that_no_server_saw(backstory, project):
    payload = json.dumps({"session_id": "s1", "cwd": str(project), "prompt": ASKING})
    assert DECISION in backstory("hook", "prompt", "--ticket=t1", stdin=payload)
    assert prompts_kept(backstory) == 1
