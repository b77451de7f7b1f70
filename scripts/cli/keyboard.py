"""Reading one key from the terminal."""

from __future__ import annotations

import os
import sys

import click


def key_after(prompt: str) -> str:
    """Print the prompt and wait for a key. Ctrl-C and the end of input give "q"."""
    try:
        return _read(prompt) or "q"
    except (KeyboardInterrupt, EOFError):
        return "q"
    finally:
        click.echo()


if sys.platform == "win32":

    def _read(prompt: str) -> str:
        click.echo(prompt, nl=False)
        return click.getchar()

else:
    import select
    import termios
    import tty

    def _read(prompt: str) -> str:
        """`click.getchar` would drop a key that is pressed just as the prompt appears."""
        terminal = sys.stdin.fileno()
        before = termios.tcgetattr(terminal)
        try:
            tty.setcbreak(terminal, termios.TCSANOW)
            click.echo(prompt, nl=False)
            key = os.read(terminal, 1)
            if key == b"\x1b" and select.select([terminal], [], [], 0.05)[0]:
                key += os.read(terminal, 32)  # an arrow's letters are no commands
            return key.decode("ascii", "replace").strip("\0\x04")
        finally:
            termios.tcsetattr(terminal, termios.TCSANOW, before)
