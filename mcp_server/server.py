"""The server process."""

from __future__ import annotations

import gc
import logging
import os
import threading
import time
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import anyio.to_thread
from mcp import MCPError, types
from mcp.server import MCPServer
from mcp.server.mcpserver import Context

from core.api import Memory
from core.model.errors import BackstoryError, quoted
from core.model.records import Actor
from mcp_server import rendering
from mcp_server.background import Chores
from mcp_server.callers import actor_of
from mcp_server.prompts import PROMPTS
from mcp_server.tools import INSTRUCTIONS, TOOLS

logger = logging.getLogger(__name__)

_PARENT_CHECK_SECONDS = 0.5
_UPGRADED = (
    "Backstory was upgraded or removed while this session was open. "
    "If calls keep failing, ask the user to restart the session."
)


class Server(MCPServer[Any]):
    """Lists and calls the tools itself, to keep their schemas small and their errors useful."""

    def __init__(
        self, project: str | None = None, home: str | None = None, chores: Chores | None = None
    ) -> None:
        super().__init__(
            "backstory", instructions=INSTRUCTIONS, version=version("backstory"), log_level="ERROR"
        )
        self._project, self._home = project, home
        self._installed = _installed()
        self._chores = chores or Chores(project, home)

    async def list_tools(self) -> list[types.Tool]:
        return [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.arguments.input_schema(),
                # Every write keeps history and can be undone.
                annotations=types.ToolAnnotations(
                    read_only_hint=tool.read_only, destructive_hint=False, open_world_hint=False
                ),
                _meta={"anthropic/alwaysLoad": True},
            )
            for tool in TOOLS.values()
        ]

    async def call_tool(
        self, name: str, arguments: dict[str, Any], context: Context[Any, Any] | None = None
    ) -> types.CallToolResult:
        if name not in TOOLS:
            known = f"There is no tool {quoted(name)}. Use one of: {', '.join(TOOLS)}."
            raise MCPError(types.INVALID_PARAMS, known)
        failed = True
        try:
            with self._chores.tool_call():
                text = await anyio.to_thread.run_sync(
                    self._call, name, arguments, actor_of(context)
                )
            failed = False
        except (BackstoryError, OSError) as error:
            text = rendering.error(error)
        except Exception as error:
            logger.exception("%s failed", name)
            text = (
                f'Backstory failed ({type(error).__name__}). The user can run "backstory doctor".'
            )
        if failed and _installed() != self._installed:
            text = f"{text}\n{_UPGRADED}"
        return types.CallToolResult(content=[types.TextContent(text=text)], is_error=failed)

    async def list_prompts(self) -> list[types.Prompt]:
        return [
            types.Prompt(
                name=prompt.name,
                description=prompt.description,
                arguments=[
                    types.PromptArgument(name=name, description=description, required=False)
                    for name, description in filter(None, [prompt.argument])
                ],
            )
            for prompt in PROMPTS.values()
        ]

    async def get_prompt(
        self,
        name: str,
        arguments: dict[str, Any] | None = None,
        context: Context[Any, Any] | None = None,
    ) -> types.GetPromptResult:
        if name not in PROMPTS:
            known = f"There is no prompt {quoted(name)}. Use one of: {', '.join(PROMPTS)}."
            raise MCPError(types.INVALID_PARAMS, known)
        try:
            content = types.TextContent(text=PROMPTS[name].text(arguments or {}))
        except BackstoryError as error:
            raise MCPError(types.INVALID_PARAMS, str(error)) from None
        return types.GetPromptResult(messages=[types.PromptMessage(role="user", content=content)])

    def _call(self, name: str, arguments: dict[str, Any], actor: Actor) -> str:
        sent = TOOLS[name].arguments.read(arguments)
        # Opened for each call: calls run on several threads, and the checkout may have changed.
        with Memory(self._project, self._home, actor) as memory:
            text = TOOLS[name].call(memory, sent)
            ignored = [
                f"{quoted(extra)} is not an argument, and was ignored."
                for extra in sent.model_extra or ()
            ]
            return rendering.with_warnings(text, [*ignored[:5], *memory.warnings[:5]])


def _installed() -> int | None:
    """Changes when the files that this process has yet to import are replaced."""
    try:
        return os.stat(__file__).st_mtime_ns
    except OSError:
        return None


def serve(
    project: str | None, home: str | None, chores: Chores, on_exit: Callable[[], None]
) -> None:
    parent = os.getppid()

    def leave() -> None:
        on_exit()
        # Whatever a library printed is still in Python's buffer, and must not reach the client.
        os._exit(0)

    def leave_with_parent() -> None:
        """A killed host may leave standard input open. Acknowledged writes are already on disk."""
        while os.getppid() == parent:
            time.sleep(_PARENT_CHECK_SECONDS)
        leave()

    threading.Thread(target=leave_with_parent, daemon=True).start()
    chores.start()
    gc.freeze()  # or a collection would search the SDK's modules in the middle of a hook
    Server(project, home, chores).run("stdio")
    leave()
