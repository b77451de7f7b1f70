"""Importing a path that a person names, and finding what else there is to import."""

from __future__ import annotations

import os
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from ..model.errors import BadInput, Unreadable, quoted
from ..store.workspace import Workspace
from . import archive, detection, following, importing, namesakes
from .archive import restore
from .formats import FORMATS
from .importing import Options
from .reports import Found, Progress, Report, silent
from .source import Format, Source, unreadable
from .storing import without_collection


@without_collection()
def import_path(
    ws: Workspace,
    path: str | os.PathLike[str],
    format_name: str | None = None,
    options: Options | None = None,
    *,
    encoding: str | None = None,
    data: bytes | None = None,
    progress: Progress = silent,
) -> Report:
    """Import a file or folder. `data` stands for the file's content."""
    options = options or Options()
    ws.follows_sources = False  # the changes are for this import to report
    wanted = detection.format_named(format_name) if format_name else None
    source = Source(Path(os.path.abspath(os.path.expanduser(path))), encoding, data)
    if data is None:
        _require_importable(ws, source.path)
    try:
        if source.is_empty:
            raise Unreadable("it is empty")
        if archive.detect(source):
            export = archive.read(source)
            return restore(ws, export, dry_run=options.dry_run, progress=progress)
        parts = detection.choose(source, wanted)
        with namesakes.kept_apart(ws, source, parts, options):
            return following.take(ws, parts, options, progress)
    except Unreadable as error:
        raise unreadable(source.path, error) from None


def discover(ws: Workspace) -> list[Found]:
    """Other tools' memory of this project that has not been imported yet. Writes nothing."""
    return [Found(each.name, str(source.path), n) for each, source, n in _tried(ws) if n]


def import_discovered(ws: Workspace, options: Options, progress: Progress = silent) -> Report:
    tried = list(_tried(ws))
    # One with nothing new may have lost a rule, or have ceased to be a copy of another.
    parts = [(format_, source) for format_, source, count in tried if count]
    parts += ((each, source) for each, source, count in tried if each.mirrored and not count)
    return following.take(ws, parts, replace(options, only_ours=True), progress)


def _tried(ws: Workspace) -> Iterator[tuple[Format, Source, int]]:
    """Each known place that can be read, and how much importing it would change."""
    ws.follows_sources = False
    project = ws.project
    places = detection.places_in(Source(Path(project.root)), [*FORMATS.values()], is_project=True)
    users = detection.places_of_user(project.root, project.main_root)
    # A host's memory folder may be, or link to, one in the repository.
    taken = {source.path.resolve() for _, source in users}
    places = [place for place in places if place[1].path.resolve() not in taken]
    trial = Options(dry_run=True, only_ours=True)
    for format_, source in places + users:
        try:
            report = importing.run(ws, [(format_, source.afresh())], trial, silent)
        except BadInput:
            continue  # nobody asked for this source; importing it by name tells what is wrong
        yield format_, source.afresh(), report.created + report.updated or report.events


def _require_importable(ws: Workspace, path: Path) -> None:
    if not path.exists():
        raise BadInput(f"There is no file or folder {quoted(path, 200)}. Check the path.")
    # Opening the live store as an ordinary file would drop this process's locks on it.
    store = ws.project.database
    if store and os.path.exists(store) and path.samefile(store):
        raise BadInput('That is this project\'s own store. Use "backstory export" to copy it.')
