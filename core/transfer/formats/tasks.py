"""How to build and test, by a contributing guide and by task files. Nothing in them is run."""

from __future__ import annotations

import json
import re
import tomllib
from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import yaml

from ...model.errors import Unreadable
from ...model.records import Kind
from ...text.sentences import shortened
from ..rows import Row
from ..source import MAX_PAGE_BYTES, Format, Source
from . import markup, sections
from .markdown import lasting_name

#: A command, and what it does or runs.
Task = tuple[str, str]

_GUIDE = re.compile(r"(?i)(?:contributing|contribute|develop(?:ment|ing)|hacking|building|testing)")
_GUIDE_ENDINGS = ("", ".md", ".markdown", ".txt", *markup.SUFFIXES)
_GUIDE_FOLDERS = (".", ".github", "docs", "doc")
_TOPIC = re.compile(
    r"(?i)\b(?:build|compil|test|lint|format|set ?up|setting up|develop|running|checks?\b|hacking"
    r"|prerequisites|getting started|environment)"
)
#: A library's manual has pages on testing and building too: those of its reader's own program.
_THEIR_PROGRAM = re.compile(
    r"(?i)\byour (?:own )?(?:[\w-]+ )?(?:app|application|program|project|site|plugin|extension)s?\b"
    r"|\b(?:testing|building|developing) (?:an? |your )?(?:[\w-]+ )?(?:app|application|plugin)s?\b"
    r"|\b(?:customer|user)s? of (?:the|this) (?:library|package)"
)
_OUR_PROJECT = re.compile(r"(?i)contribut|git clone|pull request|this repo|source tree|from source")
#: Installing a package by its name is how users get it.
_INSTALLING = re.compile(
    r"\b(?:(?:python3? -m |uv )?pip3?|npm|pnpm|yarn|bun|uv|poetry|cargo|go|composer) "
    r"(?:install|add|get|i|require)(?: -[gUD]| --[a-z-]*(?:dev|upgrade))* +[\w@'\"].*"
)
#: A README is mostly for users. These are its sections for those who work on the project.
_README_TOPIC = re.compile(r"(?i)\b(?:build|compil|test|develop|contribut|hacking)")
_TOOL = (
    r"(?:make|just|task|npm|npx|pnpm|yarn|bun|deno|uv|uvx|pip3?|poetry|hatch|pdm|tox|nox|pytest|ruff"
    r"|mypy|python3?|pre-commit|cargo|go|mvn|gradle|dotnet|cmake|ctest|meson|ninja|bazel|bundle|rake"
    r"|mix|composer|swift|flutter|docker|bash|sh|(?:\.\.?/|bin/|scripts?/)[\w./-]+)"
)
_COMMAND = re.compile(rf"(?m)(?:`|^(?: {{3,}}|\t|[ \t]*\$ )){_TOOL}[ `\n]")
_FENCED = re.compile(rf"(?m)^[ \t]*{_TOOL}(?: |$)")
_TESTING = re.compile(
    r"pytest|\b(?:tox|nox|ctest)\b|\b(?:run|make|just|npm|pnpm|yarn|cargo|go) test"
)
_EVERYDAY = (
    *("test", "tox", "check", "build", "lint", "style", "typecheck", "typing", "format", "fmt"),
    *("dev", "start", "run", "setup", "bootstrap", "install", "ci", "verify", "validate", "e2e"),
    "all",
)
_MOST_TASKS = 10
#: A guide must not take the whole digest.
_SECTION_IMPORTANCES = (4, 3, 2, 2, 2, 2)
_SHORT_SECTION, _LONGEST_SECTION, _LONGEST_REMARK = 400, 900, 70
_IMPORTANCE = 4
_MANAGERS = {"pnpm-lock.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun", "bun.lockb": "bun"}


def files_in(root: Path) -> list[Path]:
    """The project's guides and task files, each once however it is linked."""
    found = [
        path
        for folder in _GUIDE_FOLDERS
        if (root / folder).is_dir()
        for path in sorted((root / folder).iterdir())
        if _is_guide(path)
        or (folder == "." and (_is_readme(path) or path.name.lower() in _READERS))
    ]
    real = {path.resolve(): path for path in found if path.is_file()}
    return [path for where, path in real.items() if where.is_relative_to(root)]


