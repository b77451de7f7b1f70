"""Telling whether a folder is on a network filesystem, where SQLite's WAL is unsafe."""

from __future__ import annotations

import os
import sys

_NETWORK = ("nfs", "cifs", "smb", "afpfs", "webdav", "9p", "ceph", "lustre", "afs", "fuse.sshfs")


def is_on_network(folder: str) -> bool:
    real = os.path.realpath(folder)
    if real.startswith("\\\\"):  # a Windows share, which a mapped drive resolves to as well
        return True
    holding = [
        (len(point), order, kind)
        for order, (point, kind) in enumerate(mounts())
        if (real + "/").startswith(point.rstrip("/") + "/")
    ]
    return bool(holding) and max(holding)[2].startswith(_NETWORK)


def mounts() -> list[tuple[str, str]]:
    """Each mount point with its filesystem type, or nothing where that cannot be read."""
    try:
        if sys.platform == "darwin":
            import re
            import subprocess

            listing = subprocess.run(["/sbin/mount"], capture_output=True, text=True, check=False)
            return re.findall(r" on (.+) \((\w+)", listing.stdout)
        with open("/proc/self/mounts", encoding="utf-8", errors="replace") as table:
            rows = [line.split() for line in table]
        return [(row[1].replace("\\040", " "), row[2]) for row in rows]
    except OSError:
        return []
