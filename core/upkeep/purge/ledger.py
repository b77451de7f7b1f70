"""A copy of the purge events outside the database, so that no recovery can undo one."""

from __future__ import annotations

import json
import os
from contextlib import suppress
from typing import TYPE_CHECKING

from core.base.files import write_atomically
from core.errors import BadInput
from core.records import serial

if TYPE_CHECKING:
    from collections.abc import Iterable

    from core.records import Event

_FILE = "purges.jsonl"


def read(folder: str) -> list[Event]:
    events = []
    with suppress(FileNotFoundError), open(os.path.join(folder, _FILE), "rb") as lines:
        for line in lines:
            with suppress(ValueError, TypeError, KeyError, AttributeError, BadInput):
                events.append(serial.event_from(json.loads(line)))
    return events


def write(folder: str, purges: Iterable[Event]) -> None:
    lines = [json.dumps(serial.to_json(event)) + "\n" for event in purges]
    write_atomically(os.path.join(folder, _FILE), "".join(lines))