def read(source: Source) -> Iterator[Row]:
    path = source.path
    name = lasting_name(path) or path.name
    row = Row(name, "", Kind.PROCEDURE, ref=name, part=True, source=f"tasks/{name}")
    row = replace(row, importance=_IMPORTANCE)
    with source.skipping(name):
        text = source.read(MAX_PAGE_BYTES)
        if reader := _READERS.get(path.name.lower()):
            try:
                listed = _listed(list(reader(text, path.parent)))
            except yaml.MarkedYAMLError as error:
                line = error.problem_mark.line + 1 if error.problem_mark else None
                raise Unreadable(f"it is not valid YAML ({error.problem})", line) from None
            except (ValueError, yaml.YAMLError, RecursionError) as error:
                cause = shortened(" ".join(str(error).split()), 80)
                raise Unreadable(f"it is not valid ({cause})") from None
            if listed:
                yield replace(row, text=listed, identity="tasks", title=f"Tasks in {name}")
            return
        found = _instructions(text, path).items()
        for (title, said), importance in zip(found, _SECTION_IMPORTANCES, strict=False):
            named = replace(row, identity=title, title=f"{title} ({name})")
            yield replace(named, text=said, importance=importance)


def _is_guide(path: Path) -> bool:
    return bool(_GUIDE.fullmatch(path.stem)) and path.suffix.lower() in _GUIDE_ENDINGS


def _is_readme(path: Path) -> bool:
    return path.stem.lower() == "readme" and path.suffix.lower() in _GUIDE_ENDINGS


def _instructions(text: str, path: Path) -> dict[str, str]:
    """By heading, the sections that give a command for working on the project."""
    if path.suffix.lower() not in (".md", ".markdown"):
        text = markup.as_markdown(text, path.suffix)
    is_readme, is_ours = _is_readme(path), _OUR_PROJECT.search(path.stem + text)
    if not (is_readme or is_ours) and _THEIR_PROGRAM.search(text):
        return {}
    found: dict[str, str] = {}
    parts = sections.split(text)
    name = sections.title_of(parts)
    for section in parts:
        said = _INSTALLING.sub("", section.text)
        fenced = "\n".join(said.split("```")[1::2])
        is_wanted = _COMMAND.search(said + "\n") or _FENCED.search(fenced)
        if is_readme:
            headings = " ".join(heading for heading in section.headings if heading != name)
            if not _README_TOPIC.search(headings) or _THEIR_PROGRAM.search(f"{headings} {said}"):
                continue
        elif is_ours and "`" in said:
            is_wanted = is_wanted or _TOPIC.search(section.heading)
        if is_wanted:
            found.setdefault(section.heading or "Contributing", _essence(section.text))

    def rank(title: str) -> tuple[bool, bool, bool]:
        return (
            "test" in title.lower(),
            bool(_TESTING.search(found[title])),
            bool(_TOPIC.search(title)),
        )

    return {title: found[title] for title in sorted(found, key=rank, reverse=True)}


def _essence(text: str) -> str:
    """A long section's paragraphs that hold code, with the lines that lead up to them."""
    blocks = re.split(r"\n\n+", text)
    if len(text) > _SHORT_SECTION:
        blocks = [
            b for b in blocks if "`" in b or b.endswith(":") or _FENCED.search(b) or "$ " in b
        ]
    return shortened("\n".join(filter(None, blocks)) or text, _LONGEST_SECTION)


def _listed(tasks: list[Task]) -> str:
    """The everyday ones, a plain `test` before its variants."""
    ranked: dict[str, tuple[int, int, str]] = {}
    for command, remark in tasks:
        words = re.split(r"[:_.-]", command.rpartition(" ")[2].lower())
        known = [word.removesuffix("s") for word in words if word.removesuffix("s") in _EVERYDAY]
        if known:
            remark = shortened(" ".join(remark.split()), _LONGEST_REMARK)
            line = f"- `{command}`: {remark}" if remark else f"- `{command}`"
            ranked.setdefault(command, (len(words), _EVERYDAY.index(known[0]), line))
    return "\n".join(line for *_, line in sorted(ranked.values())[:_MOST_TASKS])


