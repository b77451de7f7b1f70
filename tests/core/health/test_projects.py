import shutil

from core.health import stores
from core.model.drafts import Draft
from tests.scratch import make_repository


def test_a_store_whose_folder_is_gone_or_cloned_afresh_is_not_offered(
    memory, open_memory, tmp_path
):
    def remembered(name):
        opened = open_memory(make_repository(tmp_path / name))
        opened.write(Draft("Something."))
        opened.close()
        return opened.project

    for name in ("gone", "depot"):
        shutil.rmtree(remembered(name).root)
    afresh = remembered("depot")
    [(store, root)] = stores.reachable(memory.ws).items()
    assert afresh.folder.endswith(store) and root == afresh.root
