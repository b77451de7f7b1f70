import json
import os
import subprocess
import sys

import pytest

from core.model.errors import BadInput
from core.transfer import sources
from tests.scratch import make_repository

ROWS = '{"text": "Queue is FIFO ✓", "key": "queue"}\n{"text": "x", "at": "someday"}\n'


def test_import_counts_what_it_took_and_says_what_it_skipped(in_process, project):
    (project / "rows.jsonl").write_text(ROWS, encoding="utf-8")
    assert in_process("import", "rows.jsonl", "--dry-run").startswith(
        "Would import from jsonl: 1 new"
    )
    assert "line 2" in in_process.error("import", "rows.jsonl", "--strict")
    report = in_process.json("import", "rows.jsonl")
    assert (report["created"], report["skipped"]) == (1, 1)
    assert report["reasons"][0]["where"] == ["rows.jsonl, line 2"]


def test_an_export_piped_into_another_project_restores_it(backstory, tmp_path):
    backstory("import", "/dev/stdin", stdin=ROWS)
    other = make_repository(tmp_path / "other")
    backstory("import", "-", stdin=backstory("export"), cwd=other)
    assert backstory.json("list", cwd=other) == backstory.json("list")
    markdown = backstory("export", "--format", "markdown", env={"PYTHONIOENCODING": "ascii"})
    assert "> Queue is FIFO ✓" in markdown


def test_export_writes_a_file_and_an_empty_project_makes_no_store(backstory, project, home):
    backstory("export", "-o", "out.jsonl")
    assert json.loads((project / "out.jsonl").read_text(encoding="utf-8"))["records"] == 0
    assert "nothing to import" in backstory("import", "out.jsonl")
    assert not home.exists()


def test_import_without_a_path_lists_what_all_would_take(in_process, project):
    (project / "CLAUDE.md").write_text("Use pnpm", encoding="utf-8")
    assert "CLAUDE.md" in in_process("import")
    assert in_process.json("import", "--all")["created"] == 1


def test_a_missing_file_is_one_line(backstory):
    assert "no file or folder" in backstory.error("import", "absent.jsonl")


def test_a_polish_file_is_read_right_when_named_and_gets_a_warning_when_not(in_process, tmp_path):
    text = "Używamy kolejki, gdy żądań jest więcej."
    (file := tmp_path / "notatki.md").write_bytes(f"## Kolejka\n{text}\n".encode("cp1250"))
    guessed = in_process.run("import", file, "--dry-run")
    assert "notatki.md is not UTF-8 and was read as Windows-1252" in guessed.stderr
    named = in_process.run("import", file, "--encoding", "cp1250")
    assert (named.returncode, named.stderr) == (0, "")
    assert [record["text"] for record in in_process.json("list")["results"]] == [text]


@pytest.mark.skipif(sys.platform == "win32", reason="needs a limit on a file's size")
@pytest.mark.parametrize("unbuffered", ["", "1"])
@pytest.mark.parametrize("command", [["export"], ["list", "--json"]])
def test_output_that_is_cut_short_fails(backstory, project, tmp_path, command, unbuffered):
    import resource

    backstory("note", " ".join(map(str, range(18_000))))
    size = len(backstory(*command))

    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (size - 50, size - 50))

    with (tmp_path / "out").open("wb") as out:
        done = subprocess.run(
            [sys.executable, "-m", "backstory", *command],
            cwd=project,
            env=os.environ | {"PYTHONUNBUFFERED": unbuffered},
            stdout=out,
            stderr=subprocess.PIPE,
            preexec_fn=limit,
        )
    assert done.returncode != 0 and b"File too large" in done.stderr


def test_piped_input_over_the_limit_is_refused_by_name(memory, monkeypatch):
    monkeypatch.setattr("core.transfer.source.MAX_FILE_BYTES", 20)
    with pytest.raises(BadInput, match="stdin: it is over the limit of 20 bytes"):
        sources.import_path(memory.ws, "stdin", data=ROWS.encode())