def _table(value: Any, *keys: str) -> dict[str, Any]:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}


def _described(runner: str, table: dict[str, Any]) -> Iterator[Task]:
    for name, task in table.items():
        if isinstance(task, dict):
            keys = ("desc", "description", "help", "cmd", "command", "run", "cmds")
            task = next(filter(None, map(task.get, keys)), "")
        steps = task if isinstance(task, list) else [task]
        yield f"{runner} {name}", " && ".join(step for step in steps if isinstance(step, str))


def _recipes(runner: str, parameters: str) -> Callable[[str, Path], Iterator[Task]]:
    """A rule is described by a comment beside or above it, or else by its first line."""
    rule = re.compile(rf"@?([A-Za-z][\w.-]*){parameters}:(?![:=])(.*)")

    def tasks(text: str, _folder: Path) -> Iterator[Task]:
        lines = ["", *text.split("\n"), ""]
        for above, line, below in zip(lines, lines[1:], lines[2:], strict=False):
            if (found := rule.match(line)) and "=" not in found[2].partition("#")[0]:
                comment = found[2].partition("#")[2] or (above if above[:1] == "#" else "")
                first = below.strip().lstrip("@-") if below[:1].isspace() else ""
                # A line that is cut off, or full of variables, describes nothing.
                first = "" if "$" in first or first.endswith("\\") else first
                yield f"{runner} {found[1]}", comment.strip("# -=") or first

    return tasks


def _package(text: str, folder: Path) -> Iterator[Task]:
    package = json.loads(text)
    scripts = _table(package, "scripts")
    declared = str(package.get("packageManager") if scripts else "").partition("@")[0]
    locked = (manager for lock, manager in _MANAGERS.items() if (folder / lock).exists())
    manager = declared if declared in ("npm", *_MANAGERS.values()) else next(locked, "npm")
    return _described(f"{manager} run", scripts)


def _pyproject(text: str, _folder: Path) -> Iterator[Task]:
    tools = _table(tomllib.loads(text), "tool")
    yield from _described("poe", _table(tools, "poe", "tasks"))
    yield from _described("pdm run", _table(tools, "pdm", "scripts"))
    yield from _described("hatch run", _table(tools, "hatch", "envs", "default", "scripts"))
    yield from _described("pixi run", _table(tools, "pixi", "tasks"))


def _tox(text: str, _folder: Path) -> Iterator[Task]:
    for name, body in re.findall(r"(?m)^\[testenv(?::([\w-]+))?\](.*(?:\n(?!\[).*)*)", text):
        first = re.search(r"(?im)^commands *=\s*((?:[^\s{\\]+(?: +|$))*)", body)
        yield f"tox -e {name}" if name else "tox", first[1] if first else ""


def _nox(text: str, _folder: Path) -> Iterator[Task]:
    return ((f"nox -s {name}", "") for name in re.findall(r"(?m)^def ([a-z]\w*)\(\s*session", text))


def _in(
    runner: str, parse: Callable[[str], Any], key: str
) -> Callable[[str, Path], Iterator[Task]]:
    return lambda text, _: _described(runner, _table(parse(text), key))


_READERS: dict[str, Callable[[str, Path], Iterator[Task]]] = {
    **dict.fromkeys(("makefile", "gnumakefile"), _recipes("make", " *")),
    **dict.fromkeys(("justfile", ".justfile"), _recipes("just", r"(?: [^:]*)?")),
    **dict.fromkeys(("taskfile.yml", "taskfile.yaml"), _in("task", yaml.safe_load, "tasks")),
    **dict.fromkeys(("mise.toml", ".mise.toml"), _in("mise run", tomllib.loads, "tasks")),
    "package.json": _package,
    "deno.json": _in("deno task", json.loads, "tasks"),
    "composer.json": _in("composer run", json.loads, "scripts"),
    "pyproject.toml": _pyproject,
    "tox.ini": _tox,
    "noxfile.py": _nox,
}

FORMAT = Format("tasks", lambda source: source.path.name.lower() in _READERS, read, mirrored=True)
