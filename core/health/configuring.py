"""Showing settings with their sources, and changing a layer's file without disturbing the rest."""

from __future__ import annotations

import os
from dataclasses import dataclass

import tomlkit
from tomlkit.exceptions import TOMLKitError

from ..model.errors import BadInput, Unreadable
from ..project import location, settings
from ..project.decoding import read_text
from ..project.files import locked, write_atomically
from ..project.location import Project
from ..share import outgoing
from ..share.scopes.outer import follow_setting
from ..store.workspace import Workspace

_COMMITTED = f"{location.SHARED_FOLDER}/{settings.FILE}"


@dataclass(frozen=True)
class Setting:
    name: str
    value: str | int | bool
    source: str  #: default, a layer, or environment

    def __str__(self) -> str:
        return f"{self.name} = {tomlkit.item(self.value).as_string()}"


@dataclass(frozen=True)
class Change:
    setting: Setting  #: as it now stands, which a stronger layer may decide
    layer: str
    path: str | None  #: None if there was nothing to change


def current(loaded: settings.Loaded) -> list[Setting]:
    return [
        Setting(name, value, loaded.sources.get(name, "default"))
        for name, value in loaded.settings.as_dict().items()
    ]


def one(ws: Workspace, name: str) -> Setting:
    known = {setting.name: setting for setting in current(ws.loaded_settings)}
    if name not in known:
        settings.checked(name, "", "user")  # raises, naming the known ones
    return known[name]


def assign(ws: Workspace, name: str, text: str, layer: str | None) -> Change:
    layer = layer or ("user" if name in settings.USER_ONLY else "private")
    if name == "personal_folder" and text.strip() and text.isprintable():
        text = _folder(text.strip())
    value = settings.checked(name, text, layer)
    if name == "reflect_with" and layer == "committed":
        raise BadInput(
            "This would fail the check of teammates who run an earlier release. If none does, "
            'add reflect_with = "none" to .backstory/config.toml yourself.'
        )
    if isinstance(value, str) and not value.isprintable():
        raise BadInput(f"{name} cannot hold line breaks or control characters. Type it again.")
    if layer == "private":
        ws.project = location.with_folder(ws.project)
    return _edit(ws.project, name, value, layer)


def _folder(text: str) -> str:
    path = os.path.abspath(os.path.expanduser(text))
    if os.path.lexists(path) and not os.path.isdir(path):
        raise BadInput(f"{path} is not a folder. Name one, which need not exist yet.")
    return text if text.startswith("~") else path


def remove(ws: Workspace, name: str, layer: str | None) -> Change:
    """With no layer, take it out of the strongest file that has it, unknown names included."""
    project = ws.project
    files = [each for each in settings.layer_files(project) if layer in (None, each)]
    for each in reversed(files):
        if name in _document(_path(project, each)):
            return _edit(project, name, None, each)
    return Change(one(ws, name), layer or "private", None)


def _edit(project: Project, name: str, value: str | int | bool | None, layer: str) -> Change:
    path = _path(project, layer)
    os.makedirs(project.home, mode=0o700, exist_ok=True)
    with locked(os.path.join(project.home, "config.lock"), wait=10):
        document = _document(path)
        if value is None:
            document.pop(name, None)
        else:
            document[name] = value
        if layer == "committed":
            outgoing.write(project, _COMMITTED, tomlkit.dumps(document))
        else:  # through a link, as dotfile managers make them
            write_atomically(os.path.realpath(path), tomlkit.dumps(document))
    now = {setting.name: setting for setting in current(settings.load(project))}
    return Change(now.get(name, Setting(name, "", "default")), layer, path)


def _path(project: Project, layer: str) -> str:
    if layer == "committed":
        return outgoing.safe_place(project, _COMMITTED)
    return settings.layer_files(project)[layer]


def _document(path: str) -> tomlkit.TOMLDocument:
    try:
        return tomlkit.parse(
            read_text(path, limit=settings.LARGEST).text if os.path.exists(path) else ""
        )
    except (Unreadable, TOMLKitError) as error:
        raise BadInput(f"{path} was left alone, as it cannot be read ({error}). Mend it.") from None


def configure(ws: Workspace, name: str, value: str | None, layer: str | None = None) -> Change:
    """Set a setting in one layer's file, or with no value take it out."""
    change = remove(ws, name, layer) if value is None else assign(ws, name, value, layer)
    if name == "personal_folder" and change.path:
        follow_setting(ws)
    return change
