from pathlib import Path

import pytest

from core.model.errors import BadInput
from core.store import migrations
from core.transfer import sources, stamps
from core.transfer.formats import tasks
from core.transfer.source import Source

GUIDE = """# Contributing

## Conduct

Be kind, and make people welcome.

## Running the tests

```sh
docker compose up -d db
uv run pytest
```
"""


@pytest.mark.parametrize(
    ("name", "text", "expected"),
    [
        (
            "Makefile",
            "test := 1\ndeploy:\n\tscp\n# Check style\nlint:\n\truff\ntest: lint\n\t@pytest -q\n",
            "- `make test`: pytest -q\n- `make lint`: Check style",
        ),
        ("justfile", "build mode='dev': # Compile\n  cargo b\n", "- `just build`: Compile"),
        (
            "package.json",
            '{"packageManager": "pnpm@9", "scripts": {"test:e2e": "pw", "test": "vitest"}}',
            "- `pnpm run test`: vitest\n- `pnpm run test:e2e`: pw",
        ),
        ("Taskfile.yml", "tasks:\n  test:\n    cmds: [go test]\n", "- `task test`: go test"),
        ("pyproject.toml", '[tool.poe.tasks]\nlint = "ruff"\n', "- `poe lint`: ruff"),
        (
            "tox.ini",
            "[testenv]\ncommands = pytest --x={y}\n[testenv:typing]\ncommands =\n  mypy\n",
            "- `tox`: pytest\n- `tox -e typing`: mypy",
        ),
        (
            "README.adoc",
            "= Use\n\n`./shop`\n\n= Development\n\n== Start\n\n----\n../dev/run.sh\n----\n",
            "```\n../dev/run.sh\n```",
        ),
        ("noxfile.py", "@nox.session\ndef tests(session):\n    ...\n", "- `nox -s tests`"),
        ("CONTRIBUTING.md", GUIDE, "```sh\ndocker compose up -d db\nuv run pytest\n```"),
        ("CONTRIBUTING.rst", "Tests\n=====\n\nRun::\n\n    tox -e py\n", "Run::\n    tox -e py"),
        (
            "README.md",
            "# Shop\n\n## Install\n\n`pip install shop`\n\n## Development\n\nRun `make dev`.\n",
            "Run `make dev`.",
        ),
    ],
)
def test_everyday_commands_are_taken_from_guides_and_task_files(
    memory, project, name, text, expected
):
    (project / name).write_text(text, encoding="utf-8")
    (path,) = tasks.files_in(project)
    sources.import_path(memory.ws, path, "tasks")
    assert [(e.record.kind, e.record.text) for e in memory.entries()] == [("procedure", expected)]


def test_broken_yaml_is_refused_in_one_line_that_says_where(memory, project):
    (project / "Taskfile.yml").write_text("tasks:\n\ttest: go test\n", encoding="utf-8")
    with pytest.raises(BadInput, match=r"^Taskfile\.yml, line 2: it is not valid YAML \(found .*$"):
        sources.import_path(memory.ws, project / "Taskfile.yml", "tasks")


def test_a_broken_task_file_is_named_with_its_cause(memory, project):
    (project / "package.json").write_text("{", encoding="utf-8")
    with pytest.raises(BadInput, match=r"package\.json: it is not valid"):
        sources.import_path(memory.ws, project / "package.json", "tasks")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("docs/testing.rst", "Testing Shop Applications\n=====\n\nRun::\n\n    $ pytest\n"),
        ("docs/testing.md", "# Testing\n\nTo check your app, run `pytest --shop`.\n"),
        ("docs/testing.md", "# Testing\n\nCall `Runner.invoke`, which returns a result.\n"),
        ("docs/building.md", "# Building\n\nFirst run `pip install shop`.\n"),
        ("README.md", "# Shop\n\n## Building a query\n\n```\nnpm install shop\n```\n"),
        ("README.md", "# Shop\n\n## Testing\n\nIn your project, run `npx shop test`.\n"),
    ],
)
def test_a_guide_for_a_library_s_users_is_not_how_to_build_and_test_it(project, name, text):
    (project / "docs").mkdir(exist_ok=True)
    (project / name).write_text(text, encoding="utf-8")
    assert list(tasks.read(Source(project / name))) == []


def test_a_guide_that_an_earlier_format_misread_is_withdrawn_though_it_never_changes(
    memory, open_memory, project, monkeypatch
):
    (project / "TESTING.md").write_text("# Tests\n\nIn your app, run `pytest`.\n", encoding="utf-8")
    with monkeypatch.context() as earlier:
        earlier.setattr(tasks, "_instructions", lambda text, _: {"Tests": text})
        earlier.setattr(stamps, "settled", str)
        sources.import_path(memory.ws, project / "TESTING.md", "tasks")
    assert len(open_memory(project).entries()) == 1
    memory.ws.db.run("DROP INDEX records_by_origin")
    script = Path(migrations.__file__).with_name("format3") / "30_imports.sql"
    memory.ws.db._connection.executescript(script.read_text(encoding="utf-8"))
    assert open_memory(project).entries() == []
