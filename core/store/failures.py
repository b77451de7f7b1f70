"""Hook runs and failures: logged where a broken store cannot hide them, and told once."""

from __future__ import annotations

import os
from contextlib import suppress

from ..model import times
from ..model.errors import BackstoryError
from ..model.value import Value
from ..project.files import read_small, write_atomically
from . import logs

TYPE_CHECKING = False
if TYPE_CHECKING:
    from ..project.location import Project

_TOLD = "failures.told"


class Failure(Value):
    at: int
    event: str
    error: str


def log(
    home: str, folder: str | None, event: str, error: BaseException, place: str | None = None
) -> None:
    """Log to the project's folder. Without one it goes to the home, marked with its `place`."""
    from ..text.redaction import scrubbed

    message = (
        str(error) if isinstance(error, BackstoryError) else f"{type(error).__name__}: {error}"
    )
    failure = Failure(times.now(), event[:40], " ".join(scrubbed(message[:5000], []).split())[:300])
    with suppress(OSError):
        os.makedirs(home, mode=0o700, exist_ok=True)
    line = failure.as_dict() if folder else {**failure.as_dict(), "place": place}
    logs.append(folder or home, logs.FAILURES, line)


def log_run(
    project: Project,
    event: str,
    host: str | None,
    wiring: str,
    seconds: float,
    outcome: dict[str, bool],
    at: int | None = None,
) -> None:
    """Count a hook run, whatever came of it."""
    if project.folder:
        run = {"event": event[:40], "host": host, "ms": round(seconds * 1000, 1), **outcome}
        run |= {"plugin": True} if wiring.endswith("plugin") else {}
        logs.append(project.folder, logs.ACTIVITY, {"at": at or times.now(), "what": "hook", **run})


def recent(project: Project) -> list[Failure]:
    """This project's logged failures and those that belong to none, oldest first."""
    found = []
    for folder in filter(None, (project.home, project.folder)):
        for line in logs.read(folder, logs.FAILURES):
            with suppress(KeyError, TypeError, ValueError):
                if line.get("place") in (None, project.main_root):
                    found.append(Failure(int(line["at"]), str(line["event"]), str(line["error"])))
    return sorted(found, key=lambda failure: failure.at)


def notice(project: Project) -> str | None:
    """One line about the failures that no session has been told of yet."""
    told_path = os.path.join(project.folder or project.home, _TOLD)
    told = (read_small(told_path) or "").strip()
    new = [f for f in recent(project) if not told.isdecimal() or f.at > int(told)]
    if not new:
        return None
    with suppress(OSError):
        write_atomically(told_path, str(new[-1].at), durable=False)
    runs = "1 hook run has" if len(new) == 1 else f"{len(new)} hook runs have"
    advice = "" if "backstory doctor" in new[-1].error else ' Run "backstory doctor".'
    return f"Backstory: {runs} failed. Last ({new[-1].event}): {new[-1].error}{advice}"
