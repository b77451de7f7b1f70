"""Other programs' settings files: read as they were saved, and replaced whole or not at all."""

import os
import stat
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from core.hosts.wiring.json_text import Unreadable
from core.hosts.wiring.launcher import NAME, Launcher
from core.hosts.wiring.pieces import Piece
from core.model.errors import BadInput
from core.project.decoding import decode
from core.project.files import replace

_LOCK_WAIT_SECONDS = 3.0


@dataclass(frozen=True)
class SettingsFile:
    path: Path
    #: None if there is no such file.
    text: str | None
    mark: bytes = b""
    encoding: str = "utf-8"

    @classmethod
    def read(cls, path: Path) -> "SettingsFile":
        try:
            raw = path.read_bytes()
        except FileNotFoundError:
            return cls(path, None)
        found = decode(raw)
        # Bytes in some older encoding pass through untouched, and what we add is UTF-8.
        encoding = found.encoding if found.is_unicode else "utf-8"
        text = raw.removeprefix(found.mark).decode(encoding, "surrogateescape")
        if "\0" in text:
            raise Unreadable("it is neither UTF-8 nor UTF-16 with a byte-order mark")
        return cls(path, text, found.mark, encoding)

    @classmethod
    def peek(cls, piece: Piece) -> list[Launcher]:
        """The commands that a piece has on disk; none if its file cannot be read."""
        try:
            return piece.launchers(cls.read(piece.path).text or "")
        except (OSError, Unreadable):
            return []

    @staticmethod
    def mentions_us(path: Path) -> bool:
        """Whether a file that cannot be parsed might hold something of ours."""
        return path.is_file() and NAME.encode() in path.read_bytes().replace(b"\0", b"")

    def write(self, text: str | None, *, private: bool) -> None:
        """Replace the file, or with None remove it. A symbolic link stays one."""
        target = self.path.resolve()
        if text is None:
            target.unlink(missing_ok=True)
            return
        target.parent.mkdir(parents=True, exist_ok=True)
        handle, scratch = tempfile.mkstemp(dir=target.parent, prefix=f".{target.name}.")
        try:
            with open(handle, "wb") as file:
                file.write(self.mark + text.encode(self.encoding, "surrogateescape"))
                file.flush()
                os.fsync(handle)
            _inherit(scratch, target, private)
            replace(scratch, target)
        except BaseException:
            Path(scratch).unlink(missing_ok=True)
            raise

    def require_writable(self) -> None:
        # Replacing a file needs no permission on the file itself, but the person meant it.
        if self.text is not None and not self.path.stat().st_mode & stat.S_IWUSR:
            raise Unreadable("it is read-only")


def _inherit(scratch: str, target: Path, private: bool) -> None:
    if target.exists():
        old = target.stat()
        if hasattr(os, "chown"):
            with suppress(PermissionError):
                os.chown(scratch, old.st_uid, old.st_gid)
        os.chmod(scratch, stat.S_IMODE(old.st_mode))
    elif not private:
        umask = os.umask(0o077)
        os.umask(umask)
        os.chmod(scratch, 0o666 & ~umask)


@contextmanager
def held(path: Path) -> Iterator[None]:
    """Keep other writers off a file. Claude Code takes the same lock on `.claude.json`."""
    lock = path.with_name(f"{path.name}.lock")
    deadline = time.monotonic() + _LOCK_WAIT_SECONDS
    mine = False
    while not mine and time.monotonic() < deadline:  # One held for longer was left by a crash.
        try:
            lock.mkdir(parents=True)
            mine = True
        except FileExistsError:
            time.sleep(0.02)
    try:
        yield
    finally:
        if mine:
            with suppress(OSError):
                lock.rmdir()


@contextmanager
def explained(name: str) -> Iterator[None]:
    """Turn trouble with a file into one line that names it."""
    try:
        yield
    except (Unreadable, OSError) as error:
        reason = error.strerror if isinstance(error, OSError) else str(error)
        raise BadInput(
            f"Cannot edit {name}: {reason}. Nothing was changed; fix that file and try again."
        ) from None
