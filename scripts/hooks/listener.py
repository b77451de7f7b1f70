"""The warm path: a session's server answers its checkout's hooks on a socket of its user's own."""

from __future__ import annotations

import logging
import marshal
import os
import socket
import sys
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import chdir, contextmanager, suppress
from functools import lru_cache, partial
from typing import Any

from core.hosts.wiring.shells import CARRIER
from core.model.errors import BackstoryError
from core.project import location
from core.project.location import Project
from core.store import at_rest
from mcp_server.background import Chores
from scripts.hooks import wire
from scripts.hooks.hook_run import HookRun

assert sys.platform != "win32"
logger = logging.getLogger(__name__)

#: Of a hook's time: for the work here, and for the hook to wait. It can still work in the rest.
_WORKING_SHARE, _WAITING_SHARE = 0.6, 0.7
_READING_SECONDS = 1.0
#: Seconds in which the host takes its answer, before the worker competes with it for a core.
_HEAD_START = 0.005
_MOST_AT_ONCE = 8
#: Variables that the work reads from this process, so that a hook's must be the same.
_SHARED = ("BACKSTORY_", "GIT_AUTHOR_NAME", "GIT_CONFIG", "XDG_CONFIG_HOME")
#: A hook that names no model leaves the choice to the server.
_MODELS = ("BACKSTORY_EMBEDDER", "BACKSTORY_LOCAL_MODEL", "BACKSTORY_OLLAMA_MODEL")


class _Abandoned(BaseException):
    """The hook has stopped waiting and does the work itself, so this run stops here."""


def listen(project: str | None, home: str | None, chores: Chores) -> Callable[[], None]:
    """Answer hooks from now on, if there is a safe place for a socket. Returns how to stop.

    Call it before other threads start, since it changes the working folder for a moment.
    """
    try:
        listener = _Listener(location.locate(project, home), chores)
    except (BackstoryError, OSError) as error:
        logger.info("Hooks will run by themselves: %s", error)
        return lambda: None
    # One more than can work, so that a hook which finds no place is told so at once.
    for _ in range(_MOST_AT_ONCE + 1):
        threading.Thread(target=listener.serve, daemon=True).start()
    return listener.withdraw


class _Listener:
    def __init__(self, project: Project, chores: Chores) -> None:
        self._place, self._chores = (project.home, project.root), chores
        self._installation = wire.installation()
        self._places = threading.Semaphore(_MOST_AT_ONCE)
        folder = os.path.join(project.home, wire.SOCKETS)
        name = wire.socket_prefix(project.root) + os.urandom(6).hex()
        self._path = os.path.join(folder, name)
        with suppress(FileExistsError):
            os.mkdir(folder, 0o700)
        with chdir(folder):  # a socket's path has a hundred bytes at most
            if not wire.is_private("."):
                raise PermissionError(f"{folder} is open to other users.")
            _remove_stale()
            # It gets its name once it listens, so that nobody takes it for stale.
            self._socket = socket.create_server(f".{name}", family=socket.AF_UNIX, backlog=128)
            os.chmod(f".{name}", 0o600)
            os.rename(f".{name}", name)

    def withdraw(self) -> None:
        with suppress(OSError):
            os.remove(self._path)

    def serve(self) -> None:
        while True:
            try:
                client, _ = self._socket.accept()
                with client, self._attending() as is_free, suppress(_Abandoned):
                    if is_free and (hook := self._accept(client)):
                        _serve(hook, client)
                        self._chores.wake()
            except Exception:
                logger.exception("A hook could not be served")
                time.sleep(_READING_SECONDS)  # the process may be out of descriptors

    @contextmanager
    def _attending(self) -> Iterator[bool]:
        """A tool call would share one interpreter with the hook, which is quicker by itself."""
        if self._chores.in_tool_call or not self._places.acquire(blocking=False):
            yield False
            return
        try:
            yield True
        finally:
            self._places.release()

    def _accept(self, client: socket.socket) -> HookRun | None:
        """The run that is asked for, if it would go here just as in the hook's own process."""
        started = time.monotonic()
        try:
            installation, ticket, arguments, cwd, variables, payload = _request(client)
            if installation != self._installation or (environ := _if_shared(variables)) is None:
                return None
            say = partial(_say, client)
            hook = HookRun(arguments, environ, cwd, say, started, str(ticket), in_server=True)
            if hook.read(payload) and (hook.project.home, hook.project.root) != self._place:
                return None
            client.sendall(bytes([int(hook.seconds * _WAITING_SHARE * 10)]))
        except Exception:
            with suppress(OSError):
                os.utime(self._path)  # a hook that gave up on this server may have marked it
            return None
        return hook


def _serve(hook: HookRun, client: socket.socket) -> None:
    try:
        try:
            hook.perform(_WORKING_SHARE)
        except Exception as error:
            hook.fail(error)
        with suppress(OSError):
            client.sendall(wire.DONE)
    finally:
        hook.close()
    if hook.needs_worker:
        time.sleep(_HEAD_START)
        hook.work()
        at_rest.renew()


def _request(client: socket.socket) -> Any:
    client.settimeout(_READING_SECONDS)
    with client.makefile("rb") as stream:
        is_ours = stream.read(len(wire.GREETING)) == wire.GREETING
        if not (is_ours and 0 < (size := int(stream.read(8))) <= wire.LARGEST):
            raise ValueError("That is no hook's request.")
        return marshal.loads(stream.read(size))


def _say(client: socket.socket, answer: bytes) -> None:
    try:
        client.sendall(answer + wire.SAID)
    except OSError as error:
        raise _Abandoned from error


@lru_cache(maxsize=8)
def _if_shared(variables: bytes) -> dict[str, str] | None:
    """A hook's variables, unless they ask for other settings than this process has."""
    environ = {os.fsdecode(name): os.fsdecode(to) for name, to in marshal.loads(variables).items()}
    names = {name for name in (*environ, *os.environ) if name.startswith(_SHARED)}
    names -= {"BACKSTORY_HOME", CARRIER, *(name for name in _MODELS if name not in environ)}
    is_shared = all(environ.get(name) == os.environ.get(name) for name in (*names, "HOME"))
    return environ if is_shared else None


def _remove_stale() -> None:
    """A server that was killed leaves its socket in the working folder."""
    for name in os.listdir():
        with socket.socket(socket.AF_UNIX) as probe, suppress(OSError):
            probe.setblocking(False)
            try:
                probe.connect(name)
            except ConnectionRefusedError:
                if not name.startswith("."):
                    os.remove(name)
