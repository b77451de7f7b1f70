"""Replay every project's sessions into one: `python -m benchmarks.learning.growth SESSIONS`.

After each fifth of them, the same few sessions are played on a copy of the store, so that the
columns differ in the store alone. Times are this process's CPU time, without Python's start.
"""

from __future__ import annotations

import argparse
import itertools
import os
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path

from benchmarks.learning.agent import Agent
from benchmarks.learning.data import Row, Sessions
from benchmarks.learning.sessions import play

Session = list[Row]
_STAGES = (0.1, 0.3, 0.6, 1.0)
_PROBE_EVENTS = 60


def in_turn(data: Sessions) -> list[Session]:
    """The projects' sessions, spread evenly, each project's in its own order."""
    placed = []
    for events in data.events.values():
        own = [list(part) for _, part in itertools.groupby(events, lambda row: row["session"])]
        placed += [((n + 0.5) / len(own), session) for n, session in enumerate(own)]
    return [session for _, session in sorted(placed, key=lambda pair: pair[0])]


def steps(agent: Agent, session: Session) -> list[tuple[str, Callable[[], str]]]:
    during = [
        ("failure" if row.get("failed") else row["role"], partial(play, agent, row))
        for row in session
    ]
    return [("start", agent.start), *during, ("end", agent.end)]


def probe(agent: Agent, sessions: list[Session]) -> dict[str, float]:
    """What these sessions cost, and what they are given. The store is put back afterwards."""
    with agent.memory() as memory:
        folder = Path(str(memory.project.folder))
        memory.upkeep.consolidate()
        scores = {e.id: e.score for e in memory.review().proposals if e.score is not None}
    found = {"store, KB": (folder / "memory.db").stat().st_size / 1e3}
    kept = shutil.copytree(folder, folder.parent.parent / "kept")
    spent, given = defaultdict(list), defaultdict(list)
    for session in sessions:
        for name, step in steps(agent, session):
            began = time.process_time()
            given[name].append(step())
            spent[name].append(1e3 * (time.process_time() - began))
    shutil.rmtree(folder)
    kept.rename(folder)
    digest = given["start"][0]
    shown = [score for id, score in scores.items() if id[:8] in digest]
    found |= {f"{name}, ms": statistics.mean(each) for name, each in sorted(spent.items())}
    return found | {
        "digest, characters": len(digest),
        "a session, characters": len("".join(itertools.chain(*given.values()))) / len(sessions),
        "candidates waiting": len(scores),
        "candidates in the digest": len(shown),
        "their mean score": statistics.mean(shown or [0]),
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sessions", type=Path)
    os.environ["BACKSTORY_EMBEDDER"] = "none"
    sessions = in_turn(Sessions.read(parser.parse_args().sessions))
    probes = [session[:_PROBE_EVENTS] for session in sessions[15::30]]
    del sessions[15::30]
    table: defaultdict[str, list[float]] = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        agent = Agent(Path(folder).resolve())
        ends = [round(share * len(sessions)) for share in _STAGES]
        for first, last in itertools.pairwise([0, *ends]):
            for session in sessions[first:last]:
                for _, step in steps(agent, session):
                    step()
            rows = itertools.chain(*sessions[:last])
            said = sum(len(row["text"]) for row in rows if row["role"] in ("user", "assistant"))
            found = {"sessions": last, "prompts and replies, KB": said / 1e3}
            for name, value in (found | probe(agent, probes)).items():
                table[name].append(value)
    for name, values in table.items():
        print(f"{name:26}" + "".join(f"{value:10.1f}" for value in values))


if __name__ == "__main__":
    main()
