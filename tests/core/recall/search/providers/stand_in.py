"""Plays indexkit 0.6.7 or MemPalace 3.11.0, as its first argument says.

It keeps what was seen of the real ones: their arguments and output, MemPalace's skipping of short
texts and keeping of dropped bytes, and indexkit's skipping of files that a failed run had reached.
"""

import argparse
import json
import os
import re
import sys
import time
from pathlib import Path

SAME = {"deploy": "ship", "weekday": "tuesday", "database": "postgres", "relational": "postgres"}


def words(text):
    return {SAME.get(word, word) for word in re.findall(r"\w{4,}", text.lower())}


def nearest(texts, query, limit):
    asked = words(query)
    scored = [(len(asked & words(text)) / (len(asked) or 1), name) for name, text in texts.items()]
    return sorted(scored, reverse=True)[:limit]


def parse(arguments):
    parser = argparse.ArgumentParser()
    parser.add_argument("command")
    parser.add_argument("subject")
    parser.add_argument("--name", "--wing")
    parser.add_argument("--k", "--results", type=int)
    parser.add_argument("--json", "--apply", action="store_true", dest="flag")
    return parser.parse_args(arguments)


def read(path):
    return json.loads(path.read_text("utf-8")) if path.exists() else {}


def write(path, value):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(json.dumps(value), "utf-8")


def documents(folder):
    return {path.name: path.read_text("utf-8") for path in Path(folder).glob("*.md")}


def indexkit(asked, fault):
    folder = Path(os.environ["CONTEXT_KIT_DATA"], "indexes", asked.name)
    seen, index = read(folder / "meta.sqlite"), read(folder / "index.tvim")
    if asked.command == "query":
        hits = nearest(index, asked.subject, asked.k)
        print(json.dumps([{"path": n, "score": s, "snippet": index[n][:240]} for s, n in hits]))
        return
    files = documents(asked.subject)
    write(folder / "meta.sqlite", files)
    passages = [each for text in files.values() for each in text.split("\n# ")]
    if fault == "midway" or any(len(re.findall(r"\w+|\S", each)) > 510 for each in passages):
        sys.exit("error: ollama returned an error for model")
    write(folder / "index.tvim", {n: t for n, t in files.items() if n in index or n not in seen})


def mempalace(asked, fault):
    palace = Path(os.environ["MEMPALACE_PALACE_PATH"])
    index = read(palace / "chroma.sqlite3")
    if asked.command == "search":
        print(f'\n{"=" * 60}\n  Results for: "{asked.subject}"\n{"=" * 60}\n')
        for rank, (score, name) in enumerate(nearest(index, asked.subject, asked.k), 1):
            print(f"  [{rank}] backstory / general\n      Source: {name}")
            print(f"      Match:  cosine_sim={score:.3}  bm25=0.0\n")
            print(*(f"      {line}" for line in index[name].strip().split("\n")), sep="\n")
        return
    files = documents(asked.subject)
    if fault == "midway":
        sys.exit("AttributeError: no attribute 'enable_truncation'")
    if asked.command == "sync":
        write(palace / f"free-{time.time_ns()}", index)
        index = {name: text for name, text in index.items() if name in files or not asked.flag}
    else:
        least = read(Path(os.environ["MEMPALACE_CONFIG_DIR"], "config.json")).get("min_chunk_size")
        index |= {name: text for name, text in files.items() if len(text) >= (least or 50)}
    write(palace / "chroma.sqlite3", index)


def main(name, *arguments):
    with open(os.environ["STAND_IN_LOG"], "a", encoding="utf-8") as log:
        ours = {k: v for k, v in os.environ.items() if k.startswith(("MEMPAL", "CONTEXT_KIT"))}
        print(json.dumps({"arguments": arguments, "environment": ours}), file=log)
    fault, asked = os.environ.get("STAND_IN_FAULT", ""), parse(arguments)
    if fault == "hang":
        time.sleep(60)
    while fault == "flood":
        print("x" * 100_000)
    if fault.startswith("exit "):
        sys.exit(fault.removeprefix("exit "))
    if fault.startswith("print ") and asked.k:
        print(fault.removeprefix("print "))
    else:
        {"indexkit": indexkit, "mempalace": mempalace}[name](asked, fault)


if __name__ == "__main__":
    main(*sys.argv[1:])
