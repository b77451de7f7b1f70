"""What the prompt hook would inject: the right memory when there is one, and else nothing."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from pathlib import Path

from benchmarks.retrieval.data import Data, Question

_PROJECTS = Path(__file__).with_name("projects")
_LONG_WORDS = 190
_PADDINGS = 5


def injections(data: Data) -> Iterator[list[str]]:
    yield ["Prompt", "Store", "Prompts", "Right memory %", "Any other memory %"]
    prose = [row["text"] for store in ("faq", "hadoop") for row in data.documents[store][:200]]
    for path in sorted(_PROJECTS.glob("*.txt")):
        marked = _read_project(data, path)
        chance = random.Random(1)
        requests = marked[">"] * _PADDINGS
        groups = {
            "Questions": marked["?"],
            "Requests": marked[">"],
            "Requests inside 190 unrelated words": [_padded(q, prose, chance) for q in requests],
            "Small talk and unrelated requests": marked["!"],
            "190 unrelated words": [
                _padded(Question(path.stem, ""), prose, chance) for _ in requests
            ],
        }
        yield from (_row(data, label, asked) for label, asked in groups.items())
    yield _row(data, "FAQ questions", data.questions("faq"))
    for label, field in (("Bug titles", "q"), ("Whole bug reports", "long")):
        yield _row(data, label, [Question("faq", q.text) for q in data.questions("bugs", field)])


def _read_project(data: Data, path: Path) -> dict[str, list[Question]]:
    """Adds the project's memories to the data, and returns its prompts by their mark."""
    memories = data.documents[path.stem] = []
    marked: dict[str, list[Question]] = {"?": [], ">": [], "!": []}
    for line in filter(None, path.read_text(encoding="utf-8").splitlines()):
        if line[0] in marked:
            gold = [] if line[0] == "!" else [memories[-1]["ref"]]
            marked[line[0]].append(Question(path.stem, line[2:], frozenset(gold)))
        elif line[0] != "#":
            memories.append({"text": line, "ref": str(len(memories))})
    return marked


def _padded(question: Question, prose: Sequence[str], chance: random.Random) -> Question:
    words = " ".join(chance.sample(prose, 20)).split()[:_LONG_WORDS]
    words.insert(chance.choice([0, _LONG_WORDS // 2, _LONG_WORDS]), f"\n{question.text}\n")
    return Question(question.store, " ".join(words), question.gold)


def _row(data: Data, label: str, asked: Sequence[Question]) -> list[str]:
    right = other = 0
    for question in asked:
        entries = data.memory(question.store).recall.strong_matches(question.text, set())
        refs = {entry.record.ref for entry in entries}
        right += bool(refs & question.gold)
        other += bool(refs - question.gold)
    found = f"{100 * right / len(asked):.0f}" if asked[0].gold else "-"
    return [label, asked[0].store, str(len(asked)), found, f"{100 * other / len(asked):.0f}"]
