"""Add and remove pieces across several files: all of it, or none."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from core.hosts.wiring.json_text import Unreadable
from core.hosts.wiring.pieces import Piece
from core.hosts.wiring.site import Site
from scripts.hosts import remnants
from scripts.hosts.settings_file import SettingsFile, explained, held
from scripts.hosts.survey import every_piece


@dataclass(frozen=True)
class Change:
    path: Path
    #: created, updated, removed or unchanged
    action: str
    parts: tuple[str, ...]


@dataclass
class _Edit:
    """All that is to be done to one file."""

    site: Site
    path: Path
    add: list[Piece] = field(default_factory=list)
    remove: list[Piece] = field(default_factory=list)

    def preview(self) -> Change:
        with explained(self.site.show(self.path)):
            try:
                file = SettingsFile.read(self.path)
                text = self._result(file)
            except (Unreadable, IsADirectoryError, NotADirectoryError):
                if self.add or SettingsFile.mentions_us(self.path):
                    raise
                return Change(self.path, "unchanged", ())
            old = file.text or ""
            parts = [*self.add, *(piece for piece in self.remove if piece.remove(old) != old)]
            labels = tuple(dict.fromkeys(piece.label for piece in parts))
            if text == file.text:
                return Change(self.path, "unchanged", labels)
            file.require_writable()
        action = "created" if file.text is None else "removed" if text is None else "updated"
        return Change(self.path, action, labels)

    def apply(self) -> SettingsFile:
        """Edit the file as it is now, since its host may be running. Returns what it was."""
        with explained(self.site.show(self.path)), held(self.path):
            file = SettingsFile.read(self.path)
            text = self._result(file)
            if self.add and text is not None:
                self._note_remnant(file, text)
            self.write(file, text)
        return file

    def write(self, file: SettingsFile, text: str | None) -> None:
        file.write(text, private=not self.path.is_relative_to(self.site.root))

    def _result(self, file: SettingsFile) -> str | None:
        text = _without(self.remove, file.text or "")
        if not self.add:
            unchanged = text == (file.text or "")
            return file.text if unchanged else remnants.restore(self.site.home, self.path, text)
        for piece in self.add:
            text = piece.add(text)
        return text

    def _note_remnant(self, file: SettingsFile, text: str) -> None:
        """Compare the file before any wiring with what removing all of it will leave."""
        home, old = self.site.home, file.text or ""
        every = [piece for piece in every_piece(self.site) if piece.path == self.path]
        bare, stripped = _without(every, old), _without(every, text)
        original = file.text if bare == old else remnants.restore(home, self.path, bare)
        if original is None or original == (stripped or None):
            remnants.forget(home, self.path, stripped)
        else:
            remnants.note(home, self.path, original, stripped)


def carry_out(
    site: Site, *, add: Iterable[Piece] = (), remove: Iterable[Piece] = (), dry_run: bool = False
) -> list[Change]:
    edits: dict[Path, _Edit] = {}
    for piece in add:
        edits.setdefault(piece.path.resolve(), _Edit(site, piece.path)).add.append(piece)
    for piece in remove:
        edits.setdefault(piece.path.resolve(), _Edit(site, piece.path)).remove.append(piece)
    previews = [(edit, edit.preview()) for edit in edits.values()]
    if not dry_run:
        _apply([edit for edit, change in previews if change.action != "unchanged"])
    return [change for _, change in previews if change.parts]


def _apply(edits: Sequence[_Edit]) -> None:
    done: list[tuple[_Edit, SettingsFile]] = []
    try:
        for edit in edits:
            done.append((edit, edit.apply()))
    except BaseException:
        for edit, before in reversed(done):
            with suppress(OSError):
                edit.write(before, before.text)
        raise
    finally:
        for edit in edits:
            _remove_empty_folders(edit.site, edit.path)


def _without(pieces: Sequence[Piece], text: str) -> str:
    for piece in pieces:
        text = piece.remove(text)
    return text


def _remove_empty_folders(site: Site, file: Path) -> None:
    bases = (site.root, site.main_root, site.user)
    for folder in file.parents:
        if folder in bases or not any(map(folder.is_relative_to, bases)):
            return
        try:
            folder.rmdir()
        except OSError:
            return
