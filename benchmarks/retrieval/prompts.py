"""What the prompt hook injects: the right memory when there is one, and else nothing."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import closing
from pathlib import Path

from benchmarks.retrieval.data import Data, Question
from core.model.records import Actor, Origin
from core.project.location import Project
from core.recall import given, moments
from core.store import lookup
from core.store.workspace import Workspace
from core.text.typed import typed_text

_PROJECTS = Path(__file__).with_name("projects")
_LONG_WORDS = 190
_PADDINGS = 5
_REAL_PROMPTS = 300
#: Characters that a host allows. The hook keeps to far fewer by itself.
_HOSTS_LIMIT = 10_000


def injections(data: Data) -> Iterator[list[str]]:
    """With vectors, each figure is the cold path's and then the warm path's."""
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
    if real := data.real_prompts(_REAL_PROMPTS):
        for store in ("faq", "peps", "unseen"):
            yield _row(data, "Real prompts to agents", [Question(store, text) for text in real])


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
    ways = [_shares(data, asked, warm) for warm in sorted({False, data.has_vectors})]
    right, other = (
        " / ".join(f"{share:.0f}" for share in each) for each in zip(*ways, strict=True)
    )
    return [label, asked[0].store, str(len(asked)), right if asked[0].gold else "-", other]


def _shares(data: Data, asked: Sequence[Question], warm: bool) -> tuple[float, float]:
    right = other = 0
    for question in asked:
        refs = _injected(data.memory(question.store).project, question.text, warm)
        right += bool(refs & question.gold)
        other += bool(refs - question.gold)
    return 100 * right / len(asked), 100 * other / len(asked)


def _injected(project: Project, prompt: str, warm: bool) -> set[str | None]:
    """The refs of the records in the hook's answer, for a context that holds nothing yet."""
    with closing(Workspace(project, Actor(Origin.HOOK))) as ws:
        ws.notes, ws.is_warm = [], warm  # as in a hook, so the store stays as it is
        typed = typed_text(prompt)
        text = moments.prompt(ws, typed, _HOSTS_LIMIT) if typed else ""
        return {lookup.one(ws, id).record.ref for id in given.ids_in(text)}
