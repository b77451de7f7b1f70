"""Formats that are made of Markdown files."""

import json
import shutil

import pytest

from core.model.errors import BadInput
from core.model.records import Kind
from core.transfer import sources
from tests.core.transfer.seen import counts, current, disputed, entry, statuses, true_on

INSTRUCTIONS = """\
# Shop

@AGENTS.md

## Commands
```sh
# not a heading
make test
```

<!-- a note to self -->

Gotchas
-------
- The café queue is FIFO.

<!-- backstory:begin -->
## Memory
Call memory_note.
<!-- backstory:end -->
"""


def test_an_instruction_file_gives_one_memory_a_section_without_our_own_block(memory, save):
    sources.import_path(memory.ws, save("CLAUDE.md", INSTRUCTIONS))
    assert {(e.record.title, e.record.kind.value, e.record.text) for e in memory.entries()} == {
        ("Commands", "procedure", "```sh\n# not a heading\nmake test\n```"),
        ("Gotchas", "gotcha", "- The café queue is FIFO."),
    }


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_an_instruction_file_saved_on_windows_reads_the_same(memory, save, encoding):
    sources.import_path(memory.ws, path := save("CLAUDE.md", INSTRUCTIONS))
    path.write_bytes(INSTRUCTIONS.replace("\n", "\r\n").encode(encoding))
    assert counts(sources.import_path(memory.ws, path))[:3] == (0, 0, 2)


def test_an_edited_or_renamed_section_is_a_new_version_and_a_removed_one_is_kept(memory, save):
    sources.import_path(
        memory.ws, save("AGENTS.md", "## A\nUse npm\n## B\nDeploy on Tuesday at noon\n## C\nOld")
    )
    edited = save("AGENTS.md", "## A\nOnly pnpm\n## Releases\nDeploy on Friday at noon\n")
    report = sources.import_path(memory.ws, edited)
    assert current(memory) == ["Deploy on Friday at noon", "Old", "Only pnpm"]
    assert "no longer" in report.warnings[0]
    assert counts(sources.import_path(memory.ws, edited)) == (0, 0, 2, 0)


def test_files_of_one_name_in_two_folders_of_a_repository_stay_apart(memory, project, save):
    for folder in ("api", "web"):
        sources.import_path(
            memory.ws, save(project / folder / "CLAUDE.md", f"## Test\nmake {folder}")
        )
    assert current(memory) == ["make api", "make web"]


def test_a_broken_file_is_named_and_the_rest_of_its_folder_is_imported(memory, save, tmp_path):
    save("notes/good.md", "Fine")
    save("notes/merge.md", "a\n<<<<<<< HEAD\nb\n=======\nc\n>>>>>>> x\n")
    (tmp_path / "notes/link.md").symlink_to(save("private.md", "Not meant"))
    report = sources.import_path(memory.ws, tmp_path / "notes")
    assert [skip.where for skip in report.skips] == ["link.md", "merge.md, line 2"]
    assert current(memory) == ["Fine"]


def test_a_cursor_rule_keeps_its_scope(memory, project, save):
    rule = "---\ndescription: UI: components\nglobs: **/*.tsx,*.css\n---\nNo classes"
    save(project / ".cursor/rules/ui.mdc", rule)
    assert sources.import_path(memory.ws, project / ".cursor/rules").formats == ["cursor"]
    record = entry(memory, "No classes").record
    assert (record.title, record.text) == (
        "UI: components",
        "No classes\n\nApplies to: **/*.tsx, *.css",
    )


@pytest.mark.parametrize("given", ["memory", "memory/MEMORY.md"])
def test_auto_memory_gives_its_facts_and_not_its_index(memory, save, tmp_path, given):
    save("memory/MEMORY.md", "# Memory\n\n- [Tests](tests.md) — no mocks\n")
    fact = "---\nname: tests\ndescription: No mocks\nmetadata:\n  type: feedback\n---\nReal ones."
    save("memory/tests.md", fact)
    assert sources.import_path(memory.ws, tmp_path / given).formats == ["claude-memory"]
    assert [(e.record.kind, e.record.title) for e in memory.entries()] == [
        (Kind.PREFERENCE, "No mocks")
    ]


