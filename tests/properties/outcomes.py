"""What must hold whatever the input was."""

import json
from contextlib import contextmanager

from core.health import doctor
from core.model.errors import BadInput
from core.recall import changes
from core.recall.details import described
from core.recall.page import Request
from core.transfer import archive, sources


@contextmanager
def given(*inputs):
    """Adds the input to any failure."""
    try:
        yield
    except BaseException as error:
        error.add_note(f"The input was {ascii(inputs)[:3000]}")
        raise


def refusal(action, *arguments, **options):
    """None if it worked. Anything that it raises must be one line meant for a person."""
    try:
        action(*arguments, **options)
    except BadInput as error:
        message = str(error)
        assert message.strip() and "\n" not in message and len(message) < 1000, message
        return message
    return None


def can_be_shown(memory):
    """One record that cannot be shown would break every listing and digest after it."""
    for entry in memory.entries(include_all=True):
        json.dumps(entry.as_json(), allow_nan=False, ensure_ascii=False).encode()
        "\n".join(described(memory.show(entry.id))).encode()
    changes.digest_for(memory.ws, Request(None, 100_000, "full")).text.encode()
    assert [
        check
        for check in doctor.examine(memory.ws)
        if check.name in ("store", "index") and check.level != "ok"
    ] == []
    # An export is what a person restores from, so it must be readable too.
    export = "\n".join(archive.lines(memory.ws)).encode()
    assert sources.import_path(memory.ws, "export.jsonl", data=export).created == 0
