"""When a folder was made. Unlike its inode, that is not handed on to the next one at its path."""

from __future__ import annotations

import os
import sys
from contextlib import suppress

_CURRENT_FOLDER, _WANT_BIRTH = -100, 0x800
_STATX_SIZE, _BIRTH_AT = 256, 80


def birth(path: str) -> str:
    """Empty where the system or the file system does not keep it."""
    if sys.platform != "linux":
        status = os.stat(path)
        made = status.st_ctime if sys.platform == "win32" else ""
        return str(getattr(status, "st_birthtime", made))
    with suppress(ImportError, AttributeError):  # Python has no call for it, nor has an old libc
        import ctypes

        answer = ctypes.create_string_buffer(_STATX_SIZE)
        failed = ctypes.CDLL(None).statx(_CURRENT_FOLDER, os.fsencode(path), 0, _WANT_BIRTH, answer)
        if not failed and int.from_bytes(answer.raw[:4], sys.byteorder) & _WANT_BIRTH:
            return answer.raw[_BIRTH_AT : _BIRTH_AT + 12].hex()
    return ""
