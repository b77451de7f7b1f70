"""The command that serves the dashboard."""

from __future__ import annotations

import signal
import sys
import threading
import webbrowser
from contextlib import ExitStack, suppress

import click

from core.store.workspace import Workspace
from scripts.cli import output
from scripts.cli.options import command
from scripts.hosts.checks import wiring_checks


@command()
@click.option(
    "--port",
    type=click.IntRange(0, 65_535),
    metavar="N",
    help="Default: 7420, or the next that is free.",
)
@click.option("--no-open", is_flag=True, help="Do not open a browser.")
@click.option("--demo", is_flag=True, help="Show an invented project, in a throwaway store.")
def dashboard(ws: Workspace, port: int | None, no_open: bool, demo: bool) -> None:
    """See whether memory is healthy, and fix it, in a browser."""
    # Imported here, so that --help does not wait for a web framework.
    from dashboard import opening, server
    from dashboard.app import create_app
    from dashboard.demo.story import demo_site
    from dashboard.gate import Gate
    from dashboard.site import Site

    # Leave by the usual way out, which removes a demo's store.
    for name in {"SIGTERM", "SIGHUP"}.intersection(dir(signal)):
        if signal.getsignal(getattr(signal, name)) is signal.SIG_DFL:
            signal.signal(getattr(signal, name), signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(server.listen(port))
        here = Site(ws.project.root, ws.project.home, wiring=wiring_checks)
        site = stack.enter_context(demo_site()) if demo else here
        gate = Gate(listener.getsockname()[1])
        app = create_app(site, gate)
        output.show({"url": gate.launch_url}, gate.launch_url)
        if sys.stderr.isatty():
            click.echo("Whoever has this link can read and change memory. Ctrl+C stops.", err=True)
        if not no_open:
            address = opening.one_time_url(app, gate)
            # Some browsers keep their launcher waiting until they close.
            threading.Thread(target=webbrowser.open, args=[address], daemon=True).start()
        server.server_for(app).run([listener])
