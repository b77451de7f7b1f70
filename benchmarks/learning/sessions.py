"""Replay real sessions through the hooks: `python -m benchmarks.learning.sessions SESSIONS`.

Each project is scored with weights that were fitted on the others. A lesson is given when one of
its needles is in injected text, and every lesson weighs the same however often it came back.
"""

from __future__ import annotations

import argparse
import itertools
import json
import os
import tempfile
from collections import Counter, defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from benchmarks.learning import weights
from benchmarks.learning.agent import Agent
from benchmarks.learning.data import Row, Sessions, rows
from benchmarks.learning.reflection import Exchange
from core.capture.statements.weights import WEIGHTS
from core.memory import Memory

Tally = defaultdict[str, float]


@dataclass
class Replay:
    #: The session, the place of the event that it followed (-1 at the start), and the text.
    given: list[tuple[str, int, str]] = field(default_factory=list)
    #: By id: the session in which it was first listed, and the words that it was taken from.
    candidates: dict[str, tuple[str, str]] = field(default_factory=dict)


def replay(
    events: list[Row], folder: Path, reflect: Callable[[Memory], None] | None = None
) -> Replay:
    agent, done = Agent(folder, warm=os.environ.get("BACKSTORY_EMBEDDER") == "local"), Replay()
    for session, part in itertools.groupby(enumerate(events), lambda pair: pair[1]["session"]):
        done.given.append((session, -1, agent.start()))
        done.given += [(session, place, play(agent, event)) for place, event in part]
        agent.end()
        with agent.memory() as memory:
            if reflect:
                reflect(memory)
            memory.recall.embed_pending(None)
            for entry in memory.review().proposals:
                if not entry.record.is_lesson:
                    said = entry.record.quote or entry.record.text
                    done.candidates.setdefault(entry.id, (session, said))
    return done


def play(agent: Agent, event: Row) -> str:
    if event["role"] == "command":
        return agent.command(event["text"], event["output"], failed=bool(event.get("failed")))
    plays = {"user": agent.prompt, "edit": agent.edit, "assistant": agent.reply}
    return plays[event["role"]](event["text"])


def _fold(text: str) -> str:
    return " ".join(text.casefold().split())


def tally(data: Sessions, project: str, done: Replay) -> Tally:
    events, found = data.events[project], Tally(float)
    found["sessions"] = len({event["session"] for event in events})
    for _, place, text in done.given:
        found["characters"] += len(text)
        found["digest" if place < 0 else events[place]["role"]] += len(text)
    listed: set[str] = set()
    for session, part in itertools.groupby(events, lambda event: event["session"]):
        listed |= {_fold(text) for where, text in done.candidates.values() if where == session}
        for event in (event for event in part if event["id"] in data.durable):
            caught = any(text in _fold(event["text"]) for text in listed)
            found["caught"] += caught
            found["durable"] += data.durable[event["id"]]
            found["both"] += caught and data.durable[event["id"]]
    repeats = [row for row in data.repeats if row["project"] == project]
    times = Counter(row["gist"] for row in repeats)
    for row in repeats:
        again = next(place for place, event in enumerate(events) if event["id"] == row["again"])
        needles = [_fold(needle) for needle in row["needle"] + row.get("also", [])]
        places = [
            place
            for session, place, text in done.given
            if session == events[again]["session"] and any(n in _fold(text) for n in needles)
        ]
        share, first = 1 / times[row["gist"]], min(places, default=len(events))
        found[row["type"]] += share
        found[f"{row['type']} before"] += share if first < again else 0
        found[f"{row['type']} by then"] += share if first <= again else 0
    return found


def report(found: Tally) -> str:
    def share(part: str, whole: str) -> str:
        return f"{found[part] / found[whole]:.0%} of {found[whole]:.0f}" if found[whole] else "-"

    each = {
        name: found[name] / found["sessions"]
        for name in ("characters", "digest", "user", "command")
    }
    return (
        f"told again {share('told-again before', 'told-again')}; "
        f"failed again {share('failed-again before', 'failed-again')} before, "
        f"{share('failed-again by then', 'failed-again')} by then; "
        f"precision {share('both', 'caught')}, recall {share('both', 'durable')}; "
        f"{each['characters']:.0f} characters a session (digest {each['digest']:.0f}, "
        f"prompts {each['user']:.0f}, commands {each['command']:.0f})"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sessions", type=Path)
    parser.add_argument("--model", type=Path, help="a local model's folder, to recall by meaning")
    parser.add_argument("--requests", type=Path, help="write reflection's requests to this file")
    parser.add_argument("--answers", type=Path, help="apply a model's answers to those requests")
    options = parser.parse_args()
    exchange = Exchange(
        {row["id"]: row for row in rows(options.answers)} if options.answers else {}
    )
    reflects = options.requests or options.answers
    data, total = Sessions.read(options.sessions), Tally(float)
    os.environ["BACKSTORY_EMBEDDER"] = "local" if options.model else "none"
    os.environ["BACKSTORY_LOCAL_MODEL"] = str(options.model.resolve()) if options.model else ""
    WEIGHTS.update(weights.PRIORS)
    examples = weights.examples(data)
    for project, events in data.events.items():
        WEIGHTS.update(weights.fit([each for each in examples if each.project != project]))
        with tempfile.TemporaryDirectory() as folder:
            reflect = partial(exchange.after_session, project=project) if reflects else None
            found = tally(data, project, replay(events, Path(folder).resolve(), reflect))
        print(f"{project}: {report(found)}", flush=True)
        for name, count in found.items():
            total[name] += count
    print(f"All: {report(total)}")
    if reflects:
        print(exchange.report())
    if options.requests:
        lines = (json.dumps(request) + "\n" for request in exchange.requests.values())
        options.requests.write_text("".join(lines), encoding="utf-8")


if __name__ == "__main__":
    main()
