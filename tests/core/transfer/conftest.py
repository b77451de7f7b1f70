import shutil
from pathlib import Path

import pytest

from core.transfer import sources
from core.transfer.importing import Options


@pytest.fixture
def samples(tmp_path):
    """A copy of the files that other tools wrote, outside any repository."""
    return shutil.copytree(Path(__file__).parent / "samples", tmp_path / "samples")


@pytest.fixture
def load(memory, save):
    """Imports rows in our own format."""

    def load_rows(*rows, name="rows.jsonl", into=memory, **options):
        return sources.import_path(into.ws, save(name, rows), options=Options(**options))

    return load_rows
