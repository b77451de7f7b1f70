"""Where wiring goes, and what one host needs there."""

import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from .launcher import Launcher
from .pieces import Exclusion, Piece

SCOPES = ("local", "project", "user")


@dataclass(frozen=True)
class Site:
    """Where wiring goes: one checkout, and the person's own folders."""

    root: Path
    main_root: Path
    #: The repository's common git directory, if there is one.
    git_dir: Path | None
    #: Backstory's own folder.
    home: Path
    environ: Mapping[str, str]

    @property
    def user(self) -> Path:
        return Path(self.environ.get("USERPROFILE" if os.name == "nt" else "HOME") or Path.home())

    def folder(self, variable: str, default: str, *below: str) -> Path:
        """A folder in the person's home, unless an environment variable moves it."""
        return Path(self.environ.get(variable) or self.user / default, *below).absolute()

    def launcher(self, scope: str) -> Launcher:
        if scope == "project":
            return Launcher.portable(via=scope)
        return Launcher.installed(str(self.home), via=None if scope == "local" else scope)

    def exclusions(self, *files: Path) -> tuple[Piece, ...]:
        """The pieces that keep these files of a checkout out of git."""
        if self.git_dir is None:
            return ()
        names = (file.relative_to(self.root) for file in files if file.is_relative_to(self.root))
        exclude = self.git_dir / "info" / "exclude"
        return tuple(Exclusion(exclude, f"/{name.as_posix()}") for name in dict.fromkeys(names))

    def show(self, path: Path) -> str:
        """A path as the person would write it."""
        for base, prefix in ((self.root, ""), (self.user, "~/")):
            if path.is_relative_to(base):
                return prefix + path.relative_to(base).as_posix()
        return str(path)


@dataclass(frozen=True)
class Wiring:
    """All that one host needs in one scope."""

    #: No other wiring writes the same hooks, so they tell whether this one is installed.
    hooks: Piece
    servers: tuple[Piece, ...]
    extras: tuple[Piece, ...] = ()
    #: What the person must still do in the host, or should know.
    steps: tuple[str, ...] = ()

    @property
    def pieces(self) -> tuple[Piece, ...]:
        return (*self.commands, *self.extras)

    @property
    def commands(self) -> tuple[Piece, ...]:
        """The pieces that start Backstory."""
        return (self.hooks, *self.servers)

    @property
    def files(self) -> list[Path]:
        """The files that hold them."""
        return [piece.path for piece in self.commands]
