import io
import json
from pathlib import Path

import pytest

from core import hosts
from core.hosts.batches import read_batch
from core.hosts.items import Prompt
from core.learn.capture import Capture
from core.model.records import Actor, Origin
from tests.properties.damage import chances, damaged_json, damaged_text, saved
from tests.properties.outcomes import can_be_shown, given

RECORDED = Path(__file__).parents[1] / "core/hosts/transcripts"
CURSOR = [
    {"role": "user", "message": {"content": [{"type": "text", "text": "Never use floats."}]}},
    {"role": "assistant", "message": {"content": [{"type": "tool_use", "name": "Edit"}]}},
    {"role": "assistant", "message": {"content": "Done. Next I will add tests."}},
]

pytestmark = pytest.mark.parametrize("host", [h.name for h in hosts.every() if h.has_transcripts])


def lines_of(host):
    """The recorded lines that say something."""
    if host == "cursor":
        return [json.dumps(line).encode() + b"\n" for line in CURSOR]
    files = sorted(RECORDED.glob(f"{host}*.jsonl"))
    lines = [line for file in files for line in file.read_bytes().splitlines(keepends=True)]
    return [line for line in lines if read(host, line)[0]]


def read(host, data, offset=0):
    items, file = [], io.BytesIO(data)
    while True:
        batch = read_batch(file, host, offset, len(data))
        items, offset = items + batch.items, batch.offset
        if batch.last:
            return items, offset


def prompts(items):
    return [item.text for item in items if isinstance(item, Prompt)]


def damaged(chance, line):
    if chance.random() < 0.2:
        return saved(damaged_text(chance, line.decode()).replace("\n", " ") + "\n")
    return json.dumps(damaged_json(chance, json.loads(line))).encode() + b"\n"


def test_a_damaged_line_costs_no_other_line(host):
    lines = lines_of(host)
    prompt = next(line for line in lines if prompts(read(host, line)[0]))
    [typed] = prompts(read(host, prompt)[0])
    for chance in chances(500):
        with given(line := damaged(chance, chance.choice(lines))):
            items, offset = read(host, data := prompt + line + prompt)
            assert (prompts(items)[0], prompts(items)[-1], offset) == (typed, typed, len(data))


def test_reading_while_it_is_written_gives_each_prompt_once(host):
    data = b"".join(lines_of(host))
    whole = prompts(read(host, data)[0])
    for chance in chances(30):
        heard, offset = [], 0
        with given(cuts := sorted(chance.sample(range(len(data)), 5))):
            for cut in (*cuts, len(data)):
                items, offset = read(host, data[:cut], offset)
                heard += prompts(items)
            assert heard == whole != []


def test_whatever_is_read_can_be_stored_and_shown(host, open_memory, project, tmp_path):
    lines, path = lines_of(host), tmp_path / "session.jsonl"
    memory = open_memory(project, Actor(Origin.HOOK, host, "s1"))
    for number, chance in enumerate(chances(40)):
        more = [damaged(chance, line) for line in chance.choices(lines, k=5)]
        # The same words are stored once, so each turn needs its own.
        more = [
            line.replace(b". ", b" %d. " % number).replace(b'."', b' %d."' % number)
            for line in more
        ]
        with given(more), path.open("ab", buffering=0) as file:
            file.write(b"".join(more))
            Capture(memory.ws).turn(str(path), None)
    assert memory.entries(include_all=True)
    can_be_shown(memory)
