"""`stats`: the state of a memory in figures."""

from __future__ import annotations

from core.health.stats import gather
from core.recall import changes
from core.recall.page import Request
from core.store.workspace import Workspace
from scripts.cli import output
from scripts.cli.options import command


@command()
def stats(ws: Workspace) -> None:
    """Show counts, tiers, flags, search mode and hook failures."""
    found, digest = gather(ws), changes.digest_for(ws, Request())
    size = {"tokens": digest.tokens, "raw_tokens": digest.raw_tokens}
    line = f"Digest: about {digest.tokens:,} tokens, against {digest.raw_tokens:,} of raw history"
    line += ", which is a loss" * (digest.tokens > digest.raw_tokens)
    output.show({**found.as_json(), "digest": size}, [*found.lines(), line])
