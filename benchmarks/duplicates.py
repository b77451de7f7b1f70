"""The duplicate check's precision and recall on model-labelled pairs, and what upkeep costs.

python -m benchmarks.duplicates [--mistakes] [--sizes 1000,100000]
"""

from __future__ import annotations

import argparse
import itertools
import random
import statistics
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from core.api import Memory
from core.health import configuring, doctor, stats
from core.model import ids, times
from core.model.drafts import Draft
from core.model.records import Kind, Origin, Provenance, Record
from core.notes.duplicates import Finder
from core.store.commit import commit
from core.upkeep import backups, eviction, sweep
from core.upkeep.purge import purging

PAIRS = Path(__file__).with_name("pairs")
_WRITES = 300
_SWEPT = 10_000


def labelled(name: str) -> list[list[str]]:
    lines = (PAIRS / f"{name}.txt").read_text(encoding="utf-8").splitlines()
    return [line.split(" | ") for line in lines if not line.startswith("#")]


@contextmanager
def scratch_memory(clock: Callable[[], int] = times.now) -> Iterator[Memory]:
    with (
        tempfile.TemporaryDirectory() as folder,
        Memory(folder, f"{folder}/home", clock=clock) as memory,
    ):
        configuring.configure(memory.ws, "embedder", "none", "user")
        yield memory


def quality(name: str, *, mistakes: bool) -> None:
    """Each pair is saved as a note is, and forgotten before the next."""
    seen: Counter[str] = Counter()
    flagged: Counter[str] = Counter()
    with scratch_memory() as memory:
        for label, stored, new in labelled(name):
            receipts = [memory.write(Draft(text)) for text in (stored, new)]
            is_flagged = bool(receipts[1].entry.duplicates)
            seen[label] += 1
            flagged[label] += is_flagged
            if mistakes and is_flagged == (label == "distinct"):
                print(f"  {label} | {stored} | {new}")
            eviction.prune(memory.ws, 0)
    right = flagged.total() - flagged["distinct"]
    counts = ", ".join(f"{label} {flagged[label]}/{count}" for label, count in seen.items())
    recall = right / (seen.total() - seen["distinct"])
    print(f"{name}: precision {right / flagged.total():.2f}, recall {recall:.2f} ({counts})")


def sentences(seed: int) -> Iterator[str]:
    """Notes over 20,000 made-up words whose frequencies follow Zipf's law, as real ones do."""
    syllables = [a + b for a in "bdfgklmnprstvz" for b in "aiou"]
    words = ["".join(parts) for parts in itertools.product(syllables, repeat=3)]
    random.Random(0).shuffle(words)
    weights = list(itertools.accumulate(1 / rank for rank in range(1, 20_001)))
    chance = random.Random(seed)
    while True:
        picked = chance.choices(words[:20_000], cum_weights=weights, k=chance.randint(3, 14))
        yield f"The {' '.join(picked)} is {chance.randint(1, 500)}s"


def fill(memory: Memory, size: int) -> None:
    now, who = times.now(), Provenance(Origin.IMPORT)
    texts = itertools.islice(sentences(1), size)
    commit(memory.ws, (Record(ids.new_id(), Kind.NOTE, text, now, now, who) for text in texts))


def cost(sizes: list[int]) -> None:
    """Median CPU time, with the sizes taking turns so that noise falls on all alike."""
    with ExitStack() as stack:
        stores = {size: stack.enter_context(scratch_memory()) for size in sizes}
        for size, memory in stores.items():
            fill(memory, size)
        took: dict[tuple[int, str], list[float]] = {}
        for turn, text in enumerate(itertools.islice(sentences(2), _WRITES)):
            for size, memory in stores.items():
                with _timed(took, size, "write"):
                    seq = memory.write(Draft(text)).entry.seq
                with _timed(took, size, "of which the check"):
                    Finder(memory.ws).alike(seq)
                if turn % 20 == 0:
                    with _timed(took, size, "stats"):
                        stats.gather(memory.ws)
        for size, memory in stores.items():
            if size <= _SWEPT:
                with _timed(took, size, "dedupe"):
                    sweep.dedupe(memory.ws)
            with _timed(took, size, "backup"):
                backups.back_up(memory.ws)
            with _timed(took, size, "purge"):
                purging.purge(memory.ws, memory.write(Draft("The phrase is zq7quokka9x")).entry.id)
            with _timed(took, size, "doctor"):
                doctor.examine(memory.ws)
            medians = [
                f"{n} {statistics.median(ms):,.1f}" for (s, n), ms in took.items() if s == size
            ]
            print(f"{size:,} records, ms: {', '.join(medians)}")


@contextmanager
def _timed(took: dict[tuple[int, str], list[float]], size: int, name: str) -> Iterator[None]:
    started = time.process_time()
    yield
    took.setdefault((size, name), []).append((time.process_time() - started) * 1000)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mistakes", action="store_true", help="list those on the tuning pairs")
    parser.add_argument("--sizes", default="1000,10000,100000")
    arguments = parser.parse_args()
    quality("tuning", mistakes=arguments.mistakes)
    if not arguments.mistakes:
        quality("unseen", mistakes=False)
        cost([int(size) for size in arguments.sizes.split(",")])


if __name__ == "__main__":
    main()
