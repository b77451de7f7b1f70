"""The manual names what exists, and its examples run."""

import re
import shlex
from pathlib import Path

import click
import pytest

from core.hosts.events import EVENTS
from core.project.settings import Settings
from mcp_server.tools import TOOLS
from scripts.cli.main import backstory as group

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")])
EVERYWHERE = {"--json", "--project", "--home"}


def page(name):
    return (ROOT / "docs" / name).read_text("utf-8")


def table(name):
    """The quoted names in each row's second cell, by the first word of its first."""
    rows = re.findall(r"^\| `([a-z_]+)[^|]*\|([^|]*)\|", page(name), re.MULTILINE)
    return {first: set(re.findall(r"`([^`]+)`", second)) for first, second in reversed(rows)}


def test_command_reference_lists_each_command_with_exactly_its_options():
    documented, context = table("commands.md"), click.Context(group)
    for name in group.list_commands(context):
        params = group.get_command(context, name).params
        options = {
            o for p in params if isinstance(p, click.Option) for o in p.opts + p.secondary_opts
        }
        assert documented[name] == options - EVERYWHERE, name


def test_tool_reference_lists_each_tool_with_exactly_its_arguments():
    assert table("tools.md") == {name: set(t.arguments.model_fields) for name, t in TOOLS.items()}


def test_settings_reference_lists_each_setting_with_its_default():
    defaults = Settings().as_dict()
    assert table("settings.md") == {
        name: {str(value).lower() if isinstance(value, bool) else str(value)} - {""}
        for name, value in defaults.items()
    }


def test_examples_of_the_command_reference_run(backstory):
    examples = re.findall(r"^backstory (.*)", page("commands.md"), re.MULTILINE)
    outputs = [backstory(*shlex.split(example)) for example in examples]
    assert "Refunds too." in outputs[-1]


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


def test_table_of_hook_events_has_each_with_its_deadline():
    rows = re.findall(r"^\| `([a-z-]+)` \| ([\d.]+) s \|", page("hosts.md"), re.MULTILINE)
    assert {name: float(seconds) for name, seconds in rows} == {
        event.name: event.deadline for event in EVENTS.values()
    }
