"""What is put to a chat model, whoever serves it."""

from __future__ import annotations

from typing import Any

from core.base.value import Value
from core.errors import BackstoryError


class Question(Value):
    system: str
    prompt: str
    schema: dict[str, Any]  #: of the JSON that is wanted in answer
    seconds: float

    @property
    def messages(self) -> list[dict[str, str]]:
        return [
            {"role": "system", "content": self.system},
            {"role": "user", "content": self.prompt},
        ]


class Unanswered(BackstoryError):
    """A model gave no usable reply. The message says what to do."""
