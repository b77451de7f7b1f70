"""Decide which format a path is in, and find the places where other tools keep their memory."""

from __future__ import annotations

from pathlib import Path

from ..hosts.own_memory import own_memories
from ..model.errors import BadInput, quoted
from ..model.ids import is_id
from ..project.location import SHARED_FOLDER
from .formats import FORMATS
from .source import Format, Source

_CATCH_ALL = FORMATS["markdown"]
_OTHER_NAMES = {
    **dict.fromkeys(("backstory", "json", "ndjson"), "jsonl"),
    **dict.fromkeys(("md", "claude-md", "agents-md"), "markdown"),
    **dict.fromkeys(("mcp", "mcp-memory"), "server-memory"),
    "cursor-rules": "cursor",
    **dict.fromkeys(("auto-memory", "gemini-memory"), "claude-memory"),
}


def format_named(name: str) -> Format:
    spelled = "-".join(name.lower().replace("_", " ").replace(".", " ").split())
    if found := FORMATS.get(_OTHER_NAMES.get(spelled, spelled)):
        return found
    raise BadInput(f"{quoted(name)} is not an import format. Use one of {', '.join(FORMATS)}.")


def choose(source: Source, wanted: Format | None = None) -> list[tuple[Format, Source]]:
    """What to read for `source`. A project's folder stands for every known place inside it."""
    formats = [wanted] if wanted else list(FORMATS.values())
    is_project = (source.path / ".git").exists()
    found = places_in(source, formats, is_project=is_project) if source.is_folder else []
    if found and (wanted or is_project):
        return found
    _refuse_shared_files(source)
    detected = next((format_ for format_ in formats if format_.detect(source)), None)
    if wanted and not detected and not wanted.lenient:
        raise BadInput(
            f"{source.path.name} is not in the {wanted.name} format. Leave out --from to detect it."
        )
    if wanted:
        return [(wanted, source)]
    if found and detected in (None, _CATCH_ALL):
        return found
    if detected is _CATCH_ALL and is_project:
        raise BadInput(
            f"No other tool's memory was found in {source.path}. Name a file, or pass "
            "--from markdown to import every Markdown file there."
        )
    if detected is None and source.is_folder:
        raise BadInput(f"{source.path} holds nothing in a known format. Name a file in it.")
    if detected is None and source.columns:
        tables = quoted(", ".join(source.columns))
        raise BadInput(f"{source.path.name} is no known tool's database; its tables are {tables}.")
    if detected is None and not source.sample_items and not source.is_json:
        raise BadInput(
            f"{source.path.name} is not JSON, Markdown or a known tool's database. "
            'Turn it into JSON Lines, with a "text" in each row.'
        )
    # Our own format can say best what is wrong with a file that nothing recognises.
    return [(detected or FORMATS["jsonl"], source)]


def _refuse_shared_files(source: Source) -> None:
    """As plain Markdown they would lose their history, and every retired version would return."""
    if any(
        "format" in page.fields and is_id(str(page.fields.get("id") or page.fields.get("target")))
        for page in source.sample_pages
    ):
        raise BadInput(
            f"{source.path.name} holds Backstory's shared memory, which needs no import: "
            f"a project reads whatever is in its own {SHARED_FOLDER}/ folder."
        )


def places_in(
    folder: Source, formats: list[Format], *, is_project: bool
) -> list[tuple[Format, Source]]:
    found: dict[Path, tuple[Format, Source]] = {}
    top = folder.path.resolve()
    for format_ in formats:
        if format_.search and is_project:
            paths = format_.search(folder.path)
        else:
            local = (p for p in format_.places if not p.startswith("~/"))
            paths = [path for pattern in local for path in sorted(folder.path.glob(pattern))]
        for path in paths:
            # CLAUDE.md is often a link to AGENTS.md; a link out of the folder is not ours.
            real = path.resolve()
            is_taken = not found.keys().isdisjoint((real, *real.parents))
            if real.is_relative_to(top) and not is_taken and _holds(format_, path):
                found[real] = format_, folder.at(path)
                found[real][1].alongside = paths if is_project else None
    return list(found.values())


def places_of_user(root: str, main: str) -> list[tuple[Format, Source]]:
    """The hosts' memory of this checkout, and the stores in the user's home that may hold some."""
    found = [(FORMATS["claude-memory"], Path(each.folder)) for each in own_memories(root, main)]
    for format_ in FORMATS.values():
        found += ((format_, Path(p).expanduser()) for p in format_.places if p.startswith("~/"))
    return [(format_, Source(path)) for format_, path in found if _holds(format_, path)]


def _holds(format_: Format, path: Path) -> bool:
    try:
        return path.exists() and format_.detect(Source(path))
    except (BadInput, OSError):
        return False
