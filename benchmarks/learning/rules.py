"""Rules that are taught and later changed: `python -m benchmarks.learning.rules RULES.jsonl`.

Each history is played through the hooks. Then each rule's request is sent in a new session. The
rule is given if one injected item holds its current token and names what it is about. An outdated
one is given if another item does that with an outdated token.
"""

from __future__ import annotations

import argparse
import os
import re
import shutil
import tempfile
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.learning.agent import Agent
from benchmarks.learning.data import Row, rows


@dataclass(frozen=True)
class Asked:
    rule: Row
    given: str

    def _holding(self, token: str) -> set[str]:
        items = re.findall(r"(?m)^- \[.*(?:\n  .*)*", self.given)
        word = rf"(?<!\w){re.escape(token)}(?!\w)"
        return {i for i in items if re.search(word, i) and self.rule["about"] in i.lower()}

    @property
    def in_force(self) -> set[str]:
        return self._holding(self.rule["current"])

    @property
    def outdated(self) -> set[str]:
        return {
            item for old in self.rule["outdated"] for item in self._holding(old)
        } - self.in_force


def play(history: Row, folder: Path) -> Iterator[Asked]:
    agent = Agent(folder)
    for session in history["sessions"]:
        agent.start()
        for turn in session:
            (agent.prompt if turn["role"] == "user" else agent.reply)(turn["text"])
        agent.end()
    shutil.copytree(folder / "data", folder / "taught")
    for rule in history["rules"]:
        yield Asked(rule, f"{agent.start()}\n{agent.prompt(rule['request'])}")
        shutil.rmtree(folder / "data")  # so that no request is answered with the one before it
        shutil.copytree(folder / "taught", folder / "data")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", type=Path)
    parser.add_argument("--errors", action="store_true", help="list what it gets wrong")
    options = parser.parse_args()
    os.environ["BACKSTORY_EMBEDDER"] = "none"
    asked: list[Asked] = []
    for history in rows(options.rules):
        with tempfile.TemporaryDirectory() as folder:
            asked += play(history, Path(folder).resolve())
    for each in asked if options.errors else ():
        if each.outdated or not each.in_force:
            print(each.rule["rule"], "given" if each.in_force else "missed", *each.outdated)
    count, size = len(asked), sum(len(each.given) for each in asked)
    in_force = sum(bool(each.in_force) for each in asked) / count
    outdated = sum(bool(each.outdated) for each in asked) / count
    print(
        f"{count} requests: the rule in force {in_force:.0%}, an outdated one {outdated:.0%}, "
        f"{size / count:.0f} characters"
    )


if __name__ == "__main__":
    main()
