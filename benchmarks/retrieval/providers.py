"""What a recall provider adds on the FAQ set. It is asked each question once."""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator, Sequence
from statistics import median

from benchmarks.retrieval.data import Data, Question
from benchmarks.retrieval.searches import figures, refs_of
from core.recall.search import searching
from core.recall.search.answers import Answer, Query, Verdict
from core.recall.search.providers import asking
from core.recall.search.providers.joining import Opinion

_OFF_TOPIC = 20


def gains(data: Data, modes: Sequence[str]) -> Iterator[list[str]]:
    memory = data.memory("faq")
    ws, name, asked = memory.ws, memory.settings.recall_provider, data.questions("faq")
    if (status := asking.catch_up(ws)) and status.problem:
        sys.exit(status.problem)
    others = data.questions("locomo")
    others = others[:: max(len(others) // _OFF_TOPIC, 1)][:_OFF_TOPIC]
    opinions: dict[Question, Opinion] = {}
    seconds = []
    for question in (*asked, *others):
        started = time.perf_counter()
        opinion = asking.ask(ws, Query(question.text, k=10))
        seconds.append(time.perf_counter() - started)
        if opinion is None or opinion.problem:
            sys.exit(opinion.problem if opinion else f"{name} was not asked.")
        opinions[question] = opinion

    def answer(question: Question, mode: str, joined: bool) -> Answer:
        query = Query(question.text, k=10, mode=mode, counts_as_use=False)
        found = searching.search(ws, query, opinions[question] if joined else None)
        if found.degraded:
            sys.exit(f"The {mode} search was degraded: {found.degraded}")
        return found

    yield [f"FAQ, {len(asked)} queries", "Recall@5 % (MRR@10)", f"MISS, of {len(others)} off topic"]
    refs = {entry.id: entry.record.ref or "" for entry in memory.entries()}
    alone = [[refs[id] for id in opinions[each].ranking or ()][:10] for each in asked]
    yield [f"{name} alone, {median(seconds):.1f} s a query", figures(asked, alone, 5), ""]
    for mode in modes:
        for label, joined in ((mode, False), (f"{mode} + {name}", True)):
            results = [refs_of(answer(each, mode, joined)) for each in asked]
            misses = sum(answer(each, mode, joined).verdict is Verdict.MISS for each in others)
            yield [label, figures(asked, results, 5), str(misses)]
