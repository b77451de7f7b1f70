"""One finding of `doctor`."""

from __future__ import annotations

from dataclasses import dataclass
from enum import StrEnum


class Level(StrEnum):
    OK = "ok"
    FIXED = "fixed"
    WARNING = "warning"  #: worth knowing, and nothing is wrong
    PROBLEM = "problem"


@dataclass(frozen=True)
class Check:
    name: str
    level: Level
    message: str
    remedy: str | None = None


UNWIRED = Check("wiring", Level.WARNING, "No agent is wired here.", 'Run "backstory init".')
