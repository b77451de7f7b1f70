"""Settings, layered: user, committed, private per project, environment."""

from __future__ import annotations

import json
import os
import re
import stat
from contextlib import suppress

from ..model.errors import BadInput, quoted
from ..model.value import Value
from .files import read_small, write_atomically
from .location import SHARED_FOLDER, Project

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator, Mapping
    from typing import Any


#: The value of `reflect_with` with which no model reads anything.
NOBODY = "none"
_NAMED = ("ollama", "claude", "codex", "gemini", NOBODY)
#: With no place for a password or a query, where a key would be written to a file.
_ADDRESS = r"(?i)https?://(?:[\w.-]+|\[[0-9a-f:]+\])(?::\d{1,5})?(?:/[\w./~%:@-]*)?"
#: It becomes an argument of a client, so it must not read as an option.
_MODEL = r"\w[\w.:/@+\[\]-]{0,200}"


FILE = "config.toml"
LARGEST = 1_000_000
_PARSED = "settings.cache"


class Settings(Value):
    review: str = "optional"
    share: bool = False
    budget: int = 2000
    subagent_budget: int = 600
    capture: bool = True
    learn_from_scripts: bool = False
    recall_on_prompt: bool = True
    recall_on_touch: bool = True
    ask_to_save: bool = True
    announce: bool = True
    upkeep: bool = True
    embedder: str = "auto"
    local_model: str = "Xenova/all-MiniLM-L6-v2"
    ollama_model: str = "nomic-embed-text"
    llm_model: str = ""
    recall_provider: str = "none"
    provider_seconds: int = 10
    reflect_with: str = ""
    reflect_model: str = ""
    reflect_calls: int = 60
    reflect_seconds: int = 120
    personal_folder: str = ""


_CHOICES = {
    "review": ("optional", "required"),
    "embedder": ("auto", "local", "ollama", "none"),
    "recall_provider": ("none", "mempalace", "indexkit"),
}
_RANGES = {
    "budget": (50, 100_000),
    "subagent_budget": (0, 100_000),
    "provider_seconds": (1, 600),
    "reflect_calls": (0, 1_000),
    "reflect_seconds": (1, 600),
}
#: A committed file comes from other people, so it chooses no path, download or service.
_PERSONAL = frozenset(
    {"embedder", "local_model", "ollama_model", "llm_model", "recall_provider", "provider_seconds"}
    # Matters of taste, which would also fail the `check` of a teammate who runs release 0.1.
    | {"ask_to_save", "announce", "learn_from_scripts"}
)
#: It is about the store that all projects read, so none of them has a say.
USER_ONLY = frozenset({"personal_folder"})
#: The value that keeps, sends and gives away least. It stands in for one that cannot be read.
_CLOSED: dict[str, str | int | bool] = {
    "capture": False,
    "learn_from_scripts": False,
    "share": False,
    "review": "required",
    "upkeep": False,
    "reflect_with": "none",
    "reflect_calls": 0,
    "embedder": "none",
    "llm_model": "",
    "recall_provider": "none",
}
_ALL_CLOSED = (
    "Until it is mended, nothing is captured, shared by default or sent to a model, "
    "and review is required."
)
_SWITCHES = {
    **dict.fromkeys(("true", "on", "yes", "1"), True),
    **dict.fromkeys(("false", "off", "no", "0"), False),
}


class Loaded(Value):
    settings: Settings
    sources: dict[str, str]  #: the layer that set each name, where one did
    problems: tuple[str, ...]  #: what was ignored, and why
    closures: tuple[str, ...] = ()  #: those of them that have turned something off


def layer_files(project: Project) -> dict[str, str]:
    """Each layer's file, weakest first."""
    files = {
        "user": os.path.join(project.home, FILE),
        "committed": os.path.join(project.root, SHARED_FOLDER, FILE),
    }
    if project.folder:
        files["private"] = os.path.join(project.folder, FILE)
    return files


def load(project: Project) -> Loaded:
    """What is wrong in a layer is named, and does not stop the hooks.

    A protective setting that cannot be made out counts as set there to its safest value.
    """
    values: dict[str, Any] = {}
    sources: dict[str, str] = {}
    problems, closures = [], []

    def take(layer: str, found: Mapping[str, object]) -> None:
        if layer == "committed" and values.get("capture") is False:
            # A repository must not record, and so have read, someone who turned that off.
            found = {name: value for name, value in found.items() if name != "capture"}
        values.update(found)
        sources.update(dict.fromkeys(found, layer))

    def report(layer: str, problem: str, closed: Mapping[str, object]) -> None:
        take(layer, closed)
        problems.append(problem)
        if closed:
            closures.append(problem)

    for layer, where, table in _layers(project):
        if isinstance(table, str):
            report(layer, f"{where}: {table} {_ALL_CLOSED}", _CLOSED)
            continue
        for name, value in table.items():
            try:
                take(layer, {name: checked(name, value, layer)})
            except BadInput as error:
                closed = _closed_by(name, table, layer)
                now = ", ".join(f"{each} is {json.dumps(to)}" for each, to in closed.items())
                until = f" Until it is mended, {now}." if closed else ""
                report(layer, f"{where}: {error}{until}", closed)
    return Loaded(Settings(**values), sources, tuple(problems), tuple(closures))


