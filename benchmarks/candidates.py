"""Precision and recall of candidate capture: `python -m benchmarks.candidates [--errors]`.

Each line of a file in prompts/ is "+" (holds a lasting statement) or "-", a space and a prompt,
with "\\n" for a line end. A model wrote and labelled them.
"""

from __future__ import annotations

import argparse
from dataclasses import dataclass
from pathlib import Path

from core.capture.statements import lasting
from core.text.typed import typed_text

PROMPTS = Path(__file__).parent / "prompts"


@dataclass(frozen=True)
class Score:
    prompts: int
    found: int
    missed: list[str]
    mistaken: list[str]

    @property
    def precision(self) -> float:
        return self.found / (self.found + len(self.mistaken))

    @property
    def recall(self) -> float:
        return self.found / (self.found + len(self.missed))


def score(path: Path) -> Score:
    lines = path.read_text(encoding="utf-8").splitlines()
    taken = {line for line in lines if lasting(typed_text(line[2:].replace("\\n", "\n")))}
    wanted = {line for line in lines if line.startswith("+")}
    return Score(len(lines), len(taken & wanted), sorted(wanted - taken), sorted(taken - wanted))


def main() -> None:
    parser = argparse.ArgumentParser(description="Score candidate capture on labelled prompts.")
    parser.add_argument("--errors", action="store_true", help="list the prompts it gets wrong")
    errors = parser.parse_args().errors
    for path in sorted(PROMPTS.glob("*.txt")):
        result = score(path)
        print(
            f"{path.stem}: {result.prompts} prompts, {result.found + len(result.missed)} lasting; "
            f"precision {result.precision:.3f}, recall {result.recall:.3f}"
        )
        for line in result.missed + result.mistaken if errors else ():
            print(f"  {line}")


if __name__ == "__main__":
    main()
