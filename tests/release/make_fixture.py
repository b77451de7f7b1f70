"""Keep a project of today's format as a fixture: `python -m tests.release.make_fixture`.

Run it once for each new format. `--replace` is for a format that has not been released.
"""

import gzip
import json
import os
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path

from core.api import Memory
from core.store import migrations
from core.transfer import archive
from tests.core.llm.ollama_stub import OllamaStub
from tests.release import answers, story
from tests.release.scratch import scratch_project
from tests.scratch import Clock

#: Stands for the scratch folder, wherever the store recorded a path.
PLACE = "/fixture"
_NOT_KEPT = ("memory.db*", "*.lock", "backups", "project.*", "code*", "watched")


def make(project, fixture):
    story.tell(project, clock := Clock(answers.BEGINNING))
    clock.set(answers.TODAY)
    with Memory(str(project), clock=clock) as memory:
        expected = answers.answers(memory)
        export = "".join(f"{line}\n" for line in archive.lines(memory.ws))
        folder = Path(memory.project.folder)
    expected["schema"] = answers.checksums(answers.SCHEMAS / fixture.name)

    shutil.copytree(project, fixture / "checkout", ignore=shutil.ignore_patterns(".git"))
    shutil.copytree(folder, fixture / "store", ignore=shutil.ignore_patterns(*_NOT_KEPT))
    scratch = str(project.parent)
    move_store(folder / "memory.db", scratch)
    database = (folder / "memory.db").read_bytes()
    assert scratch.encode() not in database
    (fixture / "store/memory.db.gz").write_bytes(gzip.compress(database, mtime=0))
    expected = json.dumps(expected, indent=1, ensure_ascii=False) + "\n"
    for name, text in {"export.jsonl": export, "expected.json": expected}.items():
        (fixture / name).write_text(text.replace(scratch, PLACE), "utf-8", newline="\n")


def move_store(database, scratch, to=PLACE):
    with closing(sqlite3.connect(database, isolation_level=None)) as db:
        columns = db.execute(
            "SELECT m.name, c.name FROM sqlite_master m, pragma_table_info(m.name) c "
            "WHERE m.type = 'table' AND c.type = 'TEXT'"
        ).fetchall()
        for table, column in columns:
            db.execute(
                f'UPDATE {table} SET "{column}" = replace("{column}", :old, :new) '
                f'WHERE instr("{column}", :old)',
                {"old": scratch, "new": to},
            )
        db.execute("VACUUM")


def main():
    fixture = Path(__file__).resolve().with_name(f"format{migrations.latest()}")
    if fixture.exists() and sys.argv[1:] != ["--replace"]:
        sys.exit(f"{fixture} exists. Pass --replace only if its format was never released.")
    shutil.rmtree(fixture, ignore_errors=True)
    with scratch_project() as project, closing(OllamaStub()) as ollama:
        os.environ.update(OLLAMA_HOST=ollama.host, BACKSTORY_EMBEDDER="ollama")
        make(project, fixture)
    print(f"Wrote {fixture}.")


if __name__ == "__main__":
    main()
