import pytest

from core.errors import BadInput
from core.transfer.formats import tasks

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
    memory.transfer.import_path(path, "tasks")
    assert [(e.record.kind, e.record.text) for e in memory.entries()] == [("procedure", expected)]


def test_broken_yaml_is_refused_in_one_line_that_says_where(memory, project):
    (project / "Taskfile.yml").write_text("tasks:\n\ttest: go test\n", encoding="utf-8")
    with pytest.raises(BadInput, match=r"^Taskfile\.yml, line 2: it is not valid YAML \(found .*$"):
        memory.transfer.import_path(project / "Taskfile.yml", "tasks")


def test_a_broken_task_file_is_named_with_its_cause(memory, project):
    (project / "package.json").write_text("{", encoding="utf-8")
    with pytest.raises(BadInput, match=r"package\.json: it is not valid"):
        memory.transfer.import_path(project / "package.json", "tasks")
