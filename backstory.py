"""Launcher: sends `hook` straight to the hook runner and all else to the command line."""

import gc
import os
import sys


def main() -> None:
    # Users' projects have their own `core` and `scripts`, often on PYTHONPATH. Ours must win.
    here = os.path.dirname(os.path.abspath(__file__))
    if sys.path[:1] != [here]:
        sys.path.insert(0, here)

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
