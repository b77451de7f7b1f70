"""What a search costs against reading instead of searching, as figures, text and charts."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from html import escape
from typing import TYPE_CHECKING, Any

from ..code import listing
from ..model.errors import BadInput, quoted
from ..model.records import Kind, Status
from ..model.value import Value
from ..project import paths
from ..recall.items import item
from ..recall.search import searching
from ..recall.search.answers import Query
from ..recall.search.findings import Findings, with_symbols
from ..store import lookup
from ..symbols import index as indexing
from ..text.json_objects import NOT_DATA
from ..text.quoting import estimate_tokens

if TYPE_CHECKING:
    from ..store.workspace import Workspace


MAX_QUESTIONS = 1000


_WAYS = {
    "recall": "Searching",
    "files": "Reading the whole files",
    "memory": "Reading all memory",
    "repository": "Reading all source",
}
_CAVEAT = (
    "Tokens are estimated as characters / 4. A search returns memories and pointers to code, "
    "which may then be read. One that fails spares no reading, so the totals count only its cost."
)
_COLOURS = ("#0b6e99", "#9aa5ad")
_WIDTH, _LABEL_WIDTH, _BAR_WIDTH, _BAR_HEIGHT = 860, 380, 380, 13


class Question(Value):
    text: str
    answer_files: tuple[str, ...] = ()  #: any one of them is a right answer


class Cost(Value):
    tokens: int
    round_trips: int


class Trial(Value):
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
            "recall": self.recall.as_dict(),
            "files": self.files.as_dict(),
        }


class Savings(Value):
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
            "totals": {way: cost.as_dict() for way, cost in self.totals().items()},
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
    kinds = set(Kind) - {Kind.EPISODE}
    memory = sum(len(item(entry)) + 1 for entry in lookup.newest(ws, [Status.CURRENT], kinds))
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
    return question.replace(answer_files=tuple(inside))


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


def as_text(savings: Savings) -> Iterator[str]:
    yield f"{'search':>8} {'files':>9}  {'right file':<12} question"
    for trial in savings.trials:
        tokens = f"{trial.recall.tokens:>8,} {trial.files.tokens:>9,}"
        yield f"{tokens}  {_outcome(trial):<12} {' '.join(trial.question.text.split())}"
    yield ""
    yield f"{'':<24} {'tokens':>12} {'round trips':>12}"
    for way, cost, comparison in _totals(savings):
        yield f"{way:<24} {cost.tokens:>12,} {cost.round_trips:>12,}  {comparison}".rstrip()
    yield from ("", _accuracy(savings), _CAVEAT)


def report_files(savings: Savings) -> dict[str, str]:
    """The text of each file of a report, by name."""
    totals = {_WAYS[way]: cost for way, cost in savings.totals().items()}
    questions = {
        f"{number}. {trial.question.text[:40]} ({_outcome(trial)})": (
            trial.recall.tokens,
            trial.files.tokens,
        )
        for number, trial in enumerate(savings.trials, 1)
    }
    charts: dict[str, tuple[str, Mapping[str, tuple[int, ...]]]] = {
        "tokens.svg": ("Tokens", {way: (cost.tokens,) for way, cost in totals.items()}),
        "round-trips.svg": ("Round trips", {w: (cost.round_trips,) for w, cost in totals.items()}),
        "questions.svg": ("Tokens by question: search (blue) and whole files (grey)", questions),
    }
    pictures = [f"![{title}]({name})\n" for name, (title, _) in charts.items()]
    return {
        "report.md": "\n".join([*_markdown(savings), *pictures]),
        "report.json": json.dumps(savings.as_json(), indent=2) + "\n",
        **{name: _chart(title, rows) for name, (title, rows) in charts.items()},
    }


def _markdown(savings: Savings) -> Iterator[str]:
    yield from ("# Searching against reading", "", _accuracy(savings), "", _CAVEAT, "")
    yield "| Way | Tokens | Round trips | Against searching |\n|---|--:|--:|---|"
    for way, cost, comparison in _totals(savings):
        yield f"| {way} | {cost.tokens:,} | {cost.round_trips:,} | {comparison} |"
    yield "\n| Question | Right file | Search tokens | File tokens |\n|---|---|--:|--:|"
    for trial in savings.trials:
        text = re.sub(r"([\\`*_\[\]|])", r"\\\1", _one_line(trial.question.text))
        yield f"| {text} | {_outcome(trial)} | {trial.recall.tokens:,} | {trial.files.tokens:,} |"
    yield ""


def _totals(savings: Savings) -> Iterator[tuple[str, Cost, str]]:
    totals = savings.totals()
    for way, cost in totals.items():
        ratio = cost.tokens / totals["recall"].tokens
        claims = way != "recall" and cost.tokens
        yield _WAYS[way], cost, f"{ratio:,.1f} times the tokens" if claims else ""


def _outcome(trial: Trial) -> str:
    if trial.found is None:
        return "not checked" if trial.counts else "no results"
    return "found" if trial.found else "not found"


def _accuracy(savings: Savings) -> str:
    found, checked = savings.accuracy()
    if checked:
        return f"The right file was found for {found} of {checked} questions that name one."
    return "No right file was named, so the answers were not checked."


def _chart(title: str, rows: Mapping[str, tuple[int, ...]]) -> str:
    """Horizontal bars on a log scale, since the ways differ by orders of magnitude."""
    longest = math.log1p(max(value for values in rows.values() for value in values)) or 1
    shapes, y = [], 48
    for label, values in rows.items():
        shapes.append(_text(_LABEL_WIDTH - 8, y + 11, label, 'text-anchor="end"'))
        for value, colour in zip(values, _COLOURS, strict=False):
            width = round(_BAR_WIDTH * math.log1p(value) / longest)
            size = f'width="{width}" height="{_BAR_HEIGHT}"'
            shapes.append(f'<rect x="{_LABEL_WIDTH}" y="{y}" {size} fill="{colour}"/>')
            shapes.append(_text(_LABEL_WIDTH + width + 6, y + 11, f"{value:,}"))
            y += _BAR_HEIGHT + 2
        y += 10
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{_WIDTH}" height="{y + 8}" '
            'role="img" font-family="sans-serif" font-size="12">',
            f"<title>{title}</title>",
            '<rect width="100%" height="100%" fill="white"/>',
            _text(16, 26, f"{title}, on a log scale", 'font-size="15" font-weight="bold"'),
            *shapes,
            "</svg>\n",
        ]
    )


def _text(x: int, y: int, content: str, attributes: str = "") -> str:
    return f'<text x="{x}" y="{y}" {attributes}>{_one_line(content)}</text>'


def _one_line(text: str) -> str:
    return escape("".join(filter(str.isprintable, " ".join(text.split()))), quote=False)
