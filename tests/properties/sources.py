"""A small sound source in each import format: its files, and which of them is named to import."""

import json
from pathlib import Path

TESTS = Path(__file__).parents[1]
SAMPLES = TESTS / "core/transfer/samples"


class Tables(dict):
    """The rows of a SQLite database."""


def rows(path, most):
    return [json.loads(line) for line in path.read_text("utf-8").splitlines()[:most]]


def folder(name, pattern):
    paths = sorted((SAMPLES / name).glob(pattern))
    texts = {path.relative_to(SAMPLES).as_posix(): path.read_text("utf-8") for path in paths}
    return {n: [json.loads(text)] if n.endswith(".json") else text for n, text in texts.items()}


def _export():
    header, *rest = rows(TESTS / "release/format1/export.jsonl", None)
    records = [row for row in rest if row["type"] == "record" and not row.get("revision")][::4]
    events = [row for row in rest if row["type"] == "event" and not row.get("shared")]
    return [header | {"records": len(records), "events": len(events)}, *records, *events]


_MADE = {"project": "shop", "created_at": "2025-03-09 10:00:00", "session_id": "s1"}
_ENGRAM = {
    "observations": [
        _MADE | {"id": 1, "type": "bugfix", "title": "TZ", "content": "Set TZ", "topic_key": "tz"},
        _MADE | {"id": 2, "content": "gone", "deleted_at": "2025-03-10 10:00:00"},
    ],
    "sessions": [
        {"id": "s1", "project": "shop", "summary": "Fixed CI", "started_at": "2025-03-09"}
    ],
}
_PROMPTS = [_MADE | {"id": 1, "content": "fix the build"}]
_SEEN = {"memory_session_id": "m1", "project": "shop", "created_at_epoch": 1_741_514_400_000}
_OBSERVED = [
    _SEEN
    | {"id": 1, "type": "decision", "title": "Queue", "narrative": "We chose SQS."}
    | {"facts": '["FIFO"]', "concepts": '["trade-off"]', "files_modified": '["src/queue.py"]'}
]
_SUMMARIES = [_SEEN | {"id": 1, "request": "Add a queue", "next_steps": "Load test"}]
_FACT = {
    "dataset": "shop", "canonical_key": "api::port", "subject": "api", "relation": "port",
    "ingestion_time": "2025-06-01T00:00:00+00:00", "importance": 1.0,
}  # fmt: skip
_ADR = "# {0}. Use {1}\n\nDate: 202{0}-03-09\n\n## Status\n\n{2}\n\n## Decision\n\nWe use {1}.\n"
_PAGE = (
    "# Shop\n\n## Commands\n\n```sh\nmake test\n```\n\n<!-- x -->\n## Gotchas\n\n- It is FIFO.\n"
)

#: By format, with a second word where one has several shapes. A file is text, rows or Tables.
SOURCES = {
    "jsonl": {
        "rows.jsonl": [
            {"ref": "a", "text": "It is 5 s.", "at": "2025-03-01", "key": "wait", "tags": ["x"]},
            {"ref": "b", "text": "It is 9 s.", "at": 1_750_000_000, "supersedes": ["a"]},
            {"text": "Hello.", "kind": "episode", "session": "s", "title": "T", "importance": 2},
        ]
    },
    "jsonl export": {"export.jsonl": _export()},
    "ctxmem": {"memory.jsonl": rows(SAMPLES / "ctxmem/memory.forked-supersede.jsonl", None)[-5:]},
    "server-memory": {"memory.jsonl": rows(SAMPLES / "server-memory/memory.jsonl", None)},
    "context-manager": {
        "context.db": Tables(
            entries=[
                {"project": "shop", "type": "decision", "title": "Queue", "body": "FIFO"}
                | {"tags": '["a"]', "pinned": 1, "importance": 5, "updated_at": "2025-03-09"}
            ]
        )
    },
    "claude-mem": {"claude-mem.db": Tables(observations=_OBSERVED, session_summaries=_SUMMARIES)},
    "claude-mem export": {
        "export.json": [{"observations": _OBSERVED, "sessions": [], "summaries": _SUMMARIES}]
    },
    "engram": {"engram.db": Tables(_ENGRAM, user_prompts=_PROMPTS)},
    "engram export": {"export.json": [_ENGRAM | {"prompts": _PROMPTS}]},
    "engram-python": {
        "facts.db": Tables(
            facts=[
                _FACT
                | {"id": 1, "object": "80", "event_time": "2020-01-01", "text": "It is 80"}
                | {"superseded_by": 2},
                _FACT | {"id": 2, "object": "443", "event_time": "2025-01-01", "text": "It is 443"},
            ],
            notes=[
                {"id": 1, "dataset": "shop", "kind": "gotcha", "text": "cold"}
                | {"created_at": "2025-01-01T00:00:00Z", "evicted_at": "2025-02-01T00:00:00Z"}
            ],
        )
    },
    "memorykit": folder("memorykit", "*/*/pkg*.md") | folder("memorykit", "*/*/pkg*/*.json"),
    "basic-memory": folder("basic-memory", "decisions/Default*.md"),
    "ctxpipe": {
        ".ai/memory/lessons-learned.md": "# Lessons\n\n### Spelling\n- **Rule:** Use US English.\n"
        "- **Category:** convention\n- **Date:** 2025-03-09\n",
        ".ai/memory/glossary.md": "# Glossary\n\n| Term | Definition |\n|---|---|\n"
        "| SKU | An item |\n",
        ".ai/memory/decisions/ADR-001-db.md": _ADR.format(1, "Postgres", "Accepted"),
        ".ai/memory/sessions/2025-03-09-cart.md": "# Cart\n\nWe added the cart.\n",
    },
    "cursor": {"ui.mdc": "---\ndescription: UI\nglobs: **/*.tsx,*.css\n---\nNo classes\n"},
    "claude-memory": {
        "memory/MEMORY.md": "# Memory\n\n- [Tests](tests.md) — no mocks\n",
        "memory/tests.md": "---\nname: tests\ndescription: No mocks\n"
        "metadata:\n  type: feedback\n---\nReal.\n",
    },
    "adr": {
        "adr/0001-mysql.md": _ADR.format(1, "MySQL", "Superseded by [2](0002-postgres.md)"),
        "adr/0002-postgres.md": _ADR.format(2, "Postgres", "Accepted\n\nSupersedes ADR-1"),
        "adr/0003-redis.md": "---\nstatus: proposed\ndate: 2025-03-09\n---\n# Redis\n\nCache.\n",
    },
    "memory-bank": {
        "memory-bank/projectbrief.md": "# Brief\n\nA shop for seeds.\n",
        "memory-bank/decisionLog.md": "# Decision Log\n\n[2025-03-09 10:00:00] - Use Postgres.\n",
    },
    "tasks": {"package.json": [{"packageManager": "pnpm@9", "scripts": {"test": "vitest run"}}]},
    "tasks make": {"Makefile": "test: build ## Run the tests\n\tpytest\n\nbuild:\n\tcc a.c\n"},
    "markdown": {"CLAUDE.md": _PAGE},
}
