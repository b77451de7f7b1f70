"""A program written against a release keeps working: names are added, and none is removed."""

import click
import pytest

from tests.release import surface
from tests.release.answers import lost
from tests.release.scratch import scratch_project


@pytest.fixture(scope="module")
def found():
    with scratch_project() as project:
        return surface.surface(project)


def test_no_command_flag_field_tool_or_route_is_removed_or_renamed(found):
    gone = surface.lacking(surface.read(), found)
    assert not gone, "\n".join(["Scripts may use these. Keep them working:", *gone])


def test_whatever_is_new_is_in_the_snapshot(found):
    new = surface.lacking(found, surface.read())
    assert not new, "\n".join(['To promise these, run "python -m tests.release.surface":', *new])


def test_every_command_that_prints_a_result_is_run_for_its_fields():
    names = {name for name, each in surface.commands() if not isinstance(each, click.Group)}
    run = {name for name in names for line in surface.RUNS if f"{line} ".startswith(f"{name} ")}
    assert names - run == surface.NOT_RUN


def test_a_rename_is_a_loss_and_an_addition_is_not():
    kept = {"backstory note": {"--key=", "--pin"}, "tool memory_get": {"ids:array"}}
    changed = {"backstory note": {"--name=", "--pin", "--new"}}
    assert surface.lacking(kept, changed) == [
        "backstory note | --key=",
        "tool memory_get | ids:array",
    ]
    assert lost({"a": [{"b": 1}]}, {"a": [{"b": 1, "c": 2}], "d": 3}) == []
    assert lost({"a": [{"b": 1}], "d": 3}, {"a": [{"b": 2}]}) == [
        "/d is gone",
        "/a[]/b was 1 and is 2",
    ]
