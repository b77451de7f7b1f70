"""MemPalace 3.11, which makes its vectors with a model of its own."""

from __future__ import annotations

import json
import os
import re
from pathlib import Path

from ....project.files import write_atomically
from .provider import Found, Provider, Run

_WING = ("--wing", "backstory")
#: The person's own palace may be on a server or behind a daemon, where no purge would reach.
_THEIR_PALACE, _THEIR_MODEL = ("MEMPAL", "CHROMA_"), "MEMPALACE_EMBEDDING"
#: By default it skips any text under 50 characters, as many memories are.
_CONFIG = {"min_chunk_size": 1}
#: The command has no JSON. It indents a document's text by six, so none can pose as a heading.
_HIT = re.compile(
    r"^  \[\d+\] .*\n {6}Source: (.+)\n(?: {6}Also in: .*\n)?(?: {6}Match: +\w+_sim=(-?[\d.]+))?",
    re.MULTILINE,
)


class MemPalace(Provider):
    name = "mempalace"
    install = 'uv tool install mempalace --with "tokenizers<1"'

    def model(self) -> str:
        return " ".join(os.environ.get(_THEIR_MODEL + end, "") for end in ("_MODEL", "_API_MODEL"))

    def environment(self, folder: Path) -> dict[str, str]:
        kept = {
            name: value
            for name, value in os.environ.items()
            if name.startswith(_THEIR_MODEL) or not name.upper().startswith(_THEIR_PALACE)
        }
        return kept | {
            "MEMPALACE_PALACE_PATH": str(folder / "palace"),
            "MEMPALACE_CONFIG_DIR": str(folder),
            "ANONYMIZED_TELEMETRY": "False",
            **dict.fromkeys(("ORT_DISABLE_TELEMETRY", "HF_HUB_DISABLE_TELEMETRY"), "1"),
        }

    def add(self, run: Run, folder: Path, documents: Path) -> None:
        write_atomically(str(folder / "config.json"), json.dumps(_CONFIG), durable=False)
        run("mine", str(documents), *_WING)

    def drop(self, run: Run, folder: Path, documents: Path) -> None:
        run("sync", str(documents), *_WING, "--apply")

    def search(self, run: Run, text: str, limit: int) -> list[Found]:
        printed = run("search", text, "--results", str(limit))
        hits = _HIT.findall(printed)
        if not hits and "No results found" not in printed:
            raise ValueError("neither results nor their absence")
        return [Found(name, float(cosine) if cosine else None) for name, cosine in hits]


PROVIDER = MemPalace
