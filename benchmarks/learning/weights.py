"""Rebuild the weights that score sentences: `python -m benchmarks.learning.weights SESSIONS`.

Labels are for whole prompts, so this is a logistic regression on each prompt's best sentence. There
are few labels and some cues are rare, so each weight is drawn towards a prior.
"""

from __future__ import annotations

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from benchmarks.learning.data import Row, Sessions
from core.capture import evidence, statements
from core.capture.statements import weights
from core.text.typed import typed_text

PRIORS = {
    "base": -3.0,
    # What the wording says for it.
    "stated": 3.5, "general": 2.8, "scoped": 1.5, "formula": 3.0, "dated": 3.0,
    "repeating": 2.0, "soft": 1.5,
    "habit": 1.5, "ban": 1.5, "always": 1.2, "wish": 1.2, "correction": 1.2, "environment": 1.2,
    "changed": 1.2, "choose": 1.2, "person": 1.0, "conduct": 1.0, "convention": 0.8, "memo": 0.8,
    "norm": 0.8, "contrast": 0.8, "reason": 0.3, "setup": 1.0, "withdrawal": 0.0,
    "universal": 0.3, "literal": 0.3,
    # And against it.
    "question": -1.5, "temporary": -1.5, "fault": -0.8, "errand": -0.6, "doubt": -0.6,
    "at hand": -3.0,
    "short": -0.5, "pointing": -0.4, "screen": -0.4, "long": -0.3, "document": -0.8,
    # What the conversation shows.
    "said before": 1.0, "rider": 1.0, "agreed": 0.8, "interrupted": 0.5,
}  # fmt: skip
#: How hard a prior pulls, in prompts' worth of evidence.
_PULL = 8.0
#: A person who pastes one sentence fifty times teaches no more than one who says it twice.
_MOST_COPIES = 2
_STEPS, _RATE = 400, 0.02
_HEADER = '"""What each cue adds to a score. `benchmarks/learning/weights.py` writes this."""\n\n'


@dataclass(frozen=True)
class Example:
    project: str
    id: str
    sentences: Sequence[statements.Statement]
    durable: bool


def examples(sessions: Sessions) -> list[Example]:
    return [
        Example(project, id, found, sessions.durable[id])
        for project, events in sessions.events.items()
        for id, found in _prompts(events)
        if id in sessions.durable
    ]


def _prompts(events: list[Row]) -> Iterator[tuple[str, list[statements.Statement]]]:
    talk = [event for event in events if event["role"] in ("user", "assistant")]
    heard: list[tuple[frozenset[str], str]] = []
    for before, event, after in zip([{}, *talk], talk, [*talk[1:], {}], strict=False):
        if event["role"] != "user":
            continue
        session, found = event["session"], statements.scored(typed_text(event["text"]))
        cues = (
            ["agreed"]
            if after.get("role") == "assistant" and evidence.agrees(after["text"])
            else []
        )
        if (before.get("role"), before.get("session")) == ("user", session):
            cues.append("interrupted")
        terms = [evidence.terms_of(one.text) for one in found]
        for number, own in enumerate(terms):
            sessions = (where for earlier, where in heard if evidence.is_repeat(own, earlier))
            again = evidence.of_repeats(sessions, session, alone=len(found) == 1)
            found[number] = found[number].given(*cues, *again)
        heard += [(own, session) for own in terms]
        yield event["id"], found


def fit(sample: Sequence[Example]) -> dict[str, float]:
    names = list(PRIORS)
    prior = np.array(list(PRIORS.values()))
    sample = [example for example in sample if example.sentences]
    grid = np.zeros((len(sample), max(len(each.sentences) for each in sample), len(names)))
    for row, example in enumerate(sample):
        grid[row, :, 0] = 1
        grid[row, len(example.sentences) :, 0] = 1_000  # times the base, so never the best
        for column, sentence in enumerate(example.sentences):
            grid[row, column, [names.index(cue) for cue in sentence.cues]] = 1
    labels = np.array([example.durable for example in sample])
    keys = [(e.project, max(e.sentences, key=_by_prior).text[:40].lower()) for e in sample]
    copies = Counter(keys)
    shares = np.array([min(1, _MOST_COPIES / copies[key]) for key in keys])
    fitted = prior.copy()
    for _ in range(_STEPS):
        best = grid[np.arange(len(sample)), (grid @ fitted).argmax(axis=1)]
        errors = shares * (1 / (1 + np.exp(-best @ fitted)) - labels)
        fitted -= _RATE * (errors @ best + _PULL * (fitted - prior)) / 2
    return {name: round(float(value), 2) for name, value in zip(names, fitted, strict=True)}


def _by_prior(sentence: statements.Statement) -> float:
    return sum(PRIORS[cue] for cue in sorted(sentence.cues))


def source(fitted: dict[str, float]) -> str:
    lines = "".join(f'    "{name}": {value},\n' for name, value in fitted.items())
    return f"{_HEADER}WEIGHTS = {{\n{lines}}}\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sessions", type=Path)
    parser.add_argument("--without", metavar="PROJECT", help="leave this project out")
    parser.add_argument("--out", type=Path, default=Path(weights.__file__))
    options = parser.parse_args()
    # Which sentences are joined depends on the weights, so the priors decide that here.
    weights.WEIGHTS.update(PRIORS)
    sample = [e for e in examples(Sessions.read(options.sessions)) if e.project != options.without]
    options.out.write_text(source(fit(sample)), "utf-8")


if __name__ == "__main__":
    main()
