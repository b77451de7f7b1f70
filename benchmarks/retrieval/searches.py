"""Recall, mean reciprocal rank and verdicts."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from statistics import mean

from benchmarks.retrieval.baseline import PlainFts
from benchmarks.retrieval.data import Data, Question
from core.recall.search.answers import Answer, Verdict

#: Label, file, the field that holds the query, and how many results count.
_SETS = (
    ("LoCoMo turns, recall@10", "locomo", "q", 10),
    ("FAQ, recall@5", "faq", "q", 5),
    ("Bug titles, recall@10", "bugs", "q", 10),
    ("Whole bug reports, recall@10", "bugs", "long", 10),
    ("PEPs, current one first", "peps", "q", 1),
)


def ranking(data: Data, modes: Sequence[str]) -> Iterator[list[str]]:
    yield ["Recall % (MRR@10)", "Queries", "plain FTS5", *modes]
    with closing(PlainFts(data.documents)) as plain:
        for label, name, field, k in _SETS:
            asked = data.questions(name, field)
            results = [[plain.refs(question) for question in asked]]
            results += [[refs_of(data.search(each, mode)) for each in asked] for mode in modes]
            yield [label, str(len(asked)), *(figures(asked, refs, k) for refs in results)]


def verdicts(data: Data, modes: Sequence[str]) -> Iterator[list[str]]:
    """Questions from the other sets are the off-topic ones, although a few bugs are not."""
    yield ["HIT / WEAK / MISS %, in the FAQ store", "Queries", *modes]
    for label, name in (
        ("Its own questions", "faq"),
        ("LoCoMo's", "locomo"),
        ("Bug titles", "bugs"),
    ):
        asked = [Question("faq", question.text) for question in data.questions(name)]
        counts = (Counter(data.search(each, mode).verdict for each in asked) for mode in modes)
        shares = (
            " / ".join(f"{100 * n[each] / len(asked):.1f}" for each in Verdict) for n in counts
        )
        yield [label, str(len(asked)), *shares]


def refs_of(answer: Answer) -> list[str]:
    return [hit.entry.record.ref or "" for hit in answer.hits]


def figures(asked: Sequence[Question], results: Sequence[Sequence[str]], k: int) -> str:
    pairs = [(question.gold, refs) for question, refs in zip(asked, results, strict=True)]
    # One first place cannot hold two answers, so there either of them counts in full.
    recall = mean(
        len(gold.intersection(refs[:k])) / (len(gold) if k > 1 else 1) for gold, refs in pairs
    )
    ranks = (
        next((1 / at for at, ref in enumerate(refs, 1) if ref in gold), 0) for gold, refs in pairs
    )
    return f"{100 * recall:.1f} ({mean(ranks):.2f})"
