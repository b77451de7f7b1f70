import pytest

from core.health import configuring
from core.model.errors import BadInput


@pytest.fixture
def file(home):
    home.mkdir()
    return home / "config.toml"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_setting_one_value_keeps_the_rest_of_the_file(memory, file, encoding):
    file.write_text("# café\r\nbudget = 700  # small\r\n", encoding=encoding, newline="")
    configuring.configure(memory.ws, "capture", "off", "user")
    assert file.read_text(encoding="utf-8") == "# café\nbudget = 700  # small\ncapture = false\n"


def test_unset_takes_the_strongest_file_and_uncovers_the_next(memory):
    for layer, value in (("user", "100"), ("committed", "200"), (None, "300")):
        configuring.configure(memory.ws, "budget", value, layer)
    left = [configuring.configure(memory.ws, "budget", None).setting for _ in range(3)]
    assert [(each.value, each.source) for each in left] == [
        (200, "committed"), (100, "user"), (2000, "default"),
    ]  # fmt: skip


@pytest.mark.parametrize(
    ("name", "value", "layer", "named"),
    [
        ("budgit", "5", None, "budgit"),
        ("budgit", None, None, "budgit"),
        ("budget", "lots", None, "lots"),
        ("llm_model", "a\nb", None, "line breaks"),
        ("llm_model", "tiny", "committed", "personal"),
        ("reflect_with", "none", "committed", "earlier release"),
    ],
)
def test_unknown_setting_or_bad_value_is_named_and_nothing_is_made(
    memory, home, name, value, layer, named
):
    with pytest.raises(BadInput, match=named):
        configuring.configure(memory.ws, name, value, layer)
    assert not home.exists()


def test_mistyped_name_in_a_file_can_be_unset(memory, file):
    file.write_text("budgit = 5\n", encoding="utf-8")
    configuring.configure(memory.ws, "budgit", None)
    assert file.read_text(encoding="utf-8") == ""


def test_file_that_is_not_toml_is_left_alone(memory, file):
    file.write_text("budget = = 5", encoding="utf-8")
    with pytest.raises(BadInput, match="left alone"):
        configuring.configure(memory.ws, "budget", "900", "user")
    assert file.read_text(encoding="utf-8") == "budget = = 5"
