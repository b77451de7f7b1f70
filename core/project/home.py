"""Where Backstory keeps its data on this machine."""

import os
import sys


def find_home(given: str | None = None) -> str:
    """The folder for stores, logs and user settings."""
    if chosen := given or os.environ.get("BACKSTORY_HOME"):
        return os.path.abspath(os.path.expanduser(chosen))
    if sys.platform == "win32":
        base = os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local")
    elif sys.platform == "darwin":
        base = os.path.expanduser("~/Library/Application Support")
    else:
        base = os.environ.get("XDG_DATA_HOME") or os.path.expanduser("~/.local/share")
    return os.path.join(base, "backstory")
