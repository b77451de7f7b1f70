"""Errors meant for people and models. Each message is one line: what happened, what to do."""


class BackstoryError(Exception):
    """Anything a front end reports as a message instead of a traceback."""


class BadInput(BackstoryError):
    """The request cannot be carried out as given. Nothing was written."""


class NotFound(BadInput):
    """No memory has the given id."""


class NotAllowed(BadInput):
    """The project's review setting keeps this action for a person."""


class Unreadable(BadInput):
    """A file that cannot be read. The message does not name it: the caller knows how best to."""

    def __init__(self, cause: str, line: int | None = None) -> None:
        super().__init__(f"line {line}: {cause}" if line else cause)
        self.cause = cause
        self.line = line


class StoreError(BackstoryError):
    """The store could not be read or written."""


class StoreBusy(StoreError):
    """Another process held the write lock for longer than this one may wait."""


class StoreDamaged(StoreError):
    """The file is not a sound Backstory store."""


class NewerFormat(StoreError):
    """The store was written by a later version, and was left untouched."""


class GitRefused(BackstoryError):
    """Git will not work in a repository that belongs to another user."""


def quoted(value: object, width: int = 60) -> str:
    """Show a piece of input inside a one-line message."""
    text = " ".join(str(value)[: width * 4].split())
    text = "".join(char if char.isprintable() else "?" for char in text)
    return f'"{text}"' if len(text) <= width else f'"{text[:width]}…"'
