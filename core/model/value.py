"""Immutable value classes that cost nothing to import.

A hook runs on every prompt, and importing `dataclasses` or `typing` takes about as long as
the rest of it. So classes on the hook path derive from `Value`, and their modules put typing
imports under a module-level `TYPE_CHECKING = False`, which type checkers read as true.
"""

from __future__ import annotations

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Any, ClassVar, Self, dataclass_transform
else:

    def dataclass_transform(**_options: object) -> object:
        return lambda cls: cls


@dataclass_transform(frozen_default=True)
class Value:
    """Base for a frozen class whose fields are its annotations, as with a dataclass."""

    _names: ClassVar[tuple[str, ...]] = ()
    _known: ClassVar[frozenset[str]] = frozenset()
    _defaults: ClassVar[dict[str, Any]] = {}

    def __init_subclass__(cls) -> None:
        cls._names = tuple(dict.fromkeys((*cls._names, *cls.__annotations__)))
        cls._known = frozenset(cls._names)
        cls._defaults = {name: getattr(cls, name) for name in cls._names if hasattr(cls, name)}

    def __init__(self, *values: Any, **named: Any) -> None:
        fields, names = self._defaults | named, self._names
        if values:
            fields.update(zip(names, values))  # noqa: B905 (the keyword would slow every value)
        is_known = not named or self._known.issuperset(named)
        if not (is_known and len(values) <= len(names) == len(fields)):
            raise self._misused()
        object.__setattr__(self, "__dict__", fields)

    def replace(self, **changes: Any) -> Self:
        copy, fields = object.__new__(type(self)), self.__dict__ | changes
        if len(fields) != len(self._names):
            raise self._misused()
        object.__setattr__(copy, "__dict__", fields)
        return copy

    def _misused(self) -> TypeError:
        return TypeError(f"{type(self).__name__} takes exactly: {', '.join(self._names)}")

    def as_dict(self) -> dict[str, Any]:
        """The fields, in the order they are declared."""
        return {name: self.__dict__[name] for name in self._names}

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError(f"{type(self).__name__} is immutable; use replace()")

    def __eq__(self, other: object) -> bool:
        return type(other) is type(self) and other.__dict__ == self.__dict__

    def __hash__(self) -> int:
        return hash(tuple(self.as_dict().values()))

    def __repr__(self) -> str:
        fields = ", ".join(f"{name}={value!r}" for name, value in self.as_dict().items())
        return f"{type(self).__name__}({fields})"
