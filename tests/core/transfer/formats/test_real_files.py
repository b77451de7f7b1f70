import pytest

from core.transfer import sources

KAFKA = "# 1. Use Kafka\n\n## Status\n\nAccepted\n\n## Decision\n\nWe use Kafka.\n"


def imported(memory, project, files, folder="docs/adr"):
    (project / folder).mkdir(parents=True, exist_ok=True)
    for name, text in files.items():
        (project / folder / name).write_text(text, encoding="utf-8")
    sources.import_path(memory.ws, project)
    return sorted((e.record for e in memory.entries() if e.is_current), key=lambda r: r.text)


@pytest.mark.parametrize(
    ("ending", "head"),
    [
        ("adoc", "= NATS\n\n== Status\n\nAccepted\n\nSupersedes link:0001-kafka.md[Kafka]\n"),
        ("adoc", "= NATS\n:toc:\n:status: accepted\n:supersedes: 1\n"),
        ("adoc", "= NATS\n\nStatus:: Accepted, supersedes <<0001-kafka.md#,the first>>\n"),
        ("adoc", "= NATS\n\n|===\nh|Status\n|Accepted\n\nh|Supersedes\n|ADR 1\n|===\n"),
        ("adoc", "= NATS\n:s: Accepted\n\n== Status\n\n// Draft\n{s}. Supersedes 1\n"),
        ("rst", "NATS\n####\n\nStatus\n******\n\nAccepted\n\nSupersedes :doc:`0001-kafka`\n"),
        ("rst", "====\nNATS\n====\n\n:Status: Accepted\n:Supersedes: `It <0001-kafka.md>`_\n"),
        ("rst", "NATS\n####\n\nStatus\n******\n\nFinal, supersedes `1`_\n\n.. Or\n   Rejected\n"),
    ],
)  # fmt: skip
def test_a_decision_in_asciidoc_or_rest_ends_the_markdown_one_that_it_supersedes(
    memory, project, ending, head
):
    heading = "== Decision" if ending == "adoc" else "Decision\n********"
    files = {"0001-kafka.md": KAFKA, f"0002-nats.{ending}": f"{head}\n{heading}\n\nWe use NATS.\n"}
    (record,) = imported(memory, project, files)
    assert (record.kind, record.title, record.text) == ("decision", "NATS", "We use NATS.")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("0002-x.adoc", "= X\n\n== Status\n\nSuperseded by xref:0001-kafka.adoc[Kafka]\n"),
        ("0002-x.adoc", "= X\n\n== Status\n\n[line-through]#Accepted# Rejected\n"),
        ("0002-x.adoc", "= X\n\nWARNING: Deprecated.\n\n== Decision\n\nWe poll.\n"),
        ("0002-x.rst", "X\n===\n\n:Status: Superseded by :doc:`ADR 1 <0001-kafka>`\n\nWe poll.\n"),
        ("0002-x.rst", "X\n===\n\n.. warning::\n\n   Superseded by ADR 1.\n\nWe poll.\n"),
        ("0002-x.rst", "Status\n======\n\n**Draft**\n\nDecision\n========\n\nWe poll.\n"),
        ("0002-x.md", ""),
        ("0002-x.md", "# 2. X\n\nDate: 2024-01-02\n\n## Status\n\n## Decision\n\n<!-- Say -->\n"),
        ("0002-x.md", "# 2. X\n\n## Status\n\nAccepted\n\n## Decision\n\nTODO\n"),
        ("0002-x.adoc", "= 2. X\n:toc:\n\n== Decision\n"),
    ],
)  # fmt: skip
def test_a_decision_that_is_unwritten_or_not_in_force_is_not_current(memory, project, name, text):
    found = imported(memory, project, {"0001-kafka.md": KAFKA, name: text})
    assert [record.text for record in found] == ["We use Kafka."]


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("0001-x.adoc", "= X\n\n== Decision\n\n[source,sh]\n----\n# Status: draft\nmake\n----\n"),
        ("0001-x.rst", "X\n===\n\nDecision\n---\n\n.. code:: sh\n\n   # Status: draft\n   make\n"),
    ],
)
def test_a_code_sample_in_a_decision_stays_code(memory, project, name, text):
    (record,) = imported(memory, project, {name: text})
    assert "# Status: draft" in record.text and "make" in record.text


@pytest.mark.parametrize(
    ("heading", "kind"),
    [
        ("Checks at the end of each task", "procedure"),
        ("Release checklist", "procedure"),
        ("What to do when a task is completed", "procedure"),
        ("Rules for every task", "constraint"),
        ("Common tasks", "note"),
        ("Session handling", "note"),
        ("Feature flags", "note"),
        ("Open tasks", "todo"),
        ("TODO", "todo"),
        ("Recent changes", "progress"),
    ],
)
def test_only_a_heading_that_names_work_in_hand_makes_a_passing_kind(
    memory, project, heading, kind
):
    files = {"notes.md": f"# {heading}\n- Run `make lint`.\n"}
    assert [r.kind for r in imported(memory, project, files, ".serena/memories")] == [kind]


def test_decisions_in_an_ai_memory_folder_keep_their_status(memory, project):
    old = "# Poll\n\n**Status:** Superseded by ADR-001\n\n## Decision\n\nWe poll.\n"
    found = imported(memory, project, {"001-kafka.md": KAFKA, "002-poll.md": old}, ".ai/memory/adr")
    assert [record.text for record in found] == ["We use Kafka."]