NYGARD = "# {n}. Use {db}\n\nDate: {date}\n\n## Status\n\n{status}\n\n## Decision\n\nWe use {db}.\n"
MADR = (
    "---\nstatus: {status}\ndate: {date}\n---\n# Use {db}\n\n## Decision Outcome\n\nWe use {db}.\n"
)
LIST = "# Use {db}\n\n* Status: {status}\n* Date: {date}\n\n## Decision\n\nWe use {db}.\n"
BARS = (
    "# ADR-00{n}: {db}\n\n**Status:** {status} | **Date:** {date}\n\n## Decision\n\nWe use {db}.\n"
)
TABLE = "# {db}\n| | |\n|-|-|\n| Status | {status} |\n| Date | {date} |\n## Decision\nWe use {db}."
HEADING = "## ADR {n}\n## Status: {status}\nDate: {date}\n## Decision: We use {db}.\n"
FLAT = "## Decision: {db}\n\nStatus: {status}\nDate: {date}\n\nWe use {db}.\n"


def adr(save, n, db, status, style=NYGARD, date=None):
    text = style.format(n=n, db=db, status=status, date=date or f"202{n}-03-09")
    return save(f"docs/adr/000{n}-use-{db}.md", text).parent


@pytest.mark.parametrize("style", [NYGARD, MADR, LIST, BARS, TABLE, HEADING, FLAT], ids=range(7))
@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Superseded by [2. Use pg 16](0002-use-pg.md)", "Accepted"),
        ("superseded by ADR-0002 on 2022-03-09", "accepted"),
        ("Accepted", "Accepted, supersedes ADR-1"),
    ],
)
def test_an_adr_is_superseded_from_its_successors_date_in_every_style(
    memory, save, style, old, new
):
    adr(save, 1, "mysql", old, style)
    assert sources.import_path(memory.ws, adr(save, 2, "pg", new, style)).formats == ["adr"]
    assert statuses(memory) == {"We use mysql.": "superseded", "We use pg.": "current"}
    assert true_on(memory, "2021-12-31") == ["We use mysql."]


def test_an_adrs_status_decides_whether_it_is_current(memory, save):
    named = [
        "Proposed",
        "Rejected",
        "Deprecated",
        "Superseded by ADR-9",
        "Accepted, partially superseded by ADR-6",
    ]
    for n, status in enumerate([*named, "Accepted"], 1):
        folder = adr(save, n, f"db{n}", status)
    save(folder / "README.md", "# Index")
    save(folder / "adr-template.md", NYGARD)
    assert counts(sources.import_path(memory.ws, folder)) == (6, 0, 0, 2)
    assert list(statuses(memory).values()) == [
        "proposed",
        "rejected",
        "done",
        "done",
        "current",
        "current",
    ]


@pytest.mark.parametrize(
    ("status", "expected"),
    [
        ("- 2023-01-01: Proposed\n- 2023-02-01: Accepted", [1, 2, 3]),
        ("~~Accepted~~ **Deprecated**", [1, 2]),
        ("Status: Draft", [1, 2]),
        ("Accepted. Supersedes ADR-1, see also ADR-2", [2, 3]),
        ("Accepted. Supersedes part of [1](0001-use-db1.md)", [1, 2, 3]),
        ("Accepted\n\nSupersedes: [ADR-1] and 0002-use-db2.md", [3]),
    ],
)
def test_a_status_ends_only_what_it_names(memory, save, status, expected):
    for n, its_status in enumerate(["Accepted", "Accepted", status], 1):
        folder = adr(save, n, f"db{n}", its_status)
    sources.import_path(memory.ws, folder)
    assert current(memory) == [f"We use db{n}." for n in expected]


def test_an_adr_follows_its_status_through_later_imports(memory, save):
    for status, expected in [
        ("Proposed", "proposed"),
        ("Accepted", "current"),
        ("Rejected", "forgotten"),
    ]:
        sources.import_path(memory.ws, adr(save, 1, "pg", status, date="9 March 2021"))
        assert [e.status.value for e in memory.entries(include_all=True)] == [expected]


