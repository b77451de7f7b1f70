"""The local embedder. The real model is downloaded only with BACKSTORY_REQUIRE_MODEL=1."""

import os
import shutil

import pytest

from core.llm import download
from core.llm.embedder import missing_packages
from core.project.settings import Settings
from core.recall.search import prompt_matches

if not os.environ.get("BACKSTORY_REQUIRE_MODEL") and (lack := missing_packages()):
    pytest.skip(lack, allow_module_level=True)

MEMORIES = (
    "We picked PostgreSQL for persistence because it handles concurrent writers.",
    "Releases ship on Tuesday mornings, never before a weekend.",
    "Money is kept as integer cents to avoid rounding errors.",
    "ERR_4012 means that the upstream certificate has expired.",
    "ERR_4021 means that the upstream quota has been used up.",
)


@pytest.fixture(scope="module")
def downloaded(tmp_path_factory):
    if not os.environ.get("BACKSTORY_REQUIRE_MODEL"):
        pytest.skip("downloads a 23 MB model; set BACKSTORY_REQUIRE_MODEL=1")
    home = tmp_path_factory.mktemp("model")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("HF_HOME", str(home / "hub"))
        return download.ensure(Settings(), str(home))


@pytest.fixture
def model(downloaded, monkeypatch, home):
    monkeypatch.setenv("BACKSTORY_EMBEDDER", "local")
    monkeypatch.setenv("BACKSTORY_LOCAL_MODEL", downloaded)


@pytest.mark.parametrize(
    ("question", "answer"),
    [
        ("which database do we use?", 0),
        ("what day can I deploy?", 1),
        ("how should prices be represented?", 2),
        ("ERR_4012", 3),
        ("what is ERR_4021?", 4),
    ],
)
def test_the_real_model_finds_paraphrases_and_keeps_identifiers_apart(
    model, load, found, question, answer
):
    load(*MEMORIES)
    assert found(question)[0] == MEMORIES[answer]


@pytest.mark.parametrize(
    "question", ["who won the world cup?", "东京的天气怎么样", "\ud800 otters"]
)
def test_the_real_model_misses_an_unknown_subject(model, load, search, question):
    load(*MEMORIES, "缓存过期需要五分钟")
    answer = search(question)
    assert (answer.mode, answer.verdict) == ("hybrid", "MISS")


def test_setup_mends_a_damaged_model_and_embeds_the_project(downloaded, backstory, home, note):
    note(MEMORIES[0])
    folder = shutil.copytree(downloaded, home / "models" / os.path.basename(downloaded))
    (folder / "onnx" / "model_quantized.onnx").write_bytes(b"cut short")
    local = {"BACKSTORY_EMBEDDER": "local"}
    assert "embeddings setup" in backstory.json("search", "database", env=local)["degraded"]
    state = backstory.json("embeddings", "setup", env=local)
    assert (state["mode"], state["embedded"], state["pending"]) == ("hybrid", 1, 0)
    assert backstory.json("search", "which database?", env=local)["results"]


def test_a_model_that_is_not_downloaded_is_named_and_not_fetched(monkeypatch, home, note, search):
    monkeypatch.setenv("BACKSTORY_EMBEDDER", "local")
    note(MEMORIES[0])
    answer = search("postgres")
    assert (answer.mode, answer.verdict) == ("keyword", "HIT")
    assert "backstory embeddings setup" in answer.degraded
    assert not (home / "models").exists()


def test_a_named_folder_without_a_model_is_a_one_line_error(backstory, tmp_path):
    settings = {"BACKSTORY_EMBEDDER": "local", "BACKSTORY_LOCAL_MODEL": str(tmp_path)}
    assert "needs tokenizer.json" in backstory.error("embeddings", "setup", env=settings)


def test_a_hub_that_refuses_is_a_one_line_error(backstory, ollama):
    settings = {"BACKSTORY_EMBEDDER": "local", "HF_ENDPOINT": f"http://{ollama.host}"}
    assert "Could not download" in backstory.error("embeddings", "setup", env=settings)


def test_the_real_model_recalls_on_a_prompt_only_what_it_is_about(model, memory, note):
    for text in MEMORIES:
        note(text)

    memory.ws.is_warm = True

    def recalled(prompt):
        return [
            e.record.text for e in prompt_matches.PromptMatches(memory.ws, prompt).notes(set(), 3)
        ]

    assert recalled("Why did we choose Postgres for storing data?") == [MEMORIES[0]]
    assert recalled("Make the sidebar collapsible on small screens.") == []
