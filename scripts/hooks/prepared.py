"""Answering a session's start from a file that the worker prepared, with no store opened.

The file lists every path and variable that its answer was made from, and is used only while all
of them are as they were. The thin client loads this, so it keeps to modules that are built in.
"""

import marshal
import posix
import sys
import time
from zlib import crc32

from scripts.hooks import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any

assert sys.platform != "win32"

#: In the data folder: a link to each prepared file, which lies beside its store.
LINKS = "starts"
#: Stands for the session's id, which is all that tells one start from the next.
SESSION = b"0backstory0session0"
#: Stands for the time, in the entry that notes a start.
NOW = b"0backstory0now0"
_ID_CHARACTERS = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789-_"

#: How closely a path is watched: its kind alone, its content too, or only whether it is empty.
KIND, CONTENT, EMPTINESS = range(3)


def name_for(arguments: list[str], cwd: str) -> str:
    return f"{crc32(ascii((arguments, cwd)).encode()):08x}"


def packed(value: "Any") -> bytes:
    data = marshal.dumps(value)
    return crc32(data).to_bytes(4) + data


def unpacked(data: bytes) -> "Any":
    """Raises ValueError for a damaged file, which `marshal` may misread or even crash on."""
    if data[:4] != crc32(data[4:]).to_bytes(4):
        raise ValueError("The file is damaged.")
    return marshal.loads(data[4:])


def session_in(payload: bytes) -> bytes:
    """Empty unless it is an id that needs no escaping anywhere."""
    _, _, rest = payload.partition(b'"session_id"')
    before, session, *_ = *rest.split(b'"', 2), b""
    is_plain = before.strip() == b":" and not session.strip(_ID_CHARACTERS)
    return session if is_plain and len(session) >= 8 else b""


def stamp(path: bytes, watch: int) -> tuple[int, ...]:
    """Of the path, and of its target if it is a link."""
    found: tuple[int, ...] = ()
    try:
        for look in (posix.lstat, posix.stat):
            status = look(path)
            if watch == EMPTINESS:
                return (1,) if status.st_size else ()
            is_link = status.st_mode & 0o170000 == 0o120000
            found += (status.st_mode, status.st_ino)
            if watch == CONTENT or is_link:
                found += (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
            if not is_link:
                break
    except (OSError, ValueError):
        pass
    return found


def variable(name: bytes, session: bytes) -> int:
    """A checksum, since the value may be a secret."""
    value = posix.environ.get(name)
    return -1 if value is None else crc32(value.replace(session, SESSION))


def answer(home: str, arguments: list[str], payload: bytes, started: float) -> bytes | None:
    """None unless the prepared answer holds. The start is then already noted in the journal."""
    if not (session := session_in(payload)):
        return None
    cwd = posix.getcwd()
    with open(f"{home}/{LINKS}/{name_for(arguments, cwd)}", "rb") as file:
        ready = unpacked(file.read())
    asked = wire.installation(), arguments, cwd, payload.replace(session, SESSION)
    if ready["asked"] != asked or not ready["since"] <= time.time() < ready["until"]:
        return None
    # The journal comes first, since the worker moves events from there into the store.
    waiting = posix.listdir(journal := ready["journal"])
    if len(waiting) > ready["most"] or not all(name.endswith(ready["sort"]) for name in waiting):
        return None
    if any(variable(name, session) != was for name, was in ready["variables"]):
        return None
    for path, watch, was in ready["paths"]:
        if stamp(path.replace(SESSION, session), watch) != was:
            return None

    from scripts.hooks.once import is_first_of

    options = wire.parse(arguments)[1]
    firing = (session.decode(), *ready["firing"])
    if not is_first_of(ready["folder"], firing, options.get("--host"), options.get("--via")):
        return b""
    now = time.time_ns()
    took = b'{"ms": %.1f, ' % ((time.monotonic() - started) * 1000)
    noted = ready["entry"].replace(b'"%b"' % NOW, b"%d" % (now // 1000))
    name = f"{now:020}-{posix.getpid():x}{now:x}.{crc32(ascii(session.decode()).encode()):08x}"
    with open(f"{journal}/.{name}.tmp", "xb", opener=_privately) as entry:
        entry.write(took + noted[1:].replace(SESSION, session))
    posix.rename(entry.name, f"{journal}/{name}{ready['sort']}")
    return bytes(ready["answer"])


def _privately(path: str, flags: int) -> int:
    return posix.open(path, flags, 0o600)
