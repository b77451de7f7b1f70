"""What a hook and a session's server agree on. The thin client loads it, so it imports nothing.

A request is `GREETING`, eight digits of length, and a marshalled tuple. A server that takes it
sends one byte, the tenths of a second to wait for the rest. Then come the reply and `SAID`, and
once all of the run's notes are in the journal, `DONE`. Any other server just hangs up.
"""

import sys

GREETING = b"backstory hook 1\n"
SAID, DONE = b"\0", b"."
#: A larger request is not handed over.
LARGEST = 16_000_000
#: In the data folder. A socket there is named for the inode of its server's checkout.
SOCKETS = "run"


def parse(arguments: list[str]) -> tuple[str, dict[str, str]]:
    """The event and the options. A flag from another version's wiring is ignored."""
    words, options = [], {}
    rest = iter(arguments)
    for word in rest:
        name, equals, value = word.partition("=")
        if name in ("--host", "--home", "--project", "--via", "--ticket"):
            options[name] = value if equals else next(rest, "")
        elif not word.startswith("-"):
            words.append(word)
    return next(iter(words), ""), options


if sys.platform != "win32":
    import posix

    def installation() -> tuple[str, int, int]:
        """Differs between two installations, and after an upgrade in place."""
        status = posix.stat(__file__)
        return __file__, status.st_ino, status.st_mtime_ns

    def is_private(folder: str) -> bool:
        """Whether this user owns the folder, and nobody else can enter it."""
        status = posix.lstat(folder)
        return status.st_uid == posix.geteuid() and status.st_mode & 0o170077 == 0o040000

    def socket_prefix(root: str) -> str:
        return f"{posix.stat(root).st_ino:x}-"
