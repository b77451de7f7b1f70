"""Two sources of one name."""

import json

import pytest

from core.model.errors import BadInput
from core.transfer import sources
from core.transfer.importing import Options

EUROS, POUNDS, NOON = "Invoices are in euros.", "Invoices are in pounds.", "Deploys run at noon."


@pytest.fixture
def take(memory, tmp_path):
    """Imports these texts from a folder's notes.jsonl, and gives what is then current."""

    def from_folder(folder, *texts, name=None):
        (path := tmp_path / folder / "notes.jsonl").parent.mkdir(exist_ok=True)
        rows = (json.dumps({"ref": str(ref), "text": text}) for ref, text in enumerate(texts))
        path.write_text("\n".join(rows), encoding="utf-8")
        sources.import_path(memory.ws, path, options=Options(name=name))
        return {entry.record.text for entry in memory.entries()}

    return from_folder


def test_an_unrelated_file_replaces_nothing_until_it_is_told_to(take):
    take("ours", EUROS)
    with pytest.raises(BadInput, match="--name"):
        take("theirs", NOON)
    assert take("theirs", NOON, name="theirs") == {EUROS, NOON}
    assert take("newer", POUNDS, name="notes.jsonl") == {POUNDS, NOON}


def test_the_same_file_or_a_newer_copy_of_it_updates_its_rows(take):
    take("ours", POUNDS)
    assert take("ours", EUROS, NOON) == {EUROS, NOON}
    assert take("copy", POUNDS, NOON) == {POUNDS, NOON}
