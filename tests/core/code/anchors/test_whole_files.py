import pytest

from core.model.drafts import Draft

SOURCE = "TIMEOUT = 45\n" + "".join(
    f"\n\ndef step_{n}(order):\n    return order.part_{n} + {n + 100}\n" for n in range(20)
)


@pytest.fixture
def stale_after(memory, project):
    (project / "steps.py").write_text(SOURCE, encoding="utf-8")
    id = memory.write(Draft("The bank needs 45 seconds", anchors=("steps.py",))).entry.id

    def change(text, name="steps.py"):
        (project / "steps.py").unlink()
        (project / name).write_text(text, encoding="utf-8")
        return bool(memory.show(id).entry.stale)

    return change


def test_a_small_edit_or_new_code_leaves_a_whole_file_fresh(stale_after):
    for n in range(20):
        assert not stale_after(SOURCE.replace(f"part_{n} + ", f"other_{n} * 2 - "))
    assert not stale_after(SOURCE + "\n\ndef more():\n    return 1\n")


def test_a_file_that_is_renamed_with_a_small_edit_stays_fresh(stale_after):
    assert not stale_after(SOURCE.replace("+ 103", "- 3"), "stages.py")


def test_small_edits_add_up(stale_after):
    assert stale_after(SOURCE.replace("return order.part_", "yield basket.item_"))


def test_losing_a_number_that_the_memory_quotes_is_no_small_edit(stale_after):
    assert stale_after(SOURCE.replace("= 45", "= 60"))


def test_a_short_file_may_grow_but_not_change(memory, project):
    (path := project / "limits.py").write_text("RETRIES = 3\nPAUSE = 5\n", encoding="utf-8")
    id = memory.write(Draft("The bank set these", anchors=("limits.py",))).entry.id
    path.write_text("RETRIES = 3\nPAUSE = 5\nDEBUG = False\n", encoding="utf-8")
    assert not memory.show(id).entry.stale
    path.write_text("RETRIES = 3\nPAUSE = 5 * 10\n", encoding="utf-8")
    assert memory.show(id).entry.stale
