"""Read a text file as people really save it, or say why it cannot be read."""

from __future__ import annotations

import io
import os
import re
import stat

from ..model.errors import BadInput, Unreadable, quoted
from ..model.value import Value

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable

#: Tried in turn where there is no byte order mark. The last takes any bytes.
_ENCODINGS = {"utf-8": "UTF-8", "windows-1252": "Windows-1252", "iso-8859-1": "ISO-8859-1"}
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    b"SQLite format 3\0": "a SQLite database",
    b"version https://git-lfs": "a Git LFS pointer",
}
_HOLDS_NULS = (
    "it holds NUL bytes, so it is binary, or UTF-16 that is cut short or has no byte order mark; "
    "save it as UTF-8"
)


class Decoded(Value):
    text: str
    encoding: str
    mark: bytes = b""  #: the byte order mark that was taken off

    @property
    def is_unicode(self) -> bool:
        return self.encoding.startswith("utf")


class Text(Value):
    text: str  #: with "\n" line ends and no byte order mark
    guessed: str | None = None  #: the encoding that was assumed, when the bytes do not prove it

    def warnings(self, name: str, remedy: str = "save it as UTF-8") -> list[str]:
        if not self.guessed:
            return []
        return [f"{name} is not UTF-8 and was read as {self.guessed}. If it looks wrong, {remedy}."]


def read_text(path: str | os.PathLike[str], *, limit: int, encoding: str | None = None) -> Text:
    return plain_text(read_bytes(path, limit=limit), encoding)


def read_bytes(path: str | os.PathLike[str], *, limit: int) -> bytes:
    """The content of an ordinary file of at most `limit` bytes."""
    try:
        found = os.stat(path)
        if not stat.S_ISREG(found.st_mode):  # opening a pipe would wait for ever
            raise Unreadable("it is not an ordinary file")
        if found.st_size > limit:
            raise Unreadable(f"it has {found.st_size:,} bytes and the limit is {limit:,}")
        with open(path, "rb") as file:
            return file.read()
    except OSError as error:
        raise Unreadable(f"it cannot be opened ({error.strerror})") from None


def read_just_past(read: Callable[[int], bytes], limit: int) -> bytes:
    """All of a stream, or enough to show that it is over `limit`.

    In blocks, since one read of that size would reserve it all, however little comes.
    """
    taken = io.BytesIO()
    while taken.tell() <= limit and (block := read(1 << 20)):
        taken.write(block)
    return taken.getvalue()


def decode(data: bytes, encoding: str | None = None) -> Decoded:
    """The one place where people's bytes become text. Nothing is tidied or refused."""
    if encoding:
        return Decoded(data.decode(encoding), encoding)
    if not data:  # the library would say on stderr that it could not be decoded
        return Decoded("", "utf-8")
    from bs4 import UnicodeDammit  # it takes longer to import than a whole hook to run

    found = UnicodeDammit(data, user_encodings=list(_ENCODINGS))
    return Decoded(
        found.unicode_markup or "",
        found.original_encoding or "utf-8",
        data[: len(data) - len(found.markup)],
    )


def plain_text(data: bytes, encoding: str | None = None) -> Text:
    """A text file's content, or Unreadable saying what else it is."""
    for opening, what in _NOT_TEXT.items():
        if data.startswith(opening):
            raise Unreadable(f"it is {what}, not plain text")
    try:
        decoded = decode(data, encoding)
    except LookupError:
        raise BadInput(
            f"{quoted(encoding)} is not a text encoding. Use a name such as cp1250 or shift_jis."
        ) from None
    except UnicodeError:
        raise Unreadable(f"it is cut short or is not {encoding}; save it as UTF-8") from None
    # DOS tools end a file with Ctrl-Z, and joining files leaves their marks at line starts.
    text = decoded.text.rstrip("\0\x1a").lstrip("\ufeff")
    text = re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text
    text = text.replace("\n\ufeff", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unreadable(_HOLDS_NULS, line)
    return Text(text, None if encoding or decoded.is_unicode else _ENCODINGS[decoded.encoding])
