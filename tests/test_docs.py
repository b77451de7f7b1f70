"""The manual names what exists, and its examples run."""

import os
import re
import subprocess
import sys

import pytest

from core.hosts.events import EVENTS
from core.project.settings import Settings
from core.transfer.formats import FORMATS
from mcp_server.tools import TOOLS
from tests import manual
from tests.manual import ROOT

PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def table(name):
    """The quoted names in each row's second cell, by the first word of its first."""
    rows = re.findall(r"^\| `([a-z_]+)[^|]*\|([^|]*)\|", page(name), re.MULTILINE)
    return {first: set(re.findall(r"`([^`]+)`", second)) for first, second in rows}


def by_name(name):
    """Each row's second cell, under every quoted name in its first."""
    rows = re.findall(r"^\| (`[a-z][^|]*)\| ([^|]*) \|", page(name), re.MULTILINE)
    return {each: second for first, second in rows for each in re.findall(r"`([^`]+)`", first)}


@pytest.mark.skipif(os.name == "nt", reason="the examples are for a POSIX shell")
@pytest.mark.parametrize(
    "path", [path for path in PAGES if manual.blocks(path, "console")], ids=lambda path: path.name
)
def test_console_examples_run_and_print_what_the_page_shows(path, project, monkeypatch):
    monkeypatch.setenv("PATH", os.path.dirname(sys.executable), prepend=os.pathsep)
    for example in "".join(manual.blocks(path, "console")).split("$ ")[1:]:
        command, *shown = example.splitlines()
        done = subprocess.run(
            command, shell=True, cwd=project, input="", capture_output=True, encoding="utf-8"
        )
        assert done.returncode == 0, (command, done.stdout, done.stderr)
        assert manual.has_lines(done.stdout, shown), (command, done.stdout)


def test_command_reference_is_what_the_commands_declare():
    assert manual.blocks(manual.COMMANDS, "text") == [manual.synopsis()], (
        "Run python -m tests.manual"
    )


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_commands_that_a_page_names_exist_with_their_options(path):
    commands, text = manual.commands(), path.read_text("utf-8")
    named = re.findall(r"(?:^|\$ |`)backstory ([a-z]+)([^`\n]*)", text, re.MULTILINE)
    named += [pair for pair in re.findall(r"`([a-z]+)( --[^`]*)`", text) if pair[0] in commands]
    for name, rest in named:
        known = {"--help", *manual.options(commands[name])}
        assert set(re.findall(r"--[a-z-]+", rest)) <= known, name


def test_tool_reference_lists_each_tool_with_exactly_its_arguments():
    assert table("tools.md") == {name: set(t.arguments.model_fields) for name, t in TOOLS.items()}


def test_settings_reference_lists_each_setting_with_its_default():
    defaults = Settings().as_dict()
    assert table("settings.md") == {
        name: {str(value).lower() if isinstance(value, bool) else str(value)} - {""}
        for name, value in defaults.items()
    }


def test_table_of_hook_events_has_each_with_its_deadline():
    assert by_name("hosts.md") == {name: f"{event.deadline:g} s" for name, event in EVENTS.items()}


def test_table_of_import_formats_has_each():
    assert set(by_name("import-export.md")) == set(FORMATS)


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_to_pages_and_headings_that_exist(path):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", path.read_text("utf-8"), flags=re.DOTALL)
    broken = []
    for file, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = path.parent / file if file else path
        if not target.exists() or (heading and heading not in headings(target)):
            broken.append(f"{file}#{heading}")
    assert broken == []


def headings(path):
    found = re.findall(r"^#+ (.*)", path.read_text("utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in found}
