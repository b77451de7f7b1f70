"""The commands that hosts run."""

from __future__ import annotations

import sys

import click

from core.hosts.events import EVENTS
from scripts.cli.options import given, place_options


@click.command()
@place_options
def serve() -> None:
    """Run the MCP server on standard input and output."""
    # Imported here, so that --help does not wait for the MCP library.
    from mcp_server import heap
    from mcp_server.background import Chores
    from mcp_server.server import serve

    heap.share_between_threads()
    heap.log_plainly()
    project, home = given("project"), given("home")
    chores = Chores(project, home)
    if sys.platform == "win32":  # its Python has no socket that only one user can reach
        serve(project, home, chores, lambda: None)
    else:
        from scripts.hooks.listener import listen

        serve(project, home, chores, listen(project, home, chores))


# The launcher runs hooks without click, whose errors exit 2. This only supplies the help.
hook = place_options(
    click.Command(
        "hook",
        params=[
            click.Argument(["event"]),
            click.Option(["--host"], metavar="HOST", help="Whose payload it is. Default: claude."),
            click.Option(
                ["--via"],
                metavar="WIRING",
                help="Which wiring this is, so that only one acts when several fire.",
            ),
        ],
        help="Handle one event, with the host's payload on standard input. It always exits 0."
        f"\n\nEVENT is one of: {', '.join(EVENTS)}.",
    )
)
