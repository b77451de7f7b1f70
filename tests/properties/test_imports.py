import json
import os
import shutil
from functools import partial

import pytest

from core.transfer import sources
from core.transfer.formats import FORMATS
from tests.core.transfer.made import database
from tests.properties.damage import chances, damaged_json, damaged_text, saved
from tests.properties.outcomes import can_be_shown, given, refusal
from tests.properties.sources import SOURCES, Tables


def put(folder, files):
    """Writes the files, and returns the one path that covers them."""
    shutil.rmtree(folder, ignore_errors=True)
    for name, content in files.items():
        (path := folder / name).parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, Tables):
            tables = {
                n: [{c: cell(v) for c, v in row.items()} for row in r] for n, r in content.items()
            }
            database(path, **tables)
        elif isinstance(content, str):
            path.write_bytes(saved(content))
        else:
            path.write_bytes(saved("".join(json.dumps(row) + "\n" for row in content)))
    return folder / os.path.commonpath(files)


def cell(value):
    """What SQLite can hold, which any column may: a blob stands for the rest."""
    if isinstance(value, str):
        return saved(value) if "\ud800" in value else value
    is_small = isinstance(value, int) and -(2**63) <= value < 2**63
    return value if is_small or isinstance(value, float | None) else json.dumps(value).encode()


def damaged(chance, content):
    if isinstance(content, Tables):
        name = chance.choice(list(content))
        return Tables(content, **{name: [damaged_json(chance, row) for row in content[name]]})
    if isinstance(content, str):
        return damaged_text(chance, content)
    if chance.random() < 0.2:
        return damaged_text(chance, "".join(json.dumps(row) + "\n" for row in content))
    return damaged_json(chance, content)


def stored(memory):
    return memory.ws.db.row("SELECT (SELECT count(*) FROM records), (SELECT count(*) FROM events)")


def test_every_format_has_a_source():
    assert {name.split()[0] for name in SOURCES} == set(FORMATS)


@pytest.mark.parametrize("name", SOURCES)
def test_a_damaged_source_is_imported_once_or_refused_with_nothing_written(name, memory, tmp_path):
    files, load = SOURCES[name], partial(sources.import_path, memory.ws)
    report = load(put(tmp_path / "source", files))
    assert report.created and [skip for skip in report.skips if skip.fault] == []
    assert "export" in name or report.formats == name.split()[:1]

    for chance in chances(30):
        file = chance.choice(list(files))
        with given(file, content := damaged(chance, files[file])):
            path, before = put(tmp_path / "source", files | {file: content}), stored(memory)
            if refusal(load, path) is None:
                before = stored(memory)
                load(path)
            assert stored(memory) == before
    can_be_shown(memory)
