"""Backstory's launcher, and its Python interface: `Memory`, `Draft` and `Query`.

`hook` goes straight to the hooks' thin client, `relay` to the form of it that a host's plugin keeps
running, and all else to the command line.
"""

import gc
import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from core.api import Memory
    from core.model.drafts import Draft
    from core.model.errors import BackstoryError
    from core.model.records import Action, Kind, Triple
    from core.recall.search.answers import Query

__all__ = ["Action", "BackstoryError", "Draft", "Kind", "Memory", "Query", "Triple", "main"]

# A warm hook runs this file, and `os` would take longer to import than all that it does.
_HERE = __file__.rpartition("backstory.py")[0][:-1]
#: Where `core` and the front ends may be: in a wheel's private folder, or in a checkout.
_SOURCES = [f"{_HERE}{__file__[len(_HERE)]}_backstory", _HERE]
#: The module of `core` that holds each name. None is loaded until it is asked for.
_EXPORTS = {
    "Action": "model.records",
    "BackstoryError": "model.errors",
    "Draft": "model.drafts",
    "Kind": "model.records",
    "Memory": "api",
    "Query": "recall.search.answers",
    "Triple": "model.records",
}


def __getattr__(name: str) -> object:
    if name not in _EXPORTS:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    from importlib import import_module

    # The caller may have a `core` of their own. Ours imports itself relatively, so any name does.
    return getattr(import_module(f"_backstory.core.{_EXPORTS[name]}"), name)


def main() -> None:
    # Users' projects have their own `core` and `scripts`, often on PYTHONPATH. Ours must win.
    sys.path[:0] = _SOURCES

    # Most of what a short run makes is modules, which the collector would search again and again.
    gc.set_threshold(50_000)

    arguments = sys.argv[1:]
    command = _command_position(arguments)
    if arguments[command : command + 1] == ["hook"] and "--help" not in arguments:
        gc.disable()  # it lives for milliseconds
        if sys.platform == "win32":
            from scripts.hooks.runner import run
        else:
            from scripts.hooks.client import run

        run(arguments[:command] + arguments[command + 1 :])
    elif arguments[:1] == ["relay"] and sys.platform != "win32":
        from scripts.hooks.relay import serve

        serve(arguments[1:])
    else:
        if "--line" in arguments:
            from scripts.cli import status_line

            if status_line.run(arguments):
                return
        from scripts.cli import main as command_line

        try:
            command_line.run(arguments)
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
