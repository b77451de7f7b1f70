"""Replay every project's sessions into one: `python -m benchmarks.learning.growth FOLDER`.

The store is kept at four sizes. A few sessions that it has not seen are then played on each size
in turn, so that the columns differ in the store alone. Times are CPU time, without Python's start.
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
from benchmarks.learning.data import Project, Session, projects
from core.lessons.due import Lessons
from core.recall.given import ids_in

Figures = defaultdict[str, list[float]]
_STAGES = (0, 0.1, 0.3, 0.6, 1.0)
_UNSEEN, _PROBE_EVENTS = slice(10, None, 20), 60


def in_turn(chosen: list[Project]) -> list[Session]:
    """The projects' sessions, spread evenly, each project's in its own order."""
    placed = []
    for own in (project.sessions for project in chosen):
        placed += [((n + 0.5) / len(own), session) for n, session in enumerate(own)]
    return [session for _, session in sorted(placed, key=lambda pair: pair[0])]


def steps(agent: Agent, session: Session) -> list[tuple[str, Callable[[], str]]]:
    during = [
        ("failure" if row.get("failed") else row["role"], partial(agent.play, row))
        for row in session
    ]
    return [("start", agent.start), *during, ("end", agent.end)]


def grow(agent: Agent, sessions: list[Session], store: Path) -> list[tuple[Path, Figures]]:
    """Each size's copy of the store, and what it holds."""
    stages = []
    for first, last in itertools.pairwise(round(share * len(sessions)) for share in _STAGES):
        for session in sessions[first:last]:
            for _, step in steps(agent, session):
                step()
        rows = itertools.chain(*sessions[:last])
        said = sum(len(row["text"]) for row in rows if row["role"] in ("user", "assistant"))
        kept = shutil.copytree(store, store.parent.parent / f"after-{last}")
        with agent.memory() as memory:
            lessons = {one.id[:8] for one in Lessons(memory.ws).live}
        figures = {
            "sessions": last,
            "prompts and replies, KB": said / 1e3,
            "store, KB": (kept / "memory.db").stat().st_size / 1e3,
            "lessons": len(lessons),
            "lessons in the digest": len(lessons.intersection(ids_in(agent.start()))),
        }
        stages.append((kept, defaultdict(list, {name: [n] for name, n in figures.items()})))
    agent.require_no_failure()
    return stages


def probe(agent: Agent, session: Session, figures: Figures) -> None:
    given, agent.worker_seconds = [], 0
    for name, step in steps(agent, session):
        began = time.process_time() - agent.worker_seconds
        given.append(len(step()))
        figures[f"{name}, ms"].append(1e3 * (time.process_time() - agent.worker_seconds - began))
    agent.require_no_failure()
    figures["worker, ms a session"].append(1e3 * agent.worker_seconds)
    figures["digest, characters"].append(given[0])
    figures["session, characters"].append(sum(given))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("projects", nargs="*", help="by default, all of them")
    options = parser.parse_args()
    os.environ["BACKSTORY_EMBEDDER"] = "none"
    sessions = in_turn(projects(options.folder, options.projects))
    unseen = [session[:_PROBE_EVENTS] for session in sessions[_UNSEEN]]
    del sessions[_UNSEEN]
    with tempfile.TemporaryDirectory() as folder:
        agent = Agent(Path(folder).resolve())
        with agent.memory() as memory:
            store = Path(str(memory.project.folder))
        stages = grow(agent, sessions, store)
        for session, (kept, figures) in itertools.product(unseen, stages):
            shutil.rmtree(store)
            shutil.copytree(kept, store)
            probe(agent, session, figures)
    for name in stages[0][1]:
        print(f"{name:26}", *(f"{statistics.mean(each[name]):9.1f}" for _, each in stages))


if __name__ == "__main__":
    main()
