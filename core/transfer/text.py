"""Read a text file as people really save it, or say why it cannot be read."""

from __future__ import annotations

import codecs
import os
import re
import stat
import unicodedata

from core.errors import BadInput, quoted
from core.value import Value

WESTERN = "Windows-1252"

# UTF-32 comes first because its little-endian mark begins with UTF-16's.
_MARKS = (
    (codecs.BOM_UTF32_LE, "utf-32"),
    (codecs.BOM_UTF32_BE, "utf-32"),
    (codecs.BOM_UTF16_LE, "utf-16"),
    (codecs.BOM_UTF16_BE, "utf-16"),
)
_NOT_TEXT = {
    b"PK\x03\x04": "a zip archive or an Office document",
    b"\x1f\x8b": "compressed with gzip",
    b"%PDF-": "a PDF",
    b"{\\rtf": "rich text (RTF)",
    b"SQLite format 3\0": "a SQLite database",
    b"version https://git-lfs": "a Git LFS pointer",
}
# Other alphabets read as Windows-1252 give runs of accented letters, or capitals and symbols
# inside words, and Western text has neither.
_NOT_WESTERN = r"[À-ÿ]{4}|[a-z][À-ÖØ-ÞŠŽŒŸ]|[A-Za-zÀ-ÿ][ƒ†‡ˆ‰‹›˜¢£¤¥¦¨¬¯±³¸¹¼½¾][A-Za-zÀ-ÿ]|[‚ƒ]\S"


class Unreadable(BadInput):
    """A file that cannot be read. The message does not name it: the caller knows how best to."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.cause = cause
        self.line = line


class Text(Value):
    text: str  #: with "\n" line ends and no byte order mark
    guessed: str | None = None  #: the encoding that was assumed, when the bytes do not prove it


def read_text(path: str | os.PathLike[str], *, limit: int, encoding: str | None = None) -> Text:
    return decode(read_bytes(path, limit=limit), encoding)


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


def decode(data: bytes, encoding: str | None = None) -> Text:
    """Text from Unicode in any form or from Windows-1252, unless `encoding` names another."""
    for opening, what in _NOT_TEXT.items():
        if data.startswith(opening):
            raise Unreadable(f"it is {what}, not plain text")
    guessed = None
    if encoding := encoding or _wide_encoding(data):
        text = _decode_as(data, encoding)
    else:
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text, guessed = _decode_western(data), WESTERN
    # DOS tools end a file with Ctrl-Z, and joining files leaves their marks at line starts.
    text = text.rstrip("\0\x1a").lstrip("\ufeff")
    text = re.sub(r"\r+\n|\r", "\n", text) if "\r" in text else text
    text = text.replace("\n\ufeff", "\n")
    if "\0" in text:
        line = text.count("\n", 0, text.index("\0")) + 1
        raise Unreadable("it holds NUL bytes, so it is binary or mixes encodings", line)
    return Text(text, guessed)


def conflict_line(text: str) -> int | None:
    """The line of the first marker that an unfinished git merge left in `text`."""
    if "<<<<<<<" not in text and ">>>>>>>" not in text:
        return None
    marker = re.search(r"^(<{7}( |$)|>{7} \S)", text, re.MULTILINE)
    return text.count("\n", 0, marker.start()) + 1 if marker else None


def refuse_conflicts(text: str) -> None:
    if line := conflict_line(text):
        raise Unreadable("it has git conflict markers; finish the merge", line)


def _wide_encoding(data: bytes) -> str | None:
    """UTF-16 or UTF-32, known by its mark or by the NULs that pad its ASCII characters."""
    for mark, encoding in _MARKS:
        if data.startswith(mark):
            return encoding
    sample = data[:4096].rstrip(b"\0")
    even, odd = sample[0::2].count(0), sample[1::2].count(0)
    if max(even, odd) * 8 > len(sample) and min(even, odd) * 8 < max(even, odd):
        return "utf-16-be" if even > odd else "utf-16-le"
    return None


def _decode_as(data: bytes, encoding: str) -> str:
    try:
        return data.decode(encoding)
    except LookupError:
        raise BadInput(
            f"{quoted(encoding)} is not a text encoding. Use a name such as cp1251 or shift_jis."
        ) from None
    except UnicodeError:
        raise Unreadable(f"it is cut short or is not {encoding}; save it as UTF-8") from None


def _decode_western(data: bytes) -> str:
    """Line by line, since an old editor may have added to a file that began as UTF-8."""
    lines = []
    for number, line in enumerate(data.splitlines(keepends=True), 1):
        try:
            lines.append(line.decode("utf-8"))
        except UnicodeDecodeError:
            if b"\0" in line:
                raise Unreadable("it is binary, not plain text") from None
            text = line.decode("cp1252", "replace")
            if "\ufffd" in text or re.search(_NOT_WESTERN, text) or _partly_utf8(line):
                raise Unreadable(
                    f"its encoding is neither UTF-8 nor {WESTERN}; save it as UTF-8", number
                ) from None
            lines.append(text)
    return "".join(lines)


def _partly_utf8(line: bytes) -> bool:
    """Whether some of a broken line is sound UTF-8, which Windows-1252 would garble."""
    readable = line.decode("utf-8", "ignore")
    return any(not char.isascii() and unicodedata.category(char)[0] in "LP" for char in readable)
