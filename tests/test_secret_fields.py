"""Private text and secrets in tags, titles and keys, and in the file names made of them."""

import json

import anyio
import pytest
from fastapi.testclient import TestClient

from core.model.drafts import Draft
from core.text.redaction import MARK
from dashboard.app import create_app
from dashboard.gate import Gate
from dashboard.site import Site
from mcp_server.server import Server

TAGS = "hr,<private>one,giraffe,two</private>,pay,<private>,okapi,</private>"
SECRET = "Xk9m" + "Q2vLpD"


def holding(word, *folders):
    files = [path for folder in folders for path in folder.rglob("*") if path.is_file()]
    return [p.name for p in files if word.lower().encode() in (bytes(p) + p.read_bytes()).lower()]


@pytest.fixture
def ways(backstory, project, home, tmp_path):
    def dashboard():
        gate = Gate(7420)
        app = create_app(Site(str(project), str(home)), gate)
        form = {"text": "Payroll", "tags": TAGS}
        with TestClient(app, base_url="http://127.0.0.1:7420") as client:
            return client.post("/api/memories", params={"token": gate.token}, json=form).text

    def tool(tags):
        sent = {"content": "Payroll", "tags": tags}
        return anyio.run(Server(str(project)).call_tool, "memory_note", sent).content[0].text

    def imported(name, text):
        (tmp_path / name).write_text(text, "utf-8")
        return backstory.run("import", tmp_path / name).stderr

    return {
        "command": lambda: backstory.run("note", "Payroll", "--tags", TAGS, "--share").stderr,
        "dashboard": dashboard,
        "tool": lambda: tool(TAGS),
        "tool with a list": lambda: tool(TAGS.split(",")),
        "json": lambda: imported("a.jsonl", json.dumps({"text": "Payroll", "tags": TAGS})),
        "markdown": lambda: imported("a.md", f"---\ntags: [{TAGS}]\n---\nPayroll runs monthly.\n"),
    }


@pytest.mark.parametrize(
    "way", ["command", "dashboard", "tool", "tool with a list", "json", "markdown"]
)
def test_private_text_with_commas_is_in_no_tag_and_the_writer_is_told(
    ways, way, open_memory, project, home
):
    assert "private text" in ways[way]()
    assert not holding("giraffe", project, home) and not holding("okapi", project, home)
    (entry,) = open_memory(project).entries()
    assert set(entry.record.tags) == {"hr", MARK, "pay"}


def test_private_text_with_commas_is_in_no_anchor(backstory, project, home, tmp_path):
    (tmp_path / "a.md").write_text(f"---\npaths: {TAGS}\n---\nPayroll runs monthly.\n", "utf-8")
    backstory("import", tmp_path / "a.md")
    sent = {"content": "Payroll", "anchors": TAGS}
    anyio.run(Server(str(project)).call_tool, "memory_note", sent)
    assert holding("Payroll runs", home) and not holding("giraffe", project, home)


@pytest.mark.parametrize(
    "draft",
    [
        Draft(SECRET, title="DB password"),
        Draft(f"The password is {SECRET}.", title=f"Rotate {SECRET}"),
        Draft(f"The password is {SECRET}.", key=f"db-{SECRET}"),
        Draft("Rotate it.", title=f"Use {SECRET} as the password"),
    ],
)
def test_a_named_secret_is_in_no_shared_file_nor_its_name(draft, open_memory, project, home):
    memory = open_memory(project)
    memory.write(draft.replace(share=True))
    assert list(project.glob(".backstory/notes/*.md"))
    assert not holding(SECRET, project, home)


def test_a_jumble_that_nothing_names_is_left_out_of_file_names(open_memory, backstory, project):
    id = open_memory(project).write(Draft(f"Staging opens with {SECRET}.", share=True)).entry.id
    backstory("forget", id)
    names = [path.stem[:-9] for path in sorted(project.glob(".backstory/*/*.md"))]
    assert names == ["forget-staging-opens-with", "staging-opens-with"]
