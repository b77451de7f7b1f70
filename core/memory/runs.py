"""What a hook run needs with no store open: its project, and the log of how it went."""

from core.project import find_home, locate
from core.project.sessions import forget_old, project_of, remember
from core.storage.failures import log, log_run, notice

__all__ = [
    "find_home",
    "forget_old",
    "locate",
    "log",
    "log_run",
    "notice",
    "project_of",
    "remember",
]