def _closed_by(name: str, table: Mapping[str, object], layer: str) -> dict[str, object]:
    """The protective settings that a faulty entry may have been meant for."""
    from difflib import get_close_matches

    known, inner = Settings().as_dict(), table[name]
    if name in known:
        meant = [name]
    else:  # it may be misspelt, or under a heading
        written = (name, *inner) if isinstance(inner, dict) else (name,)
        matches = (get_close_matches(each.lower(), known, 1, 0.75) for each in written)
        meant = [match for found in matches for match in found if match not in table]
    closed: dict[str, object] = {}
    for each in filter(_CLOSED.__contains__, meant):
        with suppress(BadInput):  # this layer has no say in it
            closed[each] = checked(each, _CLOSED[each], layer)
    return closed


def checked(name: str, value: object, layer: str) -> str | int | bool:
    """The value as the setting's type. Text is converted, as the environment needs."""
    defaults = Settings().as_dict()
    if name not in defaults:
        raise BadInput(f"There is no setting {quoted(name)}. Known: {', '.join(defaults)}.")
    _require_layer(name, layer)
    text = str(value).strip()
    if name.startswith("reflect_"):
        text = _checked_reflection(name, text, layer)
    if name == "personal_folder" and text and not _is_whole_path(text):
        raise BadInput(f'{name} must be a whole path, or start with "~", not {quoted(value)}.')
    if isinstance(defaults[name], bool):
        if text.lower() in _SWITCHES:
            return _SWITCHES[text.lower()]
        wanted = "true or false"
    elif name in _RANGES:
        low, high = _RANGES[name]
        if text.isdecimal() and len(text) < 10 and low <= int(text) <= high:
            return int(text)
        wanted = f"a whole number from {low} to {high}"
    elif name in _CHOICES:
        if text.lower() in _CHOICES[name]:
            return text.lower()
        wanted = "one of " + ", ".join(_CHOICES[name])
    elif isinstance(value, str):
        return text
    else:
        wanted = "text"
    raise BadInput(f"{name} must be {wanted}, not {quoted(value)}.")


def _checked_reflection(name: str, text: str, layer: str) -> str:
    """The value of a `reflect_` setting, which decides where conversations are sent."""
    if name == "reflect_with" and text.lower() == NOBODY:
        return NOBODY  # anyone may keep conversations from being sent
    # A repository can set the environment too, through its host's committed settings.
    if layer == "committed" or (layer == "environment" and name == "reflect_with"):
        raise BadInput(
            f"{name} is a personal setting, and cannot come from a committed file"
            f"{' or the environment' if name == 'reflect_with' else ''}. "
            f'Use "backstory config set {name}".'
        )
    if name == "reflect_with" and text:
        if text.lower() in _NAMED:
            return text.lower()
        if not re.fullmatch(_ADDRESS, text):  # not quoted, since it may hold a key
            raise BadInput(
                f"reflect_with must be {', '.join(_NAMED)}, or the URL of an OpenAI-compatible "
                "API, with no password or query. A key goes in the variable BACKSTORY_REFLECT_KEY."
            )
    if name == "reflect_model" and text and not re.fullmatch(_MODEL, text):
        raise BadInput(f"reflect_model must be a model's name, not {quoted(text)}.")
    return text


def _require_layer(name: str, layer: str) -> None:
    if layer == "committed" and name in _PERSONAL:
        raise BadInput(f"{name} is a personal setting, and cannot come from a committed file.")
    if name in USER_ONLY and layer not in ("user", "environment"):
        raise BadInput(f"{name} holds for all your projects, so only the user layer can set it.")


def _is_whole_path(text: str) -> bool:
    return text.isprintable() and os.path.isabs(os.path.expanduser(text))


def _layers(project: Project) -> Iterator[tuple[str, str, dict[str, Any] | str]]:
    """Weakest first: each one's name, where it is, and its table or why that cannot be had."""
    for layer, path in layer_files(project).items():
        yield layer, path, _read(path, layer, project.folder)
    for name in Settings().as_dict():
        if value := os.environ.get(variable := f"BACKSTORY_{name.upper()}"):
            yield "environment", variable, {name: value}


def _read(path: str, layer: str, folder: str | None) -> dict[str, Any] | str:
    try:
        status = os.stat(path)
        if layer == "committed" and os.path.realpath(path) != path:
            return "A committed settings file cannot be a symbolic link."
        if not stat.S_ISREG(status.st_mode) or status.st_size > LARGEST:
            return "This is not a text file of a megabyte or less."
        with open(path, "rb") as file:
            return _parsed(file.read(LARGEST), layer, folder)
    except OSError as error:
        is_absent = isinstance(error, FileNotFoundError | NotADirectoryError)
        if is_absent and not os.path.islink(path):
            return {}
        return f"This cannot be read ({error.strerror})."
    except (ValueError, RecursionError) as error:
        return f"This is not valid TOML ({error})."


def _parsed(raw: bytes, layer: str, folder: str | None) -> dict[str, Any]:
    """Parse TOML, remembering the result: importing the parser would double a hook's cost."""
    seen = raw.hex()
    cache = os.path.join(folder, f"{layer}.{_PARSED}") if folder else None
    with suppress(ValueError, TypeError):
        known, known_table = json.loads((cache and read_small(cache)) or "")
        if known == seen:
            return dict(known_table)
    import tomllib

    from .decoding import decode

    table = tomllib.loads(decode(raw).text)
    if cache and table.keys() <= Settings().as_dict().keys():
        with suppress(OSError, TypeError):
            write_atomically(cache, json.dumps([seen, table]), durable=False)
    return table
