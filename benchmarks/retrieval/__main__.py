"""Prints the tables of docs/benchmarks.md, which also describes the data folder."""

from __future__ import annotations

import argparse
import os
import tempfile
from collections.abc import Iterable
from contextlib import closing
from pathlib import Path

from benchmarks.retrieval import prompts, providers, searches
from benchmarks.retrieval.data import Data

_SETS = ("locomo", "faq", "bugs", "peps")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.retrieval", description=__doc__)
    parser.add_argument("data", type=Path, help="the folder of *.docs.jsonl and *.queries.jsonl")
    parser.add_argument("--embedder", choices=("local", "ollama", "none"), default="local")
    parser.add_argument("--keep", type=Path, help="a folder to keep stores and vectors in")
    parser.add_argument("--provider", help="only measure this recall provider, on the FAQ set")
    arguments = parser.parse_args()
    for name in (f"{each}.{part}.jsonl" for each in _SETS for part in ("docs", "queries")):
        if not (arguments.data / name).is_file():
            parser.error(f"{arguments.data} has no {name}")
    os.environ["BACKSTORY_EMBEDDER"] = arguments.embedder
    os.environ["BACKSTORY_RECALL_PROVIDER"] = arguments.provider or "none"
    os.environ["BACKSTORY_PROVIDER_SECONDS"] = "120"
    vectors = arguments.embedder != "none"
    modes = ["keyword", "semantic", "hybrid"] if vectors else ["keyword"]
    with (
        tempfile.TemporaryDirectory() as scratch,
        closing(Data(arguments.data, arguments.keep or Path(scratch), vectors=vectors)) as data,
    ):
        if arguments.provider:
            _print_table(providers.gains(data, [mode for mode in modes if mode != "semantic"]))
            return
        _print_table(searches.ranking(data, modes))
        _print_table(searches.verdicts(data, modes))
        _print_table(prompts.injections(data))


def _print_table(rows: Iterable[list[str]]) -> None:
    for number, row in enumerate(rows):
        print(f"| {' | '.join(row)} |", flush=True)
        if number == 0:
            print("|---" + "|--:" * (len(row) - 1) + "|")
    print()


if __name__ == "__main__":
    main()