def test_an_adr_imported_alone_is_superseded_when_the_folder_follows(memory, save):
    folder = adr(save, 1, "mysql", "Accepted")
    sources.import_path(memory.ws, folder / "0001-use-mysql.md")
    sources.import_path(
        memory.ws, adr(save, 2, "pg", "Accepted\n\nSupersedes [1](0001-use-mysql.md)")
    )
    assert current(memory) == ["We use pg."]


def test_an_adr_opens_with_its_decision_and_keeps_the_rest(memory, save):
    text = "# Queue\n\n## Status\nAccepted\n\n## Context\nOrders race.\n\n## Decision\nUse FIFO.\n"
    sources.import_path(memory.ws, save("adr/0001-queue.md", text))
    assert current(memory) == ["Use FIFO.\n\n## Context\n\nOrders race."]


def test_ctxpipe_gives_lessons_terms_decisions_and_sessions(memory, project, save):
    folder = project / ".ai/memory"
    files = {
        "README.md": "# How to read this",
        "events/raw.md": "unconfirmed",
        "lessons-learned.md": "# Lessons learned\n\nKeep them short.\n\n## Format\n\n```md\n"
        "### <short title>\n```\n\n## Entries\n\n### Spelling\n- **Rule:** Use US English.\n"
        "- **Category:** convention\n- **Date:** 2029-03-09\n",
        "glossary.md": "# Glossary\n\n| Term | Definition |\n|--|--|\n| SKU | A product |\n| | |\n",
        "product-context.md": "# Product\n\n## Overview\n\n<!-- fill in -->\n",
        "decisions/ADR-001-pg.md": BARS.format(n=1, db="pg", status="Accepted", date="2029-01-01"),
        "sessions/2029-03-10-spike.md": "# Spike\n\nTried Kafka.",
    }
    for name, text in files.items():
        save(folder / name, text)
    assert sources.import_path(memory.ws, folder).formats == ["ctxpipe"]
    assert {e.record.text: e.record.kind.value for e in memory.entries(include_all=True)} == {
        "Use US English.": "preference",
        "SKU: A product": "reference",
        "We use pg.": "decision",
        "Tried Kafka.": "episode",
    }
    assert true_on(memory, "2029-03-09") == ["Use US English.", "We use pg."]


def test_basic_memory_keeps_categories_periods_and_relations(memory, samples):
    report = sources.import_path(memory.ws, samples / "basic-memory")
    assert (report.formats, counts(report)) == (["basic-memory"], (14, 0, 0, 0))
    ended = "In March 2025 the default request timeout was 60 seconds."
    assert ended not in current(memory)
    assert (true_on(memory, "2025-06-01"), true_on(memory, "2026-12-01")) == ([ended], [])
    assert entry(memory, "ZStandard").as_json()["anchors"] == ["httpx/_decoders.py"]
    assert "Retry policy depends on Default timeout" in current(memory)


def test_in_basic_memory_a_period_that_starts_as_another_ends_replaces_it(memory, save):
    note = (
        "---\ntitle: Cache\ntype: note\npermalink: cache\n---\n# Cache\nWhy we cache.\n"
        "- [decision] @effective[2026-06-10,2026-07-27) Redis\n"
        "- [decision] @effective[2026-07-27,) Memcached\n"
    )
    sources.import_path(memory.ws, save("Cache.md", note))
    assert statuses(memory) == {
        "Redis": "superseded",
        "Memcached": "current",
        "Why we cache.": "current",
    }


def test_memorykit_takes_review_from_its_events_and_not_from_the_record(memory, samples):
    report = sources.import_path(memory.ws, samples / "memorykit")
    assert (report.formats, counts(report), disputed(memory)) == (["memorykit"], (6, 0, 0, 0), [])
    superseded = [e.record.ref for e in memory.entries(include_all=True) if not e.is_current]
    assert sorted(superseded) == ["pkg", "timeout"]
    detail = memory.show(entry(memory, "60 seconds").id).as_json()
    assert (detail["valid_from"], detail["recorded_at"]) == (
        "2025-03-01T00:00:00Z",
        "2026-12-25T05:00:00Z",
    )
    assert [(event["action"], event["reason"]) for event in detail["events"]] == [
        ("accept", "reviewed")
    ]
    assert sources.import_path(memory.ws, samples / "memorykit").events == 0


