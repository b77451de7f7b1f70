"""The Python interface, as the manual shows it."""

import re
import subprocess
import sys
from pathlib import Path

import backstory as interface
from core.memory import Memory

ROOT = Path(__file__).parents[1]


def test_example_of_the_manual_prints_what_it_says(project):
    page = (ROOT / "docs/python.md").read_text("utf-8")
    (example,) = re.findall(r"```python\n(.*?)```", page, re.DOTALL)
    done = subprocess.run([sys.executable, "-c", example], cwd=project, capture_output=True)
    assert done.stdout.decode().splitlines() == re.findall(r"print\(.*  # (.*)", example), (
        done.stderr
    )


def test_every_export_exists_and_is_documented():
    page = (ROOT / "docs/python.md").read_text("utf-8")
    names = set(interface.__all__) - {"main"}
    assert {name for name in names if getattr(interface, name) and f"`{name}" in page} == names
    assert interface.Memory is Memory
