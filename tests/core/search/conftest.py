import json

import pytest

from core.search.answers import Query
from core.writing.drafts import Draft
from tests.core.search.ollama_stub import OllamaStub


@pytest.fixture
def note(memory):
    """Writes a note and returns its id."""
    return lambda text, **fields: memory.write(Draft(text, **fields)).entry.id


@pytest.fixture
def load(memory):
    """Imports rows, each a text or the fields of one."""

    def load_rows(*rows):
        lines = (json.dumps({"text": row} if isinstance(row, str) else row) for row in rows)
        memory.transfer.import_path("rows.jsonl", data="\n".join(lines).encode())

    return load_rows


@pytest.fixture
def search(memory):
    return lambda text, **options: memory.recall.search(Query(text, **options))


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
