"""The thin client, kept running by a host's plugin, so that an event starts no interpreter.

Each line of input is an event's name, its ticket and its payload, with a space between them. The
output is what `backstory hook` would print, and then a NUL. Options are as for that command.
"""

import posix
import sys

from scripts.hooks import wire
from scripts.hooks.client import HandOver

assert sys.platform != "win32"


def serve(options: list[str]) -> None:
    installation = wire.installation()
    for line in sys.stdin.buffer:
        # After an upgrade this is old code. The plugin runs the command, and starts a new relay.
        if wire.installation() != installation or not line.endswith(b"\n"):
            return
        event, ticket, payload = (*line.split(b" ", 2), b"\n", b"\n")[:3]
        hand_over = HandOver([event.decode("latin-1"), *options], ticket.decode("latin-1"), payload)
        if not hand_over.to_server(wire.SAID) and not _ran_apart(hand_over):
            return
        if not hand_over.is_answered:
            posix.write(1, wire.SAID)


def _ran_apart(hand_over: HandOver) -> bool:
    """In a child, since the runner ends its process to keep a deadline. False if it was killed."""
    if child := posix.fork():
        return posix.waitpid(child, 0)[1] == 0
    try:
        posix.dup2(posix.open("/dev/null", posix.O_RDONLY), 0)
        hand_over.to_runner()
    finally:
        posix._exit(1)
