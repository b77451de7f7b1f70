"""The commands that hosts run."""

from __future__ import annotations

import click

from core.hosts.events import EVENTS
from scripts.cli.options import given, place_options


@click.command()
@place_options
def serve() -> None:
    """Run the MCP server on standard input and output."""
    from mcp_server.server import serve

    serve(given("project"), given("home"))


# The launcher runs hooks without click, whose errors exit 2. This only supplies the help.
hook = place_options(
    click.Command(
        "hook",
        params=[
            click.Argument(["event"]),
            click.Option(["--host"], metavar="HOST", help="Whose payload it is. Default: claude."),
        ],
        help="Handle one event, with the host's payload on standard input. It always exits 0."
        f"\n\nEVENT is one of: {', '.join(EVENTS)}.",
    )
)
