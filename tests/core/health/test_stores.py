import shutil

import pytest

from core.health import stores
from core.model.errors import BadInput
from tests.core.upkeep.steps import note, texts
from tests.scratch import make_repository


@pytest.fixture
def old(memory):
    note(memory, "from the first clone")
    memory.close()
    (store,) = stores.listed(memory.project)
    return store


@pytest.mark.parametrize("by", ["name", "root"])
def test_fresh_clone_is_linked_to_its_old_memory(old, project, open_memory, by):
    shutil.rmtree(project)
    clone = open_memory(make_repository(project))
    assert texts(clone) == []
    assert stores.link(clone.ws, getattr(old, by)).is_this
    assert texts(open_memory(project)) == ["from the first clone"]


def test_store_in_use_is_taken_only_by_force_and_is_never_shared(
    old, project, open_memory, tmp_path
):
    other = make_repository(tmp_path / "other")
    with pytest.raises(BadInput, match="still the memory of"):
        stores.link(open_memory(other).ws, old.name)
    stores.link(open_memory(other).ws, old.name, force=True)
    assert (texts(open_memory(other)), texts(open_memory(project))) == (
        ["from the first clone"],
        [],
    )


def test_project_with_records_of_its_own_needs_force_and_keeps_its_store(
    old, project, open_memory, tmp_path
):
    shutil.rmtree(project)
    clone = open_memory(make_repository(tmp_path / "clone"))
    note(clone, "my own")
    with pytest.raises(BadInput, match="memory of its own"):
        stores.link(clone.ws, "shop")
    stores.link(clone.ws, "shop", force=True)
    assert (texts(clone), len(stores.listed(clone.project))) == (["from the first clone"], 2)


@pytest.mark.parametrize("wanted", ["", "../user", "proj_nothing"])
def test_name_that_is_no_store_is_refused(old, memory, wanted):
    with pytest.raises(BadInput, match="No store matches"):
        stores.link(memory.ws, wanted)
