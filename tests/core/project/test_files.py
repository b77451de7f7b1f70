import os

import pytest

from core.project import files


@pytest.fixture
def refusals(monkeypatch):
    """Windows' answer while a reader has the file open, for as many tries as are listed."""
    left, real = [], os.replace

    def replace(source, target):
        if left:
            raise left.pop()
        real(source, target)

    monkeypatch.setattr(os, "replace", replace)
    return left


def test_a_replace_waits_for_a_reader_where_one_can_block_it(tmp_path, monkeypatch, refusals):
    monkeypatch.setattr(files, "_REPLACE_SECONDS", 60)
    refusals += [PermissionError()] * 3
    files.write_atomically(str(tmp_path / "note"), "new")
    assert files.read_small(str(tmp_path / "note")) == "new"


def test_a_replace_that_stays_refused_leaves_the_old_file_alone(tmp_path, monkeypatch, refusals):
    monkeypatch.setattr(files, "_REPLACE_SECONDS", 0)
    files.write_atomically(str(note := tmp_path / "user" / "note"), "old")
    refusals.append(PermissionError())
    with pytest.raises(PermissionError):
        files.write_atomically(str(note), "new")
    assert note.read_bytes() == b"old" and not list(note.parent.glob("*.tmp"))
