"""Replay real sessions through the hooks: `python -m benchmarks.learning.sessions FOLDER`.

Each project is played with no reader, and with the labels as a perfect reader: once after each
session, and once after each turn, as Claude Code's own model reads. That measures the requests and
the delivery, and says nothing about a real model. Each lesson weighs the same, however often it
came back.
"""

from __future__ import annotations

import argparse
import json
import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from benchmarks.learning.agent import Agent
from benchmarks.learning.data import Label, Project, Row, Session, folded, projects
from core.learn.reflection import answers, conversations, requests
from core.recall import page
from core.recall.moments import INVITATIONS

Tally = defaultdict[str, float]
READERS = {
    "none": "No reader",
    "session": "The labels, after each session",
    "turn": "The labels, after each turn",
}
#: What these sections hold is no lesson, so no label judges it. It still costs characters.
_UNJUDGED = (page.STOPPED, page.ELSEWHERE, page.SAID_HERE, page.RETIRED, page.PASSAGE)


@dataclass
class Replay:
    #: By session, what hooks gave at its start and then at each of its events.
    given: list[list[str]] = field(default_factory=list)
    sent: list[int] = field(default_factory=list)  #: the characters of each request


def replay(project: Project, folder: Path, reader: str) -> Replay:
    agent, done = Agent(folder), Replay()
    for session in project.sessions:
        done.given.append(given := [agent.start()])
        for event in session:
            given.append(agent.play(event))
            if reader == "turn" and event["role"] == "assistant":
                done.sent += _read(agent, project.labels, session[: len(given) - 1])
        agent.end()
        if reader != "none":
            done.sent += _read(agent, project.labels, session)
    agent.require_no_failure()
    return done


def _read(agent: Agent, labels: list[Label], events: Session) -> list[int]:
    """Answer what is waiting with each lesson whose evidence the request shows."""
    ids, sent = {event["id"] for event in events}, []
    with agent.memory() as memory:
        for part in list(conversations.waiting(memory.ws, live=agent.session)):
            sent.append(len(requests.SYSTEM) + len(requests.prompt(memory.ws, part)))
            fields = (each.values() for each in map(conversations.as_sent, part.turns))
            shown, lessons = folded(" ".join(map(" ".join, fields))), []
            for label in labels:
                quotes = [q for id, q in label.evidence if q and id in ids and folded(q) in shown]
                kind = "preference" if label.is_told else "gotcha"
                lesson = {"text": label.gist, "kind": kind, "reach": label.reach}
                lessons += [{**lesson, "quote": quote} for quote in quotes[:1]]
            answers.apply(memory.ws, json.dumps({"id": part.id, "lessons": lessons}))
    return sent


def tally(project: Project, done: Replay) -> Tally:
    found = Tally(float, sessions=len(done.given), calls=len(done.sent), sent=sum(done.sent))
    found["injected"] = sum(len(text) for given in done.given for text in given)
    #: An event's session, and its place there, counted as `Replay.given` is.
    places = {
        event["id"]: (number, at)
        for number, session in enumerate(project.sessions)
        for at, event in enumerate(session, 1)
    }
    taught = {label: sorted(places[id] for id, _ in label.evidence) for label in project.labels}
    ends = {label: places.get(label.until, (len(done.given), 0)) for label in project.labels}
    first_given: dict[tuple[Label, int], int] = {}
    for (number, at), item in _items(done):
        news = [
            label
            for label in project.labels
            if taught[label][0] <= (number, at) <= ends[label]
            and (label, number) not in first_given
            and label.is_stated_by(item)
        ]
        first_given |= {(label, number): at for label in news}
        found["items"] += 1
        found["worth"] += bool(news)
    for label, moments in taught.items():
        again = {number: at for number, at in reversed(moments) if number > moments[0][0]}
        sort = "told" if label.is_told else "failed"
        found[sort] += bool(again)
        for number, at in again.items():
            when = first_given.get((label, number), at + 1)
            found[f"{sort} before"] += (when < at) / len(again)
            found[f"{sort} by then"] += (when <= at) / len(again)
    met = [
        {label for label in project.labels if any(id in ids for id, _ in label.evidence)}
        for ids in _invitations(project, done)
    ]
    found["lessons"], found["invited"] = len(project.labels), len(set().union(*met))
    found["invitations"], found["in vain"] = len(met), sum(not labels for labels in met)
    return found


def _items(done: Replay) -> Iterator[tuple[tuple[int, int], str]]:
    for number, given in enumerate(done.given):
        for at, text in enumerate(given):
            items = (item for section, item in _with_sections(text) if section not in _UNJUDGED)
            yield from (((number, at), item) for item in items)


def _with_sections(text: str) -> Iterator[tuple[str, str]]:
    """The first line of each item, as a model reads it, with the heading above it."""
    section = ""
    for line in text.split("\n"):
        if line.startswith("## "):
            section = line[3:]
        elif line.startswith("- ["):
            yield section, line[2:]


def _invitations(project: Project, done: Replay) -> Iterator[set[str]]:
    """For each, the ids of the events that it is about: its prompt, or its turn's commands."""
    for session, given in zip(project.sessions, done.given, strict=True):
        turn: list[Row] = []
        for event, text in zip(session, given[1:], strict=True):
            turn = [] if event["role"] == "user" else [*turn, event]
            if any(line in text for line in INVITATIONS.values()):
                yield {each["id"] for each in turn or [event]}


def report(found: Tally, reader: str) -> str:
    def share(part: str, whole: str) -> str:
        return f"{found[part] / found[whole]:.0%} of {found[whole]:.0f}" if found[whole] else "-"

    each = {name: found[name] / found["sessions"] for name in ("injected", "sent", "calls")}
    if reader == "none":
        last = f"lessons invited {share('invited', 'lessons')}; "
        last += f"invitations in vain {share('in vain', 'invitations')}"
    else:
        last = f"{each['sent']:,.0f} sent in {each['calls']:.2f} calls"
    return (
        f"worth giving {share('worth', 'items')}; told again {share('told before', 'told')}; "
        f"failed again {share('failed before', 'failed')} before, "
        f"{share('failed by then', 'failed')} by then; "
        f"{each['injected']:,.0f} characters injected a session; {last}"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("projects", nargs="*", help="by default, all of them")
    parser.add_argument("--reader", choices=READERS, action="append", help="by default, each")
    options = parser.parse_args()
    os.environ["BACKSTORY_EMBEDDER"] = "none"
    chosen = projects(options.folder, options.projects)
    for reader in options.reader or READERS:
        print(READERS[reader])
        total = Tally(float)
        for project in chosen:
            with tempfile.TemporaryDirectory() as folder:
                found = tally(project, replay(project, Path(folder).resolve(), reader))
            print(f"  {project.name}: {report(found, reader)}", flush=True)
            for name, count in found.items():
                total[name] += count
        print(f"  All: {report(total, reader)}")


if __name__ == "__main__":
    main()
