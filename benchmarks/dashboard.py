"""How the dashboard's calls scale: `python -m benchmarks.dashboard [--keep DIR]`.

It serves a store of 10,000 records and one of 100,000 over loopback, calls them in turn, and
prints the median CPU time of each call. The activity log is all but empty: it is bounded, so a
full one adds the same time to both and flatters the ratio.
"""

from __future__ import annotations

import argparse
import http.client
import json
import os
import statistics
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from benchmarks.dashboard_store import WORDS, fill
from core.model import times
from dashboard import server
from dashboard.app import create_app
from dashboard.gate import ADDRESS, Gate
from dashboard.site import Site

SIZES = (10_000, 100_000)
MOST_RATIO, MOST_BYTES = 5, 200_000
_RUNS = 9
_THEN = times.day(times.now() - 180 * times.DAY)
#: Before everything, so that no walk can stop early.
_NEVER = "2001-01-01"
#: Each is measured under /api, and the size of its page is checked too.
READS = (
    "/stats",
    "/health",
    "/projects",
    "/learned",
    "/learned/rule?page=2",
    "/guards",
    "/memories",
    "/memories?page=20",
    "/memories?kind=gotcha&status=all",
    "/memories?status=disputed",
    f"/memories?tag={WORDS[1]}",
    "/memories?q={id}",
    f"/memories?as_of={_THEN}",
    f"/memories?as_of={_THEN}&kind=handoff",
    f"/memories?known_at={_THEN}",
    f"/memories?q={WORDS[0]}+{WORDS[30]}+{WORDS[900]}",
    f"/memories?q={WORDS[40]}+{WORDS[300]}&as_of={_THEN}",
    "/memories/{id}",
    "/timeline",
    "/timeline?q=absent",
    f"/timeline?known_at={_THEN}",
    f"/timeline?as_of={_NEVER}",
    "/graph",
    "/graph?page=5",
    "/graph?q=absent",
    f"/graph?as_of={_THEN}",
    f"/graph?as_of={_NEVER}",
    "/review",
    "/sessions",
    "/sessions/{session}",
    "/digest",
    "/digest?budget=8000",
    "/digest?why={id}",
)
WRITES = ("/memories", "/memories/{id}/pin")
_PAGES = {"/stats": "/health", "/learned": "/", "/projects": "/"}


class Client:
    def __init__(self, gate: Gate) -> None:
        self._gate = gate
        self._names = {
            "id": json.loads(self.call("/api/timeline"))["results"][0]["id"],
            "session": json.loads(self.call("/api/sessions"))["results"][0]["id"],
        }

    def call(self, path: str, body: dict[str, str] | None = None) -> bytes:
        path = path.format(**self._names) if "{" in path else path
        headers = {"Authorization": f"Bearer {self._gate.token}"}
        with closing(http.client.HTTPConnection(ADDRESS, self._gate.port)) as connection:
            if body is None:
                connection.request("GET", path, headers=headers)
            else:
                headers["Content-Type"] = "application/json"
                connection.request("POST", path, json.dumps(body), headers)
            response = connection.getresponse()
            if response.status != 200:
                raise SystemExit(f"{path} answered {response.status}: {response.read()[:300]!r}")
            return response.read()

    def timed(self, path: str, *, write: bool) -> tuple[float, int]:
        """Milliseconds of CPU in the server and this client, and the answer's bytes."""
        text = {"text": f"{WORDS[3]} {WORDS[50]} {os.urandom(8).hex()}"}
        body = (text if path == "/memories" else {}) if write else None
        started = time.process_time()
        answer = self.call("/api" + path, body)
        took = (time.process_time() - started) * 1000
        if path.endswith("/pin"):
            self.call("/api" + path.replace("/pin", "/unpin"), {})
        return took, len(answer)


@contextmanager
def serving(folder: Path, size: int) -> Iterator[Client]:
    root, home = folder / str(size) / "shop", folder / str(size) / "home"
    if not root.exists():
        print(f"Writing {size:,} records...", file=sys.stderr)
        fill(root, home, size)
    with server.listen(0) as listener:
        gate = Gate(listener.getsockname()[1])
        running = server.server_for(create_app(Site(str(root), str(home)), gate))
        thread = threading.Thread(target=running.run, args=[[listener]])
        thread.start()
        try:
            yield Client(gate)
        finally:
            running.should_exit = True
            thread.join()


def report(clients: list[Client]) -> bool:
    """Print a table, and tell whether every call met both targets."""
    print("| Call | ms at 10,000 | ms at 100,000 | Ratio | JSON, KB | Page, KB |")
    print("|---|--:|--:|--:|--:|--:|")
    met = True
    for path, write in [(path, False) for path in READS] + [(path, True) for path in WRITES]:
        runs = [[each.timed(path, write=write) for each in clients] for _ in range(_RUNS + 1)][1:]
        small, large = (statistics.median(run[which][0] for run in runs) for which in (0, 1))
        data = max(size for run in runs for _took, size in run)
        page = 0 if write else max(len(each.call(_PAGES.get(path, path))) for each in clients)
        met &= large <= MOST_RATIO * small and max(data, page) < MOST_BYTES
        print(
            f"| `{'POST ' if write else ''}/api{path}` | {small:.1f} | {large:.1f} "
            f"| {large / small:.1f} "
            f"| {data / 1000:.0f} | {f'{page / 1000:.0f}' if page else ''} |"
        )
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--keep", metavar="DIR", help="Keep the stores here, and reuse them.")
    kept = parser.parse_args().keep
    os.environ["BACKSTORY_EMBEDDER"] = "none"
    with ExitStack() as stack:
        folder = Path(kept or stack.enter_context(tempfile.TemporaryDirectory())).resolve()
        met = report([stack.enter_context(serving(folder, size)) for size in SIZES])
    print(f"\nAt most {MOST_RATIO} times as long, and under {MOST_BYTES // 1000} KB: {met}")
    sys.exit(not met)


if __name__ == "__main__":
    main()
