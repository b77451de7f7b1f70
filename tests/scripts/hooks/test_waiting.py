import json
import os
import time

import pytest

from core import hosts
from core.model import dates, times
from core.model.records import Actor, Kind, Origin
from core.worker.noting import Noting
from scripts.hooks import stop, waiting

FIRED = dates.parse("2025-03-09T14:30:00.055Z")
REPLY = {"type": "assistant.message", "data": {"content": "Next I will clamp the total."}}


class Clock:
    """Stands in for the `time` module, and does `meanwhile` at the first pause."""

    def __init__(self, meanwhile=lambda: None):
        self.waited, self._meanwhile = 0, meanwhile

    def time(self):
        return FIRED / times.SECOND + self.waited

    def sleep(self, seconds):
        if not self.waited:
            self._meanwhile()
        self.waited += seconds


@pytest.mark.parametrize("fired", [FIRED // 1000, dates.iso(FIRED)])
@pytest.mark.parametrize("first_turn", [True, False])
def test_a_reply_that_copilot_writes_after_calling_stop_is_captured(
    open_memory, project, tmp_path, monkeypatch, fired, first_turn
):
    file = tmp_path / "events.jsonl"
    if not first_turn:
        file.write_text('{"type":"session.start"}\n', "utf-8")
        os.utime(file, (0, 0))
    clock = Clock(lambda: file.write_text(json.dumps(REPLY) + "\n", "utf-8"))
    monkeypatch.setattr(waiting, "time", clock)
    raw = {"sessionId": "s1", "timestamp": fired, "transcriptPath": str(file)}
    memory = open_memory(project, Actor(Origin.HOOK, "copilot", "s1"))
    memory.ws.create_store()
    payload = hosts.read("stop", "copilot", raw, {})
    hooked = Noting(memory.project, payload, time.monotonic() + 60, None, "none")
    stop.handle(hooked, payload, 0)
    hooked.ws.close()
    memory.ws.close()
    [note] = memory.entries(Kind.SESSION)
    assert (note.record.next, clock.waited) == ("I will clamp the total.", 0.01)


@pytest.mark.parametrize("fired", [str(FIRED // 1000), "9" * 15, "9" * 400, "soon", "None"])
def test_a_transcript_that_never_comes_is_given_a_second_at_most(tmp_path, monkeypatch, fired):
    monkeypatch.setattr(waiting, "time", clock := Clock())
    waiting.until_written(str(tmp_path / "events.jsonl"), fired)
    assert clock.waited < 1.02
