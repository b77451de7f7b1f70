"""What a search costs against reading instead of searching."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass, replace
from typing import Any

from ..code import listing
from ..model.errors import BadInput, quoted
from ..model.ids import SHORT_LENGTH
from ..model.records import Kind, Status
from ..project import paths
from ..recall.items import item
from ..recall.search import searching
from ..recall.search.answers import Query
from ..recall.search.findings import Findings, with_symbols
from ..store import entries
from ..store.workspace import Workspace
from ..symbols import index as indexing
from ..text.json_objects import NOT_DATA
from ..text.quoting import estimate_tokens

MAX_QUESTIONS = 1000


@dataclass(frozen=True)
class Question:
    text: str
    answer_files: tuple[str, ...] = ()  #: any one of them is a right answer


@dataclass(frozen=True)
class Cost:
    tokens: int
    round_trips: int


@dataclass(frozen=True)
class Trial:
    question: Question
    verdict: str
    files_found: tuple[str, ...]
    recall: Cost
    #: A search and then each whole file: the answer files if known, else those that were found.
    files: Cost

    @property
    def found(self) -> bool | None:
        """Whether a right file was among the results. None when no right file is known."""
        expected = self.question.answer_files
        return not set(expected).isdisjoint(self.files_found) if expected else None

    @property
    def counts(self) -> bool:
        """A saving on a wrong or empty answer is none."""
        return self.found is not False and self.verdict != "MISS"

    def as_json(self) -> dict[str, Any]:
        return {
            "query": self.question.text,
            "verdict": self.verdict,
            "expected_files": list(self.question.answer_files),
            "files_found": list(self.files_found),
            "found": self.found,
            "recall": asdict(self.recall),
            "files": asdict(self.files),
        }


@dataclass(frozen=True)
class Savings:
    trials: tuple[Trial, ...]
    memory: Cost  #: of reading every current memory once
    repository: Cost  #: of reading every source file once

    def totals(self) -> dict[str, Cost]:
        """For each way of answering. A failed search costs its tokens and spares no reading."""
        answered = [trial for trial in self.trials if trial.counts]
        return {
            "recall": _sum(trial.recall for trial in self.trials),
            "files": _sum(trial.files for trial in answered),
            "memory": _sum([self.memory] * len(answered)),
            "repository": _sum([self.repository] * len(answered)),
        }

    def accuracy(self) -> tuple[int, int]:
        """How many questions found a right file, of those that name one."""
        known = [trial.found for trial in self.trials if trial.found is not None]
        return sum(known), len(known)

    def as_json(self) -> dict[str, Any]:
        found, checked = self.accuracy()
        return {
            "results": [trial.as_json() for trial in self.trials],
            "totals": {way: asdict(cost) for way, cost in self.totals().items()},
            "found": found,
            "checked": checked,
        }


def measure(
    ws: Workspace, questions: Sequence[Question], k: int, progress: indexing.Progress | None = None
) -> Savings:
    root = ws.project.root
    asked = [_checked(root, question) for question in questions]
    ws.create_store()
    indexing.with_index(ws, lambda index: indexing.catch_up(index, progress), indexing.PATIENT)
    texts = (listing.read_source(root, p) for p in listing.list_files(root) if listing.is_source(p))
    sizes = [len(text.decode()) for text in texts if text]
    memory = sum(
        size + count * len(f"- [{'':{SHORT_LENGTH}}] {kind}: \n")  # each is a line of a digest
        for (status, kind), (count, size) in entries.totals(ws.db, ws.view).items()
        if status == Status.CURRENT and kind != Kind.EPISODE
    )
    return Savings(
        tuple(_trial(ws, question, k) for question in asked),
        Cost(estimate_tokens(memory), 1),
        Cost(estimate_tokens(sum(sizes)), len(sizes)),
    )


def read_suite(text: str) -> list[Question]:
    """One question a line, then optionally a tab or `=>` and its answer files.

    A line may instead be a JSON object with `query` and `files`, or the whole a list of those.
    """
    text = NOT_DATA.sub("", "\n".join(text.splitlines()))
    if re.match(r'\s*\[\s*[{"\]]', text):
        rows = [(number, row) for number, row in enumerate(_json(text, 1), 1)]
    else:
        lines = enumerate(map(str.strip, text.splitlines()), 1)
        rows = [(n, _json(line, n) if line[0] == "{" else line) for n, line in lines if line]
    if not 1 <= len(rows) <= MAX_QUESTIONS:
        raise BadInput(f"A suite has from 1 to {MAX_QUESTIONS:,} questions, not {len(rows):,}.")
    return [_question(row, number) for number, row in rows]


def _json(text: str, line: int) -> Any:
    try:
        return json.loads(text)
    except (ValueError, RecursionError) as error:
        line += getattr(error, "lineno", 1) - 1
        raise BadInput(f"Line {line} of the suite is not valid JSON. Correct it.") from None


def _question(row: object, number: int) -> Question:
    text: object
    named: object
    if isinstance(row, dict):
        text = row.get("query") or row.get("question")
        named = row.get("files") or row.get("file") or row.get("expect") or []
    else:
        text, named, *_ = *re.split(r"\s=>\s|\t", str(row), maxsplit=1), ""
    if isinstance(named, str):
        named = named.replace("\t", ",").split(",")
    if not isinstance(text, str) or not isinstance(named, list):
        raise BadInput(f'Entry {number} of the suite needs a "query", and "files" as a list.')
    return Question(text.strip(), tuple(filter(None, (str(path).strip() for path in named))))


def _checked(root: str, question: Question) -> Question:
    if not question.text.strip():
        raise BadInput("A question is empty. Give something to search for.")
    inside = []
    for written in question.answer_files:
        path = paths.within(root, written.replace("\\", "/"))
        if path is None or paths.stamp(root, path) in (paths.ABSENT, paths.NOT_A_FILE):
            raise BadInput(f"The answer file {quoted(written)} is not a file of this project.")
        inside.append(path)
    return replace(question, answer_files=tuple(inside))


def _trial(ws: Workspace, question: Question, k: int) -> Trial:
    query = Query(question.text, k, counts_as_use=False)
    found = with_symbols(ws, query, searching.search(ws, query))
    anchored = [one.path for hit in found.hits for one in hit.entry.sightings]
    pointed_at = tuple(dict.fromkeys([*anchored, *(symbol.path for symbol in found.symbols)]))
    read = question.answer_files or pointed_at
    size = sum(
        len(listing.as_text(paths.read_bytes(ws.project.root, p) or b"") or b"") for p in read
    )
    whole_files = Cost(estimate_tokens(size), 1 + len(read))
    return Trial(question, found.verdict.value, pointed_at, _cost_of(found), whole_files)


def _cost_of(found: Findings) -> Cost:
    lines = [f"{found.verdict} ({found.mode})"]
    lines += [item(hit.entry, text=hit.passage) for hit in found.hits]
    lines += [f"- symbol: {symbol}" for symbol in found.symbols]
    return Cost(estimate_tokens(len("\n".join(lines))), 1)


def _sum(costs: Iterable[Cost]) -> Cost:
    listed = list(costs)
    return Cost(sum(cost.tokens for cost in listed), sum(cost.round_trips for cost in listed))
