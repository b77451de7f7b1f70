"""`init` and `uninstall`."""

import importlib.util
import sys
from collections.abc import Iterator
from pathlib import Path

import click

from core.health import notices
from core.hosts import DEFAULT, named
from core.hosts.host import Host
from core.hosts.wiring.site import SCOPES, Site
from core.learn.reflection import readers
from core.model.errors import BadInput, quoted
from core.share import enabling
from core.store import database
from core.store.workspace import Workspace
from core.transfer import learning
from core.transfer.sources import discover
from scripts.cli import output
from scripts.cli.learning import summary
from scripts.cli.options import command
from scripts.hosts import install
from scripts.hosts.changes import Change
from scripts.hosts.survey import HOSTS

_WOULD = {"created": "would create", "updated": "would update", "removed": "would remove"}

_scope = click.Choice(SCOPES, case_sensitive=False)
_agent = click.option(
    "--agent", "agents", multiple=True, metavar="NAMES", help=f"Any of {','.join(HOSTS)}."
)
_dry_run = click.option("--dry-run", is_flag=True, help="Say what would change, and stop.")


@command()
@_agent
@click.option(
    "--scope",
    type=_scope,
    default="local",
    show_default=True,
    help="local: you, here. project: files to commit. user: you, in every project.",
)
@click.option("--share", is_flag=True, help="Share this project's memories through git.")
@click.option(
    "--learn/--no-learn",
    default=None,
    help="Learn from the project's notes, guides, past sessions and commits. "
    '"backstory unlearn" undoes it. A terminal is asked.',
)
@_dry_run
def init(
    ws: Workspace,
    agents: tuple[str, ...],
    scope: str,
    share: bool,
    learn: bool | None,
    dry_run: bool,
) -> None:
    """Wire an agent to this project's memory; Claude Code unless --agent says otherwise."""
    site, hosts = install.site_of(ws.project), _hosts(agents) or [HOSTS[DEFAULT]]
    # Tried first, so that a refusal comes before anything is written.
    database.require_usable_sqlite(thorough=True)
    sharing = Path(enabling.enable(ws.project, dry_run=True).path) if share else None
    outcome = install.install(site, hosts, scope, dry_run=dry_run)
    claude, everywhere = HOSTS["claude"], scope == "user"
    spending = readers.spending(ws, claude.title, everywhere=everywhere)
    if tells_spending := spending and claude in hosts:
        outcome.notes.extend(spending)
    if sharing:
        _share(ws, sharing, outcome, dry_run)
    # User scope may be set up from anywhere, and a store would make that folder a project.
    learned = None
    if scope != "user" or ws.project.checkout or learn:
        if not dry_run:
            ws.create_store()
        if learn or (learn is None and not dry_run and _wants_to_learn()):
            learned = learning.learn(ws, output.progress, dry_run=dry_run)
        else:
            outcome.notes.extend(_importable(ws, site))
    if not dry_run:
        _compile_server()
        if tells_spending:
            notices.note_reading_told(ws.project, everywhere=everywhere)
    titles = ", ".join(host.title for host in hosts)
    where = "every project" if scope == "user" else ws.project.name
    heading = f"{'Would wire' if dry_run else 'Wired'} {titles} for {where} ({scope} scope)."
    _report(ws, site, heading, outcome, dry_run, learned)


@command()
@_agent
@click.option("--scope", type=_scope, help="Default: local and project.")
@_dry_run
def uninstall(ws: Workspace, agents: tuple[str, ...], scope: str | None, dry_run: bool) -> None:
    """Remove what init wrote, for every agent unless --agent says otherwise. Memories stay."""
    site, hosts = install.site_of(ws.project), _hosts(agents) or list(HOSTS.values())
    scopes = [scope] if scope else ["local", "project"]
    outcome = install.uninstall(site, hosts, scopes, dry_run=dry_run)
    if not outcome.changes:
        heading = f"Found no {' or '.join(scopes)} wiring to remove."
    else:
        heading = f"{'Would remove' if dry_run else 'Removed'} the wiring. Memories are kept."
    _report(ws, site, heading, outcome, dry_run)


def _hosts(agents: tuple[str, ...]) -> list[Host]:
    typed = ",".join(agents).replace(",", " ").lower().split()
    found = []
    for name in typed or agents:
        if not (host := named(name)):
            raise BadInput(f"No agent is called {quoted(name)}. Choose from {', '.join(HOSTS)}.")
        found.append(host)
    return list(dict.fromkeys(found))


def _wants_to_learn() -> bool:
    if output.wants_json() or not all(
        s and s.isatty() for s in (sys.stdin, sys.stdout, sys.stderr)
    ):
        return False
    question = "Learn from this project's notes, guides, past sessions and git history now?"
    try:
        return click.confirm(question, default=True)
    except click.Abort:  # the wiring is done, and is still to be told
        click.echo()
        return False


def _compile_server() -> None:
    """uv installs no bytecode, and a server that has to compile it misses the first request."""
    spec = importlib.util.find_spec("mcp_server.server")
    if spec and spec.cached and not (sys.dont_write_bytecode or Path(spec.cached).exists()):
        importlib.import_module(spec.name)


def _share(ws: Workspace, file: Path, outcome: install.Outcome, dry_run: bool) -> None:
    existed = file.exists()
    enabled = enabling.enable(ws.project, dry_run=dry_run)
    action = "unchanged" if not enabled.changed else "updated" if existed else "created"
    outcome.changes.append(Change(file, action, ("sharing",)))
    outcome.notes.extend(enabled.notes)


def _importable(ws: Workspace, site: Site) -> list[str]:
    sources = [f"{site.show(Path(found.path))} ({found.count:,})" for found in discover(ws)]
    if not sources:
        return []
    return [f'Found notes in {", ".join(sources)}. "backstory import --all" brings them in.']


def _report(
    ws: Workspace,
    site: Site,
    heading: str,
    outcome: install.Outcome,
    dry_run: bool,
    learned: learning.Learned | None = None,
) -> None:
    def lines() -> Iterator[str]:
        yield heading
        for change in outcome.changes:
            action = _WOULD.get(change.action, change.action) if dry_run else change.action
            parts = ", ".join(change.parts)
            yield f"  {action:<{12 if dry_run else 9}}  {site.show(change.path)}  ({parts})"
        if ws.project.folder:
            yield f"Memory is in {ws.project.folder}"
        yield from outcome.notes
        yield from summary(learned, dry_run=dry_run) if learned else ()

    files = [
        {"path": str(change.path), "action": change.action, "parts": change.parts}
        for change in outcome.changes
    ]
    store = ws.project.database
    data = {"files": files, "notes": outcome.notes, "store": store, "dry_run": dry_run}
    output.show(data | ({"learned": learned.as_json()} if learned else {}), lines())
    if learned and not output.wants_json():
        output.warn(*learned.warnings)
