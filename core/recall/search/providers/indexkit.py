"""indexkit 0.6, which has its vectors made by Ollama."""

from __future__ import annotations

import json
import os
from pathlib import Path

from ....llm.ollama import Ollama
from ....text import passages
from .provider import Found, Provider, Run

_INDEX = ("--name", "backstory")
#: Its own passages can be over the 512 tokens of a small model, and one such fails the whole run.
_PASSAGE = 500


class Indexkit(Provider):
    name = "indexkit"
    install = "uv tool install indexkit"

    def document(self, text: str) -> str:
        """It starts a passage at each heading."""
        return "".join(f"# {piece}\n" for piece in passages.pieces(text, _PASSAGE))

    def model(self) -> str:
        return os.environ.get("CONTEXT_KIT_EMBED_MODEL") or self.settings.ollama_model

    def environment(self, folder: Path) -> dict[str, str]:
        host = os.environ.get("CONTEXT_KIT_OLLAMA_HOST") or Ollama(str(folder), self.model()).url
        return {
            **os.environ,
            "CONTEXT_KIT_DATA": str(folder),
            "CONTEXT_KIT_EMBED_MODEL": self.model(),
            "CONTEXT_KIT_OLLAMA_HOST": host,
            # Memories must not travel through a proxy set for other traffic.
            **dict.fromkeys(("NO_PROXY", "no_proxy"), "*"),
        }

    def add(self, run: Run, folder: Path, documents: Path) -> None:
        run("index", str(documents), *_INDEX)

    drop = add

    def search(self, run: Run, text: str, limit: int) -> list[Found]:
        hits = json.loads(run("query", text, *_INDEX, "--k", str(limit), "--json"))
        if not isinstance(hits, list):
            raise TypeError("not a list")
        return [Found(Path(hit["path"]).name, float(hit["score"])) for hit in hits]


PROVIDER = Indexkit