@pytest.mark.parametrize(
    ("review", "freshness", "status"),
    [
        ("accepted", "revoked", "forgotten"),
        ("rejected", "current", "forgotten"),
        ("accepted", "superseded", "done"),
    ],
)
def test_what_memorykit_has_withdrawn_is_not_current(
    memory, samples, save, review, freshness, status
):
    states = samples / "memorykit/states/acme-app"
    shutil.rmtree(states / "timeout0")
    state = {"effective_review": review, "effective_freshness": freshness, "sequence": 2}
    save(states / "zstd/2.json", json.dumps(state | {"timestamp": "2027-01-01T00:00:00Z"}))
    sources.import_path(memory.ws, samples / "memorykit")
    assert entry(memory, "ZStandard").status == status
    assert entry(memory, "60 seconds").status == "proposed"


def test_a_repository_with_nothing_known_is_not_imported_wholesale(memory, project, save):
    save(project / "README.md", "# Shop\nA shop.")
    with pytest.raises(BadInput, match="--from markdown"):
        sources.import_path(memory.ws, project)


def test_a_number_that_two_adrs_took_names_neither(memory, save):
    save("adr/ADR-001-redis.md", "# Redis\n\nStatus: Superseded by ADR-2\n\nUse Redis.\n")
    save("adr/ADR-002-sqs.md", "# SQS\n\nStatus: Accepted\n\nUse SQS.\n")
    last = save("adr/ADR-002-tabs.md", "# Tabs\n\nStatus: Accepted\n\nUse tabs.\n")
    sources.import_path(memory.ws, last.parent)
    assert statuses(memory) == {"Use Redis.": "done", "Use SQS.": "current", "Use tabs.": "current"}


def test_a_no_break_space_after_a_period_does_not_hide_it(memory, save):
    note = "---\ntype: note\npermalink: a\n---\n-\xa0[rule] @effective:2029-03-09\xa0Use SQS\n"
    sources.import_path(memory.ws, save("a.md", note))
    assert (true_on(memory, "2029-03-08"), true_on(memory, "2029-03-10")) == ([], ["Use SQS"])


@pytest.mark.parametrize(
    "scope",
    [
        "globs: *.{ts,tsx},{a,b{c,d}}/**",
        'globs: "*.{ts,tsx}, {a,b{c,d}}/**"',
        "globs: [*.{ts,tsx}, {a,b{c,d}}/**]",
        'globs: ["*.{ts,tsx}", "{a,b{c,d}}/**"]',
        "paths:\n  - *.{ts,tsx}\n  - {a,b{c,d}}/**",
    ],
)
def test_a_glob_keeps_the_commas_between_its_braces(memory, save, scope):
    sources.import_path(memory.ws, save("ui.mdc", f"---\n{scope}\n---\nNo classes"))
    assert current(memory) == ["No classes\n\nApplies to: *.{ts,tsx}, {a,b{c,d}}/**"]


@pytest.mark.parametrize(
    ("lines", "facts"),
    [
        ("- depends-on: [[tax]]", ["cart depends on tax"]),
        ("- **Part of:** [[shop|the shop]]", ["cart Part of shop"]),
        ("- uses:: [[a]], [[b]] and [[c]]", ["cart uses a", "cart uses b", "cart uses c"]),
        ("- calls [[tax]] (once an order)", ["cart calls tax (once an order)"]),
        ("## Relations\n- [[a]]\n- is fed by [[b]]", ["cart is fed by b", "cart relates to a"]),
        ("- We once tried [[tax]]\n- See [[stock]] before you start", []),
    ],
)  # fmt: skip
def test_basic_memory_relations_are_facts_however_their_verb_is_written(memory, save, lines, facts):
    sources.import_path(
        memory.ws, save("cart.md", f"---\ntype: note\npermalink: c\n---\n{lines}\n")
    )
    assert sorted(e.record.text for e in memory.entries() if e.record.triple) == facts
    assert len(memory.entries()) == max(len(facts), 1)
