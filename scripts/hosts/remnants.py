"""What removal alone cannot put back.

Taking our entries out also takes the containers that they leave empty, yet a file may have had
an empty `"hooks": {}` before we came, or been empty itself. `init` notes the difference, which
is only ever such scaffolding, and `uninstall` restores it if the rest is still the same.
"""

import difflib
import hashlib
import json
import re
from pathlib import Path

from core.project.files import read_small, write_atomically

_MOST_TOKENS = 20_000


def note(home: Path, file: Path, original: str, stripped: str) -> None:
    """Remember how to get `original` back from `stripped`, which is what removal will leave."""
    start = _shared_length(original, stripped)
    tail = _shared_length(original[start:][::-1], stripped[start:][::-1])
    have, want = (re.findall(r"\w+|\W", x[start : len(x) - tail]) for x in (stripped, original))
    if len(want) > _MOST_TOKENS:
        return
    edits = [
        (start + len("".join(have[:first])), len("".join(have[first:last])), "".join(want[i:j]))
        for change, first, last, i, j in difflib.SequenceMatcher(None, have, want).get_opcodes()
        if change != "equal"
    ]
    entry = _entry(home, file, stripped)
    home.mkdir(mode=0o700, parents=True, exist_ok=True)
    entry.parent.mkdir(exist_ok=True)
    write_atomically(str(entry), json.dumps(edits))


def restore(home: Path, file: Path, stripped: str) -> str | None:
    """The file as it was before `init`; None if it should not exist."""
    text = stripped
    try:
        edits = json.loads(read_small(str(_entry(home, file, stripped))) or "")
        for position, length, replacement in reversed(edits):
            text = text[:position] + replacement + text[position + length :]
    except (ValueError, TypeError):
        return stripped or None
    return text


def forget(home: Path, file: Path, stripped: str) -> None:
    _entry(home, file, stripped).unlink(missing_ok=True)


def _shared_length(one: str, other: str) -> int:
    differences = (at for at, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))


def _entry(home: Path, file: Path, stripped: str) -> Path:
    return home / "remnants" / hashlib.sha256(ascii((str(file), stripped)).encode()).hexdigest()
