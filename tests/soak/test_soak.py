"""Everything at once on two projects and personal memory, while writers are killed.

BACKSTORY_TEST_SOAK_SECONDS makes the run longer and BACKSTORY_TEST_SOAK_SEED varies it; `-s`
shows its counts. The seed fixes each actor's plan, and the machine decides how they interleave.
"""

import json
import os
import subprocess
import sys
import time
import traceback
from collections import Counter
from contextlib import suppress
from pathlib import Path
from threading import Event, Thread

import pytest

from core.health import doctor
from core.model import times
from core.model.drafts import Draft, guards_from
from core.project import location
from core.recall.search.answers import Query
from core.share import enabling
from core.share.scopes import linking
from core.store import failures, logs
from core.upkeep.backups import KEPT
from tests.core.upkeep.steps import files_holding
from tests.core.worker.steps import long_way, prepared_start, start, waiting
from tests.scratch import Command, git, make_repository
from tests.serving import paths_taken
from tests.soak import actors, sittings
from tests.soak.ledger import Ledger
from tests.soak.processes import survivors, working_in

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it reads processes from /proc")

SECONDS = float(os.environ.get("BACKSTORY_TEST_SOAK_SECONDS", "20"))
SEED = os.environ.get("BACKSTORY_TEST_SOAK_SEED", "1")
CAST = (
    *(actors.Agent, actors.Agent, actors.Host, sittings.Sitting, sittings.Eraser),
    *(actors.Person, actors.Janitor, actors.Browser, actors.Git, actors.Reaper),
)
#: A log is two files, each of which may pass its size by the lines being written.
LOG_BYTES = {logs.ACTIVITY: 2_020_000, logs.FAILURES: 220_000}
#: Beyond a copy of the store, which is what a purge's VACUUM puts there.
WAL_BYTES = 16_000_000
#: Less than the alarm that ends a worker, so that each must have finished by itself.
WORKER_SECONDS = 45


def test_nothing_acknowledged_is_lost_while_everything_runs_and_writers_are_killed(
    project, open_memory, home, tmp_path
):
    personal = Ledger("zp")
    folder, ledger = prepare(open_memory(project)), Ledger("zq", personal)
    git(project, "worktree", "add", "-q", side := tmp_path / "side")
    second, apart = make_repository(tmp_path / "depot"), Ledger("zr", personal)
    with open_memory(second) as memory:
        enabling.enable(memory.project)
        guard = guards_from([sittings.GUARDED], enforce=True)
        memory.write(Draft("Packages come from pnpm.", guards=guard, personal=True))
    with open_memory(handbook := make_repository(tmp_path / "handbook")) as memory:
        memory.write(Draft("A refund names its invoice.", share=True))
    for checkout in (project, second):
        with open_memory(checkout) as memory:
            linking.link(memory.ws, str(handbook))
    parts = [(role, project, ledger) for role in CAST]
    parts += [(sittings.Sitting, side, ledger), (sittings.Sitting, second, apart)]
    cast = [role(f"{role.__name__}{n}", SEED, *where) for n, (role, *where) in enumerate(parts)]
    began = time.monotonic()
    faults = run(cast, folder, ledger)
    print(f"\n{time.monotonic() - began:.0f} s, seed {SEED}")
    for each in (ledger, apart, personal):
        counts = {"appends": len(each.lines), "purges": len(each.purged), "said": len(each.said)}
        print(each.mark, dict(sorted((each.counts + Counter(counts)).items())), dict(each.peaks))
    assert not faults, "\n".join(faults)
    nothing_lingers(tmp_path)
    # Before anything is opened, which could tidy up.
    purged = [word for each in (ledger, personal) for _, word in each.purged]
    assert [(word, name) for word in purged for name in files_holding(home, word)] == []

    for checkout in (project, side):
        actors.commit_shared(checkout)
    for branch in (*actors.BRANCHES, "side"):
        git(project, "merge", "-q", "--no-edit", branch)
    memory = open_memory(project)
    holds(memory, ledger.writes)
    holds_every_appended_line(memory, ledger.lines)
    is_consistent(memory)
    stayed_bounded(folder, ledger.peaks)

    git(tmp_path, "clone", "-q", project, "teammate")
    # A forget that found the file on another branch stays private.
    for_the_team = [w for w in ledger.writes if w.shared and "forgotten" not in w.statuses]
    holds(open_memory(tmp_path / "teammate"), for_the_team)

    other = open_memory(second)
    is_consistent(other)
    holds(other, apart.writes + personal.writes)
    assert all(memory.show(id).entry.purged for id, _ in ledger.purged + personal.purged)
    for opened, each in ((memory, ledger), (other, apart)):
        heard_all_or_said_why(opened, each)
        opened.close()
        keeps_to_itself(opened.project.folder, each)
    keeps_to_itself(location.personal(str(home)).folder, personal)
    for checkout in (project, second):
        starts_as_prepared_and_writes_nothing(checkout)
    nothing_lingers(tmp_path)


def test_a_process_that_is_left_behind_is_noticed():
    leave_one = "import subprocess; print(subprocess.Popen(['sleep', '600']).pid, flush=True)"
    command = [sys.executable, "-I", "-c", leave_one]
    with subprocess.Popen(command, stdout=subprocess.PIPE, start_new_session=True) as parent:
        child = int(parent.stdout.readline())
    assert survivors(parent.pid, patience=0) == [child]
    assert survivors(parent.pid) == []


