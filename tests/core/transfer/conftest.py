import json
import shutil
from pathlib import Path

import pytest

from core.transfer.importing import Options


@pytest.fixture
def samples(tmp_path):
    """A copy of the files that other tools wrote, outside any repository."""
    return shutil.copytree(Path(__file__).parent / "samples", tmp_path / "samples")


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
def load(memory, save):
    """Imports rows in our own format."""

    def load_rows(*rows, name="rows.jsonl", into=memory, **options):
        return into.transfer.import_path(save(name, rows), options=Options(**options))

    return load_rows
