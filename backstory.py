"""Backstory's launcher, and its Python interface: `Memory`, `Draft` and `Query`.

`hook` goes straight to the hook runner, and all else to the command line.
"""

import gc
import os
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.drafts import Draft
    from core.errors import BackstoryError
    from core.memory import Memory
    from core.records import Action, Kind, Triple
    from core.search.answers import Query

__all__ = ["Action", "BackstoryError", "Draft", "Kind", "Memory", "Query", "Triple", "main"]

_HERE = os.path.dirname(os.path.abspath(__file__))
#: The module of `core` that holds each name. None is loaded until it is asked for.
_EXPORTS = {
    "Action": "records",
    "BackstoryError": "errors",
    "Draft": "drafts",
    "Kind": "records",
    "Memory": "memory",
    "Query": "search.answers",
    "Triple": "records",
}


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module
    from importlib.util import find_spec

    # The caller's own `core` must stay theirs, so ours goes by that name only if it has it already.
    found = find_spec("core")
    is_ours = found and found.origin == os.path.join(_source_folder(), "core", "__init__.py")
    package = "core" if is_ours else "_backstory.core"
    return getattr(import_module(f"{package}.{_EXPORTS[name]}"), name)


def _source_folder() -> str:
    """Where `core` and the front ends are: in a wheel's private folder, or in a checkout."""
    private = os.path.join(_HERE, "_backstory")
    return private if os.path.isdir(private) else _HERE


def main() -> None:
    # Users' projects have their own `core` and `scripts`, often on PYTHONPATH. Ours must win.
    sys.path[:0] = dict.fromkeys((_source_folder(), _HERE))

    # Most of what a short run makes is modules, which the collector would search again and again.
    gc.set_threshold(50_000)

    arguments = sys.argv[1:]
    command = _command_position(arguments)
    if arguments[command : command + 1] == ["hook"] and "--help" not in arguments:
        from scripts.hooks.runner import run

        run(arguments[:command] + arguments[command + 1 :])
    else:
        from scripts.cli.main import run

        try:
            run(arguments)
        finally:
            gc.freeze()  # and once more as the interpreter shuts down


def _command_position(arguments: list[str]) -> int:
    """Skip the global options, each of which takes a value."""
    position = 0
    while position < len(arguments) and arguments[position].startswith("--"):
        position += 1 if "=" in arguments[position] else 2
    return position


if __name__ == "__main__":
    main()
