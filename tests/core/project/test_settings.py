from contextlib import suppress
from pathlib import Path

import pytest

from core.model.errors import BadInput
from core.project import settings


@pytest.fixture
def load(memory):
    memory.ws.create_store()

    def with_layers(**layers):
        for layer, content in layers.items():
            path = Path(settings.layer_files(memory.project)[layer])
            path.parent.mkdir(exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return settings.load(memory.project)

    return with_layers


def test_each_layer_overrides_the_one_before(load, monkeypatch):
    assert load(user="budget = 100").settings.budget == 100
    assert load(committed="budget = 200").settings.budget == 200
    assert load(private="budget = 300").settings.budget == 300
    assert load(private="budget = 301").settings.budget == 301
    monkeypatch.setenv("BACKSTORY_BUDGET", "400")
    assert (load().settings.budget, load().sources["budget"]) == (400, "environment")


def test_unknown_setting_and_bad_value_are_named_and_the_rest_apply(load):
    loaded = load(user='budgte = 5\nreview = "always"\nshare = true')
    assert (loaded.settings.share, loaded.settings.review) == (True, "required")
    assert '"budgte"' in loaded.problems[0]
    assert "review must be one of optional, required" in loaded.problems[1]


def test_committed_file_cannot_choose_a_model_or_a_path(load):
    loaded = load(committed='local_model = "/elsewhere"')
    assert loaded.settings.local_model == settings.Settings().local_model
    assert "personal setting" in loaded.problems[0]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_file_saved_on_windows_reads_like_a_clean_one(load, encoding):
    loaded = load(committed='review = "Required"\r\n'.encode(encoding))
    assert (loaded.settings.review, loaded.problems) == ("required", ())


def test_broken_toml_is_named_with_its_line(load):
    (problem,) = load(user="share = true\nreview = required").problems
    assert "config.toml" in problem
    assert "line 2" in problem


def test_only_settings_that_the_first_release_knows_can_be_committed():
    """Its `check` fails on any other, and a teammate may still run it."""
    committable = set()
    for name, default in settings.Settings().as_dict().items():
        with suppress(BadInput):
            settings.checked(name, default, "committed")
            committable.add(name)
    assert committable == {
        *("review", "share", "budget", "subagent_budget", "capture"),
        *("recall_on_prompt", "recall_on_touch", "upkeep"),
    }


def protections(loaded):
    found = loaded.settings
    return found.capture, found.share, found.review, found.reflect_with


@pytest.mark.parametrize("layer", ["user", "committed", "private"])
@pytest.mark.parametrize("damage", ["syntax", "folder", "too large", "dangling link"])
def test_a_file_that_cannot_be_read_closes_everything_and_says_so(load, memory, layer, damage):
    load(**{"user": "share = true", layer: "capture = false\n<<<<<<< HEAD"})
    path = Path(settings.layer_files(memory.project)[layer])
    if damage != "syntax":
        path.unlink()
    if damage == "folder":
        path.mkdir()
    elif damage == "too large":
        path.write_bytes(b"#" * settings.LARGEST + b"\ncapture = false")
    elif damage == "dangling link":
        path.symlink_to("elsewhere.toml")
    loaded = load()
    assert protections(loaded) == (False, False, "required", "none")
    assert str(path) in loaded.closures[0]
    assert "nothing is captured" in loaded.problems[0]


@pytest.mark.parametrize(
    "written", ['capture = "nope"', "captrue = false", "Capture = false", "[x]\ncapture = false"]
)
def test_a_protective_setting_that_cannot_be_made_out_is_closed_alone(load, written):
    loaded = load(private=written)
    assert protections(loaded) == (False, False, "optional", "")
    assert loaded.closures[0].endswith("Until it is mended, capture is false.")


def test_a_bad_value_in_the_environment_closes_too(load, monkeypatch):
    monkeypatch.setenv("BACKSTORY_SHARE", "never")
    assert not load(user="share = true").settings.share


def test_a_fault_that_protects_nothing_closes_nothing(load):
    loaded = load(user='budget = "big"\ncolour = 1\nllm_model = "m"', committed='llm_model = "x"')
    assert (len(loaded.problems), loaded.closures, loaded.settings.llm_model) == (3, (), "m")


def test_a_stronger_layer_still_decides_over_a_broken_one(load):
    assert load(user="=", private="capture = true").settings.capture


def test_a_committed_file_cannot_record_someone_who_turned_capture_off(load):
    loaded = load(user="capture = false", committed="capture = true")
    assert (loaded.settings.capture, loaded.sources["capture"]) == (False, "user")
    assert load(private="capture = true").settings.capture
