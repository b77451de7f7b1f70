"""The cold path: one hook in a process of its own, which exits 0, in time, with no stray output.

Exit 2 would erase a prompt, block a compaction or force more turns, so arguments are read by
hand (parsers exit 2) and the process ends through `os._exit(0)` on every path.
"""

from __future__ import annotations

import _thread
import os
import sys
import time

TYPE_CHECKING = False
if TYPE_CHECKING:
    from scripts.hooks.hook_run import HookRun

#: Of a hook's time. The rest is for answering and noting.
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

    A server may have noted the event under the same `ticket`, and may have `answered` it too.
    """
    try:
        from scripts.hooks.hook_run import HookRun

        # One stray line would turn the whole answer into plain text for the model.
        stdout = os.dup(1)
        os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

        def say(answer: bytes) -> None:
            with open(stdout, "wb", closefd=False) as output:
                output.write(b"" if answered else answer)

        hook = HookRun(arguments, os.environ, _folder(), say, started or time.monotonic(), ticket)
        _thread.start_new_thread(_stop_when_late, (hook,))
        try:
            hook.read(read + sys.stdin.buffer.read())
            hook.perform(_WORKING_SHARE, answered=answered)
        except BaseException as error:
            hook.fail(error)
        hook.close()
        if hook.needs_worker:
            os.close(stdout)
            _work(hook)
    finally:
        os._exit(0)


def _work(hook: HookRun) -> None:
    if sys.platform == "win32":  # it cannot fork, so the host waits for the worker
        hook.work((hook.started + hook.seconds - time.monotonic()) * _WORKING_SHARE)
    else:
        from scripts.hooks.detaching import became_worker

        # One that followed each start would keep spoiling what the one before had prepared.
        folder, may_wait = hook.project.folder, hook.event != "session-start"
        if folder and became_worker(folder, may_wait=may_wait):
            hook.work()
            if hook.event in ("session-start", "stop", "session-end"):
                from scripts.hooks.preparing import prepare_after

                prepare_after(hook)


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
