"""The thin client: hand a hook to the session's server, or else to the runner in this process.

It is all that a warm hook loads, so it keeps to modules that are built in. Even `os` is too dear.
"""

import marshal
import posix
import sys
import time

from scripts.hooks import wire

TYPE_CHECKING = False
if TYPE_CHECKING:
    import _socket

#: Seconds for the host to send its payload, and for a server to say that it takes it.
_PATIENCE = 0.3
#: A server that let those pass is left alone for this many, or until it shows that it is awake.
_SHUNNED = 60

assert sys.platform != "win32"


def run(arguments: list[str]) -> None:
    """A host's plugin gives `--ticket` when its relay has failed, which has tried the server."""
    event, options = wire.parse(arguments)
    given = options.get("--ticket")
    hand_over = HandOver(arguments, given or f"{posix.getpid():x}-{time.time_ns():x}")
    if event == "session-start" and hand_over.is_prepared():
        posix._exit(0)
    # A session's server ends with it, so that event leaves a worker of its own.
    if not given and event != "session-end" and hand_over.to_server():
        posix._exit(0)
    hand_over.to_runner()


class HandOver:
    """One event. Its answer goes to standard output, whoever gives it."""

    def __init__(self, arguments: list[str], ticket: str, payload: bytes = b"") -> None:
        """Without a `payload`, it is read from standard input."""
        self._arguments, self._ticket, self._payload = arguments, ticket, payload
        self._started, self._answer, self._ending = time.monotonic(), b"", b""
        self._is_whole = bool(payload)

    def is_prepared(self) -> bool:
        """Whether the worker had this session's start ready, which has then been answered."""
        try:
            from scripts.hooks import prepared

            home = _home(wire.parse(self._arguments)[1].get("--home"))
            ready = self._has_payload() and prepared.answer(
                home, self._arguments, self._payload, self._started
            )
        except Exception:
            return False  # whatever it was, the runner can still do the work
        if isinstance(ready, bytes):
            _say(ready)
        return isinstance(ready, bytes)

    def to_server(self, ending: bytes = b"") -> bool:
        """Whether a server has done all of it. Its answer is passed on, and `ending` after it."""
        self._ending = ending
        try:  # noqa: SIM105
            self._attempt()
        except Exception:
            pass  # whatever it was, the runner can still do the work
        return self._answer.endswith(wire.SAID + wire.DONE)

    @property
    def is_answered(self) -> bool:
        return wire.SAID in self._answer

    def to_runner(self) -> None:
        """Do what is left, and end this process."""
        from scripts.hooks import runner

        answered = self.is_answered
        runner.run(self._arguments, self._started, self._payload, self._ticket, answered=answered)

    def _attempt(self) -> None:
        options, cwd = wire.parse(self._arguments)[1], posix.getcwd()
        sockets = f"{_home(options.get('--home'))}/{wire.SOCKETS}"
        names = posix.listdir(sockets)
        if not (names and (names := _nearest(names, cwd, options))):
            return
        if not self._has_payload():
            return
        fields = (wire.installation(), self._ticket, self._arguments, cwd)
        body = marshal.dumps((*fields, marshal.dumps(posix.environ), self._payload))
        if len(body) > wire.LARGEST:
            return
        # From inside, no socket's path is too long, and the folder that is checked is the one used.
        posix.chdir(sockets)
        try:
            if wire.is_private("."):
                self._offer(names, b"%b%08d%b" % (wire.GREETING, len(body), body))
        finally:
            posix.chdir(cwd)

    def _has_payload(self) -> bool:
        """Whether all of it has come in time."""
        from select import select

        blocks = [self._payload]
        try:
            while not self._is_whole and select([0], [], [], self._left(_PATIENCE))[0]:
                blocks.append(posix.read(0, 1 << 16))
                self._is_whole = not blocks[-1]
        finally:
            self._payload = b"".join(blocks)
        return self._is_whole

    def _offer(self, names: list[str], request: bytes) -> None:
        import _socket

        for name in names:
            server = _socket.socket(_socket.AF_UNIX, _socket.SOCK_STREAM)
            try:
                if posix.stat(name).st_mtime > time.time() + 1:
                    continue
                server.settimeout(_PATIENCE)
                server.connect(name)
                server.sendall(request)
                if tenths := server.recv(1):
                    self._collect(server, tenths[0] / 10)
                    return
            except TimeoutError:
                posix.utime(name, (0, time.time() + _SHUNNED))
                return
            except OSError:
                continue
            finally:
                server.close()

    def _collect(self, server: "_socket.socket", seconds: float) -> None:
        try:
            self._receive(server, seconds)
        except OSError:
            # Now the server's reply has either arrived, or will fail and leave no note of it.
            try:
                server.shutdown(0)
                self._receive(server, seconds)
            except OSError:
                pass

    def _receive(self, server: "_socket.socket", seconds: float) -> None:
        while not self._answer.endswith(wire.SAID + wire.DONE):
            server.settimeout(self._left(seconds))
            if not (block := server.recv(1 << 16)):
                return
            self._answer += block
            if wire.SAID in block:
                _say(self._answer.partition(wire.SAID)[0] + self._ending)

    def _left(self, seconds: float) -> float:
        return max(self._started + seconds - time.monotonic(), 0)


def _say(answer: bytes) -> None:
    try:
        while answer:
            answer = answer[posix.write(1, answer) :]
    except OSError:
        pass  # the host has stopped listening


def _home(given: str | None) -> str:
    home = given or _variable(b"BACKSTORY_HOME")
    if home.startswith("/"):
        return home
    from core.project.home import find_home

    return find_home(given)


def _nearest(names: list[str], cwd: str, options: dict[str, str]) -> list[str]:
    """The sockets of checkouts that this hook may be in, innermost first. The server decides."""
    named = options.get("--project") or _variable(b"MEMORY_PROJECT_DIR")
    found: list[str] = []
    for folder in [named] if named else [cwd, _variable(b"CLAUDE_PROJECT_DIR")]:
        while folder:
            if posix.access(folder, posix.F_OK):
                prefix = wire.socket_prefix(folder)
                found += [name for name in names if name.startswith(prefix) and name not in found]
            folder = folder.rpartition("/")[0]
    return found


def _variable(name: bytes) -> str:
    return posix.environ.get(name, b"").decode(sys.getfilesystemencoding(), "surrogateescape")
