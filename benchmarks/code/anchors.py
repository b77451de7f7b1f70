"""Do anchors follow refactorings, stay fresh through harmless edits, and flag real changes?

    python -m benchmarks.code.anchors FOLDER... [--steps 120] [--seed 1]

Each folder of source code is copied to a scratch repository, where notes cite random files and
symbols. After every edit, committed half the time, each note is checked twice: by the store that
has watched all along, and from its anchor alone, as on a teammate's fresh clone.
"""

from __future__ import annotations

import argparse
import random
import shutil
import subprocess
import tempfile
from collections import Counter
from pathlib import Path

from benchmarks.code import refactorings
from benchmarks.code.refactorings import Cited, DoesNotApply, Edit, Tree
from core.api import Memory
from core.model.drafts import Draft
from core.model.entries import Sighting
from core.model.records import Action
from core.store.rechecking import Examiner

NOTES = 12
OBSERVERS = ("watching", "fresh clone")
MEASURES = ("followed", "falsely stale", "flagged")
_GIT = ["git", "-c", "user.name=benchmark", "-c", "user.email=benchmark@example.invalid"]

#: How often each measure was true and false, by measure and observer.
Tally = Counter[tuple[str, str, bool]]


class Series:
    def __init__(self, root: Path, memory: Memory, seed: int) -> None:
        self.tree, self.memory = Tree(root, random.Random(seed)), memory
        self.tally: Tally = Counter()
        self.failures: list[str] = []

    def step(self) -> None:
        tree = self.tree
        while len(tree.cited) < NOTES:
            self._cite()
        group = tree.dice.choices(
            [refactorings.MOVES, refactorings.HARMLESS, refactorings.CHANGES], [2, 1, 1]
        )[0]
        while True:
            edit, target = tree.dice.choice(group), tree.dice.choice(tree.cited)
            before = {each.id: (each.path, each.symbol) for each in tree.cited}
            try:
                edit(tree, target)
                break
            except DoesNotApply:
                continue
        if tree.dice.random() < 0.5:
            _commit(tree.root)
        # Only notes that the edit could affect are counted: bystanders would flatter the rates.
        for each in list(tree.cited):
            moved = (each.path, each.symbol) != before[each.id]
            if moved or each is target:
                self._judge(edit, each, moved)

    def _judge(self, edit: Edit, cited: Cited, moved: bool) -> None:
        (watched,) = self.memory.show(cited.id).entry.sightings
        alone, _ = Examiner(str(self.tree.root), None, (), False).examine(
            watched.anchor, None, None
        )
        changed = edit in refactorings.CHANGES
        failed = False
        # Whether one edit is large enough to outdate a note on its whole file has no right answer.
        is_open = changed and cited.symbol is None and (self.tree.root / cited.path).exists()
        for observer, found in () if is_open else zip(OBSERVERS, (watched, alone), strict=True):
            for measure, outcome in _outcomes(found, cited, changed, moved).items():
                self.tally[measure, observer, outcome] += 1
                if outcome == (measure == "falsely stale"):
                    failed = True
                    self.failures.append(f"{edit.__name__}, {observer}, {measure}: {found}")
        if changed or failed:  # one failure is counted once, not at every later step
            self.tree.cited.remove(cited)
            self.memory.act(cited.id, Action.FORGET)

    def _cite(self) -> None:
        tree = self.tree
        path = tree.dice.choice(tree.uncited())
        names = sorted({each.name for each in tree.outline(path).definitions})
        if names:
            symbol = tree.dice.choice(names) if tree.dice.random() < 0.8 else None
            anchor = f"{path}::{symbol}" if symbol else path
            receipt = self.memory.write(Draft(f"Note {tree.new_name()}", anchors=(anchor,)))
            tree.cited.append(Cited(receipt.entry.id, path, symbol))


def run(folder: Path, steps: int, seed: int) -> Series:
    with tempfile.TemporaryDirectory() as scratch:
        root = Path(scratch, "project").resolve()
        shutil.copytree(folder, root, ignore=shutil.ignore_patterns(".*", "__pycache__"))
        subprocess.run([*_GIT, "init", "-q"], cwd=root, check=True)
        _commit(root)
        with Memory(str(root), str(Path(scratch, "data"))) as memory:
            series = Series(root, memory, seed)
            for _ in range(steps):
                series.step()
    return series


def _outcomes(found: Sighting, cited: Cited, changed: bool, moved: bool) -> dict[str, bool]:
    if changed:
        return {"flagged": found.stale}
    in_place = (found.condition, found.path, found.symbol) == ("fresh", cited.path, cited.symbol)
    return {"falsely stale": found.stale} | ({"followed": in_place} if moved else {})


def _commit(root: Path) -> None:
    for arguments in (["add", "-A"], ["commit", "-qm", "Step", "--allow-empty"]):
        subprocess.run([*_GIT, *arguments], cwd=root, check=True)


def _row(name: str, observer: str, tally: Tally) -> str:
    cells = []
    for measure in MEASURES:
        yes = tally[measure, observer, True]
        total = yes + tally[measure, observer, False]
        cells.append(f"{yes} of {total} ({yes / max(total, 1):.1%})")
    return "| " + " | ".join([name, observer, *cells]) + " |"


def main() -> None:
    parser = argparse.ArgumentParser(description=(__doc__ or "").partition("\n")[0])
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--steps", type=int, default=120, help="edits for each folder")
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    formatters = [command.split()[0] for command in refactorings.FORMATTERS.values()]
    print(f"Formatters found: {', '.join(filter(shutil.which, formatters)) or 'none'}\n")
    print(
        "| Code | Checked by | Followed | Falsely stale | Changes flagged |\n|---|---|--:|--:|--:|"
    )
    total: Tally = Counter()
    failures = []
    for folder in options.folders:
        series = run(folder, options.steps, options.seed)
        total += series.tally
        failures += series.failures
        print(_row(folder.name, OBSERVERS[0], series.tally), flush=True)
    print(*(_row("all", observer, total) for observer in OBSERVERS), "", *failures, sep="\n")


if __name__ == "__main__":
    main()
