import json

from core.health.stats import gather
from core.model.records import Kind
from core.recall.search.answers import Query
from core.store import failures, logs
from tests.core.upkeep.steps import note


def test_project_without_a_store_has_zeros_and_gets_none(memory, home):
    stats = gather(memory.ws)
    assert (stats.records, stats.database, home.exists()) == (0, None, False)
    assert "nothing saved yet" in stats.lines()[0]


def test_counts_are_by_status_and_kind(memory):
    note(memory, "old", key="k")
    note(memory, "new", key="k", kind=Kind.DECISION, pin=True)
    memory.search(Query("unrelated"))
    shown = json.loads(json.dumps(gather(memory.ws).as_json()))
    assert (shown["by_status"], shown["by_kind"]) == (
        {"current": 1, "superseded": 1},
        {"decision": 1},
    )
    assert (shown["flags"]["pinned"], shown["search"]["mode"]) == (1, "keyword")
    assert (shown["activity"]["verdicts"], shown["bytes"] > 0) == ({"MISS": 1}, True)


def test_hook_runs_and_the_last_failure_are_shown_whatever_else_the_log_holds(memory, home):
    note(memory, "kept")
    for seconds in (0.01, 0.02, 0.9):
        failures.log_run(memory.project, "stop", "claude", "", seconds, {"ok": seconds < 0.5})
    logs.append(memory.project.folder, logs.ACTIVITY, {"what": "inject", "tokens": "many"})
    failures.log(str(home), memory.project.folder, "stop", OSError("disk on fire"))
    stats = gather(memory.ws)
    runs = stats.activity.hooks_by_event["stop"]
    assert (runs.runs, runs.failures, runs.median_ms, runs.p95_ms) == (3, 1, 20, 900)
    assert any(line.startswith("Hook failures: 1") and "on fire" in line for line in stats.lines())


def test_record_whose_code_changed_is_counted_as_stale(memory, open_memory, project):
    (project / "pay.py").write_text("LIMIT = 1\n", encoding="utf-8")
    note(memory, "The limit is low on purpose", anchors=("pay.py",))
    (project / "pay.py").write_text("LIMIT = 1000\n", encoding="utf-8")
    assert gather(open_memory(project).ws).flags["stale"] == 1
