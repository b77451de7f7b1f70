import os
import random
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from core.health import doctor, stats
from core.health.recovery import recover
from core.model.errors import StoreDamaged
from core.model.records import Action
from core.upkeep import backups
from core.upkeep.purge import purging
from tests.core.upkeep.steps import arrive, files_holding, note, texts

PAGE = 4096
EARLY = [f"early{n:03}" + " padding" * 20 for n in range(60)]
LATE = [f"late{n:03}" + " padding" * 20 for n in range(60)]


@pytest.fixture
def store(memory):
    """The closed file of a store that was written to after its backup."""
    first, *_ = arrive(memory, *EARLY)
    backups.back_up(memory.ws)
    arrive(memory, *LATE)
    memory.act(first, Action.PIN)
    memory.close()
    return Path(memory.project.database)


def overwrite(path, offset, data):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(data)


def fix(memory):
    (found,) = (check for check in doctor.examine(memory.ws, fix=True) if check.name == "store")
    assert [check for check in doctor.examine(memory.ws) if check.level != "ok"] == []
    return found


def test_overwritten_header_is_damage_and_fix_loses_nothing(memory, store):
    overwrite(store, 0, b"\xa5" * 100)
    damaged = store.read_bytes()
    with pytest.raises(StoreDamaged):
        stats.gather(memory.ws)
    message = fix(memory).message
    assert "Nothing is missing." in message and "60 from the backup" in message
    assert (texts(memory), stats.gather(memory.ws).flags["pinned"]) == (EARLY + LATE, 1)
    assert [kept.read_bytes() for kept in store.parent.glob("damaged/*/memory.db")] == [damaged]
    assert memory.ws.db.value("PRAGMA journal_mode") == "wal"


def test_records_on_a_lost_page_are_counted_and_named(memory, store):
    ids = {entry.record.text: entry.id for entry in memory.entries()}
    memory.close()
    overwrite(store, store.read_bytes().index(b"late030 padding") // PAGE * PAGE, bytes(PAGE))
    recovered = recover(memory.ws, 1)
    lost = set(ids) - set(texts(memory))
    assert LATE[30] in lost and len(lost) < 20
    assert set(recovered.missing) == {ids[text] for text in lost}


@pytest.mark.parametrize("wreck", [lambda path: path.write_bytes(b""), Path.unlink])
def test_file_that_is_wholly_lost_comes_back_from_backup_and_says_since_when(memory, store, wreck):
    wreck(store)
    assert "Missing: anything else saved after 2030-01-01T12:00:00Z" in fix(memory).message
    assert texts(memory) == EARLY


def test_damaged_backup_is_passed_over_for_an_older_one(memory, store):
    newest = backups.back_up(memory.ws)
    memory.close()
    overwrite(Path(newest.path), PAGE, bytes(3 * PAGE))
    store.write_bytes(b"")
    fix(memory)
    assert texts(memory) == EARLY


def test_recovering_nothing_is_no_success(memory):
    note(memory, "lost")
    memory.close()
    Path(memory.project.database).write_bytes(b"\xa5" * 5 * PAGE)
    found = fix(memory)
    assert (found.level, "no usable backup" in found.message) == ("problem", True)


def test_changed_letter_is_noticed_and_taken_from_the_backup_where_it_can_be(memory, store):
    data = store.read_bytes()
    for text in (b"early007 padding", b"late007 padding"):
        data = data.replace(text, text.replace(b"007", b"oo7"))
    store.write_bytes(data)
    assert "changed the text of" in fix(memory).message
    assert set(EARLY + LATE) - set(texts(memory)) == {LATE[7]}


def test_writes_still_in_the_wal_are_recovered(memory, store, open_memory, project):
    note(open_memory(project), "only in the wal")
    assert b"only in the wal" not in store.read_bytes()
    overwrite(store, store.read_bytes().index(b"early030 padding") // PAGE * PAGE, bytes(PAGE))
    assert recover(memory.ws, 1).lost_nothing
    assert "only in the wal" in texts(memory)


def test_recovery_honours_a_purge_that_the_backup_predates(memory, home, tmp_path):
    entry = note(memory, "the vault phrase is zq7quokka9x")
    note(memory, "kept")
    old = backups.back_up(memory.ws)
    shutil.copy(old.path, tmp_path / "old.db")
    purging.purge(memory.ws, entry.id)
    memory.close()
    for backup in backups.existing(memory.project.folder):
        os.remove(backup.path)
    shutil.copy(tmp_path / "old.db", old.path)
    Path(memory.project.database).write_bytes(b"")
    fix(memory)
    assert texts(memory) == ["kept"]
    memory.close()
    assert files_holding(home, "quokka") == [os.path.basename(old.path)]


def test_purge_removes_a_kept_damaged_file_that_holds_the_text(memory, store, home):
    overwrite(store, 0, b"\xa5" * 100)
    fix(memory)
    purging.purge(memory.ws, next(e.id for e in memory.entries() if e.record.text == LATE[5]))
    memory.close()
    assert files_holding(home, "late005") == []


def test_damaged_store_is_never_backed_up_over_a_good_backup(memory, store):
    before = backups.existing(memory.project.folder)
    overwrite(store, store.read_bytes().index(b"late030 padding") // PAGE * PAGE, bytes(PAGE))
    with pytest.raises(StoreDamaged):
        backups.back_up(memory.ws)
    assert os.listdir(store.parent / "backups") == [os.path.basename(before[0].path)]


@pytest.mark.parametrize("seed", range(int(os.environ.get("BACKSTORY_TEST_SEEDS", "12"))))
def test_after_any_damage_the_store_is_sound_and_no_loss_goes_unsaid(memory, store, seed):
    chance, size = random.Random(seed), store.stat().st_size
    if seed % 4 == 0:
        os.truncate(store, chance.randrange(size))
    else:
        for _ in range(chance.randint(1, 8)):
            overwrite(
                store, chance.randrange(size), chance.randbytes(chance.choice((8, 300, 9000)))
            )
    found = fix(memory)
    held = set(texts(memory))
    assert held >= set(EARLY)
    assert held >= set(LATE) or (
        found.level == "fixed" and "Nothing is missing" not in found.message
    )
    with closing(sqlite3.connect(store)) as connection:
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_schema_that_is_no_longer_text_is_damage(memory, store):
    store.write_bytes(store.read_bytes().replace(b"CREATE TABLE uses", b"CREATE \xa1\xa1BLE uses"))
    assert "Nothing is missing." in fix(memory).message


@pytest.mark.parametrize("sql", ["DROP TABLE uses", "UPDATE search_data SET block = x'ffffff'"])
def test_backup_that_passes_sqlites_check_and_is_broken_does_not_stop_recovery(memory, store, sql):
    with closing(
        sqlite3.connect(backups.existing(memory.project.folder)[0].path, isolation_level=None)
    ) as backup:
        backup.execute(sql)
    overwrite(store, 0, b"\xa5" * 100)
    assert (fix(memory).level, texts(memory)) == ("fixed", EARLY + LATE)
