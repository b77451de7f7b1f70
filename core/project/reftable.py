"""Refs in git's reftable format: a stack of sorted binary tables, of which the newest decides."""

from __future__ import annotations

import os
import zlib
from contextlib import suppress

from .files import read_small

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Iterator
    from typing import BinaryIO

_DELETED, _SYMBOLIC = 0, 3
#: After its own copy of the header, a footer has five positions and a checksum.
_LOG_POSITION_FROM_END = 2 * 8 + 4
_CHUNK = 4096
_UNSOUND = (IndexError, ValueError, zlib.error)


def read(git_dir: str, ref: str) -> str:
    """What the ref's own file would say: a commit, "ref: " and a name, or nothing."""
    for _ in range(3):  # git may merge tables between our reading the list and opening one
        with suppress(OSError, *_UNSOUND):
            for path in _tables(git_dir):
                with open(path, "rb") as file:
                    if (value := _Table(file).find(ref.encode())) is not None:
                        return value
            break
    return ""


def logs(git_dir: str) -> Iterator[bytes]:
    """The blocks of all reflogs, inflated. Their messages stand in them as plain text."""
    for path in _tables(git_dir):
        with suppress(OSError, *_UNSOUND), open(path, "rb") as file:
            yield from _Table(file).logs()


def _tables(git_dir: str) -> list[str]:
    folder = os.path.join(git_dir, "reftable")
    names = (read_small(os.path.join(folder, "tables.list")) or "").split()
    return [os.path.join(folder, name) for name in reversed(names)]


class _Table:
    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        header = file.read(28)
        if header[:4] != b"REFT" or header[4] not in (1, 2):
            raise ValueError("not a reftable that we know")
        self._header_size = 24 if header[4] == 1 else 28
        self._hash_size = 32 if header[4] == 2 and header[24:] == b"s256" else 20
        self._block_size = int.from_bytes(header[5:8])

    def find(self, name: bytes) -> str | None:
        """Empty if this table deletes the ref, and None if it does not mention it."""
        wanted = None
        for start, end in self._ref_blocks():
            # The first name in a block is written out whole.
            if _name(self._at(start, min(end - start, _CHUNK)), 0, b"")[0] > name:
                break
            wanted = start, end - start
        found = self._refs(self._at(*wanted)) if wanted else ()
        return next((value for each, value in found if each == name), None)

    def logs(self) -> Iterator[bytes]:
        self._file.seek(-_LOG_POSITION_FROM_END, os.SEEK_END)
        position = int.from_bytes(self._file.read(8)) or self._header_size
        while self._at(position, 4)[:1] == b"g":
            inflater, block = zlib.decompressobj(), b""
            while not inflater.eof and (chunk := self._file.read(_CHUNK)):
                block += inflater.decompress(chunk)
            position = self._file.tell() - len(inflater.unused_data)
            yield block

    def _ref_blocks(self) -> Iterator[tuple[int, int]]:
        """Where each one's records start, and where it ends. The first includes the header."""
        base, start = 0, self._header_size
        while (head := self._at(start, 4))[:1] == b"r":
            end = base + int.from_bytes(head[1:])
            if end <= start + 4:
                raise ValueError("an empty block")
            yield start + 4, end
            padded = self._at(end, 1) == b"\0"
            base = start = max(end, base + self._block_size) if padded else end

    def _refs(self, block: bytes) -> Iterator[tuple[bytes, str]]:
        end = len(block) - 2 - 3 * int.from_bytes(block[-2:])  # a table of offsets follows
        name, at = b"", 0
        while at < end:
            name, kind, at = _name(block, at, name)
            _update, at = _number(block, at)
            if kind == _SYMBOLIC:
                size, at = _number(block, at)
                yield name, "ref: " + block[at : at + size].decode("utf-8", "replace")
            else:  # the kind is the number of hashes: a tag has its commit's too
                size = kind * self._hash_size
                yield name, "" if kind == _DELETED else block[at : at + self._hash_size].hex()
            at += size

    def _at(self, position: int, size: int) -> bytes:
        self._file.seek(position)
        return self._file.read(size)


def _name(block: bytes, at: int, previous: bytes) -> tuple[bytes, int, int]:
    """A record's name, which may start as the previous did, its kind, and where it goes on."""
    shared, at = _number(block, at)
    packed, at = _number(block, at)
    end = at + (packed >> 3)
    return previous[:shared] + block[at:end], packed & 7, end


def _number(block: bytes, at: int) -> tuple[int, int]:
    value = block[at] & 0x7F
    while block[at] & 0x80:
        at += 1
        value = (value + 1) << 7 | block[at] & 0x7F
    return value, at + 1
