"""The cold path: one hook in a process of its own, which exits 0, in time, with no stray output.

Exit 2 would erase a prompt, block a compaction or force more turns, so arguments are read by
hand (parsers exit 2) and the process ends through `os._exit(0)` on every path.
"""

from __future__ import annotations

import _thread
import os
import sys
import time

from scripts.hooks.quick_imports import QuickImports

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scripts.hooks.hook_run import HookRun

#: Of a hook's time. The rest is for finishing a write and answering.
_WORKING_SHARE = 0.8


def run(
    arguments: list[str],
    started: float | None = None,
    read: bytes = b"",
    ticket: str | None = None,
    *,
    answered: bool = False,
) -> None:
    """After a hand-over has failed, `read` is what it took from standard input.

    It has a `ticket` if a server may have done the work. If that has `answered` too, only its
    writes may be missing.
    """
    try:
        sys.meta_path.insert(0, QuickImports())
        from scripts.hooks.hook_run import HookRun

        # One stray line would turn the whole answer into plain text for the model.
        stdout = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

        def say(answer: bytes) -> None:
            with open(stdout, "wb", closefd=False) as output:
                output.write(b"" if answered else answer)

        hook = HookRun(arguments, os.environ, _folder(), say, started or time.monotonic())
        _thread.start_new_thread(_stop_when_late, (hook,))
        try:
            hook.read(read + sys.stdin.buffer.read())
            hook.perform(_WORKING_SHARE, unless_done=ticket, answered=answered)
        except BaseException as error:
            hook.fail(error)
        hook.close()
    finally:
        os._exit(0)


def _folder() -> str:
    try:
        return os.getcwd()
    except OSError:  # it was removed, and the payload may name another
        return ""


def _stop_when_late(hook: HookRun) -> None:
    time.sleep(max(hook.started + hook.seconds - time.monotonic(), 0))
    try:
        hook.fail(TimeoutError(f"It was stopped at its deadline of {hook.seconds} s."))
    finally:
        os._exit(0)
