import json

import pytest

from benchmarks.learning.agent import Agent
from core.learn.capture import Capture
from core.model.drafts import Draft
from core.model.records import Actor, Origin
from core.recall.search import findings
from core.recall.search.answers import Query
from core.transfer import sources
from tests.core.llm.ollama_stub import OllamaStub
from tests.core.tree import CART, Tree


@pytest.fixture
def tree(project, memory):
    made = Tree(project, memory)
    made.write("src/cart.py", CART)
    return made


@pytest.fixture
def open_tree(open_memory):
    return lambda folder, **options: Tree(folder, open_memory(folder, **options))


@pytest.fixture
def note(memory):
    """Writes a note and returns its id."""
    return lambda text, **fields: memory.write(Draft(text, **fields)).entry.id


@pytest.fixture
def load(memory):
    """Imports rows, each a text or the fields of one."""

    def load_rows(*rows):
        lines = (json.dumps({"text": row} if isinstance(row, str) else row) for row in rows)
        sources.import_path(memory.ws, "rows.jsonl", data="\n".join(lines).encode())

    return load_rows


@pytest.fixture
def search(memory):
    return lambda text, **options: findings.search(memory.ws, Query(text, **options))


@pytest.fixture
def found(search):
    """The texts that a search returns, best first."""
    return lambda text, **options: [hit.entry.record.text for hit in search(text, **options).hits]


@pytest.fixture
def ollama(monkeypatch, home):
    """Chooses a stub as the embedder. Ask for it before anything that reads the settings."""
    stub = OllamaStub()
    monkeypatch.setenv("OLLAMA_HOST", stub.host)
    monkeypatch.setenv("BACKSTORY_EMBEDDER", "ollama")
    yield stub
    stub.close()


@pytest.fixture
def agent(tmp_path, home):
    """Plays Claude Code's hooks in this process, in a project of its own, in a first session."""
    playing = Agent(tmp_path / "played")
    playing.start()
    return playing


@pytest.fixture
def save(tmp_path):
    """Writes text, or rows as JSON Lines, to an absolute path or one in the scratch folder."""

    def save_one(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if not isinstance(content, str):
            content = "".join(json.dumps(row) + "\n" for row in content)
        path.write_text(content, encoding="utf-8")
        return path

    return save_one


@pytest.fixture
def hooks(open_memory, project, clock):
    """Capture, as one run of a hook in the given session has it."""

    def of(session="s1", host="claude", **options):
        actor = Actor(Origin.HOOK, host, session)
        return Capture(open_memory(project, actor, clock=clock, **options).ws)

    return of
