"""The run's processes: each in a session of its own, so that what it leaves behind can be found."""

import os
import signal
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager, suppress
from pathlib import Path

from tests.scratch import LAUNCH

#: Seconds after which a process counts as hung, however loaded the machine is.
PATIENCE = 300


class Process(subprocess.Popen):
    def __init__(self, folder, arguments, errors):
        self.killed = False
        self._errors = errors
        super().__init__(
            [*LAUNCH, *map(str, arguments)],
            cwd=folder,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=errors,
            start_new_session=True,
        )

    def kill(self):
        self.killed = True
        super().kill()

    @contextmanager
    def killed_after(self, seconds):
        """Waits for the kill on leaving, unless the process has ended by itself."""
        timer = threading.Timer(seconds, self.kill)
        timer.start()
        try:
            yield
            self.wait()
        finally:
            timer.cancel()
            timer.join()

    @property
    def died_of_the_kill(self):
        return self.killed and self.returncode == -signal.SIGKILL

    def complaints(self):
        self._errors.seek(0)
        return self._errors.read().decode("utf-8", "replace")


@contextmanager
def started(folder, *arguments):
    """The real command. It must end within PATIENCE, and nothing it started may outlive it."""
    with tempfile.TemporaryFile() as errors:
        process = Process(folder, arguments, errors)
        watchdog = threading.Timer(PATIENCE, subprocess.Popen.kill, [process])
        watchdog.start()
        try:
            yield process
        finally:
            watchdog.cancel()
            subprocess.Popen.kill(process)
            with suppress(BrokenPipeError), process:
                pass
    assert (left := survivors(process.pid)) == [], f"{arguments[0]} left {left} running"


def survivors(session, patience=30):
    """The processes still running in a session whose leader has gone. They are then ended."""
    give_up = time.monotonic() + patience
    # A killed command's `git` may need a moment to notice.
    while (left := _running_in(session)) and time.monotonic() < give_up:
        time.sleep(0.05)
    for pid in left:
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    return left


def _running_in(session):
    found = []
    for pid in map(int, filter(str.isdecimal, os.listdir("/proc"))):
        with suppress(OSError):
            if os.getsid(pid) == session:
                state = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[0]
                found += [pid] * (state != b"Z")
    return found


def queued(task="thread-self"):
    """Seconds that a process, or this thread, has spent ready to run with no core free."""
    with suppress(OSError):
        return int(Path(f"/proc/{task}/schedstat").read_bytes().split()[1]) / 1e9
    return 0.0


def workers_in(folder):
    """Those that hooks have left behind. Each leads a session, and is no child of this process."""
    found = []
    for pid in working_in(folder):
        with suppress(OSError):
            parent = int(Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()[1])
            is_hook = b"\0hook\0" in Path(f"/proc/{pid}/cmdline").read_bytes()
            found += [pid] * (is_hook and os.getsid(pid) == pid and parent != os.getpid())
    return found


def working_in(folder):
    """Other processes whose working folder is in this one, such as a worker that a hook left."""
    found = []
    for pid in map(int, filter(str.isdecimal, os.listdir("/proc"))):
        with suppress(OSError):
            if pid != os.getpid() and Path(f"/proc/{pid}/cwd").readlink().is_relative_to(folder):
                found.append(pid)
    return found
