"""Keep a source from replacing the rows of an unrelated one that has the same name.

Ids derive from a source's name and not its path, so that teammates agree on them. A newer copy of
a source still shares some rows with the old one, and an unrelated source shares none.
"""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace

from ..model.errors import BadInput, quoted
from ..store import meta
from ..store.workspace import Workspace
from . import followed, importing
from .following import Part
from .importing import Options
from .reports import silent
from .source import Source


@contextmanager
def kept_apart(
    ws: Workspace, source: Source, parts: Sequence[Part], options: Options
) -> Iterator[None]:
    """Import `source` inside this, which then remembers where it was."""
    name, located = source.path.name, followed.located(ws, "", source.path)
    key, place = f"imports/from/{name.casefold()}", located.within or located.path
    places = json.loads(meta.get(ws.db, key) or "[]")
    is_new = not (options.name or source.is_piped or place in places)
    if is_new and places and all(one.path != place for one in followed.load(ws).values()):
        afresh = [(format_, each.afresh()) for format_, each in parts]
        trial = importing.run(ws, afresh, replace(options, dry_run=True), silent)
        if trial.updated and not trial.unchanged:
            raise BadInput(
                f"This would replace rows that came from {quoted(places[-1], 200)}, which has the "
                "same name. Pass --name with a new name to keep both, or with "
                f"{quoted(name)} to replace them. Nothing was imported."
            )
    yield
    if is_new and not options.dry_run:
        with ws.write() as db:
            meta.put(db, key, json.dumps([*places, place]))
