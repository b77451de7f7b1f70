import pytest

from core.model.errors import StoreBusy
from core.recall import given
from core.store import logs


def test_a_purge_waits_for_a_hook_that_has_looked_for_purges_and_not_yet_logged(
    memory, home, monkeypatch
):
    append = logs.append

    def append_as_a_purge_begins(*arguments):
        with pytest.raises(StoreBusy):
            given.note_purged(str(home), ["aaaaaaaa"], 0)
        return append(*arguments)

    line = {"at": 1, "session": "s1", "text": "- [aaaaaaaa] note: zebra"}
    with monkeypatch.context() as patch:
        patch.setattr(logs, "append", append_as_a_purge_begins)
        given.add(memory.project, line)
    given.note_purged(str(home), ["aaaaaaaa"], 0)
    given.add(memory.project, line)
    texts = [each["text"] for each in given.of_session(memory.project, "s1")]
    assert texts == [line["text"], "- [aaaaaaaa] [purged]"]