def prepare(memory):
    """Sharing on, three branches, and an activity log that is about to roll over."""
    project = Path(memory.project.root)
    (project / "cart.py").write_text("def total(items):\n    return sum(items)\n", "utf-8")
    enabling.enable(memory.project)
    memory.write(Draft("Prices are integer cents.", share=True))
    memory.close()
    git(project, "config", "gc.auto", "0")
    git(project, "config", "maintenance.auto", "false")
    git(project, "add", ".")
    git(project, "commit", "-q", "-m", "Share")
    for branch in actors.BRANCHES[1:]:
        git(project, "branch", branch)
    folder = Path(memory.project.folder)
    line = json.dumps({"at": times.now(), "what": "filler", "text": "x" * 950}) + "\n"
    for path in logs.files(str(folder), logs.ACTIVITY):
        Path(path).write_text(line * (999_900 // len(line)), "utf-8")
    return folder


def run(cast, folder, ledger):
    """Lets the cast work while the files are watched. Returns what went wrong."""
    faults, stop = [], Event()

    def work(actor):
        try:
            while not stop.is_set():
                actor.round()
                actor.rounds += 1
        except BaseException:
            faults.append(f"{actor.name}: {traceback.format_exc()}")
            stop.set()

    threads = [Thread(target=work, args=[actor]) for actor in cast]
    for thread in threads:
        thread.start()
    end = time.monotonic() + SECONDS
    try:
        while any(thread.is_alive() for thread in threads):
            if time.monotonic() > end and all(a.rounds >= a.least_rounds for a in cast):
                stop.set()
            ledger.peak("store", size(folder / "memory.db"))
            ledger.peak("WAL", size(folder / "memory.db-wal"))
            for name in LOG_BYTES:
                ledger.peak(name, size(*logs.files(str(folder), name)))
            time.sleep(0.1)
    finally:
        stop.set()
    return faults


def nothing_lingers(top):
    give_up = time.monotonic() + WORKER_SECONDS
    while (left := working_in(top)) and time.monotonic() < give_up:
        time.sleep(0.05)
    assert left == []


def starts_as_prepared_and_writes_nothing(project):
    """While the run lasts, the stores change too often for a prepared answer to be used."""
    store = Path(location.locate(str(project)).database)
    given, before = prepared_start(Command(project)), store.read_bytes()
    assert start(Command(project)) == (given, True)
    assert store.read_bytes() == before
    assert given == long_way(project)


def size(*paths):
    total = 0
    for path in paths:
        with suppress(FileNotFoundError):
            total += os.path.getsize(path)
    return total


def holds(memory, writes):
    assert writes
    for write in writes:
        entry = memory.show(write.id).entry
        assert (entry.record.text, entry.record.shared) == (write.text, write.shared)
        assert entry.status in write.statuses, write
    for write in [write for write in writes if write.statuses == {"current"}][::10]:
        found = memory.search(Query(write.text.split()[0], 1))
        assert found.hits[0].entry.id.startswith(write.id)


def holds_every_appended_line(memory, lines):
    assert lines
    texts = {entry.record.key: entry.record.text.splitlines() for entry in memory.entries()}
    assert [(key, line) for key, line in lines if texts[key].count(line) != 1] == []


def heard_all_or_said_why(memory, ledger):
    records = [entry.record for entry in memory.entries(include_all=True, limit=None)]
    kept = "\n".join(record.text for record in records)
    episodes = Counter(record.text for record in records if record.kind == "episode")
    assert [text for _, text in ledger.said if episodes[text] > 1] == []
    assert waiting(memory.project.root) == []
    missed = Counter(event for event, text in ledger.said if text not in kept)
    missed["before-command"] = len(ledger.let_through)
    paths = Counter(paths_taken(memory.project.root))
    print("hook runs", dict(paths), "missed", dict(+missed))
    assert missed <= Counter(failure.event for failure in failures.recent(memory.project))
    assert ledger.said and paths["warm"]


def keeps_to_itself(folder, ledger):
    for path in filter(Path.is_file, Path(folder).rglob("*")):
        assert ledger.strays(path.read_text("latin-1")) == [], path


def is_consistent(memory):
    """Doctor compares the file, the index, the cached states and the shared files."""
    checks = doctor.examine(memory.ws)
    assert {"store", "index", "sharing"} <= {check.name for check in checks}
    assert [c for c in checks if c.level == "problem" and c.name != "hooks"] == []
    # A hook may be starved until its deadline, and then it says so. None gives up on a lock.
    errors = [failure.error for failure in failures.recent(memory.project)]
    late = [error for error in errors if "at its deadline" in error]
    busy = [error for error in errors if "Another process" in error]
    print("hooks that gave up on the lock:", len(busy), "; that stopped themselves:", len(late))
    assert errors == late


def stayed_bounded(folder, peaks):
    assert peaks["WAL"] < WAL_BYTES + peaks["store"]
    assert all(peaks[name] < most for name, most in LOG_BYTES.items()), peaks
    assert size(folder / logs.ACTIVITY) < size(folder / f"{logs.ACTIVITY}.1")
    assert 0 < len(list(folder.glob("backups/*.db"))) <= 2 * KEPT
    assert len(list(folder.glob("backups/*.partial"))) <= 1
