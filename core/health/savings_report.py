"""What `bench` measured, as text, Markdown and charts."""

import json
import math
import re
from collections.abc import Iterator, Mapping
from html import escape

from .savings import Cost, Savings, Trial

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
