"""A hook's work in SQLite, counted in its steps, must not grow with the sessions before it."""

from core.learn.capture import Capture
from core.model.records import Actor, Origin
from core.store import sessions, turns


def steps(db, query):
    counted = []
    db._connection.set_progress_handler(lambda: counted.append(1), 1)
    try:
        assert query()
    finally:
        db._connection.set_progress_handler(None, 0)
    return len(counted)


def test_finding_the_last_sessions_and_the_last_prompt_reads_no_more_after_many(
    open_memory, project
):
    costs = []
    for number, word in enumerate(a + b for a in ("lan", "mor", "tev", "qui") for b in "abcdefgh"):
        memory = open_memory(project, Actor(Origin.HOOK, "claude", f"s{number}"))
        Capture(memory.ws).prompt(f"From now on, never edit {word}.py by hand.")
        Capture(memory.ws).turn(None, f"Understood. Next I will test {word}.")
        if number in (7, 31):
            db, view = memory.ws.db, memory.ws.view
            queries = (
                lambda db=db: sessions.working(db, ["main"], 0, 3),
                lambda db=db, view=view: turns.prompts_in(db, view, "s7", 1),
            )
            costs.append([steps(db, query) for query in queries])
        memory.close()
    assert all(later <= early * 1.2 for early, later in zip(*costs, strict=True))
