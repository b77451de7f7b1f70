import importlib
import json
import time
from contextlib import closing
from pathlib import Path

import pytest

from core import hosts
from core.hosts.events import EVENTS
from core.hosts.host import Payload
from core.model.drafts import Draft
from core.project import sessions
from core.store import failures
from core.worker.noting import Noting
from tests.properties.damage import chances, damaged_json, damaged_text
from tests.properties.outcomes import can_be_shown, given

FLAGS = [name for name, hint in Payload.__annotations__.items() if hint.startswith("bool")]
RECORDED = sorted((Path(__file__).parents[1] / "core/hosts/payloads").glob("*/*.json"))


def payloads(project):
    """Each with its host. Their folders and transcripts are moved into the scratch project."""
    inside = json.dumps(str(project))[1:-1]
    texts = ((path.parent.name, path.read_text("utf-8")) for path in RECORDED)
    return [
        (host, json.loads(text.replace("/home/dev/shop", inside).replace("/home/dev", inside)))
        for host, text in texts
    ]


@pytest.mark.parametrize("event", EVENTS)
def test_any_damaged_payload_is_read_into_text_or_nothing(event, project):
    recorded = payloads(project)
    for chance in chances(300):
        raw, host = (
            damaged_json(chance, chance.choice(recorded)[1]),
            chance.choice([None, *hosts.NAMES]),
        )
        with given(host, raw):
            if payload := hosts.read(event, host, raw, {}):
                fields = payload.as_dict()
                flags = {fields.pop(name) for name in FLAGS}
                assert flags <= {True, False, None}
                texts = [*fields.pop("paths"), *fields.values()]
                assert all(text is None or isinstance(text, str) for text in texts)
                assert payload.host in hosts.NAMES


def test_any_shell_command_touches_only_files_that_exist(project):
    (project / "cart.py").touch()
    commands = ["cd . && sed -n '1,9p' cart.py | head", 'cat "cart.py"; rg x\nnl cart.py']
    touched = set()
    for chance in chances(500):
        with given(command := damaged_text(chance, chance.choice(commands))):
            raw = {"cwd": str(project), "tool_input": {"command": command}}
            payload = hosts.read("file-touch", "codex", raw, {})
            touched.update(payload.paths if payload else ())
    assert touched == {str(project / "cart.py")}


@pytest.mark.parametrize("event", EVENTS)
def test_no_damaged_field_makes_a_hook_fail_or_spoils_the_store(event, memory, project):
    (project / "cart.py").write_text("TOTAL = 0\n", "utf-8")
    memory.write(Draft("The cart holds integer cents.", anchors=("cart.py",)))
    handle = importlib.import_module(f"scripts.hooks.{EVENTS[event].handler}").handle
    sound = {
        "session_id": "s1", "agent_id": "", "source": "resume", "transcript_path": "none.jsonl",
        "prompt": "From now on the cart holds integer cents.", "compact_summary": "We did a lot.",
        "last_assistant_message": "Done. Next I will test.", "tool_input": {"path": "cart.py"},
    }  # fmt: skip
    for chance in chances(60):
        raw, host = damaged_json(chance, sound) | {"cwd": str(project)}, chance.choice(hosts.NAMES)
        with given(host, raw):
            if not (payload := hosts.read(event, host, raw, {})):
                continue
            # A path too long to open is a failure that should be reported.
            payload = payload.replace(transcript=payload.transcript and payload.transcript[:60])
            deadline, ticket = time.monotonic() + 60, chance.choice([None, f"t/{chance.random()}"])
            hooked = Noting(memory.project, payload, deadline, ticket, EVENTS[event].sees)
            with closing(hooked.ws):
                reply = handle(hooked, payload, hosts.load(payload.host).room(event))
                hooked.answered()
                sessions.remember(hooked.ws.project, payload.session)
            answer = hosts.load(payload.host).answer
            if reply and (said := answer(event, payload, reply.context, reply.notice)):
                assert isinstance(json.loads(said.encode()), dict)
    memory.ws.close()
    can_be_shown(memory)
    assert failures.recent(memory.project) == []
